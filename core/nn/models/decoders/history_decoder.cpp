#include "nn/models/decoders/history_decoder.h"

#include <ATen/ops/cat.h>

#include "nn/models/decoders/beam_search.h"

namespace tagscope {

HistoryDecoder::HistoryDecoder(const Blueprint& blueprint, Tensor Features::* input)
    : TagDecoder(blueprint),
      beam_(blueprint.settings.model.beam()),
      input_(input),
      tagEmbeddings_(
          blueprint.parameters.uniform("decoder.tags", {tagSet().size() + 1, blueprint.settings.model.tagDim()}, 1)),
      lstm_(blueprint.parameters, "decoder.lstm",
            blueprint.settings.model.tagDim() +
                (input == &Features::e ? blueprint.wordSize : 2 * blueprint.settings.model.hidden()),
            blueprint.settings.model.hidden(), 1) {}

Tensor HistoryDecoder::history(const Features& features, const Targets& targets, std::span<const int> tags) const {
  std::vector<int> previous(tags.size());
  std::copy(tags.begin(), tags.end() - 1, previous.begin() + 1);
  for (int window = 0; window < targets.windows.count(); ++window)
    previous[targets.windows[window].begin] = tagSet().size();
  return lstm_(at::cat({gatherRows(tagEmbeddings_, previous), features.*input_}, 1), targets.windows);
}

Tensor HistoryDecoder::tagLoss(const Features& features, const Targets& targets, std::span<const int> tags,
                               Dropout& drop) const {
  return negativeLogLikelihood(logProbabilities(drop(history(features, targets, tags)), prepare(features.h)), tags);
}

DecodedRows HistoryDecoder::bestTags(const Features& features, const Targets& targets, const Progress& progress) const {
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
  return beamSearch(lstm, tagSet(), targets, beam_, progress);
}

}  // namespace tagscope
