#pragma once

// Results go to standard output, and all else to standard error.

#include <string>
#include <vector>

#include "base/job_queue.h"
#include "base/json.h"
#include "corpus/io/corpus_reader.h"
#include "report/result_json.h"
#include "report/results.h"
#include "report/table.h"
#include "study/runs/provenance.h"
#include "study/runs/study.h"

namespace tagscope::cli {

void print(const Json& json);
/// With an empty line between each and what was printed before.
void print(const Table& table);
void printParagraph(const std::string& text);

void tell(const std::string& text);
void tell(const ReadReport& report);
/// What several corpora have in common is told once.
void tell(const std::vector<ReadCorpus>& corpora);

/// Which gold the figures are against, and which of their runs are not current.
void tellProvenance(const Study& study, const ShownRuns& shown);

/// Does slow work, and tells where it is every few seconds. Ctrl-C cancels.
void withProgress(const std::string& title, const std::function<void(const Progress&)>& work);

/// Tells the state of each running job whose step has moved on: soon for a download or the like, seldom for an epoch.
void waitFor(JobQueue& queue, bool tellEpochs,
             const std::function<std::string(const JobStatus&)>& describe = &JobStatus::text);
/// Whether Ctrl-C has been pressed.
bool wasInterrupted();

void printRuns(const Study& study, const std::vector<RunRecord>& runs, bool json);
void printComparison(const Comparison& comparison, bool json);

template <ResultName Name>
void print(const Result<Name>& result, bool json) {
  json ? print(jsonOf(result)) : print(result.table);
}

}  // namespace tagscope::cli
