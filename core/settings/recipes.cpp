#include "settings/options.h"

namespace tagscope {

OptionValues impliedValues(const Settings& chosen) {
  const ModelConfig& model = chosen.model;
  const std::string& recipe = chosen.training.recipe();
  OptionValues values;
  const auto overlay = [&](const OptionValues& more) {
    for (const auto& [name, text] : more) values[name] = text;
  };

  // The defaults were tuned for taggers that look words up, and a pretrained encoder reads them in its own way.
  if (recipe != "default" || model.hasEncoder()) {
    overlay({{"patience", "8"}, {"char-units", "30"}, {"averaging", "0.998"}, {"vector-rate", "1"}});
    overlay({{"casing", "0"}, {"mask-names", "0"}, {"mask-words", "0"}});
  }
  if (model.architecture() != "bilstm") overlay({{"patience", "8"}});  // Their epochs are several times as long.
  if (model.architecture() == "tener") overlay({{"lr", "0.001"}});
  // Pretrained vectors already relate the forms of a word, and stems added nothing to them on dev.
  if (!model.vectors().empty()) overlay({{"stem", "0"}});

  // This is `classic`, which the papers' recipes build on.
  if (recipe != "default")
    overlay({{"train-window", "0"}, {"stem", "0"}, {"channel-loss", "0"}, {"gate-loss", "0"}, {"gate-rate", "0.1"}});
  if (recipe == "fu2021") overlay({{"patience", "20"}, {"epochs", "200"}});
  if (recipe == "zhang2018") {
    overlay({{"optimizer", "sgd"}, {"lr", "0.005"}, {"batch-tokens", "1"}, {"clip", "1"}, {"averaging", "0"}});
    overlay({{"clip-by", "element"}, {"chars", "lstm"}, {"word-dim", "300"}});
  }

  if (model.hasEncoder()) overlay({{"dropout", model.hasAggregator() ? "0.3" : "0.1"}});
  if (recipe == "default" && optionNamed("layers").appliesTo(chosen)) {
    overlay({{"layers", "auto"}, {"pooling", "mean"}, {"precision", "int8"}, {"shuffle-once", "true"}});
    // At this dropout, the product with the features skips their zeros.
    if (model.hasAggregator()) overlay({{"epochs", "100"}, {"patience", "10"}, {"dropout", "0.5"}});
  }
  if (model.finetune()) overlay({{"epochs", "10"}, {"dropout", "0.1"}, {"clip", "1"}, {"averaging", "0"}});
  // A tagger leaves its first plateau late if it has to learn its words, or to move an encoder.
  if (recipe == "default") overlay({{"least-updates", model.finetune() ? "500" : model.hasEncoder() ? "150" : "3000"}});
  if (recipe == "default" && optionNamed("tags").appliesTo(chosen)) overlay({{"tags", "bio"}});
  return values;
}

}  // namespace tagscope
