#pragma once

// Checksums of corpora. Studies, models and archives hold them, so they never change.

#include <string>

#include "base/sha256.h"
#include "corpus/corpus.h"

namespace tagscope {

/// Of its tokens, its sentences, its documents and its gold.
std::string fingerprintOf(const Split& split, Task task);
/// Of its name, its task and all its splits.
std::string fingerprintOf(const Corpus& corpus);
/// By name, for each split that is not empty.
Fingerprints fingerprintsOf(const Corpus& corpus);

/// Of all that a run which is trained on it now would learn from: "train" and "dev" with their gold, and "train-text"
/// without. With folds, the test split is part of each.
Fingerprints trainingInputsOf(const Corpus& corpus);
/// Release 0.3 recorded the train and dev splits of a run's first fold. If they are this corpus's, the run gets the
/// corpus's inputs in their place.
void upgradeInputs(Fingerprints& run, const Corpus& corpus);

}  // namespace tagscope
