#include "study/compare/comparing.h"

#include <functional>
#include <set>
#include <utility>

#include "analysis/method.h"
#include "analysis/significance.h"
#include "base/strings.h"
#include "study/runs/sweeps.h"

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
    if (corpora.empty() || std::ranges::any_of(corpora, isBuiltIn)) continue;
    Vocabulary known;
    for (const CorpusRecord* corpus : corpora) {
      for (const SharedAttribute& attribute : attributesOf(*study.corpus(*corpus))) known.add(attribute->name);
    }
    if (!known.contains(name))
      throw InputError(unknownName(describe(corpora.front()->task).name + " attribute", name, known.strings()));
  }
}

constexpr std::size_t kShortChecksum = 8;

using Runs = std::vector<const RunRecord*>;
/// The system that a side of a comparison has on a corpus. Null if it has none.
using Side = std::function<const System*(const std::string& corpus)>;

std::set<std::string> originsOf(const Runs& runs) {
  std::set<std::string> origins;
  for (const RunRecord* run : runs) origins.insert(run->origin);
  return origins;
}

/// If `other` comes from some of the same models, only those count, or a lucky seed would gain over its own system.
void keepSharedWeights(Runs& runs, const Runs& other) {
  const std::set<std::string> shared = originsOf(other);
  if (std::ranges::includes(originsOf(runs), shared))
    std::erase_if(runs, [&](const RunRecord* run) { return !shared.contains(run->origin); });
}

std::shared_ptr<const Pairing> pairingOf(const Study& study, const CorpusRecord& corpus, const Runs& baseline,
                                         const Runs& candidate) {
  Vocabulary labels = study.profile(corpus)->labels();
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

  auto pairing = std::make_shared<Pairing>(study.profile(corpus), before, after);
  pairing->baselineProbabilities = std::move(beforeProbabilities);
  pairing->candidateProbabilities = std::move(afterProbabilities);
  pairing->baselineOrigins = originsOf(baseline);
  pairing->candidateOrigins = originsOf(candidate);
  return pairing;
}

/// What the study knows about the runs behind a row, beside their predictions.
void addRunFacts(CorpusComparison& row, const Contents& contents, const Runs& baseline, const Runs& candidate) {
  row.baselineSystem = baseline.front()->system;
  row.candidateSystem = candidate.front()->system;
  const System &before = contents.system(row.baselineSystem), &after = contents.system(row.candidateSystem);
  for (const Runs* runs : {&baseline, &candidate}) {
    for (const RunRecord* run : *runs)
      row.unfinishedRuns += !run->curve.empty() && run->bestEpoch == run->curve.back().number ? 1 : 0;
  }
  for (const RunRecord* run : candidate) {
    row.candidateSeeds.push_back(run->seed);
    if (after.window()) row.candidateWindows.push_back(after.window()->rule(run->seed));
  }

  if (before.window() && after.window()) row.differences = before.differencesTo(after);
  for (const auto& [input, fingerprint] : baseline.front()->fingerprints) {
    const auto other = candidate.front()->fingerprints.find(input);
    if (other != candidate.front()->fingerprints.end() && other->second != fingerprint &&
        std::ranges::count(row.differences, input, &Difference::setting) == 0)
      row.differences.push_back(
          {input, "checksum " + fingerprint.substr(0, kShortChecksum), other->second.substr(0, kShortChecksum)});
  }
}

Comparison evaluate(const Study& study, const Contents& contents, const std::vector<const CorpusRecord*>& corpora,
                    const Side& baselineOn, const Side& candidateOn, const CompareOptions& options,
                    const Progress& progress) {
  Comparison comparison{.buckets = options.buckets};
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
    keepSharedWeights(baseline, candidate);
    keepSharedWeights(candidate, baseline);
    if (baseline.size() + candidate.size() < all)
      comparison.notes.push_back(
          fmt::format("On {}, only the runs that come from the same models are compared.", corpus->name));
    addRunFacts(comparison.corpora.emplace_back(
                    compareOnCorpus(pairingOf(study, *corpus, baseline, candidate), options, progress)),
                contents, baseline, candidate);
  }
  judge(comparison, options);
  return comparison;
}

/// The system with the same settings but shuffled windows, if it has runs on the corpus.
const System* controlOf(const Contents& contents, const std::string& corpus, const System* system) {
  if (!system || !system->window() || system->isControl()) return nullptr;
  OptionValues wanted = system->values();
  wanted["shuffle-context"] = "true";
  const auto found = std::ranges::find_if(contents.systems, [&](const System& other) {
    return other.isControl() && other.values() == wanted && !contents.finishedRuns(corpus, other.name).empty();
  });
  return found == contents.systems.end() ? nullptr : &*found;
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
    std::ranges::copy(goldNotes(contents.corpus(name)), std::back_inserter(notes));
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
  for (CorpusComparison& row : comparison.corpora)
    row.chosenK = contents.findSweep(request.candidate) ? row.candidateWindows.front().k : 0;

  const Side control = [&](const std::string& corpus) {
    const System* found = controlOf(contents, corpus, candidate(corpus));
    return found == baseline(corpus) ? nullptr : found;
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

GatedRun gatedRun(const Study& study, const Contents& contents, const RunRecord& run) {
  if (!run.hasGates)
    throw InputError(inQuotes(run.system) + " has no gates", {{"train a system with", "decoder", "jtd"}});
  GatedRun gated(study.profile(contents.corpus(run.corpus)), contents.titleOf(run.system), run.seed,
                 study.prediction(run, SplitName::Test));
  gated.systemNumber = contents.numberOf(run.system);
  return gated;
}

}  // namespace tagscope
