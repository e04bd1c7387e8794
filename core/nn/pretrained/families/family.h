#pragma once

#include "base/json.h"
#include "nn/pretrained/bert_config.h"

namespace tagscope {

/// Encoders whose checkpoints are laid out alike. Each has a file in this folder.
struct EncoderFamily {
  using Renames = std::vector<std::pair<std::string_view, std::string_view>>;

  std::vector<std::string> types;       ///< `model_type` in config.json.
  std::vector<std::string> tokenizers;  ///< Their classes, without "Fast".
  std::string prefix;                   ///< Of the weights, in a checkpoint with a head.
  Renames renames;                      ///< From parts of its weights' names to those of `Bert`.
  BertConfig (*readConfig)(const nlohmann::json& config) = nullptr;
};

EncoderFamily bertFamily();
EncoderFamily distilBertFamily();
EncoderFamily robertaFamily();

inline const std::vector<EncoderFamily>& encoderFamilies() {
  static const std::vector all{bertFamily(), distilBertFamily(), robertaFamily()};
  return all;
}

/// Throws an InputError for a model that is built otherwise than those that we know.
const EncoderFamily& familyOf(const std::string& text);
/// Throws an InputError if it is missing or absurd.
int countIn(const nlohmann::json& config, const char* key, int least = 1);

}  // namespace tagscope
