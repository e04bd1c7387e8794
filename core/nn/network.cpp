#include "nn/network.h"

#include <c10/core/GradMode.h>

#include <algorithm>

namespace tagscope {

Network::Network(NetworkSpec spec, Parameters parameters)
    : spec_(std::move(spec)),
      tags_(spec_.task, spec_.labels),
      parameters_(std::move(parameters)),
      words_(blueprint(0), spec_.lexicon, spec_.lookupSize),
      aggregator_(makeModule(aggregators(), spec_.settings.context, blueprint(words_.size()))),
      decoder_(makeModule(decoders(), spec_.settings.decoder, blueprint(words_.size()))) {
  parameters_.checkAllUsed();
}

Blueprint Network::blueprint(int wordSize) {
  return {spec_.settings, tags_, parameters_, spec_.lexicon.characterCount(), wordSize};
}

Features Network::features(const Batch& batch, const Tensor& rows, Dropout& drop) const {
  const Tensor e = drop(words_.forward(batch, rows));
  return {e, drop(aggregator_->forward(e, batch))};
}

Tensor Network::loss(const Batch& batch, const Tensor& rows, std::span<const int> tags, Dropout& drop) const {
  return decoder_->loss(features(batch, rows, drop), batch, tags, drop);
}

Prediction Network::predict(const EncodedText& encoded, const Tensor& table, const Progress& progress,
                            int batchTokens) const {
  const c10::NoGradGuard noGradients;
  const Text& text = *encoded.text;
  std::vector<Window> windows = windowsOf(text, spec_.settings, spec_.seed);
  std::ranges::stable_sort(windows, {}, &Window::tokens);  // Windows of one length keep every step's product full.

  std::vector<int> tags(text.tokenCount());
  Gates gates;
  Dropout none;
  double done = 0;
  for (const std::span<const Window> group : groupsOf(windows, batchTokens)) {
    progress.report(done / text.tokenCount(), "Tagging");
    const Batch batch(encoded, group);
    const Decoded decoded =
        decoder_->decode(features(batch, gatherRows(table, batch.lookups.values), none), batch, progress);
    for (int row = 0; row < batch.size(); ++row) tags[batch.tokens[row]] = decoded.tags[row];
    if (!decoded.gates.empty()) gates.tokens.resize(text.tokenCount());
    for (std::size_t row = 0; row < decoded.gates.size(); ++row) gates.tokens[batch.tokens[row]] = decoded.gates[row];
    done += batch.size();
  }
  if (!gates.tokens.empty()) gates.tags = tags_.names();
  return {tags_.decode(text, std::move(tags)), std::move(gates)};
}

}  // namespace tagscope
