#pragma once

#include "study/compare/stored_gain.h"
#include "study/taggers/tagging.h"

namespace tagscope {

/// Throws an InputError that says what is possible, if there is no such span.
Range tokensAt(const Text& text, const SpanPlace& place);

/// Explains spans of one study's test splits. It keeps the last few taggers. Any thread may use it.
class Explainer {
 public:
  static constexpr int kUsualSample = 200;

  /// The command is for systems that came from one.
  explicit Explainer(std::shared_ptr<Study> study, Execution execution = {}, GivenCommand command = {})
      : study_(std::move(study)), use_{std::move(execution), std::move(command), TaggerUse::Texts::OwnCorpus} {}

  Explanation explain(const RunRecord& run, const SpanPlace& place, const Progress& progress = {});
  Explanation explain(const RunRecord& run, Range tokens, const std::string& label, const Progress& progress = {});
  /// With these sentences of its window switched off.
  Reading readWithout(const RunRecord& run, const Explanation& span, const std::vector<int>& off,
                      const Progress& progress = {});

  /// Explains the fixed and broken spans on the request's one corpus, or a seeded sample of that many, and keeps the
  /// results in the study. What it has there already is not worked out again.
  ExplainedGain explainGain(const CompareRequest& request, std::optional<int> sample, const Progress& progress = {});

  /// Tags again, for the probabilities of a run that has none. Its spans stay as they are.
  void addProbabilities(const RunRecord& run, const Progress& progress = {});

 private:
  struct Loaded {
    std::shared_ptr<const Corpus> corpus;
    RunTagger tagger;
    Windows windows;
  };

  /// With the model that tested this token.
  std::shared_ptr<const Loaded> load(const RunRecord& run, int token, const Progress& progress);

  std::shared_ptr<Study> study_;
  TaggerUse use_;
  RecentlyLoaded<std::shared_ptr<const Loaded>> recent_;
  RecentlyLoaded<std::shared_ptr<const Corpus>> corpora_;
};

}  // namespace tagscope
