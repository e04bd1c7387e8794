#include "study/runs/archived_predictions.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "base/json.h"
#include "base/strings.h"

namespace tagscope {

namespace {

constexpr float kGateSteps = 100;
constexpr int kSpanSteps = 100, kEffectSteps = 1000;
/// λ crowds at both ends and is charted in log-odds, so it is kept in steps of those, counted from the lowest.
constexpr double kLogOddsStep = 0.05;
constexpr int kMiddleStep = 200;

/// With its labels numbered in sorted order, so that the order of its spans does not depend on how it was read.
Tagging inSortedOrder(const Tagging& gold) {
  std::set<std::string> names;
  for (const Span& span : gold.spans) names.insert(gold.labels[span.label]);
  Tagging sorted{Vocabulary(std::vector(names.begin(), names.end()))};
  sorted.spans = gold.spansIn(sorted.labels);
  std::ranges::sort(sorted.spans);
  return sorted;
}

Span extraSpanOf(const nlohmann::json& item, int previous, const Text& text, int labels) {
  Span span{.begin = previous + numberUpTo(item.at(0), text.tokenCount() - 1 - previous)};
  span.end = span.begin + numberUpTo(item.at(1), text.tokensOf(text.sentenceOf(span.begin)).end - span.begin);
  span.label = numberUpTo(item.at(2), labels - 1);
  if (item.size() > 3) {
    span.lead = item[3].at(0);
    span.trail = item[3].at(1);
    span.fragments = Fragments::parse(item[3].at(2).get<std::string>());
  }
  for (const Span& part : span.parts()) {
    if (part.begin < span.begin || part.end > span.end || part.size() <= 0 || part.lead < 0 || part.trail < -1)
      throw InputError(fmt::format("found {}, but expected a span", inQuotes(item.dump())));
  }
  return span;
}

int stepOf(double lambda) {
  const double steps = std::log(lambda / (1 - lambda)) / kLogOddsStep;
  return kMiddleStep + static_cast<int>(std::lround(std::clamp<double>(steps, -kMiddleStep, kMiddleStep)));
}

float lambdaAt(int step) { return static_cast<float>(1 / (1 + std::exp((kMiddleStep - step) * kLogOddsStep))); }

}  // namespace

int numberUpTo(const nlohmann::json& number, std::int64_t most) {
  if (!number.is_number_integer() || number < 0 || number > most)
    throw InputError(fmt::format("found {}, but expected a whole number from 0 to {}", inQuotes(number.dump()), most));
  return number;
}

Json differencesFromGold(const Tagging& splitGold, const Tagging& predicted) {
  const Tagging gold = inSortedOrder(splitGold);
  Vocabulary labels = gold.labels;
  Spans spans = predicted.spansIn(labels);
  std::ranges::sort(spans);
  Json missed = Json::array(), extra = Json::array();
  for (std::size_t i = 0, previous = 0; i < gold.spans.size(); ++i) {
    if (!containsSpan(spans, gold.spans[i])) missed.push_back(i - std::exchange(previous, i));
  }
  for (int previous = 0; const Span& span : spans) {
    if (containsSpan(gold.spans, span)) continue;
    Json& item = extra.emplace_back(Json{span.begin - std::exchange(previous, span.begin), span.size(), span.label});
    if (!span.fitsTokens()) item.push_back({span.lead, span.trail, span.fragments.text()});
  }
  return {{"labels", labels.strings()}, {"missed", missed}, {"extra", extra}};
}

Tagging taggingFrom(const nlohmann::json& differences, const Text& text, const Tagging& splitGold) {
  Tagging tagging{Vocabulary(differences.at("labels").get<std::vector<std::string>>())};
  const int labels = tagging.labels.size();
  const Spans gold = inSortedOrder(splitGold).spansIn(tagging.labels);
  std::vector<bool> isMissed(gold.size());
  for (int index = 0; const nlohmann::json& step : differences.at("missed"))
    isMissed[index += numberUpTo(step, std::ssize(gold) - 1 - index)] = true;
  for (std::size_t i = 0; i < gold.size(); ++i) {
    if (!isMissed[i]) tagging.spans.push_back(gold[i]);
  }
  for (int previous = 0; const nlohmann::json& item : differences.at("extra"))
    previous = tagging.spans.emplace_back(extraSpanOf(item, previous, text, labels)).begin;
  std::ranges::sort(tagging.spans);
  return tagging;
}

Json predictionToJson(const Tagging& splitGold, Prediction prediction) {
  Json json = differencesFromGold(splitGold, prediction.tagging);
  if (const auto& [seconds, cost, flaws] = prediction.effort; prediction.effort != Effort())
    json["effort"] = {{"seconds", orNull(seconds)}, {"cost", orNull(cost)}, {"flaws", flaws.byName()}};
  if (prediction.probabilities.empty()) return json;
  Vocabulary labels(json["labels"].get<std::vector<std::string>>());
  prediction.renumber(labels);
  prediction.sortSpans();
  // The number of its hundredth, so that a span stays in its bin of a calibration chart.
  json["probabilities"] = mapped<int>(prediction.probabilities, [](float probability) {
    return std::min(static_cast<int>(static_cast<double>(probability) * kSpanSteps), kSpanSteps - 1);
  });
  return json;
}

Prediction predictionFrom(const nlohmann::json& json, const Text& text, const Tagging& splitGold) {
  Prediction prediction{taggingFrom(json, text, splitGold)};
  if (json.contains("effort")) {
    const nlohmann::json& effort = json["effort"];
    const auto numberAt = [&](const char* key) {
      return effort.at(key).is_null() ? std::nullopt : std::optional(effort[key].get<double>());
    };
    prediction.effort = {numberAt("seconds"), numberAt("cost"), Flaws::fromNames(effort.at("flaws"))};
  }
  if (json.contains("probabilities")) {
    for (const nlohmann::json& step : json["probabilities"])
      prediction.probabilities.push_back((static_cast<float>(numberUpTo(step, kSpanSteps - 1)) + 0.5F) / kSpanSteps);
    if (prediction.probabilities.size() != prediction.tagging.spans.size())
      throw InputError(fmt::format("found {} for {}",
                                   counted(std::ssize(prediction.probabilities), "probability", "probabilities"),
                                   counted(std::ssize(prediction.tagging.spans), "span")));
  }
  prediction.sortSpans();
  return prediction;
}

Json explanationToJson(const Explanation& explanation) {
  const auto steps = [](double probability) { return std::lround(probability * kEffectSteps); };
  Json others = Json::array();
  for (const SentenceEffect& other : explanation.others)
    others.push_back({other.sentence, steps(other.without), steps(other.only)});
  return {{"span", {explanation.tokens.begin, explanation.tokens.size(), explanation.label}},
          {"with_context", steps(explanation.withContext)},
          {"alone", steps(explanation.alone)},
          {"found_alone", explanation.foundAlone},
          {"others", others}};
}

Explanation explanationFrom(const nlohmann::json& json, const Text& text) {
  const auto probability = [](const nlohmann::json& steps) {
    return 1.0 * numberUpTo(steps, kEffectSteps) / kEffectSteps;
  };
  const nlohmann::json& span = json.at("span");
  const int begin = numberUpTo(span.at(0), text.tokenCount() - 1), sentence = text.sentenceOf(begin);
  Explanation explanation{.tokens = {begin, begin + numberUpTo(span.at(1), text.tokensOf(sentence).end - begin)},
                          .label = span.at(2),
                          .sentence = sentence,
                          .withContext = probability(json.at("with_context")),
                          .alone = probability(json.at("alone")),
                          .foundAlone = json.at("found_alone")};
  for (const nlohmann::json& other : json.at("others"))
    explanation.others.push_back(
        {numberUpTo(other.at(0), text.sentenceCount() - 1), probability(other.at(1)), probability(other.at(2))});
  return explanation;
}

Json gatesToJson(const Gates& gates) {
  const auto percent = [](float value) { return static_cast<int>(std::lround(value * kGateSteps)); };
  Json tokens = Json::array();
  for (const Gate& gate : gates.tokens)
    tokens.push_back({stepOf(gate.lambda), gate.wordTag, percent(gate.wordProbability), gate.historyTag,
                      percent(gate.historyProbability)});
  return {{"tags", gates.tags.strings()}, {"tokens", tokens}};
}

Gates gatesFrom(const nlohmann::json& json, const Text& text) {
  Gates gates{Vocabulary(json.at("tags").get<std::vector<std::string>>())};
  for (const nlohmann::json& gate : json.at("tokens")) {
    const auto share = [&](int i) {
      return static_cast<float>(numberUpTo(gate.at(i), std::lround(kGateSteps))) / kGateSteps;
    };
    const auto tag = [&](int i) { return numberUpTo(gate.at(i), gates.tags.size() - 1); };
    gates.tokens.push_back({.lambda = lambdaAt(numberUpTo(gate.at(0), std::int64_t{2} * kMiddleStep)),
                            .wordTag = tag(1),
                            .wordProbability = share(2),
                            .historyTag = tag(3),
                            .historyProbability = share(4)});
  }
  if (std::ssize(gates.tokens) != text.tokenCount())
    throw InputError(
        fmt::format("found {} for {}", counted(std::ssize(gates.tokens), "gate"), counted(text.tokenCount(), "token")));
  return gates;
}

}  // namespace tagscope
