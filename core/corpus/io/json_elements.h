#pragma once

#include <functional>

#include "base/json.h"
#include "base/line_reader.h"

namespace tagscope {

/// Streams a file of JSON, however it is indented. `element` gets each object or array at the given depth,
/// where 1 is outermost, while the reader is at its last line. `end` is called as each array around them closes.
void forEachJsonElement(LineReader& reader, int depth, const std::function<void(const nlohmann::json&)>& element,
                        const std::function<void()>& end);

/// Streams the lines of JSON Lines that are not empty.
void forEachJsonLine(LineReader& reader, const std::function<void(std::string_view)>& element);

}  // namespace tagscope
