#include "study/runs/recording.h"

#include <algorithm>

#include "base/errors.h"
#include "base/strings.h"
#include "study/runs/study.h"

namespace tagscope {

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

void checkFingerprints(const Contents& contents, const std::string& system, const Fingerprints& fingerprints,
                       int seed) {
  for (const RunRecord& run : contents.runs) {
    if (run.system != system || !run.standing()) continue;
    // Each seed of a token classifier is a checkpoint of its own.
    if (!contents.system(system).trained() && run.seed != seed) continue;
    for (const char* option : {"vectors", "encoder", "language-model"}) {
      if (!run.fingerprints.contains(option) || !fingerprints.contains(option) ||
          run.fingerprints.at(option) == fingerprints.at(option))
        continue;
      throw InputError({contents.system(system).values()[option]},
                       fmt::format("has changed since seed {} of {} on {} was made from it; put the old {} back, or "
                                   "choose another name for the system",
                                   run.seed, inQuotes(system), inQuotes(run.corpus), option));
    }
  }
}

void checkRun(const Contents& contents, const System& system, const RunRecord& run) {
  checkSystem(contents, system);
  checkFingerprints(contents, system.name, run.fingerprints, run.seed);
  const RunRecord* other = contents.findRun(contents.corpus(run.corpus).name, system.name, run.seed);
  if (!other || !other->standing()) return;
  throw InputError(InputError::Kind::RunTaken,
                   fmt::format("{} already has a run with seed {} on {}, which is {}; choose another name",
                               inQuotes(system.name), run.seed, inQuotes(run.corpus), nameOf(other->state)));
}

void claimSystem(Store& store, const System& system) {
  const Contents contents = Contents::of(store.records());
  checkSystem(contents, system);
  if (const System* old = contents.findSystem(system.name); old && old->values() == system.values()) return;
  for (const RunRecord& run : contents.runs) {
    if (run.system == system.name) store.deleteRun(run.id);  // Only failed and interrupted ones, of the old settings.
  }
  store.putSystem({.name = system.name, .settings = system.toJson().dump(), .voteOver = system.voteOver()});
}

std::int64_t recordRun(Store& store, const System& system, RunRecord run, const Store::Results* results) {
  claimSystem(store, system);
  const Contents contents = Contents::of(store.records());
  checkRun(contents, system, run);
  run.id = 0;
  run.system = system.name;
  if (results) return store.finishRun(std::move(run), *results);

  run.state = RunState::Running;
  const RunRecord* unfinished = contents.findRun(run.corpus, run.system, run.seed);
  if (!unfinished) return store.addRun(run);
  run.id = unfinished->id;
  store.restartRun(run);
  return run.id;
}

}  // namespace tagscope
