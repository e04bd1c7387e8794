#pragma once

#include "analysis/overview.h"
#include "report/table.h"

namespace tagscope {

/// A row for each corpus and a column for each system. With groups, a row for each system on each corpus.
Table overviewTable(const Overview& overview);
Table gainsTable(const Overview& overview);
Table seedsTable(const Overview& overview);

}  // namespace tagscope
