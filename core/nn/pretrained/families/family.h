#pragma once

#include <map>

#include "base/json_fwd.h"
#include "nn/pretrained/bert_config.h"

namespace tagscope {

/// Encoders whose checkpoints are laid out alike. Each has a file in this folder.
struct EncoderFamily {
  using Renames = std::vector<std::pair<std::string_view, std::string_view>>;

  std::map<std::string, std::string> classes;  ///< By `model_type`, how the names of its classes start in transformers.
  std::vector<std::string> tokenizers;         ///< Their classes, without "Fast".
  std::string prefix;                          ///< Of the weights, in a checkpoint with a head.
  Renames renames;                             ///< From parts of its weights' names to ours. Each must work both ways.
  BertConfig (*readConfig)(const nlohmann::json& config) = nullptr;

  /// Empty for a weight that the encoder does not use, such as the pooler's.
  std::string ourName(std::string name) const;
  /// In a token classifier.
  std::string theirName(std::string name) const;
};

EncoderFamily bertFamily();
EncoderFamily debertaFamily();
EncoderFamily distilBertFamily();
EncoderFamily electraFamily();
EncoderFamily modernBertFamily();
EncoderFamily robertaFamily();

inline const std::vector<EncoderFamily>& encoderFamilies() {
  static const std::vector all{bertFamily(),    debertaFamily(),    distilBertFamily(),
                               electraFamily(), modernBertFamily(), robertaFamily()};
  return all;
}

/// Throws an InputError for a model that is built otherwise than those that we know.
const EncoderFamily& familyOf(const std::string& text);
/// Throws an InputError if it is missing or absurd.
int countIn(const nlohmann::json& config, const char* key, int least = 1);

}  // namespace tagscope
