#include "corpus/io/proposal/conll_layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/strings.h"
#include "corpus/io/conll_lines.h"
#include "corpus/io/proposal/roles.h"
#include "corpus/io/tag_spelling.h"

namespace tagscope {

namespace {

class ConllProposer {
 public:
  ConllProposer(const LineSample& sample, ReadRequest& request)
      : lines_(sample), request_(request), layout_(request.layout) {
    layout_.isQuoted.proposeBy([&] {
      const auto mayBeQuoted = [](const std::string& line) {
        return line.empty() || line[0] == '#' || isAllQuoted(line);
      };
      return std::ranges::all_of(sample, mayBeQuoted) && std::ranges::any_of(sample, isAllQuoted);
    });
    if (*layout_.isQuoted) std::ranges::transform(lines_, lines_.begin(), withoutCellQuotes);
    bool startsSentence = true;
    for (int number = 1; const std::string& line : lines_) {
      Row row{line, {}, number++, startsSentence};
      splitAtBlanks(line, row.words);
      startsSentence = kindOf(row.words) != LineKind::Row;
      if (!startsSentence) rows_.push_back(std::move(row));
    }
  }

  void propose(const std::string& file) {
    if (*layout_.separator != Separator::Tab && *layout_.separator != Separator::Space)
      throw InputError(unknownName("separator", nameOf(*layout_.separator), {"tab", "space"}));
    const std::string_view header = takeHeader();
    layout_.separator.propose(Tally::of(rows_, endsAfterTab).most() ? Separator::Tab : Separator::Space);
    const int tagged = widthWithBlankOutside();
    layout_.blankIsOutside.propose(tagged > 0);
    layout_.columns.proposeBy([&] { return tagged > 0 ? tagged : commonestWidth(); });
    if (rows_.empty()) return;

    Fields names;
    splitAtBlanks(header, names);
    if (*layout_.separator == Separator::Tab && std::ssize(names) != *layout_.columns) names = splitAtTabs(header);
    FieldSample sample(*layout_.columns, {names.begin(), names.end()});
    Place first{file};
    for (Row& row : rows_) {
      if (row.startsSentence) sample.endSentence();
      if (fitToLayout(row.line, layout_, row.words) && first.line == 0) first.line = row.number;
      sample.addRow(row.words);
    }
    if (sample.sentenceStarts().empty() && first.line == 0)
      throw InputError({file, rows_[0].number},
                       fmt::format("found {}, but the layout has columns = {}",
                                   counted(std::ssize(rows_[0].words), "column"), *layout_.columns));
    atPlace(first, [&] {
      numberColumns(request_, *layout_.columns, sample.header());
      if (!sample.sentenceStarts().empty()) proposeRoles(sample, request_);
    });
  }

 private:
  struct Row {
    std::string_view line;
    Fields words;  ///< Between blanks.
    int number = 0;
    bool startsSentence = false;
  };

  static bool endsAfterTab(const Row& row) {
    if (row.line.find('\t') == std::string_view::npos) return false;
    const Fields parts = splitAtTabs(row.line);
    return parts.size() > 1 && (parts.back().find(' ') == std::string_view::npos || isLabelledTag(parts.back()));
  }

  /// It comes before any span tag, and may have title rows above it. Other tasks' rows could not be told from those.
  const Row* findHeader() const {
    const ReadOptions& options = request_.options;
    const bool mayHaveTitles = (options.task == Task::Ner || options.task == Task::Chunk) && request_.wantsTags();
    const auto isTag = [&](std::string_view text) {
      return parseTag(text) || (!options.labels.empty() && numberOfTag(text));
    };
    for (const Row& row :
         std::span(rows_).first(std::min<std::size_t>(rows_.size(), mayHaveTitles ? kMostTitleRows + 1 : 1))) {
      if (std::ranges::any_of(row.words, isTag)) return nullptr;
      const FieldNames names(row.words.begin(), row.words.end());
      if (!couldBeHeader(names, options.layout) &&
          (options.task == Task::Pos || names.size() <= 2 || bestNamed(names, {kTokenNames[0]}).empty()))
        continue;
      const auto hasItsLastAsTag = [&](const Row& other) {
        return other.number > row.number && other.line != row.line && other.words.back() == names.back();
      };
      return std::ranges::any_of(rows_, hasItsLastAsTag) ? nullptr : &row;
    }
    return nullptr;
  }

  /// Leaves only the rows of data. Files that were joined repeat their header.
  std::string_view takeHeader() {
    const Row* found = layout_.hasHeader.isOpen() || *layout_.hasHeader ? findHeader() : nullptr;
    layout_.hasHeader.propose(found != nullptr);
    layout_.titleRows.propose(found ? found->number - 1 : 0);
    std::erase_if(rows_, [&](const Row& row) { return row.number <= *layout_.titleRows; });
    const std::string_view header = *layout_.hasHeader && !rows_.empty() ? rows_[0].line : "";
    std::erase_if(rows_, [&](const Row& row) { return row.line == header; });
    return header;
  }

  /// The width of the rows with a tag, if the others have nothing in place of O. Otherwise zero.
  int widthWithBlankOutside() const {
    if (request_.options.task == Task::Pos || request_.options.task == Task::Cws) return 0;
    std::map<std::size_t, int> tagged, bare;
    for (const Row& row : rows_) {
      if (row.words.size() > 1 && row.words.back() == "O") return 0;
      ++(row.words.size() > 1 && isLabelledTag(row.words.back()) ? tagged : bare)[row.words.size()];
    }
    if (tagged.size() != 1 || bare.size() != 1) return 0;
    const auto [width, count] = *tagged.begin();
    return 2 * bare[width - 1] > count ? static_cast<int>(width) : 0;
  }

  /// So that the odd line gets the blame, even if it comes first.
  int commonestWidth() const {
    std::map<int, int> counts;
    int commonest = 1;
    for (const Row& row : rows_) {
      Fields parts = *layout_.separator == Separator::Tab ? splitAtTabs(row.line) : Fields();
      if (row.words.size() <= parts.size()) std::erase(parts, "");
      const auto width = static_cast<int>((parts.empty() ? row.words : parts).size());
      if (const int count = ++counts[width]; count > counts[commonest]) commonest = width;
    }
    return commonest;
  }

  LineSample lines_;
  std::vector<Row> rows_;
  ReadRequest& request_;
  Layout& layout_;
};

}  // namespace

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

void proposeConllLayout(LineReader& reader, ReadRequest& request) {
  ConllProposer(reader.sample(), request).propose(reader.name());
}

}  // namespace tagscope
