#include "corpus/io/row_spans.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/strings.h"
#include "corpus/alignment.h"
#include "corpus/io/tag_spelling.h"
#include "corpus/label_map.h"

namespace tagscope {

namespace {

/// Empty unless each token of each span has a number from 0 to 1.
std::vector<float> confidencesOf(const TaggedRows& rows, const Spans& spans) {
  const auto column = rows.text.columns().find(TaggedRows::kConfidence);
  if (column == rows.text.columns().end()) return {};
  std::vector<float> lowest(spans.size(), 1);
  for (std::size_t i = 0; i < spans.size(); ++i) {
    for (int token = spans[i].begin; token < spans[i].end; ++token) {
      const float confidence = parseNumber<float>(column->second[token]).value_or(-1);
      if (std::isnan(confidence) || confidence < 0 || confidence > 1) return {};
      lowest[i] = std::min(lowest[i], confidence);
    }
  }
  return lowest;
}

/// Results that nobody can have meant, and that a wrong column or separator gives.
void warnOfOddLabels(TaggedRows& rows, const Tagging& tagging) {
  if (tagging.spans.empty()) rows.warnings.push_back(rows.file + ": has no spans at all; was the right column read?");
  const auto odd = std::ranges::find_if(tagging.labels.strings(), [](const std::string& label) {
    const auto holdsTag = [&](char joiner) { return std::ranges::any_of(splitAt(label, joiner), isLabelledTag); };
    return parseNumber<double>(label) || isSpecialSymbol(label) || holdsTag(' ') || holdsTag('/');
  });
  if (odd != tagging.labels.strings().end())
    rows.warnings.push_back(
        fmt::format("{}: has the odd label {}; was the right column read?", rows.file, inQuotes(*odd)));
}

}  // namespace

Scheme schemeOf(const TaggedRows& rows, const Text& text, const TagColumn& column, const ReadOptions& options) {
  if (options.task == Task::Pos) return Scheme::Plain;
  if (rows.hasOffsets) return Scheme::Bio;
  const bool chosen = !options.layout.scheme.isOpen();
  const Scheme scheme = chosen ? *options.layout.scheme : detectScheme(text, column);
  if (scheme == Scheme::Io && hasBareLabels(column.tags)) return scheme;
  const auto labelled = [](const std::string& tag) { return tag.size() > 1 && parseTag(tag); };
  const bool hasLabels = std::ranges::any_of(column.tags.strings(), labelled);
  for (int id = 0; id < column.tags.size(); ++id) {
    const std::optional<Tag> tag = parseTag(column.tags[id]);
    std::string expected;
    std::vector<Remedy> remedies;
    if (!tag || (hasLabels && tag->mark != 'O' && tag->label.empty())) {
      expected = "a tag such as O, B-PER or I-PER";
      remedies = remediesForTags(column);
      if (!options.layout.tags->empty())
        remedies.push_back(
            {fmt::format("if {} is the wrong field, correct", inQuotes(*options.layout.tags)), "tag-field"});
    } else if (chosen && !schemeAllows(scheme, tag->mark)) {
      expected = "a tag of the scheme " + nameOf(scheme);
    } else {
      continue;
    }
    const auto token = static_cast<int>(std::ranges::find(column.tokens, id) - column.tokens.begin());
    throw InputError(rows.placeOf(token), fmt::format("found {}, but expected {}", inQuotes(column.tags[id]), expected),
                     remedies);
  }
  return scheme;
}

Prediction spansOf(TaggedRows& rows, const Text& text, std::size_t index, Scheme scheme, const ReadOptions& options) {
  const bool strict = options.strict;
  const TagColumn& column = rows.columns[index];
  DecodedTags decoded = decodeTags(text, column, scheme, strict);
  if (!decoded.invalid.empty()) {
    const int first = decoded.invalid.front();
    rows.warnings.push_back(fmt::format(
        "{}: {} invalid in the scheme {}, the first here ({}); {}", rows.placeOf(first).text(),
        counted(std::ssize(decoded.invalid), "span is", "spans are"), nameOf(scheme), inQuotes(column[first]),
        strict ? "dropped, since the reading is strict" : "read as conlleval would (a strict reading drops them)"));
  }
  Prediction all{std::move(decoded.tagging)};
  all.probabilities = confidencesOf(rows, all.tagging.spans);
  Prediction& mentions = rows.mentionsOf(index);
  const std::size_t given = all.tagging.spans.size() + mentions.tagging.spans.size();
  mentions.sortSpans();
  all.append(mentions, {0, text.tokenCount()}, 0);
  if (!mentions.tagging.spans.empty()) {
    for (Span& span : all.tagging.spans) span = withinItsSentence(text, span);
    all.sortSpans();
  }
  if (const auto twice = static_cast<std::int64_t>(given - all.tagging.spans.size()); twice > 0)
    rows.warnings.push_back(
        fmt::format("{}: {} given twice, and counted once", rows.file, counted(twice, "mention was", "mentions were")));
  LabelMap(options.labelMap).apply(all, options.task);
  if (const int dropped = all.keepLayer(options.layer); dropped > 0)
    rows.description += fmt::format(", without {} outside the {} layer", counted(dropped, "mention"),
                                    kSpanLayerNames[static_cast<std::size_t>(options.layer)]);
  warnOfOddLabels(rows, all.tagging);
  return all;
}

}  // namespace tagscope
