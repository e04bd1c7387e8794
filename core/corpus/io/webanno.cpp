// WebAnno TSV 3, as INCEpTION exports it. Offsets count UTF-16 units.

#include <algorithm>

#include "base/strings.h"
#include "corpus/io/annotated.h"
#include "corpus/io/layout/keys.h"

namespace tagscope {
namespace {

constexpr std::size_t kFirstAnnotationColumn = 3;

std::string unescaped(std::string_view text) {
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    constexpr std::string_view kLetters = "tnrfb", kControls = "\t\n\r\f\b", kEscaped = "\\[]|_-;*";
    const char next = text[i] == '\\' && i + 1 < text.size() ? text[i + 1] : ' ';
    const std::size_t letter = kLetters.find(next);
    const bool isEscape = letter != std::string_view::npos || kEscaped.find(next) != std::string_view::npos ||
                          static_cast<unsigned char>(next) < ' ';
    i += isEscape ? 1 : 0;
    plain += letter != std::string_view::npos ? kControls[letter] : text[i];
  }
  return plain;
}

/// One of a cell's annotations. Those that span several tokens, or share one, have a number, as in "PER[1]|ORG[2]".
struct CellValue {
  std::string text;
  std::string number;
};

std::vector<CellValue> valuesIn(std::string_view cell) {
  std::vector<CellValue> values(1);
  bool inNumber = false;
  for (std::size_t i = 0; i < cell.size(); ++i) {
    if (cell[i] == '|') {
      values.emplace_back();
    } else if (cell[i] == '[' || cell[i] == ']') {
      inNumber = cell[i] == '[';
    } else {
      std::string& part = inNumber ? values.back().number : values.back().text;
      if (cell[i] == '\\' && i + 1 < cell.size()) part += cell[i++];
      part += cell[i];
    }
  }
  return values;
}

class WebAnnoReader {
 public:
  WebAnnoReader(LineReader& reader, ReadRequest& request) : reader_(reader), request_(request) {}

  TaggedRows read() {
    readLayers(reader_.sample());
    for (std::string_view line; reader_.next(line);) {
      if (line.starts_with("#Text=")) {
        addText(line.substr(line.find('=') + 1));
      } else if (!line.starts_with('#') && !trimBlanks(line).empty()) {
        addRow(splitAt(line, '\t'));
      }
    }
    rows_.description +=
        ", offsets in " + resolveOffsets(sentences_, {OffsetUnit::Kind::Utf16}, request_, rows_).describe();
    AnnotatedDocuments documents;
    documents.add(joinedSentences());
    return toRows(std::move(documents), request_, std::move(rows_));
  }

 private:
  /// Each feature of a span layer has a column, and so has a layer without any.
  void readLayers(const LineSample& sample) {
    std::vector<std::string> names;
    for (const std::string& line : sample) {
      if (!line.starts_with("#T_SP=")) continue;
      const std::vector<std::string_view> parts = splitAt(trimBlanks(line), '|');
      const std::string layer(parts[0].substr(parts[0].find_last_of(".=") + 1));
      for (std::size_t i = 1; i < parts.size(); ++i) {
        if (!parts[i].empty()) names.push_back(layer + "." + std::string(parts[i]));
      }
      if (parts.size() == 1 || parts[1].empty()) names.push_back(layer);
    }
    rows_.description = "WebAnno TSV 3";
    request_.layout.fields = names;
    const ReadOptions& options = request_.options;
    if (request_.purpose == Purpose::TokensOnly || options.task == Task::Cws) return;
    const std::size_t chosen =
        options.tagColumn > 0 ? options.tagColumn - 1 - kFirstAnnotationColumn : chooseFeature(names, sample);
    if (chosen >= names.size())
      throw InputError({reader_.name()}, fmt::format("column {} holds no feature of a span layer", options.tagColumn));
    column_ = kFirstAnnotationColumn + chosen;
    feature_ = names[chosen];
    request_.layout.tags = feature_;
    rows_.description += ", labels in " + inQuotes(feature_);
  }

  std::size_t chooseFeature(const std::vector<std::string>& names, const LineSample& sample) const {
    const ReadOptions& options = request_.options;
    const std::string wanted = !options.layout.tags->empty() ? *options.layout.tags
                               : options.task == Task::Pos   ? "POS.PosValue"
                               : options.task == Task::Ner   ? "NamedEntity.value"
                                                             : "Chunk.chunkValue";
    std::vector<std::size_t> fitting, filled;
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (names[i] == wanted || names[i].ends_with("." + wanted) || names[i].starts_with(wanted + "."))
        fitting.push_back(i);
      const auto fills = [&](const std::string& line) {
        const std::vector<std::string_view> cells = splitAt(line, '\t');
        const std::string_view cell =
            kFirstAnnotationColumn + i < cells.size() ? cells[kFirstAnnotationColumn + i] : "";
        return !cell.empty() && cell != "_" && (cell[0] != '*' || names[i].find('.') == std::string::npos);
      };
      if (std::ranges::any_of(sample, fills)) filled.push_back(i);
    }
    if (fitting.empty() && !options.layout.tags->empty())
      throw InputError({reader_.name()}, unknownName("feature", wanted, names));
    if (fitting.empty()) fitting = filled;
    if (fitting.size() == 1 || (fitting.empty() && !names.empty())) return fitting.empty() ? 0 : fitting[0];
    if (names.empty()) throw InputError({reader_.name()}, "has no span layer, on a line that starts with #T_SP=");
    const InputError tie(
        {reader_.name()},
        fmt::format("the labels could be in {} or in {}", inQuotes(names[fitting[0]]), inQuotes(names[fitting[1]])),
        {{"choose one with", "tag-field"}});
    throw withRivalLayouts(tie, request_.layout, "tag-field", {{names[fitting[0]]}, {names[fitting[1]]}});
  }

  /// A sentence with line breaks has several such lines.
  void addText(std::string_view text) {
    if (!sentences_.empty() && sentences_.back().tokens.empty()) {
      sentences_.back().about.text += '\n';
    } else {
      sentences_.push_back({.place = reader_.place()});
    }
    sentences_.back().about.text += unescaped(text);
    bytes_ += text.size();
    if (bytes_ > LineReader::kLongestRecord) reader_.fail("this document is longer than 16 MiB");
  }

  /// Offsets are kept from the start of their sentence, since the text between sentences is not in the file.
  void addRow(const std::vector<std::string_view>& cells) {
    const std::vector<std::string_view> ends = splitAt(cells.size() > 1 ? trimBlanks(cells[1]) : "", '-');
    const std::optional<int> begin = parseNumber<int>(ends.front()), end = parseNumber<int>(ends.back());
    if (cells.size() < kFirstAnnotationColumn || ends.size() != 2 || !begin || !end)
      reader_.fail(
          fmt::format("found {}, but expected a token's number, offsets and text, between tabs", inQuotes(cells[0])));
    if (sentences_.empty()) reader_.fail("found a token, but expected its sentence before it, as #Text=SENTENCE");
    AnnotatedDocument& sentence = sentences_.back();
    const bool isPart = cells[0].find('.') != std::string_view::npos;  // 1-3.1 is a part of token 1-3.
    if (isPart && sentence.tokens.empty())
      reader_.fail(fmt::format("found the part {}, but expected its token before it", inQuotes(cells[0])));
    if (sentence.tokens.empty()) {
      start_ = *begin - static_cast<std::int64_t>(sentence.about.text.size() - trimStart(sentence.about.text).size());
      gaps_.push_back(start_ - end_);
    }
    end_ = std::max<std::int64_t>(end_, *end);
    // INCEpTION writes the token as it is, and WebAnno escaped it, which makes it longer than its offsets say.
    const bool isRaw = cells[2].find('\\') == std::string_view::npos ||
                       OffsetMap(cells[2], {OffsetUnit::Kind::Utf16}).length() == std::int64_t{*end} - *begin;
    Mark mark{
        *begin - start_, *end - start_, {}, isRaw ? std::string(cells[2]) : unescaped(cells[2]), reader_.lineNumber()};
    if (!isPart) sentence.tokens.push_back(mark);
    if (column_ == 0 || column_ >= cells.size() || trimBlanks(cells[column_]).empty()) return;
    for (const CellValue& value : valuesIn(trimBlanks(cells[column_]))) {
      if (value.text == "_") continue;
      const bool hasFeatures = feature_.find('.') != std::string::npos;
      mark.label = value.text != "*" ? unescaped(value.text) : hasFeatures ? "" : feature_;
      sentence.mentions.push_back(mark);
      numbers_.push_back(value.number);
    }
  }

  static std::string_view trimStart(std::string_view text) {
    return text.substr(std::min(text.find_first_not_of(" \t\n"), text.size()));
  }

  AnnotatedDocument joinedSentences() {
    constexpr std::int64_t kWidestGap = 100;
    AnnotatedDocument document{.place = {reader_.name(), 1}};
    std::map<std::string, std::size_t> numbered;
    auto number = numbers_.begin();
    for (std::size_t i = 0; i < gaps_.size(); ++i) {
      document.about.text.append(std::clamp<std::int64_t>(gaps_[i], 0, kWidestGap), i > 0 && gaps_[i] > 1 ? '\n' : ' ');
      const auto shift = std::ssize(document.about.text);
      document.about.text += sentences_[i].about.text;
      document.sentences.push_back({shift, std::ssize(document.about.text)});
      for (const Mark& token : sentences_[i].tokens)
        document.tokens.push_back({token.begin + shift, token.end + shift, {}, {}, token.line});
      for (const Mark& part : sentences_[i].mentions) {
        const std::size_t index = number->empty()
                                      ? document.mentions.size()
                                      : numbered.try_emplace(*number, document.mentions.size()).first->second;
        ++number;
        if (index == document.mentions.size())
          document.mentions.push_back({part.begin + shift, 0, part.label, {}, part.line});
        document.mentions[index].end = std::max(document.mentions[index].end, part.end + shift);
      }
    }
    std::erase_if(document.mentions, [&](const Mark& mention) {
      if (mention.label.empty())
        rows_.count(document.placeOf(mention), "mention", "had no label, and had to be left out");
      return mention.label.empty();
    });
    return document;
  }

  LineReader& reader_;
  ReadRequest& request_;
  TaggedRows rows_;
  std::size_t column_ = 0;
  std::string feature_;
  std::vector<AnnotatedDocument> sentences_;
  std::vector<std::int64_t> gaps_;    ///< Before each sentence that has tokens.
  std::vector<std::string> numbers_;  ///< Of each of the sentences' mentions.
  std::int64_t start_ = 0;
  std::int64_t end_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace

Format webAnnoFormat() {
  return {.name = "webanno",
          .recognises =
              [](const LineSample& sample, const ReadRequest&) {
                return std::ranges::any_of(
                    sample, [](const std::string& line) { return line.starts_with("#FORMAT=WebAnno TSV 3"); });
              },
          .read = [](LineReader& reader, ReadRequest& request) { return WebAnnoReader(reader, request).read(); }};
}

}  // namespace tagscope
