#pragma once

// For headers that only name JSON. All of the library takes seconds to compile and to lint.

#include <nlohmann/json_fwd.hpp>

namespace tagscope {

using Json = nlohmann::ordered_json;

}  // namespace tagscope
