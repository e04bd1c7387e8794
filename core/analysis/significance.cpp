#include "analysis/significance.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <set>

#include "analysis/statistics.h"

namespace tagscope {
namespace {

/// Gives each item the lowest number among those that it is linked with, directly or through others.
std::vector<int> groupsOf(std::size_t count, const std::function<bool(std::size_t, std::size_t)>& linked) {
  std::vector<int> groups(count);
  std::iota(groups.begin(), groups.end(), 0);
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const int kept = std::min(groups[i], groups[j]), merged = std::max(groups[i], groups[j]);
      if (kept != merged && linked(i, j)) std::ranges::replace(groups, merged, kept);
    }
  }
  return groups;
}

std::vector<double> weightsOf(const std::vector<int>& groups) {
  const auto distinct = std::ssize(std::set(groups.begin(), groups.end()));
  return mapped<double>(
      groups, [&](const int group) { return 1 / static_cast<double>(distinct * std::ranges::count(groups, group)); });
}

/// Of the weighted mean, where the terms of a group may rise and fall together.
Variance varianceOfMean(std::span<const Part> parts, Variance Noise::* source, const std::vector<double>& weights,
                        const std::vector<int>& groups) {
  std::map<int, std::vector<Variance>> terms;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const Variance& own = parts[i].cell->noise.*source;
    terms[groups[i]].push_back({weights[i] * weights[i] * own.value, own.freedom});
  }
  std::vector<Variance> ofGroups;
  ofGroups.reserve(terms.size());
  for (const auto& [group, some] : terms) ofGroups.push_back(Variance::ofDependent(some));
  return Variance::ofIndependent(ofGroups);
}

bool canBeJudged(const CorpusComparison& row, const Cell& cell) {
  return row.basis != Basis::OneRunEach && !cell.tooSmall();
}

/// No q is below `least`. Returns the smallest.
double correct(const std::vector<Cell*>& family, decltype(holm) method, double least) {
  auto q = mapped<double>(family, &Cell::p);
  q = method(q);
  for (std::size_t i = 0; i < family.size(); ++i) {
    family[i]->q = std::max(q[i], least);
    family[i]->familySize = static_cast<int>(family.size());
  }
  return q.empty() ? 1 : std::ranges::min(q);
}

/// Returns the smallest q.
double judgeOverallGains(const std::vector<CorpusComparison*>& rows, Cell& mean) {
  auto profiles =
      mapped<const Profile*>(rows, [&](const CorpusComparison* row) { return row->pairing->profile.get(); });
  const std::vector<int> groups = textGroupsOf(profiles);
  const std::vector<double> weights = weightsOf(groups);

  std::vector<Part> parts;
  std::vector<Cell*> family;
  for (CorpusComparison* row : rows) {
    row->textGroup = groups[parts.size()];
    row->weight = weights[parts.size()];
    parts.push_back({row, &row->overall});
    if (canBeJudged(*row, row->overall)) family.push_back(&row->overall);
  }

  mean = meanOf(parts);
  const auto allowsIt = [&](const CorpusComparison* row) { return canBeJudged(*row, mean); };
  if (rows.size() > 1 && std::ranges::all_of(rows, allowsIt)) family.push_back(&mean);
  const double smallest = correct(family, holm, 0);
  if (rows.size() == 1) mean = rows.front()->overall;
  return smallest;
}

/// Returns how many there are to test.
int judgeBuckets(const std::vector<CorpusComparison*>& rows, double overallQ) {
  std::vector<Cell*> buckets, contrasted;
  std::vector<double> contrastP;
  for (CorpusComparison* row : rows) {
    for (Panel& panel : row->panels) {
      for (Cell& cell : panel.cells) {
        if (!canBeJudged(*row, cell)) continue;
        buckets.push_back(&cell);
        if (!cell.contrastP) continue;
        contrasted.push_back(&cell);
        contrastP.push_back(*cell.contrastP);
      }
    }
  }

  correct(buckets, benjaminiHochberg, overallQ);
  const std::vector<double> q = benjaminiHochberg(contrastP);
  for (std::size_t i = 0; i < q.size(); ++i) contrasted[i]->standsOut = std::max(q[i], overallQ) < Cell::kAlpha;
  return static_cast<int>(buckets.size());
}

}  // namespace

std::vector<int> textGroupsOf(std::span<const Profile* const> profiles) {
  return groupsOf(profiles.size(), [&](std::size_t i, std::size_t j) {
    const SentenceSet &one = profiles[i]->testSentences(), &other = profiles[j]->testSentences();
    return std::max(one.shareIn({&other}), other.shareIn({&one})) > kLargestOverlap;
  });
}

Cell meanOf(std::span<const Part> parts) {
  if (parts.size() == 1) return *parts.front().cell;
  auto byText = mapped<int>(parts, [&](const Part& part) { return part.row->textGroup; });
  // One model that was run on several corpora has been trained only once.
  const std::vector<int> byTraining = groupsOf(parts.size(), [&](std::size_t i, std::size_t j) {
    return byText[i] == byText[j] || parts[i].row->pairing->sharesWeightsWith(*parts[j].row->pairing);
  });
  const std::vector<double> weights = weightsOf(byText);

  Cell mean;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    mean.count += parts[i].cell->count;
    for (const auto figure : {&Cell::baseline, &Cell::candidate, &Cell::delta})
      mean.*figure += weights[i] * parts[i].cell->*figure;
    mean.fixed += parts[i].cell->fixed;
    mean.broken += parts[i].cell->broken;
  }
  mean.setNoise({.test = varianceOfMean(parts, &Noise::test, weights, byText),
                 .seeds = varianceOfMean(parts, &Noise::seeds, weights, byTraining)});
  return mean;
}

void judge(Comparison& comparison, const CompareOptions& options) {
  std::map<Task, std::vector<CorpusComparison*>> byTask;
  for (CorpusComparison& row : comparison.corpora) byTask[row.corpus().task].push_back(&row);
  for (const auto& [task, rows] : byTask) {
    TaskSummary& summary = comparison.summaries[task];
    summary.buckets = judgeBuckets(rows, judgeOverallGains(rows, summary.mean));
  }

  for (CorpusComparison& row : comparison.corpora)
    std::erase_if(row.panels, [&](const Panel& panel) { return !options.shows(*panel.attribute); });
}

void requireBoth(Comparison& comparison, const Comparison& without) {
  const auto confirm = [](Cell& cell, const Cell* other) {
    cell.q = other && other->delta * cell.delta > 0 ? std::max(cell.q, other->q) : 1;
    cell.standsOut = cell.standsOut && other && other->standsOut && other->contrast * cell.contrast > 0;
  };
  for (CorpusComparison& row : comparison.corpora) {
    const CorpusComparison& other = *without.findCorpus(row.corpus().name);
    confirm(row.overall, &other.overall);
    for (Panel& panel : row.panels) {
      for (Cell& cell : panel.cells) confirm(cell, other.findCell(panel.attribute->name, cell.bucket.name));
    }
    if (!row.suggestions) continue;
    row.suggestions->without = other.overall;
    comparison.summaries[row.corpus().task].meanWithoutSuggestions = without.summaries.at(row.corpus().task).mean;
  }
  for (auto& [task, summary] : comparison.summaries) confirm(summary.mean, &without.summaries.at(task).mean);
}

}  // namespace tagscope
