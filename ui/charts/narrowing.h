#pragma once

// What can be left out of a result, so that its chart fits a page. The figures that remain do not change.

#include <vector>

#include "analysis/comparison.h"
#include "analysis/measures.h"
#include "analysis/overview.h"
#include "ui/charts/figure.h"

namespace tagscope::ui {

Parts partsOf(const Comparison& comparison);
Parts partsOf(const Overview& overview);
Parts partsOf(const std::vector<Evidence>& sources);

/// At least one part of each kind must remain.
Comparison without(Comparison comparison, Parts leftOut);
Overview without(Overview overview, Parts leftOut);
std::vector<Evidence> without(std::vector<Evidence> sources, Parts leftOut);

}  // namespace tagscope::ui
