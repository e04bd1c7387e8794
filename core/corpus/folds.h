#pragma once

// A corpus with folds has its documents in the test split, and each knows its fold. It has no dev split. Documents that
// are added later are its train split, which every fold's model learns from.

#include "corpus/corpus.h"

namespace tagscope {

inline constexpr int kFewestFolds = 3, kMostFolds = 20, kUsualFolds = 5;

/// Pools the splits, and deals their documents in turn, with copies together. Throws an InputError if there are too
/// few.
void dealIntoFolds(Corpus& corpus, int folds);

/// Whether a tenth of it would be too small a test split.
bool needsFolds(const Corpus& corpus);

/// The fold that chooses the epoch of the model that tests `fold`.
inline int devFoldOf(int fold, int folds) { return fold % folds + 1; }
/// What the model that tests this fold trains on, chooses its epoch on, and is tested on.
Corpus corpusOfFold(const Corpus& corpus, int fold);

/// One prediction for the whole text, from one for each fold's own documents.
Prediction joinFolds(const Text& text, const std::vector<Prediction>& byFold);

}  // namespace tagscope
