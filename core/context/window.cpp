#include "context/window.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace tagscope {
namespace {

std::vector<int> numbersIn(Range range) {
  std::vector<int> all(range.size());
  std::iota(all.begin(), all.end(), range.begin);
  return all;
}

/// `fills(window)` is called for each in turn, and says whether its group ends with it.
template <class Fills>
std::vector<std::span<const Window>> groupedBy(const Windows& windows, Fills fills) {
  std::vector<std::span<const Window>> groups;
  for (std::size_t begin = 0, end = 1; end <= windows.size(); ++end) {
    if (!fills(windows[end - 1]) && end < windows.size()) continue;
    groups.push_back(std::span(windows).subspan(begin, end - begin));
    begin = end;
  }
  return groups;
}

}  // namespace

Window::Window(const Text& text, std::vector<int> sentencesRead, Range targetPositions)
    : sentences(std::move(sentencesRead)), targets(targetPositions) {
  for (const int sentence : sentences) tokens += text.tokensOf(sentence).size();
  for (const int sentence : targetSentences()) targetTokens += text.tokensOf(sentence).size();
}

Window::Window(const Text& text, Range consecutive) : Window(text, numbersIn(consecutive), {0, consecutive.size()}) {}

void checkTargets(const Text& text, const Windows& windows) {
  std::vector<int> uses(text.sentenceCount());
  for (const Window& window : windows) {
    for (const int sentence : window.targetSentences()) ++uses.at(sentence);
  }
  if (std::ranges::count(uses, 1) != std::ssize(uses))
    throw std::invalid_argument("each sentence must be the target of exactly one window");
}

const Window& windowTargeting(const Windows& windows, int sentence) {
  return *std::ranges::find_if(
      windows, [&](const Window& window) { return std::ranges::count(window.targetSentences(), sentence) > 0; });
}

Windows cutLongWindows(const Text& text, const Windows& windows, int tokens) {
  Windows result;
  for (const Window& window : windows) {
    const std::int64_t parts = window.tokens == window.targetTokens ? (window.tokens + tokens - 1) / tokens : 1;
    if (parts == 1) {
      result.push_back(window);
      continue;
    }
    std::vector<std::vector<int>> pieces(parts);
    int before = 0;
    for (const int sentence : window.sentences) {
      const int size = text.tokensOf(sentence).size();
      pieces[(before + size / 2) * parts / window.tokens].push_back(sentence);
      before += size;
    }
    for (const std::vector<int>& piece : pieces) {
      if (!piece.empty()) result.emplace_back(text, piece, Range{0, static_cast<int>(piece.size())});
    }
  }
  return result;
}

std::vector<std::span<const Window>> groupsOf(const Windows& windows, int tokens, int Window::* counted) {
  return groupedBy(windows, [&, held = 0](const Window& window) mutable {
    // Carrying the excess over keeps the number of groups the same at any k.
    held = held % tokens + window.*counted;
    return held >= tokens;
  });
}

std::vector<std::span<const Window>> groupsForThreads(const Windows& windows, int tokens, int threads) {
  if (threads == 1) return groupsOf(windows, tokens);
  constexpr int kSmallestShare = 8;
  int left = 0;
  for (const Window& window : windows) left += window.tokens;
  return groupedBy(windows, [&, held = 0](const Window& window) mutable {
    held += window.tokens;
    if (held < std::clamp(left / (threads + 1), tokens / kSmallestShare, tokens)) return false;
    left -= std::exchange(held, 0);
    return true;
  });
}

}  // namespace tagscope
