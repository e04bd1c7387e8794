#pragma once

#include <optional>

#include "base/json_fwd.h"
#include "base/sha256.h"
#include "net/hub.h"
#include "nn/pretrained/bert.h"

namespace tagscope {

/// Among the extras of a token classifier for which `readWordsAsListed` made a difference.
inline constexpr const char* kBareWordsExtra = "encoder.bare-words";

std::string configText(ModelSource& source, const Progress& progress);
/// Needs config.json alone, so that an unusable model is refused before a long download.
BertConfig readBertConfig(ModelSource& source, const Progress& progress);

/// The files of an encoder, in a folder or downloaded from the hub.
class PretrainedFiles {
 public:
  /// A saved model that was made from vocab.txt asks `fromList`, and so reads the files that it read then.
  PretrainedFiles(ModelSource source, const Progress& progress, bool fromList = false);

  /// For a token classifier: words are cut as transformers cuts a list of them, which is how it was trained. Returns
  /// whether that differs from running text. It does for ModernBERT, whose tokenizer adds no space before a word.
  bool readWordsAsListed();

  const ModelSource& source() const { return source_; }
  const BertTexts& texts() const { return texts_; }
  /// For the user, if the files left something open. Else empty.
  const std::string& note() const { return note_; }
  std::string weightsPlace() const;
  /// Under the names that `Bert` asks for.
  Weights encoderWeights() const;
  /// A token classifier's `weight` and `bias`.
  Weights classifierWeights() const;
  /// A checksum of all that the states depend on.
  std::string fingerprint() const;
  /// Changes when the files do, and is quick.
  std::string stamp() const;

 private:
  void findWeights(const Progress& progress);
  void readTokenizer(bool isCached, const Progress& progress);
  /// `options` is tokenizer_config.json.
  void readOlderFiles(nlohmann::json options, const std::function<std::string(const char*)>& ifAtHand,
                      const Progress& progress);
  void readList(const Progress& progress);
  Sha256 digestOfTexts() const;
  Weights read(const std::function<std::string(const std::string&)>& rename) const;

  ModelSource source_;
  BertTexts texts_;
  std::string note_;
  std::optional<bool> addsSpace_;               ///< As tokenizer_config.json says.
  std::vector<std::filesystem::path> weights_;  ///< One file, or its shards.
};

struct FrozenBert {
  Bert bert;
  std::string fingerprint;
};

/// Runs that use the same encoder at once share it, and the last one stays loaded for the next use.
std::shared_ptr<const FrozenBert> frozenBert(const PretrainedFiles& files, c10::Device device,
                                             Precision precision = Precision::Fp32);

}  // namespace tagscope
