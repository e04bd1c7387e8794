#include "study/runs/recording.h"

#include <algorithm>
#include <map>

#include "base/errors.h"
#include "base/json.h"
#include "base/strings.h"
#include "study/runs/derived_runs.h"
#include "study/runs/provenance.h"
#include "study/runs/study.h"

namespace tagscope {

namespace {

/// Whether the run is made as the other was, but from what there is today.
bool succeeds(const Contents& contents, const RunRecord& run, const RunRecord& other) {
  if (run.origin == Origin::Trained)
    return differingInputs(run.fingerprints, contents.corpus(run.corpus).inputs).empty();
  const RunRecord *source = contents.findRun(run.source), *older = contents.findRun(contents.originalOf(other).source);
  return source && older && source->corpus == older->corpus && source->current() && !older->current();
}

/// The name of a loaded system stands for one set of vectors and one encoder, on all corpora.
void checkSameFiles(const Contents& contents, const System& system, const RunRecord& run) {
  for (const RunRecord& other : contents.runs) {
    if (other.system != system.name || !other.standing() || (!system.trained() && other.seed != run.seed)) continue;
    for (const char* option : {"vectors", "encoder", "language-model"}) {
      if (!other.fingerprints.contains(option) || !run.fingerprints.contains(option) ||
          other.fingerprints.at(option) == run.fingerprints.at(option))
        continue;
      throw InputError({system.values()[option]},
                       fmt::format("has changed since seed {} of {} on {} was made from it; put the old {} back, or "
                                   "choose another name for the system",
                                   other.seed, inQuotes(system.name), inQuotes(other.corpus), option));
    }
  }
}

}  // namespace

void setAside(Store& store, const System& system, const std::vector<const RunRecord*>& runs, int generation) {
  const Contents contents = Contents::of(store.records());
  const SystemOnCorpus place{runs.front()->corpus, System::earlierName(system.name, generation)};
  if (const System* other = contents.findSystem(place.system)) {
    if (other->values() != system.values()) return setAside(store, system, runs, generation + 1);
    detachCopies(store, contents, place);
    if (const std::vector<const RunRecord*> older = contents.runsOf(place); !older.empty())
      setAside(store, system, older, generation + 1);
  }
  store.putSystem({.name = place.system, .settings = system.toJson().dump()});
  for (const RunRecord* run : runs) store.moveRun(run->id, place.system);
}

void checkSystem(const Contents& contents, const System& system) {
  checkName("system", system.name);
  const auto counts = [&](const RunRecord& run) { return run.system == system.name && run.standing(); };
  if (std::ranges::none_of(contents.runs, counts)) return;
  const System& existing = contents.system(system.name);
  if (existing.values() == system.values()) return;

  const std::string what = !existing.trained() ? existing.description()
                           : system.trained()  ? "a model whose " + describeDifferences(existing, system)
                                               : "a trained model";
  throw InputError(InputError::Kind::NameTaken,
                   fmt::format("the name {} already stands for {}; choose another name", inQuotes(system.name), what));
}

void checkOwnRuns(const Contents& contents, const SystemOnCorpus& place) {
  for (const RunRecord* run : contents.runsOf(place)) {
    if (contents.wasTrainedThere(*run)) continue;
    throw InputError(
        InputError::Kind::NameTaken,
        fmt::format("{} already has a run on {} that was not trained there, but {}; choose another name",
                    inQuotes(place.system), inQuotes(place.corpus), nameOf(contents.originalOf(*run).origin)));
  }
}

std::vector<const RunRecord*> checkRun(const Contents& contents, const System& system, const RunRecord& run) {
  checkSystem(contents, system);
  const SystemOnCorpus place{contents.corpus(run.corpus).name, system.name};
  if (run.origin == Origin::Trained) checkOwnRuns(contents, place);
  if (run.origin == Origin::Loaded) checkSameFiles(contents, system, run);

  std::vector<const RunRecord*> predecessors;
  for (const RunRecord* other : contents.runsOf(place)) {
    if (!other->standing()) continue;
    // Each seed of a token classifier is a checkpoint of its own.
    const std::vector<std::string> differing =
        system.trained() ? differingInputs(other->fingerprints, run.fingerprints) : std::vector<std::string>();
    if (!differing.empty() && succeeds(contents, run, *other)) {
      predecessors.push_back(other);
    } else if (other->seed == run.seed) {
      throw InputError(InputError::Kind::RunTaken,
                       fmt::format("{} already has a run with seed {} on {}, which is {}; choose another name",
                                   inQuotes(system.name), run.seed, inQuotes(run.corpus), nameOf(other->state)));
    } else if (!differing.empty() || contents.wasTrainedThere(*other) != (run.origin == Origin::Trained)) {
      throw InputError(
          InputError::Kind::NameTaken,
          fmt::format("seed {} of {} on {} differs from this one in its {}, so the two are no seeds of one "
                      "system; choose another name",
                      other->seed, inQuotes(system.name), inQuotes(run.corpus),
                      differing.empty() ? "origin" : listed(differing)));
    }
  }
  return predecessors;
}

void claimSystem(Store& store, const System& system) {
  const Contents contents = Contents::of(store.records());
  checkSystem(contents, system);
  if (const System* old = contents.findSystem(system.name); old && old->values() == system.values()) return;
  for (const RunRecord& run : contents.runs) {
    if (run.system == system.name) store.deleteRun(run.id);  // Only failed and interrupted ones, of the old settings.
  }
  for (const CorpusRecord& corpus : contents.corpora) store.deleteDerivation({corpus.name, system.name});
  store.putSystem({.name = system.name, .settings = system.toJson().dump(), .voteOver = system.voteOver()});
}

std::int64_t recordRun(Store& store, const System& system, RunRecord run, const Store::Results* results) {
  claimSystem(store, system);
  const Contents contents = Contents::of(store.records());
  const std::vector<const RunRecord*> predecessors = checkRun(contents, system, run);
  detachCopies(store, contents, {run.corpus, system.name});
  if (!predecessors.empty()) setAside(store, system, predecessors);
  run.id = 0;
  run.system = system.name;
  if (results) return store.finishRun(std::move(run), *results);

  run.state = RunState::Running;
  const RunRecord* unfinished = contents.findRun(run.corpus, run.system, run.seed);
  if (!unfinished || unfinished->standing()) return store.addRun(run);
  run.id = unfinished->id;
  store.restartRun(run);
  return run.id;
}

void separateGenerations(Store& store) {
  const Contents contents = Contents::of(store.records());
  std::map<SystemOnCorpus, std::vector<const RunRecord*>> trained;
  for (const RunRecord& run : contents.runs) {
    if (run.finished() && run.origin == Origin::Trained) trained[SystemOnCorpus::of(run)].push_back(&run);
  }
  for (auto& [place, runs] : trained) {
    std::ranges::sort(runs, {}, [](const RunRecord* run) { return std::pair(run->current(), run->id); });
    while (true) {
      const auto others = std::ranges::stable_partition(runs, [oldest = runs.front()](const RunRecord* run) {
        return differingInputs(run->fingerprints, oldest->fingerprints).empty();
      });
      if (others.empty()) break;
      setAside(store, contents.system(place.system), {runs.begin(), others.begin()});
      runs.erase(runs.begin(), others.begin());
    }
  }
}

}  // namespace tagscope
