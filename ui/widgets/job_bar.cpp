#include "ui/widgets/job_bar.h"

#include <QSizePolicy>
#include <algorithm>

#include "ui/text.h"
#include "ui/widgets/controls.h"

namespace tagscope::ui {

JobBar::JobBar(Session& session)
    : session_(session),
      text_(makeLabel()),
      progress_(new QProgressBar),
      cancel_(makeButton(tr("Cancel"), [this] { shownQueue_->cancel(shownJob_); })),
      others_(makeLabel({}, "muted")),
      cancelAll_(makeButton(tr("Cancel all"), [this] { session_.training().cancelAll(); })) {
  text_->setObjectName("Status");
  text_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  progress_->setTextVisible(false);
  progress_->setFixedWidth(180);
  QBoxLayout* row = rowOf({8, text_, others_, cancelAll_, 8, progress_, cancel_, 8});
  row->setStretchFactor(text_, 1);
  setLayout(row);
  connect(&session, &Session::jobsChanged, this, &JobBar::showJobs);
  connect(&session, &Session::contentsChanged, this, &JobBar::showJobs);
  showJobs();
}

void JobBar::showJobs() {
  const std::vector<JobStatus> runs = session_.training().statuses();
  std::vector<JobStatus> background = session_.background().statuses();
  // Other work is shown over training only once it has turned out to be slow.
  std::erase_if(background,
                [&](const JobStatus& job) { return job.title.empty() || (!runs.empty() && !job.secondsLeft); });
  const bool busy = !runs.empty() || !background.empty();
  progress_->setVisible(busy);
  cancel_->setVisible(busy);
  cancelAll_->setVisible(runs.size() > 1);

  const JobStatus whole = session_.allTraining();
  others_->setText(runs.size() < 2 ? "" : qs(whole.progressText()));
  if (!busy) {
    const Contents& contents = session_.contents();
    text_->setText(session_.study()
                       ? qformat("{} · {} · {}", counted(std::ssize(contents.corpora), "corpus", "corpora"),
                                 counted(std::ssize(contents.systems), "system"),
                                 counted(std::ssize(contents.runs), "run"))
                       : tr("No study is open"));
    return;
  }
  const JobStatus& job = background.empty() ? runs.front() : background.front();
  shownQueue_ = background.empty() ? &session_.training() : &session_.background();
  shownJob_ = job.id;
  text_->setText(qs(job.text()));
  showFraction(progress_, background.empty() && runs.size() > 1 ? whole.fraction : job.fraction);
}

}  // namespace tagscope::ui
