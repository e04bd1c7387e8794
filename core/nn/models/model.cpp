#include "nn/models/model.h"

#include <ATen/Context.h>

#include "base/strings.h"
#include "nn/compute/compute_scope.h"
#include "nn/models/network.h"
#include "nn/pretrained/character_model.h"
#include "nn/pretrained/pretrained_files.h"

namespace tagscope {

Task Model::task() const { return network_->spec().task; }
const Settings& Model::settings() const { return network_->spec().settings; }
System Model::system() const {
  return network_->spec().isClassifier ? System{.kind = System::Classifier{settings()}} : System{.kind = settings()};
}

std::string Model::note() const {
  if (std::error_code ignored; vectorFile().empty() || std::filesystem::exists(vectorFile(), ignored))
    return network_->note();
  return fmt::format("{} is gone, so words that the model has not met get no vectors, and are tagged less well",
                     vectorFile());
}

int Model::seed() const { return network_->spec().seed; }
const Fingerprints& Model::fingerprints() const { return network_->spec().fingerprints; }

const SeenText* Model::seenText() const { return network_->spec().seen.get(); }

std::string Model::vectorFile() const { return ownVectors_.empty() ? settings().model.vectors() : ownVectors_; }

bool Model::hasVectorFile() const {
  std::error_code error;
  if (!readsVectorFile_ || !std::filesystem::is_regular_file(vectorFile(), error)) return false;
  if (fingerprints().contains("vectors") && fingerprints().at("vectors") != sha256OfFile(vectorFile()))
    throw InputError({vectorFile()},
                     "has changed since this model was trained with it; put the old file back, or train again");
  return true;
}

void Model::indexVectors(const Progress& progress) {
  if (hasVectorFile()) vectors_ = std::make_shared<VectorIndex>(vectorFile(), progress);
}

Prediction Model::tag(const Text& text, const Progress& progress) const {
  return tagWindows(text, network_->spec().windowsFor(text), progress);
}

EncodedText Model::encode(const Text& text, const Progress& progress) const {
  const NetworkSpec& spec = network_->spec();

  Vocabulary missing;
  if (vectors_ || hasVectorFile()) spec.lexicon.addMissingKeys(text, missing);
  if (missing.size() == 0) return spec.lexicon.encode(text, settings().model.stem());

  const WordVectors vectors = vectors_ ? vectors_->find(missing) : readVectors(vectorFile(), missing, progress);
  if (vectors.dimensions != spec.lookupSize) {
    throw InputError({vectorFile()}, fmt::format("has {} dimensions now, but had {} when the model was trained",
                                                 vectors.dimensions, spec.lookupSize));
  }
  Lexicon lexicon = spec.lexicon;
  lexicon.addWordsWithVectors(text, vectors);
  EncodedText encoded = lexicon.encode(text, settings().model.stem());
  for (int word = spec.lexicon.words().size(); word < lexicon.words().size(); ++word) {
    const auto vector = vectors.row(vectors.words.find(lexicon.words()[word]));
    encoded.newVectors.emplace_back(vector.begin(), vector.end());
  }
  return encoded;
}

Prediction Model::tagWindows(const Text& text, const Windows& windows, const Progress& progress) const {
  const ComputeScope scope(execution_);

  return network_->predict(encode(text, progress), windows, progress);
}

std::vector<Reading> Model::readIn(const Text& text, const Windows& windows, const SpanQuery& span,
                                   const Progress& progress) const {
  const ComputeScope scope(execution_);
  // Only the sentences that are read are encoded, as a text of their own.
  Text part;
  std::map<int, int> numbers;
  Windows renumbered = windows;
  for (Window& window : renumbered) {
    for (int& sentence : window.sentences) {
      const auto [entry, isNew] = numbers.try_emplace(sentence, part.sentenceCount());
      for (int i = text.tokensOf(sentence).begin; isNew && i < text.tokensOf(sentence).end; ++i)
        part.addToken(text.token(i));
      part.endSentence();
      sentence = entry->second;
    }
  }
  part.endDocument();
  const int sentence = text.sentenceOf(span.tokens.begin);
  const Range tokens = text.tokensOf(sentence);
  const int shift = part.tokensOf(numbers.at(sentence)).begin - tokens.begin;
  std::vector<Reading> readings =
      network_->probe(encode(part, progress), std::move(renumbered),
                      {{span.tokens.begin + shift, span.tokens.end + shift}, span.labels}, progress);
  for (Reading& reading : readings) {
    for (Span& found : reading.tagging.spans) found = found.shifted(-shift, found.label);
    reading.found = readingOf({reading.tagging}, tokens, span).found;
    reading.probability = std::min(reading.probability, 1.0);
  }
  return readings;
}

Fingerprints fingerprintsOf(const Settings& settings, const Progress& progress) {
  Fingerprints found;
  if (!settings.model.vectors().empty()) found["vectors"] = sha256OfFile(settings.model.vectors());
  if (settings.model.hasEncoder())
    found["encoder"] = PretrainedFiles(ModelSource(settings.model.encoder()), progress).fingerprint();
  if (!settings.model.languageModel().empty())
    found["language-model"] =
        sha256OfFile(std::filesystem::path(settings.model.languageModel()) / CharacterModel::kWeightsFile);
  return found;
}

void checkExecution(const Execution& execution) { deviceOf(execution); }

bool isBuiltWithCuda() { return at::Context::hasCUDART(); }

}  // namespace tagscope
