#pragma once

#include <span>

#include "nn/input/tag_set.h"
#include "nn/models/decoders/decoder.h"

namespace tagscope {

using TagsProbability = std::function<double(int first, std::span<const int> tags)>;

struct DecodedRows {
  std::vector<int> tags;
  std::vector<Gate> gates;
  /// The probability that the rows from `first` on, which lie in one sentence, have these tags.
  TagsProbability probabilityOf;
};

/// A decoder that gives each token one tag, and so learns and finds the outermost spans alone.
class TagDecoder : public Decoder {
 public:
  Tensor loss(const Features& features, const Targets& targets, const Tagging& gold, Dropout& drop) const final;
  Decoded decode(const Features& features, const Targets& targets, const Progress& progress) const final;

 protected:
  explicit TagDecoder(const Blueprint& blueprint) : tags_(blueprint.tags) {}

  virtual Tensor tagLoss(const Features& features, const Targets& targets, std::span<const int> tags,
                         Dropout& drop) const = 0;
  /// The best among the sequences that the tag set allows.
  virtual DecodedRows bestTags(const Features& features, const Targets& targets, const Progress& progress) const = 0;

  const TagSet& tagSet() const { return tags_; }
  static Tensor negativeLogLikelihood(const Tensor& logProbabilities, std::span<const int> tags) {
    return logProbabilities.gather(1, indexTensor(tags, logProbabilities).unsqueeze(1)).sum().neg();
  }

 private:
  const TagSet& tags_;
};

/// Exact: the share of the valid sequences that have the tags. Each sentence is worked out when it is first asked
/// about.
TagsProbability crfMarginals(const Tensor& scores, const Transitions& transitions, const TagSet& tags,
                             const Sequences& sentences);

/// The valid sequence of highest score in each sentence.
std::vector<int> viterbi(const Tensor& scores, const Transitions& transitions, const TagSet& tags,
                         const Sequences& sentences);

}  // namespace tagscope
