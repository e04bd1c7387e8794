#include "nn/training/pretraining.h"

#include <c10/core/GradMode.h>

#include "base/files.h"
#include "base/json.h"
#include "base/sha256.h"
#include "base/stopwatch.h"
#include "base/strings.h"
#include "nn/compute/compute_scope.h"
#include "nn/pretrained/character_model.h"
#include "nn/pretrained/safetensors.h"
#include "nn/training/checkpoint.h"
#include "nn/training/optimizer.h"

namespace tagscope {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LanguageEpoch, number, perplexity, seconds)

namespace {

constexpr int kStretch = 100;  ///< Characters that are read from a fresh state.
constexpr int kStretchesPerBatch = 12;
constexpr int kFewestStretches = 20;
constexpr double kSecondsBetweenSaves = 30;

Vocabulary repeatedCharacters(std::string_view text) {
  Vocabulary seen, repeated;
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
    end = std::min(text.find(' ', begin), text.size());
    for (const std::string_view character : characters(text.substr(begin, end + 1 - begin)))
      (seen.contains(character) ? repeated : seen).add(character);
  }
  return repeated;
}

class Pretraining {
 public:
  Pretraining(const std::string& text, const LanguageModelSettings& settings, c10::Device device)
      : settings_(settings),
        parameters_(settings.seed, device),
        model_({settings.units, repeatedCharacters(text)}, parameters_),
        optimizer_(recipe_, parameters_.all()) {
    for (const std::string_view word : splitAt(text, ' ')) model_.append(std::string(word) + " ", characters_);
    const auto stretches = static_cast<int>(characters_.size() / kStretch);
    if (stretches < kFewestStretches) {
      throw InputError(fmt::format(
          "the text has only {}, but a language model needs at least {}, and millions to be of use",
          counted(std::ssize(characters_), "character"), withCommas(std::int64_t{kFewestStretches} * kStretch)));
    }
    trainStretches_ = stretches - std::clamp(stretches / 50, 1, 2000);
    batches_ = (trainStretches_ + kStretchesPerBatch - 1) / kStretchesPerBatch;
    for (const auto& [name, tensor] : parameters_.all()) best_[name] = tensor.detach().clone();
  }

  void run(const Checkpoint& checkpoint, const std::function<void(const LanguageEpoch&)>& onEpoch,
           const Progress& progress) {
    int& step = optimizer_.steps();
    if (const std::optional<nlohmann::json> saved = checkpoint.restore()) {
      step = saved->at("step");
      curve_ = saved->at("curve");
    }
    const auto save = [&] { checkpoint.save({{"step", step}, {"curve", curve_}}); };
    const double first = step, last = static_cast<double>(batches_) * settings_.epochs;
    Stopwatch sinceSave;
    while (std::ssize(curve_) < settings_.epochs) {
      const Stopwatch watch;
      const auto epoch = static_cast<int>(curve_.size()) + 1;
      std::vector<int> order = stretchesIn({0, trainStretches_});
      Random(static_cast<std::uint64_t>(settings_.seed) << 32 | epoch).shuffle(order);
      while (step < epoch * batches_) {
        if (progress.stop.stop_requested() || sinceSave.seconds() > kSecondsBetweenSaves) {
          save();
          sinceSave.lap();
        }
        progress.report((step - first) / (last - first), fmt::format("epoch {}", epoch));
        const int begin = step % batches_ * kStretchesPerBatch;
        recipe_.learningRate.value = kRate * (1 - step / last);
        lossOn(std::span(order).subspan(begin, std::min(kStretchesPerBatch, trainStretches_ - begin))).backward();
        optimizer_.step();
      }
      finishEpoch(epoch, watch);
      save();
      if (onEpoch) onEpoch(curve_.back());
    }
  }

  Weights tensorsToKeep() const {
    Weights tensors = optimizer_.state();
    addWithPrefix(parameters_.all(), "live.", tensors);
    addWithPrefix(best_, "best.", tensors);
    return tensors;
  }

  /// The description comes last, since it marks the model as whole.
  void write(const std::filesystem::path& folder) const {
    writeFile(folder / CharacterModel::kWeightsFile, toSafetensors(best_));
    writeFile(folder / CharacterModel::kDescriptionFile, model_.description().toJson());
  }

  const std::vector<LanguageEpoch>& curve() const { return curve_; }

 private:
  static constexpr double kRate = 0.006;

  static std::vector<int> stretchesIn(Range range) {
    std::vector<int> all(range.size());
    std::iota(all.begin(), all.end(), range.begin);
    return all;
  }

  Tensor lossOn(std::span<const int> stretches) const {
    std::vector<int> characters;
    Sequences sequences;
    for (const std::ptrdiff_t stretch : stretches) {
      characters.insert(characters.end(), characters_.begin() + stretch * kStretch,
                        characters_.begin() + (stretch + 1) * kStretch);
      sequences.add(kStretch);
    }
    return model_.loss(characters, sequences);
  }

  void finishEpoch(int epoch, const Stopwatch& watch) {
    const c10::NoGradGuard noGradients;
    const auto end = static_cast<int>(characters_.size() / kStretch);
    double loss = 0;
    for (int begin = trainStretches_; begin < end; begin += kStretchesPerBatch) {
      const Range part{begin, std::min(end, begin + kStretchesPerBatch)};
      loss += lossOn(stretchesIn(part)).item<double>() * part.size() / (end - trainStretches_);
    }
    if (!std::isfinite(loss)) throw std::runtime_error(fmt::format("the loss stopped being finite in epoch {}", epoch));
    const auto worse = [&](const LanguageEpoch& other) { return other.perplexity > std::exp(loss); };
    if (std::ranges::all_of(curve_, worse)) copyWeights(parameters_.all(), best_);
    curve_.push_back({epoch, std::exp(loss), watch.seconds()});
  }

  const LanguageModelSettings& settings_;
  TrainingConfig recipe_ = Settings::from({{"clip", "1"}, {"averaging", "0"}}).training;
  Parameters parameters_;
  CharacterModel model_;
  Optimizer optimizer_;
  std::vector<int> characters_;
  int trainStretches_ = 0;
  int batches_ = 0;
  Weights best_;
  std::vector<LanguageEpoch> curve_;
};

}  // namespace

std::vector<LanguageEpoch> pretrainCharacterModel(const std::string& text, const LanguageModelSettings& settings,
                                                  const std::filesystem::path& folder, const Execution& execution,
                                                  const std::function<void(const LanguageEpoch&)>& onEpoch,
                                                  const Progress& progress) {
  if (std::filesystem::exists(folder / CharacterModel::kDescriptionFile))
    throw InputError({folder.string()}, "holds a language model already; choose a new folder");
  const ComputeScope scope(execution);
  Pretraining pretraining(text, settings, deviceOf(execution));
  makeFolder(folder);
  const std::string recipe =
      fmt::format("{} {} {} {}", TAGSCOPE_VERSION, settings.units, settings.epochs, settings.seed);
  const std::filesystem::path file = folder / "checkpoint";
  pretraining.run({file, Sha256().add(recipe).add(text).finish(), pretraining.tensorsToKeep()}, onEpoch, progress);
  pretraining.write(folder);
  std::filesystem::remove(file);
  return pretraining.curve();
}

}  // namespace tagscope
