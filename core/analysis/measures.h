#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "analysis/comparison.h"
#include "analysis/profile.h"
#include "analysis/scores.h"
#include "analysis/statistics.h"

namespace tagscope {

/// ζ of each of Fu et al.'s attributes that the corpus has.
std::map<std::string, double> measuresOf(const Profile& profile);

struct MeasuredCorpus {
  std::string name;
  std::map<std::string, double> measures;  ///< By attribute.
  std::map<std::string, double> gains;     ///< By system.
  std::map<std::string, Cell> tested;      ///< The same with their uncertainty. Empty for a paper's.
  std::string sameTextAs;                  ///< An earlier corpus that shares its test text, if there is one.
  bool hasOwnBaseline = false;             ///< It has results, but none of this baseline.
};

struct ScatterPoint {
  std::string corpus;
  double measure = 0;
  double gain = 0;
};

/// Measures and gains over the corpora of one task, from a study or from a paper.
struct Evidence {
  static constexpr std::size_t kFewestCorpora = 4;

  std::string source;
  bool published = false;
  Task task = Task::Ner;
  std::vector<std::string> attributes;
  std::vector<std::string> systems;
  std::vector<MeasuredCorpus> corpora;
  /// By system, then attribute. Missing with too few corpora, or where one side is constant.
  std::map<std::string, std::map<std::string, Correlation>> correlations;

  std::map<std::string, Cell> means;  ///< By system with several corpora, its mean gain.
  /// Systems whose gain cannot be credited to context, since they do not beat their shuffled control.
  std::set<std::string> uncredited;
  std::set<std::string> controls;              ///< Among the systems.
  std::map<std::string, std::string> methods;  ///< By system, its name in the published tables, such as "seq".

  /// With a control marked as one.
  std::string titleOf(const std::string& system) const { return System::titleOf(system, controls.contains(system)); }
  /// The corpora that have both the measure and the gain. Those that share test text are one point, at their mean.
  std::vector<ScatterPoint> points(const std::string& system, const std::string& attribute) const;
  void correlate();
  std::optional<Correlation> correlation(const std::string& system, const std::string& attribute) const;
};

}  // namespace tagscope
