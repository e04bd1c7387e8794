#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "base/progress.h"
#include "corpus/io/read_options.h"
#include "nn/models/model.h"
#include "nn/training/pretraining.h"
#include "settings/execution.h"
#include "settings/settings.h"
#include "study/runs/study.h"

namespace tagscope {

struct TrainingRequest {
  std::vector<std::string> corpora;
  std::string system;
  Settings settings;
  std::vector<int> seeds{1};
  Execution execution;
};

struct RunPlan {
  std::string corpus;
  std::string system;
  Settings settings;
  int seed = 1;
  Execution execution;
  double seconds = 0;  ///< An estimate, if there is one.

  /// "seq k=6 on web, seed 2".
  std::string title() const;
};

/// Reads "1,2,5" or "1-5".
std::vector<int> parseSeeds(std::string_view text);

/// What the options mean under this name. If they agree with the system that has it, they are that system, whatever the
/// defaults have become since.
Settings settingsNamed(const Contents& contents, const std::string& name, const OptionValues& given);

/// Checks the request against the study, and returns the runs that are missing or not current.
std::vector<RunPlan> planTraining(const Contents& contents, TrainingRequest request);
/// Every trained run that is not current, but for the earlier generations. Without corpora, on all.
std::vector<RunPlan> planAgain(const Contents& contents, const std::vector<std::string>& corpora = {},
                               const Execution& execution = {});
/// The study's finished or running run for the plan. Null unless it has one that is current.
const RunRecord* currentRun(const Contents& contents, const RunPlan& plan);

/// Throws an InputError if there is nothing to learn from.
void checkTrainable(const CorpusRecord& corpus);
/// The same if a model has fewer documents to learn from.
void checkDocuments(const CorpusRecord& corpus, int least, const std::string& purpose);
/// Throws an InputError if the decoder cannot learn its task.
void checkSuitsTask(const Settings& settings, const CorpusRecord& corpus);
/// Checks what can be checked without a study, and makes the paths absolute.
Settings checkedSettings(Settings settings);

/// So that a plan tries each run once, while it goes on to those that waited for a k.
class Untried {
 public:
  std::vector<RunPlan> among(std::vector<RunPlan> runs) {
    std::erase_if(runs, [&](const RunPlan& run) { return !tried_.emplace(run.corpus, run.system, run.seed).second; });
    return runs;
  }

 private:
  std::set<std::tuple<std::string, std::string, int>> tried_;
};

struct RunListener {
  std::function<void(const std::string&)> onNote;
  std::function<void(const std::string&)> onWarning;
  std::function<void(const Epoch&)> onEpoch;
  std::function<void(const RunRecord&)> onFinished;
};

/// Trains one run. The study shows its curve as it grows, and gets its results in one transaction. If it is
/// cancelled or fails, it is marked so and the exception goes on. Training it again goes on from its checkpoint.
/// As it starts, the runs of its system that learnt from something else move to "NAME (earlier)".
RunRecord trainRun(Study& study, const RunPlan& plan, const RunListener& listener = {}, const Progress& progress = {});

struct PretrainingRequest {
  std::vector<std::filesystem::path> files;
  ReadOptions options;
  LanguageModelSettings settings;
  std::filesystem::path folder;
  Execution execution;
};

/// Makes the character language models that `flair` needs, from text that is split as `tag` would split it.
std::vector<LanguageEpoch> pretrain(const PretrainingRequest& request,
                                    const std::function<void(const LanguageEpoch&)>& onEpoch = {},
                                    const Progress& progress = {});

}  // namespace tagscope
