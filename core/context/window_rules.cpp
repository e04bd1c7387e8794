#include "context/window_rules.h"

#include <algorithm>

namespace tagscope {

std::string windowSizeText(int k) {
  if (wordsOfWindow(k) > 0) return std::to_string(wordsOfWindow(k)) + " words";
  return k == kWholeDocument ? "all" : std::to_string(k);
}

std::string windowSizeLabel(int k) { return (wordsOfWindow(k) > 0 ? "" : "k = ") + windowSizeText(k); }

std::string windowSizeName(int k) {
  return wordsOfWindow(k) > 0 ? "words=" + std::to_string(wordsOfWindow(k)) : "k=" + windowSizeText(k);
}

const std::vector<WindowKind>& windowKinds() {
  static const std::vector<WindowKind> all{{"blocks", blockWindows},
                                           {"shuffled", shuffledWindows, true},
                                           {"centred", centredWindows},
                                           {"retrieved", retrievedWindows}};
  return all;
}

Windows windowsOf(const Text& text, const WindowRule& rule) {
  const auto choose =
      std::ranges::find(windowKinds(), rule.shuffled ? "shuffled" : rule.kind, &WindowKind::name)->choose;
  // Each fold alone, so that it has the same windows in any split, and none that reach into another fold. Likewise what
  // was added to train later, so that the rest keeps its windows and their cached features.
  const auto isApart = [](const auto& entry) { return entry.second.fold > 0 || entry.second.addition > 0; };
  if (std::ranges::none_of(text.documents(), isApart)) return choose(text, rule);
  std::map<std::pair<int, int>, std::vector<int>> groups;
  for (int document = 0; document < text.documentCount(); ++document)
    groups[{text.document(document).addition, text.document(document).fold}].push_back(document);
  Windows windows;
  for (const auto& [group, documents] : groups) {
    Text part;
    std::vector<int> inText;
    for (const int document : documents) {
      part.append(text, text.sentencesOf(document));
      for (int i = text.sentencesOf(document).begin; i < text.sentencesOf(document).end; ++i) inText.push_back(i);
    }
    for (auto& [document, about] : part.documents()) about.fold = about.addition = 0;
    for (Window& window : choose(part, rule)) {
      for (int& sentence : window.sentences) sentence = inText[sentence];
      windows.push_back(std::move(window));
    }
  }
  return windows;
}

}  // namespace tagscope
