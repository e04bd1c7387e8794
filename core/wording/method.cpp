#include "wording/method.h"

#include <algorithm>

#include "base/strings.h"

namespace tagscope {
namespace {

/// "3 runs", or "2 to 5 runs".
std::string rangeOf(const std::vector<int>& counts, std::string_view noun) {
  const auto [least, most] = std::ranges::minmax(counts);
  return (least == most ? "" : withCommas(least) + " to ") + counted(most, noun);
}

std::string unitsLeftOut(std::span<const CorpusComparison> rows) {
  std::vector<int> documents, sentences;
  for (const CorpusComparison& row : rows) {
    (row.byDocument() ? documents : sentences).push_back(row.pairing->profile->evidence().units().count);
  }
  std::string each = rows.size() == 1 ? "" : " of each corpus";
  const auto folded = corporaWhere(rows, [](const auto& row) { return row.corpus().test.text.foldCount() > 0; });
  if (!folded.empty())
    each += fmt::format(", with cross-validation{}",
                        rows.size() == 1 ? fmt::format(" in {} folds", rows.front().corpus().test.text.foldCount())
                                         : " on " + listed(folded));
  if (sentences.empty()) return fmt::format("the {}{}", rangeOf(documents, "test document"), each);
  if (documents.empty()) return fmt::format("the {}{}", rangeOf(sentences, "test sentence"), each);
  return fmt::format("the {}{} (over sentences where there are fewer than five)", rangeOf(documents, "test document"),
                     each);
}

std::string howGainsAreMeasured(const Comparison& comparison) {
  const std::vector<CorpusComparison>& rows = comparison.corpora;
  std::vector<int> baselines, candidates;
  for (const CorpusComparison& row : rows) {
    baselines.push_back(static_cast<int>(row.pairing->baseline.size()));
    candidates.push_back(static_cast<int>(row.pairing->candidate.size()));
  }
  const std::vector<std::string> seeded =
      corporaWhere(rows, [](const CorpusComparison& row) { return row.basis == Basis::Seeds; });
  const std::string seeds = seeded.empty() ? "take these models as given, and come from"
                            : seeded.size() == rows.size()
                                ? "come from the variance between seeds and"
                                : "come from the variance between seeds on " + listed(seeded) + " and";
  return fmt::format(
      "A gain is the mean test {} of {} ({}) less that of {} ({}); its 95% interval and two-sided p {} a jackknife "
      "over "
      "{}.",
      describe(rows.front().corpus().task).score, comparison.candidate, rangeOf(candidates, "run"), comparison.baseline,
      rangeOf(baselines, "run"), seeds, unitsLeftOut(rows));
}

}  // namespace

std::vector<std::string> corporaWhere(std::span<const CorpusComparison> rows,
                                      const std::function<bool(const CorpusComparison&)>& holds) {
  Vocabulary names;
  for (const CorpusComparison& row : rows) {
    if (holds(row)) names.add(row.corpus().name);
  }
  return names.strings();
}

std::string methodOf(const Comparison& comparison) {
  const std::vector<CorpusComparison>& rows = comparison.corpora;
  const std::string measured = howGainsAreMeasured(comparison);
  if (std::ranges::count(rows, Basis::OneRunEach, &CorpusComparison::basis) == std::ssize(rows))
    return measured + " One run each says nothing about the variance between seeds. So nothing is starred.";

  const int tests =
      std::max(comparison.mean().familySize,
               std::ranges::max(rows, {}, [](const auto& row) { return row.overall.familySize; }).overall.familySize);
  const std::string overall = rows.size() == 1 ? "The overall gain is starred if p < 0.05."
                                               : fmt::format(
                                                     "An overall gain, of a corpus or of their mean, is starred if p < "
                                                     "0.05 after Holm's correction for all {}.",
                                                     tests);
  const int buckets = comparison.summaries.begin()->second.buckets;
  if (buckets == 0) return fmt::format("{} {} No bucket is tested.", measured, overall);
  return fmt::format(
      "{} {} Only {} are the {} of all attributes{} tested, with Benjamini and Hochberg's correction, for a gain and "
      "for "
      "one that stands out "
      "from the rest, so that two equal systems get any star or mark at most 5% of the time.",
      measured, overall, rows.size() == 1 ? "then" : "if one is starred", counted(buckets, "bucket"),
      rows.size() == 1 ? "" : ", and apart from them their means,");
}

std::vector<std::string> methodNotes(std::span<const CorpusComparison> rows) {
  std::vector<std::string> notes;
  const auto note = [&](const char* text, const std::function<bool(const CorpusComparison&)>& holds) {
    const std::vector<std::string> corpora = corporaWhere(rows, holds);
    if (corpora.empty()) return;
    notes.push_back(std::ranges::all_of(rows, holds) ? fmt::format("{}.", text)
                                                     : fmt::format("{} ({}).", text, join(corpora, ", ")));
  };
  for (const auto& [basis, text] :
       {std::pair(Basis::Seeds, "Intervals allow for the choice of test data and of seeds"),
        {Basis::OneRunEach,
         "With one run each, intervals are about these two runs only, and nothing is marked significant"},
        {Basis::SameWeights,
         "Both systems come from the same trained models, so intervals allow for the test data only"},
        {Basis::Fixed, "Intervals are about these finished models, and leave training noise out"}}) {
    note(text, [wanted = basis](const CorpusComparison& row) { return row.basis == wanted; });
  }
  note("With fewer than five test documents, intervals are about those documents alone",
       [](const CorpusComparison& row) { return !row.byDocument(); });
  note("Test documents that are copies of each other count once as evidence", [](const CorpusComparison& row) {
    return row.pairing->profile->evidence().documents.count < row.corpus().test.text.documentCount();
  });
  note("A star needs the gain both with and without the systems' own accepted suggestions",
       [](const CorpusComparison& row) { return row.suggestions.has_value(); });
  note("Some runs of one system are identical, and count once as evidence", [](const CorpusComparison& row) {
    return row.baselineRuns < std::ssize(row.pairing->baseline) ||
           row.candidateRuns < std::ssize(row.pairing->candidate);
  });
  return notes;
}

}  // namespace tagscope
