#pragma once

// Tables about one system's errors, and about the hits of a search.

#include "analysis/error_analysis.h"
#include "corpus/search.h"
#include "report/table.h"

namespace tagscope {

/// Its score, and the kind of error to fix first.
std::string describe(const SystemErrors& errors);
/// Those that the task can have, with the largest gain first.
std::vector<ErrorKind> kindsByGain(const SystemErrors& errors);

// Each has the rows of its list, in that order.
Table errorKindsTable(const SystemErrors& errors);
Table errorLabelsTable(const SystemErrors& errors);
Table errorStringsTable(const SystemErrors& errors);
Table errorDocumentsTable(const SystemErrors& errors);
Table errorBucketsTable(const SystemErrors& errors);
Table errorExamplesTable(const SystemErrors& errors, const std::vector<int>& chosen);

/// The note has the counts by label.
Table hitsTable(const Corpus& corpus, const std::vector<Hit>& hits);

}  // namespace tagscope
