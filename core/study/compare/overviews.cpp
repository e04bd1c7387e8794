// Views of all systems. Each only gathers what `compare` returns for one system after another.

#include <algorithm>
#include <set>

#include "analysis/significance.h"
#include "base/strings.h"
#include "study/compare/comparing.h"
#include "study/compare/groups.h"
#include "study/compare/sizing.h"
#include "study/runs/provenance.h"
#include "study/runs/sweeps.h"
#include "wording/method.h"
#include "wording/verdict.h"

namespace tagscope {
namespace {

std::vector<Comparison> compareAll(const Study& study, const SystemGroup& group, CompareRequest request,
                                   const Progress& progress) {
  request.options = request.options.overallOnly();
  request.baseline = group.baseline;
  std::vector<Comparison> all;
  for (const std::string& system : group.others) {
    request.candidate = system;
    if (Comparison one = compare(study, request, {progress.stop}); !one.corpora.empty()) all.push_back(std::move(one));
  }
  return all;
}

std::vector<int> textGroupsIn(const Study& study, const std::vector<const CorpusRecord*>& corpora) {
  const auto held = mapped<std::shared_ptr<const Profile>>(
      corpora, [&](const CorpusRecord* corpus) { return study.profile(*corpus); });
  auto profiles = mapped<const Profile*>(held, [](const auto& profile) { return profile.get(); });
  return textGroupsOf(profiles);
}

void addScores(SystemResults& system, const Contents& contents, const std::string& corpus) {
  for (const RunRecord* run : contents.finishedRuns(corpus, system.name))
    system.scores[corpus].push_back(run->test.value_or(0));
  const std::vector<double> dev = devScores(contents, corpus, system.name);
  if (!dev.empty() && dev.size() == system.scores[corpus].size()) system.devScores[corpus] = dev;
}

/// Systems that differ only in k get one family name, from the names that the user gave them.
void nameFamilies(const Contents& contents, std::vector<SystemResults>& systems) {
  std::map<OptionValues, std::vector<SystemResults*>> families;
  for (SystemResults& results : systems) {
    const System* system = contents.findSystem(results.name);
    if (!system || !system->window()) continue;
    results.k = system->window()->k();
    families[system->family()].push_back(&results);
  }
  for (const auto& [settings, members] : families) {
    Vocabulary stems;
    for (const SystemResults* member : members)
      stems.add(members.size() > 1 ? withoutWindow(member->name, member->k) : member->name);
    for (SystemResults* member : members) member->family = join(stems.strings(), ", ");
  }
}

}  // namespace

Overview overview(const Study& study, CompareRequest request, Task task, const Progress& progress) {
  const Contents contents = study.contents();
  contents.checkComparable(request.baseline);
  request.task = task;
  Overview result{.task = task};
  std::vector<CorpusComparison> rows;
  int number = 0;
  for (const SystemGroup& group : groupsOf(contents, request)) {
    result.systems.push_back({.name = group.baseline, .group = number});
    for (const std::string& name : group.others) result.systems.push_back({.name = name, .group = number});
    ++number;
    for (const Comparison& comparison : compareAll(study, group, request, progress)) {
      SystemResults& system = *std::ranges::find(result.systems, comparison.candidateName, &SystemResults::name);
      for (const CorpusComparison& row : comparison.corpora) system.gains[row.corpus().name] = row.overall;
      system.meanGain = comparison.mean();
      system.independentGains = comparison.independentGains();
      rows.insert(rows.end(), comparison.corpora.begin(), comparison.corpora.end());
    }
  }
  result.method = methodNotes(rows);

  std::vector<const CorpusRecord*> corpora = request.corporaIn(contents);
  std::erase_if(corpora, [&](const CorpusRecord* corpus) {
    const auto lacksRuns = [&](const SystemResults& each) {
      return contents.finishedRuns(corpus->name, each.name).empty();
    };
    return std::ranges::all_of(result.systems, lacksRuns);
  });
  for (const int group : textGroupsIn(study, corpora)) {
    const std::string& corpus = result.corpora.emplace_back(corpora[result.corpora.size()]->name);
    result.textGroups[corpus] = group;
    std::ranges::copy(goldNotes(contents, corpus, namesIn(result.systems)), std::back_inserter(result.notes));
    for (SystemResults& system : result.systems) addScores(system, contents, corpus);
    if (std::string note = outdatedNote(contents, corpus, namesIn(result.systems)); !note.empty())
      result.notes.push_back(std::move(note));
  }

  // A baseline without runs on this task stays only where nothing else could lead.
  if (result.systems.front().scores.empty() && result.systems.size() > 1 && result.systems[1].group > 0)
    result.systems.erase(result.systems.begin());
  nameFamilies(contents, result.systems);
  for (SystemResults& system : result.systems) {
    std::ranges::copy(sweepNotes(contents, system.name, result.corpora), std::back_inserter(result.notes));
    system.number = contents.numberOf(system.name);
    system.family = System::titleOf(system.family, !system.family.empty() && contents.isControl(system.name));
    system.name = contents.titleOf(system.name);
  }
  return result;
}

Evidence evidence(const Study& study, CompareRequest request, Task task, const Progress& progress) {
  const Contents contents = study.contents();
  if (!request.baseline.empty()) contents.checkComparable(request.baseline);
  request.task = task;
  Evidence result{.source = "this study", .task = task};
  for (const Attribute& attribute : attributesOf(task)) {
    if (!attribute.extra) result.attributes.push_back(attribute.name);
  }

  const std::vector<const CorpusRecord*> corpora = request.corporaIn(contents);
  for (const int group : textGroupsIn(study, corpora)) {
    progress.throwIfStopped();
    const CorpusRecord& record = *corpora[result.corpora.size()];
    result.corpora.push_back({.name = record.name,
                              .measures = measuresOf(*study.profile(record)),
                              .sameTextAs = corpora[group] == &record ? "" : corpora[group]->name});
    result.corpora.back().hasOwnBaseline = contents.finishedRuns(record.name, request.baseline).empty() &&
                                           std::ranges::any_of(contents.runs, [&](const RunRecord& run) {
                                             return run.corpus == record.name && run.finished();
                                           });
  }

  std::vector<Comparison> comparisons;
  if (!request.baseline.empty())
    comparisons = compareAll(study, groupsOf(contents, request).front(), request, progress);
  std::set<std::string> tested;
  for (const Comparison& comparison : comparisons)
    std::ranges::copy(comparison.corpusNames(), std::inserter(tested, tested.end()));
  for (const Comparison& comparison : comparisons) {
    const std::string& system = result.systems.emplace_back(comparison.candidateName);
    if (contents.isControl(system)) result.controls.insert(system);
    if (comparison.overControl && !verdictOf(comparison).creditsContext) result.uncredited.insert(system);
    // Means over different corpora cannot be ranked.
    if (tested.size() > 1 && comparison.corpora.size() == tested.size()) result.means[system] = comparison.mean();
    for (const CorpusComparison& row : comparison.corpora) {
      MeasuredCorpus& corpus = *std::ranges::find(result.corpora, row.corpus().name, &MeasuredCorpus::name);
      corpus.gains[system] = row.overall.delta;
      corpus.tested[system] = row.overall;
      if (const Settings* settings = contents.system(row.candidateSystem).trained())
        result.methods[system] = settings->model.context();
    }
  }
  result.correlate();
  return result;
}

SystemHeadroom headroom(const Study& study, const std::string& corpus, const std::string& system) {
  const Contents contents = study.contents();
  contents.chosenRun(corpus, system);
  const std::shared_ptr<const Corpus> loaded = study.corpus(contents.corpus(corpus));
  const std::vector<Tagging> seeds = study.testTaggings(contents, corpus, system);
  return {corpus,
          system,
          loaded->task,
          static_cast<int>(seeds.size()),
          loaded->test.text.hasDocumentMarks(),
          headroomOf(loaded->test, seeds),
          contents.numberOf(system)};
}

SystemErrors systemErrors(const Study& study, const std::string& corpus, const std::string& system,
                          const BucketOptions& buckets, const Progress& progress) {
  const Contents contents = study.contents();
  const RunRecord& run = contents.chosenRun(corpus, system);
  const std::vector<Prediction> seeds = study.testPredictions(contents.finishedRuns(corpus, system));
  SystemErrors result =
      analyseErrors(study.profile(contents.corpus(corpus), contents.trainShareOf(run)),
                    mapped<Tagging>(seeds, &Prediction::tagging), buckets, progress, outsideWindows(contents, run));
  for (const Prediction& seed : seeds) result.flaws += seed.effort.flaws;
  result.limit = readingLimitOf(study, contents, run);
  result.system = contents.titleOf(system);
  result.systemNumber = contents.numberOf(system);
  result.notes = goldNotes(contents, corpus, {system});
  if (std::string note = outdatedNote(contents, corpus, {system}); !note.empty())
    result.notes.push_back(std::move(note));
  return result;
}

}  // namespace tagscope
