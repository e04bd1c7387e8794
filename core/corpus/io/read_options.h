#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "corpus/corpus.h"
#include "corpus/io/layout/layout.h"

namespace tagscope {

/// What the user says about some files.
struct ReadOptions {
  Task task = Task::Ner;
  Layout layout;  ///< What is open in it is detected.
  /// From 1. In files that have columns they stand for the layout's fields, and other files ignore them.
  int tokenColumn = 0;
  int tagColumn = 0;
  bool strict = false;
  std::string labels;  ///< What tags that are numbers stand for, from 0: a list with commas, or a file with one a line.
  std::string labelMap;  ///< Such as "PERSON=PER,DATE=O".
  SpanLayer layer = SpanLayer::All;
  std::string annotator;  ///< Whose annotations, where a document has several: an id, an address or "first".
  bool splitSentences = false;
  bool skipFlawed = false;  ///< Records of gold that cannot be read are left out and counted, instead of being refused.
  std::map<std::string, std::string> attributeColumns;  ///< By the attribute's name: a number, or a field's name.
};

/// A part of `ReadOptions`, as a flag and as a key of plans.
struct ReadingOption {
  enum class Kind : std::uint8_t {
    Value,
    Flag,      ///< Its text is "true".
    Repeated,  ///< Each text adds to the others.
    File,      ///< Unless its text has a comma.
  };

  std::string name;
  std::string help;
  Kind kind = Kind::Value;
  /// Throws an InputError for a text that it cannot take.
  std::function<void(ReadOptions&, const std::string&)> set;
};

const std::vector<ReadingOption>& readingOptions();

/// Adds "NAME=VALUE". `setting` is named if it is anything else.
void addNamedValue(std::map<std::string, std::string>& values, std::string_view text, const char* setting);

}  // namespace tagscope
