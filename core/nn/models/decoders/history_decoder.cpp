#include "nn/models/decoders/history_decoder.h"

#include <ATen/ops/cat.h>

#include "nn/models/decoders/beam_search.h"

namespace tagscope {

HistoryDecoder::HistoryDecoder(const Blueprint& blueprint, Tensor Features::* input)
    : tags_(blueprint.tags),
      beam_(blueprint.settings.model.beam()),
      input_(input),
      tagEmbeddings_(
          blueprint.parameters.uniform("decoder.tags", {tags_.size() + 1, blueprint.settings.model.tagDim()}, 1)),
      lstm_(blueprint.parameters, "decoder.lstm",
            blueprint.settings.model.tagDim() +
                (input == &Features::e ? blueprint.wordSize : 2 * blueprint.settings.model.hidden()),
            blueprint.settings.model.hidden(), 1) {}

Tensor HistoryDecoder::history(const Features& features, const Targets& targets, std::span<const int> tags) const {
  std::vector<int> previous(tags.size());
  std::copy(tags.begin(), tags.end() - 1, previous.begin() + 1);
  for (int window = 0; window < targets.windows.count(); ++window)
    previous[targets.windows[window].begin] = tags_.size();
  return lstm_(at::cat({gatherRows(tagEmbeddings_, previous), features.*input_}, 1), targets.windows);
}

Tensor HistoryDecoder::loss(const Features& features, const Targets& targets, std::span<const int> tags,
                            Dropout& drop) const {
  return negativeLogLikelihood(logProbabilities(drop(history(features, targets, tags)), prepare(features.h)), tags);
}

Decoded HistoryDecoder::decode(const Features& features, const Targets& targets, const Progress& progress) const {
  const Tensor weights = lstm_.input[0], prepared = prepare(features.h);
  const std::int64_t tagSize = tagEmbeddings_.size(1);
  const TagLstm lstm{
      .fromToken = lstm_.bias[0].addmm(features.*input_, weights.slice(0, tagSize)).cpu(),
      .fromTag = tagEmbeddings_.mm(weights.slice(0, 0, tagSize)).cpu(),
      .recurrent = lstm_.recurrent[0].cpu(),
      .logProbabilities =
          [&](const Tensor& u, std::span<const int> tokens) {
            return logProbabilities(u.to(prepared.device()), gatherRows(prepared, tokens)).cpu().contiguous();
          },
  };
  return beamSearch(lstm, tags_, targets, beam_, progress);
}

}  // namespace tagscope
