#include "context/window_rules.h"

#include <algorithm>

namespace tagscope {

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
  const int folds = text.foldCount();
  if (folds == 0) return choose(text, rule);

  // Each fold alone, so that it has the same windows in any split, and none that reach into another fold.
  Windows windows;
  for (int fold = 1; fold <= folds; ++fold) {
    Text part;
    std::vector<int> inText;
    for (const auto& [document, about] : text.documents()) {
      if (about.fold != fold) continue;
      part.append(text, text.sentencesOf(document));
      for (int i = text.sentencesOf(document).begin; i < text.sentencesOf(document).end; ++i) inText.push_back(i);
    }
    for (auto& [document, about] : part.documents()) about.fold = 0;
    for (Window& window : inText.empty() ? Windows() : choose(part, rule)) {
      for (int& sentence : window.sentences) sentence = inText[sentence];
      windows.push_back(std::move(window));
    }
  }
  return windows;
}

}  // namespace tagscope
