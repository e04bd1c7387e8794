// One sentence a line, as word/TAG, word_TAG or word|POS|TAG. The word may contain the joiner.

#include "base/strings.h"
#include "corpus/io/format.h"
#include "corpus/io/proposal/roles.h"
#include "corpus/io/sentence_lines.h"
#include "corpus/io/tag_spelling.h"

namespace tagscope {
namespace {

bool hasTag(std::string_view item, char joiner) {
  const std::size_t place = item.rfind(joiner);
  return place != std::string_view::npos && place > 0 && place + 1 < item.size();
}

/// The Penn Treebank's brackets around chunks, and its rules between paragraphs.
bool isBracket(std::string_view item) {
  return item == "[" || item == "]" || (item.size() > 3 && item.find_first_not_of('=') == std::string_view::npos);
}

/// A no-break space is a part of a word, unless each side of it has a tag.
std::vector<std::string_view> itemsIn(std::string_view item, char joiner) {
  std::vector<std::string_view> parts = wordsAtAnySpace(item);
  const bool areItems = parts.size() > 1 && std::ranges::all_of(parts, [&](auto part) { return hasTag(part, joiner); });
  return areItems ? parts : std::vector{item};
}

/// In columns, at most every other field is a token that could hold one.
std::optional<Separator> joinerOf(const LineSample& sample) {
  // Columns of tags and features often hold a bar or an underscore, so more items must have those.
  for (const auto& [joiner, least] :
       {std::pair(Separator::Slash, 0.6), {Separator::Bar, 0.9}, {Separator::Underscore, 0.9}}) {
    Tally tagged;
    for (auto line = sample.begin(); line != sample.end() && !tagged.isHopeless(); ++line) {
      const std::vector<std::string_view> items = wordsOfLine(withoutMarkup(*line));
      if (documentMarkIn(items)) continue;
      for (const std::string_view item : items) tagged.add(hasTag(item, characterOf(joiner)), isBracket(item) ? 0 : 1);
    }
    if (tagged.share() > least) return joiner;
  }
  return std::nullopt;
}

/// The parts of an item are its columns: the word, any part of speech, and the tag.
void proposeSlashedLayout(LineReader& reader, ReadRequest& request) {
  Layout& layout = request.layout;
  if (*layout.separator == Separator::Space || *layout.separator == Separator::Tab)
    layout.separator = joinerOf(reader.sample()).value_or(Separator::Slash);
  const char joiner = characterOf(*layout.separator);
  bool hasBrackets = false, hasTwoTags = joiner == '|', hasPositions = true;
  for (const std::string& line : reader.sample()) {
    const std::vector<std::string_view> words = wordsOfLine(withoutMarkup(line));
    if (documentMarkIn(words)) continue;
    for (const std::string_view word : words) {
      for (const std::string_view item : itemsIn(word, joiner)) {
        const std::size_t last = item.rfind(joiner);
        hasBrackets = hasBrackets || isBracket(item);
        hasTwoTags = hasTwoTags && (!hasTag(item, joiner) || std::ranges::count(item, joiner) > 1);
        hasPositions =
            hasPositions && isPositionTag(item.substr(last + 1)) && characters(item.substr(0, last)).size() == 1;
      }
    }
  }
  layout.isWrapped.propose(hasBrackets || hasOneWordALine(reader.sample()));
  layout.columns.propose(hasTwoTags ? 3 : 2);
  atPlace({reader.name(), 1}, [&] { numberColumns(request, *layout.columns); });
  const Task task = request.options.task;
  layout.tags.propose(task == Task::Cws && !hasPositions ? "" : columnName(task == Task::Pos ? 2 : *layout.columns));
}

TaggedRows readSlashed(LineReader& reader, const ReadRequest& request) {
  const Layout& layout = request.layout;
  const char joiner = characterOf(*layout.separator);
  const auto wanted = mapped<int>(request.annotations(), columnOf);
  std::vector<std::string_view> parts(*layout.columns), tags;
  const auto addItem = [&](TaggedRows& rows, std::string_view item) {
    for (std::size_t i = parts.size() - 1; i > 0; --i) {
      if (!hasTag(item, joiner)) reader.fail(fmt::format("found {}, but expected word{}TAG", inQuotes(item), joiner));
      parts[i] = item.substr(item.rfind(joiner) + 1);
      item.remove_suffix(parts[i].size() + 1);
      // The People's Daily brackets its compounds: [word/tag word/tag]TAG.
      if (const std::size_t close = parts[i].find(']'); close > 0 && parts[i][0] != '[')
        parts[i] = parts[i].substr(0, close);
    }
    if (item.size() > 1 && item[0] == '[' && static_cast<unsigned char>(item[1]) >= 0x80) item.remove_prefix(1);
    parts[0] = item;
    tags.clear();
    for (const int column : wanted) tags.push_back(parts[column - 1]);
    rows.add(reader, item, tags, request.options);
  };
  const std::string description = fmt::format("word{}{}TAG{}", parts.size() > 2 ? joiner + std::string("POS") : "",
                                              joiner, *layout.isWrapped ? "" : ", one sentence a line");
  return readSentenceLines(reader, layout, description, [&](TaggedRows& rows, std::string_view word) {
    if (isBracket(word)) return;
    for (const std::string_view item : itemsIn(word, joiner)) addItem(rows, item);
  });
}

}  // namespace

Format slashedFormat() {
  return {.name = "slashed",
          .recognises =
              [](const LineSample& sample, const ReadRequest& request) {
                return joinerOf(sample) && (request.options.task != Task::Cws || !wordJoinerOf(sample));
              },
          .propose = proposeSlashedLayout,
          .read = readSlashed,
          .unit = Format::Unit::Word,
          .isNoProse = mayBeProse,
          .readsMarkup = true};
}

}  // namespace tagscope
