#include "study/recurrence.h"

#include "base/strings.h"
#include "store/store.h"
#include "study/systems.h"

namespace tagscope {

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

std::vector<RunRecord> addVote(Study& study, const std::string& corpus, const std::string& source,
                               const std::string& name) {
  const Contents before = study.contents();
  before.chosenRun(corpus, source);
  if (!study.corpus(before.corpus(corpus))->test.text.hasDocumentMarks()) {
    throw InputError(fmt::format(
        "a vote is within documents, but the test split of {} has no document marks; begin each document with a line "
        "-DOCSTART- or \"# newdoc\", or give a folder with a file for each, and add the corpus again",
        inQuotes(corpus)));
  }

  const std::string& sourceSystem = before.systemOn(corpus, source)->name;
  study.write([&](Store& store) {
    store.contents().chosenRun(corpus, sourceSystem);
    claimSystem(store, {.name = name, .voteOver = sourceSystem});
    // Votes whose source was once deleted may still have its seeds.
    for (const RunRecord& run : store.contents().runs) {
      if (run.corpus == corpus && run.system == name && !run.source) store.deleteRun(run.id);
    }
    store.derive({corpus, name}, {corpus, sourceSystem});
  });
  const Contents after = study.contents();
  std::vector<RunRecord> runs;
  for (const RunRecord* run : after.finishedRuns(corpus, name)) runs.push_back(*run);
  return runs;
}

}  // namespace tagscope
