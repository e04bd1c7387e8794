#pragma once

#include <string>
#include <vector>

#include "corpus/io/corpus_reader.h"
#include "study/study.h"

namespace tagscope {

/// Throws an InputError if the name is taken.
CorpusRecord addCorpus(Study& study, const Corpus& corpus, const ReadReport& report = {});
/// All or none.
std::vector<CorpusRecord> addCorpora(Study& study, const std::vector<ReadCorpus>& corpora);
/// The same, but passes over those that another process has added meanwhile.
void addMissingCorpora(Study& study, const std::vector<ReadCorpus>& corpora);
/// One of them, within a larger change.
CorpusRecord storeCorpus(Store& store, const Corpus& corpus, const ReadReport& report);
void renameCorpus(Study& study, const std::string& name, const std::string& newName);
/// With all its runs.
void deleteCorpus(Study& study, const std::string& name);

void renameSystem(Study& study, const std::string& name, const std::string& newName);
/// With the votes, copies and applied models that were made from them.
void deleteRuns(Study& study, const std::vector<std::int64_t>& runs);

}  // namespace tagscope
