#pragma once

#include "corpus/io/format.h"

namespace tagscope {

/// Rows of equal width whose last fields are tags, or single tokens in sentences that empty lines end.
bool looksLikeColumns(const LineSample& sample, const ReadOptions& options);
void proposeConllLayout(LineReader& reader, ReadRequest& request);

}  // namespace tagscope
