#pragma once

// Where a gain lies, in words that need no knowledge of the attributes.

#include <string>

#include "analysis/comparison.h"

namespace tagscope {

/// Such as "names that train lacks". `names` are those of even buckets, from the lowest to the highest.
std::string unitsIn(Task task, const Attribute& attribute, const Bucket& bucket, const std::vector<std::string>& names);

/// Sentences on the buckets of a comparison within one task. Empty if it shows none that is large enough.
std::string whereTheGainLies(const Comparison& comparison);

}  // namespace tagscope
