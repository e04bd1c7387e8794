#pragma once

// The steps of a tokenizer, as tokenizer.json names them.

#include <functional>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/json.h"

namespace tagscope {

using Normalizer = std::function<std::string(std::string)>;
using PreTokenizer = std::function<std::vector<std::string>(const std::string&)>;

/// Cuts what the pre-tokenizer has left into the pieces of a vocabulary.
class PieceModel {
 public:
  virtual ~PieceModel() = default;
  virtual void addPieces(std::string_view part, std::vector<int>& ids) const = 0;

  /// Negative if there is no such piece.
  int idOf(std::string_view piece) const {
    const auto found = ids_.find(piece);
    return found == ids_.end() ? -1 : found->second;
  }
  int size() const { return size_; }
  int unknown() const { return unknown_; }

 protected:
  /// A piece that is listed twice keeps its last number.
  void addPiece(const std::string& piece, std::int64_t id);
  /// From an object of pieces and their numbers.
  void addVocabulary(const nlohmann::json& vocabulary);
  /// Throws an InputError if there is no such piece.
  void setUnknown(const std::string& piece);
  /// In bytes.
  std::size_t longestPiece() const { return longest_; }

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  std::unordered_map<std::string, int, Hash, std::equal_to<>> ids_;
  int size_ = 0;
  int unknown_ = 0;
  std::size_t longest_ = 0;
};

// Each takes its entry of tokenizer.json, and throws an InputError that names any part or setting that it lacks.
Normalizer makeNormalizer(const nlohmann::json& entry);
PreTokenizer makePreTokenizer(const nlohmann::json& entry);
std::unique_ptr<PieceModel> makeWordPieces(const nlohmann::json& entry);
std::unique_ptr<PieceModel> makeBytePairs(const nlohmann::json& entry);
std::unique_ptr<PieceModel> makeUnigram(const nlohmann::json& entry);

/// A key of our own for a byte-level pre-tokenizer: words get no space before them.
inline constexpr const char* kBareWordsKey = "tagscope_bare_words";

/// SentencePiece's table of replacements.
Normalizer makeCharacterMap(const std::string& base64);
/// The character that stands for each byte in a byte-level vocabulary.
std::string bytesAsCharacters(std::string_view bytes);

/// `what` is such as "the normalizer \"Nmt\"".
[[noreturn]] void refuseUnknownPart(const std::string& what);

/// A missing field and a null one are alike.
template <class Value>
Value fieldOr(const nlohmann::json& entry, const char* key, Value usual) {
  return entry.contains(key) && !entry.at(key).is_null() ? entry.at(key).get<Value>() : std::move(usual);
}

}  // namespace tagscope
