#include "base/json.h"
#include "nn/pretrained/families/family.h"

namespace tagscope {

EncoderFamily robertaFamily() {
  return {.classes = {{"roberta", "Roberta"}, {"xlm-roberta", "XLMRoberta"}, {"camembert", "Camembert"}},
          .tokenizers = {"RobertaTokenizer", "XLMRobertaTokenizer", "CamembertTokenizer"},
          .prefix = "roberta.",
          .renames = bertFamily().renames,
          .readConfig = [](const nlohmann::json& config) {
            BertConfig result = bertFamily().readConfig(config);
            // Its first position is the one after the padding piece's number.
            result.firstPosition = 1 + (config.contains("pad_token_id") ? countIn(config, "pad_token_id", 0) : 1);
            return result;
          }};
}

}  // namespace tagscope
