#include "analysis/forecast.h"

#include <algorithm>
#include <cmath>

namespace tagscope {

GainRange forecastDoubling(const Cell& fromLeast, double growth, const Cell& fromHalf) {
  constexpr double kDoubt = 0.25, kLeastError = 0.01;
  const double error = std::max(100 - fromLeast.candidate, kLeastError);
  const auto gainIfItWas = [&](double earlierGain) {
    const double power = std::log(std::max(error + earlierGain, error / 2) / error) / std::log(growth);
    return kFlattening * error * (1 - std::exp2(-power));
  };
  const double delta = gainIfItWas(fromLeast.delta);
  // The slope was measured with noise, and the law holds only roughly. The next gain strays as the last one could, but
  // less as there are fewer errors.
  const double fewer = std::min(1.0, error / std::max(100 - fromHalf.baseline, kLeastError));
  const double reach = std::hypot((gainIfItWas(fromLeast.high) - gainIfItWas(fromLeast.low)) / 2, kDoubt * delta,
                                  fewer * (fromHalf.high - fromHalf.low) / 2);
  return {delta, delta - reach, std::min(delta + reach, error)};
}

}  // namespace tagscope
