#pragma once

#include <array>
#include <map>

#include "corpus/io/annotated.h"
#include "corpus/io/records/field_names.h"

namespace tagscope {

/// The spans in one value of a record. A string that came without offsets has `kNoOffset` for them.
struct FoundSpans {
  static constexpr int kNoOffset = -1;

  std::vector<Mark> marks;
  std::vector<std::string> misfits;  ///< Each item that is no span, as JSON.
  bool hasOwnLabels = true;          ///< False if the keys above them are their labels.
};

/// Finds spans by their shape: tuples, objects, columns, or lists under their labels, at any depth.
class SpanFinder {
 public:
  /// The text tells a quote from a label. Where `quotesSuffice`, a mention that has one may have lost an offset.
  FoundSpans spansIn(const JsonValue& value, std::string_view text, bool quotesSuffice = false);
  /// The names of the start, the end and the label, if the record itself has all three.
  static FieldNames spanFieldsOf(const JsonValue& record);

 private:
  enum Role : std::uint8_t { Begin, End, Length, Label, Quote, Parts, Confidence };
  static constexpr int kRoles = Confidence + 1;
  using Members = std::array<const JsonValue*, kRoles>;

  void add(const JsonValue& value, const std::string& label, bool isItem);
  bool addTuple(const JsonValue& tuple, const std::string& label);
  bool addObject(const JsonValue& object, const std::string& label, bool isItem);
  void addFurtherLabels(const JsonValue& labels, std::size_t first);
  void addMap(const JsonValue& map, const std::string& label);
  /// Null for a role that no member has.
  Members membersOf(const JsonValue& object);
  void tellQuoteFromLabel(const JsonValue& object, Members& members) const;
  const std::array<std::size_t, kRoles>& tiersOf(const std::string& key);
  bool occurs(const std::string& string) const { return !string.empty() && text_.find(string) != std::string::npos; }

  std::map<std::string, std::array<std::size_t, kRoles>> tiers_;  ///< By key. A file has few, and millions of spans.
  std::string_view text_;
  bool quotesSuffice_ = false;
  FoundSpans found_;
};

}  // namespace tagscope
