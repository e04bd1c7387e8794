#pragma once

#include "nn/compute/layers.h"
#include "nn/pretrained/bert_config.h"
#include "nn/pretrained/chunks.h"

namespace tagscope {

/// All that defines a pretrained encoder, apart from its weights.
struct BertTexts {
  std::string config;
  std::string tokenizer;   ///< tokenizer_config.json, which goes with the next.
  std::string vocabulary;  ///< vocab.txt.
  std::string pipeline;    ///< tokenizer.json. It takes the place of those two.
};

/// Which states stand for a word.
struct Readout {
  Range layers;               ///< Their mean. They count from 1, and 0 is the embeddings. Empty for the last alone.
  bool meanOfPieces = false;  ///< Or else its first piece.

  /// `layers` is "last", "auto", or such as "1-8" or "6". Throws an InputError unless the encoder has them.
  static Readout parse(const std::string& layers, const std::string& pooling, const BertConfig& config);
};

/// Any of `encoderFamilies()`. Chunks lie end to end, so nothing is padded.
class Bert {
 public:
  /// Of its weights' names.
  static constexpr const char* kPrefix = "encoder.";

  /// `origin` is the model's name, for messages. Only a frozen one can have integer products.
  Bert(const BertTexts& texts, const std::string& origin, Parameters& parameters,
       Precision precision = Precision::Fp32);

  const BertConfig& config() const { return config_; }
  const Tokenizer& tokenizer() const { return tokenizer_; }
  /// One row a token. Layers above those of the readout are not run.
  Tensor forward(const Batch& batch, Dropout& drop, const Readout& readout = {}) const;

 private:
  struct SelfAttention {
    PretrainedLinear query, key, value, output;
    LayerNorm norm;
  };
  struct FeedForward {
    PretrainedLinear intermediate, output;
    LayerNorm norm;
  };
  struct Layer {
    SelfAttention attention;
    FeedForward feedForward;
  };

  Tensor embed(const Chunks& chunks) const;
  Tensor activate(const Tensor& x) const;

  BertConfig config_;
  Tokenizer tokenizer_;
  Tensor pieces_, positions_, segments_;
  LayerNorm embeddingNorm_;
  std::vector<Layer> layers_;
};

}  // namespace tagscope
