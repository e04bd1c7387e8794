// One run, from its first record in the study to its results.

#include "base/file_lock.h"
#include "base/stopwatch.h"
#include "base/strings.h"
#include "corpus/folds.h"
#include "corpus/io/fingerprints.h"
#include "corpus/train_share.h"
#include "nn/training/training.h"
#include "study/runs/provenance.h"
#include "study/runs/recording.h"
#include "study/taggers/tagging.h"
#include "study/taggers/training_jobs.h"

namespace tagscope {
namespace {

/// Every write waits for the disk, so quick epochs are written a few at a time.
constexpr double kSecondsBetweenWrites = 0.4;

/// Keeps the study's record of one run up to date.
class RunRecorder {
 public:
  RunRecorder(Study& study, const RunPlan& plan)
      : study_(study),
        plan_(plan),
        run_{.corpus = plan.corpus,
             .system = plan.system,
             .seed = plan.seed,
             .state = RunState::Running,
             .origin = Origin::Trained,
             .device = plan.execution.device,
             .threads = plan.execution.threads} {}

  void start(std::string note, const Fingerprints& fingerprints) {
    RunRecord started = run_;
    started.note = std::move(note);
    started.fingerprints = fingerprints;
    study_.write([&](Store& store) {
      started.id = recordRun(store, {plan_.system, plan_.settings}, started, nullptr);
      lock_ = store.holdRun(started.id);
      checkpointFile_ = store.checkpointFile(started.id);
    });
    run_ = std::move(started);
  }

  const std::filesystem::path& checkpointFile() const { return checkpointFile_; }

  void resume(const std::vector<Epoch>& curve) {
    run_.curve = curve;
    study_.write([&](Store& store) { store.updateRun(run_); });
  }

  void release() noexcept {
    lock_.reset();
    if (run_.id != 0) study_.tidyRunFiles();
  }

  void add(const Epoch& epoch) {
    run_.curve.push_back(epoch);
    if (sinceWrite_.seconds() < kSecondsBetweenWrites) return;
    study_.write([&](Store& store) { store.updateRun(run_); });
    sinceWrite_.lap();
  }

  void noteTraining(const TrainingResult& result) {
    run_.bestEpoch = result.bestEpoch;
    run_.trainTokensPerSecond = result.trainTokensPerSecond;
    run_.tagTokensPerSecond = result.tagTokensPerSecond;
  }

  RunRecord finish(const Store::Results& results) {
    study_.write([&](Store& store) { store.finishRun(run_, results); });
    release();
    return study_.runs({run_.id}).front();
  }

  /// False if the study cannot be written either. The run then shows as interrupted.
  bool abandon(RunState state, const std::string& cause) noexcept {
    try {
      run_.state = state;
      run_.note = cause;
      if (run_.id != 0) study_.write([&](Store& store) { store.updateRun(run_); });
      release();
      return true;
    } catch (const std::exception&) {
      return false;
    }
  }

 private:
  Study& study_;
  const RunPlan& plan_;
  RunRecord run_;
  std::optional<FileLock> lock_;
  std::filesystem::path checkpointFile_;
  Stopwatch sinceWrite_;
};

TrainingResult trainOnShare(const Corpus& corpus, const RunPlan& plan, const TrainingListener& steps,
                            const Progress& progress) {
  const double share = plan.settings.training.trainShare();
  if (share >= 1) return train(corpus, plan.settings, plan.seed, plan.execution, steps, progress);
  const Corpus part = withTrainShare(corpus, share);
  if (part.train.gold.spans.empty())
    throw InputError(fmt::format("a share of {} of train leaves no mention at all", share),
                     {{"give a larger", "train-share"}});
  return train(part, plan.settings, plan.seed, plan.execution, steps, progress);
}

RunRecord trainOnSplits(const Corpus& corpus, const RunPlan& plan, RunRecorder& recorder, const TrainingListener& steps,
                        const Progress& progress) {
  const TrainingResult result = trainOnShare(corpus, plan, steps, progress);
  recorder.noteTraining(result);
  return recorder.finish({result.test, result.dev, result.model.files()});
}

/// One model a fold. The first stands for the run in its curve and its speeds.
RunRecord trainFolds(const Corpus& corpus, const RunPlan& plan, RunRecorder& recorder, const TrainingListener& first,
                     const Progress& progress) {
  const Text& text = corpus.test.text;
  const int folds = text.foldCount();
  std::vector<Prediction> tests(folds), devs(folds);
  Store::Results results;
  for (int fold = 1; fold <= folds; ++fold) {
    const TrainingListener later{
        .checkpointFile = [&] { return recorder.checkpointFile().string() + fmt::format(".{}", fold); }};
    const Progress part{progress.stop, [&](double share, const std::string& step) {
                          progress.report((fold - 1 + share) / folds,
                                          fmt::format("{}, fold {} of {}", step, fold, folds));
                        }};
    TrainingResult result = trainOnShare(corpusOfFold(corpus, fold), plan, fold == 1 ? first : later, part);
    results.model[kBestEpochsFile] += fmt::format("{}\n", result.bestEpoch);
    if (fold == 1) recorder.noteTraining(result);
    tests[fold - 1] = std::move(result.test);
    devs[devFoldOf(fold, folds) - 1] = std::move(result.dev);
    for (auto& [name, bytes] : withChecksums(result.model.files()))
      results.model[folderOfFold(fold) + name] = std::move(bytes);
  }
  results.test = joinFolds(text, tests);
  results.dev = joinFolds(text, devs);
  results.dev->gates = {};
  return recorder.finish(results);
}

}  // namespace

RunRecord trainRun(Study& study, const RunPlan& plan, const RunListener& listener, const Progress& progress) {
  const std::shared_ptr<const Corpus> corpus = study.corpus(study.contents().corpus(plan.corpus));
  RunRecorder recorder(study, plan);
  const auto onStart = [&](const TrainingStart& start) {
    const auto& [coverage, brokenKeys, encoderNote, fingerprints] = start;
    if (brokenKeys > 0 && listener.onWarning)
      listener.onWarning(fmt::format("{}: skipped {} whose key is not valid UTF-8", plan.settings.model.vectors(),
                                     counted(brokenKeys, "vector")));
    const std::string note = plan.settings.model.vectors().empty()
                                 ? encoderNote
                                 : fmt::format("the vectors cover {}{}% of train tokens", coverage < 0.5 ? "only " : "",
                                               decimal(100 * coverage, 1));
    Fingerprints inputs = trainingInputsOf(*corpus);
    inputs.insert(fingerprints.begin(), fingerprints.end());
    inputs.merge(filesAtHand(plan.settings));
    const std::string lost = lostLabelsNote(*corpus, plan.settings.training.trainShare());
    recorder.start(note.empty() || lost.empty() ? note + lost : note + "; " + lost, inputs);
    if (!lost.empty() && listener.onWarning) listener.onWarning(lost);
    const bool coversLittle = !plan.settings.model.vectors().empty() && coverage < 0.5;
    if (!note.empty() && !coversLittle && listener.onNote) listener.onNote(note);
    if (coversLittle && listener.onWarning) listener.onWarning(note + "; are they for this language?");
  };
  const auto onResume = [&](const std::vector<Epoch>& curve) {
    recorder.resume(curve);
    if (listener.onNote) listener.onNote(fmt::format("resuming after epoch {}", curve.size()));
  };
  const auto onEpoch = [&](const Epoch& epoch) {
    recorder.add(epoch);
    if (listener.onEpoch) listener.onEpoch(epoch);
  };
  try {
    const TrainingListener steps{onStart, onEpoch, [&] { return recorder.checkpointFile(); }, onResume};
    RunRecord run = (corpus->hasFolds() ? trainFolds : trainOnSplits)(*corpus, plan, recorder, steps, progress);
    if (listener.onFinished) listener.onFinished(run);
    return run;
  } catch (const Cancelled&) {
    recorder.abandon(RunState::Interrupted, "cancelled");
    throw;
  } catch (const std::exception& error) {
    recorder.abandon(RunState::Failed, error.what());
    throw;
  }
}

}  // namespace tagscope
