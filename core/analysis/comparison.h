#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/buckets.h"
#include "analysis/noise.h"
#include "analysis/profile.h"
#include "analysis/seeds.h"
#include "base/progress.h"
#include "context/window_rules.h"
#include "settings/system.h"

namespace tagscope {

/// Both systems on a whole test split or on one bucket of it. Scores and counts are means over seeds.
struct Cell {
  static constexpr int kFewestUnits = 20;
  static constexpr double kAlpha = 0.05;

  Bucket bucket;
  int count = 0;  ///< Gold units.
  double baseline = 0;
  double candidate = 0;
  double delta = 0;
  double low = 0;
  double high = 0;
  double p = 1;
  double q = 1;  ///< p after the corrections of `judge`. It is 1 where training noise is unknown.
  double fixed = 0;
  double broken = 0;
  Noise noise;
  int familySize = 1;               ///< How many tests its q is corrected for.
  double contrast = 0;              ///< Its gain less the gain on all other units of its attribute.
  std::optional<double> contrastP;  ///< Nothing if either side has too few units.
  Noise contrastNoise;
  bool standsOut = false;
  int corpora = 1;  ///< How many it is the mean of.

  bool tooSmall() const { return count < kFewestUnits; }
  bool significant() const { return q < kAlpha; }
  bool gains() const { return significant() && delta > 0; }
  /// The true gain that would get a star four times in five.
  double detectable() const { return noise.detectable(kAlpha / familySize); }
  /// False if that is more than any gain can be.
  bool canDetect() const { return detectable() <= 100; }
  /// Sets `low`, `high` and `p` from `delta` and this noise.
  void setNoise(const Noise& given);
  /// "+1.20 [+0.31, +2.18]".
  std::string gainText(int decimals = 2) const;
  /// The same with its star, if it has one.
  std::string starredText() const { return gainText() + (significant() ? "*" : ""); }
};

struct Panel {
  SharedAttribute attribute;
  bool available = true;  ///< False if the attribute needs a train split that the corpus lacks.
  std::vector<Cell> cells;
  bool isIdle = false;  ///< It can tell nothing about its task's corpora, so no chart has room for it.

  /// Whether it has two buckets to set against each other.
  bool divides() const;
};

/// Null if there is none.
const Cell* findCell(std::span<const Panel> panels, std::string_view attribute, std::string_view bucket);

struct CompareOptions {
  static constexpr std::string_view kNoAttributes = "none";
  static constexpr std::string_view kUsualAttributes = "usual";  ///< Those that are shown if none is named.

  BucketOptions buckets;
  /// Those to show: empty for the usual ones, and "all" to add those on request. Names that a task
  /// lacks are passed over. All are tested whichever are shown, so that this choice changes no star.
  std::vector<std::string> attributes;
  bool fixed = false;  ///< The question is about these finished models, and not about the methods that made them.

  /// The same question without any buckets, which leaves the overall gains and their stars as they are.
  CompareOptions overallOnly() const { return {.attributes = {std::string(kNoAttributes)}, .fixed = fixed}; }
  bool shows(const Attribute& attribute) const;
  bool operator==(const CompareOptions&) const = default;
};

/// Those of its task, and then its own.
std::vector<SharedAttribute> attributesOf(const Corpus& corpus);

/// Where the test gold has accepted suggestions of the systems that are compared.
struct OwnSuggestions {
  int count = 0;
  std::vector<std::string> proposers;
  Cell without;  ///< The overall gain against the gold without them.
};

struct CorpusComparison {
  std::shared_ptr<const Pairing> pairing;
  Cell overall;
  std::vector<Panel> panels;
  Basis basis = Basis::Seeds;
  int baselineRuns = 0;  ///< Identical ones count once.
  int candidateRuns = 0;
  int textGroup = 0;  ///< Equal for the comparison's corpora that share test text.
  double weight = 1;  ///< In its task's mean, where such corpora count as one.

  // What the study knows about the runs, beside their predictions.
  std::string baselineSystem;  ///< What the comparison's names stand for here.
  std::string candidateSystem;
  std::vector<int> candidateSeeds;
  std::vector<WindowRule> candidateWindows;  ///< One a seed. Empty if they are not known.
  int chosenK = 0;                           ///< If the candidate is a sweep over k, the one that it took here.
  int unfinishedRuns = 0;                    ///< Of both systems: their best dev score was at their last epoch.
  std::vector<Difference> differences;
  std::optional<OwnSuggestions> suggestions;
  std::string outdated;              ///< A sentence on its runs that are not current. Empty if all are.
  std::vector<std::string> onSizes;  ///< Sentences on which size to choose, and on where a tagger stops reading.

  const Corpus& corpus() const { return pairing->profile->corpus(); }
  bool byDocument() const { return pairing->profile->evidence().byDocument(); }
  /// Both are null if there is none.
  const Attribute* findAttribute(std::string_view name) const;
  const Cell* findCell(std::string_view attribute, std::string_view bucket) const;
};

/// What a comparison found over all its corpora of one task.
struct TaskSummary {
  Cell mean;
  int buckets = 0;  ///< That were tested, shown or not.
  std::optional<Cell> meanWithoutSuggestions;
  std::vector<Panel> means;  ///< Each bucket over the corpora that have enough of it, if those are at least two.
};

/// A candidate against a baseline on every corpus where both have runs.
struct Comparison {
  std::string baseline;  ///< As they are shown, so a control is marked as one.
  std::string candidate;

  BucketOptions buckets;
  std::vector<CorpusComparison> corpora;
  std::map<Task, TaskSummary> summaries;
  std::vector<std::string> notes;  ///< What is missing, and what the figures leave out.
  std::string baselineName;
  std::string candidateName;
  std::array<int, 2> systemNumbers{0, 1};  ///< Of the baseline and the candidate.

  /// The candidate's shuffled control against the baseline, and the candidate against it. Null if there is none.
  std::shared_ptr<const Comparison> control;
  std::shared_ptr<const Comparison> overControl;

  const CorpusComparison* findCorpus(std::string_view name) const;
  std::vector<std::string> corpusNames() const;
  std::vector<Task> tasks() const;
  Comparison only(Task task) const;
  /// Of a comparison within one task.
  const Cell& mean() const { return summaries.begin()->second.mean; }
  /// The same, at the mean gain of each group of corpora that share test text.
  std::vector<double> independentGains() const;
  const std::vector<Panel>& bucketMeans() const { return summaries.begin()->second.means; }
};

/// An attribute with the names of all buckets that it has on some corpus, in their order.
struct Columns {
  SharedAttribute attribute;
  std::vector<std::string> buckets;
};
/// Of the panels that are not idle.
std::vector<Columns> columnsOf(std::span<const CorpusComparison* const> rows, const BucketOptions& options);
std::vector<Columns> columnsOf(const Comparison& comparison);

/// Gains, intervals and p for all the corpus's attributes, or for none. `judge` gives them their stars.
CorpusComparison compareOnCorpus(std::shared_ptr<const Pairing> pairing, const CompareOptions& options,
                                 const Progress& progress = {});

}  // namespace tagscope
