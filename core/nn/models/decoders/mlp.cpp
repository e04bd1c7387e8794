#include "nn/models/decoders/tag_decoder.h"

namespace tagscope {
namespace {

/// softmax(W h) at each token.
class Mlp : public TagDecoder {
 public:
  explicit Mlp(const Blueprint& blueprint)
      : TagDecoder(blueprint), scores_(blueprint.parameters, "decoder.scores", blueprint.stateSize, tagSet().size()) {}

  Tensor tagLoss(const Features& features, const Targets&, std::span<const int> tags, Dropout&) const override {
    return negativeLogLikelihood(scores_(features.h).log_softmax(1), tags);
  }

  DecodedRows bestTags(const Features& features, const Targets& targets, const Progress&) const override {
    const Tensor neutral = features.h.new_zeros({tagSet().size(), tagSet().size()});
    const Tensor scores = scores_(features.h);
    const auto product = [all = scores.softmax(1).to(at::kCPU, at::kFloat).contiguous()](int row,
                                                                                         std::span<const int> tags) {
      double probability = 1;
      for (const int tag : tags) probability *= Rows(all)[row++][tag];
      return probability;
    };
    return {viterbi(scores, {neutral, neutral[0], neutral[0]}, tagSet(), targets.sentences), {}, product};
  }

 private:
  Linear scores_;
};

}  // namespace

std::unique_ptr<Decoder> makeMlp(const Blueprint& blueprint) { return std::make_unique<Mlp>(blueprint); }

}  // namespace tagscope
