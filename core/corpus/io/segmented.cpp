// Segmented text, as in SIGHAN's bakeoffs: one sentence a line, with spaces between the words.

#include "base/strings.h"
#include "corpus/io/format.h"
#include "corpus/io/sentence_lines.h"

namespace tagscope {
namespace {

/// Columns have one width throughout, and end in an ASCII tag unless there is only one.
bool looksSegmented(const LineSample& sample, const ReadRequest& request) {
  if (request.options.task != Task::Cws) return false;
  if (wordJoinerOf(sample)) return true;
  std::map<std::size_t, int> tagged;
  int lines = 0;
  std::vector<std::string_view> fields;
  for (const std::string& line : sample) {
    splitAtBlanks(withoutMarkup(line), fields);
    if (fields.empty() || fields[0][0] == '#' || documentMarkIn(fields)) continue;
    ++lines;
    const bool endsInTag =
        std::ranges::all_of(fields.back(), [](unsigned char c) { return c < 0x80; }) || parseTag(fields.back());
    if (fields.size() == 1 ? wordsAtAnySpace(fields[0]).size() <= 1 : endsInTag || parseNumber<int>(fields[0]))
      ++tagged[fields.size()];
  }
  return lines > 0 && std::ranges::none_of(tagged, [&](const auto& width) { return width.second * 10 >= lines * 6; });
}

TaggedRows readSegmented(LineReader& reader, const ReadRequest& request) {
  const Task task = request.options.task;
  if (task != Task::Cws && request.purpose != Purpose::TokensOnly)
    throw InputError({reader.name()}, "segmented text has no tags", {{"use", "task", "cws"}});
  const char joiner = characterOf(*request.layout.separator);
  return readSentenceLines(
      reader, request.layout, "segmented text, one sentence a line", [&](TaggedRows& rows, std::string_view run) {
        for (std::string_view words : wordsAtAnySpace(run)) {
          // The joiner is a word too where another follows it.
          for (std::size_t end = 0; !words.empty(); words.remove_prefix(std::min(end + 1, words.size()))) {
            end = std::min(words.find(joiner, 1), words.size());
            if (words != std::string_view(&joiner, 1)) rows.add(reader, words.substr(0, end), {}, request.options);
          }
        }
      });
}

}  // namespace

Format segmentedFormat() {
  return {.name = "segmented",
          .recognises = looksSegmented,
          .propose =
              [](LineReader& reader, ReadRequest& request) {
                request.layout.separator.proposeBy(
                    [&] { return wordJoinerOf(reader.sample()).value_or(Separator::Space); });
              },
          .read = readSegmented,
          .unit = Format::Unit::Word,
          .isNoProse = mayBeProse};
}

}  // namespace tagscope
