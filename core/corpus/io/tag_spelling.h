#pragma once

#include "base/errors.h"
#include "corpus/label_map.h"
#include "corpus/schemes.h"

namespace tagscope {

struct RespelledTags {
  TagColumn column;
  std::vector<TagColumn> inner;  ///< Where tokens have several tags, as in "I-ORG|B-LOC": the second ones, and so on.
};

/// Writes span tags as "O" and "B-PER", from "o", "0", "-", "b.PER", "PER_B" and their like. It takes a whole column,
/// since "e-mail" is a label among bare labels and a tag among tags.
RespelledTags respellSpanTags(const TagColumn& column, const LabelMap& map = LabelMap());

/// The options that could make tags of a column that has none.
std::vector<Remedy> remediesForTags(const TagColumn& column);

/// Spreadsheets and data frames may write 7 as 7.0 or 7e0.
std::optional<int> wholeNumberIn(std::string_view text);
/// Of "3" or "LABEL_3".
std::optional<int> numberOfTag(std::string_view tag);
/// PyTorch's loss skips the tokens that have -100.
inline bool isIgnoredTag(std::string_view tag) { return tag == "-100" || tag == "-100.0"; }

/// Without the invisible characters that editors leave around a tag.
std::string_view trimTag(std::string_view tag);

/// Whether it has a mark and a label, as "B-PER" has.
bool isLabelledTag(std::string_view tag);

/// "B", "e" or "m-SEG", in any spelling.
bool isPositionTag(std::string_view tag);
/// "[CLS]", "<pad>" and the other symbols that transformers put around a sentence, in either case.
bool isSpecialSymbol(std::string_view text);

}  // namespace tagscope
