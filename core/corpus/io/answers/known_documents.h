#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "corpus/corpus.h"

namespace tagscope {

/// The text that predictions are for, so that they need not repeat it. That must outlive it.
class KnownDocuments {
 public:
  KnownDocuments(const Text& text, Task task);

  const Text& text() const { return text_; }
  /// The id may have a folder before it or an extension after it that the corpus's lacks, or the reverse.
  std::optional<int> find(std::string_view id) const;
  std::string written(Range sentences) const;
  std::string written(int document) const { return written(text_.sentencesOf(document)); }
  /// Each document and each sentence, by the letters of its `LooseText`.
  std::multimap<std::string, Range> passages() const;

 private:
  const Text& text_;
  Task task_;
  std::multimap<std::string, int, std::less<>> byId_;
  std::multimap<std::string, int, std::less<>> byStem_;
};

}  // namespace tagscope
