#include "corpus/rewording.h"

#include <algorithm>
#include <ranges>
#include <unordered_map>

#include "corpus/offsets.h"

namespace tagscope {
namespace {

/// In bytes. Long anchors bridge what was left out without being fooled by a common phrase, and short ones fill in.
constexpr int kLongAnchor = 48, kShortAnchor = 12;

/// How far into each text the first stretch of this length lies that both have. Their sizes if there is none.
std::pair<int, int> firstAnchor(std::string_view one, std::string_view other, std::size_t length) {
  std::unordered_map<std::string_view, int> inOne, inOther;
  for (std::size_t at = 0; length > 0 && at + length <= std::max(one.size(), other.size()); ++at) {
    const auto stretchOf = [&](std::string_view text, std::unordered_map<std::string_view, int>& seen) {
      return at + length > text.size() ? "" : seen.try_emplace(text.substr(at, length), at).first->first;
    };
    const std::string_view ofOne = stretchOf(one, inOne), ofOther = stretchOf(other, inOther);
    if (inOther.contains(ofOne)) return {at, inOther[ofOne]};
    if (inOne.contains(ofOther)) return {inOne[ofOther], at};
  }
  return {one.size(), other.size()};
}

}  // namespace

Rewording::Rewording(std::string_view copy, std::string_view original)
    : written_(copy), copy_(copy), original_(original), runs_(1) {
  const Run end{static_cast<int>(copy_.letters().size()), static_cast<int>(original_.loose().letters().size())};
  align({0, end.copy}, {0, end.original}, kLongAnchor);
  runs_.push_back(end);
}

void Rewording::align(Range copy, Range original, int anchor) {
  const auto rest = [&] {
    return std::pair(partOf(copy_.letters(), copy), partOf(original_.loose().letters(), original));
  };
  while (copy.size() + original.size() > 0) {
    const auto [ownLetters, letters] = rest();
    const auto same = static_cast<int>(std::ranges::mismatch(ownLetters, letters).in1 - ownLetters.begin());
    if (same > 0) {
      runs_.push_back({copy.begin, original.begin, same});
      copy.begin += same;
      original.begin += same;
    } else if (anchor == 0) {
      const auto backwards = std::views::reverse(ownLetters);
      const auto sameEnd =
          static_cast<int>(std::ranges::mismatch(backwards, std::views::reverse(letters)).in1 - backwards.begin());
      if (sameEnd > 0) runs_.push_back({copy.end - sameEnd, original.end - sameEnd, sameEnd});
      ++changes_;
      return;
    } else {
      const auto [added, dropped] = firstAnchor(ownLetters, letters, anchor);
      align({copy.begin, copy.begin + added}, {original.begin, original.begin + dropped},
            anchor == kLongAnchor ? kShortAnchor : 0);
      copy.begin += added;
      original.begin += dropped;
    }
  }
}

double Rewording::shareOf(const LooseText& text) const {
  double shared = 0;
  for (const Run& run : runs_) shared += run.size;
  return text.letters().empty() ? 0 : shared / static_cast<double>(text.letters().size());
}

bool Rewording::keeps(Range bytes) {
  const Range letters = original_.loose().lettersOf(bytes);
  const auto endOf = [](const Run& run) { return run.original + run.size; };
  int kept = 0;
  for (auto run = std::ranges::upper_bound(runs_, letters.begin, {}, endOf);
       run != runs_.end() && run->original < letters.end; ++run)
    kept += std::min(endOf(*run), letters.end) - std::max(run->original, letters.begin);
  // Neighbours may begin or end with the same few letters.
  return kept > std::min(kShortAnchor, letters.size() / 2);
}

std::optional<Range> Rewording::place(Range bytes) {
  const Range letters = copy_.lettersOf(bytes);
  if (letters.size() == 0) return std::nullopt;
  const Run& before = *std::prev(std::ranges::upper_bound(runs_, letters.begin, {}, &Run::copy));
  const Run& after =
      *std::ranges::lower_bound(runs_, letters.end, {}, [](const Run& run) { return run.copy + run.size; });
  const int expected = after.original + letters.begin - after.copy;
  if (&before == &after) return original_.loose().bytesOf({expected, expected + letters.size()});
  const Range near{std::max(0, before.original + before.size - letters.size()),
                   std::min(runs_.back().original, after.original + letters.size())};
  return original_.nearest(partOf(written_, bytes), near,
                           after.copy < letters.end ? expected : before.original + letters.begin - before.copy);
}

}  // namespace tagscope
