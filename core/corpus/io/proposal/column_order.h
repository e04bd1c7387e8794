#pragma once

#include <map>
#include <string>

#include "corpus/io/format.h"
#include "corpus/io/proposal/field_sample.h"
#include "corpus/io/proposal/layer.h"
#include "corpus/label_map.h"

namespace tagscope {

/// What the conventions of CoNLL files say about columns, by their content and their order. Columns are named as
/// `columnName` has them. The layout's tokens must be decided before any tags are asked for.
class ColumnOrder {
 public:
  ColumnOrder(const FieldSample& sample, const ReadRequest& request)
      : sample_(sample), request_(request), task_(request.options.task), map_(request.options.labelMap) {}

  /// The first that numbers neither tokens nor sentences, or the second if span tags come first.
  std::string tokens() const;
  /// One before the tokens that numbers the sentences, if there is one.
  std::string sentences() const;
  /// Those whose content suits the task. Throws an InputError if the task needs tags, and none does.
  FieldNames tagCandidates() const;
  /// Those of them that convention prefers: one, unless they mostly agree.
  FieldNames preferred(FieldNames candidates) const;
  /// Further columns of spans, beside the layout's tags.
  FieldNames innerTags() const;
  /// The column before the predictions, if it can be their gold.
  std::string gold() const;
  /// The column after the predictions, if it holds probabilities.
  std::string confidence() const;

 private:
  /// How surely a column holds span tags, from least to most.
  enum class Evidence : std::uint8_t {
    None,
    Loose,  ///< Bare labels beside "-" or "0", which a column of notes has too.
    Empty,  ///< Nothing but O.
    Bare,
    Marked,
  };
  enum class Numbering : std::uint8_t { None, OfTokens, OfSentences };

  int width() const { return static_cast<int>(sample_.fields().size()); }
  int tokenColumn() const { return columnOf(*request_.layout.tokens); }
  Tally cells(const std::string& column, const std::function<bool(const std::string&)>& fit) const {
    return tallyOf(sample_[column].items, fit);
  }
  /// Among those after the tokens, or else among those before.
  FieldNames columnsThat(const std::function<bool(const std::string&)>& qualifies) const;
  FieldNames spanColumns() const;
  TagColumn tagsIn(const std::string& column) const;
  Layer layerIn(const std::string& column) const;
  FieldNames outermostOf(FieldNames columns) const;
  std::string partOfSpeechAmong(FieldNames columns) const;

  Numbering numberingIn(const std::string& column) const;
  Evidence evidenceIn(const std::string& column) const;
  bool holdsPositions(const std::string& column) const;
  bool holdsNumbers(const std::string& column) const;
  bool holdsConfidences(const std::string& column) const;
  bool holdsLemmas(const std::string& column) const;
  /// Whether most of its labels are those of the corpus.
  bool fitsLabels(const std::string& column) const;

  const FieldSample& sample_;
  const ReadRequest& request_;
  Task task_;
  LabelMap map_;
  mutable std::map<std::string, Evidence> evidence_;
};

}  // namespace tagscope
