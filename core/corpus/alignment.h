#pragma once

#include <optional>
#include <vector>

#include "corpus/corpus.h"
#include "corpus/offsets.h"

namespace tagscope {

/// Lines up two ways of cutting one text into tokens, by its characters. Blanks and letter case do not count, and
/// documents are paired by their ids if both sides have the same ones.
class CharacterAlignment {
 public:
  /// A token on each side. It is the count of tokens on a side that has ended.
  struct Difference {
    int from = 0;
    int to = 0;
  };

  CharacterAlignment(const Text& from, const Text& to);
  /// Of these stretches of sentences alone, in this order.
  CharacterAlignment(const Text& from, const std::vector<Range>& ofFrom, const Text& to,
                     const std::vector<Range>& ofTo);

  /// Where the texts first differ.
  std::optional<Difference> difference() const;
  /// The spans of `from`, over the tokens of `to`. Those that do not fit these tokens say so.
  Prediction project(const Prediction& prediction) const;

 private:
  struct Stream {
    std::u32string characters;
    std::vector<Range> ofToken;
    std::vector<int> tokenAt;

    Stream(const Text& text, const std::vector<Range>& stretches);
  };

  const Text& target_;
  Stream from_;
  Stream to_;
};

/// One that runs on is cut, and marked so that it stays wrong.
Span withinItsSentence(const Text& text, const Span& span);
/// The span at these bytes, with the passage's tokens counted from 0. Nothing if they hold no token's character.
std::optional<Span> spanAt(Range bytes, const Passage& passage);
/// The same for a mention in several parts. Those with only blanks between them are one.
std::optional<Span> spanOfFragments(std::vector<Range> fragments, const Passage& passage);
/// The bytes that a span has in a passage, whose first token has the given number.
Range bytesOf(const Span& span, const Passage& passage, int firstToken);

}  // namespace tagscope
