#include <algorithm>
#include <cmath>
#include <numeric>

#include "nn/models/decoders/tag_decoder.h"

namespace tagscope {
namespace {

/// The forward and backward sums, each token's scaled to 1 so that nothing underflows.
class Marginals {
 public:
  Marginals(Tensor scores, Transitions transitions, const TagSet& tags, Sequences sentences)
      : scores_(std::move(scores)),
        transitions_(std::move(transitions)),
        tags_(&tags),
        sentences_(std::move(sentences)) {}

  double operator()(int first, std::span<const int> tags) {
    if (!rows_.contains(first)) enterSentenceOf(first);
    const int begin = first - rows_.begin;
    double probability = forward_[begin][tags[0]];
    for (int i = 1; i < std::ssize(tags); ++i)
      probability *= moves_[tags[i - 1]][tags[i]] * emissions_[begin + i][tags[i]] / scales_[begin + i];
    probability *= backward_[begin + tags.size() - 1][tags.back()];
    return std::isfinite(probability) ? std::min(probability, 1.0) : 0;
  }

 private:
  using TagWeights = std::vector<double>;

  /// Relative to `largest`, and zero wherever a tag is not allowed.
  template <class Allowed>
  static TagWeights powersOf(std::span<const float> scores, double largest, Allowed allowed) {
    TagWeights powers(scores.size());
    for (int tag = 0; tag < std::ssize(scores); ++tag) powers[tag] = allowed(tag) ? std::exp(scores[tag] - largest) : 0;
    return powers;
  }

  void prepare() {
    const auto onCpu = [](const Tensor& tensor) { return tensor.detach().to(at::kCPU, at::kFloat).contiguous(); };
    scores_ = onCpu(scores_);
    const Tensor moves = onCpu(transitions_.moves), first = onCpu(transitions_.first), last = onCpu(transitions_.last);
    starts_ =
        powersOf(valuesOf(first), std::ranges::max(valuesOf(first)), [&](int tag) { return tags_->canStart(tag); });
    ends_ = powersOf(valuesOf(last), std::ranges::max(valuesOf(last)), [&](int tag) { return tags_->canEnd(tag); });
    const double largest = std::ranges::max(valuesOf(moves));
    for (int from = 0; from < tags_->size(); ++from)
      moves_.push_back(powersOf(Rows(moves).span(from), largest, [&](int to) { return tags_->canFollow(from, to); }));
    owners_ = sentences_.owners();
  }

  void enterSentenceOf(int row) {
    if (moves_.empty()) prepare();
    rows_ = sentences_[owners_[row]];
    const int length = rows_.size(), count = tags_->size();
    const Rows scores(scores_);
    emissions_.resize(length);
    scales_.resize(length);
    forward_.assign(length, TagWeights(count));
    backward_ = forward_;
    forward_[0] = starts_;
    for (int i = 0; i < length; ++i) {
      const std::span<const float> own = scores.span(rows_.begin + i);
      emissions_[i] = powersOf(own, std::ranges::max(own), [](int) { return true; });
      for (int from = 0; from < count && i > 0; ++from) {
        for (int to = 0; to < count; ++to) forward_[i][to] += forward_[i - 1][from] * moves_[from][to];
      }
      scales_[i] = std::inner_product(forward_[i].begin(), forward_[i].end(), emissions_[i].begin(), 0.0);
      for (int tag = 0; tag < count; ++tag) forward_[i][tag] *= emissions_[i][tag] / scales_[i];
    }
    const double total = std::inner_product(ends_.begin(), ends_.end(), forward_.back().begin(), 0.0);
    for (int tag = 0; tag < count; ++tag) backward_.back()[tag] = ends_[tag] / total;
    for (int i = length - 1; i > 0; --i) {
      TagWeights ahead(count);
      for (int to = 0; to < count; ++to) ahead[to] = emissions_[i][to] * backward_[i][to] / scales_[i];
      for (int from = 0; from < count; ++from)
        backward_[i - 1][from] = std::inner_product(ahead.begin(), ahead.end(), moves_[from].begin(), 0.0);
    }
  }

  Tensor scores_;
  Transitions transitions_;
  const TagSet* tags_;
  Sequences sentences_;
  std::vector<int> owners_;
  TagWeights starts_, ends_;
  std::vector<TagWeights> moves_;
  Range rows_;  ///< Of the sentence that the following are about.
  std::vector<TagWeights> emissions_, forward_, backward_;
  TagWeights scales_;
};

}  // namespace

TagsProbability crfMarginals(const Tensor& scores, const Transitions& transitions, const TagSet& tags,
                             const Sequences& sentences) {
  return Marginals(scores, transitions, tags, sentences);
}

}  // namespace tagscope
