#pragma once

#include "study/taggers/training_jobs.h"

namespace tagscope {

/// Of each, in seconds on one core. Encoding counts for the first run that needs it.
std::vector<double> estimateRuns(const Contents& contents, const std::vector<RunPlan>& plans,
                                 const Progress& progress = {});
/// Seconds on this machine with this many runs side by side; it can be out by a factor of two.
double estimateSeconds(const Contents& contents, const std::vector<RunPlan>& plans, int jobs,
                       const Progress& progress = {});

/// What the user should know before these runs train, in whole sentences.
std::vector<std::string> notesOn(const Contents& contents, const std::vector<RunPlan>& plans);

/// Says which runs they take the place of. Empty if there are none.
std::string replacementNote(const Contents& contents, const std::vector<RunPlan>& plans);
/// Empty unless k is all and a split that will be read has no document marks.
std::string wholeDocumentNote(const CorpusRecord& corpus, const WindowConfig& window, const TrainingConfig* training);

/// Until the last of these runs ends, if each starts as soon as one of the jobs is free.
double secondsOn(int jobs, const std::vector<double>& runs);

}  // namespace tagscope
