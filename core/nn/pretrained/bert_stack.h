#pragma once

#include "nn/pretrained/stack.h"

namespace tagscope {

/// BERT's layers, which normalise after each residual sum.
class BertStack : public Stack {
 public:
  explicit BertStack(const StackParts& parts, bool hasAbsolutePositions = true);

  Tensor embed(const Tensor& pieces, const Sequences& chunks) const override;
  Tensor layer(int index, Tensor x, const Sequences& chunks, const std::vector<int>* kept,
               Dropout& drop) const override;

 protected:
  struct SelfAttention {
    PretrainedLinear query, key, value, output;
    LayerNorm norm;
  };

  virtual Tensor attend(const SelfAttention& maps, PretrainedLinear::Input& x, const Sequences& chunks) const;
  const BertConfig& config() const { return config_; }

 private:
  struct FeedForward {
    PretrainedLinear intermediate, output;
    LayerNorm norm;
  };
  struct Layer {
    SelfAttention attention;
    FeedForward feedForward;
  };

  BertConfig config_;
  Tensor positions_, segments_;
  LayerNorm embeddingNorm_;
  std::optional<PretrainedLinear> projection_;  ///< For embeddings that are narrower than the layers.
  std::vector<Layer> layers_;
};

}  // namespace tagscope
