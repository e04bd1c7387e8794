#pragma once

#include <optional>
#include <string>
#include <vector>

#include "corpus/corpus.h"

namespace tagscope {

/// A mention by its place in a document's text.
struct Mention {
  std::vector<Range> fragments;  ///< In bytes. Only a mention with gaps has several.
  std::string label;
  std::optional<float> probability;

  Range bytes() const { return {fragments.front().begin, fragments.back().end}; }
  bool isSameAs(const Mention& other) const { return fragments == other.fragments && label == other.label; }
  /// Of all fragments, with spaces between.
  std::string quoteIn(std::string_view text) const;
};

/// A document as annotation tools have it: a text, and mentions in that.
struct MarkedDocument {
  Document about;
  std::vector<Mention> mentions;
  std::vector<Mention> asRead;  ///< For gold: the mentions before any correction.

  /// Adds the part of the same document that starts at this code point.
  void append(const MarkedDocument& part, std::int64_t offset);
};

/// A text that has only tokens gets spaces between them, and a line for each sentence. A text without tokens gives one
/// empty document.
std::vector<MarkedDocument> markedDocuments(const Text& text, const Prediction& prediction, Task task);

}  // namespace tagscope
