#pragma once

// Fields that hold what other files have as fields of their own.

#include <vector>

#include "corpus/io/format.h"
#include "corpus/io/records/field_names.h"

namespace tagscope {

/// The field that gets a record's own start, end and label. Rows with the same text then make one document.
inline constexpr const char* kOwnSpan = "start, end and label";

/// Decides the layout's literal fields, span fields, span lists and token list.
void proposePackedFields(const std::vector<JsonValue>& sample, ReadRequest& request);
bool hasPackedFields(const Layout& layout);
/// With what those hold as fields of their own. Null if it has no tokens.
JsonValue unpacked(JsonValue record, const ReadRequest& request);

}  // namespace tagscope
