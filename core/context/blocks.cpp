#include "context/window_rules.h"

namespace tagscope {

/// Each document in runs of k sentences, or whole, or in as many sentences as fit a number of words.
Windows blockWindows(const Text& text, const WindowRule& rule) {
  const int words = wordsOfWindow(rule.k);
  const auto fits = [&](Range sentences) {
    return words > 0 ? text.tokensOf(sentences).size() <= words
                     : rule.k == kWholeDocument || sentences.size() <= rule.k;
  };
  Windows windows;
  for (int document = 0; document < text.documentCount(); ++document) {
    const Range sentences = text.sentencesOf(document);
    for (Range block{sentences.begin, sentences.begin}; block.end < sentences.end; block.begin = block.end) {
      ++block.end;
      while (block.end < sentences.end && fits({block.begin, block.end + 1})) ++block.end;
      windows.emplace_back(text, block);
    }
  }
  return rule.k == kWholeDocument ? cutLongWindows(text, windows, kLongestWholeDocument) : windows;
}

}  // namespace tagscope
