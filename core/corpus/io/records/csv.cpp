// CSV and TSV as a source of records.

#include <algorithm>

#include "base/strings.h"
#include "corpus/io/columns.h"
#include "corpus/io/records/records.h"

namespace tagscope {
namespace {

using Cells = std::vector<std::string>;

struct CsvRecord {
  Cells cells;
  bool open = false;       ///< The last cell's quote has not been closed.
  bool wellQuoted = true;  ///< Nothing follows a closing quote within its cell.
};

/// If the table `isSpaced`, a space after the delimiter belongs to that.
CsvRecord parseRecord(std::string_view text, char delimiter, bool isSpaced = false) {
  CsvRecord record{{""}};
  bool closed = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    std::string& cell = record.cells.back();
    const char c = text[i];
    if (record.open && c == '"' && !text.substr(i).starts_with("\"\"")) {
      record.open = false;
      closed = true;
    } else if (record.open) {
      cell += c;
      i += c == '"' ? 1 : 0;
    } else if (c == delimiter) {
      record.cells.emplace_back();
      closed = false;
      i += isSpaced && text.substr(i + 1).starts_with(' ') ? 1 : 0;
    } else if (c == '"' && !closed && trimBlanks(cell).empty()) {
      record.open = true;
      cell.clear();
    } else {
      record.wellQuoted = record.wellQuoted && (!closed || c == ' ' || c == '\t');
      if (!closed) cell += c;
    }
  }
  return record;
}

Cells trimmedCells(std::string_view line, char delimiter) {
  return mapped<std::string>(parseRecord(line, delimiter).cells,
                             [](const std::string& cell) { return std::string(trimBlanks(cell)); });
}

bool isComment(std::string_view line) {
  return line.starts_with("# ") || line.starts_with("## ") || line.starts_with("```");
}

struct CsvHeader {
  int line = 0;
  char delimiter = ',';
  Cells names;
};

constexpr std::array<std::pair<char, const char*>, 4> kDelimiters{
    {{'\t', "tab"}, {',', "comma"}, {';', "semicolon"}, {'|', "bar"}}};

/// Title rows may stand above it. If the format was asked for, a first line of any names will do.
std::optional<CsvHeader> findHeader(const LineSample& sample, const ReadOptions& options) {
  std::optional<CsvHeader> widestFirst;
  for (int line = 0; line <= kMostTitleRows && line < std::ssize(sample); ++line) {
    if (isComment(sample[line])) continue;
    for (const auto& [delimiter, name] : kDelimiters) {
      if (!options.separator.empty() && options.separator != name) continue;
      CsvHeader header{line + 1, delimiter, trimmedCells(sample[line], delimiter)};
      if (header.names.size() < 2) continue;
      // Between tabs or bars, "text" could be a token beside its tag.
      const bool namesText = line == 0 && delimiter == ',' && sample[0].find(' ') == std::string::npos &&
                             !bestNamed(header.names, kTokenNames).empty();
      if (namesText || couldBeHeader(header.names, options)) return header;
      if (line == 0 && (!widestFirst || header.names.size() > widestFirst->names.size())) widestFirst = header;
    }
  }
  return options.format.empty() ? std::nullopt : widestFirst;
}

/// As the CoNLL row "Ann B-name,B-forename" does before its comma.
bool endsInTag(std::string_view text) {
  const std::size_t blank = text.rfind(' ');
  return blank != std::string::npos && text.find_first_of(",;") > blank && parseTag(text.substr(blank + 1));
}

/// Without a header, a table shows by the span tags in its last cells. Tabs are left to the reader of CoNLL columns.
std::optional<char> delimiterWithoutHeader(const LineSample& sample, const ReadOptions& options) {
  if (!options.separator.empty()) return std::nullopt;
  for (const char delimiter : {',', ';'}) {
    int balance = 0, titles = 0;
    bool hasRows = false;
    for (const std::string& line : sample) {
      Cells cells = trimmedCells(line, delimiter);
      while (!cells.empty() && cells.back().empty()) cells.pop_back();
      const std::string_view beforeLast = std::string_view(line).substr(0, line.rfind(delimiter));
      if (cells.size() > 1 && line.find('\t') == std::string::npos && parseTag(cells.back()) &&
          !endsInTag(beforeLast)) {
        ++balance;
        hasRows = true;
      } else if (!cells.empty() && !isComment(line)) {
        balance -= hasRows ? 4 : 0;
        titles += hasRows ? 0 : 1;
      }
    }
    if (balance > titles && titles <= kMostTitleRows) return delimiter;
  }
  return std::nullopt;
}

/// Prose may have a line such as "Words, tags and more" near its start, which would pass for a header.
bool looksLikeTable(const LineSample& sample, const ReadOptions& /*options*/) {
  const auto isTable = [&](char delimiter) {
    const auto header = std::ranges::count(sample.front(), delimiter);
    const auto fitting = std::ranges::count_if(sample, [&](const std::string& line) {
      return line.empty() || std::ranges::count(line, delimiter) == header || line.find('"') != std::string::npos;
    });
    return header > 0 && sample.size() > 1 && 10 * fitting >= 8 * std::ssize(sample) &&
           sample.front().find(std::string{delimiter, ' '}) == std::string::npos;
  };
  return std::ranges::any_of(std::string_view(",\t;|"), isTable);
}

class CsvReader {
 public:
  CsvReader(LineReader& reader, ReadRequest request) : reader_(reader), request_(std::move(request)) {}

  TaggedRows read() {
    readHeader();
    nameColumns();
    RecordReader records(reader_.name(), request_);
    JsonValue record = JsonValue::object();
    const auto values = mapped<std::string*>(
        names_, [&](const std::string& name) { return (record[name] = "").get_ptr<std::string*>(); });
    std::vector<Place> comments;
    for (std::string_view line; reader_.next(line);) {
      const int number = reader_.lineNumber();
      if (isComment(line) && parseRecord(line, header_.delimiter).cells.size() == 1) {
        comments.push_back({reader_.name(), number});
        continue;
      }
      Cells cells = cellsOf(line);
      if (std::ranges::all_of(cells, [](const std::string& cell) { return trimBlanks(cell).empty(); })) {
        records.add(nullptr, number);
      } else if (!std::ranges::equal(cells, header_.names, {},
                                     trimBlanks)) {  // Files that were joined repeat their header.
        for (std::size_t i = 0; i < cells.size(); ++i) *values[i] = std::move(cells[i]);
        records.add(record, number);
      }
    }
    const auto delimiter =
        std::ranges::find(kDelimiters, header_.delimiter, [](const auto& each) { return each.first; });
    TaggedRows rows = records.finish(fmt::format("a table separated by {}s", delimiter->second));
    if (!byContent_.empty()) rows.layout = "a table with no header, " + byContent_;
    if (titles_ > 0) rows.layout += fmt::format(", below {}", counted(titles_, "title row"));
    for (const Place& place : comments) rows.count(place, "line", TaggedRows::kWasComment);
    return rows;
  }

 private:
  void readHeader() {
    const LineSample sample = reader_.sample();
    const std::optional<CsvHeader> header = findHeader(sample, request_.options);
    if (const std::optional<char> delimiter = delimiterWithoutHeader(sample, request_.options);
        delimiter && (!header || !couldBeHeader(header->names, request_.options)) && request_.options.tagField.empty())
      return chooseByContent(sample, *delimiter);
    if (!header) throw InputError({reader_.name(), 1}, "found no header, but expected one such as sentence,word,tag");
    header_ = *header;
    names_ = header_.names;
    isSpaced_ = sample[header_.line - 1].find(std::string{header_.delimiter, ' '}) != std::string::npos;
    titles_ = header_.line - 1;
    for (std::string_view line; reader_.lineNumber() < header_.line;) reader_.next(line);
  }

  /// Gives each a name of its own, and the options those names in place of numbers.
  void nameColumns() {
    for (auto name = names_.begin(); name != names_.end(); ++name) {
      if (name->empty()) *name = fmt::format("column {}", name - names_.begin() + 1);
      while (std::find(names_.begin(), name, *name) != name) *name += '_';
    }
    const auto nameOf = [&](int column) {
      if (column < 1 || column > std::ssize(names_))
        reader_.fail(
            fmt::format("found {}, but column {} was asked for", counted(std::ssize(names_), "field"), column));
      return names_[column - 1];
    };
    ReadOptions& options = request_.options;
    if (options.tokenField.empty() && options.tokenColumn > 0) options.tokenField = nameOf(options.tokenColumn);
    if (options.tagField.empty() && options.tagColumn > 0) options.tagField = nameOf(options.tagColumn);
    for (auto& [name, given] : options.attributeColumns) {
      if (const std::optional<int> column = parseNumber<int>(given)) given = nameOf(*column);
    }
  }

  void chooseByContent(const LineSample& lines, char delimiter) {
    std::vector<Cells> records;
    for (const std::string& line : lines) {
      Cells& cells = records.emplace_back(trimmedCells(line, delimiter));
      while (cells.size() > 1 && cells.back().empty()) cells.pop_back();
    }
    const auto first =
        std::ranges::find_if(records, [](const Cells& cells) { return cells.size() > 1 && parseTag(cells.back()); });
    titles_ = static_cast<int>(first - records.begin());
    for (std::string_view line; reader_.lineNumber() < titles_;) reader_.next(line);
    std::fill(records.begin(), first, Cells{""});
    ColumnSample sample{.width = static_cast<int>(first->size())};
    bool startsSentence = true;
    for (const Cells& cells : records) {
      const bool isRow = std::ssize(cells) == sample.width && !cells.back().empty();
      if (isRow) {
        sample.rows.emplace_back(cells.begin(), cells.end());
        sample.startsSentence.push_back(startsSentence);
      }
      startsSentence = !isRow;
    }
    const ColumnChoice choice = chooseColumns(sample, request_, reader_.name());
    header_.delimiter = delimiter;
    names_.resize(sample.width);
    names_[choice.token] = "token";
    if (choice.sentence >= 0) names_[choice.sentence] = "sentence";
    if (choice.confidence >= 0) names_[choice.confidence] = "probability";
    for (const int column : choice.tags)
      names_[column] =
          column == choice.tags.back() && request_.columns != ReadRequest::Columns::Tags ? "predicted" : "tag";
    byContent_ = choice.describe();
  }

  /// As many as the header has.
  Cells cellsOf(std::string_view line) {
    CsvRecord record = parseRecord(line, header_.delimiter, isSpaced_);
    const std::size_t width = names_.size();
    const Place place = reader_.place();
    if (record.open || !record.wellQuoted || (record.cells.size() != width && header_.delimiter == '\t')) {
      // Tables that programs write often leave the token " as it is.
      const std::vector<std::string_view> plain = splitAt(line, header_.delimiter);
      if (plain.size() == width && std::ranges::find(plain, "\"") != plain.end()) return {plain.begin(), plain.end()};
      const std::string first(line);
      if (record.open) record = withFollowingLines(first);
      if (record.open || !record.wellQuoted)
        throw InputError(place,
                         fmt::format("found a stray quote in {}; within quotes, write it twice", inQuotes(first)));
    }
    while (record.cells.size() > width && trimBlanks(record.cells.back()).empty()) record.cells.pop_back();
    if (record.cells.size() > width)
      throw InputError(
          place,
          fmt::format("found {} cells, but the header has {}; put quotes around a token that holds the separator",
                      record.cells.size(), width));
    record.cells.resize(width);
    return std::move(record.cells);
  }

  CsvRecord withFollowingLines(std::string text) {
    const int first = reader_.lineNumber();
    text += reader_.lineEnd();
    for (std::string_view line; text.size() < LineReader::kLongestRecord && reader_.next(line);
         text += reader_.lineEnd()) {
      text += line;
      // Only an odd number of quotes can close the last cell, which saves parsing it again for each line.
      if (std::ranges::count(line, '"') % 2 == 1) return parseRecord(text, header_.delimiter, isSpaced_);
    }
    throw InputError({reader_.name(), first}, "a quote opens here, and is never closed");
  }

  LineReader& reader_;
  ReadRequest request_;
  CsvHeader header_;
  Cells names_;
  bool isSpaced_ = false;
  int titles_ = 0;
  std::string byContent_;  ///< Which column is what, where there is no header.
};

}  // namespace

Format csvFormat() {
  return {"csv",
          [](const LineSample& sample, const ReadRequest& request) {
            return findHeader(sample, request.options) || delimiterWithoutHeader(sample, request.options);
          },
          [](LineReader& reader, const ReadRequest& request) { return CsvReader(reader, request).read(); },
          Format::Unit::Line, looksLikeTable};
}

}  // namespace tagscope
