#pragma once

#include "nn/models/decoders/tag_decoder.h"

namespace tagscope {

/// The decoders of Zhang et al.: a tag LSTM, u = LSTM([τ; input]), runs through the window, where τ embeds the
/// previous tag. Subclasses say how u and h give the tag's probability, and training and search both use that.
class HistoryDecoder : public TagDecoder {
 public:
  Tensor tagLoss(const Features& features, const Targets& targets, std::span<const int> tags,
                 Dropout& drop) const override;
  DecodedRows bestTags(const Features& features, const Targets& targets, const Progress& progress) const override;

  bool readsHistory() const override { return true; }

 protected:
  HistoryDecoder(const Blueprint& blueprint, Tensor Features::* input);

  /// All that does not depend on the tag history, so that a search computes it once a token.
  virtual Tensor prepare(const Tensor& h) const = 0;
  virtual Tensor logProbabilities(const Tensor& u, const Tensor& prepared) const = 0;

  /// u at each token, given the tags.
  Tensor history(const Features& features, const Targets& targets, std::span<const int> tags) const;

 private:
  int beam_;
  Tensor Features::* input_;
  Tensor tagEmbeddings_;  ///< The last row stands for the start of a window.
  LstmLayer lstm_;
};

}  // namespace tagscope
