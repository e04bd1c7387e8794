#include <ATen/ops/cat.h>
#include <ATen/ops/log_sigmoid.h>

#include "nn/models/decoders/history_decoder.h"

namespace tagscope {
namespace {

/// Zhang et al.'s model III: λ·p_word + (1 − λ)·p_tag, with p_word = softmax(W h), p_tag = softmax(W [u; h←]),
/// λ = σ(W [u; h]) and u = LSTM([τ; e]).
class Jtd : public HistoryDecoder {
 public:
  explicit Jtd(const Blueprint& blueprint)
      : HistoryDecoder(blueprint, &Features::e),
        units_(blueprint.settings.model.hidden()),
        count_(blueprint.tags.size()),
        channelLoss_(blueprint.settings.training.channelLoss()),
        gateLoss_(blueprint.settings.training.gateLoss()),
        gateRate_(blueprint.settings.model.gateRate()),
        wordScores_(blueprint.parameters, "decoder.words", 2 * units_, count_),
        tagScoresAhead_(blueprint.parameters, "decoder.ahead", units_, count_),
        gateFromWords_(blueprint.parameters, "decoder.gate", 2 * units_, 1),
        fromHistory_(blueprint.parameters, "decoder.history", units_, count_ + 1, false) {}

  /// The tag channel is told the gold history, so it leads early, gets all the gradient, and λ falls to zero. To keep
  /// both alive, each channel also has a loss of its own, and −log λ leans the gate towards the words.
  Tensor tagLoss(const Features& features, const Targets& targets, std::span<const int> tags,
                 Dropout& drop) const override {
    if (channelLoss_ == 0 && gateLoss_ == 0) return HistoryDecoder::tagLoss(features, targets, tags, drop);
    const Channels all = channels(drop(history(features, targets, tags)), prepare(features.h));
    const Tensor gold = indexTensor(tags, all.gate).unsqueeze(1);
    const Channels own{all.word.gather(1, gold), all.tag.gather(1, gold), all.gate};
    return mixture(own).add(own.word.add(own.tag), channelLoss_).add(at::log_sigmoid(own.gate), gateLoss_).sum().neg();
  }

  DecodedRows bestTags(const Features& features, const Targets& targets, const Progress& progress) const override {
    DecodedRows decoded = HistoryDecoder::bestTags(features, targets, progress);
    const Channels along = channels(history(features, targets, decoded.tags), prepare(features.h));
    const Tensor lambda = along.gate.sigmoid().cpu().contiguous(), word = along.word.exp().cpu().contiguous(),
                 tag = along.tag.exp().cpu().contiguous();
    const Rows lambdas(lambda), words(word), tags(tag);
    for (int i = 0; i < targets.size(); ++i) {
      const float* byWord = std::max_element(words[i], words[i] + count_);
      const float* byHistory = std::max_element(tags[i], tags[i] + count_);
      decoded.gates.push_back({*lambdas[i], static_cast<int>(byWord - words[i]), *byWord,
                               static_cast<int>(byHistory - tags[i]), *byHistory});
    }
    return decoded;
  }

 protected:
  Tensor prepare(const Tensor& h) const override {
    return at::cat({wordScores_(h).log_softmax(1), tagScoresAhead_(h.slice(1, units_)), gateFromWords_(h)}, 1);
  }

  Tensor logProbabilities(const Tensor& u, const Tensor& prepared) const override {
    return mixture(channels(u, prepared));
  }

 private:
  static constexpr double kGateStart = 2;  ///< λ starts at 0.88, on the side of the words.

  /// log p_word, log p_tag, and λ before its sigmoid.
  struct Channels {
    Tensor word, tag, gate;
  };

  static Tensor mixture(const Channels& both) {
    return both.word.add(at::log_sigmoid(both.gate)).logaddexp(both.tag.add(at::log_sigmoid(both.gate.neg())));
  }

  Channels channels(const Tensor& u, const Tensor& prepared) const {
    const Tensor sums = fromHistory_(u).add(prepared.slice(1, count_));
    return {prepared.slice(1, 0, count_), sums.slice(1, 0, count_).log_softmax(1),
            sums.slice(1, count_).mul(gateRate_).add_(kGateStart)};
  }

  int units_;
  int count_;
  double channelLoss_, gateLoss_, gateRate_;
  Linear wordScores_;
  Linear tagScoresAhead_;
  Linear gateFromWords_;
  Linear fromHistory_;  ///< To the tag channel's scores, and in its last column to the gate.
};

}  // namespace

std::unique_ptr<Decoder> makeJtd(const Blueprint& blueprint) { return std::make_unique<Jtd>(blueprint); }

}  // namespace tagscope
