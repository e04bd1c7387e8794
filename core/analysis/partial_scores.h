#pragma once

// The four ways of matching spans of SemEval-2013's task 9.1 (Segura-Bedmar et al.), with nervaluate's names and rules.

#include <array>

#include "corpus/corpus.h"

namespace tagscope {

struct PartialCounts {
  int correct = 0;
  int incorrect = 0;
  int partial = 0;  ///< Each counts half.
  int missed = 0;
  int spurious = 0;

  int possible() const { return correct + incorrect + partial + missed; }
  int actual() const { return correct + incorrect + partial + spurious; }
  double precision() const { return percentOf(actual()); }
  double recall() const { return percentOf(possible()); }
  double f1() const { return 2 * percentOf(actual() + possible()); }

 private:
  double percentOf(int whole) const { return whole == 0 ? 0 : 100 * (correct + 0.5 * partial) / whole; }
};

enum class Matching : std::uint8_t { Strict, Exact, Partial, Type };
inline constexpr std::array kMatchingNames{"strict", "exact", "partial", "ent_type"};

PartialCounts partialScore(const Split& split, const Tagging& predicted, Matching matching);

}  // namespace tagscope
