#pragma once

#include "store/store.h"
#include "study/runs/contents.h"

namespace tagscope {

/// A name stands for one configuration: throws an InputError if finished or running runs have it with another.
void checkSystem(const Contents& contents, const System& system);
/// It stands for one set of vectors and one encoder too: throws an InputError if its runs were made from others.
void checkFingerprints(const Contents& contents, const std::string& system, const Fingerprints& fingerprints,
                       int seed = 1);
/// Both, and that the run's corpus exists and its seed is free there.
void checkRun(const Contents& contents, const System& system, const RunRecord& run);

/// Checks as above, and records the system.
void claimSystem(Store& store, const System& system);
/// The one way by which a run enters a study. It checks the run, and returns its id. Without results it is recorded as
/// running, for `Store::finishRun` to complete, and keeps the id of an unfinished run that it resumes.
std::int64_t recordRun(Store& store, const System& system, RunRecord run, const Store::Results* results);

}  // namespace tagscope
