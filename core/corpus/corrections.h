#pragma once

#include <compare>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "corpus/corpus.h"

namespace tagscope {

/// Makes some tokens of one sentence a span. The label "O" only removes.
struct Correction {
  int begin = 0;
  int end = 0;
  std::string label;

  Range tokens() const { return {begin, end}; }
  auto operator<=>(const Correction&) const = default;
};

/// What an edit took out of a split's gold, and what it put in.
struct GoldChange {
  Tagging removed;
  Tagging added;

  static GoldChange between(const Tagging& before, const Tagging& after);
  bool empty() const { return removed.spans.empty() && added.spans.empty(); }
  Tagging appliedTo(const Tagging& gold) const;
  /// Whether it has a say on these tokens. In gold that `nests`, a span around them or within them has none.
  bool touches(Range tokens, bool nests) const;
  bool touches(const GoldChange& other, bool nests) const;
};

/// One step of a corpus's log of corrections.
struct GoldEdit {
  std::int64_t id = 0;
  SplitName split = SplitName::Test;
  GoldChange change;
  std::optional<Correction> suggestion;  ///< The suspect that it accepts. Without one, it was made by hand.
  std::vector<std::string> proposers;    ///< The systems that suggested it.
  bool isInherited = false;              ///< A corrected copy has it in its original gold.
};

/// The gold without the chosen edits of its log, which is oldest first. One stays if a later edit has built on it.
/// Returns how many went.
int takeBack(Tagging& gold, const std::vector<GoldEdit>& log, bool nests,
             const std::function<bool(const GoldEdit&)>& isChosen);

/// The gold after these, in their order. In flat gold a span replaces all that it touches, but what is left of a
/// Chinese word stays a word. Gold that `nests` keeps the spans around it and within it.
Tagging corrected(const Text& text, Tagging gold, Task task, bool nests, const std::vector<Correction>& corrections);
/// Whether two spans of whole tokens share one.
bool isNested(const Spans& spans);
bool isNested(const Corpus& corpus);
/// Whether the gold is as the correction would have it.
bool holds(const Split& split, const Correction& correction);

/// Takes "SENTENCE:START:END", with sentences from 1 and tokens from 0. Throws an InputError unless the text has them.
Range parsePlace(const Text& text, std::string_view place);
std::string placeText(const Text& text, Range tokens);

}  // namespace tagscope
