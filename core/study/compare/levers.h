#pragma once

// What would help a tagger most.

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "analysis/forecast.h"
#include "study/compare/comparing.h"

namespace tagscope {

enum class Lever : std::uint8_t { Context, Data, Encoder };
inline constexpr std::array kLevers{Lever::Context, Lever::Data, Lever::Encoder};
inline constexpr std::array kLeverNames{"context", "data", "encoder"};

/// Of train, for a curve of the score against the data.
inline constexpr std::array kCurveShares{0.25, 0.5};
inline constexpr int kFewestCurveDocuments = 8;

/// The tagger that the levers would improve, and the same with more context.
struct LeverTaggers {
  Settings sentence;
  Settings document;

  /// With the aggregator that `ask` uses.
  static LeverTaggers from(const Settings& sentence);
  /// From a baseline, and from its candidate if that differs in context alone. Nothing unless the baseline is trained
  /// here.
  static std::optional<LeverTaggers> of(const Contents& contents, const std::string& corpus,
                                        const CompareRequest& request);
  Settings withEncoder(const std::string& encoder) const;
};
Settings withShare(Settings settings, double share);
/// The system with these settings that has the most current runs on the corpus. Empty if none has any.
std::string currentSystem(const Contents& contents, const std::string& corpus, const Settings& settings);

/// Scores are means over seeds.
struct MeasuredSystem {
  std::string name;
  int number = 0;
  double dev = 0;
  double test = 0;
  double least = 0;  ///< Of the test scores.
  double most = 0;
};

struct DataPoint {
  double share = 1;
  double documents = 0;  ///< With folds, means over their models.
  double tokens = 0;
  std::array<std::optional<MeasuredSystem>, 2> taggers;  ///< Of sentences and of documents.
  std::optional<Cell> contextGain;
};

struct MeasuredEncoder {
  std::string encoder;
  MeasuredSystem system;
  std::optional<Cell> gain;                        ///< Nothing for the baseline's own.
  std::optional<double> weights, tokensPerSecond;  ///< Only `ask` measures these.
};

/// What context, more data and another encoder would give on one corpus, by the runs that are current.
struct Levers {
  struct Gain {
    std::string system;
    GainRange range;
    bool isStarred = false;
  };

  std::string corpus;
  Task task = Task::Ner;
  std::string baseline;
  std::optional<LeverTaggers> taggers;  ///< Nothing if the baseline was not trained on this corpus.
  std::array<std::optional<Gain>, kLevers.size()> gains;
  std::vector<DataPoint> curve;           ///< By rising share.
  std::vector<MeasuredEncoder> encoders;  ///< The best on dev first.
  std::string best;                       ///< On dev, of all these systems.
  std::vector<std::string> notes;

  const std::optional<Gain>& of(Lever lever) const { return gains[static_cast<std::size_t>(lever)]; }
  /// A sentence. Empty if it has not been measured.
  std::string describe(Lever lever) const;
  /// Which of those that are measured gives most.
  std::string finding() const;
};

Levers leversOf(const Study& study, const std::string& corpus, const CompareRequest& request,
                const Progress& progress = {});

}  // namespace tagscope
