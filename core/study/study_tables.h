#pragma once

// Tables of what a study holds.

#include <vector>

#include "store/records.h"
#include "study/table.h"

namespace tagscope {

Table corporaTable(const std::vector<CorpusRecord>& corpora);
Table splitsTable(const CorpusRecord& corpus);
Table systemsTable(const Contents& contents);
/// Every option of every trained system.
Table settingsTable(const Contents& contents);
Table runsTable(const std::vector<RunRecord>& runs);
Table curvesTable(const std::vector<RunRecord>& runs);

}  // namespace tagscope
