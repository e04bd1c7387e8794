#pragma once

#include <cstdint>

#include "store/store.h"
#include "study/runs/contents.h"

namespace tagscope {

/// A name stands for one configuration: throws an InputError if finished or running runs have it with another.
void checkSystem(const Contents& contents, const System& system);
/// Throws an InputError if the system has runs on the corpus that were not trained there, such as a loaded model's.
void checkOwnRuns(const Contents& contents, const SystemOnCorpus& place);
/// The system, and that the run's corpus exists, that its seed is free there, and that the other seeds were made from
/// the same inputs. Returns the runs that were not, if it is their successor.
std::vector<const RunRecord*> checkRun(const Contents& contents, const System& system, const RunRecord& run);

/// Checks as above, and records the system.
void claimSystem(Store& store, const System& system);
/// The way by which all runs but votes and copies enter a study. It checks the run, sets its predecessors aside, and
/// returns its id. Without results it is recorded as running, for `Store::finishRun` to complete, and keeps the id of
/// an unfinished run that it resumes.
std::int64_t recordRun(Store& store, const System& system, RunRecord run, const Store::Results* results);

/// Moves runs of one corpus to this generation of the system, and those that are there on to the next.
void setAside(Store& store, const System& system, const std::vector<const RunRecord*>& runs, int generation = 1);

/// Release 0.3 pooled seeds from before and after an edit. This sets aside all but the latest.
void separateGenerations(Store& store);

}  // namespace tagscope
