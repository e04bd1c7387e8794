#pragma once

// The study of the manual's Results, rebuilt from its corpora and an archive of its runs.

#include "study/runs/study.h"

namespace tagscope {

inline constexpr const char* kPublicBaseline = "RoBERTa sentence";
inline constexpr const char* kPublicCandidate = "RoBERTa document";

struct PublicStudyRequest {
  std::string mirror;
  /// The user's own files of that corpus. By default they are looked for in a mirror that is a folder.
  std::filesystem::path conll03;
};

struct PublicStudy {
  std::shared_ptr<Study> study;
  std::vector<std::string> notes;  ///< The credit of each corpus that was fetched, and what is left out.
};

std::filesystem::path defaultPublicStudyPath();
/// Adds what the study lacks, and creates it only once the corpora are at hand.
PublicStudy rebuildPublicStudy(const std::filesystem::path& path, const PublicStudyRequest& request,
                               const Progress& progress = {});

}  // namespace tagscope
