#include "study/runs/reviewing.h"

#include <algorithm>

#include "base/strings.h"
#include "store/store.h"
#include "study/runs/editing.h"

namespace tagscope {
namespace {

void addCorrectedCorpus(Store& store, const Contents& contents, const CorpusRecord& original, const std::string& name) {
  const Decisions decisions = store.loadDecisions(original.id);
  const auto accepted =
      std::ranges::count_if(decisions, [](const auto& each) { return each.second == Decision::Accepted; });
  if (accepted == 0) throw InputError(fmt::format("no suspect of {} has been accepted yet", inQuotes(original.name)));

  Corpus copy = store.loadCorpus(original);
  copy.name = name;
  copy.test.gold = corrected(copy.test.gold, decisions);
  storeCorpus(store, copy,
              {{fmt::format("This is {} with {} to its test split. Systems proposed them, so the scores of those "
                            "systems lean upwards here.",
                            original.name, counted(accepted, "correction"))}});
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
  const Contents contents = study.contents();
  const CorpusRecord& record = contents.corpus(corpus);
  for (const std::string& system : systems) contents.chosenRun(corpus, system);
  for (const System& system : systems.empty() ? contents.systems : std::vector<System>()) {
    if (!system.isControl() && system.voteOver().empty() && !contents.finishedRuns(corpus, system.name).empty())
      systems.push_back(system.name);
  }
  if (systems.empty())
    throw InputError(fmt::format("{} has no finished runs; train or import a system first", inQuotes(corpus)));
  Review result{study.corpus(record), Vocabulary(systems).strings()};
  std::vector<std::vector<Prediction>> predictions;
  for (const std::string& system : result.systems)
    result.runs +=
        static_cast<int>(predictions.emplace_back(study.testPredictions(contents.finishedRuns(corpus, system))).size());
  result.suspects = findSuspects(*result.corpus, predictions);
  Decisions decisions;
  study.read([&](const Store& store) { decisions = store.loadDecisions(record.id); });
  for (Suspect& suspect : result.suspects) suspect.decision = decisions[suspect.suggestion];
  for (const auto& [correction, decision] : decisions) result.accepted += decision == Decision::Accepted ? 1 : 0;
  return result;
}

void decide(Study& study, const std::string& corpus, const Decisions& decisions, const std::string& correctedName) {
  study.write([&](Store& store) {
    const Contents contents = Contents::of(store.records());
    const CorpusRecord& record = contents.corpus(corpus);
    for (const auto& [correction, decision] : decisions) store.putDecision(record.id, correction, decision);
    if (!correctedName.empty()) addCorrectedCorpus(store, contents, record, correctedName);
  });
}

}  // namespace tagscope
