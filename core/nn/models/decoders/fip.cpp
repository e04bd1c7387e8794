#include "nn/models/decoders/history_decoder.h"

namespace tagscope {
namespace {

/// Zhang et al.'s model II: softmax(W tanh(W [u; h])), with u = LSTM([τ; e]).
class Fip : public HistoryDecoder {
 public:
  explicit Fip(const Blueprint& blueprint)
      : HistoryDecoder(blueprint, &Features::e),
        fromWords_(blueprint.parameters, "decoder.words", 2 * blueprint.settings.model.hidden(),
                   blueprint.settings.model.hidden()),
        fromHistory_(blueprint.parameters, "decoder.history", blueprint.settings.model.hidden(),
                     blueprint.settings.model.hidden(), false),
        scores_(blueprint.parameters, "decoder.scores", blueprint.settings.model.hidden(), blueprint.tags.size()) {}

 protected:
  Tensor prepare(const Tensor& h) const override { return fromWords_(h); }

  Tensor logProbabilities(const Tensor& u, const Tensor& prepared) const override {
    return scores_(fromHistory_(u).add_(prepared).tanh_()).log_softmax(1);
  }

 private:
  Linear fromWords_;
  Linear fromHistory_;
  Linear scores_;
};

}  // namespace

std::unique_ptr<Decoder> makeFip(const Blueprint& blueprint) { return std::make_unique<Fip>(blueprint); }

}  // namespace tagscope
