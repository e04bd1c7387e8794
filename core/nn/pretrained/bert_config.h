#pragma once

#include "nn/pretrained/tokenizers/tokenizer.h"

namespace tagscope {

class Stack;
struct StackParts;

/// What config.json says about an encoder.
struct BertConfig {
  int vocabulary = 0;
  int size = 0;
  int embeddingSize = 0;  ///< A family may leave it at 0, for the same.
  int layers = 0;
  int heads = 0;
  int innerSize = 0;
  int positions = 0;
  int firstPosition = 0;
  int segments = 0;  ///< DistilBERT has none.
  double epsilon = 1e-12;
  std::string activation;
  std::vector<std::string> tags;                                       ///< Empty unless it is a token classifier.
  std::function<std::unique_ptr<Stack>(const StackParts&)> makeStack;  ///< A family may leave it out, for BERT's.

  /// Throws an InputError that names `file`, for any other architecture too.
  static BertConfig parse(const std::string& text, const std::string& file);
};

/// Takes either config. Throws an InputError if it names a tokenizer that does more than its files say.
void checkTokenizerClass(const std::string& text, const std::string& file);
/// tokenizer.json, with the case and the accents that tokenizer_config.json asks for, as transformers has them.
std::string withListOptions(const std::string& description, const std::string& config);
/// From tokenizer_config.json, which may be empty.
Tokenizer::ListOptions parseTokenizerOptions(const std::string& text, const std::string& file);
/// Turns tokenizer.json into one piece a line, as model format 1 did.
std::string vocabularyFromJson(const std::string& text, const std::string& file);

}  // namespace tagscope
