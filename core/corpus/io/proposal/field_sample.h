#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "corpus/io/proposal/tally.h"
#include "corpus/io/records/field_names.h"

namespace tagscope {

/// What one field or column holds in a file's first rows.
struct FieldProfile {
  enum class Kind : std::uint8_t { Empty, Scalar, List, Other, Marks };

  std::string name;
  Kind kind = Kind::Empty;
  std::size_t values = 0;  ///< Those that are not empty.
  std::size_t bytes = 0;
  TagColumn items;  ///< A column's cells, or the items of lists and the words of strings.

  std::size_t itemCount() const { return items.tokens.size(); }
  bool isPlain() const { return kind == Kind::Scalar || kind == Kind::List; }
  /// Words in a row, or a run of Chinese.
  bool isProse() const { return kind == Kind::Scalar && (2 * itemCount() > 3 * values || bytes > 20 * values); }
};

/// Asks once for each distinct item.
Tally tallyOf(const TagColumn& items, const std::function<bool(const std::string&)>& fits);

/// The first rows of a file, by field. Columns are fields whose order means something.
class FieldSample {
 public:
  /// Of records, which must outlive it.
  explicit FieldSample(const std::vector<JsonValue>& records);
  /// Of so many columns, which are then added by row. The header may be empty.
  FieldSample(int columns, FieldNames header);

  /// It leaves out a row of another width, and a comment.
  void addRow(std::span<const std::string_view> cells);
  void endSentence() { isSentenceOpen_ = false; }

  bool isOfColumns() const { return records_ == nullptr; }
  const std::vector<JsonValue>& records() const { return *records_; }
  const std::vector<bool>& sentenceStarts() const { return sentenceStarts_; }
  std::vector<FieldProfile>& fields() { return fields_; }
  const std::vector<FieldProfile>& fields() const { return fields_; }
  const FieldNames& header() const { return header_; }

  bool has(const std::string& name) const { return std::ranges::count(fields_, name, &FieldProfile::name) > 0; }
  /// An empty one for a name that it lacks.
  const FieldProfile& operator[](const std::string& name) const;
  FieldNames where(const std::function<bool(const FieldProfile&)>& holds) const;
  FieldNames ofKind(FieldProfile::Kind kind) const;
  /// Those whose name, or whose column's header, is in the first of the tiers that has any.
  FieldNames bestNamed(const FieldNames& names, const NameTiers& tiers) const;
  std::string firstNamed(const FieldNames& names, const NameTiers& tiers) const;
  bool areEqual(const std::string& one, const std::string& other) const;

 private:
  const std::vector<JsonValue>* records_ = nullptr;
  std::vector<FieldProfile> fields_;
  FieldNames header_;
  std::vector<bool> sentenceStarts_;
  bool isSentenceOpen_ = false;
};

}  // namespace tagscope
