#pragma once

// The taggers behind a study's runs.

#include <algorithm>
#include <list>
#include <mutex>

#include "context/command_tagger.h"
#include "nn/models/model.h"
#include "study/runs/study.h"
#include "study/taggers/final_model.h"

namespace tagscope {

/// A finished run. Without a seed, the one with the best dev score.
struct RunChoice {
  std::string corpus;
  std::string system;
  std::optional<int> seed;

  const RunRecord& in(const Contents& contents) const { return contents.chosenRun(corpus, system, seed); }
};

/// Before the names of a fold's files among its run's.
inline std::string folderOfFold(int fold) { return fold <= 1 ? "" : "fold-" + std::to_string(fold) + "/"; }

/// Throws an InputError, which says what would work, if the run has no model.
ModelFiles modelFilesIn(const std::string& folder, const Study& study, const RunRecord& run);
inline ModelFiles modelFilesOf(const Study& study, const RunRecord& run, int fold = 1) {
  return modelFilesIn(folderOfFold(fold), study, run);
}
/// For a model of a release up to 0.3, which does not say what it has seen: that text, if the study has it. The run
/// gives the model's identity and fingerprints.
std::optional<SeenText> findSeenText(const Study& study, const Contents& contents, const RunRecord& run);
/// Of the corpus that its model was trained on, if the study has that, or else of its own.
TokenHabits habitsOf(const Study& study, const Contents& contents, const RunRecord& run);
/// The files of a folder that `saveModel` wrote. None if it is any other, such as an outside checkpoint.
ModelFiles savedModelIn(const std::filesystem::path& folder);
/// Writes the run's working model as a folder of JSON and safetensors, and returns that model's note.
std::string saveModel(Study& study, const RunRecord& run, const std::filesystem::path& folder,
                      const ModelWish& wish = {}, const Progress& progress = {});
/// The same, as a token classifier of transformers.
std::string saveForTransformers(Study& study, const RunRecord& run, const std::filesystem::path& folder,
                                const ModelWish& wish = {}, const Progress& progress = {});

/// A run's tagger, with the windows that the run had.
struct RunTagger {
  std::shared_ptr<const Tagger> tagger;
  WindowRule windows;
  std::string warning;  ///< About its model, such as that its vectors are gone.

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
  int fold = 1;
};

/// Throws an InputError, which says what would work, if the run has no model and no command is given for it.
RunTagger taggerOf(const Study& study, const RunRecord& run, const TaggerUse& use, const Progress& progress = {});

/// All that it takes to tag new text.
struct TextTagger {
  RunTagger run;
  Task task = Task::Ner;
  TokenHabits habits;
  std::string note;  ///< That of a working model.
  std::string name;

  /// A run's working model, or its command.
  static TextTagger of(Study& study, const RunRecord& run, const ModelWish& wish, const GivenCommand& command = {},
                       const Progress& progress = {});
  /// A saved model, or a token classifier from a folder or the hub. Without a `task`, its tags tell which it has.
  static TextTagger load(const std::filesystem::path& folder, std::optional<Task> task, const Execution& execution,
                         const Progress& progress = {});
};

/// Keeps the last few things that were loaded. Any thread may use it.
template <class Value>
class RecentlyLoaded {
 public:
  Value get(const RunRecord& run, const std::function<Value()>& load, int fold = 1) {
    constexpr std::size_t kMostKept = 5;
    const std::scoped_lock lock(mutex_);
    const std::pair key(run, fold);
    const auto kept = std::ranges::find(recent_, key, [](const auto& each) { return each.first; });
    recent_.splice(recent_.begin(), recent_, kept == recent_.end() ? recent_.emplace(kept, key, load()) : kept);
    if (recent_.size() > kMostKept) recent_.pop_back();
    return recent_.front().second;
  }

 private:
  std::mutex mutex_;
  std::list<std::pair<std::pair<RunRecord, int>, Value>> recent_;
};

}  // namespace tagscope
