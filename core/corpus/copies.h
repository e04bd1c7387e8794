#pragma once

// Equal sentences and documents, whatever their letter case and however they are cut into tokens.

#include <cstdint>
#include <string>
#include <vector>

#include "corpus/corpus.h"

namespace tagscope {

/// Sentences with fewer tokens recur by chance, so two equal ones are no sign of a copy.
inline constexpr int kShortestCopiedSentence = 5;

/// Saved models hold these, so they never change.
std::vector<std::uint64_t> sentenceHashes(const Text& text);

/// A text's documents, with equal ones taken as one.
struct DistinctDocuments {
  explicit DistinctDocuments(const Text& text);

  int copies() const { return static_cast<int>(numbers.size() - hashes.size()); }

  std::vector<int> numbers;           ///< For each document. They count from 0, in the order in which they first come.
  std::vector<std::uint64_t> hashes;  ///< By those numbers.
};

/// Its id, or else "document 3".
std::string nameOfDocument(const Text& text, int document);
/// Such as "2 documents are copies of others", with an example. Empty if there is none.
std::string describeCopies(const Text& text);

}  // namespace tagscope
