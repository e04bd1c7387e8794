#pragma once

#include <optional>
#include <string_view>

#include "base/json.h"

namespace tagscope {

/// A list or an object as Python prints one into a cell or a log: JSON, or with single quotes, tuples, None, NaN and
/// NumPy's arrays. Nothing if the text is anything else.
std::optional<nlohmann::json> parseLiteral(std::string_view text);

}  // namespace tagscope
