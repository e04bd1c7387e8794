#include "wording/verdict.h"

#include <algorithm>
#include <cmath>

#include "base/strings.h"
#include "wording/method.h"
#include "wording/places.h"

namespace tagscope {
namespace {

class VerdictWriter {
 public:
  explicit VerdictWriter(const Comparison& comparison)
      : comparison_(comparison),
        rows_(comparison.corpora),
        mean_(comparison.mean()),
        metric_(describe(rows_.front().corpus().task).score) {}

  Verdict write() {
    const auto anyOverall = [&](bool (Cell::*holds)() const) {
      return (mean_.*holds)() || std::ranges::any_of(rows_, holds, &CorpusComparison::overall);
    };
    const auto singleRuns = std::ranges::count(rows_, Basis::OneRunEach, &CorpusComparison::basis);
    verdict_ = {.method = methodOf(comparison_),
                .claims = anyOverall(&Cell::significant),
                .gains = anyOverall(&Cell::gains),
                .needsSeeds = singleRuns > 0};

    const auto isIdentical = [](const CorpusComparison& row) {
      return row.pairing->baseline == row.pairing->candidate;
    };
    if (std::ranges::all_of(rows_, isIdentical)) {
      verdict_.headline =
          fmt::format("{} and {} make identical predictions.", comparison_.baseline, comparison_.candidate);
      addFactsOfRuns();
      addDifferences();
      return verdict_;
    }
    if (singleRuns == std::ssize(rows_)) {
      verdict_.headline =
          fmt::format("One run each cannot tell two methods apart. Between these runs, {}.", difference());
    } else if (!verdict_.claims) {
      verdict_.headline = fmt::format(
          "{}: {}.", hangsOnSuggestions() ? "The answer hangs on the gold" : "Nothing is distinguishable from noise",
          difference());
      if (!hangsOnSuggestions()) verdict_.details.push_back(whatIsRuledOut());
    } else {
      verdict_.headline = whether();
      verdict_.headline += creditForContext() + whereTheGainLies(comparison_);
    }
    verdict_.headline += withoutSuggestions();
    addControl();
    addLimits();
    return verdict_;
  }

 private:
  std::string scope() const { return rows_.size() == 1 ? "on " + rows_.front().corpus().name : "on average"; }

  std::string difference() const {
    return fmt::format("{} differs from {} by {} {} {}", comparison_.candidate, comparison_.baseline, mean_.gainText(),
                       metric_, scope());
  }

  std::string whether() const {
    const bool gains = mean_.delta >= 0;
    std::string text = !mean_.significant() ? difference()
                                            : fmt::format("{} {} {} [{}, {}] {} {} {} {}", comparison_.candidate,
                                                          gains ? "gains" : "loses", decimal(std::abs(mean_.delta), 2),
                                                          decimal(gains ? mean_.low : -mean_.high, 2),
                                                          decimal(gains ? mean_.high : -mean_.low, 2), metric_,
                                                          gains ? "over" : "to", comparison_.baseline, scope());
    if (rows_.size() == 1) return text + ".";

    std::vector<std::string> counts;
    for (const auto& [better, word] : {std::pair(true, "better"), {false, "worse"}}) {
      const auto count = std::ranges::count_if(rows_, [wanted = better](const CorpusComparison& row) {
        return row.overall.significant() && row.overall.gains() == wanted;
      });
      if (count > 0) counts.push_back(fmt::format("{} on {}", word, count));
    }
    return counts.empty()
               ? text + ", though no corpus has a star by itself."
               : fmt::format("{}, and is significantly {} of {} corpora.", text, listed(counts), rows_.size());
  }

  const std::optional<Cell>& meanWithoutSuggestions() const {
    return comparison_.summaries.begin()->second.meanWithoutSuggestions;
  }

  /// Whether one of the two golds shows a difference.
  bool hangsOnSuggestions() const {
    return meanWithoutSuggestions() && std::min(mean_.p, meanWithoutSuggestions()->p) < Cell::kAlpha / mean_.familySize;
  }

  std::string withoutSuggestions() const {
    if (!meanWithoutSuggestions()) return {};
    int count = 0;
    Vocabulary proposers;
    for (const CorpusComparison& row : rows_) {
      if (!row.suggestions) continue;
      count += row.suggestions->count;
      for (const std::string& system : row.suggestions->proposers) proposers.add(system);
    }
    return fmt::format(" The gold has {} of {}. Without {}, the difference is {}; a star needs both.",
                       counted(count, "accepted suggestion"), listed(proposers.strings()), count == 1 ? "it" : "them",
                       meanWithoutSuggestions()->gainText());
  }

  /// " on news and web", unless those are the comparison's own corpora.
  std::string whereControlled(const Comparison& other) const {
    return other.corpusNames() == comparison_.corpusNames() ? "" : " on " + listed(other.corpusNames());
  }

  std::string creditForContext() {
    if (!verdict_.gains || !comparison_.overControl) return {};
    const Comparison& over = *comparison_.overControl;
    const std::string gain = over.mean().gainText() + whereControlled(over);
    const std::vector<std::string> both = corporaWhere(rows_, [&](const CorpusComparison& row) {
      const CorpusComparison* other = over.findCorpus(row.corpus().name);
      return row.overall.gains() && other && other->overall.gains();
    });
    const bool onAverage = mean_.gains() && over.mean().gains();
    verdict_.creditsContext = onAverage || !both.empty();

    if (onAverage) return fmt::format(" It also beats its shuffled control, by {}, so context itself helps.", gain);
    if (!both.empty())
      return fmt::format(" On {} it also beats its shuffled control, so there context itself helps.", listed(both));
    return fmt::format(
        " But it is not shown to beat its shuffled control ({}), so the gain cannot be credited to context.", gain);
  }

  std::string whatIsRuledOut() const {
    const auto& [test, seeds] = mean_.noise;
    const auto doubled = [](const Variance& now) { return Variance{now.value / 2, 2 * now.freedom + 1}; };
    const bool seedsHelpMore =
        Noise{test, doubled(seeds)}.reach(Cell::kAlpha) < Noise{doubled(test), seeds}.reach(Cell::kAlpha);
    const std::string hidden =
        mean_.tooSmall() ? fmt::format("Fewer than {} gold units are too few to judge.", Cell::kFewestUnits)
        : mean_.low > 0 || mean_.high < 0
            ? "The interval leaves out zero, but does not allow for all the corpora that were tested."
            : fmt::format("A gain of up to {} could still hide there.", decimal(mean_.high, 2));
    const char* const remedy = seedsHelpMore ? "seeds" : "test data";
    if (!mean_.canDetect())
      return fmt::format("{} This study is too small to find any gain four times in five; more {} would help most.",
                         hidden, remedy);
    return fmt::format("{} This study would have found a gain of {} four times in five; more {} would lower that most.",
                       hidden, decimal(mean_.detectable(), 2), remedy);
  }

  void addControl() {
    if (!comparison_.control || !comparison_.overControl) return;
    const Comparison &control = *comparison_.control, &over = *comparison_.overControl;
    std::string text = fmt::format("With shuffled context, the control differs from {} by {}{}", comparison_.baseline,
                                   control.mean().gainText(), whereControlled(control));
    if (!verdict_.gains)
      text += fmt::format(", and {} from the control by {}", comparison_.candidate, over.mean().gainText());
    verdict_.details.push_back(text + ".");
  }

  void addDifferences() {
    Vocabulary all;
    bool isConfounded = false, differsInSettings = false;
    for (const CorpusComparison& row : rows_) {
      for (const Difference& difference : row.differences) {
        all.add(difference.text());
        isConfounded = isConfounded || !difference.isContext();
        differsInSettings = differsInSettings || !difference.isOfData();
      }
    }
    if (!isConfounded) return;
    verdict_.details.push_back(
        differsInSettings
            ? fmt::format("The systems differ in more than their context: {}.", listed(all.strings()))
            : fmt::format("The two have the same settings, and differ only in their {}.", listed(all.strings())));
  }

  void addFactsOfRuns() {
    for (const CorpusComparison& row : rows_) {
      std::ranges::copy(row.onSizes, std::back_inserter(verdict_.details));
      if (!row.outdated.empty()) verdict_.details.push_back(row.outdated);
    }
  }

  void addLimits() {
    addFactsOfRuns();
    addDifferences();
    const auto add = [&](const char* text, const std::function<bool(const CorpusComparison&)>& holds) {
      const std::vector<std::string> corpora = corporaWhere(rows_, holds);
      if (!corpora.empty()) verdict_.details.push_back(fmt::format(fmt::runtime(text), listed(corpora)));
    };
    add("There is one run each on {}. Two seeds of one method differ too, so train or import three of each.",
        [](const CorpusComparison& row) { return row.basis == Basis::OneRunEach; });
    add("With fewer than five test documents, the result on {} is about those documents alone.",
        [](const CorpusComparison& row) { return !row.byDocument(); });
    add("Corpora that share test text count as one in the mean: {}.", [&](const CorpusComparison& row) {
      return std::ranges::count(rows_, row.textGroup, &CorpusComparison::textGroup) > 1;
    });

    int unfinished = 0;
    for (const CorpusComparison& row : rows_) unfinished += row.unfinishedRuns;
    if (unfinished > 0)
      verdict_.details.push_back(counted(unfinished, "run was", "runs were") +
                                 " still improving at the last epoch, so more epochs could change this.");
  }

  const Comparison& comparison_;
  const std::vector<CorpusComparison>& rows_;
  const Cell& mean_;
  std::string metric_;
  Verdict verdict_;
};

}  // namespace

std::string Verdict::text() const { return details.empty() ? headline : headline + " " + join(details, " "); }

Verdict verdictOf(const Comparison& comparison) {
  if (comparison.corpora.empty())
    return {fmt::format("No corpus has runs of both {} and {}.", comparison.baseline, comparison.candidate)};
  return VerdictWriter(comparison).write();
}

}  // namespace tagscope
