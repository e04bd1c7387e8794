#pragma once

#include <string>
#include <vector>

#include "corpus/corpus.h"

namespace tagscope {

/// Takes a tenth of train for a missing dev split, and a tenth for a missing test split. Returns a note on each.
/// Throws an InputError if train is too small.
std::vector<std::string> holdOutMissingSplits(Corpus& corpus);

/// What releases up to 0.2 did: the end of train. It only serves to recognise a corpus that one of them stored.
std::vector<std::string> holdOutFromEnd(Corpus& corpus);

}  // namespace tagscope
