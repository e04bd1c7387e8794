#include "analysis/comparison.h"

#include <algorithm>
#include <functional>

#include "analysis/jackknife.h"
#include "analysis/own_attributes.h"
#include "analysis/statistics.h"
#include "analysis/window_places.h"
#include "base/strings.h"

namespace tagscope {
namespace {

/// The gold units, and how each run erred on them. All attributes with the same kind of unit share this.
struct Outcomes {
  struct Run {
    std::vector<int> missed;  ///< Indices of gold units.
    Spans spurious;
  };

  Outcomes(const Pairing& pairing, bool ofTokens) {
    const auto unitsOf = [&](const Spans& spans) {
      return ofTokens ? tokensOfSpans(spans, pairing.profile->task()) : spans;
    };
    gold = unitsOf(pairing.profile->gold());
    const auto addRuns = [&](const std::vector<Spans>& seeds) {
      std::vector<double> shares(gold.size());
      for (const Spans& spans : seeds) {
        for (const int i : runs.emplace_back(errorsOf(unitsOf(spans))).missed) ++shares[i];
      }
      for (double& share : shares) share /= static_cast<double>(seeds.size());
      return shares;
    };
    baselineMisses = addRuns(pairing.baseline);
    candidateMisses = addRuns(pairing.candidate);
  }

  Run errorsOf(const Spans& found) const {
    Run run;
    std::ranges::set_difference(found, gold, std::back_inserter(run.spurious));
    auto next = found.begin();
    for (int i = 0; i < std::ssize(gold); ++i) {
      while (next != found.end() && *next < gold[i]) ++next;
      if (next == found.end() || *next != gold[i]) run.missed.push_back(i);
    }
    return run;
  }

  Spans gold;
  std::vector<Run> runs;  ///< The baseline's, and then the candidate's.
  /// For each gold unit, the share of the system's runs that miss it.
  std::vector<double> baselineMisses;
  std::vector<double> candidateMisses;
};

class CellScorer {
 public:
  /// `seeds` is null where the intervals leave training noise out.
  CellScorer(const CorpusComparison& row, const SeedDesign* seeds)
      : profile_(*row.pairing->profile), baselineRuns_(row.pairing->baseline.size()), seeds_(seeds) {}

  void fill(std::span<Cell> cells, const Outcomes& outcomes, const std::function<int(const Span&)>& bucketOf) const {
    std::vector<CellUnits> units(cells.size(), {.runs = std::vector<CellUnits::Run>(outcomes.runs.size())});
    std::vector<int> goldBuckets;
    for (std::size_t i = 0; i < outcomes.gold.size(); ++i) {
      const int bucket = goldBuckets.emplace_back(bucketOf(outcomes.gold[i]));
      units[bucket].gold.push_back(sentenceOf(outcomes.gold[i]));
      // These are means over all pairs of a baseline run and a candidate run.
      cells[bucket].fixed += outcomes.baselineMisses[i] * (1 - outcomes.candidateMisses[i]);
      cells[bucket].broken += outcomes.candidateMisses[i] * (1 - outcomes.baselineMisses[i]);
    }

    for (std::size_t run = 0; run < outcomes.runs.size(); ++run) {
      for (const int i : outcomes.runs[run].missed)
        units[goldBuckets[i]].runs[run].missed.push_back(sentenceOf(outcomes.gold[i]));
      for (const Span& unit : outcomes.runs[run].spurious) {
        if (const int bucket = bucketOf(unit); bucket != Bucketing::kNoBucket)
          units[bucket].runs[run].spurious.push_back(sentenceOf(unit));
      }
    }

    const std::vector<CellEstimate> estimates = jackknife(units, baselineRuns_, profile_.evidence());
    for (std::size_t i = 0; i < cells.size(); ++i) setFigures(cells[i], estimates[i]);
  }

 private:
  int sentenceOf(const Span& unit) const { return profile_.sentenceOf(unit.begin); }
  std::span<const double> ofBaseline(const Estimate& all) const { return std::span(all.scores).first(baselineRuns_); }
  std::span<const double> ofCandidate(const Estimate& all) const {
    return std::span(all.scores).subspan(baselineRuns_);
  }

  Noise noiseOf(const Estimate& estimate) const {
    return {.test = estimate.ofGain,
            .seeds = seeds_ ? seeds_->varianceOfGain(ofBaseline(estimate), ofCandidate(estimate)) : Variance()};
  }

  void setFigures(Cell& cell, const CellEstimate& estimate) const {
    const auto& [own, contrast] = estimate;
    cell.count = own.gold;
    cell.baseline = mean(ofBaseline(own));
    cell.candidate = mean(ofCandidate(own));
    cell.delta = cell.candidate - cell.baseline;
    Noise noise = noiseOf(own);
    // One sentence says nothing about others.
    if (profile_.evidence().units().count == 1) noise.test.value = cell.delta * cell.delta;
    cell.setNoise(noise);

    if (cell.tooSmall() || contrast.gold < Cell::kFewestUnits) return;
    cell.contrast = mean(ofCandidate(contrast)) - mean(ofBaseline(contrast));
    cell.contrastNoise = noiseOf(contrast);
    cell.contrastP = cell.contrastNoise.p(cell.contrast);
  }

  const Profile& profile_;
  std::size_t baselineRuns_;
  const SeedDesign* seeds_;
};

}  // namespace

void Cell::setNoise(const Noise& given) {
  constexpr double kLargestGain = 100;
  noise = given;
  const double reach = noise.reach(kAlpha);
  low = std::max(delta - reach, -kLargestGain);
  high = std::min(delta + reach, kLargestGain);
  p = noise.p(delta);
}

std::string Cell::gainText(int decimals) const {
  return fmt::format("{} [{}, {}]", signedDecimal(delta, decimals), signedDecimal(low, decimals),
                     signedDecimal(high, decimals));
}

bool CompareOptions::shows(const Attribute& attribute) const {
  if (!attribute.onRequest && (attributes.empty() || std::ranges::count(attributes, kUsualAttributes) > 0)) return true;
  return std::ranges::count(attributes, "all") + std::ranges::count(attributes, attribute.name) > 0;
}

std::vector<SharedAttribute> attributesOf(const Corpus& corpus) {
  auto all = mapped<SharedAttribute>(
      attributesOf(corpus.task), [&](const Attribute& attribute) { return std::make_shared<Attribute>(attribute); });
  std::ranges::copy(ownAttributesOf(corpus), std::back_inserter(all));
  return all;
}

const Attribute* CorpusComparison::findAttribute(std::string_view name) const {
  const auto found = std::ranges::find(panels, name, [](const Panel& panel) { return panel.attribute->name; });
  return found == panels.end() ? nullptr : found->attribute.get();
}

bool Panel::divides() const {
  const int fewest = attribute->isOwn ? Cell::kFewestUnits : 1;
  return std::ranges::count_if(cells, [&](const Cell& cell) { return cell.count >= fewest; }) > 1;
}

const Cell* findCell(std::span<const Panel> panels, std::string_view attribute, std::string_view bucket) {
  for (const Panel& panel : panels) {
    for (const Cell& cell : panel.cells) {
      if (panel.attribute->name == attribute && cell.bucket.name == bucket) return &cell;
    }
  }
  return nullptr;
}

const Cell* CorpusComparison::findCell(std::string_view attribute, std::string_view bucket) const {
  return attribute.empty() ? &overall : tagscope::findCell(panels, attribute, bucket);
}

std::vector<Columns> columnsOf(std::span<const CorpusComparison* const> rows, const BucketOptions& options) {
  std::vector<Columns> all;
  for (const CorpusComparison* row : rows) {
    for (const Panel& panel : row->panels) {
      if (panel.isIdle) continue;
      auto own =
          std::ranges::find(all, panel.attribute->name, [](const Columns& each) { return each.attribute->name; });
      if (own == all.end()) own = all.insert(own, {panel.attribute});
      for (const Cell& cell : panel.cells) {
        if (std::ranges::count(own->buckets, cell.bucket.name) == 0) own->buckets.push_back(cell.bucket.name);
      }
    }
  }
  const std::vector<std::string> usual = bucketNames(options.count);
  for (auto& [attribute, buckets] : all) {
    if (attribute->byLabel) std::ranges::sort(buckets);
    if (buckets.empty() || (!attribute->byLabel && buckets.front() == usual.front())) buckets = usual;
  }
  return all;
}

std::vector<Columns> columnsOf(const Comparison& comparison) {
  return columnsOf(mapped<const CorpusComparison*>(comparison.corpora, [](const auto& row) { return &row; }),
                   comparison.buckets);
}

const CorpusComparison* Comparison::findCorpus(std::string_view name) const {
  const auto found =
      std::ranges::find_if(corpora, [&](const CorpusComparison& row) { return row.corpus().name == name; });
  return found == corpora.end() ? nullptr : &*found;
}

std::vector<std::string> Comparison::corpusNames() const {
  return mapped<std::string>(corpora, [&](const CorpusComparison& row) { return row.corpus().name; });
}

std::vector<Task> Comparison::tasks() const {
  std::vector<Task> present;
  present.reserve(summaries.size());
  for (const auto& [task, summary] : summaries) present.push_back(task);
  return present;
}

Comparison Comparison::only(Task task) const {
  Comparison part = *this;
  std::erase_if(part.corpora, [&](const CorpusComparison& row) { return row.corpus().task != task; });
  std::erase_if(part.summaries, [&](const auto& entry) { return entry.first != task; });
  for (std::shared_ptr<const Comparison>* other : {&part.control, &part.overControl})
    *other =
        *other && (*other)->summaries.contains(task) ? std::make_shared<Comparison>((*other)->only(task)) : nullptr;
  return part;
}

std::vector<double> Comparison::independentGains() const {
  std::map<int, std::vector<double>> byText;
  for (const CorpusComparison& row : corpora) byText[row.textGroup].push_back(row.overall.delta);
  std::vector<double> gains;
  gains.reserve(byText.size());
  for (const auto& [group, deltas] : byText) gains.push_back(tagscope::mean(deltas));
  return gains;
}

CorpusComparison compareOnCorpus(std::shared_ptr<const Pairing> pairing, const CompareOptions& options,
                                 const Progress& progress) {
  const SeedDesign seeds(*pairing);
  const Basis basis = pairing->hasSameWeights() ? Basis::SameWeights
                      : options.fixed           ? Basis::Fixed
                      : seeds.freedom() == 0    ? Basis::OneRunEach
                                                : Basis::Seeds;
  CorpusComparison row{.pairing = std::move(pairing),
                       .basis = basis,
                       .baselineRuns = seeds.distinctBaselines(),
                       .candidateRuns = seeds.distinctCandidates()};
  const CellScorer scorer(row, basis == Basis::Seeds ? &seeds : nullptr);
  const Outcomes spans(*row.pairing, false);
  scorer.fill({&row.overall, 1}, spans, [](const Span&) { return 0; });
  if (options.attributes == options.overallOnly().attributes) return row;

  const Profile& profile = *row.pairing->profile;
  const Outcomes tokens(*row.pairing, true);
  std::vector<SharedAttribute> attributes = attributesOf(profile.corpus());
  if (const std::optional<WindowRule>& windows = row.pairing->windows; windows && windows->k > 1)
    attributes.push_back(windowPlaceAttribute(profile.text(), *windows));
  for (const SharedAttribute& attribute : attributes) {
    Panel& panel = row.panels.emplace_back(attribute, attribute->availableFor(profile));
    if (!panel.available) continue;
    progress.throwIfStopped();
    const Bucketing bucketing(profile, *attribute, options.buckets);
    for (const Bucket& bucket : bucketing.buckets()) panel.cells.push_back({bucket});
    if (panel.cells.empty()) continue;
    scorer.fill(panel.cells, attribute->scope == Attribute::Scope::Token ? tokens : spans,
                [&](const Span& unit) { return bucketing.bucketOf(unit); });
  }
  return row;
}

}  // namespace tagscope
