#pragma once

#include <string>
#include <vector>

#include "analysis/measures.h"

namespace tagscope {

struct Advice {
  struct Item {
    std::string claim;
    std::string evidence;
  };

  std::string basis;  ///< Where the evidence comes from, and how weak it is.
  std::vector<Item> items;
};

/// What to use on each corpus. It rests on the study's own significant gains. Where there are none it says so, and
/// draws on the published tables only for corpora with no gains at all, and for methods that the study has not seen
/// lose.
Advice advise(const Evidence& study);

}  // namespace tagscope
