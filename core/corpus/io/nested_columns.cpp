#include "corpus/io/nested_columns.h"

#include <algorithm>
#include <utility>

#include "base/strings.h"
#include "corpus/io/tag_spelling.h"

namespace tagscope {
namespace {

/// Nothing if it holds anything but tags.
Tagging spansOfColumn(const Text& text, const TagColumn& column) {
  const auto isTag = [](const std::string& tag) { return tag == "O" || isLabelledTag(tag); };
  return std::ranges::all_of(column.tags.strings(), isTag) ? decodeTags(text, column, Scheme::Bio).tagging : Tagging();
}

/// A further level has the same labels, at other places. Finer labels, or another tagger's, are at the same places.
bool isLevelOf(const Tagging& outer, const Tagging& other) {
  const auto count = [&](auto holds) { return 2 * std::ranges::count_if(other.spans, holds); };
  return count([&](const Span& span) { return outer.labels.contains(other.labels[span.label]); }) >
             std::ssize(other.spans) &&
         count([&](const Span& span) { return !spansAt(outer.spans, span.tokens()).empty(); }) <=
             std::ssize(other.spans);
}

void countPadding(TaggedRows& rows, const TagColumn& column) {
  if (std::ranges::none_of(column.tags.strings(), isSpecialSymbol)) return;
  for (int token = 0; token < rows.text.tokenCount(); ++token) {
    if (isSpecialSymbol(column[token]))
      rows.count(rows.placeOf(token), "tag", "had a symbol such as [PAD], and counted as O");
  }
}

/// Words have none, though their tags may, as "B-SEG" and "B-NN" do.
TagColumn withoutLabels(const TagColumn& column) {
  TagColumn positions;
  for (const int id : column.tokens)
    positions.add(isLabelledTag(column.tags[id]) ? column.tags[id].substr(0, 1) : column.tags[id]);
  return positions;
}

}  // namespace

void readSpanColumns(TaggedRows& rows, const ReadOptions& options) {
  const Range all{0, rows.text.tokenCount()};
  for (std::size_t i = 0; i < rows.columns.size(); ++i) {
    countPadding(rows, rows.columns[i]);
    RespelledTags respelled = respellSpanTags(rows.columns[i], LabelMap(options.labelMap));
    rows.columns[i] = options.task == Task::Cws ? withoutLabels(respelled.column) : std::move(respelled.column);
    for (const TagColumn& level : respelled.inner) rows.mentionsOf(i).append({spansOfColumn(rows.text, level)}, all, 0);
  }
  if (rows.otherLayers.empty()) return;
  const Tagging outer = spansOfColumn(rows.text, rows.columns.front());
  int nested = 0, others = 0;
  for (const TagColumn& column : std::exchange(rows.otherLayers, {})) {
    const Tagging other = spansOfColumn(rows.text, respellSpanTags(column).column);
    const bool isLevel = isLevelOf(outer, other);
    if (isLevel) rows.mentionsOf(0).append({other}, all, 0);
    (isLevel ? nested : others) += other.spans.empty() ? 0 : 1;
  }
  if (nested > 0) rows.description += ", nested mentions in " + counted(nested, "more column");
  if (others > 0) rows.description += ", without the other spans in " + counted(others, "column");
}

}  // namespace tagscope
