#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "analysis/comparison.h"
#include "study/runs/study.h"

namespace tagscope {

/// A test gold that favours neither of two systems.
struct ImpartialGold {
  std::shared_ptr<const Profile> profile;
  OwnSuggestions suggestions;  ///< Those that it lacks.
};

/// The corpus's gold without the accepted suggestions of these runs' systems. Nothing if it has none. A system's other
/// generations, its votes and its applied models count as that system, and one that has been deleted as any.
std::optional<ImpartialGold> withoutOwnSuggestions(const Study& study, const Contents& contents,
                                                   const CorpusRecord& corpus,
                                                   const std::vector<const RunRecord*>& compared);

}  // namespace tagscope
