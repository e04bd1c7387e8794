#include "nn/models/decoders/tag_decoder.h"

namespace tagscope {
namespace {

/// A linear-chain CRF over each sentence.
class Crf : public TagDecoder {
 public:
  explicit Crf(const Blueprint& blueprint)
      : TagDecoder(blueprint),
        scores_(blueprint.parameters, "decoder.scores", blueprint.stateSize, tagSet().size()),
        transitions_{blueprint.parameters.uniform("decoder.moves", {tagSet().size(), tagSet().size()}, 0),
                     blueprint.parameters.uniform("decoder.first", {tagSet().size()}, 0),
                     blueprint.parameters.uniform("decoder.last", {tagSet().size()}, 0)} {}

  Tensor tagLoss(const Features& features, const Targets& targets, std::span<const int> tags, Dropout&) const override {
    return crfLoss(scores_(features.h), transitions_, tags, targets.sentences);
  }

  DecodedRows bestTags(const Features& features, const Targets& targets, const Progress&) const override {
    const Tensor scores = scores_(features.h);
    return {viterbi(scores, transitions_, tagSet(), targets.sentences),
            {},
            crfMarginals(scores, transitions_, tagSet(), targets.sentences)};
  }

 private:
  Linear scores_;
  Transitions transitions_;
};

}  // namespace

std::unique_ptr<Decoder> makeCrf(const Blueprint& blueprint) { return std::make_unique<Crf>(blueprint); }

}  // namespace tagscope
