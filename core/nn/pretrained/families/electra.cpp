#include "base/json.h"
#include "nn/pretrained/families/family.h"

namespace tagscope {

EncoderFamily electraFamily() {
  return {.classes = {{"electra", "Electra"}},
          .tokenizers = {"ElectraTokenizer"},
          .prefix = "electra.",
          .renames = {{"encoder.layer.", "layer."}, {"embeddings_project.", "embeddings.projection."}},
          .readConfig = [](const nlohmann::json& config) {
            BertConfig result = bertFamily().readConfig(config);
            result.embeddingSize = countIn(config, "embedding_size");
            return result;
          }};
}

}  // namespace tagscope
