// Predictions without their tokens: a sentence's tags on each line, or one tag a line.

#include "corpus/io/format.h"
#include "corpus/io/sentence_lines.h"

namespace tagscope {
namespace {

bool looksLikeTagLines(const LineSample& sample, const ReadRequest& request) {
  if (request.purpose != Purpose::Predicted || request.options.task == Task::Pos) return false;
  return std::ranges::all_of(sample, [](const std::string& line) {
    return std::ranges::all_of(wordsOfLine(line), [](std::string_view word) {
      return parseTag(word) && word.find_first_of("/|,;") == std::string_view::npos;
    });
  });
}

TaggedRows readTagLines(LineReader& reader, const ReadRequest& request) {
  if (request.purpose != Purpose::Predicted)
    throw InputError({reader.name()}, "tags without their tokens can only be predictions");
  TaggedRows rows = readSentenceLines(
      reader, request.layout, "tags without tokens",
      [&](TaggedRows& read, std::string_view tag) { read.add(reader, "?", {&tag, 1}, request.options); });
  rows.hasTokens = false;
  return rows;
}

}  // namespace

Format tagLinesFormat() {
  return {.name = "tags",
          .recognises = looksLikeTagLines,
          .propose = [](LineReader& reader,
                        ReadRequest& request) { request.layout.isWrapped.propose(hasOneWordALine(reader.sample())); },
          .read = readTagLines,
          .unit = Format::Unit::Word,
          .isNoProse = mayBeProse};
}

}  // namespace tagscope
