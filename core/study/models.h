#pragma once

#include <filesystem>
#include <list>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "base/progress.h"
#include "context/command_tagger.h"
#include "corpus/io/format.h"
#include "nn/training/pretraining.h"
#include "settings/execution.h"
#include "settings/settings.h"
#include "study/study.h"

namespace tagscope {

/// A finished run. Without a seed, the one with the best dev score.
struct RunChoice {
  std::string corpus;
  std::string system;
  std::optional<int> seed;

  const RunRecord& in(const Contents& contents) const { return contents.chosenRun(corpus, system, seed); }
};

/// Writes the run's model as a folder of JSON and safetensors.
void saveModel(const Study& study, const RunRecord& run, const std::filesystem::path& folder);

/// Where an existing model is to be run, and under which name.
struct ModelUse {
  std::string corpus;
  std::string system;
  OptionValues windows;  ///< Such as k or the precision, in place of the model's own.
  Execution execution;
  std::string labelMap;
  std::function<void(const std::string&)> warn;  ///< May be empty.
  bool allowOverlap = false;  ///< Between the corpus's dev or test split and the model's training text.
};

/// One for each k of a list such as "1,3,all", named "NAME k=1" and so on. A single k keeps the name as it is.
std::vector<ModelUse> sweepOf(const ModelUse& use);

/// These tag the corpus's dev and test splits for each use, and add all the results as runs, or none. The first takes a
/// saved model, or a token classifier from a folder or by its name on the hub.
std::vector<RunRecord> loadModel(Study& study, const std::filesystem::path& folder, const std::vector<ModelUse>& uses,
                                 const Progress& progress = {});
/// Takes every seed unless one is named, and does not repeat those that it has applied before.
std::vector<RunRecord> applyModels(Study& study, const RunChoice& source, const std::vector<ModelUse>& uses,
                                   const Progress& progress = {});

/// A program that the user has given, or confirmed, just now. A command that is stored in a study never becomes one.
struct GivenCommand {
  std::string line;
  double timeout = CommandTagger::kUsualTimeout;
};

/// The same for the user's own program, which is started once for all the uses.
std::vector<RunRecord> runCommand(Study& study, const GivenCommand& command, const std::vector<ModelUse>& uses,
                                  const Progress& progress = {});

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

/// A run's tagger, with the windows that the run had.
struct RunTagger {
  std::shared_ptr<const Tagger> tagger;
  WindowRule windows;

  Prediction tag(const Text& text, const Progress& progress) const {
    Prediction prediction = tagger->tagWindows(text, windowsOf(text, windows), progress);
    tagger->finish();
    return prediction;
  }
};

struct TaggerUse {
  /// What it will read, which decides how it comes by the vectors of new words.
  enum class Texts : std::uint8_t { One, Many, OwnCorpus };

  Execution execution;
  GivenCommand command;
  Texts texts = Texts::One;
};

/// Throws an InputError, which says what would work, if the run has no model and no command is given for it.
RunTagger taggerOf(const Study& study, const RunRecord& run, const TaggerUse& use, const Progress& progress = {});

Prediction tagText(const Study& study, const RunRecord& run, const Text& text, const Execution& execution = {},
                   const Progress& progress = {});

/// For tagging again and again: it keeps the last few taggers, with their word vectors. Any thread may use it.
class TaggerCache {
 public:
  Prediction tag(const Study& study, const RunRecord& run, const Text& text, const Progress& progress = {}) {
    return load(study, run, progress).tag(text, progress);
  }

 private:
  RunTagger load(const Study& study, const RunRecord& run, const Progress& progress);

  std::mutex mutex_;
  std::list<std::pair<std::string, RunTagger>> recent_;
};

}  // namespace tagscope
