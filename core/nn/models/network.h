#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/sha256.h"
#include "context/tagger.h"
#include "corpus/seen_text.h"
#include "nn/input/tag_set.h"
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
  /// `gold` is that of the batch's whole text.
  Tensor loss(const Batch& batch, Pass& pass, const Tagging& gold) const;

  Prediction predict(const EncodedText& encoded, Windows windows, const Progress& progress,
                     int batchTokens = kBatchTokens, bool withProbabilities = true) const;

  /// For each window, what it finds in the span's sentence, and the span's probability.
  std::vector<Reading> probe

      (const EncodedText& encoded, Windows windows, const SpanQuery& span, const Progress& progress) const;

 private:
  Decoded decode(const Batch& batch, const Progress& progress) const;
  Features targetFeatures(const Batch& batch, Pass& pass) const;

  NetworkSpec spec_;
  TagSet tags_;
  Parameters parameters_;

  std::unique_ptr<Encoder> encoder_;
  std::unique_ptr<Decoder> decoder_;
};

}  // namespace tagscope
