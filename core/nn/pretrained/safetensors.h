#pragma once

#include <string_view>

#include "nn/compute/parameters.h"

namespace tagscope {

/// Hands the file's bytes to `write`, in order.
void writeSafetensors(const Weights& weights, const std::function<void(std::string_view)>& write,
                      const Extras& metadata = {});
std::string toSafetensors(const Weights& weights, const Extras& metadata = {});

/// Reads F32, F16 and BF16 as 32-bit floats. `rename` gives each weight its name, or an empty one to leave it out.
/// Throws an InputError if the bytes are damaged, or a weight is of another type or not finite.
Weights fromSafetensors(std::string_view bytes, const std::function<std::string(const std::string&)>& rename = {});

}  // namespace tagscope
