#pragma once

#include <functional>

#include "corpus/io/records/field_names.h"

namespace tagscope {

/// Takes a document of BioC JSON, and gives a record for each passage or sentence that has a text.
void forEachBioCPassage(const JsonValue& document, const std::function<void(const JsonValue&)>& take);

}  // namespace tagscope
