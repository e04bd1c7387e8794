#include <QFileInfo>

#include "ui/pages/page.h"
#include "ui/text.h"
#include "ui/theme.h"

namespace tagscope::ui {
namespace {

QPushButton* makeCard(QAction* action, const QString& icon, const QString& title, const QString& detail) {
  QPushButton* card = makeButton({}, [action] { action->trigger(); }, "card");
  card->setAccessibleName(title);
  card->setMinimumWidth(250);
  card->setFixedHeight(156);
  card->setCursor(Qt::PointingHandCursor);
  QLabel* picture = makeLabel();
  picture->setPixmap(lineIcon(icon, Theme::light().series(0).lighter(115)).pixmap(28));
  QBoxLayout* layout = columnOf({picture, makeLabel(title, "heading"), makeLabel(detail, "muted", true), Stretch()});
  layout->setContentsMargins(18, 18, 18, 6);
  layout->setSpacing(8);
  card->setLayout(layout);
  for (QLabel* label : card->findChildren<QLabel*>()) label->setAttribute(Qt::WA_TransparentForMouseEvents);
  return card;
}

class WelcomePage : public Page {
 public:
  explicit WelcomePage(const Workspace& workspace) : Page(workspace) {
    QLabel* logo = makeLabel();
    logo->setPixmap(lineIcon("tagscope", {}).pixmap(56));
    QBoxLayout* name = columnOf({makeLabel(tr("Tagscope"), "hero"),
                                 makeLabel(tr("Does more context help my tagger, where, and why?"), "lead")});
    name->setSpacing(0);
    QBoxLayout* cards = rowOf({
        makeCard(commands().openSample, "compare", tr("Open the sample study"),
                 tr("Five synthetic corpora. The taggers train while you watch, in about a minute.")),
        makeCard(commands().openPublicStudy, "runs", tr("Open the public study"),
                 tr("Our results on real text, for all four tasks. It downloads the corpora, and needs no training.")),
    });
    QBoxLayout* more = rowOf({
        makeCard(commands().addCorpus, "corpora", tr("Add your own corpus"),
                 tr("Named entities, chunks, parts of speech or Chinese words. You can also drop files here.")),
        makeCard(commands().getCorpora, "download", tr("Get public corpora"),
                 tr("Corpora for the four tasks, each with its credit and terms.")),
        makeCard(commands().openStudy, "open", tr("Open a study"),
                 tr("One file holds the corpora, the models and all their predictions.")),
    });
    for (QBoxLayout* row : {cards, more}) row->setSpacing(14);
    for (int card = 0; card < more->count(); ++card) more->itemAt(card)->widget()->setFixedWidth(250);
    recent_->setSpacing(2);
    setContent(rowOf(
        {Stretch(),
         columnOf({Stretch(), rowOf({logo, 10, name, Stretch()}), 16, cards, 4, more, 12, recent_, Stretch(), 10}),
         Stretch()}));
    showContent();
  }

 protected:
  void reload() override {
    while (const std::unique_ptr<QLayoutItem> item{recent_->takeAt(0)}) {
      item->widget()->hide();
      item->widget()->deleteLater();
    }
    for (const QString& path : Session::recentStudies()) {
      const QFileInfo file(path);
      if (recent_->count() == 0) recent_->addWidget(makeLabel(tr("Recent studies"), "strong"));
      const QString folder = fontMetrics().elidedText(file.absolutePath(), Qt::ElideMiddle, 480);
      QPushButton* link = makeButton(
          file.completeBaseName().replace("&", "&&"), [this, path] { session().open(pathOf(path)); }, "link");
      recent_->addWidget(widgetOf(rowOf({link, makeLabel(folder, "muted"), Stretch()})));
    }
  }

 private:
  QBoxLayout* recent_ = columnOf({});
};

}  // namespace

Page* makeWelcomePage(const Workspace& workspace) { return new WelcomePage(workspace); }

}  // namespace tagscope::ui
