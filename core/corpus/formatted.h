#pragma once

#include <format>
#include <string>
#include <string_view>

namespace tagscope {

std::string formattedFrom(std::string_view pattern, std::format_args arguments);

/// std::format, with its machinery compiled once. Used directly, that adds five seconds to every translation unit.
template <class... Arguments>
std::string formatted(std::format_string<const Arguments&...> pattern, const Arguments&... arguments) {
  return formattedFrom(pattern.get(), std::make_format_args(arguments...));
}

}  // namespace tagscope
