#include "nn/pretrained/bert_stack.h"

namespace tagscope {

BertStack::BertStack(const StackParts& parts, bool hasAbsolutePositions)
    : config_(parts.config), embeddingNorm_(parts.norm("embeddings.LayerNorm", config_.embeddingSize)) {
  const int size = config_.size, inner = config_.innerSize, narrow = config_.embeddingSize;
  if (hasAbsolutePositions) positions_ = parts.matrix("embeddings.position_embeddings", config_.positions, narrow);
  if (config_.segments > 0) segments_ = parts.matrix("embeddings.token_type_embeddings", config_.segments, narrow);
  if (narrow != size) projection_ = parts.linear("embeddings.projection", narrow, size);
  for (int index = 0; index < config_.layers; ++index) {
    const StackParts own = parts.ofLayer(index);
    layers_.push_back({.attention = {.query = own.linear("attention.self.query", size, size),
                                     .key = own.linear("attention.self.key", size, size),
                                     .value = own.linear("attention.self.value", size, size),
                                     .output = own.linear("attention.output.dense", size, size),
                                     .norm = own.norm("attention.output.LayerNorm", size)},
                       .feedForward = {.intermediate = own.linear("intermediate.dense", size, inner),
                                       .output = own.linear("output.dense", inner, size),
                                       .norm = own.norm("output.LayerNorm", size)}});
  }
}

Tensor BertStack::embed(const Tensor& pieces, const Sequences& chunks) const {
  Tensor x = segments_.defined() ? pieces.add(segments_[0]) : pieces;
  if (positions_.defined()) x = x.add(gatherRows(positions_, positionsIn(chunks, config_.firstPosition)));
  return projection_ ? (*projection_)(embeddingNorm_(x)) : embeddingNorm_(x);
}

Tensor BertStack::attend(const SelfAttention& maps, PretrainedLinear::Input& x, const Sequences& chunks) const {
  return selfAttention(maps.query(x), maps.key(x), maps.value(x), chunks, config_.heads);
}

Tensor BertStack::layer(int index, Tensor x, const Sequences& chunks, const std::vector<int>* kept,
                        Dropout& drop) const {
  const auto& [attention, feedForward] = layers_[index];
  PretrainedLinear::Input input{.x = x};
  Tensor attended = attend(attention, input, chunks);
  if (kept) {
    x = gatherRows(x, *kept);
    attended = gatherRows(attended, *kept);
  }
  x = attention.norm(x.add(drop.atMost(kDropout, attention.output(attended))));
  const Tensor inner = activate(config_.activation, feedForward.intermediate(x));
  return feedForward.norm(x.add(drop.atMost(kDropout, feedForward.output(inner))));
}

}  // namespace tagscope
