#pragma once

#include "corpus/io/format.h"

namespace tagscope {

/// Whether it has a header, or else span tags in its last cells.
bool mayBeTable(const LineSample& sample, const ReadRequest& request);
/// Prose may have a line such as "Words, tags and more" near its start, which would pass for a header.
bool looksLikeTable(const LineSample& sample, const ReadOptions& options);
/// The fields of a table with a header get their roles later, as those of all records do.
void proposeTableLayout(LineReader& reader, ReadRequest& request);

}  // namespace tagscope
