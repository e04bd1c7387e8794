#pragma once

// What the formats with one sentence a line share.

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "corpus/io/format.h"

namespace tagscope {

/// At blanks and at U+3000.
std::vector<std::string_view> wordsOfLine(std::string_view line);
/// At any of Unicode's spaces, for text whose words cannot hold one.
std::vector<std::string_view> wordsAtAnySpace(std::string_view line);
/// Without any XML that stands around its sentence.
std::string_view withoutMarkup(std::string_view line);

/// Whether a file has one word on each line after all, with empty lines between its sentences.
bool hasOneWordALine(const LineSample& sample);
/// The slash or the bar that stands between the words of segmented text, if one does.
std::optional<Separator> wordJoinerOf(const LineSample& sample);

/// Calls `add` for each word, and sees to sentences and documents. If the layout is wrapped, only an empty line ends a
/// sentence.
TaggedRows readSentenceLines(LineReader& reader, const Layout& layout, std::string description,
                             const std::function<void(TaggedRows&, std::string_view word)>& add);

}  // namespace tagscope
