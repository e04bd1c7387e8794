#include "base/stopwatch.h"
#include "nn/models/modules.h"
#include "nn/pretrained/pretrained_files.h"
#include "nn/training/training.h"

namespace tagscope {
namespace {

double measureFlopsPerSecond() {
  constexpr int kSize = 256, kTries = 20;
  const std::vector<float> in(std::size_t{kSize} * kSize, 1);
  std::vector<float> out = in;
  const kernels::PackedMatrix matrix(in.data(), kSize, kSize);
  double fastest = 1;
  for (int i = 0; i < kTries; ++i) {
    const Stopwatch watch;
    kernels::multiplyMatrix({in.data(), kSize, kSize, kSize, 1}, matrix, out.data(), false);
    fastest = std::min(fastest, watch.seconds());
  }
  return 2 * std::pow(kSize, 3) / fastest;
}

}  // namespace

double usualEpochs(const Settings& settings, double trainTokens) {
  // A small corpus needs about as many tokens of training as a larger one, and so more epochs.
  const double best =
      settings.model.hasEncoder() ? std::max(12.0, 4e5 / trainTokens) : std::max(18.0, 1e6 / trainTokens);
  return std::max<double>(settings.training.fewestEpochs(std::ceil(trainTokens / settings.training.batchTokens())),
                          std::min<double>(settings.training.epochs(), best + settings.training.patience()));
}

TimeEstimate estimateTraining(const Settings& settings, double trainTokens, double devTokens, double testTokens,
                              const Progress& progress) {
  constexpr double kPiecesPerToken = 1.4, kInt16SpeedUp = 1.6, kInt8SpeedUp = 2.4;
  // The shares of the processor's peak that each kind of model was measured to reach. The other two stand for the
  // time outside the products, for each token and each update, as floating-point operations.
  constexpr double kFrozenShare = 0.8, kTunedShare = 0.55, kLstmShare = 0.7, kOtherWork = 6e4, kWorkPerUpdate = 1.5e7;
  static const double peak = measureFlopsPerSecond();

  double wordSize = settings.model.wordDim() + settings.model.charUnits(), encoderSeconds = 0;
  if (settings.model.hasEncoder()) {
    ModelSource source(settings.model.encoder());
    const BertConfig config = readBertConfig(source, progress);
    wordSize = config.size;
    const int layers = Readout::parse(settings.model.layers(), settings.model.pooling(), config).layers.end - 1;
    encoderSeconds = kPiecesPerToken * 4 * layers * wordSize * (2 * wordSize + config.innerSize) / peak;
    if (settings.model.precision() == "int16" || settings.model.finetune()) encoderSeconds /= kInt16SpeedUp;
    if (settings.model.precision() == "int8") encoderSeconds /= kInt8SpeedUp;
  }
  const double lstm =
      settings.model.hasAggregator() ? 16.0 * settings.model.hidden() * (wordSize + settings.model.hidden()) : 0;
  const double cost = entryNamed(architectures(), settings.model.architecture()).cost *
                      entryNamed(aggregators(), settings.model.context()).cost *
                      entryNamed(decoders(), settings.model.decoder()).cost *
                      entryNamed(characterEncoders(), settings.model.chars()).cost;
  const double updates = kWorkPerUpdate / std::max(settings.training.batchTokens(),
                                                   std::min(15 * settings.window.k(), kLongestWholeDocument));
  const double forward = cost * (lstm + kOtherWork + updates) / (kLstmShare * peak) +
                         (settings.model.finetune() ? encoderSeconds / kTunedShare : 0);
  return {usualEpochs(settings, trainTokens) * forward * (3.0 * trainTokens + devTokens),
          settings.model.finetune() ? 0 : encoderSeconds / kFrozenShare * (1.0 * trainTokens + devTokens + testTokens)};
}

EncoderNeeds needsOf(const std::string& encoder, const Progress& progress) {
  ModelSource source(encoder);
  const BertConfig config = readBertConfig(source, progress);
  const double weights =
      config.size * (config.vocabulary + config.layers * (4.0 * config.size + 2.0 * config.innerSize));
  const bool isHere =
      source.knownConversion() || source.cached("model.safetensors") || source.cached("model.safetensors.index.json");
  return {
      .weights = weights, .downloadBytes = isHere ? 0 : sizeof(float) * weights, .bytesPerToken = 2.0 * config.size};
}

}  // namespace tagscope
