#pragma once

#include "base/json_fwd.h"
#include "nn/pretrained/tokenizers/parts.h"

namespace tagscope {

/// A pretrained model's tokenizer, for text that is already in words.
class Tokenizer {
 public:
  /// What tokenizer_config.json says about a model that has only vocab.txt.
  struct ListOptions {
    bool lowerCase = true;
    bool stripAccents = true;
    bool splitChinese = true;
    std::string unknown = "[UNK]";
    std::string start = "[CLS]";
    std::string end = "[SEP]";
  };

  /// From tokenizer.json. Throws an InputError that names any part that it does not know.
  explicit Tokenizer(const nlohmann::json& description);
  /// BERT's, from one piece a line.
  static Tokenizer fromList(std::string_view vocabulary, const ListOptions& options);

  /// Never empty: a word of invisible characters alone is the unknown piece.
  std::vector<int> split(std::string_view word) const;

  int size() const { return size_; }
  int start() const { return start_; }
  int end() const { return end_; }

 private:
  struct AddedToken {
    std::string text;
    int id = 0;
    bool isWord = false;  ///< It counts only between characters that are no part of a word.
    bool takesSpaceBefore = false;
    bool takesSpaceAfter = false;
  };

  void readAddedTokens(const nlohmann::json& tokens);
  void readEnds(const nlohmann::json& processor);
  /// Adds the tokens that are found, and calls `rest` for the text between them.
  static void splitAtAdded(std::string_view text, const std::vector<AddedToken>& tokens, std::vector<int>& ids,
                           const std::function<void(std::string_view)>& rest);

  Normalizer normalize_;
  PreTokenizer preTokenize_;
  std::shared_ptr<const PieceModel> model_;
  std::vector<AddedToken> asWritten_;  ///< Both have the longest first.
  std::vector<AddedToken> normalized_;
  int size_ = 0;
  int start_ = -1;
  int end_ = -1;
};

}  // namespace tagscope
