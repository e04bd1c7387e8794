// spm.model is a protocol buffer. The numbers of its fields are those of sentencepiece_model.proto.

#include <google/protobuf/unknown_field_set.h>

#include <bit>
#include <map>

#include "base/base64.h"
#include "base/json.h"
#include "nn/pretrained/tokenizers/descriptions.h"

namespace tagscope {
namespace {

/// A message without its schema.
struct ProtoMessage {
  explicit ProtoMessage(const std::string& bytes) {
    using Field = google::protobuf::UnknownField;
    google::protobuf::UnknownFieldSet fields;
    if (!fields.ParseFromString(bytes)) throw InputError("is no SentencePiece model, or is cut short");
    for (int i = 0; i < fields.field_count(); ++i) {
      const Field& field = fields.field(i);
      if (field.type() == Field::TYPE_LENGTH_DELIMITED) strings[field.number()].emplace_back(field.length_delimited());
      if (field.type() == Field::TYPE_VARINT) numbers[field.number()] = static_cast<std::uint32_t>(field.varint());
      if (field.type() == Field::TYPE_FIXED32) numbers[field.number()] = field.fixed32();
    }
  }

  std::string text(int field) const { return strings.contains(field) ? strings.at(field).back() : ""; }
  std::uint32_t number(int field, std::uint32_t usual = 0) const {
    return numbers.contains(field) ? numbers.at(field) : usual;
  }

  std::map<int, std::vector<std::string>> strings;
  std::map<int, std::uint32_t> numbers;
};

}  // namespace

nlohmann::json describeSentencePieces(const std::string& model, const nlohmann::json& config) {
  constexpr int kPieces = 1, kTrainer = 2, kNormalizer = 3;
  constexpr int kText = 1, kScore = 2, kKind = 3, kUserDefined = 4;
  constexpr int kModelType = 3, kUnigram = 1, kUnknownId = 40, kCharacterMap = 2;
  ProtoMessage whole(model);
  const ProtoMessage trainer(whole.text(kTrainer));
  if (trainer.number(kModelType, kUnigram) != kUnigram) refuseUnknownPart("a SentencePiece model other than Unigram");

  nlohmann::json description, pieces = nlohmann::json::array(), added = nlohmann::json::object(), ends;
  for (const std::string& bytes : whole.strings[kPieces]) {
    const ProtoMessage piece(bytes);
    const std::string text = piece.text(kText);
    if (text == "[CLS]" || text == "[SEP]") {
      ends[text] = {text, pieces.size()};
    } else if (piece.number(kKind) == kUserDefined) {
      added[text] = pieces.size();
    }
    pieces.push_back({text, std::bit_cast<float>(piece.number(kScore))});
  }
  if (ends.size() != 2) throw InputError("lacks the piece [CLS] or [SEP], so it is not DeBERTa's");
  addTokens(added, config, description);

  const auto step = [](const char* type) { return nlohmann::json::object({{"type", type}}); };
  nlohmann::json& normalizers = (description["normalizer"] = step("Sequence"))["normalizers"];
  if (fieldOr(config, "do_lower_case", false)) normalizers.push_back(step("Lowercase"));
  normalizers.push_back({{"type", "Strip"}, {"strip_left", true}, {"strip_right", true}});
  if (const std::string map = ProtoMessage(whole.text(kNormalizer)).text(kCharacterMap); !map.empty())
    normalizers.push_back({{"type", "Precompiled"}, {"precompiled_charsmap", toBase64(map)}});
  normalizers.push_back({{"type", "Replace"}, {"pattern", {{"Regex", " {2,}"}}}, {"content", " "}});
  nlohmann::json& splitters = (description["pre_tokenizer"] = step("Sequence"))["pretokenizers"];
  if (fieldOr(config, "split_by_punct", false)) splitters.push_back(step("Punctuation"));
  splitters.push_back({{"type", "Metaspace"}, {"replacement", "▁"}, {"prepend_scheme", "always"}});
  description["post_processor"] = {{"type", "BertProcessing"}, {"cls", ends["[CLS]"]}, {"sep", ends["[SEP]"]}};
  description["model"] = {{"type", "Unigram"}, {"unk_id", trainer.number(kUnknownId)}, {"vocab", std::move(pieces)}};
  return description;
}

}  // namespace tagscope
