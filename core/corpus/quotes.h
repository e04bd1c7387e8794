#pragma once

// Finds a quoted string in a text.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/range.h"

namespace tagscope {

/// Whether the byte lies within a word of a script that has spaces, or before an accent.
bool isWithinWord(std::string_view text, int byte);

/// A text without what a language model changes as it copies: blanks, letter case, the Unicode form, and the shapes of
/// apostrophes, quotation marks and dashes.
class LooseText {
 public:
  explicit LooseText(std::string_view text);

  const std::string& letters() const { return letters_; }
  /// Nothing if the letters begin or end within one of the text's characters.
  std::optional<Range> bytesOf(Range letters) const;
  Range lettersOf(Range bytes) const;

 private:
  std::string letters_;
  std::vector<Range> sources_;  ///< For each byte of those, its character in the text.
};

/// The text must outlive it.
class QuoteFinder {
 public:
  struct Place {
    Range bytes;
    bool isRespelt = false;
  };

  explicit QuoteFinder(std::string_view text) : text_(text) {}

  const LooseText& loose();

  /// Where it stands as whole words, as it is spelt, with any blanks between its words.
  std::vector<Place> exactPlaces(std::string_view quote) const;
  /// Those. While there are fewer than `wanted`, also where it stands in another spelling, and then inside the words of
  /// a script without capitals, since many of those join their particles. In text order.
  std::vector<Place> places(std::string_view quote, std::size_t wanted = 1);
  /// Of the places among these letters, the one that starts nearest to a letter.
  std::optional<Range> nearest(std::string_view quote, Range letters, int expected);

 private:
  std::vector<Range> loosePlaces(std::string_view quote, Range letters, bool insideWords);

  std::string_view text_;
  std::optional<LooseText> loose_;
};

}  // namespace tagscope
