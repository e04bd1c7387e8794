#include "nn/training.h"

#include <c10/core/GradMode.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>

#include "analysis/statistics.h"
#include "corpus/formatted.h"
#include "nn/compute_scope.h"
#include "nn/network.h"
#include "nn/optimizer.h"

namespace tagscope {
namespace {

constexpr int kLargestCwsLookup = 100;
/// The loss is scaled to that of one sentence of this length, so that clipping means the same at any batch size.
constexpr double kTypicalSentence = 15;

class Stopwatch {
 public:
  double lap() {
    const auto previous = std::exchange(last_, std::chrono::steady_clock::now());
    return std::chrono::duration<double>(last_ - previous).count();
  }

 private:
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return quantile(values, 0.5);
}

double vectorCoverage(const Network& network, const Text& text, const WordVectors& vectors) {
  const Lexicon& lexicon = network.spec().lexicon;
  const EncodedText encoded = lexicon.encode(text);
  double covered = 0;
  for (std::size_t i = 0; i < encoded.rows.size(); i += encoded.slots) {
    const int word = encoded.rows[i] - Lexicon::kUnknownRows;
    covered += word >= 0 && vectors.words.contains(lexicon.words()[word]) ? 1 : 0;
  }
  return covered / text.tokenCount();
}

std::shared_ptr<Network> freshNetwork(const Corpus& corpus, const Settings& settings, int seed, c10::Device device,
                                      const TrainingListener& listener, const Progress& progress) {
  WordVectors vectors{.dimensions =
                          corpus.task == Task::Cws ? std::min(settings.wordDim, kLargestCwsLookup) : settings.wordDim};
  if (!settings.vectors.empty()) {
    progress.report(0, "reading the vectors");
    Vocabulary keys;
    for (const SplitName split : kSplitNames)
      Lexicon(corpus.task, {}, {}).addMissingKeys(corpus.split(split).text, keys);
    vectors = readVectors(settings.vectors, keys, {progress.stop});
  }
  std::vector<std::string> labels = corpus.train.gold.labels.strings();
  std::ranges::sort(labels);
  auto network = std::make_shared<Network>(
      NetworkSpec{corpus.task, settings, seed, labels, vectors.dimensions, Lexicon(corpus, vectors)},
      Parameters(seed, device));
  copyVectors(vectors, network->spec().lexicon, 0, network->table());
  if (listener.onStart) listener.onStart(vectorCoverage(*network, corpus.train.text, vectors));
  return network;
}

class Trainer {
 public:
  Trainer(const Network& network, const Split& split)
      : network_(network),
        settings_(network.spec().settings),
        encoded_(network.spec().lexicon.encode(split.text)),
        tags_(network.tags().encode(split)),
        windows_(windowsOf(split.text, settings_, network.spec().seed)),
        optimizer_(settings_, network.weights(), network.table()) {}

  /// Returns the loss per token. `onBatch` is told the share of the epoch that is done.
  double runEpoch(int epoch, const std::function<void(double)>& onBatch) {
    Random random(Random(static_cast<std::uint64_t>(network_.spec().seed) << 32 | epoch).next());
    random.shuffle(windows_);
    Dropout drop(settings_.dropout, random.next());
    const auto tokens = static_cast<double>(tags_.size());
    double total = 0, done = 0;
    std::vector<int> tags;
    for (const std::span<const Window> group : groupsOf(windows_, settings_.batchTokens)) {
      onBatch(done / tokens);
      const Batch batch(encoded_, group);
      tags.clear();
      for (const int token : batch.tokens) tags.push_back(tags_[token]);

      const Tensor rows = gatherRows(network_.table(), batch.lookups.values).requires_grad_();
      const Tensor loss = network_.loss(batch, rows, tags, drop);
      total += loss.item<double>();
      if (!std::isfinite(total))
        throw std::runtime_error(
            formatted("the loss stopped being finite in epoch {}; try a lower learning rate", epoch));
      loss.backward(loss.new_full({}, std::min(1.0, kTypicalSentence / settings_.batchTokens)));
      optimizer_.step(batch.lookups.values, rows.grad());
      done += batch.size();
    }
    return total / tokens;
  }

  Optimizer& optimizer() { return optimizer_; }

 private:
  const Network& network_;
  const Settings& settings_;
  EncodedText encoded_;
  std::vector<int> tags_;
  std::vector<Window> windows_;
  Optimizer optimizer_;
};

void copyWeights(const Weights& from, Weights& to) {
  const c10::NoGradGuard noGradients;
  for (const auto& [name, tensor] : from) {
    if (to.contains(name)) {
      to[name].copy_(tensor);
    } else {
      to[name] = tensor.clone();
    }
  }
}

}  // namespace

TrainingResult train(const Corpus& corpus, const Settings& settings, int seed, const Execution& execution,
                     const TrainingListener& listener, const Progress& progress) {
  const ComputeScope scope(execution);
  const std::shared_ptr<Network> network =
      freshNetwork(corpus, settings, seed, deviceOf(execution), listener, progress);
  const EncodedText dev = network->spec().lexicon.encode(corpus.dev.text);
  Trainer trainer(*network, corpus.train);

  TrainingResult result{Tagger(network, execution)};
  Weights best;
  double bestScore = -1;
  std::vector<double> trainSpeeds, tagSpeeds;
  const auto lastEpoch = [&] { return std::min(settings.epochs, std::max(1, result.bestEpoch) + settings.patience); };
  for (int epoch = 1; epoch <= lastEpoch(); ++epoch) {
    Stopwatch watch;
    const std::string step = formatted("epoch {}", epoch);
    const double loss =
        trainer.runEpoch(epoch, [&](double share) { progress.report((epoch - 1 + share) / lastEpoch(), step); });
    const double trainSeconds = watch.lap();

    trainer.optimizer().swapAverages();
    Prediction predicted = network->predict(dev, network->table(), {progress.stop});
    const double devScore = score(corpus.dev.gold, predicted.tagging).overall.f1(), tagSeconds = watch.lap();
    // Until a model finds anything at all, there is no best epoch to be patient with.
    if (devScore > bestScore || bestScore == 0) {
      bestScore = devScore;
      result.bestEpoch = epoch;
      result.dev = std::move(predicted);
      copyWeights(network->weights(), best);
    }
    trainer.optimizer().swapAverages();

    trainSpeeds.push_back(corpus.train.text.tokenCount() / trainSeconds);
    tagSpeeds.push_back(corpus.dev.text.tokenCount() / tagSeconds);
    if (listener.onEpoch) listener.onEpoch({epoch, loss, devScore, trainSeconds + tagSeconds});
  }

  Weights live = network->weights();
  copyWeights(best, live);
  result.test = network->predict(network->spec().lexicon.encode(corpus.test.text), network->table(), {progress.stop});
  result.trainTokensPerSecond = median(trainSpeeds);
  result.tagTokensPerSecond = median(tagSpeeds);
  return result;
}

}  // namespace tagscope
