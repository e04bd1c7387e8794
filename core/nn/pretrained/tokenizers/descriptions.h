#pragma once

// The tokenizer.json that transformers would make of a tokenizer's older files.

#include "base/json_fwd.h"
#include "nn/pretrained/tokenizers/tokenizer.h"

namespace tagscope {

/// From vocab.txt.
nlohmann::json describeWordPieces(std::string_view vocabulary, const Tokenizer::ListOptions& options);
/// RoBERTa's, from vocab.json and merges.txt.
nlohmann::json describeBytePairs(nlohmann::json vocabulary, std::string_view merges);
/// DeBERTa's, from spm.model and tokenizer_config.json.
nlohmann::json describeSentencePieces(const std::string& model, const nlohmann::json& config);

/// From added_tokens.json. tokenizer_config.json and special_tokens_map.json say which of them are special.
void addTokens(const nlohmann::json& tokens, const nlohmann::json& config, nlohmann::json& description);
/// Whether vocab.txt has more capitals than its special pieces explain.
bool isCased(std::string_view vocabulary);

}  // namespace tagscope
