#include "ui/dialogs/form_dialog.h"

#include <QPushButton>
#include <QScreen>
#include <algorithm>

#include "ui/text.h"

namespace tagscope::ui {

FormDialog::FormDialog(QWidget* parent, const QString& title, const QString& verb, const QString& introduction)
    : QDialog(parent), form_(makeForm()), error_(makeLabel({}, "error", true)) {
  setAttribute(Qt::WA_DeleteOnClose);
  setWindowTitle(title);
  const auto trySubmit = [this] {
    showError({});
    showingErrors([this] { submit(); });
  };
  submitButton_ = makeButton(verb, trySubmit, "primary");
  error_->setObjectName("Error");
  layout_ = columnOf({makeLabel(title, "title"), form_, error_});
  if (!introduction.isEmpty()) layout_->insertWidget(1, makeLabel(introduction, "muted", true));
  layout_->setContentsMargins(22, 18, 22, 18);
  layout_->setSpacing(12);
  setLayout(layout_);
  setMinimumWidth(560);
  error_->hide();
  progress_->setParent(this);
  progress_->setTextVisible(false);
  progress_->setFixedWidth(120);
  progress_->hide();
  step_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
}

void FormDialog::open() {
  // The buttons join last, so that the focus starts in the first field and reaches them last.
  QBoxLayout* buttons = rowOf({progress_, step_, makeButton(tr("Cancel"), [this] { reject(); }), submitButton_});
  buttons->setStretchFactor(step_, 1);
  layout_->addLayout(buttons);
  submitButton_->setDefault(true);
  QDialog::open();
}

void FormDialog::follow(Session& session, int job) {
  connect(this, &QDialog::rejected, &session, [&session, job] { session.background().cancel(job); });
  disconnect(&session, &Session::jobsChanged, this, nullptr);
  connect(&session, &Session::jobsChanged, this, [this, &session, job] {
    const std::vector<JobStatus> jobs = session.background().statuses();
    const auto status = std::ranges::find(jobs, job, &JobStatus::id);
    progress_->setVisible(status != jobs.end());
    step_->setText(status == jobs.end() ? "" : qs(status->step.empty() ? status->title : status->progressText()));
    if (status != jobs.end()) showFraction(progress_, status->fraction);
  });
}

void FormDialog::addStudyRow(const Session& session) {
  if (session.study()) return;
  studyFile_ = makeLineEdit(tr("Study file"));
  form()->addRow(tr("New study"), withBrowseButton(studyFile_, {tr("New study"), QFileDialog::AnyFile,
                                                                tr("Studies (*.tagscope)"), "study.tagscope"}));
  suggestStudy({});
}

void FormDialog::suggestStudy(const QString& name) {
  if (studyFile_)
    studyFile_->setPlaceholderText(
        QDir::home().filePath(QString(name.isEmpty() ? "study" : name).replace('/', '-') + ".tagscope"));
}

std::function<std::shared_ptr<Study>()> FormDialog::studyOpener(const Session& session) const {
  return [open = session.study(), file = studyFile_ ? typedOrSuggested(studyFile_) : ""] {
    return open ? open : Study::openOrCreate(std::filesystem::absolute(file));
  };
}

QFormLayout* FormDialog::makeForm() {
  auto* form = new QFormLayout;
  form->setContentsMargins({});
  form->setLabelAlignment(Qt::AlignRight | Qt::AlignVCenter);
  form->setHorizontalSpacing(12);
  form->setVerticalSpacing(7);
  return form;
}

void FormDialog::addBelow(QWidget* widget, int stretch) {
  layout_->insertWidget(layout_->indexOf(error_), widget, stretch);
}

bool FormDialog::showingErrors(const std::function<void()>& action) {
  try {
    action();
    return true;
  } catch (const InputError& error) {
    showError(errorText(error));
    return false;
  }
}

void FormDialog::showError(const QString& message) {
  error_->setText(message);
  error_->setVisible(!message.isEmpty());
  resize(width(), std::max(height(), layout_->totalMinimumHeightForWidth(width())));
}

QWidget* FormDialog::folded(const QString& title, QWidget* widget) {
  QPushButton* link = makeButton("▸ " + title, {}, "link");
  QWidget* whole = widgetOf(columnOf({rowOf({link, Stretch()}), widget}));
  widget->hide();
  connect(link, &QPushButton::clicked, widget, [link, widget, whole, title] {
    widget->setVisible(widget->isHidden());
    link->setText((widget->isHidden() ? "▸ " : "▾ ") + title);
    whole->layout()->activate();
    QWidget* dialog = widget->window();
    dialog->layout()->activate();
    dialog->resize(dialog->width(), dialog->layout()->totalHeightForWidth(dialog->width()));
    const int below = dialog->frameGeometry().bottom() - dialog->screen()->availableGeometry().bottom();
    if (below > 0) dialog->move(dialog->x(), std::max(0, dialog->y() - below));
  });
  return whole;
}

}  // namespace tagscope::ui
