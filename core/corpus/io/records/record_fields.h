#pragma once

#include "corpus/io/format.h"
#include "corpus/io/records/field_names.h"

namespace tagscope {

/// Which field of a file's records holds what. A name is empty where there is none.
struct RecordFields {
  enum class Layout : std::uint8_t {
    Token,     ///< A record is a token with its tags.
    Sentence,  ///< It has a list of tokens, and as many tags.
    Standoff,  ///< It has a text or tokens, and spans in them.
  };

  Layout layout = Layout::Token;
  std::string text;
  std::string tokens;
  FieldNames annotations;  ///< Gold before predicted.
  FieldNames likely;       ///< As in TaggedRows.
  std::string sentence;
  std::string document;
  std::string confidence;
  bool blankIsOutside = false;  ///< The tags have empty cells in place of O.
  bool needsMore = false;       ///< No spans have been seen, so later records may still tell otherwise.

  /// Whether the field holds none of the above, and so may be metadata.
  bool leaves(const std::string& name) const;
  std::string describe() const;
};

/// By the names and the shapes in a sample of objects. Throws an InputError without a place if a field is missing, or
/// if two would do, unless the sample `mayGrow` and that could help.
RecordFields chooseFields(const std::vector<JsonValue>& sample, const ReadRequest& request, bool mayGrow);

/// The record's text, or else its tokens between spaces.
std::string textOfRecord(const JsonValue& record, const RecordFields& fields);

}  // namespace tagscope
