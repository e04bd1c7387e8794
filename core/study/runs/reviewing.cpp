#include "study/runs/reviewing.h"

#include <algorithm>

#include "analysis/statistics.h"
#include "base/strings.h"
#include "store/store.h"
#include "study/runs/correcting.h"
#include "study/runs/editing.h"

namespace tagscope {
namespace {

std::vector<std::string> reviewedSystems(const Contents& contents, const std::string& corpus,
                                         const std::vector<std::string>& named) {
  for (const std::string& system : named) contents.chosenRun(corpus, system);
  if (!named.empty()) return Vocabulary(named).strings();
  std::vector<std::string> systems;
  for (const System& system : contents.systems) {
    const bool isReplaced = system.generation() > 0 && !contents.finishedRuns(corpus, system.latestName()).empty();
    if (!system.isControl() && system.voteOver().empty() && !isReplaced &&
        !contents.finishedRuns(corpus, system.name).empty())
      systems.push_back(system.name);
  }
  return systems;
}

void acceptAll(GoldLog& log, const Store& store, const Decisions& decisions, const std::vector<std::string>& systems) {
  if (std::ranges::count(decisions, Decision::Accepted, &Decisions::value_type::second) == 0) return;
  const Contents contents = Contents::of(store.records());
  std::vector<std::pair<std::string, Tagging>> runs;
  for (const std::string& system : reviewedSystems(contents, log.record().name, systems)) {
    for (const RunRecord* run : contents.finishedRuns(log.record().name, system))
      runs.emplace_back(run->system, store.loadSpans(run->id, SplitName::Test).tagging);
  }
  for (const auto& [correction, decision] : decisions) {
    if (decision != Decision::Accepted) continue;
    Vocabulary proposers;
    for (const auto& [system, predicted] : runs) {
      if (suggests(log.corpus().test.text, predicted, correction)) proposers.add(system);
    }
    log.accept(correction, proposers.strings());
  }
}

void addCorrectedCorpus(Store& store, const GoldLog& log, const std::string& name) {
  const Contents contents = Contents::of(store.records());
  const std::string& original = log.record().name;
  if (contents.corpus(original).edits == 0)
    throw InputError(fmt::format("the gold of {} has not been corrected yet", inQuotes(original)));
  Corpus copy = log.corpus();
  copy.name = name;
  const CorpusRecord record = storeCorpus(
      store, copy,
      {{fmt::format("This is {} with {} of its gold.", original, counted(std::ssize(log.edits()), "correction"))}});
  for (GoldEdit edit : log.edits()) {
    edit.isInherited = true;
    store.addEdit(record.id, edit);
  }

  for (const System& system : contents.systems) {
    const std::vector<const RunRecord*> runs = contents.finishedRuns(original, system.name);
    if (runs.empty()) continue;
    const bool votesAgain = runs.front()->origin == Origin::Voted && runs.front()->source;
    store.putDerivation({{name, system.name},
                         votesAgain ? SystemOnCorpus{name, system.voteOver()} : SystemOnCorpus{original, system.name}});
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
  systems = reviewedSystems(contents, corpus, systems);
  if (systems.empty())
    throw InputError(fmt::format("{} has no finished runs; train or import a system first", inQuotes(corpus)));
  Review result{.systems = systems, .corrected = study.corpus(record), .edits = record.edits};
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
  std::vector<GoldEdit> edits;
  study.read([&](const Store& store) {
    decisions = store.loadDecisions(record.id);
    edits = store.loadEdits(record.id);
  });
  const bool nests = isNested(*result.corpus);
  for (Suspect& suspect : result.suspects) {
    suspect.decision = isEditedByHand(edits, suspect.suggestion.tokens(), nests) ? Decision::Edited
                       : holds(result.corrected->test, suspect.suggestion)       ? Decision::Accepted
                                                                                 : decisions[suspect.suggestion];
  }
  return result;
}

void decide(Study& study, const std::string& corpus, const Decisions& decisions, const std::string& correctedName,
            const std::vector<std::string>& systems) {
  editGold(study, corpus, [&](GoldLog& log, Store& store) {
    Decisions all = decisions;
    // Release 0.2 stored an accepted suspect without an edit. Making that one as the study opens would change its
    // scores.
    if (!correctedName.empty()) all.merge(store.loadDecisions(log.record().id));
    for (const auto& [correction, decision] : decisions) {
      if (decision != Decision::Accepted) log.withdraw(correction);
    }
    acceptAll(log, store, all, systems);
    // The gold itself says what is accepted, so undoing the edit opens the suspect again.
    for (const auto& [correction, decision] : all)
      store.putDecision(log.record().id, correction, decision == Decision::Rejected ? decision : Decision::Open);
    if (!correctedName.empty()) addCorrectedCorpus(store, log, correctedName);
  });
}

}  // namespace tagscope
