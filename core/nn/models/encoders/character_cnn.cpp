#include <cmath>

#include "nn/models/encoders/character_encoder.h"

namespace tagscope {
namespace {

/// Filters of width 3, max-pooled over the word.
class CharacterCnn : public CharacterEncoder {
 public:
  explicit CharacterCnn(const Blueprint& blueprint)
      : CharacterEncoder(blueprint),
        size_(blueprint.settings.model.charUnits()),
        filters_(blueprint.parameters.uniform("chars.filters", {blueprint.settings.model.charDim(), 3L * size_},
                                              1 / std::sqrt(3 * blueprint.settings.model.charDim()))),
        bias_(blueprint.parameters.uniform("chars.bias", {size_}, 0)) {}

  int size() const override { return size_; }

  Tensor forward(const Spellings& spellings) const override {
    return convolveAndPool(distinctCharacters(spellings).mm(filters_), spellings.characters.indexOf, spellings.words)
        .add(bias_);
  }

 private:
  int size_;
  Tensor filters_;
  Tensor bias_;
};

}  // namespace

std::unique_ptr<CharacterEncoder> makeCharacterCnn(const Blueprint& blueprint) {
  return std::make_unique<CharacterCnn>(blueprint);
}

}  // namespace tagscope
