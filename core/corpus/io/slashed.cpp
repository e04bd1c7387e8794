// One sentence a line, as word/TAG, word_TAG or word|POS|TAG. The word may contain the joiner.

#include "corpus/io/format.h"
#include "corpus/io/sentence_lines.h"

namespace tagscope {
namespace {

bool hasTag(std::string_view item, char joiner) {
  const std::size_t place = item.rfind(joiner);
  return place != std::string_view::npos && place > 0 && place + 1 < item.size();
}

/// The Penn Treebank's brackets around chunks, and its rules between paragraphs.
bool isLayout(std::string_view item) {
  return item == "[" || item == "]" || (item.size() > 3 && item.find_first_not_of('=') == std::string_view::npos);
}

/// Zero if there is none. In columns, at most every other field is a token that could hold one.
char joinerOf(const LineSample& sample) {
  for (const char joiner : {'/', '|', '_'}) {
    const int penalty = joiner == '/' ? 3 : 18;  // Columns of tags and features often hold the other two.
    int balance = 0;
    for (const std::string& line : sample) {
      const std::vector<std::string_view> items = wordsOfLine(line);
      if (documentMarkIn(items)) continue;
      for (const std::string_view item : items) balance += isLayout(item) ? 0 : hasTag(item, joiner) ? 2 : -penalty;
      if (balance < -100) break;
    }
    if (balance > 0) return joiner;
  }
  return '\0';
}

class SlashedReader {
 public:
  SlashedReader(LineReader& reader, const ReadRequest& request) : reader_(reader), request_(request) {
    if (const char found = joinerOf(reader.sample())) joiner_ = found;
    wrap_ = hasOneWordALine(reader.sample());
    std::ptrdiff_t fewest = 2;
    bool hasPositions = true;
    for (const std::string& line : reader.sample()) {
      const std::vector<std::string_view> items = wordsOfLine(line);
      if (documentMarkIn(items)) continue;
      for (const std::string_view item : items) {
        wrap_ = wrap_ || isLayout(item);
        const std::size_t last = item.rfind(joiner_);
        hasPositions = hasPositions && parseTag(item.substr(last + 1)).value_or(Tag()).mark != 'O' &&
                       characters(item.substr(0, last)).size() == 1;
        if (hasTag(item, joiner_)) fewest = std::min(fewest, std::ranges::count(item, joiner_));
      }
    }
    hasPartsOfSpeech_ = joiner_ == '|' && fewest == 2;
    wantsTags_ =
        (request.options.task != Task::Cws || hasPositions) && request.columns != ReadRequest::Columns::TokensOnly;
  }

  TaggedRows read() {
    const std::string layout =
        fmt::format("word{}{}TAG{}", hasPartsOfSpeech_ ? "|POS" : "", joiner_, wrap_ ? "" : ", one sentence a line");
    return readSentenceLines(reader_, layout, wrap_,
                             [this](TaggedRows& rows, std::string_view item) { add(rows, item); });
  }

 private:
  /// Takes the last tag off the item.
  std::string_view popTag(std::string_view& item) const {
    if (!hasTag(item, joiner_)) reader_.fail(fmt::format("found {}, but expected word{}TAG", inQuotes(item), joiner_));
    const std::string_view tag = item.substr(item.rfind(joiner_) + 1);
    item.remove_suffix(tag.size() + 1);
    return tag;
  }

  void add(TaggedRows& rows, std::string_view item) const {
    if (isLayout(item)) return;
    const Task task = request_.options.task;
    std::string_view tag = popTag(item);
    if (hasPartsOfSpeech_) {
      const std::string_view partOfSpeech = popTag(item);
      if (task == Task::Pos) tag = partOfSpeech;
    }
    // The People's Daily brackets its compounds: [word/tag word/tag]TAG.
    if (item.size() > 1 && item[0] == '[' && static_cast<unsigned char>(item[1]) >= 0x80) item.remove_prefix(1);
    if (const std::size_t close = tag.find(']'); close > 0 && tag[0] != '[') tag = tag.substr(0, close);
    rows.add(reader_, item, {&tag, wantsTags_ ? 1UL : 0UL}, request_.options);
  }

  LineReader& reader_;
  const ReadRequest& request_;
  char joiner_ = '/';
  bool wrap_ = false;
  bool wantsTags_ = false;
  bool hasPartsOfSpeech_ = false;
};

}  // namespace

Format slashedFormat() {
  return {"slashed",
          [](const LineSample& sample, const ReadRequest& request) {
            return joinerOf(sample) != '\0' && (request.options.task != Task::Cws || wordJoinerOf(sample) == '\0');
          },
          [](LineReader& reader, const ReadRequest& request) { return SlashedReader(reader, request).read(); },
          Format::Unit::Word, mayBeProse};
}

}  // namespace tagscope
