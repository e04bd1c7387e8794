#include "study/compare/stored_gain.h"

#include "base/random.h"
#include "store/store.h"

namespace tagscope {

GainToExplain::GainToExplain(const Study& study, CompareRequest request) {
  request.options = request.options.overallOnly();
  const Comparison comparison = compareOrRefuse(study, request);
  gain = {comparison.baseline, comparison.candidate, comparison.corpora.front().pairing};
  const Contents contents = study.contents();
  const CorpusComparison& row = comparison.corpora.front();
  for (const int seed : row.candidateSeeds)
    runs.push_back(contents.chosenRun(row.corpus().name, row.candidateSystem, seed));
  for (const Example& example : examplesOf(*gain.pairing, nullptr, {}, {})) {
    if (example.change != Change::Fixed && example.change != Change::Broken) continue;
    ++(example.change == Change::Fixed ? gain.fixed : gain.broken).total;
    examples.push_back(example);
  }
  std::ranges::sort(examples, {}, &Example::unit);
  Random(1).shuffle(examples);
}

std::vector<std::optional<Explanation>> GainToExplain::stored(const Study& study) const {
  std::vector<std::optional<Explanation>> found;
  study.read([&](const Store& store) {
    for (const Example& example : examples)
      found.push_back(store.loadExplanation(runOf(example).id, example.span.tokens(), labelOf(example)));
  });
  return found;
}

void GainToExplain::add(const Example& example, Explanation explanation) {
  const bool isFixed = example.change == Change::Fixed;
  (isFixed ? gain.fixed : gain.broken).add(*gain.pairing->profile, explanation, isFixed);
  gain.items.push_back({example, std::move(explanation)});
}

std::optional<Explanation> storedExplanation(const Study& study, const RunRecord& run, Range tokens,
                                             const std::string& label) {
  std::optional<Explanation> found;
  study.read([&](const Store& store) { found = store.loadExplanation(run.id, tokens, label); });
  return found;
}

ExplainedGain storedGain(const Study& study, const CompareRequest& request) {
  GainToExplain work(study, request);
  std::vector<std::optional<Explanation>> results = work.stored(study);
  for (std::size_t i = 0; i < results.size() && results[i]; ++i)
    work.add(work.examples[i], std::move(results[i]).value());
  // A few may be there from another comparison, and would pass for a sample.
  constexpr std::size_t kFewest = 10;
  return work.gain.items.size() >= std::min(kFewest, results.size()) ? std::move(work.gain)
                                                                     : GainToExplain(study, request).gain;
}

}  // namespace tagscope
