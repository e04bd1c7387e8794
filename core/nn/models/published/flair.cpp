#include <ATen/ops/cat.h>
#include <c10/core/GradMode.h>

#include "base/json.h"
#include "base/sha256.h"
#include "nn/models/aggregators/aggregator.h"
#include "nn/models/encoders/frozen_features.h"
#include "nn/models/encoders/word_encoder.h"
#include "nn/pretrained/character_model.h"
#include "nn/pretrained/safetensors.h"

namespace tagscope {
namespace {

/// Akbik et al. 2018. e joins the lookup with two frozen character language models that read the whole window: the
/// forward one's state at the space after the word, and the backward one's at the space before it.
class Flair : public Encoder {
 public:
  explicit Flair(const Blueprint& blueprint)
      : words_(blueprint),
        model_(frozenModel(blueprint)),
        states_{identityOf(blueprint.parameters), 2 * model_.units(), blueprint.parameters.device(),
                [this](const Batch& batch) { return read(batch); }},
        context_(makeAggregator(blueprint, words_.size() + states_.size)) {}

  int wordSize() const override { return words_.size() + states_.size; }

  Features forward(const Batch& batch, Pass& pass) const override {
    const Tensor e = pass.drop(at::cat({words_.forward(batch, pass), states_.of(batch)}, 1));
    return {e, context_->forward(e, batch, pass.drop)};
  }

  void prepare(EncodedText& encoded, const Windows& windows, const Progress& progress) const override {
    states_.prepare(encoded, windows, progress);
  }

 private:
  static constexpr const char* kDescription = "language.description";

  /// The saved model holds a copy.
  static CharacterModel frozenModel(const Blueprint& blueprint) {
    Parameters& parameters = blueprint.parameters;
    const std::filesystem::path folder = blueprint.settings.model.languageModel();
    const std::filesystem::path description = folder / CharacterModel::kDescriptionFile,
                                weights = folder / CharacterModel::kWeightsFile;
    if (!parameters.loading()) {
      if (!std::filesystem::exists(description))
        throw InputError({description.string()},
                         "is missing; make the language model with pretrain, and let it finish");
      parameters.setExtra(kDescription, readFile(description));
      const std::string bytes = readFile(weights);
      parameters.startFrom(CharacterModel::kPrefix,
                           namingFile(weights.string(), [&] { return fromSafetensors(bytes); }), weights.string());
    }
    parameters.freeze(CharacterModel::kPrefix);
    return {CharacterModel::Description::parse(parameters.extra(kDescription), description.string()), parameters};
  }

  static std::string identityOf(const Parameters& parameters) {
    Weights own = parameters.all();
    std::erase_if(own, [](const auto& weight) { return !weight.first.starts_with(CharacterModel::kPrefix); });
    return Sha256().add(parameters.extra(kDescription)).add(toSafetensors(own)).finish();
  }

  Tensor read(const Batch& batch) const {
    const c10::NoGradGuard noGradients;
    std::vector<int> characters, wanted;  // The states have a row for each character and direction.
    Sequences windows;
    for (int window = 0; window < batch.windows.count(); ++window) {
      model_.append(" ", characters);
      for (int row = batch.windows[window].begin; row < batch.windows[window].end; ++row) {
        const auto before = static_cast<int>(characters.size()) - 1;
        model_.append(batch.source.text->token(batch.tokens[row]) + " ", characters);
        wanted.insert(wanted.end(), {2 * (static_cast<int>(characters.size()) - 1), 2 * before + 1});
      }
      windows.add(static_cast<int>(characters.size()) - windows.rows());
    }
    return gatherRows(model_.states(characters, windows).view({-1, model_.units()}), wanted).view({batch.size(), -1});
  }

  WordEncoder words_;
  CharacterModel model_;
  FrozenFeatures states_;
  std::unique_ptr<Aggregator> context_;
};

}  // namespace

std::unique_ptr<Encoder> makeFlair(const Blueprint& blueprint) { return std::make_unique<Flair>(blueprint); }

}  // namespace tagscope
