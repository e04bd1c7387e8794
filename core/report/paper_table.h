#pragma once

#include "report/table.h"
#include "study/compare/comparing.h"

namespace tagscope {

/// Systems as rows, with means and deviations over seeds. One corpus gets precision and recall too, and several get a
/// column each.
Table paperTable(const Study& study, const Overview& overview);

}  // namespace tagscope
