#pragma once

#include <span>
#include <vector>

#include "analysis/noise.h"
#include "analysis/profile.h"

namespace tagscope {

/// What a comparison's intervals are about.
enum class Basis : std::uint8_t {
  Seeds,        ///< The two methods: training noise is estimated from their seeds.
  OneRunEach,   ///< These two runs only, although the question is about methods. Nothing can be significant.
  SameWeights,  ///< One set of models used in two ways, so there is no training noise.
  Fixed,        ///< These finished models, because the user says so.
};
inline constexpr std::array kBasisNames{"seeds", "one run each", "same weights", "fixed"};

inline std::string nameOf(Basis basis) { return kBasisNames[static_cast<std::size_t>(basis)]; }

/// Which runs of each system differ. Identical ones say nothing about training noise, so they count once.
class SeedDesign {
 public:
  explicit SeedDesign(const Pairing& pairing);

  int distinctBaselines() const { return static_cast<int>(baseline_.size()); }
  int distinctCandidates() const { return static_cast<int>(candidate_.size()); }
  int freedom() const { return distinctBaselines() + distinctCandidates() - 2; }

  /// Of the difference between the systems' means, from one value a run. The variance over seeds is pooled.
  Variance varianceOfGain(std::span<const double> baseline, std::span<const double> candidate) const;

 private:
  struct Run {
    std::size_t index;
    double share;  ///< Of the system's mean, with its copies.
  };

  static std::vector<Run> distinctRuns(const std::vector<Spans>& seeds);

  std::vector<Run> baseline_;
  std::vector<Run> candidate_;
};

}  // namespace tagscope
