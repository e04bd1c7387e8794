#include "study/runs/reviewing.h"

#include <algorithm>

#include "analysis/statistics.h"
#include "base/strings.h"
#include "store/store.h"
#include "study/runs/correcting.h"
#include "study/runs/editing.h"

namespace tagscope {
namespace {

std::vector<Correction> acceptedAmong(const Decisions& decisions) {
  std::vector<Correction> accepted;
  for (const auto& [correction, decision] : decisions) {
    if (decision == Decision::Accepted) accepted.push_back(correction);
  }
  return accepted;
}

/// Puts the original spans back wherever a correction that is not accepted any more still holds.
Tagging restored(const Split& test, const Tagging& original, const Decisions& decisions) {
  Tagging gold = test.gold;
  for (const auto& [correction, decision] : decisions) {
    if (decision == Decision::Accepted || !holds(test, correction)) continue;
    const Tagging before{original.labels, overlapping(test.text, original.spans, correction.tokens())};
    Range reach = correction.tokens();
    for (const Span& span : before.spans) reach = {std::min(reach.begin, span.begin), std::max(reach.end, span.end)};
    gold = GoldChange{.removed = {gold.labels, overlapping(test.text, gold.spans, reach)},
                      .added = {original.labels, overlapping(test.text, original.spans, reach)}}
               .appliedTo(gold);
  }
  return gold;
}

void addCorrectedCorpus(Store& store, Corpus copy, const std::string& name) {
  const Contents contents = Contents::of(store.records());
  const CorpusRecord& original = contents.corpus(copy.name);
  // Up to release 0.2, accepting a suspect made no edit.
  const std::vector<Correction> accepted = acceptedAmong(store.loadDecisions(original.id));
  const std::int64_t count = original.edits + std::ssize(accepted);
  if (count == 0) throw InputError(fmt::format("the gold of {} has not been corrected yet", inQuotes(original.name)));

  copy.name = name;
  copy.test.gold = corrected(copy.test.text, copy.test.gold, copy.task, false, accepted);
  storeCorpus(
      store, copy,
      {{fmt::format(
          "This is {} with {} of its gold. Where systems proposed them, the scores of those systems lean upwards here.",
          original.name, counted(count, "correction"))}});
  for (const System& system : contents.systems) {
    const std::vector<const RunRecord*> runs = contents.finishedRuns(original.name, system.name);
    if (runs.empty()) continue;
    const bool votesAgain = !system.voteOver().empty() && runs.front()->source;
    store.derive({name, system.name}, votesAgain ? Store::SystemOnCorpus{name, system.voteOver()}
                                                 : Store::SystemOnCorpus{original.name, system.name});
  }
}

}  // namespace

Review review(const Study& study, const std::string& corpus, std::vector<std::string> systems) {
  Contents contents, before;
  study.read([&](const Store& store) {
    contents = Contents::of(store.records());
    before = Contents::of(store.records(Gold::Original));
  });
  const CorpusRecord& record = contents.corpus(corpus);
  for (const std::string& system : systems) contents.chosenRun(corpus, system);
  for (const System& system : systems.empty() ? contents.systems : std::vector<System>()) {
    if (!system.isControl() && system.voteOver().empty() && !contents.finishedRuns(corpus, system.name).empty())
      systems.push_back(system.name);
  }
  if (systems.empty())
    throw InputError(fmt::format("{} has no finished runs; train or import a system first", inQuotes(corpus)));
  Review result{.systems = Vocabulary(systems).strings(), .corrected = study.corpus(record), .edits = record.edits};
  result.corpus = result.corrected;
  if (record.edits > 0) {  // The list stays as it is while it is worked through.
    auto original = std::make_shared<Corpus>(*result.corrected);
    study.read([&](const Store& store) { original->test.gold = store.loadGold(record.id, SplitName::Test, 0); });
    result.corpus = std::move(original);
  }
  for (const std::string& system : result.systems) {
    const auto meanIn = [&](const Contents& from) {
      return mean(mapped<double>(from.finishedRuns(corpus, system),
                                 [](const RunRecord* run) { return run->test.value_or(0); }));
    };
    result.scores.push_back({.system = system, .original = meanIn(before), .corrected = meanIn(contents)});
  }
  std::vector<std::vector<Prediction>> predictions;
  for (const std::string& system : result.systems)
    result.runs +=
        static_cast<int>(predictions.emplace_back(study.testPredictions(contents.finishedRuns(corpus, system))).size());
  result.suspects = findSuspects(*result.corpus, predictions);
  Decisions decisions;
  study.read([&](const Store& store) { decisions = store.loadDecisions(record.id); });
  for (Suspect& suspect : result.suspects)
    suspect.decision =
        holds(result.corrected->test, suspect.suggestion) ? Decision::Accepted : decisions[suspect.suggestion];
  return result;
}

void decide(Study& study, const std::string& corpus, const Decisions& decisions, const std::string& correctedName) {
  editGold(study, corpus, [&](GoldLog& log, Store& store) {
    log.replace(SplitName::Test, restored(log.corpus().test, log.original(SplitName::Test), decisions));
    log.correct(SplitName::Test, acceptedAmong(decisions));
    // The gold itself says what is accepted, so undoing the edit opens the suspect again.
    for (const auto& [correction, decision] : decisions)
      store.putDecision(log.record().id, correction, decision == Decision::Rejected ? decision : Decision::Open);
    if (!correctedName.empty()) addCorrectedCorpus(store, log.corpus(), correctedName);
  });
}

}  // namespace tagscope
