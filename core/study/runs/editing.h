#pragma once

#include <string>
#include <vector>

#include "corpus/folds.h"
#include "corpus/io/corpus_reader.h"
#include "study/runs/study.h"

namespace tagscope {

/// Throws an InputError if the name is taken.
CorpusRecord addCorpus(Study& study, const Corpus& corpus, const ReadReport& report = {});
/// All or none. With `skipsTaken`, it passes over those that another process has added meanwhile.
std::vector<CorpusRecord> addCorpora(Study& study, const std::vector<ReadCorpus>& corpora, bool skipsTaken = false);
/// One of them, within a larger change.
CorpusRecord storeCorpus(Store& store, const Corpus& corpus, const ReadReport& report);
/// Adds all its documents again, in folds, as a corpus without runs.
ReadReport addFoldedCopy(Study& study, const std::string& source, const std::string& name, int folds = kUsualFolds);
inline std::string foldedName(const std::string& corpus) { return corpus + " folds"; }
/// How its files were read, in the order in which they were added.
std::vector<FileLayout> storedLayouts(const Study& study, const CorpusRecord& corpus);
void renameCorpus(Study& study, const std::string& name, const std::string& newName);
/// With all its runs. Their copies on a corrected corpus stay.
void deleteCorpus(Study& study, const std::string& name);

/// Adds the system `name`: the source's spans after a vote in each document. It follows the source's runs on the corpus
/// from then on. Returns its runs there.
std::vector<RunRecord> addVote(Study& study, const std::string& corpus, const std::string& source,
                               const std::string& name);

/// With its earlier generations.
void renameSystem(Study& study, const std::string& name, const std::string& newName);
/// With the votes, copies and applied models that were made from them.
void deleteRuns(Study& study, const std::vector<std::int64_t>& runs);

/// The same for a system's runs: on every corpus if that is empty. Throws an InputError if there is none.
void deleteRuns(Study& study, const std::string& corpus, const std::string& system, std::optional<int> seed);

}  // namespace tagscope
