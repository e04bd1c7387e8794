#include "corpus/copies.h"

#include <algorithm>
#include <unordered_map>

#include "base/strings.h"

namespace tagscope {

namespace {

/// FNV-1a of the tokens' letters, after case folding.
class LetterHash {
 public:
  explicit LetterHash(const Text& text) : text_(text), types_(mapped<std::string>(text.types().strings(), foldCase)) {}

  std::uint64_t of(Range tokens) const {
    constexpr std::uint64_t kOffsetBasis = 0xcbf29ce484222325, kPrime = 0x100000001b3;
    std::uint64_t hash = kOffsetBasis;
    for (int token = tokens.begin; token < tokens.end; ++token) {
      for (const unsigned char byte : types_[text_.typeOf(token)]) hash = (hash ^ byte) * kPrime;
    }
    return hash;
  }

 private:
  const Text& text_;
  std::vector<std::string> types_;
};

}  // namespace

std::vector<std::uint64_t> sentenceHashes(const Text& text) {
  const LetterHash hash(text);
  std::vector<std::uint64_t> hashes(text.sentenceCount());
  for (int sentence = 0; sentence < text.sentenceCount(); ++sentence)
    hashes[sentence] = hash.of(text.tokensOf(sentence));
  return hashes;
}

DistinctDocuments::DistinctDocuments(const Text& text) {
  const LetterHash hash(text);
  std::unordered_map<std::uint64_t, int> known;
  for (int document = 0; document < text.documentCount(); ++document) {
    const auto [entry, isNew] = known.try_emplace(hash.of(text.tokensOf(text.sentencesOf(document))), hashes.size());
    if (isNew) hashes.push_back(entry->first);
    numbers.push_back(entry->second);
  }
}

std::string nameOfDocument(const Text& text, int document) {
  const std::string& id = text.document(document).id;
  return id.empty() ? fmt::format("document {}", document + 1) : inQuotes(id);
}

std::string describeCopies(const Text& text) {
  const DistinctDocuments distinct(text);
  if (distinct.copies() == 0) return {};
  int first = 0;
  while (distinct.numbers[first] == first) ++first;
  return fmt::format("{} ({}{} repeats {})",
                     counted(distinct.copies(), "document is a copy of another", "documents are copies of others"),
                     distinct.copies() == 1 ? "" : "for example, ", nameOfDocument(text, first),
                     nameOfDocument(text, distinct.numbers[first]));
}

}  // namespace tagscope
