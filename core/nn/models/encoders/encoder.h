#pragma once

#include "nn/compute/layers.h"
#include "nn/input/batch.h"
#include "nn/models/modules.h"

namespace tagscope {

/// What a decoder may read, one row a token.
struct Features {
  Tensor e;  ///< The word alone.
  Tensor h;  ///< The word in its window.
};

/// The chances that training hides a word with a capital, and any other. `key` decides which.
struct Masking {
  double names = 0;
  double words = 0;
  std::uint64_t key = 0;
};

/// One batch's way through the network.
struct Pass {
  Dropout& drop;
  bool training = false;  ///< Only then is the batch from the train split.
  Masking masking;
  TableRows tableRows;  ///< In training, an encoder with a sparse table leaves here what it read of it.
};

/// All of a tagger below its decoder.
class Encoder {
 public:
  virtual ~Encoder() = default;

  virtual int wordSize() const = 0;
  /// Zero if h has the size of a BiLSTM's state, which every decoder can read.
  virtual int ownStateSize() const { return 0; }
  /// Both have been through dropout.
  virtual Features forward(const Batch& batch, Pass& pass) const = 0;
  /// Works out what training will not change, for a text that will be read many times in these windows.
  virtual void prepare(EncodedText& /*encoded*/, const Windows& /*windows*/, const Progress& /*progress*/) const {}
};

/// Word vectors and characters, or a pretrained transformer if the settings name one, and then an aggregator.
std::unique_ptr<Encoder> makeStandardEncoder(const Blueprint& blueprint);
std::unique_ptr<Encoder> makeTransformerEncoder(const Blueprint& blueprint);

}  // namespace tagscope
