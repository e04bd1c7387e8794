// DeBERTa-v3 (He et al., 2023). Positions enter through attention alone, as embeddings of the distance.

#include <ATen/ops/cat.h>
#include <ATen/ops/scaled_dot_product_attention.h>

#include <algorithm>
#include <cmath>

#include "base/json.h"
#include "base/strings.h"
#include "nn/pretrained/bert_stack.h"
#include "nn/pretrained/families/family.h"

namespace tagscope {
namespace {

/// Near distances have an embedding each, and far ones share them on a logarithmic scale.
struct DistanceBuckets {
  int count = 0;  ///< On each side.
  int longest = 0;

  int rowOf(int distance) const {
    const int half = count / 2;
    if (std::abs(distance) <= half) return count + distance;
    // In single precision, since transformers rounds it up in that.
    const auto logOf = [&](int value) { return std::log(static_cast<float>(value) / static_cast<float>(half)); };
    const float far = std::ceil(logOf(std::abs(distance)) / logOf(longest - 1) * static_cast<float>(half - 1));
    return std::clamp(count + (distance < 0 ? -1 : 1) * (static_cast<int>(far) + half), 0, 2 * count - 1);
  }
};

class DebertaStack : public BertStack {
 public:
  DebertaStack(const StackParts& parts, DistanceBuckets buckets)
      : BertStack(parts, false),
        buckets_(buckets),
        distances_(parts.matrix("embeddings.distances", 2 * buckets.count, parts.config.size)),
        distanceNorm_(parts.norm("embeddings.distance_norm", parts.config.size)) {}

 private:
  Tensor attend(const SelfAttention& maps, PretrainedLinear::Input& x, const Sequences& chunks) const override {
    const std::vector<std::int64_t> sizes = chunks.sizes();
    const auto longest = static_cast<int>(std::ranges::max(sizes));
    const int lowest = buckets_.rowOf(1 - longest);
    std::vector<int> byDistance;
    for (int distance = 1 - longest; distance < longest; ++distance)
      byDistance.push_back(buckets_.rowOf(distance) - lowest);
    // At [i, j], the row for the distance i − j.
    const Tensor table = indexTensor(byDistance, x.x).unfold(0, longest, 1).flip(1);
    PretrainedLinear::Input distances{.x = distanceNorm_(distances_.narrow(0, lowest, byDistance.back() + 1))};

    const std::int64_t heads = config().heads, size = config().size / heads;
    const auto byHead = [&](const Tensor& all) { return all.view({1, -1, heads, size}).transpose(1, 2); };
    const auto byChunk = [&](const Tensor& all) { return byHead(all).split_with_sizes(sizes, 2); };
    const std::vector<Tensor> q = byChunk(maps.query(x)), k = byChunk(maps.key(x)), v = byChunk(maps.value(x));
    const Tensor distanceKeys = byHead(maps.key(distances)).mT(), distanceQueries = byHead(maps.query(distances)).mT();
    const double scale = 1 / std::sqrt(3 * size);  // For the three terms of a score.
    std::vector<Tensor> parts;
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      const Tensor rows = table.narrow(0, 0, sizes[i]).narrow(1, 0, sizes[i]).expand({1, heads, -1, -1});
      const Tensor bias =
          q[i].matmul(distanceKeys).gather(3, rows).add(k[i].matmul(distanceQueries).gather(3, rows.mT()).mT());
      parts.push_back(
          at::scaled_dot_product_attention(q[i], k[i], v[i], bias.mul(scale), 0, false, scale).transpose(1, 2));
    }
    return at::cat(parts, 1).reshape(x.x.sizes());
  }

  DistanceBuckets buckets_;
  Tensor distances_;
  LayerNorm distanceNorm_;
};

BertConfig readDebertaConfig(const nlohmann::json& config) {
  BertConfig result = bertFamily().readConfig(config);
  const std::string terms = lowerCase(config.value("pos_att_type", nlohmann::json()).dump());
  for (const auto& [key, isOfV3] :
       {std::pair("relative_attention", config.value("relative_attention", false)),
        {"share_att_key", config.value("share_att_key", false)},
        {"position_biased_input", !config.value("position_biased_input", true)},
        {"norm_rel_ebd", config.value("norm_rel_ebd", "") == "layer_norm"},
        {"pos_att_type", terms.find("c2p") != std::string::npos && terms.find("p2c") != std::string::npos},
        {"conv_kernel_size", config.value("conv_kernel_size", 0) == 0},
        {"embedding_size", config.value("embedding_size", result.size) == result.size}}) {
    if (!isOfV3) refuseUnknownPart(fmt::format("a DeBERTa whose {} is not that of DeBERTa-v3", key));
  }
  const int given = config.value("max_relative_positions", -1);
  const DistanceBuckets buckets{.count = countIn(config, "position_buckets", 4),
                                .longest = given > 0 ? given : result.positions};
  if (buckets.longest - 1 <= buckets.count / 2) throw InputError("the model has more position buckets than positions");
  result.epsilon = config.value("layer_norm_eps", 1e-7);
  result.makeStack = [buckets](const StackParts& parts) { return std::make_unique<DebertaStack>(parts, buckets); };
  return result;
}

}  // namespace

EncoderFamily debertaFamily() {
  return {.classes = {{"deberta-v2", "DebertaV2"}},
          .tokenizers = {"DebertaV2Tokenizer"},
          .prefix = "deberta.",
          .renames = {{"encoder.layer.", "layer."},
                      {"query_proj.", "query."},
                      {"key_proj.", "key."},
                      {"value_proj.", "value."},
                      {"encoder.rel_embeddings.", "embeddings.distances."},
                      {"encoder.LayerNorm.", "embeddings.distance_norm."}},
          .readConfig = readDebertaConfig};
}

}  // namespace tagscope
