#include "corpus/offsets.h"

#include <unicode/uchar.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/strings.h"
#include "corpus/breaks.h"

namespace tagscope {

std::string OffsetUnit::describe() const {
  constexpr std::array kNames{"code points", "UTF-16 units", "bytes", "graphemes"};
  return fmt::format("{}{}{}", kNames[static_cast<std::size_t>(kind)], joinsCrLf ? ", with CRLF as one" : "",
                     skipsMark ? ", without the byte order mark" : "");
}

OffsetMap::OffsetMap(std::string_view text, OffsetUnit unit) {
  using enum OffsetUnit::Kind;
  if (unit.kind == Grapheme) {
    bytes_ = breaksIn(text, Break::Grapheme);
    return;
  }
  constexpr std::string_view kMark = "\uFEFF";
  bytes_.reserve(text.size() + 1);
  for (std::size_t position = unit.skipsMark && text.starts_with(kMark) ? kMark.size() : 0; position < text.size();) {
    const std::size_t begin = position;
    const int character = nextCodePoint(text, position);
    const std::size_t units = unit.kind == Byte ? position - begin : unit.kind == Utf16 ? U16_LENGTH(character) : 1;
    bytes_.insert(bytes_.end(), units, static_cast<int>(begin));
    if (unit.joinsCrLf && text.substr(begin).starts_with("\r\n")) ++position;
  }
  bytes_.push_back(static_cast<int>(text.size()));
}

std::optional<int> OffsetMap::byteAt(std::int64_t offset) const {
  if (offset < 0 || offset > length() || (offset > 0 && bytes_[offset - 1] == bytes_[offset])) return std::nullopt;
  return bytes_[offset];
}

std::optional<Range> OffsetMap::bytesAt(std::int64_t begin, std::int64_t end) const {
  const std::optional<int> first = byteAt(begin), last = byteAt(end);
  return first && last && *first <= *last ? std::optional(Range{*first, *last}) : std::nullopt;
}

int OffsetMap::offsetAt(int byte) const {
  return static_cast<int>(std::ranges::lower_bound(bytes_, byte) - bytes_.begin());
}

bool isBlank(int codePoint) { return u_isUWhiteSpace(codePoint) || u_isISOControl(codePoint) || codePoint == 0xFEFF; }

Range withoutBlankEnds(std::string_view text, Range bytes) {
  Range kept{bytes.end, bytes.end};
  for (std::size_t position = bytes.begin; std::cmp_less(position, bytes.end);) {
    const auto begin = static_cast<int>(position);
    if (!isBlank(nextCodePoint(text, position))) kept = {std::min(kept.begin, begin), static_cast<int>(position)};
  }
  return kept;
}

Passage passageOf(const Text& text, const std::vector<int>& sentences, Task task, char sentenceBreak) {
  Passage passage;
  const auto add = [&](std::string_view gap, std::string_view token) {
    const auto begin = static_cast<int>((passage.text += gap).size());
    passage.tokens.push_back({begin, static_cast<int>((passage.text += token).size())});
  };
  const int document = text.documentOf(sentences.front());
  const Range all = text.sentencesOf(document);
  const bool isWhole =
      std::ssize(sentences) == all.size() && sentences.back() == all.end - 1 && std::ranges::is_sorted(sentences);
  int previous = -1;
  for (const int sentence : sentences) {
    const int index = text.documentOf(sentence);
    const std::string& written = text.document(index).text;
    const Range tokens = text.tokensOf(sentence);
    const bool follows = previous >= 0 && sentence == previous + 1 && text.documentOf(previous) == index;
    if (previous >= 0 && (written.empty() || !follows)) passage.text += sentenceBreak;
    for (int i = tokens.begin; i < tokens.end; ++i) {
      if (written.empty()) {
        add(i == tokens.begin || task == Task::Cws ? "" : " ", text.token(i));
        continue;
      }
      const Range own = text.offsetsOf(i);
      const int gap = i > tokens.begin || follows ? text.offsetsOf(i - 1).end : isWhole ? 0 : own.begin;
      add(partOf(written, {gap, own.begin}), partOf(written, own));
    }
    previous = sentence;
  }
  if (const std::string& written = text.document(document).text; isWhole && !written.empty()) passage.text = written;
  return passage;
}

}  // namespace tagscope
