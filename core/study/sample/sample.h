#pragma once

#include <filesystem>
#include <vector>

#include "study/taggers/training_jobs.h"

namespace tagscope {

inline constexpr const char* kSampleBaseline = "sentence";
inline constexpr const char* kSampleCandidate = "mentions k=all";

/// In the user's cache folder, which is made if need be.
std::filesystem::path defaultSamplePath();

/// Adds whichever synthetic corpora the study lacks, and returns the runs that are still to be trained. They are in an
/// order that fills the first comparison early.
std::vector<RunPlan> prepareSample(Study& study, const Progress& progress = {});

}  // namespace tagscope
