#pragma once

#include "nn/input/batch.h"
#include "nn/pretrained/tokenizers/tokenizer.h"

namespace tagscope {

/// A batch as a transformer reads it: in chunks that fit its positions, each between a start and an end piece.
struct Chunks {
  /// A window that is too long is cut between sentences, and a sentence that is too long is read in overlapping parts.
  Chunks(const Batch& batch, const Tokenizer& tokenizer, int mostPieces);

  std::vector<int> pieces;
  Sequences sequences;
  std::vector<Range> words;  ///< For each token of the batch, the rows of its pieces.
};

}  // namespace tagscope
