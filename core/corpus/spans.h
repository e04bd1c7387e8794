#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/range.h"

namespace tagscope {

/// The parts of a mention that has gaps. They are rare, so each pattern is kept once, and a span only points to it.
class Fragments {
 public:
  /// Each has its begin and end from the span's first token, and its lead and trail.
  using List = std::vector<std::array<int, 4>>;

  Fragments() = default;
  explicit Fragments(List list);
  /// Takes what `text` gives, such as "0 1 0 0 3 4 0 0".
  static Fragments parse(std::string_view text);

  bool empty() const { return list_ == nullptr; }
  const List& list() const;
  std::string text() const;

  bool operator==(const Fragments&) const = default;
  std::strong_ordering operator<=>(const Fragments& other) const {
    return list_ == other.list_ ? std::strong_ordering::equal : list() <=> other.list();
  }

 private:
  const List* list_ = nullptr;
};

/// Tokens [begin, end) of one sentence, with a label. Two spans match only if all of this is equal.
struct Span {
  int begin = 0;
  int end = 0;
  int label = 0;
  /// It may start so many characters into its first token, or end so many before the end of its last. `trail` is -1 if
  /// a prediction ran on into the next sentence.
  std::int16_t lead = 0;
  std::int16_t trail = 0;
  Fragments fragments;

  /// Whether one tag a token could spell it.
  bool fitsTokens() const { return lead == 0 && trail == 0 && fragments.empty(); }
  /// Whether the two are the same but for their labels.
  bool hasBoundsOf(const Span& other) const {
    return tokens() == other.tokens() && lead == other.lead && trail == other.trail && fragments == other.fragments;
  }
  Span shifted(int tokens, int newLabel) const {
    return {begin + tokens, end + tokens, newLabel, lead, trail, fragments};
  }

  /// Its fragments, or else itself.
  std::vector<Span> parts() const;
  /// The reverse. They must be in order.
  static Span joining(const std::vector<Span>& parts);

  int size() const { return end - begin; }
  Range tokens() const { return {begin, end}; }
  auto operator<=>(const Span&) const = default;
};

/// Sorted, and each once. They may nest and overlap.
using Spans = std::vector<Span>;

/// Those that start among these tokens, which for whole sentences is all of theirs.
std::span<const Span> spansWithin(const Spans& spans, Range tokens);
/// Those that start and end with these tokens.
std::span<const Span> spansAt(const Spans& spans, Range tokens);
bool containsSpan(const Spans& spans, const Span& span);

enum class SpanLayer : std::uint8_t { All, Outer, Inner };
inline constexpr std::array kSpanLayerNames{"all", "outer", "inner"};
SpanLayer parseSpanLayer(std::string_view name);

/// Whether no two share a token, and none has gaps.
bool isFlat(std::span<const Span> spans);
/// For each span, a level from 0 on which no two share a token. The longest get the first, or else the shortest.
std::vector<int> levelsOf(std::span<const Span> spans, SpanLayer first = SpanLayer::Outer);
/// For each span, how many others have all its tokens and more.
std::vector<int> depthsOf(std::span<const Span> spans);
/// How many lie within another.
int innerMentions(const Spans& spans);
/// The most of them that one tag a token can spell at once.
int mostFlatSpans(const Spans& spans);

}  // namespace tagscope
