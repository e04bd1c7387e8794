#pragma once

#include "analysis/window_costs.h"
#include "base/json_fwd.h"
#include "report/table.h"

namespace tagscope {

Table costsTable(const WindowCosts& costs);
Json toJson(const WindowCosts& costs);
Json toJson(const std::optional<ReadingLimit>& limit);

}  // namespace tagscope
