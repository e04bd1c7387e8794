#pragma once

// Which systems to compare where the user names none.

#include <string>

#include "study/runs/contents.h"

namespace tagscope {

/// The first sentence-level system with finished runs, or else the first with any. Empty if there is none.
std::string defaultBaseline(const Contents& contents);

/// Whether both have finished runs on some corpus.
bool shareACorpus(const Contents& contents, const std::string& one, const std::string& other);

/// The first other system that shares a corpus with the baseline, and a control only if there is no other.
std::string defaultCandidate(const Contents& contents, const std::string& baseline);

}  // namespace tagscope
