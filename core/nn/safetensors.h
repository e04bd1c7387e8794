#pragma once

#include <string>
#include <string_view>

#include "nn/parameters.h"

namespace tagscope {

std::string toSafetensors(const Weights& weights);
/// Throws an InputError if the bytes are damaged, or hold anything but finite 32-bit floats.
Weights fromSafetensors(std::string_view bytes);

}  // namespace tagscope
