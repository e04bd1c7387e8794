#pragma once

// Votes, and the copies of runs on a corrected corpus.

#include <cstdint>

#include "store/store.h"
#include "study/runs/contents.h"

namespace tagscope {

/// Ends every change of a study, so that no command can leave a vote or a copy stale: it makes those that are missing,
/// and drops those whose source has moved, and the systems that are left without runs.
void followSources(Store& store);

/// The copies that a system has on a corpus become runs of its own, and follow their sources no longer.
void detachCopies(Store& store, const Contents& contents, const SystemOnCorpus& place);

/// A vote or a copy goes whole, since with fewer seeds than its source it would seem to differ from it.
void deleteRun(Store& store, const Contents& contents, const RunRecord& run);

}  // namespace tagscope
