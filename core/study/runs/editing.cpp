#include "study/runs/editing.h"

#include "base/strings.h"
#include "corpus/folds.h"
#include "study/runs/derived_runs.h"
#include "study/runs/recording.h"

namespace tagscope {
namespace {

void checkNewName(std::string_view what, const std::string& name, bool taken) {
  checkName(what, name);
  if (taken)
    throw InputError(InputError::Kind::NameTaken,
                     fmt::format("the study already has a {} {}; choose another name", what, inQuotes(name)));
}

}  // namespace

CorpusRecord storeCorpus(Store& store, const Corpus& corpus, const ReadReport& report) {
  checkNewName("corpus", corpus.name, Contents::of(store.records()).findCorpus(corpus.name) != nullptr);
  store.addCorpus(corpus, report.notesAndWarnings());
  CorpusRecord record = store.records().corpora.back();
  store.addLayouts(record.id, report.layouts);
  return record;
}

CorpusRecord addCorpus(Study& study, const Corpus& corpus, const ReadReport& report) {
  return addCorpora(study, {{corpus, report}}).front();
}

std::vector<CorpusRecord> addCorpora(Study& study, const std::vector<ReadCorpus>& corpora, bool skipsTaken) {
  std::vector<CorpusRecord> records;
  study.write([&](Store& store) {
    for (const auto& [corpus, report] : corpora) {
      if (!skipsTaken || !Contents::of(store.records()).findCorpus(corpus.name))
        records.push_back(storeCorpus(store, corpus, report));
    }
  });
  return records;
}

ReadReport addFoldedCopy(Study& study, const std::string& source, const std::string& name, int folds) {
  checkName("corpus", name);
  ReadCorpus copy{*study.corpus(study.contents().corpus(source))};
  copy.corpus.name = name;
  makeFolds(copy.corpus, folds, /*allowOverlap=*/false, copy.report);
  addCorpora(study, {copy});
  return copy.report;
}

std::vector<FileLayout> storedLayouts(const Study& study, const CorpusRecord& corpus) {
  std::vector<FileLayout> layouts;
  study.read([&](const Store& store) { layouts = store.layouts(corpus.id); });
  return layouts;
}

void renameCorpus(Study& study, const std::string& name, const std::string& newName) {
  study.write([&](Store& store) {
    const Contents contents = Contents::of(store.records());
    checkNewName("corpus", newName, newName != name && contents.findCorpus(newName));
    store.renameCorpus(contents.corpus(name).name, newName);
  });
}

void deleteCorpus(Study& study, const std::string& name) {
  study.write([&](Store& store) {
    const Contents contents = Contents::of(store.records());
    for (const Derivation& derivation : store.derivations()) {
      if (derivation.source.corpus == name && !derivation.isVote()) detachCopies(store, contents, derivation.derived);
    }
    store.deleteCorpus(contents.corpus(name).name);
  });
  study.tidyRunFiles();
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
    Contents::of(store.records()).chosenRun(corpus, sourceSystem);
    claimSystem(store, {name, System::Vote{sourceSystem}});
    // Votes whose source was once deleted may still have its seeds.
    for (const RunRecord& run : store.records().runs) {
      if (run.corpus == corpus && run.system == name && !run.source) store.deleteRun(run.id);
    }
    store.putDerivation({{corpus, name}, {corpus, sourceSystem}});
  });
  const Contents after = study.contents();
  std::vector<RunRecord> runs;
  for (const RunRecord* run : after.finishedRuns(corpus, name)) runs.push_back(*run);
  return runs;
}

void renameSystem(Study& study, const std::string& name, const std::string& newName) {
  study.write([&](Store& store) {
    const Contents contents = Contents::of(store.records());
    checkNewName("system", newName, newName != name && contents.findSystem(newName));
    store.renameSystem(contents.system(name).name, newName);
    for (const System& other : contents.systems) {
      const std::string earlier = System::earlierName(newName, other.generation());
      if (other.generation() > 0 && other.latestName() == name && earlier != newName && !contents.findSystem(earlier))
        store.renameSystem(other.name, earlier);
    }
  });
}

void deleteRuns(Study& study, const std::vector<std::int64_t>& runs) {
  study.write([&](Store& store) {
    const Contents contents = Contents::of(store.records());
    for (const std::int64_t id : runs) {
      if (const RunRecord* run = contents.findRun(id)) deleteRun(store, contents, *run);
    }
  });
  study.tidyRunFiles();
}

void deleteRuns(Study& study, const std::string& corpus, const std::string& system, std::optional<int> seed) {
  const Contents contents = study.contents();
  contents.system(system);
  if (!corpus.empty()) contents.corpus(corpus);
  std::vector<std::int64_t> ids;
  for (const RunRecord& run : contents.runs) {
    if (run.system == system && (corpus.empty() || run.corpus == corpus) && (!seed || run.seed == seed))
      ids.push_back(run.id);
  }
  if (ids.empty()) throw InputError(inQuotes(system) + " has no such run");
  deleteRuns(study, ids);
}

}  // namespace tagscope
