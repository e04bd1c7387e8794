#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <optional>
#include <string_view>

#include "base/errors.h"
#include "base/json_fwd.h"

namespace tagscope {

template <class Value>
Json orNull(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

/// Throws an InputError if the text is no JSON, or is nested more than 64 levels deep.
nlohmann::json parseJson(std::string_view text);

/// Reads one value without keeping it whole. `element` gets each object or array at this depth, where 1 is outermost,
/// and `end` is called as each array around them closes. Throws as above.
void streamJson(std::istream& in, std::size_t depth, const std::function<void(const nlohmann::json&)>& element,
                const std::function<void()>& end);

/// The library's message, without its code.
std::string causeOf(const nlohmann::json::exception& error);

/// Runs `read`, and names the file in any error that its content causes.
template <class Read>
auto namingFile(const std::string& file, Read read) {
  try {
    return atPlace({file}, read);
  } catch (const nlohmann::json::exception& error) {
    throw InputError({file}, "is damaged: " + causeOf(error));
  }
}

}  // namespace tagscope
