#include "corpus/spans.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <numeric>
#include <ranges>
#include <set>

#include "base/errors.h"
#include "base/strings.h"

namespace tagscope {

Fragments::Fragments(List list) {
  if (list.size() < 2) return;
  static std::mutex mutex;
  static std::set<List> patterns;
  const std::scoped_lock lock(mutex);
  list_ = &*patterns.insert(std::move(list)).first;
}

Fragments Fragments::parse(std::string_view text) {
  if (text.empty()) return {};
  const std::vector<std::string_view> numbers = splitAt(text, ' ');
  List list(numbers.size() / 4);
  for (std::size_t i = 0; i < 4 * list.size(); ++i) list[i / 4][i % 4] = parseNumber<int>(numbers[i]).value_or(0);
  return Fragments(std::move(list));
}

const Fragments::List& Fragments::list() const {
  static const List none;
  return list_ ? *list_ : none;
}

std::string Fragments::text() const {
  std::vector<std::string> parts;
  for (const auto& [begin, end, lead, trail] : list())
    parts.push_back(fmt::format("{} {} {} {}", begin, end, lead, trail));
  return join(parts, " ");
}

Spans Span::parts() const {
  if (fragments.empty()) return {*this};
  Spans all;
  for (const auto& [first, last, before, after] : fragments.list())
    all.push_back(
        {begin + first, begin + last, label, static_cast<std::int16_t>(before), static_cast<std::int16_t>(after)});
  return all;
}

Span Span::joining(const Spans& parts) {
  const Span &first = parts.front(), &last = parts.back();
  Fragments::List list;
  for (const Span& part : parts)
    list.push_back({part.begin - first.begin, part.end - first.begin, part.lead, part.trail});
  return {first.begin, last.end, first.label, first.lead, last.trail, Fragments(std::move(list))};
}

std::span<const Span> spansWithin(const Spans& spans, Range tokens) {
  return {std::ranges::lower_bound(spans, tokens.begin, {}, &Span::begin),
          std::ranges::lower_bound(spans, tokens.end, {}, &Span::begin)};
}

std::span<const Span> spansAt(const Spans& spans, Range tokens) {
  return std::ranges::equal_range(spans, std::pair(tokens.begin, tokens.end), {},
                                  [](const Span& span) { return std::pair(span.begin, span.end); });
}

bool containsSpan(const Spans& spans, const Span& span) { return std::ranges::binary_search(spans, span); }

SpanLayer parseSpanLayer(std::string_view name) {
  const auto* const found = std::ranges::find(kSpanLayerNames, lowerCase(name));
  if (found == kSpanLayerNames.end())
    throw InputError(unknownName("layer", name, {kSpanLayerNames.begin(), kSpanLayerNames.end()}));
  return static_cast<SpanLayer>(found - kSpanLayerNames.begin());
}

bool isFlat(std::span<const Span> spans) {
  return std::ranges::adjacent_find(spans, [](const Span& a, const Span& b) { return a.end > b.begin; }) ==
             spans.end() &&
         std::ranges::all_of(spans, &Fragments::empty, &Span::fragments);
}

std::vector<int> levelsOf(std::span<const Span> spans, SpanLayer first) {
  std::vector<int> order(spans.size()), levels(spans.size());
  if (isFlat(spans)) return levels;
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {},
                           [&](int i) { return first == SpanLayer::Inner ? spans[i].size() : -spans[i].size(); });
  std::vector<std::map<int, int>> beginsByEnd;
  for (const int i : order) {
    const auto hasRoom = [&](const std::map<int, int>& level) {
      const auto next = level.upper_bound(spans[i].begin);
      return next == level.end() || next->second >= spans[i].end;
    };
    levels[i] = static_cast<int>(std::ranges::find_if(beginsByEnd, hasRoom) - beginsByEnd.begin());
    if (levels[i] == std::ssize(beginsByEnd)) beginsByEnd.emplace_back();
    beginsByEnd[levels[i]][spans[i].end] = spans[i].begin;
  }
  return levels;
}

int mostFlatSpans(const Spans& spans) {
  // From the right, the span that starts last always leaves the most room.
  int count = 0, limit = spans.empty() ? 0 : std::ranges::max(spans, {}, &Span::end).end;
  for (const Span& span : std::views::reverse(spans)) {
    if (!span.fitsTokens() || span.end > limit) continue;
    ++count;
    limit = span.begin;
  }
  return count;
}

std::vector<int> depthsOf(std::span<const Span> spans) {
  std::vector<int> depths(spans.size());
  for (std::size_t i = 0; i < spans.size(); ++i) {
    for (std::size_t later = i + 1; later < spans.size() && spans[later].begin < spans[i].end; ++later) {
      const Span &first = spans[i], &second = spans[later];
      if (first.tokens() == second.tokens()) continue;
      depths[i] += first.begin == second.begin ? 1 : 0;
      depths[later] += second.end <= first.end ? 1 : 0;
    }
  }
  return depths;
}

int innerMentions(const Spans& spans) {
  return static_cast<int>(std::ssize(spans) - std::ranges::count(depthsOf(spans), 0));
}

}  // namespace tagscope
