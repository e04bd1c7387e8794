#include "nn/training/training.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "analysis/statistics.h"
#include "base/json.h"
#include "base/sha256.h"
#include "base/stopwatch.h"
#include "base/strings.h"
#include "corpus/io/fingerprints.h"
#include "corpus/spelling.h"
#include "nn/compute/compute_scope.h"
#include "nn/models/network.h"
#include "nn/pretrained/safetensors.h"
#include "nn/training/checkpoint.h"
#include "nn/training/optimizer.h"

namespace tagscope {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Epoch, number, loss, dev, seconds)
namespace {

constexpr int kLargestCwsLookup = 100;
/// The loss is scaled to that of one sentence of this length, so that clipping means the same at any batch size.
constexpr double kTypicalSentence = 15;

/// Saving more often would take longer than training the lost epochs again.
constexpr double kSecondsBetweenCheckpoints = 0.5;

double vectorCoverage(const Network& network, const Text& text) {
  const std::vector<bool>& hasVector = network.groups().pretrainedRows;
  if (hasVector.empty()) return 0;
  const EncodedText encoded = network.spec().lexicon.encode(text);
  double covered = 0;
  for (int token = 0; token < text.tokenCount(); ++token) covered += hasVector[encoded.rowOf(token)] ? 1 : 0;
  return covered / text.tokenCount();
}

Windows trainingWindows(const NetworkSpec& spec, const Text& text) {
  const Windows whole = spec.windowsFor(text);
  return spec.settings.training.trainWindow() > 0 ? cutLongWindows(text, whole, spec.settings.training.trainWindow())
                                                  : whole;
}

/// An encoder that was fine-tuned as a tagger remembers its text, and so does a model on top of it.
SeenText seenAfterTraining(const Corpus& corpus, const Settings& settings, const Progress& progress) {
  SeenText seen = SeenText::of(corpus);
  const std::shared_ptr<const SeenText> earlier =
      settings.model.hasEncoder() ? seenTextOfCheckpoint(settings.model.encoder(), progress) : nullptr;
  if (!earlier) return seen;
  try {
    earlier->checkApartFrom(corpus);
  } catch (const InputError& error) {
    throw error.withoutRemedies().within({"the encoder " + inQuotes(settings.model.encoder())});
  }
  seen.train.add(earlier->train);
  seen.dev.add(earlier->dev);
  return seen;
}

std::shared_ptr<Network> freshNetwork(const Corpus& corpus, const Settings& settings, int seed, c10::Device device,
                                      const TrainingListener& listener, const Progress& progress) {
  WordVectors vectors{.dimensions = corpus.task == Task::Cws ? std::min(settings.model.wordDim(), kLargestCwsLookup)
                                                             : settings.model.wordDim()};
  if (!settings.model.vectors().empty()) {
    progress.report(0, "reading the vectors");
    Vocabulary keys;
    for (const SplitName split : kSplitNames)
      Lexicon(corpus.task, {}, {}).addMissingKeys(corpus.split(split).text, keys);
    vectors = readVectors(settings.model.vectors(), keys, {progress.stop});
  }
  std::vector<std::string> labels = corpus.train.gold.labels.strings();
  std::ranges::sort(labels);
  const bool hasLookup = settings.model.encoder().empty();
  NetworkSpec spec{corpus.task,
                   settings,
                   seed,
                   labels,
                   hasLookup ? vectors.dimensions : 0,
                   hasLookup ? Lexicon(corpus, vectors) : Lexicon(corpus.task, {}, {}),
                   fingerprintsOf(settings, progress)};
  for (const SplitName split : {SplitName::Train, SplitName::Dev})
    spec.fingerprints[nameOf(split)] = fingerprintOf(corpus.split(split), corpus.task);
  spec.seen = std::make_shared<SeenText>(seenAfterTraining(corpus, settings, progress));
  const Split train = recased(corpus.train, settings.training.recase());
  const TrainingData data{train, vectors};
  auto network = std::make_shared<Network>(std::move(spec), Parameters(seed, device), &data, progress);
  if (listener.onStart)
    listener.onStart({.coverage = vectorCoverage(*network, corpus.train.text),
                      .brokenKeys = vectors.brokenKeys,
                      .encoderNote = network->note(),
                      .fingerprints = network->spec().fingerprints});
  return network;
}

class Trainer {
 public:
  /// A rate that falls to zero does so no sooner than `plannedEpochs`.
  Trainer(const Network& network, const Split& split, const Progress& progress, int plannedEpochs = 0)
      : network_(network),
        settings_(network.spec().settings),
        split_(recased(split, settings_.training.recase())),
        windows_(trainingWindows(network.spec(), split_.text)),
        encoded_(network.prepare(split_.text, windows_, progress)),
        optimizer_(settings_.training, network.weights(), network.groups(),
                   static_cast<double>(batches().size()) *
                       std::max({settings_.training.epochs(), fewestEpochs_, plannedEpochs})) {}

  int fewestEpochs() const { return fewestEpochs_; }

  /// Each epoch shuffles the previous epoch's order, so a resumed run calls this for the epochs that it skips too.
  Random shuffleFor(int epoch) {
    Random random(Random(static_cast<std::uint64_t>(network_.spec().seed) << 32 | epoch).next());
    random.shuffle(windows_);
    return random;
  }

  /// Returns the loss per token. `onBatch` is told the share of the epoch that is done.
  double runEpoch(int epoch, const std::function<void(double)>& onBatch) {
    Random random = shuffleFor(epoch);
    Dropout drop(settings_.training.dropout(), random.next());
    // A character of word segmentation would show through its neighbours' bigrams.
    const bool masks =
        settings_.training.maskNames() + settings_.training.maskWords() > 0 && network_.spec().task != Task::Cws;
    const auto tokens = static_cast<double>(split_.text.tokenCount());
    double total = 0, done = 0;
    for (const std::span<const Window> group : batches()) {
      onBatch(done / tokens);
      const Batch batch(encoded_, group);

      Pass pass{.drop = drop, .training = true};
      if (masks) pass.masking = {settings_.training.maskNames(), settings_.training.maskWords(), random.next()};
      const Tensor loss = network_.loss(batch, pass, split_.gold);
      total += loss.item<double>();
      if (!std::isfinite(total))
        throw std::runtime_error(
            fmt::format("the loss stopped being finite in epoch {}; try a lower learning rate", epoch));
      loss.backward(loss.new_full({}, std::min(1.0, kTypicalSentence / settings_.training.batchTokens())));
      optimizer_.step(pass.tableRows);
      done += batch.targets.size();
    }
    return total / tokens;
  }

  Optimizer& optimizer() { return optimizer_; }

 private:
  std::vector<std::span<const Window>> batches() const {
    return groupsOf(windows_, settings_.training.batchTokens(), &Window::targetTokens);
  }

  const Network& network_;
  const Settings& settings_;
  Split split_;
  Windows windows_;
  EncodedText encoded_;
  int fewestEpochs_ = settings_.training.fewestEpochs(static_cast<double>(batches().size()));
  Optimizer optimizer_;
};

/// What a run has done so far.
struct History {
  std::vector<Epoch> curve;
  std::vector<double> trainSpeeds, tagSpeeds;
  int bestEpoch = 0;

  double bestScore() const { return bestEpoch == 0 ? 0 : curve[bestEpoch - 1].dev; }
  int lastEpoch(const Settings& settings, int fewest) const {
    // One that has only just left a plateau goes on, unless its rate has run down to zero.
    const int most = std::max(settings.training.epochs(), settings.model.finetune() ? fewest : 2 * fewest);
    return std::clamp(std::max(1, bestEpoch) + settings.training.patience(), fewest, most);
  }
  /// Another best epoch is likely early on, and less so with each that fails to be one.
  double likelyLastEpoch(const Settings& settings, int fewest, double usual) const {
    const double last = lastEpoch(settings, fewest), failed = static_cast<double>(curve.size()) - bestEpoch;
    return last + std::max(0.0, usual - last) * std::max(0.0, 1 - failed / settings.training.patience());
  }
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(History, curve, trainSpeeds, tagSpeeds, bestEpoch)

/// A checksum of all that decides how training goes: the seed, the settings, the data and the initial weights.
std::string identityOf(const Network& network) {
  Sha256 digest;
  const NetworkSpec& spec = network.spec();
  digest.add(fmt::format("{} {} {} {}", TAGSCOPE_VERSION, spec.seed, Json(spec.settings.values()).dump(),
                         Json(spec.fingerprints).dump()));
  for (const auto& [name, text] : network.extras()) digest.add(text);
  writeSafetensors(network.weights(), [&](std::string_view bytes) { digest.add(bytes); });
  return digest.finish();
}

Checkpoint checkpointOf(const Network& network, const Optimizer& optimizer, const Weights& live, const Weights& best,
                        const TrainingListener& listener) {
  if (!listener.checkpointFile) return {{}, {}, {}};
  Weights tensors = optimizer.state();
  addWithPrefix(live, "live.", tensors);
  addWithPrefix(best, "best.", tensors);
  return {listener.checkpointFile(), identityOf(network), std::move(tensors)};
}

}  // namespace

TrainingResult train(const Corpus& corpus, const Settings& settings, int seed, const Execution& execution,
                     const TrainingListener& listener, const Progress& progress) {
  const ComputeScope scope(execution);
  const std::shared_ptr<Network> network =
      freshNetwork(corpus, settings, seed, deviceOf(execution), listener, progress);
  Trainer trainer(*network, corpus.train, progress);
  const auto prepare = [&](const Text& text) {
    return network->prepare(text, network->spec().windowsFor(text), progress);
  };
  const EncodedText dev = prepare(corpus.dev.text), test = prepare(corpus.test.text);
  const auto predict = [&](const EncodedText& encoded, bool withProbabilities) {
    return network->predict(encoded, network->spec().windowsFor(*encoded.text), {progress.stop}, Network::kBatchTokens,
                            withProbabilities);
  };

  const Weights live = network->trainedWeights();
  Weights best = live;
  for (auto& [name, tensor] : best) tensor = tensor.detach().clone();
  const Checkpoint checkpoint = checkpointOf(*network, trainer.optimizer(), live, best, listener);
  History history;
  if (const std::optional<nlohmann::json> saved = checkpoint.restore()) {
    history = *saved;
    network->setTrainedWeights(live);
    trainer.optimizer().steps() = saved->at("steps");
    for (const Epoch& epoch : history.curve) trainer.shuffleFor(epoch.number);
    if (listener.onResume) listener.onResume(history.curve);
  }

  const int resumedAfter = static_cast<int>(history.curve.size());
  double unsavedSeconds = kSecondsBetweenCheckpoints;
  for (int epoch = resumedAfter + 1; epoch <= history.lastEpoch(settings, trainer.fewestEpochs()); ++epoch) {
    Stopwatch watch;
    const std::string step = fmt::format("epoch {}", epoch);
    const double last = history.likelyLastEpoch(settings, trainer.fewestEpochs(),
                                                usualEpochs(settings, corpus.train.text.tokenCount()));
    const double loss = trainer.runEpoch(epoch, [&](double share) {
      progress.report((epoch - 1 - resumedAfter + share) / (last - resumedAfter), step);
    });
    const double trainSeconds = watch.lap();

    trainer.optimizer().swapAverages();
    const Prediction predicted = predict(dev, false);
    const double devScore = score(corpus.dev.gold, predicted.tagging).overall.f1(), tagSeconds = watch.lap();
    // While the dev score is still zero, the latest epoch counts as the best, so that patience does not run out.
    if (devScore > history.bestScore() || history.bestScore() == 0) {
      history.bestEpoch = epoch;
      copyWeights(network->trainedWeights(), best);
    }
    trainer.optimizer().swapAverages();

    history.trainSpeeds.push_back(corpus.train.text.tokenCount() / trainSeconds);
    history.tagSpeeds.push_back(corpus.dev.text.tokenCount() / tagSeconds);
    history.curve.push_back({epoch, loss, devScore, trainSeconds + tagSeconds});

    unsavedSeconds += history.curve.back().seconds;
    if (unsavedSeconds >= kSecondsBetweenCheckpoints) {
      nlohmann::json state = history;
      state["steps"] = trainer.optimizer().steps();
      copyWeights(network->trainedWeights(), live);
      checkpoint.save(state);
      unsavedSeconds = 0;
    }
    if (listener.onEpoch) listener.onEpoch(history.curve.back());
  }

  network->setTrainedWeights(best);
  return {Model(network, execution), history.bestEpoch,           predict(dev, true),
          predict(test, true),       median(history.trainSpeeds), median(history.tagSpeeds)};
}

Model trainFor(int epochs, const Corpus& corpus, const Settings& settings, int seed, const Execution& execution,
               const Progress& progress) {
  const ComputeScope scope(execution);
  const std::shared_ptr<Network> network = freshNetwork(corpus, settings, seed, deviceOf(execution), {}, progress);
  Trainer trainer(*network, corpus.train, progress, epochs);
  for (int epoch = 1; epoch <= epochs; ++epoch) {
    const std::string step = fmt::format("epoch {} of {}", epoch, epochs);
    trainer.runEpoch(epoch, [&](double share) { progress.report((epoch - 1 + share) / epochs, step); });
  }
  trainer.optimizer().swapAverages();
  return {network, execution};
}

}  // namespace tagscope
