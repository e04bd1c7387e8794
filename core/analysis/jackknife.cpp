#include "analysis/jackknife.h"

#include <algorithm>
#include <map>

#include "analysis/scores.h"
#include "analysis/statistics.h"
#include "corpus/copies.h"

namespace tagscope {
namespace {

/// A row for each group: its gold units, and then each run's missed and spurious ones.
class Tally {
 public:
  Tally(std::span<const CellUnits> cells, const EvidenceUnits::Grouping& groups)
      : total_(1 + 2 * cells.front().runs.size()), counts_(total_.size() * groups.count) {
    const auto add = [&](std::size_t column, const std::vector<int>& sentences) {
      for (const int sentence : sentences) ++counts_[groups.numbers[sentence] * total_.size() + column];
      total_[column] += static_cast<int>(sentences.size());
    };
    for (const CellUnits& cell : cells) {
      add(0, cell.gold);
      for (std::size_t run = 0; run < cell.runs.size(); ++run) {
        add(1 + 2 * run, cell.runs[run].missed);
        add(2 + 2 * run, cell.runs[run].spurious);
      }
    }
  }

  Tally without(const Tally& part) const {
    Tally rest = *this;
    std::ranges::transform(total_, part.total_, rest.total_.begin(), std::minus());
    std::ranges::transform(counts_, part.counts_, rest.counts_.begin(), std::minus());
    return rest;
  }

  int gold() const { return total_[0]; }

  std::vector<double> scores() const {
    std::vector<double> all(runs());
    for (std::size_t run = 0; run < runs(); ++run) all[run] = scoreOf(run, total_);
    return all;
  }

  /// With each group left out in turn.
  std::vector<double> gainsWithoutEach(std::size_t baselineRuns) const {
    std::vector<double> gains(groups(), gainOf(total_, baselineRuns));
    std::vector<int> rest(total_.size());
    for (std::size_t group = 0; group < groups(); ++group) {
      std::ranges::transform(total_, row(group), rest.begin(), std::minus());
      if (rest != total_) gains[group] = gainOf(rest, baselineRuns);
    }
    return gains;
  }

  /// Kish's effective number of groups, by their gold units: one large document among small ones is little more than
  /// one.
  double effectiveGroups() const {
    double squares = 0;
    for (std::size_t group = 0; group < groups(); ++group) squares += 1.0 * row(group)[0] * row(group)[0];
    return squares == 0 ? 0 : 1.0 * gold() * gold() / squares;
  }

 private:
  std::size_t runs() const { return total_.size() / 2; }
  std::size_t groups() const { return counts_.size() / total_.size(); }
  std::span<const int> row(std::size_t group) const { return {&counts_[group * total_.size()], total_.size()}; }

  static double scoreOf(std::size_t run, std::span<const int> counts) {
    const int correct = counts[0] - counts[1 + 2 * run];
    return Counts{.gold = counts[0], .found = correct + counts[2 + 2 * run], .correct = correct}.f1();
  }

  double gainOf(std::span<const int> counts, std::size_t baselineRuns) const {
    double baseline = 0, candidate = 0;
    for (std::size_t run = 0; run < runs(); ++run) (run < baselineRuns ? baseline : candidate) += scoreOf(run, counts);
    return candidate / static_cast<double>(runs() - baselineRuns) - baseline / static_cast<double>(baselineRuns);
  }

  std::vector<int> total_;
  std::vector<int> counts_;
};

Variance varianceOf(std::span<const double> withoutEach, double effectiveGroups) {
  const auto count = static_cast<double>(withoutEach.size());
  return {variance(withoutEach) * (count - 1) * (count - 1) / count, std::max(1.0, effectiveGroups - 1)};
}

std::vector<CellEstimate> leaveOneOut(std::span<const CellUnits> panel, std::size_t baselineRuns,
                                      const EvidenceUnits::Grouping& groups) {
  const Tally all(panel, groups);
  std::vector<CellEstimate> estimates;
  for (const CellUnits& cell : panel) {
    const Tally own({&cell, 1}, groups), rest = all.without(own);
    const std::vector<double> gains = own.gainsWithoutEach(baselineRuns);
    std::vector<double> contrasts = rest.gainsWithoutEach(baselineRuns), scores = rest.scores();
    std::ranges::transform(gains, contrasts, contrasts.begin(), std::minus());
    std::ranges::transform(own.scores(), scores, scores.begin(), std::minus());
    estimates.push_back({.own = {own.gold(), own.scores(), varianceOf(gains, own.effectiveGroups())},
                         .contrast = {rest.gold(), scores,
                                      varianceOf(contrasts, std::min(own.effectiveGroups(), rest.effectiveGroups()))}});
  }
  return estimates;
}

}  // namespace

EvidenceUnits::EvidenceUnits(const Text& text) {
  const DistinctDocuments distinct(text);
  documents.count = static_cast<int>(distinct.hashes.size());
  const std::vector<std::uint64_t> hashes = sentenceHashes(text);
  constexpr int kAnywhere = -1;
  std::map<std::pair<int, std::uint64_t>, int> known;
  for (int document = 0; document < text.documentCount(); ++document) {
    const Range own = text.sentencesOf(document);
    for (int sentence = own.begin; sentence < own.end; ++sentence) {
      // Where sentences are the units, a file without document marks may repeat them as others repeat documents.
      const bool isCopyAnywhere = !byDocument() && text.tokensOf(sentence).size() >= kShortestCopiedSentence;
      const auto key = isCopyAnywhere
                           ? std::pair(kAnywhere, hashes[sentence])
                           : std::pair(distinct.numbers[document], static_cast<std::uint64_t>(sentence - own.begin));
      documents.numbers.push_back(distinct.numbers[document]);
      sentences.numbers.push_back(known.try_emplace(key, known.size()).first->second);
    }
  }
  sentences.count = static_cast<int>(known.size());
  if (distinct.copies() == 0 || text.documentCount() < kFewestDocuments) return;
  copiesApart = {.count = text.documentCount()};
  for (int document = 0; document < text.documentCount(); ++document)
    copiesApart->numbers.resize(text.sentencesOf(document).end, document);
}

std::vector<CellEstimate> jackknife(std::span<const CellUnits> panel, std::size_t baselineRuns,
                                    const EvidenceUnits& evidence) {
  if (panel.empty()) return {};
  std::vector<CellEstimate> estimates = leaveOneOut(panel, baselineRuns, evidence.units());
  const auto raiseTo = [&](const EvidenceUnits::Grouping& groups) {
    const std::vector<CellEstimate> floors = leaveOneOut(panel, baselineRuns, groups);
    for (std::size_t cell = 0; cell < panel.size(); ++cell) {
      for (const auto part : {&CellEstimate::own, &CellEstimate::contrast}) {
        Variance& variance = (estimates[cell].*part).ofGain;
        if (const Variance& floor = (floors[cell].*part).ofGain; floor.value > variance.value)
          variance = {floor.value,
                      &groups == &evidence.sentences ? variance.freedom : std::min(variance.freedom, floor.freedom)};
      }
    }
  };
  // A few documents can agree by chance, but a gain is never surer than if its sentences were independent.
  if (evidence.units().count < evidence.sentences.count) raiseTo(evidence.sentences);
  // Nor does taking copies as one make it surer, where a system has tagged them differently.
  if (evidence.copiesApart) raiseTo(*evidence.copiesApart);
  return estimates;
}

}  // namespace tagscope
