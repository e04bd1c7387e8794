#include "nn/models/aggregators/aggregator.h"
#include "nn/models/encoders/word_encoder.h"

namespace tagscope {
namespace {

/// The word encoder, and then an aggregator.
class BiLstmEncoder : public Encoder {
 public:
  explicit BiLstmEncoder(const Blueprint& blueprint)
      : words_(blueprint), context_(makeAggregator(blueprint, words_.size())) {}

  int wordSize() const override { return words_.size(); }

  Features forward(const Batch& batch, Pass& pass) const override {
    const Tensor e = pass.drop(words_.forward(batch, pass));
    return {e, context_->forward(e, batch, pass.drop)};
  }

 private:
  WordEncoder words_;
  std::unique_ptr<Aggregator> context_;
};

}  // namespace

std::unique_ptr<Encoder> makeStandardEncoder(const Blueprint& blueprint) {
  return blueprint.settings.model.encoder().empty() ? std::make_unique<BiLstmEncoder>(blueprint)
                                                    : makeTransformerEncoder(blueprint);
}

}  // namespace tagscope
