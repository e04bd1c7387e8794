#pragma once

#include <string>

#include "analysis/window_costs.h"

namespace tagscope {

/// "k = 3", "windows of 128 words" or "whole documents".
std::string describeWindowSize(int k);
/// "The recall of gliner ends about 200 words into a window: …".
std::string describe(const ReadingLimit& limit, const std::string& system, Task task);
/// The cheapest size that is not clearly worse than the best, and where recall ends if it does.
std::string describe(const WindowCosts& costs);
/// A cost or a number of seconds, to three digits or in whole numbers.
std::string priceText(double price);

}  // namespace tagscope
