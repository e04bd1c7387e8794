#pragma once

#include <string>
#include <vector>

#include "analysis/comparison.h"

namespace tagscope {

/// A comparison within one task, in words. Every interface shows these, and they say nothing that its cells do not.
struct Verdict {
  std::string headline;              ///< Whether, always with the interval; whether it is context's; and where.
  std::vector<std::string> details;  ///< What a null result rules out, the control, and what limits it.
  std::string method;
  bool claims = false;          ///< Whether anything has a star.
  bool gains = false;           ///< Whether a corpus or the mean has one for a gain.
  bool creditsContext = false;  ///< Whether the candidate also beats its shuffled control there.
  bool needsSeeds = false;      ///< Whether some corpus has one run of each system.

  std::string text() const;
};

Verdict verdictOf(const Comparison& comparison);

}  // namespace tagscope
