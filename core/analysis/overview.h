#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/comparison.h"

namespace tagscope {

/// One system on every corpus of a task where it has runs.
struct SystemResults {
  std::string name;                                   ///< As it is shown, so a control is marked as one.
  int k = 0;                                          ///< 0 if it is not known, as for outside predictions.
  std::string family;                                 ///< The same for systems that differ in k alone.
  std::map<std::string, std::vector<double>> scores;  ///< By corpus, one a seed.
  std::map<std::string, Cell> gains;                  ///< By corpus, where the baseline has runs too.

  std::map<std::string, std::vector<double>> devScores;  ///< As `scores`, where every run has one.
  int number = 0;                                        ///< Its place among the study's systems.
  int group = 0;                                         ///< The first system of a group is its baseline.

  std::optional<Cell> meanGain;
  std::vector<double> independentGains;  ///< Corpora that share test text have one between them.

  std::optional<double> wilcoxonP() const;
};

/// All systems, each against the baseline of its group.
struct Overview {
  static constexpr std::size_t kFewestForWilcoxon = 6;

  Task task = Task::Ner;
  std::vector<std::string> corpora;
  std::map<std::string, int> textGroups;  ///< By corpus; equal for those that share test text.
  std::vector<SystemResults> systems;     ///< Group by group.

  std::vector<std::string> notes;   ///< Which gold the scores are against, and which k each sweep took.
  std::vector<std::string> method;  ///< What the intervals are about.

  /// Of the first group.
  const std::string& baseline() const { return systems.front().name; }
  bool hasGroups() const { return systems.front().group != systems.back().group; }
  /// Each with only its own systems and corpora.
  std::vector<Overview> groups() const;
  /// Over the corpora, of which those that share test text count as one.
  double meanScore(const SystemResults& system) const;
};

}  // namespace tagscope
