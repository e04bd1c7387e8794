#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "base/files.h"
#include "base/progress.h"
#include "corpus/corpus.h"
#include "corpus/io/vectors.h"
#include "nn/input/casing.h"

namespace tagscope {

/// A row of features for each token of each window, since a token's row depends on the window.
struct FrozenRows {
  std::vector<MappedFile> files;
  std::unordered_map<int, const char*> windows;  ///< Their first rows, by the first token that they target.
};

/// A text as a model sees it.
struct EncodedText {
  /// The row of the token itself, and not of a bigram.
  int rowOf(int token) const { return rows[static_cast<std::size_t>(token) * slots]; }
  const Text* text = nullptr;
  int slots = 1;  ///< Rows of the lookup a token: in CWS its own and its two bigrams'.
  std::vector<int> rows;
  std::vector<std::vector<float>> newVectors;  ///< For the rows after the lookup's own, of words that it has not met.
  std::vector<std::vector<int>> spellings;     ///< By type.
  std::vector<int> foldedTypes;                ///< By type; equal for types that are equal after case folding.
  std::vector<int> stems;                      ///< By type; equal for types that begin alike.
  std::vector<Casing> casings;                 ///< By type.
  std::optional<FrozenRows> frozenRows;        ///< If the encoder has worked them out ahead.
};

/// Which row of the lookup a word has, and which number a character.
class Lexicon {
 public:
  /// The first rows stand for an unknown word and an unknown bigram, and the first character for an unknown one.
  static constexpr int kUnknownRows = 2;

  Lexicon(Task task, Vocabulary words, Vocabulary alphabet)
      : task_(task), words_(std::move(words)), alphabet_(std::move(alphabet)) {}
  /// Words that occur twice in train, and the corpus's words that have a vector.
  Lexicon(const Corpus& corpus, const WordVectors& vectors);

  const Vocabulary& words() const { return words_; }
  const Vocabulary& alphabet() const { return alphabet_; }
  int rowCount() const { return kUnknownRows + words_.size(); }
  int characterCount() const { return 1 + alphabet_.size(); }
  int slots() const { return task_ == Task::Cws ? 3 : 1; }

  /// The keys under which a vector file might have the words of a text that are not spelled out here.
  void addMissingKeys(const Text& text, Vocabulary& keys) const;
  /// Gives a new row to each word of the text that has a vector under a better key than any known one.
  void addWordsWithVectors(const Text& text, const WordVectors& vectors);

  /// Stems are the first `stemLength` characters after case folding, or with 0 all of them.
  EncodedText encode(const Text& text, int stemLength = 0) const;

 private:
  Task task_;
  Vocabulary words_;
  Vocabulary alphabet_;
};

}  // namespace tagscope
