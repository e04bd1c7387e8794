#include "nn/models/network.h"

#include "nn/compute/compute_scope.h"
#include "nn/models/encoders/encoder.h"

namespace tagscope {

Network::Network(NetworkSpec spec, Parameters parameters, const TrainingData* training, const Progress& progress)
    : spec_(std::move(spec)),
      tags_(spec_.isClassifier                     ? TagSet::asGiven(spec_.task, spec_.labels)
            : spec_.settings.model.tags() == "bio" ? TagSet::unconstrained(spec_.task, spec_.labels)
                                                   : TagSet(spec_.task, spec_.labels)),
      parameters_(std::move(parameters)) {
  Blueprint blueprint{spec_.settings, tags_, spec_.lexicon, parameters_, spec_.lookupSize, training, progress};
  encoder_ = makeModule(architectures(), spec_.settings.model.architecture(), blueprint);
  blueprint.wordSize = encoder_->wordSize();
  blueprint.stateSize = encoder_->ownStateSize() > 0 ? encoder_->ownStateSize() : 2 * spec_.settings.model.hidden();
  decoder_ = makeModule(decoders(), spec_.settings.model.decoder(), blueprint);
  parameters_.checkAllUsed();
}

Weights Network::trainedWeights() const {
  Weights all = weights();
  for (auto& [name, tensor] : all) {
    if (!groups().trainedRows.empty() && tensor.is_same(groups().sparseTable))
      tensor = gatherRows(tensor, groups().trainedRows);
  }
  return all;
}

void Network::setTrainedWeights(const Weights& trained) const {
  for (const auto& [name, tensor] : weights()) {
    if (!groups().trainedRows.empty() && tensor.is_same(groups().sparseTable)) {
      tensor.index_copy_(0, indexTensor(groups().trainedRows, tensor), trained.at(name));
    } else {
      tensor.detach().copy_(trained.at(name).detach());
    }
  }
}

EncodedText Network::prepare(const Text& text, const Windows& windows, const Progress& progress) const {
  EncodedText encoded = spec_.lexicon.encode(text, spec_.settings.model.stem());
  encoder_->prepare(encoded, windows, progress);
  return encoded;
}

Features Network::targetFeatures(const Batch& batch, Pass& pass) const {
  Features all = encoder_->forward(batch, pass);
  if (batch.targets.size() == batch.size()) return all;
  return {gatherRows(all.e, batch.targets.rows), gatherRows(all.h, batch.targets.rows)};
}

Tensor Network::loss(const Batch& batch, Pass& pass, std::span<const int> tags) const {
  return decoder_->loss(targetFeatures(batch, pass), batch.targets, tags, pass.drop);
}

Decoded Network::decode(const Batch& batch, const Progress& progress) const {
  Dropout none;
  Pass pass{none};
  return decoder_->decode(targetFeatures(batch, pass), batch.targets, {progress.stop});
}

Tagging Network::spansIn(const Batch& batch, const Decoded& decoded) const {
  Text rows;
  for (int sentence = 0; sentence < batch.targets.sentences.count(); ++sentence) {
    for (int i = 0; i < batch.targets.sentences[sentence].size(); ++i) rows.addToken({});
    rows.endSentence();
  }
  return tags_.decode(rows, decoded.tags);
}

Prediction Network::predict(const EncodedText& encoded, Windows windows, const Progress& progress, int batchTokens,
                            bool withProbabilities) const {
  const Text& text = *encoded.text;
  checkTargets(text, windows);
  std::ranges::stable_sort(windows, {}, &Window::tokens);  // Windows of one length keep every step's product full.
  const std::vector<std::span<const Window>> groups = groupsOf(windows, batchTokens);
  std::vector<int> tags(text.tokenCount());
  std::vector<float> probabilityAt(withProbabilities ? tags.size() : 0);  // By a span's first token.
  Gates gates;
  std::once_flag hasGates;
  const auto tagGroup = [&](int group) {
    const Batch batch(encoded, groups[group]);
    const Decoded decoded = decode(batch, progress);
    const std::vector<int>& tokens = batch.targets.tokens;
    for (std::size_t row = 0; row < tokens.size(); ++row) tags[tokens[row]] = decoded.tags[row];
    for (const Span& span : withProbabilities ? spansIn(batch, decoded).spans : Spans())
      probabilityAt[tokens[span.begin]] = static_cast<float>(
          decoded.probabilityOf(span.begin, std::span(decoded.tags).subspan(span.begin, span.size())));
    if (!decoded.gates.empty())
      std::call_once(hasGates, [&] { gates = {tags_.names(), std::vector<Gate>(tags.size())}; });
    for (std::size_t row = 0; row < decoded.gates.size(); ++row) gates.tokens[tokens[row]] = decoded.gates[row];
  };
  ComputeScope::share(static_cast<int>(groups.size()), tagGroup, progress, "tagging");
  Prediction prediction{tags_.decode(text, std::move(tags)), std::move(gates)};
  for (std::size_t i = 0; withProbabilities && i < prediction.tagging.spans.size(); ++i)
    prediction.probabilities.push_back(probabilityAt[prediction.tagging.spans[i].begin]);
  return prediction;
}

std::vector<Network::Probe> Network::probe(const EncodedText& encoded, Windows windows, const SpanQuery& span,
                                           const Progress& progress) const {
  const Text& text = *encoded.text;
  const int sentence = text.sentenceOf(span.tokens.begin);
  const Range tokens = text.tokensOf(sentence);
  for (Window& window : windows) {  // Nothing after the sentence needs decoding, and seldom anything before.
    const auto position = static_cast<int>(std::ranges::find(window.sentences, sentence) - window.sentences.begin());
    window = Window(text, window.sentences, {decoder_->readsHistory() ? window.targets.begin : position, position + 1});
  }
  constexpr int kProbeTokens = 4000;  // The windows share most words, which a batch reads once.
  const std::vector<std::span<const Window>> groups = groupsOf(windows, kProbeTokens);
  std::vector<Probe> probes(windows.size());
  const auto probeGroup = [&](int group) {
    const Batch batch(encoded, groups[group]);
    const Decoded decoded = decode(batch, progress);
    const Tagging found = spansIn(batch, decoded);
    for (int window = 0; window < batch.windows.count(); ++window) {
      Probe& probe = probes[groups[group].data() - windows.data() + window];
      const int end = batch.targets.windows[window].end, first = end - (tokens.end - span.tokens.begin),
                length = span.tokens.size();
      probe.tags.assign(decoded.tags.begin() + end - tokens.size(), decoded.tags.begin() + end);
      for (const std::string& label : span.labels) {
        // A checkpoint may have spelled it in a way of its own.
        const auto own = decoded.tags.begin() + first;
        const bool isFound = containsSpan(found.spans, {first, first + length, found.labels.find(label)});
        const std::vector<int> tags = isFound ? std::vector(own, own + length) : tags_.spell(label, length);
        if (!tags.empty()) probe.probability += decoded.probabilityOf(first, tags);
      }
    }
  };
  ComputeScope::share(static_cast<int>(groups.size()), probeGroup, progress, "explaining");
  return probes;
}

}  // namespace tagscope
