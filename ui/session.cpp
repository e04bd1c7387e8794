#include "ui/session.h"

#include <QFileInfo>
#include <QMetaObject>
#include <QSettings>
#include <algorithm>
#include <utility>

#include "base/cores.h"
#include "study/sample/public_study.h"
#include "study/sample/sample.h"

namespace tagscope::ui {
namespace {

constexpr int kTickMilliseconds = 250, kMostRecentStudies = 5;

struct Opened {
  std::shared_ptr<Study> study;
  Contents contents;
  std::vector<RunPlan> plans;
};

/// Empty for a cancelled job.
QString failureText(const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const Cancelled&) {
    return {};
  } catch (const std::exception& exception) {
    return errorText(exception);
  }
}

Contents withFinishedRunsOnly(Contents contents) {
  std::erase_if(contents.runs, [](const RunRecord& run) { return !run.finished(); });
  contents.systems.clear();
  return contents;
}

}  // namespace

Session::Session(QObject* parent) : QObject(parent) {
  connect(&timer_, &QTimer::timeout, this, &Session::tick);
  timer_.start(kTickMilliseconds);
}

int Session::submit(const QString& title, QObject* owner, JobQueue::Work work, std::function<void()> then,
                    OnError onError) {
  const auto deliver = [this, title, guard = QPointer(owner), then = std::move(then),
                        onError = std::move(onError)](const std::exception_ptr& error) {
    if (!guard) return;
    if (!error) return then();
    const QString message = failureText(error);
    if (onError) return onError(message);
    if (!message.isEmpty()) Q_EMIT failed(title + " failed: " + message);
  };
  hadJobs_ = hadJobs_ || !title.isEmpty();  // It may be shown, and yet end before the next tick.
  return background_.submit(title.toStdString(), std::move(work), [this, deliver](const std::exception_ptr& error) {
    QMetaObject::invokeMethod(this, [deliver, error] { deliver(error); }, Qt::QueuedConnection);
  });
}

void Session::open(const std::filesystem::path& path, bool mayCreate) {
  const auto work = [file = std::filesystem::absolute(path).lexically_normal(), mayCreate](const Progress&) {
    const std::shared_ptr<Study> study = mayCreate ? Study::openOrCreate(file) : Study::open(file);
    return Opened{study, study->contents()};
  };
  start(ui::tr("Opening the study"), this, work,
        [this](Opened opened) { adopt(opened.study, std::move(opened.contents)); });
}

QStringList Session::recentStudies() {
  QStringList paths = QSettings().value("recent").toStringList();
  paths.removeIf([](const QString& path) { return !QFileInfo::exists(path); });
  return paths;
}

void Session::openSample() {
  const auto work = [](const Progress& progress) {
    const std::shared_ptr<Study> study = Study::openOrCreate(defaultSamplePath());
    std::vector<RunPlan> plans = prepareSample(*study, progress);
    return Opened{study, study->contents(), std::move(plans)};
  };
  start(ui::tr("Writing the sample study"), this, work, [this](Opened opened) {
    adopt(opened.study, std::move(opened.contents));
    train(std::move(opened.plans));
    Q_EMIT comparisonOffered();
  });
}

void Session::openPublicStudy() {
  const auto work = [](const Progress& progress) {
    const std::shared_ptr<Study> study = rebuildPublicStudy(defaultPublicStudyPath(), {}, progress).study;
    return Opened{study, study->contents()};
  };
  start(ui::tr("Getting the public study"), this, work, [this](Opened opened) {
    adopt(opened.study, std::move(opened.contents));
    Q_EMIT comparisonOffered();
  });
}

std::string Session::unconfirmedCommand(const std::string& system) const {
  const System* record = contents_.findSystem(system);
  const std::string command = record ? record->command() : "";
  return explainers_.contains(command) ? "" : command;
}

std::shared_ptr<Explainer> Session::explainer(const std::string& system) {
  const std::string command = contents_.system(system).command();
  if (!explainers_.contains(""))
    explainers_[""] = std::make_shared<Explainer>(study_, Execution{.threads = availableCores()});
  return explainers_.at(explainers_.contains(command) ? command : "");
}

void Session::adopt(std::shared_ptr<Study> study, Contents contents) {
  if (study != study_) explainers_.clear();
  if (!study_ || study_->path() != study->path()) {
    study_ = std::move(study);
    contents_ = std::move(contents);
    QStringList recent = QStringList(qs(study_->path().string())) + recentStudies();
    recent.removeDuplicates();
    QSettings().setValue("recent", recent.mid(0, kMostRecentStudies));
    Q_EMIT studyChanged();
    Q_EMIT contentsChanged();
    Q_EMIT resultsChanged();
  } else {
    setContents(std::move(contents));
  }
}

void Session::setContents(Contents contents) {
  if (contents == contents_) return;
  const bool newResults = withFinishedRunsOnly(contents) != withFinishedRunsOnly(contents_);
  contents_ = std::move(contents);
  Q_EMIT contentsChanged();
  if (newResults) Q_EMIT resultsChanged();
}

void Session::refresh(const std::function<void()>& then) {
  if (!study_) return;
  const auto apply = [this, then, study = study_, number = ++readsStarted_](Contents contents) {
    polling_ = false;
    if (study != study_) return;
    if (number > readsApplied_) setContents(std::move(contents));
    readsApplied_ = std::max(readsApplied_, number);
    if (then) then();
  };
  start(
      {}, this, [study = study_](const Progress&) { return study->contents(); }, apply,
      [this](const QString& message) {
        polling_ = false;
        if (!message.isEmpty()) Q_EMIT failed(message);
      });
}

void Session::change(const QString& title, const std::function<void(Study&, const Progress&)>& work,
                     const std::function<void()>& then) {
  submit(
      title, this, [work, study = study_](const Progress& progress) { work(*study, progress); },
      [this, then] { refresh(then); }, {});
}

void Session::correct(std::function<void(Study&)> edit) {
  showGold(Gold::Corrected);
  corrections_.emplace_back([edit = std::move(edit), study = study_] { edit(*study); });
  if (corrections_.size() == 1) correctNext();
}

void Session::correctNext() {
  const auto goOn = [this](const QString& failure) {
    corrections_.pop_front();
    if (!failure.isEmpty()) Q_EMIT failed(failure);
    if (isCorrecting()) return correctNext();
    refresh([this] { Q_EMIT corrected(); });
  };
  submit({}, this, [edit = corrections_.front()](const Progress&) { edit(); }, [goOn] { goOn({}); }, goOn);
}

void Session::showGold(Gold gold) {
  if (study_->gold() == gold) return;
  study_ = study_->against(gold);
  refresh();
}

TrainingQueue::Listener Session::trainingListener() {
  const auto listenerFor = [this](const RunPlan& plan) -> RunListener {
    return {.onWarning = [this, plan](const std::string& text) {
      Q_EMIT warned(qformat("Warning for {}: {}", plan.title(), text));
    }};
  };
  const auto onEnd = [this](const RunPlan& plan, const std::exception_ptr& error) {
    const auto deliver = [this, title = plan.title(), message = error ? failureText(error) : QString()] {
      if (!message.isEmpty()) Q_EMIT failed(qs("Training " + title + " failed: ") + message);
      refresh();
    };
    QMetaObject::invokeMethod(this, deliver, Qt::QueuedConnection);
  };
  return {listenerFor, onEnd};
}

void Session::train(std::vector<RunPlan> plans, bool keepsThreads) {
  showGold(Gold::Corrected);
  training_.train(study_, std::move(plans), keepsThreads);
  hadJobs_ = true;
  Q_EMIT jobsChanged();
}

void Session::follow(const Plan& plan) {
  showGold(Gold::Corrected);
  change(ui::tr("Planning"),
         [this, plan, study = study_](Study&, const Progress&) { training_.follow(study, scheduleOf(plan)); });
}

void Session::tick() {
  const bool hasJobs = !training().statuses().empty() || !background_.statuses().empty();

  if (std::exchange(hadJobs_, hasJobs) || hasJobs) Q_EMIT jobsChanged();

  // Other processes may write to the study too, and one that was killed leaves a run that only looks alive.
  if (!study_ || polling_) return;
  std::error_code unreadable;
  const auto written = std::filesystem::last_write_time(study_->path(), unreadable);
  const bool running = std::ranges::find(contents_.runs, RunState::Running, &RunRecord::state) != contents_.runs.end();
  if (std::exchange(lastWrite_, written) == written && (!running || unreadable)) return;
  polling_ = true;
  refresh();
}

}  // namespace tagscope::ui

#include "moc_session.cpp"  // Here, it saves parsing Qt once more.
