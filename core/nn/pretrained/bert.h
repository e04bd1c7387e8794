#pragma once

#include "nn/pretrained/chunks.h"
#include "nn/pretrained/stack.h"

namespace tagscope {

/// All that defines a pretrained encoder, apart from its weights.
struct BertTexts {
  std::string config;
  std::string tokenizer;   ///< tokenizer_config.json, which goes with the next.
  std::string vocabulary;  ///< vocab.txt.
  std::string pipeline;    ///< tokenizer.json. It takes the place of those two.

  /// Those of a fine-tuned model.
  static BertTexts savedIn(const Parameters& parameters);
};

/// Which states stand for a word.
struct Readout {
  Range layers;               ///< Their mean. They count from 1, and 0 is the embeddings. Empty for the last alone.
  bool meanOfPieces = false;  ///< Or else its first piece.
  bool throughHead = false;   ///< For a softmax that reads the last layer.

  /// `layers` is "last", "auto", or such as "1-8" or "6". Throws an InputError unless the encoder has them.
  static Readout parse(const std::string& layers, const std::string& pooling, const BertConfig& config);
};

/// Any of `encoderFamilies()`.
class Bert {
 public:
  /// `origin` is the model's name, for messages. Only a frozen one can have integer products.
  Bert(const BertTexts& texts, const std::string& origin, Parameters& parameters,
       Precision precision = Precision::Fp32);

  const BertConfig& config() const { return config_; }
  const Tokenizer& tokenizer() const { return tokenizer_; }
  /// The embeddings of all pieces. They are outside autograd, since a batch reads few.
  const Tensor& vocabulary() const { return vocabulary_; }
  /// One row a token. Layers above those of the readout are not run. Training gives `read` for the embeddings that
  /// are to get a gradient.
  Tensor forward(const Batch& batch, Dropout& drop, const Readout& readout = {}, TableRows* read = nullptr) const;

 private:
  Tensor embed(const Chunks& chunks, TableRows* read) const;

  BertConfig config_;
  Tokenizer tokenizer_;
  Tensor vocabulary_;
  std::unique_ptr<const Stack> stack_;
};

}  // namespace tagscope
