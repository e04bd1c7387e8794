#pragma once

#include <span>
#include <vector>

#include "corpus/corpus.h"

namespace tagscope {

/// The sentences that a model reads together. It tags, and learns from, only those that are its targets.
struct Window {
  /// Of a text. `targets` counts positions in `sentences`.
  Window(const Text& text, std::vector<int> sentencesRead, Range targetPositions);
  /// Consecutive sentences, all of them targets.
  Window(const Text& text, Range consecutive);

  std::span<const int> targetSentences() const { return std::span(sentences).subspan(targets.begin, targets.size()); }

  std::vector<int> sentences;  ///< In the order in which they are read.
  Range targets;
  int tokens = 0;
  int targetTokens = 0;
};

/// A text's windows may overlap, but each sentence is the target of exactly one.
using Windows = std::vector<Window>;

/// Throws a std::invalid_argument if they do not keep to that.
void checkTargets(const Text& text, const Windows& windows);
/// The one that has this sentence as a target.
const Window& windowTargeting(const Windows& windows, int sentence);

/// Cuts each window of more than `tokens` between sentences, into the fewest parts that are about equal and on average
/// no longer. A window that has sentences besides its targets stays whole.
Windows cutLongWindows(const Text& text, const Windows& windows, int tokens);

/// Cuts the windows, in their order, into groups that hold `tokens` on average, of those that `counted` counts.
std::vector<std::span<const Window>> groupsOf(const Windows& windows, int tokens,
                                              int Window::* counted = &Window::tokens);
/// Groups of about `tokens` that shrink towards the end, so that no thread waits long for another's last.
std::vector<std::span<const Window>> groupsForThreads(const Windows& windows, int tokens, int threads);

}  // namespace tagscope
