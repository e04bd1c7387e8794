#include "analysis/thresholds.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "base/errors.h"
#include "base/strings.h"

namespace tagscope {

namespace {

using ThresholdCurve = std::vector<ThresholdPoint>;
using FoldFilter = std::function<bool(int fold)>;

void checkHasProbabilities(const Prediction& prediction) {
  if (prediction.probabilities.size() != prediction.tagging.spans.size())
    throw InputError("a threshold needs probabilities, and this tagger gives none");
}

ThresholdCurve curveOf(const Split& split, const Prediction& prediction, const FoldFilter& includes) {
  constexpr double kSteps = 10'000;
  checkHasProbabilities(prediction);
  const auto counts = [&](const Span& span) { return includes(split.text.foldOf(split.text.sentenceOf(span.begin))); };
  std::map<double, Counts, std::greater<>> byThreshold{{0, {}}};
  const Tagging& found = prediction.tagging;
  for (std::size_t i = 0; i < found.spans.size(); ++i) {
    const Span& span = found.spans[i];
    if (!counts(span)) continue;
    const bool isRight =
        containsSpan(split.gold.spans, span.shifted(0, split.gold.labels.find(found.labels[span.label])));
    byThreshold[std::floor(prediction.probabilities[i] * kSteps) / kSteps] += {.found = 1, .correct = isRight ? 1 : 0};
  }
  ThresholdCurve curve;
  for (Counts kept{.gold = std::ranges::count_if(split.gold.spans, counts)}; const auto& [threshold, own] : byThreshold)
    curve.push_back({threshold, kept += own});
  std::ranges::reverse(curve);
  return curve;
}

std::optional<ThresholdPoint> lowestReaching(double precision, const ThresholdCurve& curve) {
  const auto point = std::ranges::find_if(curve, [&](const ThresholdPoint& each) {
    return each.counts.precision() >= precision &&
           (each.threshold == 0 || each.counts.found >= PrecisionRecall::kFewestKept);
  });
  return point == curve.end() ? std::nullopt : std::optional(*point);
}

Counts countsAt(double threshold, const ThresholdCurve& curve) {
  const auto point = std::ranges::lower_bound(curve, threshold, {}, &ThresholdPoint::threshold);
  return point == curve.end() ? Counts{.gold = curve.front().counts.gold} : point->counts;
}

}  // namespace

void checkTakesThreshold(Task task) {
  if (!takesThreshold(task))
    throw InputError(
        fmt::format("a threshold leaves spans out, but in {} every token needs its tag", describe(task).name));
}

Prediction sureSpans(const Prediction& prediction, double threshold) {
  checkHasProbabilities(prediction);
  Prediction sure{{prediction.tagging.labels}};
  for (std::size_t i = 0; i < prediction.probabilities.size(); ++i) {
    if (prediction.probabilities[i] < threshold) continue;
    sure.tagging.spans.push_back(prediction.tagging.spans[i]);
    sure.probabilities.push_back(prediction.probabilities[i]);
  }
  return sure;
}

PrecisionRecall precisionRecall(const Corpus& corpus, const Prediction& dev, const Prediction& test,
                                const std::vector<double>& wanted) {
  checkTakesThreshold(corpus.task);
  const Split& chooser = corpus.scored(SplitName::Dev);
  const FoldFilter all = [](int) { return true; };
  PrecisionRecall result{curveOf(chooser, dev, all), curveOf(corpus.test, test, all)};
  std::vector<std::pair<ThresholdCurve, ThresholdCurve>> parts;
  for (int fold = 1; fold <= corpus.test.text.foldCount(); ++fold)
    parts.emplace_back(curveOf(chooser, dev, [&](int own) { return own != fold; }),
                       curveOf(corpus.test, test, [&](int own) { return own == fold; }));
  if (parts.empty()) parts.emplace_back(result.dev, result.test);

  for (const double precision : wanted) {
    ThresholdChoice& choice = result.choices.emplace_back(precision, lowestReaching(precision, result.dev));
    if (!choice.dev) continue;
    for (const auto& [choosing, tested] : parts)
      choice.test += countsAt(lowestReaching(precision, choosing).value_or(*choice.dev).threshold, tested);
  }
  return result;
}

}  // namespace tagscope
