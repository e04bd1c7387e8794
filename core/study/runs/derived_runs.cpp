#include "study/runs/derived_runs.h"

#include <algorithm>

#include "analysis/recurrence.h"

namespace tagscope {

namespace {

void derive(Store& store, const Derivation& derivation, const RunRecord& source, const Corpus& corpus) {
  const bool isVote = derivation.isVote();
  const auto derivedOn = [&](SplitName split) {
    Prediction prediction = store.loadSpans(source.id, split);
    if (isVote) return Prediction{voted(corpus.scored(split).text, prediction.tagging)};
    prediction.gates = store.loadGates(source.id, split);
    return prediction;
  };
  const bool hasDev = source.hasDev && (!isVote || corpus.scored(SplitName::Dev).text.hasDocumentMarks());
  store.finishRun(
      {.corpus = derivation.derived.corpus,
       .system = derivation.derived.system,
       .seed = source.seed,
       .note = isVote ? "the document vote" : "the predictions",
       .dev = isVote ? std::nullopt : source.dev,
       .origin = isVote ? Origin::Voted : Origin::Copied,
       .identity = source.identity,
       .fingerprints = source.fingerprints,
       .source = source.id},
      {.test = derivedOn(SplitName::Test), .dev = hasDev ? std::optional(derivedOn(SplitName::Dev)) : std::nullopt});
}

/// Returns whether it changed anything. `corpus` is the last one that was needed.
bool follow(Store& store, const Contents& contents, const Derivation& derivation, Corpus& corpus) {
  const auto& [derived, source] = derivation;
  for (const RunRecord* run : contents.runsOf(derived)) {
    const RunRecord* own = contents.findRun(run->source);
    if (!own || SystemOnCorpus::of(*own) == source) continue;
    store.deleteRun(run->id);
    return true;
  }
  bool added = false;
  for (const RunRecord* run : contents.runsOf(source)) {
    if (!run->finished() || contents.findRun(derived.corpus, derived.system, run->seed)) continue;
    if (corpus.name != derived.corpus) corpus = store.loadCorpus(contents.corpus(derived.corpus));
    derive(store, derivation, *run, corpus);
    added = true;
  }
  return added;
}

}  // namespace

void followSources(Store& store) {
  Corpus corpus;
  for (std::vector<Derivation> all = store.derivations(); !all.empty(); all = store.derivations()) {
    const Contents contents = Contents::of(store.records());
    if (std::ranges::any_of(all, [&](const Derivation& each) { return follow(store, contents, each, corpus); }))
      continue;
    // One whose source is being trained again waits for it.
    const auto ended = std::ranges::find_if(all, [&](const Derivation& each) {
      return contents.runsOf(each.source).empty() && std::ranges::count(all, each.source, &Derivation::derived) == 0;
    });
    if (ended == all.end()) break;
    store.deleteDerivation(ended->derived);
  }
  store.deleteUnusedSystems();
}

void detachCopies(Store& store, const Contents& contents, const SystemOnCorpus& place) {
  for (const RunRecord* run : contents.runsOf(place)) {
    if (run->origin == Origin::Copied)
      store.detachRun(run->id, contents.originalOf(*run).origin, " on " + contents.findRun(run->source)->corpus);
  }
  if (contents.system(place.system).voteOver().empty()) store.deleteDerivation(place);
}

void deleteRun(Store& store, const Contents& contents, const RunRecord& run) {
  if (run.source && (run.origin == Origin::Voted || run.origin == Origin::Copied)) {
    store.deleteDerivation(SystemOnCorpus::of(run));
    for (const RunRecord* other : contents.runsOf(SystemOnCorpus::of(run))) {
      if (other->source) store.deleteRun(other->id);
    }
  }
  store.deleteRun(run.id);
}

}  // namespace tagscope
