#include "study/compare/comparing.h"

#include <functional>
#include <set>
#include <utility>

#include "analysis/significance.h"
#include "base/strings.h"
#include "study/compare/own_suggestions.h"
#include "study/compare/sizing.h"
#include "study/runs/provenance.h"
#include "study/runs/sweeps.h"
#include "wording/method.h"
#include "wording/sizes.h"
#include "wording/verdict.h"

namespace tagscope {
namespace {

void checkOptions(const CompareOptions& options, const Study& study, const std::vector<const CorpusRecord*>& corpora) {
  if (options.buckets.count < 2 || options.buckets.count > BucketOptions::kMost) {
    throw InputError(fmt::format("found {} for the number of buckets, but expected 2 to {}", options.buckets.count,
                                 BucketOptions::kMost));
  }
  std::vector<std::string> names = options.attributes;
  std::erase(names, "all");
  std::erase(names, CompareOptions::kUsualAttributes);
  std::erase(names, CompareOptions::kNoAttributes);
  for (const auto& [name, bounds] : options.buckets.bounds) names.push_back(name);
  for (const std::string& name : names) {
    const auto isBuiltIn = [&](const CorpusRecord* corpus) { return findAttribute(corpus->task, name) != nullptr; };
    if (corpora.empty() || name == kWindowPlace || std::ranges::any_of(corpora, isBuiltIn)) continue;
    Vocabulary known;
    for (const CorpusRecord* corpus : corpora) {
      for (const SharedAttribute& attribute : attributesOf(*study.corpus(*corpus))) known.add(attribute->name);
    }
    if (!known.contains(name))
      throw InputError(unknownName(describe(corpora.front()->task).name + " attribute", name, known.strings()));
  }
}

using Runs = std::vector<const RunRecord*>;
/// The system that a side of a comparison has on a corpus. Null if it has none.
using Side = std::function<const System*(const std::string& corpus)>;

/// With folds, a run's identity is that of its first model, which an edit of that one's test fold leaves as it was.
std::string modelsOf(const RunRecord& run, const CorpusRecord& corpus) {
  return corpus.folds > 0 && run.fingerprints.contains("train") ? run.identity + run.fingerprints.at("train")
                                                                : run.identity;
}

std::set<std::string> modelsOf(const Runs& runs, const CorpusRecord& corpus) {
  std::set<std::string> models;
  for (const RunRecord* run : runs) models.insert(modelsOf(*run, corpus));
  return models;
}

/// If `other` comes from some of the same models, only those count, or a lucky seed would gain over its own system.
void keepSharedWeights(Runs& runs, const Runs& other, const CorpusRecord& corpus) {
  const std::set<std::string> shared = modelsOf(other, corpus);
  if (std::ranges::includes(modelsOf(runs, corpus), shared))
    std::erase_if(runs, [&](const RunRecord* run) { return !shared.contains(modelsOf(*run, corpus)); });
}

std::shared_ptr<const Pairing> pairingOf(const Study& study, const Contents& contents, const CorpusRecord& corpus,
                                         const std::shared_ptr<const Profile>& profile, const Runs& baseline,
                                         const Runs& candidate) {
  Vocabulary labels = profile->labels();
  const auto load = [&](const Runs& runs) {
    std::pair<std::vector<Tagging>, std::vector<std::vector<float>>> seeds;
    for (Prediction& prediction : study.testPredictions(runs)) {
      prediction.renumber(labels);
      seeds.first.push_back(std::move(prediction.tagging));
      seeds.second.push_back(std::move(prediction.probabilities));
    }
    return seeds;
  };
  auto [before, beforeProbabilities] = load(baseline);
  auto [after, afterProbabilities] = load(candidate);

  auto pairing = std::make_shared<Pairing>(profile, before, after);
  pairing->baselineProbabilities = std::move(beforeProbabilities);
  pairing->candidateProbabilities = std::move(afterProbabilities);
  pairing->baselineModels = modelsOf(baseline, corpus);
  pairing->candidateModels = modelsOf(candidate, corpus);
  pairing->windows = outsideWindows(contents, *candidate.front());
  if (!pairing->windows || pairing->windows->k == 1) pairing->windows = outsideWindows(contents, *baseline.front());
  return pairing;
}

/// What the study knows about the runs behind a row, beside their predictions.
void addRunFacts(CorpusComparison& row, const Contents& contents, const Runs& baseline, const Runs& candidate) {
  row.baselineSystem = baseline.front()->system;
  row.candidateSystem = candidate.front()->system;
  const System &before = contents.system(row.baselineSystem), &after = contents.system(row.candidateSystem);
  for (const Runs* runs : {&baseline, &candidate}) {
    for (const RunRecord* run : *runs) row.unfinishedRuns += run->bestEpoch == std::ssize(run->curve) ? 1 : 0;
  }
  for (const RunRecord* run : candidate) {
    row.candidateSeeds.push_back(run->seed);
    if (after.window()) row.candidateWindows.push_back(after.window()->rule(run->seed));
  }

  if (before.window() && after.window()) row.differences = before.differencesTo(after);
  for (const std::string& input : differingInputs(baseline.front()->fingerprints, candidate.front()->fingerprints)) {
    std::string option = input;
    std::ranges::replace(option, ' ', '-');
    if (std::ranges::count(row.differences, option, &Difference::setting) == 0) row.differences.push_back({input});
  }
  row.outdated = outdatedNote(contents, row.corpus().name, {row.baselineSystem, row.candidateSystem});
}

Comparison evaluate(const Study& study, const Contents& contents, const std::vector<const CorpusRecord*>& corpora,
                    const Side& baselineOn, const Side& candidateOn, const CompareOptions& options,
                    const Progress& progress) {
  Comparison comparison{.buckets = options.buckets};
  Comparison withoutSuggestions;
  double done = 0;
  for (const CorpusRecord* corpus : corpora) {
    progress.report(done++ / static_cast<double>(corpora.size()), corpus->name);
    const auto runsOf = [&](const Side& side) {
      const System* system = side(corpus->name);
      return system ? contents.finishedRuns(corpus->name, system->name) : Runs();
    };
    Runs baseline = runsOf(baselineOn), candidate = runsOf(candidateOn);
    if (baseline.empty() || candidate.empty()) continue;

    const std::size_t all = baseline.size() + candidate.size();
    keepSharedWeights(baseline, candidate, *corpus);
    keepSharedWeights(candidate, baseline, *corpus);
    if (baseline.size() + candidate.size() < all)
      comparison.notes.push_back(
          fmt::format("On {}, only the runs that come from the same models are compared.", corpus->name));
    const auto against = [&](const std::shared_ptr<const Profile>& gold) {
      return compareOnCorpus(pairingOf(study, contents, *corpus, gold, baseline, candidate), options, progress);
    };
    const double share = contents.trainShareOf(*baseline.front());
    if (share != contents.trainShareOf(*candidate.front()))
      comparison.notes.push_back(
          fmt::format("On {}, the attributes count the share of train that the baseline saw.", corpus->name));
    CorpusComparison& row = comparison.corpora.emplace_back(against(study.profile(*corpus, share)));
    addRunFacts(row, contents, baseline, candidate);
    Runs both = baseline;
    both.insert(both.end(), candidate.begin(), candidate.end());
    const std::optional<ImpartialGold> impartial = withoutOwnSuggestions(study, contents, *corpus, both);
    withoutSuggestions.corpora.push_back(impartial ? against(impartial->profile) : row);
    if (impartial) row.suggestions = impartial->suggestions;
  }
  judge(comparison, options);
  if (std::ranges::any_of(comparison.corpora,
                          [](const CorpusComparison& row) { return row.suggestions.has_value(); })) {
    judge(withoutSuggestions, options);
    requireBoth(comparison, withoutSuggestions);
  }
  return comparison;
}

/// The system with the same settings but shuffled windows, if it has runs on the corpus that learnt from the same.
const System* controlOf(const Contents& contents, const std::string& corpus, const System* system) {
  if (!system || !system->window() || system->isControl()) return nullptr;
  OptionValues wanted = system->values();
  wanted["shuffle-context"] = "true";
  const auto found = std::ranges::find_if(contents.systems, [&](const System& other) {
    if (!other.isControl() || other.values() != wanted) return false;
    const Runs own = contents.finishedRuns(corpus, system->name), shuffled = contents.finishedRuns(corpus, other.name);
    return !shuffled.empty() &&
           (own.empty() || differingInputs(own.front()->fingerprints, shuffled.front()->fingerprints).empty());
  });
  return found == contents.systems.end() ? nullptr : &*found;
}

std::vector<std::string> findingsOnSizes(const Study& study, const Contents& contents, const CorpusComparison& row,
                                         bool isSweep) {
  const std::string& corpus = row.corpus().name;
  if (isSweep && contents.chosenRun(corpus, row.candidateSystem).effort.seconds) {
    if (const WindowCosts costs = windowCosts(study, contents, corpus, row.candidateSystem); costs.sizes.size() > 1)
      return {describe(costs)};
  }
  std::vector<std::string> findings;
  for (const std::string& system : std::set{row.baselineSystem, row.candidateSystem}) {
    if (const std::optional<ReadingLimit> limit = readingLimitOf(study, contents, contents.chosenRun(corpus, system)))
      findings.push_back(describe(*limit, system, row.corpus().task));
  }
  return findings;
}

void addNotes(Comparison& comparison, const Contents& contents, const std::vector<const CorpusRecord*>& corpora) {
  std::vector<std::string>& notes = comparison.notes;
  const auto lacking = [&](const std::string& system) {
    std::vector<std::string> missing;
    for (const CorpusRecord* corpus : corpora) {
      if (contents.finishedRuns(corpus->name, system).empty()) missing.push_back(corpus->name);
    }
    return listed(missing, "or");
  };
  const std::string ofBaseline = lacking(comparison.baselineName), ofCandidate = lacking(comparison.candidateName);
  for (const auto& [name, missing] :
       {std::pair(comparison.baselineName, ofBaseline), {comparison.candidateName, ofCandidate}}) {
    std::ranges::copy(sweepNotes(contents, name, comparison.corpusNames()), std::back_inserter(notes));
    if (ofBaseline != ofCandidate && !missing.empty())
      notes.push_back(fmt::format("{} has no runs on {}.", name, missing));
  }
  if (ofBaseline == ofCandidate && !ofBaseline.empty())
    notes.push_back(fmt::format("Neither system has runs on {}.", ofBaseline));
  for (const std::string& name : comparison.corpusNames())
    std::ranges::copy(goldNotes(contents, name, {comparison.baselineName, comparison.candidateName}),
                      std::back_inserter(notes));
  for (const CorpusComparison& row : comparison.corpora) {
    if (!row.outdated.empty()) notes.push_back(row.outdated);
  }
  std::ranges::copy(methodNotes(comparison.corpora), std::back_inserter(notes));

  const std::vector<std::string> untrained = corporaWhere(
      comparison.corpora, [](const CorpusComparison& row) { return !row.pairing->profile->hasTraining(); });
  if (!untrained.empty())
    notes.push_back(
        fmt::format("Without a train split, the attributes that depend on it are unavailable{}.",
                    untrained.size() == comparison.corpora.size() ? "" : " (" + join(untrained, ", ") + ")"));
  Vocabulary differences;
  for (const CorpusComparison& row : comparison.corpora) {
    for (const Difference& each : row.differences) differences.add(each.text());
  }
  if (differences.size() > 0) notes.push_back(fmt::format("The systems differ in {}.", listed(differences.strings())));
}

}  // namespace

std::vector<const CorpusRecord*> CompareRequest::corporaIn(const Contents& contents) const {
  for (const std::string& name : corpora) contents.corpus(name);
  for (const std::string& name : systems) contents.checkComparable(name);
  std::vector<const CorpusRecord*> chosen;
  for (const CorpusRecord& corpus : contents.corpora) {
    const bool named = corpora.empty() || std::ranges::find(corpora, corpus.name) != corpora.end();
    if (named && (!task || corpus.task == task)) chosen.push_back(&corpus);
  }
  return chosen;
}

std::vector<Task> CompareRequest::tasksIn(const Contents& contents) const {
  std::vector<Task> tasks;
  for (const Task each : kTasks) {
    if (std::ranges::count(corporaIn(contents), each, &CorpusRecord::task) > 0) tasks.push_back(each);
  }
  return tasks;
}

Comparison compare(const Study& study, const CompareRequest& request, const Progress& progress) {
  const Contents contents = study.contents();
  for (const std::string& name : {request.baseline, request.candidate}) contents.checkComparable(name);
  const std::vector<const CorpusRecord*> corpora = request.corporaIn(contents);
  checkOptions(request.options, study, corpora);

  const Side baseline = [&](const std::string& corpus) { return contents.systemOn(corpus, request.baseline); };
  const Side candidate = [&](const std::string& corpus) { return contents.systemOn(corpus, request.candidate); };
  Comparison comparison = evaluate(study, contents, corpora, baseline, candidate, request.options, progress);
  comparison.baseline = contents.titleOf(comparison.baselineName = request.baseline);
  comparison.candidate = contents.titleOf(comparison.candidateName = request.candidate);
  comparison.systemNumbers = {contents.numberOf(request.baseline), contents.numberOf(request.candidate)};
  for (CorpusComparison& row : comparison.corpora) {
    row.chosenK = contents.findSweep(request.candidate) ? row.candidateWindows.front().k : 0;
    if (!row.panels.empty()) row.onSizes = findingsOnSizes(study, contents, row, row.chosenK > 0);
  }

  const Side control = [&](const std::string& corpus) {
    const System *before = baseline(corpus), *found = controlOf(contents, corpus, candidate(corpus));
    // Between two generations of a system, context is not the question.
    return found == before || (found && before && before->values() == candidate(corpus)->values()) ? nullptr : found;
  };
  const auto withControl = [&](const Side& one, const Side& other) {
    Comparison result = evaluate(study, contents, corpora, one, other, request.options.overallOnly(), {progress.stop});
    return result.corpora.empty() ? nullptr : std::make_shared<const Comparison>(std::move(result));
  };
  comparison.control = withControl(baseline, control);
  comparison.overControl = withControl(control, candidate);
  addNotes(comparison, contents, corpora);
  return comparison;
}

Comparison compareOrRefuse(const Study& study, const CompareRequest& request, const Progress& progress) {
  Comparison comparison = compare(study, request, progress);
  if (comparison.corpora.empty()) {
    throw InputError(fmt::format("no corpus has runs of both {} and {}. {}", inQuotes(request.baseline),
                                 inQuotes(request.candidate), join(comparison.notes, " ")));
  }
  return comparison;
}

std::vector<std::string> compareWithEarlier(const Study& study, const std::vector<SystemOnCorpus>& retrained) {
  const Contents contents = study.contents();
  std::vector<std::string> findings;
  for (const auto& [corpus, system] : retrained) {
    const std::string earlier = System::earlierName(system);
    if (contents.finishedRuns(corpus, earlier).empty() || contents.isControl(system)) continue;
    const Comparison comparison = compare(
        study,
        {.baseline = earlier, .candidate = system, .corpora = {corpus}, .options = CompareOptions().overallOnly()});
    if (!comparison.corpora.empty()) findings.push_back(verdictOf(comparison).headline);
  }
  return findings;
}

GatedRun gatedRun(const Study& study, const Contents& contents, const RunRecord& run) {
  if (!run.hasGates)
    throw InputError(inQuotes(run.system) + " has no gates", {{"train a system with", "decoder", "jtd"}});
  GatedRun gated(study.profile(contents.corpus(run.corpus), contents.trainShareOf(run)), contents.titleOf(run.system),
                 run.seed, study.prediction(run, SplitName::Test));
  gated.systemNumber = contents.numberOf(run.system);
  return gated;
}

}  // namespace tagscope
