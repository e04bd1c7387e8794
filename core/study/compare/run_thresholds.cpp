#include "study/compare/run_thresholds.h"

#include <fmt/format.h>

#include <cmath>

#include "base/errors.h"

namespace tagscope {

RunThresholds thresholdsOf(const Study& study, const RunRecord& run, std::optional<double> wanted) {
  if (wanted && (std::isnan(*wanted) || *wanted <= 0 || *wanted > 100))
    throw InputError(fmt::format("found {} for the precision, but expected one such as 95 or 0.95", *wanted));
  const Contents contents = study.contents();
  const CorpusRecord& corpus = contents.corpus(run.corpus);
  RunThresholds result{run.corpus, contents.titleOf(run.system), run.seed, corpus.folds > 0};
  if (!takesThreshold(corpus.task)) {
    result.obstacle = "A threshold leaves spans out, but in this task every token needs its tag.";
    return result;
  }
  const Prediction test = study.prediction(run, SplitName::Test),
                   dev = run.hasDev ? study.prediction(run, SplitName::Dev) : Prediction();
  if (test.probabilities.empty()) {
    result.obstacle = "A threshold needs probabilities, and this run has none.";
  } else if (dev.probabilities.empty()) {
    result.obstacle = "A threshold is chosen on dev, and this run has no probabilities there.";
  } else {
    result.figures = precisionRecall(
        *study.corpus(corpus), dev, test,
        wanted ? std::vector{*wanted <= 1 ? 100 * *wanted : *wanted} : std::vector<double>{70, 80, 90, 95, 98, 99});
  }
  return result;
}

}  // namespace tagscope
