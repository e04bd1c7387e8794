#pragma once

#include <string_view>

#include "analysis/measures.h"

namespace tagscope {

/// The NER measures and gains of Fu et al., "Larger-Context Tagging: When and Why Does It Work?", NAACL 2021.
Evidence publishedEvidence();

/// False for eFre and dOov: no reading of the paper that we tried reproduces its values for these two.
bool comparableWithPublished(std::string_view attribute);

}  // namespace tagscope
