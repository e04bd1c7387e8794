#pragma once

#include <filesystem>
#include <functional>

#include "analysis/scores.h"
#include "base/progress.h"
#include "nn/models/model.h"
#include "settings/execution.h"
#include "settings/settings.h"

namespace tagscope {

/// What is known once all input has been read.
struct TrainingStart {
  double coverage = 0;  ///< The share of train tokens that have a word vector.
  int brokenKeys = 0;   ///< Vectors that were skipped.
  std::string encoderNote;
  Fingerprints fingerprints;
};

struct TrainingListener {
  std::function<void(const TrainingStart&)> onStart;
  std::function<void(const Epoch&)> onEpoch;
  /// Asked after `onStart`. Training goes on from this file if it can, and keeps it up to date.
  std::function<std::filesystem::path()> checkpointFile;
  /// Called with the epochs that the checkpoint had behind it.
  std::function<void(const std::vector<Epoch>&)> onResume;
};

struct TrainingResult {
  Model model;  ///< As it was at the best epoch.
  int bestEpoch = 0;
  Prediction dev;
  Prediction test;
  double trainTokensPerSecond = 0;  ///< Medians over epochs.
  double tagTokensPerSecond = 0;
};

/// Trains until the dev score stops improving. The test split is tagged once, at the end. The same seed gives the
/// same result, whatever else runs and however often it is interrupted.
TrainingResult train(const Corpus& corpus, const Settings& settings, int seed, const Execution& execution = {},
                     const TrainingListener& listener = {}, const Progress& progress = {});

/// For so many epochs, with no dev split to choose one.
Model trainFor(int epochs, const Corpus& corpus, const Settings& settings, int seed, const Execution& execution = {},
               const Progress& progress = {});

/// On one core of this machine.
struct TimeEstimate {
  double training = 0;
  double encoding = 0;  ///< Of a frozen encoder, which runs with the same windows do once between them.
};

/// How long a run usually goes on before its patience runs out.
double usualEpochs(const Settings& settings, double trainTokens);

/// From the model's arithmetic and a short measurement of the processor; it can be out by a factor of two. It reads an
/// encoder's config.json, and so refuses an unusable one.
TimeEstimate estimateTraining(const Settings& settings, double trainTokens, double devTokens, double testTokens,
                              const Progress& progress = {});

/// What a frozen encoder takes of the disk, by its config.json.
struct EncoderNeeds {
  double weights = 0;
  double downloadBytes = 0;
  double bytesPerToken = 0;  ///< Of cached features, with the default precision.
};
EncoderNeeds needsOf(const std::string& encoder, const Progress& progress = {});

}  // namespace tagscope
