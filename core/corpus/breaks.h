#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace tagscope {

enum class Break : std::uint8_t { Grapheme, Word, Sentence };

/// The bytes at which Unicode's rules break the text, from 0 to its length.
std::vector<int> breaksIn(std::string_view text, Break kind);

/// Whether ICU's lists have the word, with its full stop, as one that ends no sentence.
bool isAbbreviation(std::string_view word);
/// The same, or a title such as "Gov." that those lists lack.
bool isAbbreviationOrTitle(std::string_view word);
/// The same in any letter case.
bool endsNoSentence(std::string_view word);

}  // namespace tagscope
