#include "corpus/io/word_pieces.h"

#include <unicode/uchar.h>

#include <algorithm>
#include <utility>

#include "base/strings.h"
#include "corpus/io/tag_spelling.h"

namespace tagscope {
namespace {

/// The mark that the file's pieces have, if any. Only "##" marks those that go on; the others mark a word's start.
std::string_view pieceMarkOf(const Text& text) {
  for (const auto& [mark, leastPercent] : {std::pair<std::string_view, int>("##", 1), {"▁", 30}, {"Ġ", 30}}) {
    std::int64_t marked = 0;
    for (int i = 0; i < text.tokenCount(); ++i)
      marked += text.token(i).starts_with(mark) && text.token(i) != mark ? 1 : 0;
    if (100 * marked >= static_cast<std::int64_t>(leastPercent) * text.tokenCount()) return mark;
  }
  return {};
}

std::vector<NewToken> wordsOf(const TaggedRows& rows, Range tokens, std::string_view mark) {
  std::vector<NewToken> words;
  for (int i = tokens.begin; i < tokens.end; ++i) {
    std::string_view piece = rows.text.token(i);
    if (isSpecialSymbol(piece)) continue;
    const bool isIgnored =
        std::ranges::any_of(rows.columns, [&](const TagColumn& tags) { return isIgnoredTag(tags[i]); });
    const bool isMarked = !mark.empty() && piece.starts_with(mark) && (mark != "##" || piece != mark);
    if (isMarked) piece.remove_prefix(mark.size());
    // Punctuation lacks the mark of a start wherever the text had no space before it.
    const bool goesOn = mark == "##"
                            ? isMarked
                            : !mark.empty() && !isMarked && !words.empty() &&
                                  (isIgnored || words.back().text.empty() ||
                                   (u_isalnum(firstCodePoint(piece)) && u_isalnum(firstCodePoint(words.back().text))));
    if (goesOn && !words.empty()) {
      words.back().text += piece;
    } else if (!isIgnored) {
      words.push_back({i, std::string(piece)});
    }
  }
  std::erase_if(words, [](const NewToken& word) { return word.text.empty(); });
  return words;
}

}  // namespace

void joinWordPieces(TaggedRows& rows, const ReadRequest& request) {
  const bool hasIgnored = std::ranges::any_of(
      rows.columns, [](const TagColumn& each) { return std::ranges::any_of(each.tags.strings(), isIgnoredTag); });
  const bool isOutput = request.purpose == Purpose::GoldAndPredicted ||
                        (request.corpus && request.corpus->text().tokenCount() != rows.text.tokenCount());
  if (rows.hasOffsets || !rows.mentions.empty() || (!hasIgnored && !isOutput)) return;
  const std::string_view mark = pieceMarkOf(rows.text);
  if (!hasIgnored && mark.empty() && !rows.text.types().contains("[CLS]")) return;
  const int pieces = rows.text.tokenCount();
  rows.recut([&](Range sentence) { return wordsOf(rows, sentence, mark); });
  rows.description +=
      fmt::format(", with {} joined to words or left out", counted(pieces - rows.text.tokenCount(), "piece"));
}

}  // namespace tagscope
