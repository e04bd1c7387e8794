#pragma once

// Tables of what a study holds.

#include <vector>

#include "report/export_sources.h"
#include "report/table.h"
#include "study/runs/contents.h"
#include "study/slurm/cluster.h"

namespace tagscope {

Table corporaTable(const std::vector<CorpusRecord>& corpora);
Table publicCorporaTable();
Table tasksTable(const std::vector<slurm::TaskStatus>& statuses);
/// "tasks: 3 pending, 2 running".
std::string summaryOf(const std::vector<slurm::TaskStatus>& statuses);
Table splitsTable(const CorpusRecord& corpus);
Table systemsTable(const Contents& contents);
/// Every option of every trained system.
Table settingsTable(const Contents& contents);
Table runsTable(const Contents& contents, const std::vector<RunRecord>& runs);
inline Table runsTable(const RunList& list) { return runsTable(*list.contents, list.runs); }
Table curvesTable(const RunList& list);

}  // namespace tagscope
