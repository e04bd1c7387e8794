#include "corpus/label_map.h"

#include <algorithm>

#include "base/errors.h"
#include "base/strings.h"

namespace tagscope {

LabelMap::LabelMap(std::string_view text) {
  for (const std::string_view pair : splitAt(text, ',')) {
    if (trimBlanks(pair).empty()) continue;
    const std::vector<std::string_view> sides = splitAt(pair, '=');
    const std::string_view from = trimBlanks(sides.front()), to = trimBlanks(sides.back());
    if (sides.size() != 2 || from.empty() || to.empty() || !isValidUtf8(to) ||
        to.find_first_of("\t\r\n") != std::string_view::npos)
      throw InputError(fmt::format("found {}, but expected pairs of labels such as PERSON=PER,DATE=O", inQuotes(pair)),
                       {{"correct", "map"}});
    if (names_.emplace(from, to).first->second != to)
      throw InputError(fmt::format("the label {} is mapped twice", inQuotes(from)), {{"correct", "map"}});
  }
}

std::string_view LabelMap::operator()(std::string_view label) const {
  const auto found = names_.find(label);
  return found == names_.end() ? label : found->second;
}

bool LabelMap::mentions(std::string_view label) const {
  return std::ranges::any_of(names_, [&](const auto& pair) { return pair.first == label || pair.second == label; });
}

std::vector<std::string> LabelMap::sourcesOf(std::vector<std::string> labels) const {
  const Vocabulary wanted(labels);
  std::erase_if(labels, [&](const std::string& label) { return names_.contains(label); });
  for (const auto& [from, to] : names_) {
    if (wanted.contains(to)) labels.push_back(from);
  }
  return labels;
}

void LabelMap::apply(Prediction& prediction, Task task) const {
  if (names_.empty()) return;
  Tagging mapped;
  std::vector<float> probabilities;
  for (std::size_t i = 0; i < prediction.tagging.spans.size(); ++i) {
    Span span = prediction.tagging.spans[i];
    const std::string& label = prediction.tagging.labels[span.label];
    if (label != "O" && drops(label)) {
      if (task != Task::Pos) continue;
      throw InputError(fmt::format("every token has a part of speech, so {} cannot be dropped", inQuotes(label)),
                       {{"correct", "map"}});
    }
    span.label = mapped.labels.add((*this)(label));
    mapped.spans.push_back(span);
    if (!prediction.probabilities.empty()) probabilities.push_back(prediction.probabilities[i]);
  }
  prediction.tagging = std::move(mapped);
  prediction.probabilities = std::move(probabilities);
  prediction.sortSpans();
}

Tagging LabelMap::applied(Tagging tagging, Task task) const {
  Prediction prediction{std::move(tagging)};
  apply(prediction, task);
  return std::move(prediction.tagging);
}

std::string proposedLabelMap(const Tagging& gold, const Tagging& predicted) {
  std::vector<std::map<std::string, int>> matches(predicted.labels.size());
  std::vector<int> totals(predicted.labels.size());
  for (const Span& span : predicted.spans) {
    ++totals[span.label];
    for (const Span& other : spansAt(gold.spans, span.tokens())) ++matches[span.label][gold.labels[other.label]];
  }
  std::vector<std::string> pairs;
  for (int label = 0; label < predicted.labels.size(); ++label) {
    const std::string& name = predicted.labels[label];
    if (totals[label] == 0 || gold.labels.contains(name)) continue;
    const auto best = std::ranges::max_element(matches[label], {}, [](const auto& match) { return match.second; });
    const auto alike = std::ranges::find(gold.labels.strings(), foldCase(name), foldCase);
    pairs.push_back(name + "=" +
                    (alike != gold.labels.strings().end()                                ? *alike
                     : best != matches[label].end() && 3 * best->second >= totals[label] ? best->first
                                                                                         : "O"));
  }
  std::ranges::sort(pairs);
  return join(pairs, ",");
}

std::string foreignLabelsWarning(const Tagging& gold, const Tagging& predicted) {
  std::vector<std::string> foreign;
  for (const Span& span : predicted.spans) {
    const std::string& label = predicted.labels[span.label];
    if (!gold.labels.contains(label) && std::ranges::count(foreign, label) == 0) foreign.push_back(label);
  }
  if (foreign.empty()) return {};
  return fmt::format("predicts labels that the gold tags lack: {}; this label map would fit: {}", listed(foreign),
                     proposedLabelMap(gold, predicted));
}

}  // namespace tagscope
