#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/sha256.h"
#include "context/tagger.h"
#include "corpus/seen_text.h"
#include "nn/models/decoders/decoder.h"

namespace tagscope {

/// All that defines a network, apart from its weights.
struct NetworkSpec {
  Task task = Task::Ner;
  Settings settings;
  int seed = 0;
  std::vector<std::string> labels;  ///< For a token classifier, its tags as they are.
  int lookupSize = 0;               ///< Zero under a pretrained encoder.
  Lexicon lexicon;
  Fingerprints fingerprints;  ///< Of its train and dev splits, and as `fingerprintsOf` gives them.
  bool isClassifier = false;
  std::shared_ptr<const SeenText> seen;

  Windows windowsFor(const Text& text) const { return windowsOf(text, settings.window.rule(seed)); }
};

/// An encoder and a decoder.
class Network {
 public:
  static constexpr int kBatchTokens = 500;

  /// Fresh parameters need the training data.
  Network(NetworkSpec spec, Parameters parameters, const TrainingData* training, const Progress& progress = {});
  Network(const Network&) = delete;
  Network& operator=(const Network&) = delete;

  const NetworkSpec& spec() const { return spec_; }
  const TagSet& tags() const { return tags_; }
  const Weights& weights() const { return parameters_.all(); }
  /// All that training can change. They are the weights themselves, but for a copy of a vocabulary's trained rows.
  Weights trainedWeights() const;
  void setTrainedWeights(const Weights& trained) const;
  const Parameters& parameters() const { return parameters_; }
  /// Empty unless its encoder's files left something open.
  std::string note() const { return extras().contains(kNoteExtra) ? extras().at(kNoteExtra) : ""; }
  const Extras& extras() const { return parameters_.extras(); }
  const Encoder& encoder() const { return *encoder_; }
  const ParameterGroups& groups() const { return parameters_.groups(); }

  /// For a text that will be read many times in these windows.
  EncodedText prepare(const Text& text, const Windows& windows, const Progress& progress) const;
  /// `tags` has one tag for each of the batch's targets.
  Tensor loss(const Batch& batch, Pass& pass, std::span<const int> tags) const;

  Prediction predict(const EncodedText& encoded, Windows windows, const Progress& progress,
                     int batchTokens = kBatchTokens, bool withProbabilities = true) const;

  /// The tags of a span's sentence in one window, and the span's probability.
  struct Probe {
    std::vector<int> tags;
    double probability = 0;
  };
  std::vector<Probe> probe(const EncodedText& encoded, Windows windows, const SpanQuery& span,
                           const Progress& progress) const;

 private:
  Decoded decode(const Batch& batch, const Progress& progress) const;
  /// The spans that a decoder's tags spell, in its rows.
  Tagging spansIn(const Batch& batch, const Decoded& decoded) const;
  Features targetFeatures(const Batch& batch, Pass& pass) const;

  NetworkSpec spec_;
  TagSet tags_;
  Parameters parameters_;

  std::unique_ptr<Encoder> encoder_;
  std::unique_ptr<Decoder> decoder_;
};

}  // namespace tagscope
