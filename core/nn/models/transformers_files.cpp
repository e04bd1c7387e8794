// A fine-tuned encoder with a softmax, as transformers' save_pretrained would write it.

#include "base/json.h"
#include "base/strings.h"
#include "nn/models/model.h"
#include "nn/models/network.h"
#include "nn/pretrained/bert.h"
#include "nn/pretrained/families/family.h"
#include "nn/pretrained/safetensors.h"
#include "nn/pretrained/tokenizers/descriptions.h"

namespace tagscope {
namespace {

nlohmann::json classifierConfig(const std::string& text, const TagSet& tags) {
  nlohmann::json config = parseJson(text);
  const std::string type = config["model_type"] = fieldOr<std::string>(config, "model_type", "bert");
  config["architectures"] = {familyOf(text).classes.at(type) + "ForTokenClassification"};
  for (const char* key :
       {"id2label", "label2id", "num_labels", "_num_labels", "tokenizer_class", "torch_dtype", "dtype"})
    config.erase(key);
  for (int tag = 0; tag < tags.size(); ++tag) {
    config["id2label"][std::to_string(tag)] = tags.names()[tag];
    config["label2id"][tags.names()[tag]] = tag;
  }
  return config;
}

/// Each word was read with a space before it.
void addPrefixSpace(nlohmann::json& step) {
  if (!step.is_object()) return;
  if (step.value("type", "") == "ByteLevel") step["add_prefix_space"] = true;
  if (!step.contains("pretokenizers")) return;
  for (nlohmann::json& inner : step["pretokenizers"]) addPrefixSpace(inner);
}

std::string pieceNumbered(const nlohmann::json& description, int id) {
  for (const nlohmann::json& token : description.value("added_tokens", nlohmann::json())) {
    if (token.at("id") == id) return token.at("content");
  }
  const nlohmann::json& pieces = description.at("model").at("vocab");
  if (pieces.is_array()) return pieces.at(id).at(0);
  for (const auto& [piece, number] : pieces.items()) {
    if (number == id) return piece;
  }
  throw InputError(fmt::format("the encoder has no piece {} to pad with", id));
}

}  // namespace

ModelFiles Model::filesForTransformers() const {
  const ModelConfig& model = settings().model;
  if (!model.finetune() || model.hasAggregator())
    throw InputError(
        "transformers can only hold a fine-tuned encoder with a softmax: train with finetune, the decoder "
        "mlp and the context sentence");
  if (model.tags() != "bio" && task() != Task::Pos)
    throw InputError("this model chooses among valid sequences of tags, so transformers would tag otherwise",
                     {{"train it again with", "tags", "bio"}});
  const BertTexts texts = BertTexts::savedIn(network_->parameters());
  const EncoderFamily& family = familyOf(texts.config);
  nlohmann::json config = classifierConfig(texts.config, network_->tags());
  config.erase(kSeenTextKey);
  if (seenText()) config[kSeenTextKey] = SeenText::kFile;
  Weights weights;
  for (const auto& [name, tensor] : network_->weights()) {
    if (name.starts_with(kEncoderPrefix)) weights[family.theirName(name)] = tensor;
  }
  if (config.at("model_type") == "modernbert" && !weights.contains("head.dense.weight"))
    throw InputError({model.encoder()},
                     "came without the prediction head that transformers needs; fine-tune a checkpoint that has one");
  weights["classifier.weight"] = network_->weights().at("decoder.scores.weight").t();
  weights["classifier.bias"] = network_->weights().at("decoder.scores.bias");

  nlohmann::json description =
      texts.pipeline.empty()
          ? describeWordPieces(texts.vocabulary, parseTokenizerOptions(texts.tokenizer, model.encoder()))
          : parseJson(texts.pipeline);
  addPrefixSpace(description["pre_tokenizer"]);
  description["version"] = "1.0";
  if (!description.contains("added_tokens")) description["added_tokens"] = nlohmann::json::array();
  const BertConfig sizes = BertConfig::parse(texts.config, model.encoder());
  const nlohmann::json options{{"tokenizer_class", "PreTrainedTokenizerFast"},
                               {"add_prefix_space", true},
                               {"model_input_names", {"input_ids", "attention_mask"}},
                               {"model_max_length", sizes.positions - sizes.firstPosition},
                               {"pad_token", pieceNumbered(description, fieldOr(config, "pad_token_id", 0))}};
  ModelFiles files{{"config.json", config.dump(2) + "\n"},
                   {"model.safetensors", toSafetensors(weights, {{"format", "pt"}})},
                   {"tokenizer.json", description.dump() + "\n"},
                   {"tokenizer_config.json", options.dump(2) + "\n"}};
  if (seenText()) files[SeenText::kFile] = seenText()->toJson();
  return files;
}

}  // namespace tagscope
