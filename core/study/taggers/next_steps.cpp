#include "study/taggers/next_steps.h"

#include <algorithm>
#include <cmath>

#include "base/strings.h"
#include "corpus/folds.h"
#include "study/runs/editing.h"
#include "study/taggers/asking.h"
#include "wording/method.h"
#include "wording/verdict.h"

namespace tagscope {

std::string nameFor(const Contents& contents, const std::string& corpus, const Settings& settings) {
  std::string best;
  for (std::ptrdiff_t mostRuns = -1; const System& system : contents.systems) {
    const std::vector<const RunRecord*> runs = contents.runsOf({corpus, system.name});
    if (!system.trained() || *system.trained() != settings || !system.labelMap.empty() || system.generation() > 0 ||
        !std::ranges::all_of(runs, [&](const RunRecord* run) { return contents.wasTrainedThere(*run); }))
      continue;
    // The one that has the least to train, or else the one whose runs are to be replaced.
    const std::ptrdiff_t count = std::ranges::count_if(runs, &RunRecord::current) + (runs.empty() ? 0 : 1);
    if (count > mostRuns) best = system.name;
    mostRuns = std::max(mostRuns, count);
  }
  if (!best.empty()) return best;
  std::string name = settings.suggestedName();
  for (int number = 2; contents.findSystem(name); ++number)
    name = fmt::format("{} ({})", settings.suggestedName(), number);
  return name;
}

namespace {

constexpr int kEnoughSeeds = 3, kMostSeedsProposed = 10, kUsualWideWindow = 10;

/// Adds the runs that bring the system to so many seeds on the corpus.
void addSeeds(std::vector<RunPlan>& plans, const Contents& contents, const std::string& corpus,
              const std::string& system, const Settings& settings, int wanted) {
  for (int seed = 1, count = static_cast<int>(contents.finishedRuns(corpus, system).size()); count < wanted; ++seed) {
    const RunRecord* run = contents.findRun(corpus, system, seed);
    if (run && run->finished()) continue;
    if (!run || !run->standing()) plans.push_back({corpus, system, settings, seed});
    ++count;
  }
}

/// Null unless more seeds of it can be trained there.
const Settings* trainedSettings(const Contents& contents, const std::string& corpus, const std::string& name) {
  const std::vector<const RunRecord*> runs = contents.finishedRuns(corpus, name);
  return runs.empty() || !contents.wasTrainedThere(*runs.front()) || !runs.front()->current()
             ? nullptr
             : contents.systemOn(corpus, name)->trained();
}

/// For all systems on the comparison's corpora, so that they stay comparable with its two.
NextStep trainAgain(const Contents& contents, const Comparison& comparison) {
  const std::vector<std::string> corpora =
      corporaWhere(comparison.corpora, [](const CorpusComparison& row) { return !row.outdated.empty(); });
  if (corpora.empty()) return {};
  return {.title = "Train again",
          .reason =
              "These runs learnt from what has changed since. They are kept, so that you can see what the change gave.",
          .runs = planAgain(contents, corpora),
          .trainsAgain = true};
}

NextStep moreSeeds(const Contents& contents, const Comparison& comparison, int wanted, std::string reason) {
  NextStep step{"Train more seeds", std::move(reason)};
  for (const CorpusComparison& row : comparison.corpora) {
    const std::string& corpus = row.corpus().name;
    if (row.basis != Basis::OneRunEach && row.basis != Basis::Seeds) continue;
    for (const std::string& name : {row.baselineSystem, row.candidateSystem}) {
      if (const Settings* settings = trainedSettings(contents, corpus, name))
        addSeeds(step.runs, contents, corpus, contents.systemOn(corpus, name)->name, *settings, wanted);
    }
  }
  return step;
}

/// Three seeds of a system that is like the candidate but for one change.
NextStep variant(NextStep step, const Contents& contents, const Comparison& comparison, void (*change)(Settings&)) {
  for (const CorpusComparison& row : comparison.corpora) {
    const Settings* candidate = trainedSettings(contents, row.corpus().name, comparison.candidateName);
    if (!candidate || candidate->window.k() == 1 || candidate->window.shuffled()) continue;
    Settings changed = *candidate;
    change(changed);
    if (changed != *candidate)
      addSeeds(step.runs, contents, row.corpus().name, nameFor(contents, row.corpus().name, changed), changed,
               kEnoughSeeds);
  }
  return step;
}

/// The comparison's systems again, on all of its one corpus.
NextStep withFolds(const Contents& contents, const Comparison& comparison) {
  constexpr int kFewestDocuments = 2 * kUsualFolds;
  const CorpusComparison& row = comparison.corpora.front();
  const CorpusRecord& corpus = contents.corpus(row.corpus().name);
  const std::string name = foldedName(corpus.name);
  if (comparison.corpora.size() > 1 || corpus.folds > 0 || corpus.size(SplitName::Train).documents < kFewestDocuments ||
      contents.findCorpus(name))
    return {};

  NextStep step{.title = "Use five folds",
                .reason = "Test data is the limit. With folds, as a new corpus, every document is tested once.",
                .corpusToFold = corpus.name};
  std::vector systems{row.baselineSystem, row.candidateSystem};
  if (comparison.control) systems.push_back(comparison.control->corpora.front().candidateSystem);
  for (const std::string& system : systems) {
    const Settings* settings = trainedSettings(contents, corpus.name, system);
    if (!settings) return {};
    addSeeds(step.runs, contents, name, system, *settings, kEnoughSeeds);
  }
  std::ranges::stable_sort(step.runs, {}, &RunPlan::seed);
  return step;
}

/// Once context has been asked about, on one corpus: more data if that is not measured, and else what would help most.
NextStep otherLevers(const Study& study, const Comparison& comparison) {
  const CorpusComparison& row = comparison.corpora.front();
  if (comparison.corpora.size() > 1 || row.differences.empty() ||
      !std::ranges::all_of(row.differences, &Difference::isContext))
    return {};
  const Levers levers = leversOf(study, row.corpus().name, {comparison.baselineName, comparison.candidateName});
  if (!levers.of(Lever::Context)) return {};
  if (levers.of(Lever::Data) ||
      study.contents().corpus(levers.corpus).sizeForModel(SplitName::Train).documents < kFewestCurveDocuments)
    return {.reason = levers.finding() + (levers.of(Lever::Encoder) ? "" : " Another encoder has not been tried."),
            .isAboutLevers = true};
  return {.title = "Try more data",
          .reason = "Context is one lever of several. Training on parts of train shows what more data would give.",
          .runs = runsFor(study, {.corpus = levers.corpus, .about = Lever::Data, .taggers = levers.taggers}),
          .isAboutLevers = true};
}

/// Seeds cannot give a star to a gain that the choice of test data alone could have made.
bool seedsCouldDecide(const Cell& gain) {
  const double fromTest = Noise{gain.noise.test}.reach(Cell::kAlpha);
  return Noise{gain.noise.seeds}.reach(Cell::kAlpha) > fromTest && std::abs(gain.delta) > fromTest;
}

void widen(Settings& settings) {
  if (settings.window.k() < kUsualWideWindow) {
    settings.window.k.value = kUsualWideWindow;
  } else if (!settings.window.rule().overlaps()) {
    settings.window.k.value = kWholeDocument;
  }
}

}  // namespace

NextStep nextStep(const Study& study, const Comparison& comparison) {
  if (comparison.corpora.empty()) return {};
  const Contents contents = study.contents();
  if (NextStep again = trainAgain(contents, comparison); !again.runs.empty()) return again;
  if (contents.systemOn(comparison.corpora.front().corpus().name, comparison.baselineName)->generation() > 0)
    return {.reason = "This sets the new runs against those that they replaced. Click a cell to read what changed."};
  const Verdict verdict = verdictOf(comparison);
  std::vector<NextStep> steps{moreSeeds(contents, comparison, kEnoughSeeds,
                                        "With fewer than three seeds each, training noise is barely known.")};
  if (verdict.gains)
    steps.push_back(
        variant({"Train the control", "With shuffled sentences, the gain should vanish if it comes from context."},
                contents, comparison, [](Settings& settings) { settings.window.shuffled.value = true; }));
  const bool isUncredited = verdict.gains && comparison.overControl && !verdict.creditsContext;
  const Comparison& open = isUncredited ? *comparison.overControl : comparison;

  const int seeds = std::ranges::min(open.corpora, {}, &CorpusComparison::candidateRuns).candidateRuns;
  if ((isUncredited || !verdict.claims) && seedsCouldDecide(open.mean())) {
    steps.push_back(moreSeeds(
        contents, open, std::min(2 * seeds, kMostSeedsProposed),
        isUncredited ? "More seeds of the candidate and its control would show whether the gain comes from context."
                     : "Most of the noise comes from training, so more seeds would narrow the interval."));
  }

  if (!isUncredited) {
    NextStep& wider = steps.emplace_back(
        variant({"Train a larger k", "The candidate's window may not reach the sentences that would help."}, contents,
                comparison, widen));
    if (!wider.runs.empty()) wider.candidate = wider.runs.front().system;
  }
  if (isUncredited || !verdict.claims) steps.push_back(withFolds(contents, comparison));

  const auto step = std::ranges::find_if(steps, [](const NextStep& each) { return !each.runs.empty(); });
  if (step != steps.end()) return *step;
  if (NextStep other = otherLevers(study, comparison); other.isAboutLevers) return other;
  return {.reason = verdict.needsSeeds
                        ? "Import two more runs of each system, so that training noise can be told from a gain."
                    : isUncredited ? "More test data would show whether the gain comes from context: add a larger test "
                                     "split, or another corpus."
                    : verdict.claims ? "Click a cell to read its examples, or try the same systems on another corpus."
                                     : "More test data would tell most: add a larger test split, or another corpus."};
}

CompareRequest prepareFor(const NextStep& step, Study& study, CompareRequest request) {
  if (!step.candidate.empty()) request.candidate = step.candidate;
  if (step.corpusToFold.empty()) return request;
  request.corpora = {step.runs.front().corpus};
  addFoldedCopy(study, step.corpusToFold, request.corpora.front());
  return request;
}

}  // namespace tagscope
