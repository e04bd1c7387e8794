#pragma once

#include <string>
#include <vector>

#include "corpus/corpus.h"

namespace tagscope {

/// Takes a tenth of train for a missing dev split, and a tenth for a missing test split. Returns a note on each.
/// Throws an InputError if train is too small.
std::vector<std::string> holdOutMissingSplits(Corpus& corpus);

}  // namespace tagscope
