#pragma once

#include <QObject>
#include <QPointer>
#include <QTimer>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>

#include "base/cores.h"
#include "base/job_queue.h"
#include "study/plans/grid.h"
#include "study/taggers/explaining.h"
#include "study/taggers/training_queue.h"
#include "ui/text.h"

namespace tagscope::ui {

/// The open study, and all work on it. The window's thread never touches the file: it gives jobs to the session.
class Session : public QObject {
  Q_OBJECT

 public:
  using OnError = std::function<void(const QString& message)>;

  explicit Session(QObject* parent = nullptr);

  /// Null until a study is open.
  const std::shared_ptr<Study>& study() const { return study_; }
  const Contents& contents() const { return contents_; }
  /// For this system's runs. It has a command only once the user has confirmed that one.
  std::shared_ptr<Explainer> explainer(const std::string& system);
  /// The system's command, if it has one that the user has not confirmed since the study was opened.
  std::string unconfirmedCommand(const std::string& system) const;
  void confirmCommand(const std::string& command) {
    explainers_[command] = std::make_shared<Explainer>(study_, Execution(), GivenCommand{command});
  }

  void open(const std::filesystem::path& path, bool mayCreate = false);
  void openSample();
  /// The latest first, as far as they still exist.
  static QStringList recentStudies();
  /// Downloads public corpora into a study in the cache folder, and trains on them.
  void openPublicStudy();
  /// Makes a study that a job has opened the current one.
  void adopt(std::shared_ptr<Study> study, Contents contents);
  /// Reads the contents again, and then calls `then`.
  void refresh(const std::function<void()>& then = {});

  /// With `keepsThreads`, each has the threads that its plan gives it.
  void train(std::vector<RunPlan> plans, bool keepsThreads = false);
  /// Trains what the study lacks of the plan, whose corpora it must have.
  void follow(const Plan& plan);
  /// The current study's runs that are waiting or training, by job.
  std::map<int, RunPlan> plannedRuns() const { return study_ ? training_.planned(*study_) : std::map<int, RunPlan>(); }
  JobQueue& training() { return training_.jobs(); }
  JobStatus allTraining() const { return training_.whole(); }
  /// For all other jobs, which must not wait behind training.
  JobQueue& background() { return background_; }

  /// Runs `work` on a worker, and gives its result to `then` on the window's thread unless `owner` is gone by then.
  /// Without `onError`, an error goes to the banner. Returns the job's id.
  template <class Work, class Then>
  int start(const QString& title, QObject* owner, const Work& work, const Then& then, OnError onError = {}) {
    auto result = std::make_shared<std::optional<std::invoke_result_t<Work, const Progress&>>>();
    return submit(
        title, owner, [result, work](const Progress& progress) { result->emplace(work(progress)); },
        [result, then] { then(std::move(result->value())); }, std::move(onError));
  }
  /// Edits of the gold run one at a time, so that a quick change of mind is not overtaken by what it undoes.
  void correct(std::function<void(Study&)> edit);
  bool isCorrecting() const { return !corrections_.empty(); }
  void showGold(Gold gold);
  /// For work that changes the study.
  void change(const QString& title, const std::function<void(Study&, const Progress&)>& work,
              const std::function<void()>& then = {});

 Q_SIGNALS:
  void studyChanged();
  void contentsChanged();
  /// The corpora or the finished runs have changed, and not just a curve.
  void resultsChanged();
  void jobsChanged();
  /// The last edit that was waiting has been stored, or has failed.
  void corrected();
  /// What the user asked for is best seen on the Compare page.
  void comparisonOffered();
  /// Or in the chart of levers.
  void leversOffered();
  void announced(const QString& message);
  void warned(const QString& message);
  void failed(const QString& message);

 private:
  int submit(const QString& title, QObject* owner, JobQueue::Work work, std::function<void()> then, OnError onError);
  TrainingQueue::Listener trainingListener();
  void setContents(Contents contents);
  void correctNext();
  void tick();

  std::shared_ptr<Study> study_;
  Contents contents_;
  std::map<std::string, std::shared_ptr<Explainer>> explainers_;  ///< By command, which is empty for models.

  std::deque<std::function<void()>> corrections_;

  QTimer timer_;
  bool hadJobs_ = false;
  bool polling_ = false;
  int readsStarted_ = 0;
  int readsApplied_ = 0;
  std::filesystem::file_time_type lastWrite_;
  TrainingQueue training_{availableCores(), trainingListener()};
  JobQueue background_{3};
};

/// A series of requests of which only the last counts, such as a page's for the current selection.
class LatestRequest {
 public:
  explicit LatestRequest(Session& session) : session_(session) {}

  template <class Work, class Then>
  void start(const QString& title, const Work& work, const Then& then, const Session::OnError& onError = {}) {
    cancel();
    owner_ = std::make_unique<QObject>();
    job_ = session_.start(title, owner_.get(), work, then, onError);
  }

  void cancel() {
    owner_.reset();
    session_.background().cancel(job_);
  }

 private:
  Session& session_;
  std::unique_ptr<QObject> owner_;
  int job_ = 0;
};

}  // namespace tagscope::ui
