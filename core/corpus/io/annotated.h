#pragma once

// What the formats with character offsets share.

#include <optional>
#include <string>
#include <vector>

#include "corpus/io/format.h"
#include "corpus/offsets.h"
#include "corpus/quotes.h"

namespace tagscope {

/// A stretch of a document's text.
struct Mark {
  enum class Origin : std::uint8_t {
    File,
    Bytes,    ///< It was found in the text, and so is in bytes already.
    Nowhere,  ///< A predicted string that the text lacks.
  };

  std::int64_t begin = 0;  ///< In the file's unit, until `resolveOffsets` makes them bytes.
  std::int64_t end = 0;
  std::string label;
  std::optional<std::string> quote;  ///< What the file says stands there.
  int line = 0;                      ///< 0 for the document's.
  bool goesOn = false;               ///< The next mark is a fragment of the same mention, and has the quote of all.
  std::string confidence;
  bool quoteBinds = true;  ///< Or else it is only a hint, since a tokenizer may have respelt it.
  int column = 0;          ///< 1 for a prediction beside the gold.
  Origin origin = Origin::File;
  bool isPredicted = false;  ///< Then a flaw in it is the system's error, and not the file's.

  Range bytes() const { return {static_cast<int>(begin), static_cast<int>(end)}; }
  void moveTo(std::optional<Range> place) {
    origin = place ? Origin::Bytes : Origin::Nowhere;
    begin = place.value_or(Range()).begin;
    end = place.value_or(Range()).end;
  }
};

struct AnnotatedDocument {
  Document about;
  Place place;
  int record = 0;  ///< Its number in the file, where several may share a line.
  std::vector<Mark> mentions;
  std::vector<Mark> tokens;     ///< The file's own, if it has any.
  std::vector<Mark> sentences;  ///< Likewise.
  std::size_t order = 0;        ///< Its place among those that were read, some of which may be dropped.
  std::vector<int> breaks;      ///< Bytes at which a sentence ends in any case.

  /// Adds a further part, after so many blanks. The offsets of both must be bytes.
  void append(AnnotatedDocument part, std::int64_t gap);
  Place placeOf(const Mark& mark) const { return {place.file, mark.line > 0 ? mark.line : place.line}; }
  [[noreturn]] void fail(const Mark& mark, const std::string& cause, std::vector<Remedy> remedies = {}) const;
};

/// The documents of one split, as they are read.
class AnnotatedDocuments : public std::vector<AnnotatedDocument> {
 public:
  /// Throws an InputError once there are too many tokens, long before they would be counted.
  void add(AnnotatedDocument document);

 private:
  std::int64_t words_ = 0;
};

inline bool isValidLabel(std::string_view label) {
  return !label.empty() && label.find_first_of(std::string_view("\t\n\r\0", 4)) == std::string_view::npos;
}
/// Whether a quote is the text but for its case, its blanks, and the marks of word pieces.
bool isSpeltAlike(std::string_view quote, std::string_view found);

/// What the mentions count, by their quotes and the edges of words. Without a text field, the texts are tokens that
/// were joined. Throws an InputError if two units fit.
SpanUnit chooseSpanUnit(const std::vector<AnnotatedDocument>& documents, OffsetUnit documented, const Layout& layout);

/// Turns all offsets into bytes, and returns what they counted. Unless the layout says, that is the format's own unit,
/// or another that the quotes and the edges of words fit better. Throws an InputError for gold that does not fit.
OffsetUnit resolveOffsets(std::vector<AnnotatedDocument>& documents, OffsetUnit documented, ReadRequest& request,
                          TaggedRows& rows);

/// Cuts documents, whose offsets are bytes, into sentences and tokens, and adds them to `rows`. No mention moves a
/// token's edge, unless it is a part of speech. `rows` has a place for the mentions of each column.
TaggedRows toRows(std::vector<AnnotatedDocument> documents, ReadRequest& request, TaggedRows rows);

/// Both of these. The rows' description is the format's name.
TaggedRows toRows(std::vector<AnnotatedDocument> documents, OffsetUnit documented, ReadRequest& request,
                  TaggedRows rows);

}  // namespace tagscope
