#include "nn/pretrained/tokenizers/tokenizer.h"

#include <unicode/uchar.h>

#include <algorithm>

#include "base/json.h"
#include "base/strings.h"
#include "nn/pretrained/tokenizers/descriptions.h"

namespace tagscope {
namespace {

constexpr std::int64_t kMostPieces = 10'000'000;

int checkedId(std::int64_t id) {
  if (id < 0 || id >= kMostPieces) throw InputError(fmt::format("found the piece number {}", id));
  return static_cast<int>(id);
}

std::unique_ptr<PieceModel> makeModel(const nlohmann::json& entry) {
  // Older files do not name the type.
  const std::string type = fieldOr<std::string>(entry, "type",
                                                entry.contains("merges")       ? "BPE"
                                                : entry.at("vocab").is_array() ? "Unigram"
                                                                               : "WordPiece");
  if (type == "WordPiece") return makeWordPieces(entry);
  if (type == "BPE") return makeBytePairs(entry);
  if (type == "Unigram") return makeUnigram(entry);
  refuseUnknownPart("the tokenizer model " + inQuotes(type));
}

bool isWordCharacter(std::string_view character) {
  std::size_t position = 0;
  return !character.empty() && (character == "_" || u_isalnum(nextCodePoint(character, position)));
}

}  // namespace

void refuseUnknownPart(const std::string& what) {
  throw InputError(fmt::format("found {}, which Tagscope cannot run itself", what),
                   {{"run the model in a program of your own, with", "command"}});
}

void PieceModel::addPiece(const std::string& piece, std::int64_t id) {
  ids_[piece] = checkedId(id);
  size_ = std::max(size_, checkedId(id) + 1);
  longest_ = std::max(longest_, piece.size());
}

void PieceModel::addVocabulary(const nlohmann::json& vocabulary) {
  for (const auto& [piece, id] : vocabulary.get_ref<const nlohmann::json::object_t&>())
    addPiece(piece, id.get<std::int64_t>());
}

void PieceModel::setUnknown(const std::string& piece) {
  unknown_ = idOf(piece);
  if (unknown_ < 0) throw InputError("lacks the piece " + inQuotes(piece));
}

Tokenizer::Tokenizer(const nlohmann::json& description)
    : normalize_(makeNormalizer(description.value("normalizer", nlohmann::json()))),
      preTokenize_(makePreTokenizer(description.value("pre_tokenizer", nlohmann::json()))),
      model_(makeModel(description.at("model"))),
      size_(model_->size()) {
  readAddedTokens(description.value("added_tokens", nlohmann::json()));
  readEnds(description.value("post_processor", nlohmann::json()));
  if (start_ < 0 || end_ < 0)
    refuseUnknownPart("a post-processor that does not put one piece before the text and one after");
  size_ = std::max({size_, start_ + 1, end_ + 1});
}

Tokenizer Tokenizer::fromList(std::string_view vocabulary, const ListOptions& options) {
  return Tokenizer(describeWordPieces(vocabulary, options));
}

void Tokenizer::readAddedTokens(const nlohmann::json& tokens) {
  for (const nlohmann::json& entry : tokens) {
    // Text that spells a special piece stays text.
    if (fieldOr(entry, "special", false)) continue;
    const bool isNormalized = fieldOr(entry, "normalized", true);
    const std::string text = isNormalized ? normalize_(entry.at("content")) : entry.at("content").get<std::string>();
    const int id = checkedId(entry.at("id"));
    size_ = std::max(size_, id + 1);
    if (!text.empty())
      (isNormalized ? normalized_ : asWritten_)
          .push_back({text, id, fieldOr(entry, "single_word", false), fieldOr(entry, "lstrip", false),
                      fieldOr(entry, "rstrip", false)});
  }
  for (std::vector<AddedToken>* list : {&asWritten_, &normalized_})
    std::ranges::stable_sort(*list, std::greater(), [](const AddedToken& token) { return token.text.size(); });
}

void Tokenizer::readEnds(const nlohmann::json& processor) {
  const std::string type = processor.is_null() ? "" : processor.at("type");
  if (type == "BertProcessing" || type == "RobertaProcessing") {
    start_ = checkedId(processor.at("cls").at(1));
    end_ = checkedId(processor.at("sep").at(1));
  } else if (type == "TemplateProcessing") {
    const nlohmann::json& single = processor.at("single");
    if (single.size() != 3 || !single.at(1).contains("Sequence")) return;
    const auto idAt = [&](int place) {
      return checkedId(processor.at("special_tokens")
                           .at(single.at(place).at("SpecialToken").at("id").get<std::string>())
                           .at("ids")
                           .at(0));
    };
    start_ = idAt(0);
    end_ = idAt(2);
  } else if (type == "Sequence") {
    for (const nlohmann::json& step : processor.at("processors")) readEnds(step);
  } else if (!type.empty() && type != "ByteLevel") {  // That one only moves offsets.
    refuseUnknownPart("the post-processor " + inQuotes(type));
  }
}

void Tokenizer::splitAtAdded(std::string_view text, const std::vector<AddedToken>& tokens, std::vector<int>& ids,
                             const std::function<void(std::string_view)>& rest) {
  std::size_t done = 0;
  for (std::size_t at = 0, previous = 0; at < text.size() && !tokens.empty();) {
    const auto token =
        std::ranges::find_if(tokens, [&](const AddedToken& each) { return text.substr(at).starts_with(each.text); });
    const bool counts =
        token != tokens.end() && (!token->isWord || (!isWordCharacter(text.substr(previous, at - previous)) &&
                                                     !isWordCharacter(text.substr(at + token->text.size()))));
    if (!counts) {
      previous = at;
      nextCodePoint(text, at);
      continue;
    }
    std::string_view before = text.substr(done, at - done);
    while (token->takesSpaceBefore && before.ends_with(' ')) before.remove_suffix(1);
    if (!before.empty()) rest(before);
    ids.push_back(token->id);
    previous = at;
    at += token->text.size();
    while (token->takesSpaceAfter && text.substr(at).starts_with(' ')) ++at;
    done = at;
  }
  if (done < text.size()) rest(text.substr(done));
}

std::vector<int> Tokenizer::split(std::string_view word) const {
  std::vector<int> ids;
  splitAtAdded(word, asWritten_, ids, [&](std::string_view written) {
    splitAtAdded(normalize_(std::string(written)), normalized_, ids, [&](std::string_view normal) {
      for (const std::string& part : preTokenize_(std::string(normal))) model_->addPieces(part, ids);
    });
  });
  if (ids.empty()) ids.push_back(model_->unknown());
  return ids;
}

}  // namespace tagscope
