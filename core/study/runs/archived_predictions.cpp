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
