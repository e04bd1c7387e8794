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
  Blueprint blueprint{spec_.settings, spec_.labels,     tags_,    spec_.lexicon,
                      parameters_,    spec_.lookupSize, training, progress};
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

Tensor Network::loss(const Batch& batch, Pass& pass, const Tagging& gold) const {
  const Targets& targets = batch.targets;
  Tagging inRows{gold.labels};
  for (int sentence = 0; sentence < targets.sentences.count(); ++sentence) {
    const Range rows = targets.sentences[sentence];
    const int first = targets.tokens[rows.begin];
    for (const Span& span : spansWithin(gold.spans, {first, first + rows.size()}))
      inRows.spans.push_back(span.shifted(rows.begin - first, span.label));
  }
  return decoder_->loss(targetFeatures(batch, pass), targets, inRows, pass.drop);
}

Decoded Network::decode(const Batch& batch, const Progress& progress) const {
  Dropout none;
  Pass pass{none};
  return decoder_->decode(targetFeatures(batch, pass), batch.targets, {progress.stop});
}

Prediction Network::predict(const EncodedText& encoded, Windows windows, const Progress& progress, int batchTokens,
                            bool withProbabilities) const {
  const Text& text = *encoded.text;
  checkTargets(text, windows);
  std::ranges::stable_sort(windows, {}, &Window::tokens);  // Windows of one length keep every step's product full.
  const std::vector<std::span<const Window>> groups = groupsOf(windows, batchTokens);
  std::vector<Prediction> found(groups.size());
  Gates gates;
  std::once_flag hasGates;
  const auto tagGroup = [&](int group) {
    const Batch batch(encoded, groups[group]);
    const Decoded decoded = decode(batch, progress);
    const std::vector<int>& tokens = batch.targets.tokens;
    Prediction& own = found[group] = {{decoded.tagging.labels}};
    for (const Span& span : decoded.tagging.spans) {
      own.tagging.spans.push_back(span.shifted(tokens[span.begin] - span.begin, span.label));
      if (withProbabilities)
        own.probabilities.push_back(
            static_cast<float>(decoded.probabilityOf(span.tokens(), own.tagging.labels[span.label])));
    }
    own.sortSpans();
    if (!decoded.gates.empty())
      std::call_once(hasGates, [&] { gates = {tags_.names(), std::vector<Gate>(text.tokenCount())}; });
    for (std::size_t row = 0; row < decoded.gates.size(); ++row) gates.tokens[tokens[row]] = decoded.gates[row];
  };
  ComputeScope::share(static_cast<int>(groups.size()), tagGroup, progress, "tagging");

  Prediction prediction{.gates = std::move(gates)};
  for (const Prediction& part : found) prediction.append(part, {0, text.tokenCount()}, 0);
  prediction.sortSpans();
  Vocabulary inTextOrder;  // So that their numbers do not depend on the batches.
  prediction.renumber(inTextOrder);
  return prediction;
}

std::vector<Reading> Network::probe(const EncodedText& encoded, Windows windows, const SpanQuery& span,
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
  std::vector<Reading> readings(windows.size());
  const auto probeGroup = [&](int group) {
    const Batch batch(encoded, groups[group]);
    const Decoded decoded = decode(batch, progress);
    for (int window = 0; window < batch.windows.count(); ++window) {
      Reading& reading = readings[groups[group].data() - windows.data() + window];
      const int shift = batch.targets.windows[window].end - tokens.end;
      reading.tagging.labels = decoded.tagging.labels;
      for (const Span& found : spansWithin(decoded.tagging.spans, {tokens.begin + shift, tokens.end + shift}))
        reading.tagging.spans.push_back(found.shifted(-shift, found.label));
      for (const std::string& label : span.labels)
        reading.probability += decoded.probabilityOf({span.tokens.begin + shift, span.tokens.end + shift}, label);
    }
  };

  ComputeScope::share(static_cast<int>(groups.size()), probeGroup, progress, "explaining");
  return readings;
}

}  // namespace tagscope
