#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "analysis/profile.h"
#include "corpus/schemes.h"

namespace tagscope {

/// λ crowds near 0 and 1, so it is shown as log10(λ / (1 − λ)), kept within ±kGateScaleEnd.
inline constexpr double kGateScaleEnd = 4;
double gateScale(double lambda);
double lambdaAt(double scale);

/// One run's gates on a test split, with all tags in the model's own scheme.
struct GatedRun {
  GatedRun(std::shared_ptr<const Profile> corpusProfile, std::string systemName, int runSeed,
           const Prediction& prediction);

  bool right(int token) const { return predicted[token] == gold[token]; }
  /// The word channel alone would have chosen another tag.
  bool overruled(int token) const { return gates.tags[gates.tokens[token].wordTag] != predicted[token]; }

  std::shared_ptr<const Profile> profile;
  std::string system;
  int seed;
  Gates gates;
  TagColumn gold;
  TagColumn predicted;
  int systemNumber = 0;
};

/// The λ of some set of tokens.
struct GateGroup {
  std::string name;
  int count = 0;
  double mean = 0;
  double low = 0;  ///< The 5th percentile.
  double lowerQuartile = 0;
  double median = 0;
  double upperQuartile = 0;
  double high = 0;  ///< The 95th percentile.
  int belowHalf = 0;
};

struct GateBreakdown {
  std::string name;
  std::string title;
  std::vector<GateGroup> groups;
};

struct GateSummary {
  static constexpr int kBins = 32;

  std::string system;
  int systemNumber = 0;
  GateGroup all;
  int overruled = 0;
  std::vector<int> histogram;  ///< Equal bins of the gate scale.
  /// By right or wrong, by gold tag, and then by the buckets of each attribute.
  std::vector<GateBreakdown> breakdowns;
};

GateSummary summarise(const GatedRun& run);

using GatedRuns = std::vector<std::shared_ptr<const GatedRun>>;

/// Whatever is empty lets everything through.
struct GateFilter {
  enum class Outcome : std::uint8_t { Any, Right, Wrong };

  double atMost = 1;
  std::string word;  ///< Ignoring case.
  std::string tag;   ///< Gold or predicted.
  Outcome outcome = Outcome::Any;
  bool overruledOnly = false;

  /// The matching tokens, in text order.
  std::vector<int> apply(const GatedRun& run) const;
};

/// The sentences of these tokens, the one with the lowest λ among them first.
std::vector<int> sentencesByLambda(const GatedRun& run, std::vector<int> tokens);

}  // namespace tagscope
