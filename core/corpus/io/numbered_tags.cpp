#include "corpus/io/numbered_tags.h"

#include <utility>

#include "base/strings.h"
#include "corpus/io/tag_spelling.h"

namespace tagscope {

NumberedTags::NumberedTags(const std::string& given) {
  std::error_code ignored;
  if (given.find(',') != std::string::npos && !std::filesystem::exists(given, ignored)) {
    for (const std::string_view label : splitAt(given, ',')) labels_.emplace_back(trimBlanks(label));
  } else if (!given.empty()) {
    LineReader reader(given);
    for (std::string_view line; reader.next(line);) labels_.emplace_back(trimBlanks(line));
  }
  while (!labels_.empty() && labels_.back().empty()) labels_.pop_back();
}

std::string NumberedTags::nameOf(const std::string& tag) const {
  const std::optional<int> number = labels_.empty() ? std::nullopt : numberOfTag(tag);
  if (!number) return tag;
  if (*number < 0 || *number >= std::ssize(labels_) || labels_[*number].empty())
    throw InputError(
        fmt::format("found the tag {}, but the list of labels names 0 to {}", tag, std::ssize(labels_) - 1));
  return labels_[*number];
}

void NumberedTags::name(TaggedRows& rows) const {
  if (labels_.empty() || rows.hasNamedTags) return;
  int token = 0;
  try {
    for (TagColumn& column : rows.columns) {
      const TagColumn numbers = std::exchange(column, {});
      for (token = 0; token < rows.text.tokenCount(); ++token) column.add(nameOf(numbers[token]));
    }
    for (Prediction& mentions : rows.mentions) {
      const Vocabulary numbers = std::exchange(mentions.tagging.labels, {});
      for (Span& span : mentions.tagging.spans) {
        token = span.begin;
        span.label = mentions.tagging.labels.add(nameOf(numbers[span.label]));
      }
    }
  } catch (const InputError& error) {
    throw error.within(rows.placeOf(token));
  }
}

}  // namespace tagscope
