#pragma once

#include <memory>

#include "nn/compute/layers.h"
#include "nn/input/batch.h"
#include "nn/models/modules.h"

namespace tagscope {

/// Gathers the context of a window: from each word's e to its state h = [h→; h←].
class Aggregator {
 public:
  virtual ~Aggregator() = default;
  /// h has been through dropout.
  virtual Tensor forward(const Tensor& e, const Batch& batch, Dropout& drop) const = 0;

 protected:
  static LstmLayer makeBiLstm(const Blueprint& blueprint, int sharedIn = 0) {
    return {blueprint.parameters, "context.lstm", blueprint.wordSize, blueprint.settings.model.hidden(), 2, sharedIn};
  }
};

/// The one that the settings name, for words of this size.
inline std::unique_ptr<Aggregator> makeAggregator(Blueprint blueprint, int wordSize) {
  blueprint.wordSize = wordSize;
  return makeModule(aggregators(), blueprint.settings.model.context(), blueprint);
}

std::unique_ptr<Aggregator> makeSeq(const Blueprint& blueprint);
std::unique_ptr<Aggregator> makeBow(const Blueprint& blueprint);
std::unique_ptr<Aggregator> makeGraph(const Blueprint& blueprint);
std::unique_ptr<Aggregator> makeMentions(const Blueprint& blueprint);

/// D^-½ (A + I) D^-½ x, where A joins neighbours and equal words within a window.
Tensor propagate(const Tensor& x, const Batch& batch);

}  // namespace tagscope
