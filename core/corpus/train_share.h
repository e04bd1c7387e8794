#pragma once

// Other train splits than the corpus's own.

#include <string>

#include "corpus/corpus.h"

namespace tagscope {

/// The whole documents that come nearest to this share of its tokens, and at least one. They are drawn by their text,
/// so all systems and seeds get the same, a smaller share lies within a larger one, and an edit of the gold moves none.
Split shareOf(const Split& train, double share);
/// With that share of its train split.
Corpus withTrainShare(Corpus corpus, double share);

/// Says which labels the share leaves without a mention. Empty if there is none.
std::string lostLabelsNote(const Corpus& corpus, double share);

/// Every document as one train split.
Corpus withAllInTrain(const Corpus& corpus);

}  // namespace tagscope
