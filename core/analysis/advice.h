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

/// Where each system should help, and what to try on corpora without gains. The evidence is the study's own if that
/// has any correlation, and otherwise the published one.
Advice advise(const Evidence& study);

}  // namespace tagscope
