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

struct JoinedWord {
  int first = 0;
  std::string text;
};

std::vector<JoinedWord> wordsOf(const TaggedRows& rows, Range tokens, std::string_view mark) {
  std::vector<JoinedWord> words;
  for (int i = tokens.begin; i < tokens.end; ++i) {
    std::string_view piece = rows.text.token(i);
    if (isSpecialSymbol(piece)) continue;
    const bool isIgnored =
        std::ranges::any_of(rows.columns, [&](const TagColumn& tags) { return tags[i] == kIgnoredTag; });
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
  std::erase_if(words, [](const JoinedWord& word) { return word.text.empty(); });
  return words;
}

}  // namespace

void joinWordPieces(TaggedRows& rows, const ReadRequest& request) {
  const bool hasIgnored =
      std::ranges::any_of(rows.columns, [](const TagColumn& each) { return each.tags.contains(kIgnoredTag); });
  const bool isOutput =
      request.columns == ReadRequest::Columns::GoldAndPredicted ||
      (request.columns == ReadRequest::Columns::Predicted && request.tokenCount != rows.text.tokenCount());
  if (rows.hasOffsets || !rows.mentions.empty() || (!hasIgnored && !isOutput)) return;
  const std::string_view mark = pieceMarkOf(rows.text);
  if (!hasIgnored && mark.empty() && !rows.text.types().contains("[CLS]")) return;
  const TaggedRows pieces = rows;
  rows.text = {};
  rows.text.documents() = pieces.text.documents();
  rows.lines.clear();
  rows.otherLayers.clear();
  std::ranges::fill(rows.columns, TagColumn());
  for (int sentence = 0; sentence < pieces.text.sentenceCount(); ++sentence) {
    if (pieces.text.sentencesOf(pieces.text.documentOf(sentence)).begin == sentence) rows.text.endDocument();
    for (const JoinedWord& word : wordsOf(pieces, pieces.text.tokensOf(sentence), mark)) {
      rows.text.addToken(word.text);
      rows.lines.push_back(pieces.lines[word.first]);
      for (std::size_t i = 0; i < rows.columns.size(); ++i) rows.columns[i].add(pieces.columns[i][word.first]);
      for (const auto& [name, column] : pieces.text.columns())
        rows.text.fillColumn(name, column[word.first], rows.text.tokenCount());
    }
    rows.text.endSentence();
  }
  rows.text.endDocument();
  rows.layout += fmt::format(", with {} joined to words or left out",
                             counted(pieces.text.tokenCount() - rows.text.tokenCount(), "piece"));
}

}  // namespace tagscope
