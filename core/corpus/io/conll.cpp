// CoNLL columns: one token a line, with an empty line between sentences.

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/strings.h"
#include "corpus/io/conll_lines.h"
#include "corpus/io/format.h"
#include "corpus/io/markup.h"
#include "corpus/io/proposal/conll_layout.h"
#include "corpus/io/tag_spelling.h"

namespace tagscope {

namespace {

class ConllReader {
 public:
  ConllReader(LineReader& reader, const ReadRequest& request)
      : reader_(reader), request_(request), layout_(request.layout) {}

  TaggedRows read() {
    rows_.description =
        fmt::format("CoNLL columns separated by {}s, {}", nameOf(*layout_.separator), describeColumns(request_));
    std::string plain;
    for (std::string_view line; reader_.next(line);) {
      if (*layout_.isQuoted) line = plain = withoutCellQuotes(line);
      splitAtBlanks(line, fields_);
      switch (kindOf(fields_)) {
        case LineKind::Empty: rows_.text.endSentence(); break;
        case LineKind::DocumentMark: rows_.takesDocumentMark(fields_); break;
        case LineKind::Markup: takeStructure(parseMarkupTag(trimBlanks(line)).value(), rows_); break;
        case LineKind::Comment: rows_.describeDocument(line); break;
        case LineKind::Row:
          if (!skips(line)) readRow(line);
          break;
      }
    }
    if (titles_ > 0) rows_.description += fmt::format(", below {}", counted(titles_, "title row"));
    return std::move(rows_);
  }

 private:
  /// From 0, and -1 for none.
  static int indexOf(const std::string& field) { return columnOf(field) - 1; }

  /// Title rows, and the header, which files that were joined repeat.
  bool skips(std::string_view line) {
    const bool isTitle = reader_.lineNumber() <= *layout_.titleRows;
    titles_ += isTitle ? 1 : 0;
    if (!isTitle && *layout_.hasHeader && header_.empty()) header_ = line;
    return isTitle || line == header_;
  }

  /// A free comment stands before a sentence, and could not be the token "#" with its tags.
  bool isRemark(bool fits) const {
    if (rows_.text.openTokenCount() > 0) return false;
    if (!fits || tokenColumn_ > 0) return true;
    const bool spanTags = request_.options.task != Task::Pos && !tagColumns_.empty();
    return spanTags && !parseTag(fields_[tagColumns_.back()]);
  }

  /// Brings a row of another width to the file's, where there is only one way to read it.
  bool mend(std::string_view line) {
    const auto isTag = [&](std::string_view text) {
      return parseTag(text) || (!rows_.columns.empty() && rows_.columns.back().tags.contains(text));
    };
    if (tagColumns_.empty()) return false;
    const bool hasTabs = *layout_.separator == Separator::Tab;
    const bool tagIsLast = std::cmp_equal(tagColumns_.back() + 1, width_);
    if (fields_.size() + 1 == width_ && tokenColumn_ == 0 && (line[0] == ' ' || line[0] == '\t') &&
        isTag(fields_[tagColumns_.back() - 1])) {
      fields_.insert(fields_.begin(), "");  // The token is a blank.
    } else if (tagIsLast && tagColumns_.size() == 1 && fields_.size() > width_ &&
               std::ranges::all_of(std::span(fields_).subspan(width_ - 1), isLabelledTag)) {
      // The tags of inner mentions follow, on the rows that have any.
      stack_ = fields_[width_ - 1];
      for (std::size_t i = width_; i < fields_.size() && request_.options.tagColumn == 0; ++i)
        (stack_ += '|') += fields_[i];
      fields_.resize(width_);
      fields_.back() = stack_;
    } else if (!hasTabs && tagIsLast && fields_.size() > width_ && isLabelledTag(fields_[width_ - 1]) &&
               !isTag(fields_.back())) {
      fields_[width_ - 1] = trimBlanks(line.substr(fields_[width_ - 1].data() - line.data()));  // The label has spaces.
    } else if (hasTabs && tagIsLast && tagColumns_.size() == 1 && std::cmp_greater(width_, tokenColumn_ + 2) &&
               std::ssize(fields_) > tokenColumn_ + 1 && parseTag(fields_.back())) {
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
    const bool fits = fitToLayout(line, layout_, fields_);
    if (startsWithHash ? isRemark(fits) : !fits && fields_.size() == 1 && line.starts_with("```"))
      return rows_.count(reader_.place(), "line", TaggedRows::kWasComment);
    if (!fits && !mend(line)) {
      reader_.fail(fmt::format("found {} in {}, but expected {} like the other lines",
                               counted(std::ssize(fields_), "column"), inQuotes(line), width_));
    }
    if (tokenColumn_ < 0) reader_.fail("the layout has no column for the tokens", {{"name one with", "token-column"}});
    if (sentenceColumn_ >= 0 && fields_[sentenceColumn_] != sentence_) {
      sentence_ = fields_[sentenceColumn_];
      rows_.text.endSentence();
    }
    if (documentColumn_ >= 0) rows_.enterDocument(fields_[documentColumn_]);
    tags_.clear();
    for (const int column : tagColumns_) tags_.push_back(field(column));
    // A mention may go on over the mark, as over the full stop of an abbreviation.
    if (endsSentence_ && (tags_.empty() || !tags_[0].starts_with("I-") || !previous_.ends_with(tags_[0].substr(1))))
      rows_.text.endSentence();
    rows_.add(reader_, fields_[tokenColumn_], tags_, request_.options);
    rows_.otherLayers.resize(innerColumns_.size());
    for (std::size_t i = 0; i < rows_.otherLayers.size(); ++i) {
      if (std::ssize(rows_.otherLayers[i].tokens) < rows_.text.tokenCount())
        rows_.otherLayers[i].add(trimTag(fields_[innerColumns_[i]]));
    }
    rows_.addAttributes(reader_, fields_, request_.options);
    if (confidenceColumn_ >= 0)
      rows_.text.fillColumn(TaggedRows::kConfidence, fields_[confidenceColumn_], rows_.text.tokenCount());
    endsSentence_ = width_ > 2 && line.find("EndOfSentence") != std::string_view::npos;
    if (endsSentence_ && !tags_.empty()) previous_ = tags_[0];
  }

  std::string_view field(int column) const {
    if (fields_[column].empty()) reader_.fail(fmt::format("column {} is empty", column + 1));
    return fields_[column];
  }

  LineReader& reader_;
  const ReadRequest& request_;
  const Layout& layout_;
  std::size_t width_ = *layout_.columns;
  int tokenColumn_ = indexOf(*layout_.tokens);
  int sentenceColumn_ = indexOf(*layout_.sentence);
  int documentColumn_ = indexOf(*layout_.document);
  int confidenceColumn_ = request_.purpose == Purpose::Predicted ? indexOf(*layout_.confidence) : -1;
  std::vector<int> tagColumns_ = mapped<int>(request_.annotations(), indexOf);
  std::vector<int> innerColumns_ =
      mapped<int>(request_.purpose == Purpose::Tags ? *layout_.innerTags : FieldNames(), indexOf);

  Fields fields_;
  Fields tags_;
  TaggedRows rows_;
  int titles_ = 0;
  bool endsSentence_ = false;  ///< By a mark in the row before, whose tag is `previous_`.
  std::string previous_;
  std::string stack_;
  std::string header_;
  std::string sentence_;  ///< Its number, where a column gives one.
};

}  // namespace

Format conllFormat() {
  return {.name = "conll",
          .recognises = [](const LineSample&, const ReadRequest&) { return true; },
          .propose = proposeConllLayout,
          .read = [](LineReader& reader, const ReadRequest& request) { return ConllReader(reader, request).read(); },
          .hasColumns = true,
          .isNoProse = looksLikeColumns};
}

}  // namespace tagscope
