#include "nn/models/decoders/history_decoder.h"

namespace tagscope {
namespace {

/// Zhang et al.'s model I: softmax(W s), with s = LSTM([τ; h]).
class Shared : public HistoryDecoder {
 public:
  explicit Shared(const Blueprint& blueprint)
      : HistoryDecoder(blueprint, &Features::h),
        scores_(blueprint.parameters, "decoder.scores", blueprint.settings.model.hidden(), blueprint.tags.size()) {}

 protected:
  Tensor prepare(const Tensor& h) const override { return h.new_empty({h.size(0), 0}); }
  Tensor logProbabilities(const Tensor& s, const Tensor&) const override { return scores_(s).log_softmax(1); }

 private:
  Linear scores_;
};

}  // namespace

std::unique_ptr<Decoder> makeShared(const Blueprint& blueprint) { return std::make_unique<Shared>(blueprint); }

}  // namespace tagscope
