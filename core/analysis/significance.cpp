#include "analysis/significance.h"

#include <algorithm>
#include <functional>
#include <limits>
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

/// Corrects these cells as one family, for their gains and for their contrasts.
void judgeBuckets(const std::vector<Cell*>& buckets, double overallQ) {
  correct(buckets, benjaminiHochberg, overallQ);
  std::vector<Cell*> contrasted;
  std::vector<double> contrastP;
  for (Cell* cell : buckets) {
    if (!cell->contrastP) continue;
    contrasted.push_back(cell);
    contrastP.push_back(*cell->contrastP);
  }
  const std::vector<double> q = benjaminiHochberg(contrastP);
  for (std::size_t i = 0; i < q.size(); ++i) contrasted[i]->standsOut = std::max(q[i], overallQ) < Cell::kAlpha;
}

std::vector<Cell*> bucketsToJudge(const std::vector<CorpusComparison*>& rows) {
  std::vector<Cell*> buckets;
  for (CorpusComparison* row : rows) {
    for (Panel& panel : row->panels) {
      for (Cell& cell : panel.cells) {
        if (canBeJudged(*row, cell)) buckets.push_back(&cell);
      }
    }
  }
  return buckets;
}

std::vector<Panel> judgedMeans(const std::vector<CorpusComparison*>& rows, const BucketOptions& options,
                               double overallQ) {
  std::vector<Panel> means;
  for (const auto& [attribute, buckets] :
       columnsOf(std::vector<const CorpusComparison*>(rows.begin(), rows.end()), options)) {
    Panel panel{attribute};
    for (const std::string& bucket : buckets) {
      std::vector<Part> parts;
      for (const CorpusComparison* row : rows) {
        if (const Cell* cell = row->findCell(attribute->name, bucket); cell && !cell->tooSmall())
          parts.push_back({row, cell});
      }
      if (parts.size() > 1) panel.cells.push_back(meanOfBucket(parts));
    }
    if (!panel.cells.empty()) means.push_back(std::move(panel));
  }
  if (std::ranges::count(rows, Basis::OneRunEach, &CorpusComparison::basis) > 0) return means;
  std::vector<Cell*> family;
  for (Panel& panel : means) {
    for (Cell& cell : panel.cells) family.push_back(&cell);
  }
  judgeBuckets(family, overallQ);
  return means;
}

/// An attribute of a few corpora's own would leave the rows of all others empty. One that was named is never idle.
void markIdlePanels(const std::vector<CorpusComparison*>& rows, const CompareOptions& options) {
  std::map<std::string, std::size_t> telling;
  for (const CorpusComparison* row : rows) {
    for (const Panel& panel : row->panels)
      telling[panel.attribute->name] += !panel.available || panel.divides() ? 1 : 0;
  }
  for (CorpusComparison* row : rows) {
    for (Panel& panel : row->panels) {
      const std::size_t count = telling[panel.attribute->name];
      const bool isRare =
          panel.attribute->isOwn && 2 * count < rows.size() && std::ranges::count(options.attributes, "all") == 0;
      panel.isIdle = (count == 0 || isRare) && std::ranges::count(options.attributes, panel.attribute->name) == 0;
    }
  }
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

  Cell mean{.corpora = static_cast<int>(parts.size())};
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

Cell meanOfBucket(const std::vector<Part>& parts) {
  Cell mean = meanOf(parts);
  mean.bucket = parts.front().cell->bucket;
  if (!std::ranges::all_of(parts, [&](const Part& part) { return part.cell->bucket.range == mean.bucket.range; }))
    mean.bucket = {.name = mean.bucket.name, .upper = std::numeric_limits<double>::infinity()};
  if (!std::ranges::all_of(parts, [](const Part& part) { return part.cell->contrastP.has_value(); })) return mean;

  const auto contrasts = mapped<Cell>(
      parts, [](const Part& part) { return Cell{.delta = part.cell->contrast, .noise = part.cell->contrastNoise}; });
  std::vector<Part> ofContrasts = parts;
  for (std::size_t i = 0; i < parts.size(); ++i) ofContrasts[i].cell = &contrasts[i];
  const Cell contrast = meanOf(ofContrasts);
  mean.contrast = contrast.delta;
  mean.contrastNoise = contrast.noise;
  mean.contrastP = contrast.p;
  return mean;
}

void judge(Comparison& comparison, const CompareOptions& options) {
  std::map<Task, std::vector<CorpusComparison*>> byTask;
  for (CorpusComparison& row : comparison.corpora) byTask[row.corpus().task].push_back(&row);
  const auto isHidden = [&](const Panel& panel) { return !options.shows(*panel.attribute); };
  for (const auto& [task, rows] : byTask) {
    TaskSummary& summary = comparison.summaries[task];
    const double overallQ = judgeOverallGains(rows, summary.mean);
    const std::vector<Cell*> buckets = bucketsToJudge(rows);
    summary.buckets = static_cast<int>(buckets.size());
    judgeBuckets(buckets, overallQ);
    summary.means = judgedMeans(rows, options.buckets, overallQ);

    markIdlePanels(rows, options);
    std::erase_if(summary.means, isHidden);
    for (CorpusComparison* row : rows) std::erase_if(row->panels, isHidden);
  }
}

void requireBoth(Comparison& comparison, const Comparison& without) {
  const auto confirm = [](Cell& cell, const Cell* other) {
    cell.q = other && other->delta * cell.delta > 0 ? std::max(cell.q, other->q) : 1;
    cell.standsOut = cell.standsOut && other && other->standsOut && other->contrast * cell.contrast > 0;
  };
  const auto confirmAll = [&](std::vector<Panel>& panels, const std::vector<Panel>& others) {
    for (Panel& panel : panels) {
      for (Cell& cell : panel.cells) confirm(cell, findCell(others, panel.attribute->name, cell.bucket.name));
    }
  };
  for (CorpusComparison& row : comparison.corpora) {
    const CorpusComparison& other = *without.findCorpus(row.corpus().name);
    confirm(row.overall, &other.overall);
    confirmAll(row.panels, other.panels);
    if (!row.suggestions) continue;
    row.suggestions->without = other.overall;
    comparison.summaries[row.corpus().task].meanWithoutSuggestions = without.summaries.at(row.corpus().task).mean;
  }
  for (auto& [task, summary] : comparison.summaries) {
    confirm(summary.mean, &without.summaries.at(task).mean);
    confirmAll(summary.means, without.summaries.at(task).means);
  }
}

}  // namespace tagscope
