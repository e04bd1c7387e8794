#include "nn/pretrained/bert_config.h"

#include <algorithm>
#include <array>

#include "base/json.h"
#include "base/strings.h"
#include "nn/pretrained/bert_stack.h"
#include "nn/pretrained/families/family.h"

namespace tagscope {
namespace {

/// transformers writes null for whatever has its default.
nlohmann::json withoutNulls(const std::string& text) {
  nlohmann::json config = text.empty() ? nlohmann::json::object() : parseJson(text);
  std::erase_if(config.get_ref<nlohmann::json::object_t&>(), [](const auto& entry) { return entry.second.is_null(); });
  return config;
}

void replaceFirst(std::string& name, std::string_view part, std::string_view other) {
  if (const std::size_t at = name.find(part); at != std::string::npos) name.replace(at, part.size(), other);
}

std::vector<std::string> classifierTags(const nlohmann::json& config) {
  const std::vector<std::string> architectures = config.value("architectures", std::vector<std::string>());
  const auto classifies = [](const std::string& name) { return name.ends_with("ForTokenClassification"); };
  std::vector<std::string> tags;
  if (std::ranges::none_of(architectures, classifies) || !config.contains("id2label")) return tags;
  const nlohmann::json& names = config.at("id2label");
  while (tags.size() < names.size()) tags.push_back(names.at(std::to_string(tags.size())));
  return tags;
}

}  // namespace

const EncoderFamily& familyOf(const std::string& text) {
  const nlohmann::json config = withoutNulls(text);
  const std::string type = config.value("model_type", config.contains("num_hidden_layers") ? "bert" : "");
  const auto family =
      std::ranges::find_if(encoderFamilies(), [&](const EncoderFamily& each) { return each.classes.contains(type); });
  if (family == encoderFamilies().end())
    refuseUnknownPart(type.empty() ? "no model_type" : "the model family " + inQuotes(type));
  // ModernBERT's code never reads this, though Ettin and mmBERT have it.
  if (type != "modernbert" && config.value("position_embedding_type", "absolute") != "absolute")
    refuseUnknownPart("relative positions");
  if (config.value("is_decoder", false)) refuseUnknownPart("a decoder");
  return *family;
}

std::string EncoderFamily::ourName(std::string name) const {
  if (name.starts_with(prefix)) name.erase(0, prefix.size());
  for (const auto& [theirs, ours] : renames) replaceFirst(name, theirs, ours);
  replaceFirst(name, ".gamma", ".weight");
  replaceFirst(name, ".beta", ".bias");
  const auto isIn = [&](const char* part) { return name.starts_with(part); };
  const bool used = std::ranges::any_of(std::array{"embeddings.", "layer.", "final_norm.", "head."}, isIn);
  return used && !name.ends_with("_ids") && !name.ends_with("._weight") ? kEncoderPrefix + name : "";
}

std::string EncoderFamily::theirName(std::string name) const {
  replaceFirst(name, kEncoderPrefix, "");
  for (const auto& [theirs, ours] : renames) replaceFirst(name, ours, theirs);
  return name.starts_with("head.") ? name : prefix + name;
}

int countIn(const nlohmann::json& config, const char* key, int least) {
  constexpr double kMost = 1e7;
  const double value = config.at(key);
  if (value < least || value > kMost)
    throw InputError(fmt::format("found {} for {}, but expected {} to {:.0f}", value, key, least, kMost));
  return static_cast<int>(value);
}

BertConfig BertConfig::parse(const std::string& text, const std::string& file) {
  return namingFile(file, [&] {
    const nlohmann::json config = withoutNulls(text);
    BertConfig result = familyOf(text).readConfig(config);
    result.tags = classifierTags(config);
    if (result.embeddingSize == 0) result.embeddingSize = result.size;
    if (!result.makeStack)
      result.makeStack = [](const StackParts& parts) { return std::make_unique<BertStack>(parts); };
    if (result.positions - result.firstPosition < 4) throw InputError("the model has too few positions");
    if (result.size % result.heads != 0) throw InputError("the hidden size is no multiple of the number of heads");
    const std::vector<std::string> activations{"gelu", "gelu_new", "gelu_pytorch_tanh", "relu"};
    if (std::ranges::find(activations, result.activation) == activations.end())
      throw InputError(unknownName("activation", result.activation, activations));
    return result;
  });
}

void checkTokenizerClass(const std::string& text, const std::string& file) {
  namingFile(file, [&] {
    const std::string kind = withoutNulls(text).value("tokenizer_class", "TokenizersBackend");
    const auto isOurs = [&](const EncoderFamily& family) {
      return std::ranges::any_of(family.tokenizers,
                                 [&](const std::string& name) { return kind == name || kind == name + "Fast"; });
    };
    if (std::ranges::none_of(encoderFamilies(), isOurs) && kind != "TokenizersBackend" &&
        kind != "PreTrainedTokenizerFast")
      refuseUnknownPart("the tokenizer " + inQuotes(kind));
  });
}

std::string withListOptions(const std::string& description, const std::string& config) {
  const nlohmann::json options = withoutNulls(config);
  const std::string kind = options.value("tokenizer_class", "BertTokenizer");
  if (kind.find("BertTokenizer") == std::string::npos && !kind.starts_with("Electra")) return description;
  nlohmann::json changed = parseJson(description);
  nlohmann::json& normalizer = changed["normalizer"];
  if (fieldOr<std::string>(normalizer, "type", "") != "BertNormalizer") return description;
  const nlohmann::json before = normalizer;
  for (const auto& [theirs, ours] : {std::pair("do_lower_case", "lowercase"),
                                     {"strip_accents", "strip_accents"},
                                     {"tokenize_chinese_chars", "handle_chinese_chars"}}) {
    if (options.contains(theirs)) normalizer[ours] = options[theirs];
  }
  return normalizer == before ? description : changed.dump();
}

Tokenizer::ListOptions parseTokenizerOptions(const std::string& text, const std::string& file) {
  return namingFile(file, [&] {
    const nlohmann::json config = withoutNulls(text);
    Tokenizer::ListOptions options;
    const auto take = [&]<class Value>(const char* key, Value& value) {
      if (!config.contains(key)) return;
      value = (config.at(key).is_object() ? config.at(key).at("content") : config.at(key)).template get<Value>();
    };
    take("do_lower_case", options.lowerCase);
    options.stripAccents = options.lowerCase;
    take("strip_accents", options.stripAccents);
    take("tokenize_chinese_chars", options.splitChinese);
    take("unk_token", options.unknown);
    take("cls_token", options.start);
    take("sep_token", options.end);
    return options;
  });
}

std::string vocabularyFromJson(const std::string& text, const std::string& file) {
  return namingFile(file, [&] {
    const nlohmann::json model = parseJson(text).at("model");
    if (!model.contains("continuing_subword_prefix") || model.at("continuing_subword_prefix") != "##")
      refuseUnknownPart("a tokenizer other than WordPiece");
    std::vector<std::string> pieces(model.at("vocab").size());
    for (const auto& [piece, id] : model.at("vocab").items()) {
      if (!id.is_number_unsigned() || id.get<std::size_t>() >= pieces.size())
        throw InputError("the pieces are not numbered in a row");
      pieces[id.get<std::size_t>()] = piece;
    }
    return join(pieces, "\n") + "\n";
  });
}

}  // namespace tagscope
