#pragma once

#include <array>

#include "corpus/corpus.h"

namespace tagscope {

/// What a wider window could bring: the missed gold spans whose string the same run found, with the right label, in
/// another sentence of the document. All but `gold` are means over seeds.
struct Headroom {
  static constexpr std::array kReaches{1, 3, 10, 30};

  int gold = 0;
  double missed = 0;
  double recoverable = 0;
  std::array<double, kReaches.size()> within{};  ///< Those whose nearest such find is at most that many sentences away.

  /// One sentence that says so.
  std::string summary(Task task) const;
};

Headroom headroomOf(const Split& split, const std::vector<Tagging>& seeds);

/// Where more than half of a document's spans with one string have the same label, all of them get it.
Tagging voted(const Text& text, const Tagging& tagging);

}  // namespace tagscope
