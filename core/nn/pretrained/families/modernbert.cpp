// ModernBERT (Warner et al., 2024): norms before each block, rotary positions, gated units, and mostly local attention.

#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/pow.h>

#include "base/json.h"
#include "base/strings.h"
#include "nn/pretrained/families/family.h"
#include "nn/pretrained/stack.h"

namespace tagscope {
namespace {

/// What config.json says beyond `BertConfig`.
struct ModernBertShape {
  std::vector<bool> isGlobal;  ///< By layer.
  int reach = 0;               ///< Of the other layers, to each side.
  double globalTheta = 0;
  double localTheta = 0;
  bool normBias = false;
  bool attentionBias = false;
  bool mlpBias = false;
  bool headBias = false;
};

class RotaryPositions {
 public:
  RotaryPositions(const StackParts& parts, double theta) : size_(parts.config.size / parts.config.heads) {
    const Tensor frequencies = at::pow(theta, at::arange(0, size_, 2, at::kFloat).div(size_)).reciprocal();
    const Tensor angles = at::arange(parts.config.positions, at::kFloat).outer(frequencies);
    cosines_ = angles.cos().to(parts.parameters.device());
    sines_ = angles.sin().to(parts.parameters.device());
  }

  /// Turns each head's two halves against each other.
  Tensor operator()(const Tensor& x, const std::vector<int>& positions) const {
    const Tensor cosine = gatherRows(cosines_, positions).unsqueeze(1),
                 sine = gatherRows(sines_, positions).unsqueeze(1);
    const std::vector<Tensor> halves = x.unflatten(1, {-1, size_}).chunk(2, 2);
    return at::cat({halves[0].mul(cosine).addcmul(halves[1], sine, -1), halves[1].mul(cosine).addcmul(halves[0], sine)},
                   2)
        .flatten(1);
  }

 private:
  std::int64_t size_;
  Tensor cosines_, sines_;
};

class ModernBertStack : public Stack {
 public:
  ModernBertStack(const StackParts& parts, const ModernBertShape& shape)
      : shape_(shape),
        config_(parts.config),
        global_(parts, shape.globalTheta),
        local_(parts, shape.localTheta),
        embeddingNorm_(parts.norm("embeddings.norm", config_.size, shape.normBias)),
        finalNorm_(parts.norm("final_norm", config_.size, shape.normBias)) {
    const int size = config_.size, inner = config_.innerSize;
    for (int index = 0; index < config_.layers; ++index) {
      const StackParts own = parts.ofLayer(index);
      layers_.push_back(
          {.attentionNorm = index > 0 ? std::optional(own.norm("attn_norm", size, shape.normBias)) : std::nullopt,
           .queryKeyValue = own.linear("attn.Wqkv", size, 3 * size, shape.attentionBias),
           .attentionOutput = own.linear("attn.Wo", size, size, shape.attentionBias),
           .mlpNorm = own.norm("mlp_norm", size, shape.normBias),
           .inputAndGate = own.linear("mlp.Wi", size, 2 * inner, shape.mlpBias),
           .mlpOutput = own.linear("mlp.Wo", inner, size, shape.mlpBias)});
    }
    if (parts.parameters.has(parts.stem + "head.dense.weight"))
      head_ =
          Head{parts.linear("head.dense", size, size, shape.headBias), parts.norm("head.norm", size, shape.normBias)};
  }

  Tensor embed(const Tensor& pieces, const Sequences&) const override { return embeddingNorm_(pieces); }

  Tensor layer(int index, Tensor x, const Sequences& chunks, const std::vector<int>* kept, Dropout&) const override {
    const Layer& own = layers_[index];
    const bool isGlobal = shape_.isGlobal[index];
    const RotaryPositions& rotate = isGlobal ? global_ : local_;
    const std::vector<int> positions = positionsIn(chunks);
    const std::vector<Tensor> qkv = own.queryKeyValue(own.attentionNorm ? (*own.attentionNorm)(x) : x).chunk(3, 1);
    Tensor attended = selfAttention(rotate(qkv[0], positions), rotate(qkv[1], positions), qkv[2].contiguous(), chunks,
                                    config_.heads, isGlobal ? std::nullopt : std::optional(shape_.reach));
    if (kept) {
      x = gatherRows(x, *kept);
      attended = gatherRows(attended, *kept);
    }
    x = x.add(own.attentionOutput(attended));
    const std::vector<Tensor> halves = own.inputAndGate(own.mlpNorm(x)).chunk(2, 1);
    return x.add(own.mlpOutput(activate(config_.activation, halves[0]).mul(halves[1])));
  }

  /// The residual stream grows a thousandfold, so inner layers are read through the final norm too.
  Tensor states(Tensor x) const override { return finalNorm_(x); }
  Tensor head(Tensor x) const override { return head_ ? head_->norm(tagscope::gelu(head_->dense(x))) : x; }

 private:
  struct Layer {
    std::optional<LayerNorm> attentionNorm;
    PretrainedLinear queryKeyValue, attentionOutput;
    LayerNorm mlpNorm;
    PretrainedLinear inputAndGate, mlpOutput;
  };
  struct Head {
    PretrainedLinear dense;
    LayerNorm norm;
  };

  ModernBertShape shape_;
  BertConfig config_;
  RotaryPositions global_, local_;
  LayerNorm embeddingNorm_, finalNorm_;
  std::vector<Layer> layers_;
  std::optional<Head> head_;
};

/// transformers 5 writes `rope_parameters`, and earlier versions `oldKey`.
double ropeTheta(const nlohmann::json& config, const char* layerType, const char* oldKey) {
  if (config.contains("rope_scaling")) refuseUnknownPart("scaled rotary positions");
  if (!config.contains("rope_parameters")) return config.value(oldKey, config.at("global_rope_theta").get<double>());
  const nlohmann::json& rope = config.at("rope_parameters").at(layerType);
  if (rope.value("rope_type", "default") != "default") refuseUnknownPart("scaled rotary positions");
  return rope.at("rope_theta");
}

BertConfig readModernBertConfig(const nlohmann::json& config) {
  BertConfig result{.vocabulary = countIn(config, "vocab_size"),
                    .size = countIn(config, "hidden_size"),
                    .layers = countIn(config, "num_hidden_layers"),
                    .heads = countIn(config, "num_attention_heads"),
                    .innerSize = countIn(config, "intermediate_size"),
                    .positions = countIn(config, "max_position_embeddings"),
                    .epsilon = config.value("norm_eps", 1e-5),
                    .activation = config.value("hidden_activation", "gelu")};
  if (result.size % (2 * result.heads) != 0) throw InputError("rotary positions need heads of an even size");
  if (const std::string last = config.value("classifier_activation", "gelu"); last != "gelu")
    refuseUnknownPart("the classifier_activation " + inQuotes(last));
  ModernBertShape shape{.reach = countIn(config, "local_attention") / 2,
                        .globalTheta = ropeTheta(config, "full_attention", "global_rope_theta"),
                        .localTheta = ropeTheta(config, "sliding_attention", "local_rope_theta"),
                        .normBias = config.value("norm_bias", false),
                        .attentionBias = config.value("attention_bias", false),
                        .mlpBias = config.value("mlp_bias", false),
                        .headBias = config.value("classifier_bias", false)};
  for (int layer = 0; layer < result.layers; ++layer) {
    shape.isGlobal.push_back(config.contains("layer_types")
                                 ? config.at("layer_types").at(layer) == "full_attention"
                                 : layer % countIn(config, "global_attn_every_n_layers") == 0);
  }
  result.makeStack = [shape](const StackParts& parts) { return std::make_unique<ModernBertStack>(parts, shape); };
  return result;
}

}  // namespace

EncoderFamily modernBertFamily() {
  return {.classes = {{"modernbert", "ModernBert"}},
          .prefix = "model.",
          .renames = {{"layers.", "layer."}, {"tok_embeddings.", "word_embeddings."}},
          .readConfig = readModernBertConfig};
}

}  // namespace tagscope
