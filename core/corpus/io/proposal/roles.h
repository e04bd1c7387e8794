#pragma once

#include "corpus/io/format.h"
#include "corpus/io/proposal/field_sample.h"

namespace tagscope {

struct ProposedRoles {
  FieldNames likely;       ///< As in TaggedRows.
  bool needsMore = false;  ///< No spans have been seen, so later records may still tell otherwise.
};

/// Gives each open role of the layout a field or a column. Their content narrows the candidates; their names break
/// ties, and then the order of columns. Throws an InputError without a place if a field is missing or if a tie remains,
/// unless the sample `mayGrow` and that could help.
ProposedRoles proposeRoles(FieldSample& sample, ReadRequest& request, bool mayGrow = false);

/// For a file of columns: gives those that the user named by the header their numbers. A name that it lacks is meant
/// for another file, unless the user gave this format too. Throws an InputError without a place for a misfit.
void numberColumns(ReadRequest& request, int columns, const FieldNames& header = {});

}  // namespace tagscope
