#include <set>

#include "base/strings.h"
#include "nn/models/aggregators/aggregator.h"
#include "nn/models/encoders/encoder.h"
#include "nn/models/encoders/frozen_features.h"
#include "nn/pretrained/pretrained_files.h"

namespace tagscope {
namespace {

/// e is a pretrained transformer's state at the word. An aggregator may follow.
class TransformerEncoder : public Encoder {
 public:
  explicit TransformerEncoder(const Blueprint& blueprint) {
    if (blueprint.settings.model.finetune()) {
      makeTrainable(blueprint);
    } else {
      makeFrozen(blueprint);
    }
    if (blueprint.settings.model.hasAggregator()) context_ = makeAggregator(blueprint, bert_->config().size);
  }

  int wordSize() const override { return bert_->config().size; }
  int ownStateSize() const override { return context_ ? 0 : wordSize(); }

  Features forward(const Batch& batch, Pass& pass) const override {
    const Tensor e =
        pass.drop(frozen_ ? frozen_->of(batch)
                          : bert_->forward(batch, pass.drop, readout_, pass.training ? &pass.tableRows : nullptr));
    return {e, context_ ? context_->forward(e, batch, pass.drop) : e};
  }

  void prepare(EncodedText& encoded, const Windows& windows, const Progress& progress) const override {
    if (frozen_) frozen_->prepare(encoded, windows, progress);
  }

 private:
  /// The saved model holds the whole encoder.
  void makeTrainable(const Blueprint& blueprint) {
    Parameters& parameters = blueprint.parameters;
    readout_.throughHead = !blueprint.settings.model.hasAggregator();
    parameters.groups().fineTuned = kEncoderPrefix;
    if (!parameters.loading()) {
      const PretrainedFiles files(ModelSource(blueprint.settings.model.encoder()), blueprint.progress);
      parameters.startFrom(kEncoderPrefix, files.encoderWeights(), files.weightsPlace());
      if (!files.note().empty()) parameters.setExtra(kNoteExtra, files.note());
      parameters.setExtra("encoder.config", files.texts().config);
      parameters.setExtra("encoder.tokenizer", files.texts().tokenizer);
      parameters.setExtra("encoder.vocabulary", files.texts().vocabulary);
      if (!files.texts().pipeline.empty()) parameters.setExtra("encoder.pipeline", files.texts().pipeline);
    }
    bert_ = std::make_shared<Bert>(BertTexts::savedIn(parameters), blueprint.settings.model.encoder(), parameters);
    if (!blueprint.training) return;
    const Tokenizer& tokenizer = bert_->tokenizer();
    std::set pieces{tokenizer.start(), tokenizer.end()};
    for (const std::string& word : blueprint.training->split.text.types().strings())
      std::ranges::copy(tokenizer.split(word), std::inserter(pieces, pieces.end()));
    parameters.groups().sparseTable = bert_->vocabulary();
    parameters.groups().trainedRows.assign(pieces.begin(), pieces.end());
  }

  /// The saved model only says which encoder it was trained with.
  void makeFrozen(const Blueprint& blueprint) {
    Parameters& parameters = blueprint.parameters;
    const bool known = parameters.extras().contains("encoder.fingerprint");
    PretrainedFiles files(
        ModelSource(blueprint.settings.model.encoder(), known ? parameters.extra("encoder.revision") : ""),
        blueprint.progress, known && !parameters.extras().contains("encoder.tokenizer-file"));
    if (parameters.extras().contains(kBareWordsExtra)) files.readWordsAsListed();
    if (!files.texts().pipeline.empty()) parameters.setExtra("encoder.tokenizer-file", "tokenizer.json");
    if (!files.note().empty()) parameters.setExtra(kNoteExtra, files.note());
    const ModelConfig& model = blueprint.settings.model;
    const Precision precision = model.precision() == "int8"    ? Precision::Int8
                                : model.precision() == "int16" ? Precision::Int16
                                                               : Precision::Fp32;
    blueprint.progress.report(0, "loading the encoder");
    const std::shared_ptr<const FrozenBert> loaded = frozenBert(files, parameters.device(), precision);
    if (known && loaded->fingerprint != parameters.extra("encoder.fingerprint")) {
      throw InputError({blueprint.settings.model.encoder()},
                       "has changed since this model was made with it; put the old files back, or train again");
    }
    parameters.setExtra("encoder.fingerprint", loaded->fingerprint);
    parameters.setExtra("encoder.revision", files.source().revision());
    bert_ = {loaded, &loaded->bert};
    readout_ = Readout::parse(model.layers(), model.pooling(), bert_->config());
    readout_.throughHead = !model.hasAggregator() && model.layers() == "last";
    const std::string identity =
        fmt::format("{} {} {} {} {} {}", loaded->fingerprint, model.precision(), readout_.throughHead,
                    readout_.layers.begin, readout_.layers.end, readout_.meanOfPieces);
    frozen_ = {identity, bert_->config().size, parameters.device(), [this](const Batch& batch) {
                 Dropout none;
                 return bert_->forward(batch, none, readout_);
               }};
    if (precision != Precision::Fp32) frozen_->type = at::kHalf;
  }

  std::shared_ptr<const Bert> bert_;
  Readout readout_;
  std::optional<FrozenFeatures> frozen_;
  std::unique_ptr<Aggregator> context_;
};

}  // namespace

std::unique_ptr<Encoder> makeTransformerEncoder(const Blueprint& blueprint) {
  return std::make_unique<TransformerEncoder>(blueprint);
}

}  // namespace tagscope
