#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>

#include "corpus/corpus.h"

namespace tagscope {

/// What the two numbers of a span count.
struct SpanUnit {
  static constexpr std::array kNames{"characters", "characters-inclusive", "tokens", "tokens-inclusive"};

  bool countsTokens = false;
  bool includesEnd = false;

  static SpanUnit parse(std::string_view name);
  const char* name() const { return kNames[(countsTokens ? 2 : 0) + (includesEnd ? 1 : 0)]; }
};

/// What the user says about a file. Whatever is empty or zero is detected. Columns count from 1.
struct ReadOptions {
  Task task = Task::Ner;
  std::string format;
  std::string encoding;
  std::string separator;  ///< "tab" or "space".
  int tokenColumn = 0;
  int tagColumn = 0;
  std::string scheme;
  bool strict = false;
  std::string tokenField;  ///< A key of JSON Lines, or a header of CSV.
  std::string tagField;
  std::string labels;  ///< What tags that are numbers stand for, from 0: a list with commas, or a file with one a line.
  std::string labelMap;  ///< Such as "PERSON=PER,DATE=O".
  SpanLayer layer = SpanLayer::All;
  std::string annotator;  ///< Whose annotations, where a document has several: an id, an address or "first".
  bool splitSentences = false;
  std::map<std::string, std::string> attributeColumns;  ///< By the attribute's name: a number, or a field's name.
  std::optional<SpanUnit> spanUnit;
};

/// Adds "NAME=VALUE". `setting` is named if it is anything else.
void addNamedValue(std::map<std::string, std::string>& values, std::string_view text, const char* setting);

}  // namespace tagscope
