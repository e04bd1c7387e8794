#include <algorithm>
#include <map>
#include <queue>

#include "base/range.h"
#include "base/strings.h"
#include "nn/pretrained/tokenizers/parts.h"

namespace tagscope {
namespace {

/// Starts from characters, and merges neighbours in the order in which the merges were learnt.
class BytePairs : public PieceModel {
 public:
  explicit BytePairs(const nlohmann::json& entry)
      : takesWholeWords_(fieldOr(entry, "ignore_merges", false)),
        fallsBackOnBytes_(fieldOr(entry, "byte_fallback", false)),
        fusesUnknown_(fieldOr(entry, "fuse_unk", false)) {
    for (const char* setting : {"dropout", "continuing_subword_prefix", "end_of_word_suffix"}) {
      const nlohmann::json value = entry.value(setting, nlohmann::json());
      if (!value.is_null() && value != nlohmann::json("") && value != false && value != 0)
        refuseUnknownPart("BPE with " + inQuotes(setting));
    }
    addVocabulary(entry.at("vocab"));
    hasUnknown_ = !fieldOr<std::string>(entry, "unk_token", "").empty();
    if (hasUnknown_ || idOf("<unk>") >= 0) setUnknown(hasUnknown_ ? entry.at("unk_token") : "<unk>");
    for (const nlohmann::json& merge : entry.at("merges")) {
      const std::string joined = merge.is_string() ? merge.get<std::string>() : "";
      const std::string left = merge.is_string() ? joined.substr(0, joined.find(' ')) : merge.at(0).get<std::string>();
      const std::string right =
          merge.is_string() ? joined.substr(joined.find(' ') + 1) : merge.at(1).get<std::string>();
      if (std::min({idOf(left), idOf(right), idOf(left + right)}) < 0)
        throw InputError(
            fmt::format("the merge of {} and {} is not in the vocabulary", inQuotes(left), inQuotes(right)));
      merges_[{idOf(left), idOf(right)}] = {static_cast<int>(merges_.size()), idOf(left + right)};
    }
  }

  void addPieces(std::string_view part, std::vector<int>& ids) const override {
    if (takesWholeWords_ && idOf(part) >= 0) return ids.push_back(idOf(part));
    std::map<int, int> pieces;  // By their place.
    for (const int id : piecesOfCharacters(part)) pieces.emplace(pieces.size(), id);
    const auto mergeAt = [&](auto left) {
      const bool hasPair = left != pieces.end() && std::next(left) != pieces.end();
      return hasPair ? merges_.find({left->second, std::next(left)->second}) : merges_.end();
    };
    std::priority_queue<std::pair<int, int>, std::vector<std::pair<int, int>>, std::greater<>>
        waiting;  // Rank and place.
    const auto consider = [&](auto left) {
      if (const auto merge = mergeAt(left); merge != merges_.end()) waiting.emplace(merge->second.rank, left->first);
    };
    for (auto piece = pieces.begin(); piece != pieces.end(); ++piece) consider(piece);
    while (!waiting.empty()) {
      const auto [rank, place] = waiting.top();
      waiting.pop();
      const auto left = pieces.find(place);
      const auto merge = mergeAt(left);
      if (merge == merges_.end() || merge->second.rank != rank) continue;  // An earlier merge has taken one of the two.
      left->second = merge->second.result;
      pieces.erase(std::next(left));
      consider(left);
      if (left != pieces.begin()) consider(std::prev(left));
    }
    for (const auto& [place, id] : pieces) ids.push_back(id);
  }

 private:
  struct Merge {
    int rank = 0;
    int result = 0;
  };

  std::vector<int> piecesOfCharacters(std::string_view part) const {
    std::vector<int> ids;
    bool followsUnknown = false;
    for (const std::string_view character : characters(part)) {
      std::vector<int> own{idOf(character)};
      if (own[0] < 0 && fallsBackOnBytes_)
        own = mapped<int>(character, [&](unsigned char byte) { return idOf(fmt::format("<0x{:02X}>", byte)); });
      const bool isUnknown = std::ranges::min(own) < 0;
      if (!isUnknown) ids.insert(ids.end(), own.begin(), own.end());
      if (isUnknown && hasUnknown_ && !(fusesUnknown_ && followsUnknown)) ids.push_back(unknown());
      followsUnknown = isUnknown;
    }
    return ids;
  }

  bool takesWholeWords_;
  bool fallsBackOnBytes_;
  bool fusesUnknown_;
  bool hasUnknown_ = false;
  std::map<std::pair<int, int>, Merge> merges_;
};

}  // namespace

std::unique_ptr<PieceModel> makeBytePairs(const nlohmann::json& entry) { return std::make_unique<BytePairs>(entry); }

}  // namespace tagscope
