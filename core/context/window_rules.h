#pragma once

#include <algorithm>

#include "context/window.h"

namespace tagscope {

inline constexpr int kLargestWindow = 1000;
/// The k that is written "all". It sorts after every number of sentences.
inline constexpr int kWholeDocument = kLargestWindow + 1;
/// A document of more tokens than this is cut into equal parts.
inline constexpr int kLongestWholeDocument = 5000;

inline constexpr int kMostWordsInWindow = 1'000'000;

/// A size may also be a number of words. Those follow "all", so that any size is one number.
inline int windowOfWords(int words) { return kWholeDocument + words; }
/// Zero for a size in sentences.
inline int wordsOfWindow(int k) { return std::max(0, k - kWholeDocument); }
/// For sorting: sentences, then words, then whole documents.
inline int orderOfWindowSize(int k) { return k == kWholeDocument ? windowOfWords(kMostWordsInWindow + 1) : k; }
/// "3", "all" or "128 words".
std::string windowSizeText(int k);
/// As it stands in a system's name: "k=3", "k=all" or "words=128".
std::string windowSizeName(int k);
/// As it stands in a table or a sentence: "k = 3", "k = all" or "128 words".
std::string windowSizeLabel(int k);

/// How a system chooses its windows.
struct WindowRule {
  std::string kind = "blocks";  ///< A name in `windowKinds()`.
  int k = 1;
  bool shuffled = false;
  std::uint64_t seed = 0;  ///< Of the shuffling.

  /// Whether each sentence has a window of its own, which costs about k times as much.
  bool overlaps() const { return kind != "blocks"; }
};

struct WindowKind {
  std::string name;
  Windows (*choose)(const Text& text, const WindowRule& rule);
  bool isControl = false;  ///< It stands in for any other kind when the rule is shuffled.
};

const std::vector<WindowKind>& windowKinds();

Windows windowsOf(const Text& text, const WindowRule& rule);

// Each lives in a file of its own.
Windows blockWindows(const Text& text, const WindowRule& rule);
Windows shuffledWindows(const Text& text, const WindowRule& rule);
Windows centredWindows(const Text& text, const WindowRule& rule);
Windows retrievedWindows(const Text& text, const WindowRule& rule);

}  // namespace tagscope
