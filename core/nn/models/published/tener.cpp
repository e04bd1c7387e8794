#include "base/strings.h"
#include "nn/models/encoders/word_encoder.h"

namespace tagscope {
namespace {

/// Yan et al. 2019. A transformer whose attention is unscaled, takes x itself as its keys, and scores
/// (q_i + u) · x_j + (q_i + v) · R_{i−j}, where R knows the sign of the distance.
class Tener : public Encoder {
 public:
  explicit Tener(const Blueprint& blueprint)
      : words_(blueprint),
        input_(blueprint.parameters, "tener.input", words_.size(), 2 * blueprint.settings.model.hidden()) {
    Parameters& parameters = blueprint.parameters;
    const int size = 2 * blueprint.settings.model.hidden();
    while (blueprint.settings.model.hidden() % heads_ != 0) --heads_;
    for (int layer = 0; layer < kLayers; ++layer) {
      const std::string stem = fmt::format("tener.{}.", layer);
      layers_.push_back({{parameters, stem + "query", size, size, false},
                         {parameters, stem + "value", size, size, false},
                         parameters.uniform(stem + "u", {size}, 0.1),
                         parameters.uniform(stem + "v", {size}, 0.1),
                         {parameters, stem + "attended", size},
                         {parameters, stem + "widen", size, 2 * size},
                         {parameters, stem + "narrow", 2 * size, size},
                         {parameters, stem + "output", size}});
    }
  }

  int wordSize() const override { return words_.size(); }

  Features forward(const Batch& batch, Pass& pass) const override {
    const Tensor e = pass.drop(words_.forward(batch, pass));
    Tensor x = input_(e);
    for (const Layer& layer : layers_) {
      const Tensor q = layer.query(x);
      const Tensor attended =
          relativeAttention(q.add(layer.u), q.add(layer.v), x, layer.value(x), batch.windows, heads_);
      x = layer.attentionNorm(x.add(pass.drop.atMost(kInnerRate, attended)));
      const Tensor inner = pass.drop.atMost(kInnerRate, layer.widen(x).relu());
      x = layer.outputNorm(x.add(pass.drop.atMost(kInnerRate, layer.narrow(inner))));
    }
    return {e, pass.drop(x)};
  }

 private:
  static constexpr int kLayers = 2;
  static constexpr double kInnerRate = 0.15;

  struct Layer {
    Linear query, value;
    Tensor u, v;
    LayerNorm attentionNorm;
    Linear widen, narrow;
    LayerNorm outputNorm;
  };

  WordEncoder words_;
  Linear input_;
  int heads_ = 5;  ///< Or the most that leave each head an even size.
  std::vector<Layer> layers_;
};

}  // namespace

std::unique_ptr<Encoder> makeTener(const Blueprint& blueprint) { return std::make_unique<Tener>(blueprint); }

}  // namespace tagscope
