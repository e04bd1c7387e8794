#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "corpus/corpus.h"

namespace tagscope {

/// A run of letters, of digits or of one other character, or an address. No token's edge lies within one.
struct WordPiece {
  Range bytes;
  /// "a" for letters, "x" for one letter, "0" for digits, or else the character, twice if it repeats.
  std::string kind;

  bool isWordy() const { return kind == "a" || kind == "x" || kind == "0"; }
};

/// A handle or a hashtag is one shape, whatever its name, and "a-a-a" is "a-a" with one repeat.
struct WordShape {
  std::string name;
  int repeats = 0;

  explicit WordShape(std::span<const WordPiece> pieces);
};

std::string withStraightQuotes(std::string_view text);

std::vector<WordPiece> piecesOfWord(std::string_view text, Range word);
inline std::vector<WordPiece> piecesOfWord(std::string_view word) {
  return piecesOfWord(word, {0, static_cast<int>(word.size())});
}

/// Whether Unicode's rules keep them whole, as they do 3.50 and can't.
bool isOneByUnicode(std::span<const WordPiece> pieces);

}  // namespace tagscope
