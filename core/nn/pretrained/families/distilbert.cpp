#include "base/json.h"
#include "nn/pretrained/families/family.h"

namespace tagscope {

EncoderFamily distilBertFamily() {
  return {.classes = {{"distilbert", "DistilBert"}},
          .tokenizers = {"DistilBertTokenizer"},
          .prefix = "distilbert.",
          .renames = {{"transformer.layer.", "layer."},
                      {"q_lin", "self.query"},
                      {"k_lin", "self.key"},
                      {"v_lin", "self.value"},
                      {"attention.out_lin", "attention.output.dense"},
                      {"sa_layer_norm", "attention.output.LayerNorm"},
                      {"ffn.lin1", "intermediate.dense"},
                      {"ffn.lin2", "output.dense"},
                      {"output_layer_norm", "output.LayerNorm"}},
          .readConfig = [](const nlohmann::json& config) {
            return BertConfig{.vocabulary = countIn(config, "vocab_size"),
                              .size = countIn(config, "dim"),
                              .layers = countIn(config, "n_layers"),
                              .heads = countIn(config, "n_heads"),
                              .innerSize = countIn(config, "hidden_dim"),
                              .positions = countIn(config, "max_position_embeddings"),
                              .activation = config.value("activation", "gelu")};
          }};
}

}  // namespace tagscope
