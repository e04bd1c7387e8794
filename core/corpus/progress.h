#pragma once

#include <functional>
#include <stop_token>
#include <string>

#include "corpus/errors.h"

namespace tagscope {

/// How long work tells its caller where it is, and learns that it should stop. The default does neither.
struct Progress {
  std::stop_token stop;
  std::function<void(double fraction, const std::string& step)> listener;

  void throwIfStopped() const {
    if (stop.stop_requested()) throw Cancelled();
  }

  void report(double fraction, const std::string& step) const {
    throwIfStopped();
    if (listener) listener(fraction, step);
  }
};

}  // namespace tagscope
