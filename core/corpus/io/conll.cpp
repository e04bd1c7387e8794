// CoNLL columns: one token a line, with an empty line between sentences.

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "base/strings.h"
#include "corpus/io/columns.h"
#include "corpus/io/format.h"
#include "corpus/io/markup.h"
#include "corpus/io/records/field_names.h"
#include "corpus/io/tag_spelling.h"

namespace tagscope {
namespace {

using Fields = std::vector<std::string_view>;

enum class LineKind : std::uint8_t { Row, Empty, DocumentMark, Comment, Markup };

/// Takes the line split at blanks. "# key = value" is a comment, whereas "# # B-NP" and "#tag O" are tokens.
LineKind kindOf(const Fields& words) {
  if (words.empty()) return LineKind::Empty;
  if (documentMarkIn(words)) return LineKind::DocumentMark;
  if (words[0][0] == '<' && parseMarkupTag({words.front().begin(), words.back().end()})) return LineKind::Markup;
  if (words[0] == "##" && words.size() > 2 && !parseTag(words.back())) return LineKind::Comment;
  if (words[0][0] != '#' || words.size() < 2) return LineKind::Row;
  if (words[0] == "#end" && words[1] == "document") return LineKind::Empty;
  if (words[0] != "#") return LineKind::Row;
  const bool hasKey = (words.size() > 2 && words[2] == "=") || (words.size() > 3 && words[3] == "=");
  return hasKey || words[1] == "newpar" ? LineKind::Comment : LineKind::Row;
}

Fields splitAtTabs(std::string_view line) {
  Fields fields = splitAt(trimBlanks(line), '\t');
  for (std::string_view& field : fields) field = trimBlanks(field);
  return fields;
}

/// Spreadsheets can be told to put quotes around every cell.
bool isAllQuoted(std::string_view line) {
  return std::ranges::all_of(splitAt(line, '\t'), [](std::string_view cell) {
    return cell.size() > 1 && cell.starts_with('"') && cell.ends_with('"');
  });
}

std::string withoutCellQuotes(std::string_view line) {
  if (!isAllQuoted(line)) return std::string(line);
  std::string plain;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const bool isEdge = i == 0 || i + 1 == line.size() || line[i - 1] == '\t' || line[i + 1] == '\t';
    if (line[i] != '"' || !isEdge) plain += line[line[i] == '"' ? i++ : i];
  }
  return plain;
}

/// Rows of equal width whose last fields are tags, or single tokens in sentences that empty lines end.
bool looksLikeColumns(const LineSample& sample, const ReadOptions& options) {
  constexpr int kFewestRows = 20, kLongestToken = 16;
  std::map<std::size_t, int> widths;
  std::map<std::string_view, int> lasts;
  int rows = 0, tags = 0, gaps = 0, single = 0, headings = 0;
  std::vector<std::string_view> fields;
  for (const std::string& line : sample) {
    splitAtBlanks(line, fields);
    gaps += fields.empty() ? 1 : 0;
    headings += fields.size() > 1 && fields[0] == "#" && kindOf(fields) == LineKind::Row ? 1 : 0;
    if (fields.empty() || fields[0] == "#" || documentMarkIn(fields)) continue;
    ++rows;
    ++widths[fields.size()];
    ++lasts[fields.back()];
    tags += fields.size() > 1 && (fields.back() == "O" || isLabelledTag(fields.back())) ? 1 : 0;
    single +=
        fields.size() == 1 && characters(fields[0]).size() < (options.task == Task::Cws ? 2 : kLongestToken) ? 1 : 0;
  }
  if (rows < 2 || std::ranges::none_of(widths, [&](const auto& width) { return width.second * 10 >= rows * 9; }))
    return false;
  if (single * 10 >= rows * 9) return gaps > 0 && 2 * gaps < rows && headings == 0;
  // Other tags show by being few, in sentences that empty lines end.
  const bool hasFewLasts =
      rows >= kFewestRows && 3 * std::ssize(lasts) < rows && gaps > 0 && 4 * gaps < rows && widths[1] < rows;
  return 2 * tags > rows || lasts["O"] * 2 > rows || hasFewLasts;
}

class ConllReader {
 public:
  ConllReader(LineReader& reader, const ReadRequest& request)
      : reader_(reader), request_(request), lines_(reader.sample()) {
    isQuoted_ = std::ranges::any_of(lines_, isAllQuoted) && std::ranges::all_of(lines_, [](const std::string& line) {
                  return line.empty() || line[0] == '#' || isAllQuoted(line);
                });
    if (isQuoted_) std::ranges::transform(lines_, lines_.begin(), withoutCellQuotes);
  }

  TaggedRows read() {
    const ColumnSample sample = detectLayout();
    if (sample.rows.empty()) return {};
    columns_ = chooseColumns(sample, request_, reader_.name());
    splitAtBlanks(header_, fields_);
    if (columns_.tags.size() == 2 && fields_.size() == width_ && request_.options.tagColumn == 0 &&
        isAmong(fields_[columns_.tags[0]], kPredictedNames) && !isAmong(fields_[columns_.tags[1]], kPredictedNames))
      std::swap(columns_.tags[0], columns_.tags[1]);
    rows_.layout = fmt::format("CoNLL columns separated by {}, {}", tabs_ ? "tabs" : "spaces", columns_.describe());
    if (titles_ > 0) rows_.layout += fmt::format(", below {}", counted(titles_, "title row"));

    std::string plain;
    for (std::string_view line; reader_.next(line);) {
      if (isQuoted_) line = plain = withoutCellQuotes(line);
      splitAtBlanks(line, fields_);
      switch (kindOf(fields_)) {
        case LineKind::Empty: rows_.text.endSentence(); break;
        case LineKind::DocumentMark: rows_.takesDocumentMark(fields_); break;
        case LineKind::Markup: readMarkup(parseMarkupTag(trimBlanks(line)).value()); break;
        case LineKind::Comment: rows_.describeDocument(line); break;
        case LineKind::Row:
          if (isData(line, reader_.lineNumber())) readRow(line);
          break;
      }
    }
    return std::move(rows_);
  }

 private:
  /// The vertical files of corpus managers have XML around their texts and sentences.
  void readMarkup(const MarkupTag& tag) {
    if (isAmong(tag.name, {"s sent sentence p"})) rows_.text.endSentence();
    if (!tag.opens || !isAmong(tag.name, {"text doc document article"})) return;
    rows_.startDocument();
    for (const auto& [name, value] : tag.attributes)
      (name == "id" ? rows_.text.openDocument().id : rows_.text.openDocument().metadata[name]) = value;
  }

  /// The width of the rows with a tag, if the others have nothing in place of O. Otherwise zero.
  std::size_t widthWithBlankOutside() {
    std::map<std::size_t, int> tagged, bare;
    bool hasOutside = request_.options.task == Task::Pos || request_.options.task == Task::Cws;
    forEachSampleRow([&](std::string_view, int, bool) {
      hasOutside = hasOutside || (fields_.size() > 1 && fields_.back() == "O");
      ++(fields_.size() > 1 && isLabelledTag(fields_.back()) ? tagged : bare)[fields_.size()];
    });
    if (hasOutside || tagged.size() != 1 || bare.size() != 1) return 0;
    const auto [width, count] = *tagged.begin();
    return 2 * bare[width - 1] > count ? width : 0;
  }

  /// Calls `visit(line, number, startsSentence)` with `fields_` split at blanks.
  template <class Visit>
  void forEachSampleRow(Visit visit) {
    bool startsSentence = true;
    int number = 0;
    for (const std::string& line : lines_) {
      ++number;
      splitAtBlanks(line, fields_);
      const bool isRow = kindOf(fields_) == LineKind::Row && isData(line, number);
      if (isRow) visit(line, number, startsSentence);
      startsSentence = !isRow;
    }
  }

  /// Files that were joined repeat their header.
  bool isData(std::string_view line, int number) const { return number > headerLine_ && line != header_; }

  bool namesColumns(const Fields& names) const {
    const std::vector<std::string> words(names.begin(), names.end());
    return couldBeHeader(words, request_.options) ||
           (request_.options.task != Task::Pos && names.size() > 2 && !bestNamed(words, {kTokenNames[0]}).empty());
  }

  /// It comes before any span tag, and may have title rows above it. Other tasks' rows could not be told from those.
  void findHeader() {
    const bool mayHaveTitles = (request_.options.task == Task::Ner || request_.options.task == Task::Chunk) &&
                               request_.columns != ReadRequest::Columns::TokensOnly;
    const auto isTag = [&](std::string_view text) {
      return parseTag(text) || (!request_.options.labels.empty() && numberOfTag(text));
    };
    std::string_view header, lastName;
    int headerLine = 0, titles = 0;
    bool isData = false;
    forEachSampleRow([&](std::string_view line, int number, bool) {
      if (headerLine > 0) {
        isData = isData || (line != header && fields_.back() == lastName);
      } else if (isData || titles > (mayHaveTitles ? kMostTitleRows : 0) || std::ranges::any_of(fields_, isTag)) {
        isData = true;
      } else if (namesColumns(fields_)) {
        std::tie(header, lastName, headerLine) = std::tuple(line, fields_.back(), number);
      } else {
        ++titles;
      }
    });
    if (!isData && headerLine > 0) std::tie(header_, headerLine_, titles_) = std::tuple(header, headerLine, titles);
  }

  ColumnSample detectLayout() {
    const std::string& separator = request_.options.separator;
    if (!separator.empty() && separator != "tab" && separator != "space")
      throw InputError(unknownName("separator", separator, {"tab", "space"}));
    findHeader();
    int tabBalance = 0;
    forEachSampleRow([&](std::string_view line, int, bool) {
      const Fields parts = splitAtTabs(line);
      tabBalance +=
          parts.size() > 1 && (parts.back().find(' ') == std::string_view::npos || isLabelledTag(parts.back())) ? 1
                                                                                                                : -1;
    });
    tabs_ = separator.empty() ? tabBalance > 0 : separator == "tab";

    // The most common width is the file's, so that the odd line gets the blame even if it comes first.
    std::map<std::size_t, int> widths;
    forEachSampleRow([&](std::string_view line, int, bool) {
      Fields parts = tabs_ ? splitAtTabs(line) : fields_;
      if (fields_.size() <= parts.size()) std::erase(parts, "");
      const int count = ++widths[parts.size()];
      if (count > widths[width_]) width_ = parts.size();
    });

    if (const std::size_t width = widthWithBlankOutside(); width > 0) {
      width_ = width;
      blankIsOutside_ = true;
    }

    ColumnSample sample{.width = static_cast<int>(width_)};
    splitAtBlanks(header_, fields_);
    const auto named =
        std::ranges::find_if(fields_, [](std::string_view name) { return isAmong(name, {kTokenNames[0]}); });
    if (named != fields_.end() && fields_.size() == width_)
      sample.namedToken = static_cast<int>(named - fields_.begin());
    forEachSampleRow([&](std::string_view line, int number, bool startsSentence) {
      if (!fitToWidth(line)) return;
      if (sample.rows.empty()) sample.firstLine = number;
      sample.rows.push_back(fields_);
      sample.startsSentence.push_back(startsSentence);
    });
    return sample;
  }

  /// Leaves the line's fields in `fields_`, which come in split at blanks.
  bool fitToWidth(std::string_view line) {
    if (blankIsOutside_ && fields_.size() + 1 == width_) fields_.emplace_back("O");
    if (blankIsOutside_ && fields_.size() == width_) return true;
    if (!tabs_ || (fields_.size() == width_ && line.find(' ') == std::string_view::npos))
      return fields_.size() == width_;
    Fields parts = splitAtTabs(line);
    if (parts.size() > width_) std::erase(parts, "");
    const bool typedWithSpaces = parts.size() == 1 && fields_.size() == width_;
    if (!typedWithSpaces) fields_ = std::move(parts);
    return fields_.size() == width_;
  }

  /// A free comment stands before a sentence, and could not be the token "#" with its tags.
  bool isRemark(bool fits) const {
    if (rows_.text.openTokenCount() > 0) return false;
    if (!fits || columns_.token > 0) return true;
    const bool spanTags = request_.options.task != Task::Pos && !columns_.tags.empty();
    return spanTags && !parseTag(fields_[columns_.tags.back()]);
  }

  /// Brings a row of another width to the file's, where there is only one way to read it.
  bool mend(std::string_view line) {
    const auto isTag = [&](std::string_view text) {
      return parseTag(text) || (!rows_.columns.empty() && rows_.columns.back().tags.contains(text));
    };
    if (columns_.tags.empty()) return false;
    const bool tagIsLast = std::cmp_equal(columns_.tags.back() + 1, width_);
    if (fields_.size() + 1 == width_ && columns_.token == 0 && (line[0] == ' ' || line[0] == '\t') &&
        isTag(fields_[columns_.tags.back() - 1])) {
      fields_.insert(fields_.begin(), "");  // The token is a blank.
    } else if (tagIsLast && columns_.tags.size() == 1 && fields_.size() > width_ &&
               std::ranges::all_of(std::span(fields_).subspan(width_ - 1), isLabelledTag)) {
      // The tags of inner mentions follow, on the rows that have any.
      stack_ = fields_[width_ - 1];
      for (std::size_t i = width_; i < fields_.size() && request_.options.tagColumn == 0; ++i)
        (stack_ += '|') += fields_[i];
      fields_.resize(width_);
      fields_.back() = stack_;
    } else if (!tabs_ && tagIsLast && fields_.size() > width_ && isLabelledTag(fields_[width_ - 1]) &&
               !isTag(fields_.back())) {
      fields_[width_ - 1] = trimBlanks(line.substr(fields_[width_ - 1].data() - line.data()));  // The label has spaces.
    } else if (tabs_ && tagIsLast && columns_.tags.size() == 1 && std::cmp_greater(width_, columns_.token + 2) &&
               std::ssize(fields_) > columns_.token + 1 && parseTag(fields_.back())) {
      // Morphological analysers write fewer features for unknown words.
      const std::string_view tag = fields_.back();
      fields_.resize(width_);
      fields_.back() = tag;
      rows_.count(reader_.place(), "line", "had another width, and the last column counted as the tag");
    } else {
      return false;
    }
    return true;
  }

  void readRow(std::string_view line) {
    const bool startsWithHash = fields_[0] == "#";
    const bool fits = fitToWidth(line);
    if (startsWithHash ? isRemark(fits) : !fits && fields_.size() == 1 && line.starts_with("```"))
      return rows_.count(reader_.place(), "line", TaggedRows::kWasComment);
    if (!fits && !mend(line)) {
      reader_.fail(fmt::format("found {} in {}, but expected {} like the other lines",
                               counted(std::ssize(fields_), "column"), inQuotes(line), width_));
    }
    if (columns_.sentence >= 0 && fields_[columns_.sentence] != sentence_) {
      sentence_ = fields_[columns_.sentence];
      rows_.text.endSentence();
    }
    tags_.clear();
    for (const int column : columns_.tags) tags_.push_back(field(column));
    // A mention may go on over the mark, as over the full stop of an abbreviation.
    if (endsSentence_ && (tags_.empty() || !tags_[0].starts_with("I-") || !previous_.ends_with(tags_[0].substr(1))))
      rows_.text.endSentence();
    rows_.add(reader_, fields_[columns_.token], tags_, request_.options);
    rows_.otherLayers.resize(columns_.otherLayers.size());
    for (std::size_t i = 0; i < rows_.otherLayers.size(); ++i) {
      if (std::ssize(rows_.otherLayers[i].tokens) < rows_.text.tokenCount())
        rows_.otherLayers[i].add(trimTag(fields_[columns_.otherLayers[i]]));
    }
    rows_.addAttributes(reader_, fields_, request_.options);
    if (columns_.confidence >= 0)
      rows_.text.fillColumn(TaggedRows::kConfidence, fields_[columns_.confidence], rows_.text.tokenCount());
    endsSentence_ = width_ > 2 && line.find("EndOfSentence") != std::string_view::npos;
    if (endsSentence_ && !tags_.empty()) previous_ = tags_[0];
  }

  std::string_view field(int column) const {
    if (fields_[column].empty()) reader_.fail(fmt::format("column {} is empty", column + 1));
    return fields_[column];
  }

  LineReader& reader_;
  const ReadRequest& request_;
  LineSample lines_;
  bool isQuoted_ = false;
  bool tabs_ = false;
  std::size_t width_ = 0;
  ColumnChoice columns_;
  Fields fields_;
  Fields tags_;
  TaggedRows rows_;
  int headerLine_ = 0;
  int titles_ = 0;
  bool blankIsOutside_ = false;
  bool endsSentence_ = false;  ///< By a mark in the row before, whose tag is `previous_`.
  std::string previous_;
  std::string stack_;
  std::string header_;
  std::string sentence_;  ///< Its number, where a column gives one.
};

}  // namespace

Format conllFormat() {
  return {"conll", [](const LineSample&, const ReadRequest&) { return true; },
          [](LineReader& reader, const ReadRequest& request) { return ConllReader(reader, request).read(); },
          Format::Unit::Line, looksLikeColumns};
}

}  // namespace tagscope
