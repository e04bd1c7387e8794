#include "ui/pages/page.h"

#include <QWidget>
#include <utility>

#include "ui/text.h"

namespace tagscope::ui {

Page::Page(const Workspace& workspace)
    : workspace_(workspace),
      emptyTitle_(makeLabel({}, "title")),
      emptyAdvice_(makeLabel({}, "muted", true)),
      emptyButtons_(rowOf({})) {
  emptyTitle_->setObjectName("Empty");
  emptyTitle_->setAlignment(Qt::AlignCenter);
  emptyAdvice_->setAlignment(Qt::AlignCenter);
  emptyAdvice_->setFixedWidth(460);
  addWidget(widgetOf(columnOf({Stretch(), emptyTitle_, rowOf({Stretch(), emptyAdvice_, Stretch()}), 8,
                               rowOf({Stretch(), emptyButtons_, Stretch()}), Stretch(), 60})));

  soon_.setSingleShot(true);
  connect(&soon_, &QTimer::timeout, this, [this] {
    if (isVisible() && std::exchange(stale_, false)) reload();
  });
  connect(&session(), &Session::resultsChanged, this, &Page::invalidate);
}

void Page::invalidate() {
  stale_ = true;
  soon_.start(0);
}

void Page::showEvent(QShowEvent*) {
  if (std::exchange(stale_, false)) reload();
}

void Page::setContent(QLayout* layout) {
  layout->setContentsMargins(22, 16, 18, 10);
  addWidget(widgetOf(layout));
}

void Page::showEmpty(const QString& title, const QString& advice, const QList<QAction*>& actions) {
  emptyTitle_->setText(title);
  emptyAdvice_->setText(advice);
  setCurrentIndex(0);
  if (std::exchange(emptyActions_, actions) == actions) return;
  for (QPushButton* button : widget(0)->findChildren<QPushButton*>()) {
    button->hide();
    button->deleteLater();
  }
  for (QAction* action : actions)
    emptyButtons_->addWidget(buttonFor(action, action == actions.front() ? "primary" : ""));
}

std::string Page::corpusWithRuns() const {
  const QStringList corpora = corporaWithRuns(contents());
  return corpora.contains(qs(selection().corpus())) ? selection().corpus() : corpora.value(0).toStdString();
}

bool Page::lacksCorpora() {
  if (!contents().corpora.empty()) return false;
  showEmpty(tr("No corpus yet"), tr("Add a corpus of your own, or drop its files on this window."),
            {commands().addCorpus, commands().getCorpora, commands().openSample});
  return true;
}

bool Page::lacksRuns(const QString& advice) {
  if (lacksCorpora()) return true;
  if (!selection().request().baseline.empty()) return false;
  if (session().plannedRuns().empty()) {
    showEmpty(tr("No finished runs yet"), advice,
              {commands().train, commands().trainGrid, commands().importPredictions, commands().loadModel});
  } else {
    showEmpty(tr("Training"), tr("This page fills in as the runs finish. Their learning curves are on the Runs page."));
  }
  return true;
}

QPushButton* buttonFor(QAction* action, const char* role) {
  QPushButton* button = makeButton(action->text().remove('&'), [action] { action->trigger(); }, role);
  button->setEnabled(action->isEnabled());
  QObject::connect(action, &QAction::enabledChanged, button, &QWidget::setEnabled);
  return button;
}

}  // namespace tagscope::ui
