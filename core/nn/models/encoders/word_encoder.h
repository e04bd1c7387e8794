#pragma once

#include <memory>

#include "nn/models/encoders/character_encoder.h"
#include "nn/models/encoders/encoder.h"

namespace tagscope {

/// What a lookup and a character encoder read of a batch.
struct WordInput {
  /// Masking hides words from the lookup, and half of those from the character encoder too, so that the model has to
  /// read their context. All mentions of a word go at once, or one would give the others away.
  WordInput(const Batch& batch, const Masking& masking);

  Distinct lookups;
  std::vector<int> unspelled;  ///< The distinct types whose characters are hidden.
};

/// e = [lookup; characters; casing]. In CWS, the lookups of the character and of its two bigrams.
class WordEncoder {
 public:
  explicit WordEncoder(const Blueprint& blueprint);

  int size() const { return lookupSize_ + (characters_ ? characters_->size() : 0) + casingSize_; }
  /// How many of the first columns are the lookup's.
  int lookupSize() const { return lookupSize_; }
  const Tensor& table() const { return table_; }
  Tensor forward(const Batch& batch, Pass& pass) const;

 private:
  Tensor lookUp(const std::vector<int>& rows, const EncodedText& text) const;

  Tensor table_;
  int lookupSize_;
  std::unique_ptr<CharacterEncoder> characters_;
  int casingSize_;
  Tensor casings_;
};

}  // namespace tagscope
