#include "nn/models/encoders/word_encoder.h"

namespace tagscope {
namespace {

/// Chen et al. 2019. x is the maximum of tanh convolutions of widths 1, 3 and 5, and
/// h_i = tanh(mean_j σ(W [x_i; x_j]) ⊙ x_j) over the window.
class Grn : public Encoder {
 public:
  explicit Grn(const Blueprint& blueprint)
      : words_(blueprint),
        size_(2 * blueprint.settings.model.hidden()),
        one_(blueprint.parameters, "grn.width1", words_.size(), size_),
        three_(blueprint.parameters, "grn.width3", 3 * words_.size(), size_),
        five_(blueprint.parameters, "grn.width5", 5 * words_.size(), size_),
        fromSelf_(blueprint.parameters, "grn.self", size_, size_),
        fromOther_(blueprint.parameters, "grn.other", size_, size_, false) {}

  int wordSize() const override { return words_.size(); }

  Features forward(const Batch& batch, Pass& pass) const override {
    const Tensor e = pass.drop(words_.forward(batch, pass));
    const Tensor three = three_(withNeighbours(e, batch.windows, 1)), five = five_(withNeighbours(e, batch.windows, 2));
    const Tensor x = larger(larger(one_(e), three), five).tanh();
    return {e, pass.drop(gatedRelation(fromSelf_(x), fromOther_(x), x, batch.windows).tanh())};
  }

 private:
  /// Tensor::maximum has a slow backward pass.
  static Tensor larger(const Tensor& a, const Tensor& b) { return b.sub(a).relu_().add(a); }

  WordEncoder words_;
  int size_;
  Linear one_, three_, five_;
  Linear fromSelf_, fromOther_;
};

}  // namespace

std::unique_ptr<Encoder> makeGrn(const Blueprint& blueprint) { return std::make_unique<Grn>(blueprint); }

}  // namespace tagscope
