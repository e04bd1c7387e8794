#pragma once

// With the headers training.h, pretraining.h and estimate.h, this is all that the rest of Tagscope sees of nn/.

#include <array>
#include <map>
#include <memory>
#include <string>

#include "base/progress.h"
#include "base/sha256.h"
#include "context/tagger.h"
#include "corpus/corpus.h"
#include "corpus/label_map.h"
#include "corpus/seen_text.h"
#include "settings/execution.h"
#include "settings/system.h"

namespace tagscope {

class Network;
class VectorIndex;

/// In a saved model's folder: a copy of its file of word vectors, which is too large to be among its `ModelFiles`.
inline constexpr const char* kVectorsCopy = "word-vectors";
struct EncodedText;

/// A model's bytes, by file name.
using ModelFiles = std::map<std::string, std::string>;
inline constexpr std::array kModelFileNames{"config.json", "vocabulary.json", "model.safetensors", "extras.json",
                                            SeenText::kFile};

/// Lists the checksums of the other files in config.json.
ModelFiles withChecksums(ModelFiles files);

/// The key in the config.json of a token classifier that names the file with its `SeenText`.
inline constexpr const char* kSeenTextKey = "tagscope_seen_text";
/// Nothing unless the checkpoint is one that Tagscope fine-tuned.
std::shared_ptr<const SeenText> seenTextOfCheckpoint(const std::string& name, const Progress& progress);

/// A trained network of ours, or a token classifier.
class Model : public Tagger {
 public:
  Model(std::shared_ptr<const Network> network, Execution execution)
      : network_(std::move(network)), execution_(std::move(execution)) {}

  /// Throws an InputError that names the file, within `folder`, that is damaged or does not match the others.
  /// `windows` are options that replace its own way of choosing windows.
  static Model fromFiles(const ModelFiles& files, const std::string& folder, const Execution& execution = {},
                         const OptionValues& windows = {}, const Progress& progress = {});
  /// An encoder with its own classifier, from a folder or the hub. Its tags, once mapped, must suit the
  /// corpus.
  static Model fromTokenClassifier(const std::string& name, const Corpus& corpus, const LabelMap& map,
                                   const OptionValues& windows, const Execution& execution = {},
                                   const Progress& progress = {}, int seed = 1);
  /// By its tags. Chunks pass for entities, which are tagged alike.
  static Task taskOfClassifier(const std::string& name, const Progress& progress = {});
  ModelFiles files() const;
  /// As a token classifier of transformers. Throws an InputError unless it would give the same tags there.
  ModelFiles filesForTransformers() const;

  Task task() const;
  const Settings& settings() const;
  /// Without a name.
  System system() const;
  int seed() const;
  /// Empty unless its vectors are gone, or its encoder's files left something open.
  std::string note() const;
  /// Of what it was made from. Models of releases up to 0.2 have none.
  const Fingerprints& fingerprints() const;

  /// Null for an outside checkpoint, and for the models of releases up to 0.3.
  const SeenText* seenText() const;

  /// Words that the model has not met get their vectors from its vector file, if that is still there.
  Prediction tagWindows(const Text& text, const Windows& windows, const Progress& progress) const override;
  std::vector<Reading> readIn(const Text& text, const Windows& windows, const SpanQuery& span,
                              const Progress& progress) const override;
  /// In the model's own windows.
  Prediction tag(const Text& text, const Progress& progress = {}) const;

  /// For a model that will tag many texts: it reads its vector file now, and never again.
  void indexVectors(const Progress& progress = {});
  /// For the corpus that it was trained on, all of whose vectors it has.
  void ignoreVectorFile() { readsVectorFile_ = false; }

 private:
  std::string vectorFile() const;
  bool hasVectorFile() const;
  EncodedText encode(const Text& text, const Progress& progress) const;

  std::shared_ptr<const Network> network_;
  Execution execution_;
  std::string ownVectors_;  ///< The copy in its folder, if it has one.
  bool readsVectorFile_ = true;
  std::shared_ptr<const VectorIndex> vectors_;
};

/// Downloads them if need be. Of the files that the settings name, by option: the vectors, the encoder and the language
/// model.
Fingerprints fingerprintsOf(const Settings& settings, const Progress& progress = {});

/// Throws an InputError if the device is unknown or absent.
void checkExecution(const Execution& execution);
/// Whether this build could train on a GPU, on a machine that has one.
bool isBuiltWithCuda();

}  // namespace tagscope
