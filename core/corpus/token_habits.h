#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/json_fwd.h"
#include "corpus/corpus.h"
#include "corpus/particles.h"
#include "corpus/spelling.h"

namespace tagscope {

/// How a corpus cuts its text into tokens and sentences, as learnt from its tokens. The defaults are Unicode's rules.
///
/// A word is made of pieces: runs of letters, of digits, or of one other character. Its tokens are the likeliest way
/// to group those, by how often the corpus has each group as it is, or others of its shape.
struct TokenHabits {
  using Weights = std::map<std::string, float, std::less<>>;

  bool splitsCharacters = false;    ///< For word segmentation.
  bool splitsIdeographs = true;     ///< Or else ICU's dictionary finds the words.
  bool curlsQuotes = true;          ///< Whether it has any that are not straight.
  bool keepsLines = false;          ///< Its units are messages, such as tweets, which may have several sentences.
  bool keepsAbbreviations = false;  ///< With their full stop, so that "Mr." also speaks for "Dr.".
  float rarest = 0;                 ///< The log probability of a shape that it lacks.
  Weights shapes;                   ///< Log probabilities of shapes such as "a-a" and "0.0".
  Weights words;  ///< The like for tokens of several pieces, in lower case: "mr.", "'s", or "non- " for any.
  /// What it cuts off: "nt" off "dont", "km" off "0km", or "s" off the first word of "its a".
  std::map<std::string, std::string, std::less<>> clitics;

  Particles particles;
  bool hasPlainLetters = true;  ///< It has no ligatures, and no accents that are characters of their own.
  Spelling spelling;

  static TokenHabits of(const Corpus& corpus);
  static TokenHabits fromJson(const nlohmann::json& json);
  nlohmann::json toJson() const;

  /// Adds the tokens of a word, which has no blanks. They cover all of it. `next` is the sentence's next word, if any.
  void cut(std::string_view text, Range word, std::string_view next, std::vector<Range>& tokens) const;
  /// For its taggers: with straight quotes and plain letters, if those are all that they have seen.
  Text respelt(const Text& text) const;
};

}  // namespace tagscope
