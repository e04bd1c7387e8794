#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "corpus/corrections.h"

namespace tagscope {

enum class Decision : std::uint8_t {
  Open,
  Accepted,
  Rejected,
  Edited,  ///< The user has corrected the place by hand, which no decision changes.
};
inline constexpr std::array kDecisionNames{"open", "accepted", "rejected", "edited"};
using Decisions = std::map<Correction, Decision>;

/// A place where most runs agree against the gold.
struct Suspect {
  enum class Kind : std::uint8_t { Label, Missing, Boundary, Spurious };
  static constexpr std::array kKindNames{"other label", "missing span", "other bounds", "no span"};

  Correction suggestion;
  Kind kind = Kind::Label;
  double agreement = 0;        ///< The share of the runs, with each system weighing the same.
  double probability = 0;      ///< Their mean.
  int suggestedElsewhere = 0;  ///< Other places in the corpus where the string is labelled as they suggest.
  int otherwiseElsewhere = 0;
  bool suggestedInDocument = false;  ///< Whether one of those is in its own document.
  double score = 0;                  ///< From 0 to 1.
  Decision decision = Decision::Open;
};

/// Whether the run is among those that speak for it.
bool suggests(const Text& text, const Tagging& run, const Correction& correction);

/// The most suspect first. `systems` holds each system's test predictions, by seed.
std::vector<Suspect> findSuspects(const Corpus& corpus, const std::vector<std::vector<Prediction>>& systems);

}  // namespace tagscope
