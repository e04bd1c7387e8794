#pragma once

#include <functional>
#include <span>

#include "base/progress.h"
#include "nn/models/decoders/tag_decoder.h"

namespace tagscope {

/// A tag LSTM, on the CPU, with all products done that do not involve its own state.
struct TagLstm {
  Tensor fromToken;  ///< [tokens, 4 units]
  Tensor fromTag;    ///< [tags + 1, 4 units]; the last row is for a window's first token.
  Tensor recurrent;
  /// From states [n, units] and the token of each to [n, tags].
  std::function<Tensor(const Tensor& states, std::span<const int> tokens)> logProbabilities;
};

/// The most probable valid tags of each window that a beam of this width finds. The probability of some tags is their
/// share of the beam at the end of their sentence, since by the end of a long window all hypotheses agree on them.
DecodedRows beamSearch(const TagLstm& lstm, const TagSet& tags, const Targets& targets, int width,
                       const Progress& progress);

}  // namespace tagscope
