#pragma once

#include "corpus/io/tagged_rows.h"

namespace tagscope {

/// Gives all span tags their usual spelling. Stacked tags, and other columns that hold further levels of the same
/// annotation, become mentions.
void readSpanColumns(TaggedRows& rows, const ReadOptions& options);

}  // namespace tagscope
