#include "study/editing.h"

#include "base/strings.h"
#include "store/store.h"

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
  std::vector<std::string> notes = report.notes;
  notes.insert(notes.end(), report.warnings.begin(), report.warnings.end());
  checkNewName("corpus", corpus.name, store.contents().findCorpus(corpus.name) != nullptr);
  store.addCorpus(corpus, notes);
  return store.contents().corpus(corpus.name);
}

CorpusRecord addCorpus(Study& study, const Corpus& corpus, const ReadReport& report) {
  CorpusRecord record;
  study.write([&](Store& store) { record = storeCorpus(store, corpus, report); });
  return record;
}

std::vector<CorpusRecord> addCorpora(Study& study, const std::vector<ReadCorpus>& corpora) {
  std::vector<CorpusRecord> records;
  study.write([&](Store& store) {
    for (const ReadCorpus& read : corpora) records.push_back(storeCorpus(store, read.corpus, read.report));
  });
  return records;
}

void addMissingCorpora(Study& study, const std::vector<ReadCorpus>& corpora) {
  study.write([&](Store& store) {
    for (const ReadCorpus& read : corpora) {
      if (!store.contents().findCorpus(read.corpus.name)) storeCorpus(store, read.corpus, read.report);
    }
  });
}

void renameCorpus(Study& study, const std::string& name, const std::string& newName) {
  study.write([&](Store& store) {
    const Contents contents = store.contents();
    checkNewName("corpus", newName, newName != name && contents.findCorpus(newName));
    store.renameCorpus(contents.corpus(name).name, newName);
  });
}

void deleteCorpus(Study& study, const std::string& name) {
  study.write([&](Store& store) { store.deleteCorpus(store.contents().corpus(name).name); });
  study.tidyRunFiles();
}

void renameSystem(Study& study, const std::string& name, const std::string& newName) {
  study.write([&](Store& store) {
    const Contents contents = store.contents();
    checkNewName("system", newName, newName != name && contents.findSystem(newName));
    store.renameSystem(contents.system(name).name, newName);
  });
}

void deleteRuns(Study& study, const std::vector<std::int64_t>& runs) {
  study.write([&](Store& store) {
    for (const std::int64_t run : runs) store.deleteRun(run);
  });
  study.tidyRunFiles();
}

}  // namespace tagscope
