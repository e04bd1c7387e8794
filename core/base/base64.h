#pragma once

#include <string>
#include <string_view>

namespace tagscope {

/// Throws an InputError if the text is not Base64.
std::string fromBase64(std::string_view text);
std::string toBase64(std::string_view bytes);

}  // namespace tagscope
