#include "study/training_jobs.h"

#include <algorithm>
#include <chrono>

#include "corpus/input_file.h"
#include "corpus/strings.h"
#include "nn/training.h"
#include "store/store.h"
#include "study/systems.h"

namespace tagscope {
namespace {

/// Every write waits for the disk, so quick epochs are written a few at a time.
constexpr std::chrono::milliseconds kTimeBetweenWrites{400};

/// Keeps the study's record of one run up to date.
class RunRecorder {
 public:
  RunRecorder(Study& study, const RunPlan& plan)
      : study_(study),
        plan_(plan),
        run_{.corpus = plan.corpus, .system = plan.system, .seed = plan.seed, .state = RunState::Running} {}

  void start(std::string note) {
    run_.note = std::move(note);
    study_.write([&](Store& store) {
      const Contents contents = store.contents();
      const RunRecord* other = contents.findRun(contents.corpus(plan_.corpus).name, plan_.system, plan_.seed);
      if (other && (other->finished() || other->state == RunState::Running)) {
        throw InputError(formatted("{} is already {}", plan_.title(), nameOf(other->state)));
      }
      claimSystem(store, plan_.system, plan_.settings);
      run_.id = store.addRun(run_);
    });
  }

  void add(const Epoch& epoch) {
    run_.curve.push_back(epoch);
    if (std::chrono::steady_clock::now() - lastWrite_ < kTimeBetweenWrites) return;
    study_.write([&](Store& store) { store.updateRun(run_); });
    lastWrite_ = std::chrono::steady_clock::now();
  }

  RunRecord finish(const Corpus& corpus, const TrainingResult& result) {
    RunRecord done = run_;
    done.state = RunState::Finished;
    done.bestEpoch = result.bestEpoch;
    done.dev = score(corpus.dev.gold, result.dev.tagging).overall.f1();
    done.test = score(corpus.test.gold, result.test.tagging).overall.f1();
    done.trainTokensPerSecond = result.trainTokensPerSecond;
    done.tagTokensPerSecond = result.tagTokensPerSecond;
    done.hasModel = true;
    done.hasGates = !result.test.gates.tokens.empty();
    const ModelFiles files = result.tagger.files();
    study_.write([&](Store& store) {
      store.updateRun(done);
      store.addPrediction(done.id, SplitName::Dev, result.dev);
      store.addPrediction(done.id, SplitName::Test, result.test);
      store.addModel(done.id, files);
    });
    return done;
  }

  /// False if the study cannot be written either. The run then shows as interrupted once this process has ended.
  bool abandon(RunState state, const std::string& cause) noexcept {
    try {
      run_.state = state;
      run_.note = cause;
      if (run_.id != 0) study_.write([&](Store& store) { store.updateRun(run_); });
      return true;
    } catch (const std::exception&) {
      return false;
    }
  }

 private:
  Study& study_;
  const RunPlan& plan_;
  RunRecord run_;
  std::chrono::steady_clock::time_point lastWrite_ = std::chrono::steady_clock::now();
};

}  // namespace

std::string RunPlan::title() const { return formatted("{} on {}, seed {}", system, corpus, seed); }

std::vector<int> parseSeeds(std::string_view text) {
  constexpr int kMostSeeds = 1000;
  std::vector<int> seeds;
  for (const std::string_view part : splitAt(text, ',')) {
    const std::vector<std::string_view> ends = splitAt(part, '-');
    const int first = parseNumber<int>(trimBlanks(ends.front())).value_or(-1),
              last = parseNumber<int>(trimBlanks(ends.back())).value_or(-1);
    if (ends.size() > 2 || first < 0 || last < first || last - first >= kMostSeeds) {
      throw InputError(
          formatted("found the seeds {}, but expected whole numbers such as 1,2,3 or 1-5", inQuotes(text)));
    }
    for (int i = 0; i <= last - first; ++i) {
      if (std::ranges::find(seeds, first + i) == seeds.end()) seeds.push_back(first + i);
    }
  }
  return seeds;
}

std::vector<RunPlan> planTraining(const Contents& contents, TrainingRequest request) {
  if (request.corpora.empty()) throw InputError("choose at least one corpus to train on");
  for (const std::string& name : request.corpora) {
    const SplitSize& size = contents.corpus(name).size(SplitName::Train);
    if (size.spans == 0)
      throw InputError(formatted("the corpus {} has {}", inQuotes(name),
                                 size.tokens == 0 ? "no train split" : "no spans in its train split"));
  }
  if (std::string& vectors = request.settings.vectors; !vectors.empty()) {
    const InputFile readable(vectors);
    vectors = std::filesystem::absolute(vectors).lexically_normal().string();
  }
  checkExecution(request.execution);
  checkSystem(contents, request.system, request.settings);

  std::vector<RunPlan> plans;
  for (const int seed : request.seeds) {
    for (const std::string& corpus : request.corpora) {
      const RunRecord* run = contents.findRun(corpus, request.system, seed);
      if (!run || !run->finished())
        plans.push_back({corpus, request.system, request.settings, seed, request.execution});
    }
  }
  return plans;
}

void shareThreads(std::vector<RunPlan>& plans, int threads) {
  for (RunPlan& plan : plans) plan.execution.threads = 2 * std::ssize(plans) <= threads ? 2 : 1;
}

RunRecord trainRun(Study& study, const RunPlan& plan, const RunListener& listener, const Progress& progress) {
  const std::shared_ptr<const Corpus> corpus = study.corpus(study.contents().corpus(plan.corpus));
  RunRecorder recorder(study, plan);
  const auto onStart = [&](double coverage) {
    const std::string note = plan.settings.vectors.empty()
                                 ? ""
                                 : formatted("the vectors cover {}{}% of train tokens", coverage < 0.5 ? "only " : "",
                                             decimal(100 * coverage, 1));
    recorder.start(note);
    if (listener.onNote && !note.empty())
      listener.onNote(coverage < 0.5 ? "warning: " + note + "; are they for this language?" : note);
  };
  const auto onEpoch = [&](const Epoch& epoch) {
    recorder.add(epoch);
    if (listener.onEpoch) listener.onEpoch(epoch);
  };
  try {
    return recorder.finish(*corpus,
                           train(*corpus, plan.settings, plan.seed, plan.execution, {onStart, onEpoch}, progress));
  } catch (const Cancelled&) {
    recorder.abandon(RunState::Interrupted, "cancelled");
    throw;
  } catch (const std::exception& error) {
    recorder.abandon(RunState::Failed, error.what());
    throw;
  }
}

}  // namespace tagscope
