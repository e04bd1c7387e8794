#pragma once

#include <string>

#include "analysis/comparison.h"

namespace tagscope {

/// One or two sentences on what a comparison within one task found, or that it is all noise.
std::string finding(const Comparison& comparison);

}  // namespace tagscope
