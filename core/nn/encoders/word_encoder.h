#pragma once

#include <memory>

#include "nn/encoders/character_encoder.h"
#include "nn/lexicon.h"

namespace tagscope {

/// e = [lookup; characters]. In CWS, the lookups of the character and of its two bigrams.
class WordEncoder {
 public:
  WordEncoder(const Blueprint& blueprint, const Lexicon& lexicon, int lookupSize);

  int size() const { return size_; }
  const Tensor& table() const { return table_; }
  /// `rows` are the table's rows for the batch's distinct lookups.
  Tensor forward(const Batch& batch, const Tensor& rows) const;

 private:
  Tensor table_;
  std::unique_ptr<CharacterEncoder> characters_;
  int size_;
};

/// Overwrites the rows of all words that have a vector, from the word numbered `first` on.
void copyVectors(const WordVectors& vectors, const Lexicon& lexicon, int first, const Tensor& table);

}  // namespace tagscope
