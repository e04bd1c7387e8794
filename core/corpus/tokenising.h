#pragma once

#include <string_view>
#include <vector>

#include "corpus/corpus.h"
#include "corpus/token_habits.h"

namespace tagscope {

/// Or a kana.
bool isIdeograph(int character);

/// In bytes, as all of these are.
std::vector<Range> wordsBetweenBlanks(std::string_view text);
/// By Unicode's rules, with "'s" apart. Of the habits, only those for characters and ideographs count.
std::vector<Range> unicodeTokensIn(std::string_view text, const TokenHabits& habits = {});
/// Above zero if the text has been through a tokenizer, and so has spaces before its commas and full stops.
std::int64_t evidenceOfTokenising(std::string_view text);
/// The bytes at which a sentence ends and another starts.
std::vector<int> sentenceBreaksIn(std::string_view text);

/// One document, which keeps its written text. Its tokens have all characters of the `FlowingText` but the blanks, and
/// their offsets point into the written one.
Text tokenise(std::string_view written, const TokenHabits& habits = {});

/// Cuts sentences where their punctuation ends one, but never within a span.
void splitSentences(Split& split, Task task);

}  // namespace tagscope
