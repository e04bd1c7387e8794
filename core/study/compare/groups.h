#pragma once

#include <string>
#include <utility>
#include <vector>

#include "study/compare/comparing.h"

namespace tagscope {

/// A baseline, and the systems that are set against it.
struct SystemGroup {
  std::string baseline;
  std::vector<std::string> others;
};

/// The request's baseline leads the first. Unless the request is `grouped`, that is the only one.
///
/// Systems that differ in context or decoder alone, and share a corpus, form a group, which a sentence-level one leads.
/// Those without such a leader, or alone, join the first group with which they share a corpus.
std::vector<SystemGroup> groupsOf(const Contents& contents, const CompareRequest& request);

/// Baselines and candidates that leave no system out: those of the groups and, if the request is `grouped`, each system
/// against its earlier generations.
std::vector<std::pair<std::string, std::string>> naturalPairs(const Contents& contents, const CompareRequest& request);

}  // namespace tagscope
