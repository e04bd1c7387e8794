#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "corpus/offsets.h"
#include "corpus/schemes.h"

namespace tagscope {

using FieldNames = std::vector<std::string>;

/// One decision about a file. It is open until the user or a detector has made it, and whoever comes first wins.
template <class Value>
class Choice {
 public:
  Choice() = default;
  Choice(Value value) : value_(std::move(value)), isOpen_(false) {}
  Choice(const char* text)
    requires std::same_as<Value, std::string>
      : Choice(std::string(text)) {}

  bool isOpen() const { return isOpen_; }
  /// Empty, zero or false while it is open.
  const Value& operator*() const { return value_; }
  const Value* operator->() const { return &value_; }

  void propose(Value value) {
    if (isOpen_) *this = Choice(std::move(value));
  }
  /// The detector runs only if it is needed, so it cannot refuse a file over what the user has decided.
  template <class Detector>
  void proposeBy(const Detector& detect) {
    if (isOpen_) *this = Choice(detect());
  }

 private:
  Value value_{};
  bool isOpen_ = true;
};

enum class Separator : std::uint8_t { Space, Tab, Comma, Semicolon, Bar, Slash, Underscore };
inline constexpr std::array kSeparatorNames{"space", "tab", "comma", "semicolon", "bar", "slash", "underscore"};
inline const char* nameOf(Separator separator) { return kSeparatorNames[static_cast<std::size_t>(separator)]; }
inline char characterOf(Separator separator) { return " \t,;|/_"[static_cast<std::size_t>(separator)]; }

enum class RowKind : std::uint8_t {
  Token,     ///< With its tags.
  Sentence,  ///< A list of tokens, and as many tags.
  Standoff,  ///< A text or its tokens, and spans in them.
};

/// The program that wrote the records, which has its own way to say who annotated them, and whether anybody did.
enum class Tool : std::uint8_t { None, Doccano, Prodigy, Spacy, LabelStudio };

/// How a text without tokens of its own is cut.
enum class Tokenising : std::uint8_t { Unicode, Spaces };

/// What the two numbers of a span count.
struct SpanUnit {
  static constexpr std::array kNames{"characters", "characters-inclusive", "tokens", "tokens-inclusive"};

  bool countsTokens = false;
  bool includesEnd = false;

  const char* name() const { return kNames[(countsTokens ? 2 : 0) + (includesEnd ? 1 : 0)]; }
};

/// How a file is laid out. The detectors in proposal/ make the choices that the user left open, and the readers follow
/// it. Those that a format does not have stay open. keys.cpp names and explains each.
struct Layout {
  Choice<std::string> format;
  Choice<std::string> encoding;

  // Lines
  Choice<Separator> separator;
  Choice<int> titleRows;
  Choice<bool> hasHeader;
  Choice<int> columns;
  Choice<bool> isQuoted;
  Choice<bool> isSpaced;
  Choice<bool> isWrapped;

  // Records
  Choice<FieldNames> records;
  Choice<Tool> tool;
  Choice<FieldNames> literalFields;
  Choice<FieldNames> spanFields;
  Choice<FieldNames> spanLists;
  Choice<FieldNames> labelFields;
  Choice<std::string> tokenList;
  Choice<RowKind> row;

  // The role of each field. A role that no field has is empty.
  Choice<std::string> text;
  Choice<std::string> tokens;
  Choice<std::string> tags;
  Choice<std::string> gold;
  Choice<FieldNames> innerTags;
  Choice<std::string> confidence;
  Choice<std::string> sentence;
  Choice<std::string> document;

  // Annotations
  Choice<std::string> feature;
  Choice<bool> blankIsOutside;
  Choice<Scheme> scheme;
  Choice<SpanUnit> spanUnit;
  Choice<OffsetUnit> offsetUnit;
  Choice<Tokenising> tokenising;
  Choice<std::vector<std::string>> particles;

  FieldNames fields;  ///< No choice, but all that the file has, for the user to choose from.

  /// Whether the field has a role. The others may be metadata.
  bool uses(const std::string& field) const;
};

/// A field that has no name of its own: "column 1" is the first.
std::string columnName(int column);
/// Zero for any other name.
int columnOf(std::string_view field);
/// Of so many columns.
FieldNames columnNames(int count);

}  // namespace tagscope
