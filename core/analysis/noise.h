#pragma once

#include <span>

namespace tagscope {

/// A variance that was estimated from some values.
struct Variance {
  double value = 0;
  double freedom = 1;  ///< Its degrees of freedom.

  /// Of a sum of terms that have nothing to do with each other.
  static Variance ofIndependent(std::span<const Variance> terms);
  /// Of a sum of terms that rise and fall together, which is the most that any dependence can give.
  static Variance ofDependent(std::span<const Variance> terms);
};

/// How far a measured gain strays from the true one: the sum of two terms of Student's t, as in Behrens and Fisher's
/// test.
struct Noise {
  Variance test;   ///< From the choice of test data.
  Variance seeds;  ///< From training.

  /// The chance of straying at least this far, to either side.
  double p(double distance) const;
  /// The distance at which `p` is this chance.
  double reach(double chance) const;
  /// The true gain that a test at this level would find four times in five.
  double detectable(double level) const;
};

}  // namespace tagscope
