#pragma once

// One answer of an outside system about one text, from a file or from a command.

#include "corpus/flaws.h"
#include "corpus/io/records/span_shapes.h"

namespace tagscope {

/// Takes a list of mentions in any shape, or a string that has such a list or the text with inline tags. Strings and
/// tags get their places here. Offsets stay as they are until `followQuotes`, since their unit may not be known yet.
std::vector<Mark> mentionsInAnswer(const JsonValue& answer, std::string_view text, SpanFinder& finder, bool needsLabels,
                                   Flaws& flaws);

/// Gives each string without offsets every place where it stands, unless a longer one stands there. A string that comes
/// with several labels has them in turn. Without `flaws` to count them in, no other spelling is tried.
void placeStrings(std::vector<Mark>& marks, std::string_view text, Flaws* flaws);

/// Turns the offsets of predicted marks into bytes. One whose offsets do not give its quote goes to the nearest place
/// that does, or else has none.
void followQuotes(std::vector<Mark>& marks, std::string_view text, const OffsetMap& map, Flaws& flaws);

/// Makes mentions of marks that are one for each token or piece, with tags such as B-PER for labels.
void joinTaggedMarks(std::vector<Mark>& marks, std::string_view text);

/// A span that stands for the mention of this number among those that a text lacks. It can never be right.
inline Span inventedSpan(int number, Range tokens) {
  const int token = tokens.begin + number % tokens.size();
  return {.begin = token, .end = token + 1, .trail = -1};
}

}  // namespace tagscope
