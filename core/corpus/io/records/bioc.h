#pragma once

#include <functional>

#include "corpus/io/records/field_names.h"

namespace tagscope {

/// Takes a document of BioC JSON, and gives a record for each passage, or for each sentence of one without a text.
void forEachBioCPassage(const JsonValue& document, const std::function<void(const JsonValue&)>& take);

}  // namespace tagscope
