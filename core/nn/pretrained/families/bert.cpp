#include "base/json.h"
#include "nn/pretrained/families/family.h"

namespace tagscope {

EncoderFamily bertFamily() {
  return {.classes = {{"bert", "Bert"}},
          .tokenizers = {"BertTokenizer"},
          .prefix = "bert.",
          .renames = {{"encoder.layer.", "layer."}},
          .readConfig = [](const nlohmann::json& config) {
            return BertConfig{.vocabulary = countIn(config, "vocab_size"),
                              .size = countIn(config, "hidden_size"),
                              .layers = countIn(config, "num_hidden_layers"),
                              .heads = countIn(config, "num_attention_heads"),
                              .innerSize = countIn(config, "intermediate_size"),
                              .positions = countIn(config, "max_position_embeddings"),
                              .segments = countIn(config, "type_vocab_size", 0),
                              .epsilon = config.value("layer_norm_eps", BertConfig().epsilon),
                              .activation = config.value("hidden_act", "gelu")};
          }};
}

}  // namespace tagscope
