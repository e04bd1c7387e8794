// CSV and TSV, with one token or one sentence a row.

#include <algorithm>

#include "base/strings.h"
#include "corpus/io/columns.h"
#include "corpus/io/list_cell.h"
#include "corpus/io/named_fields.h"

namespace tagscope {
namespace {

using Cells = std::vector<std::string>;

struct CsvRecord {
  Cells cells;
  bool open = false;       ///< The last cell's quote has not been closed.
  bool wellQuoted = true;  ///< Nothing follows a closing quote within its cell.
};

CsvRecord parseRecord(std::string_view text, char delimiter) {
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
    } else if (c == '"' && !closed && trimBlanks(cell).empty()) {
      record.open = true;
    } else {
      record.wellQuoted = record.wellQuoted && (!closed || c == ' ' || c == '\t');
      cell += c;
    }
  }
  for (std::string& cell : record.cells) cell = std::string(trimBlanks(cell));
  return record;
}

struct CsvHeader {
  int line = 0;
  char delimiter = ',';
  Cells names;
};

constexpr std::array<std::pair<char, const char*>, 4> kDelimiters{
    {{'\t', "tab"}, {',', "comma"}, {';', "semicolon"}, {'|', "bar"}}};

constexpr int kMostTitleRows = 20;

/// Title rows may stand above it. If the format was asked for, a first line of any names will do.
std::optional<CsvHeader> findHeader(const LineSample& sample, const ReadOptions& options) {
  std::optional<CsvHeader> widestFirst;
  for (int line = 0; line <= kMostTitleRows && line < std::ssize(sample); ++line) {
    if (sample[line].starts_with("# ")) continue;
    for (const auto& [delimiter, name] : kDelimiters) {
      if (!options.separator.empty() && options.separator != name) continue;
      CsvHeader header{line + 1, delimiter, parseRecord(sample[line], delimiter).cells};
      if (header.names.size() < 2) continue;
      if (NamedFields::plausible(header.names, options)) return header;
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
      Cells cells = parseRecord(line, delimiter).cells;
      while (!cells.empty() && cells.back().empty()) cells.pop_back();
      const std::string_view beforeLast = std::string_view(line).substr(0, line.rfind(delimiter));
      if (cells.size() > 1 && line.find('\t') == std::string::npos && parseTag(cells.back()) &&
          !endsInTag(beforeLast)) {
        ++balance;
        hasRows = true;
      } else if (!cells.empty() && !line.starts_with("# ")) {
        balance -= hasRows ? 4 : 0;
        titles += hasRows ? 0 : 1;
      }
    }
    if (balance > titles && titles <= kMostTitleRows) return delimiter;
  }
  return std::nullopt;
}

class CsvReader {
 public:
  CsvReader(LineReader& reader, const ReadRequest& request) : reader_(reader), request_(request) {}

  TaggedRows read() {
    readHeader();
    for (std::string_view line; reader_.next(line);) {
      if (line.starts_with("# ") && parseRecord(line, header_.delimiter).cells.size() == 1) {
        rows_.count({reader_.name(), reader_.lineNumber()}, "line", "started with \"# \", and counted as a comment");
        continue;
      }
      const Cells cells = cellsOf(line);
      if (std::ranges::all_of(cells, &std::string::empty)) {
        if (sentence_.empty()) rows_.text.endSentence();
      } else if (cells != header_.names) {  // Files that were joined repeat their header.
        const int first = rows_.text.tokenCount();
        readRow(cells);
        addOwnFields(cells, first);
      }
    }
    if (sentence_.empty() && rows_.text.sentenceCount() == 0 && rows_.text.tokenCount() > 0)
      rows_.warnings.push_back(reader_.name() + ": has neither sentence ids nor empty rows, so it is one sentence");
    return std::move(rows_);
  }

 private:
  void readHeader() {
    const LineSample sample = reader_.sample();
    const std::optional<CsvHeader> header = findHeader(sample, request_.options);
    if (const std::optional<char> delimiter = delimiterWithoutHeader(sample, request_.options);
        delimiter && (!header || !NamedFields::plausible(header->names, request_.options)) &&
        request_.options.tagField.empty())
      return chooseByContent(sample, *delimiter);
    if (!header) throw InputError({reader_.name(), 1}, "found no header, but expected one such as sentence,word,tag");
    header_ = *header;
    for (std::string_view line; reader_.lineNumber() < header_.line;) reader_.next(line);
    fields_ = NamedFields::choose(header_.names, request_, reader_);
    if (fields_.sentence < 0) fields_.sentence = repeatingId(sample);
    hasLists_ = holdsLists(sample);
    rows_.layout = fmt::format(
        "a table separated by {}s, {}",
        std::ranges::find(kDelimiters, header_.delimiter, [](const auto& each) { return each.first; })->second,
        fields_.describe(header_.names));
    if (fields_.sentence >= 0) rows_.layout += ", sentences by " + inQuotes(header_.names[fields_.sentence]);
    if (header_.line > 1) rows_.layout += fmt::format(", below {}", counted(header_.line - 1, "title row"));
  }

  void chooseByContent(const LineSample& lines, char delimiter) {
    std::vector<Cells> records;
    for (const std::string& line : lines) {
      Cells& cells = records.emplace_back(parseRecord(line, delimiter).cells);
      while (cells.size() > 1 && cells.back().empty()) cells.pop_back();
    }
    const auto first =
        std::ranges::find_if(records, [](const Cells& cells) { return cells.size() > 1 && parseTag(cells.back()); });
    const auto titles = static_cast<int>(first - records.begin());
    for (std::string_view line; reader_.lineNumber() < titles;) reader_.next(line);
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
    for (int column = 1; column <= sample.width; ++column) header_.names.push_back(fmt::format("column {}", column));
    fields_ = {choice.token, choice.tags, choice.sentence, -1, choice.confidence};
    rows_.layout = "a table with no header, " + choice.describe();
    if (titles > 0) rows_.layout += fmt::format(", below {}", counted(titles, "title row"));
  }

  /// Whether a row is a sentence, with its tags as a list or between spaces.
  bool holdsLists(const LineSample& sample) const {
    const int column = fields_.tags.empty() ? fields_.token : fields_.tags.back();
    return std::any_of(sample.begin() + header_.line, sample.end(), [&](const std::string& line) {
      const Cells cells = parseRecord(line, header_.delimiter).cells;
      if (column >= std::ssize(cells)) return false;
      const std::vector<std::string_view> words = splitAt(cells[column], ' ');
      const auto isTag = [](std::string_view word) { return parseTag(word).has_value(); };
      return parseListCell(cells[column]).value_or(Cells()).size() > 1 ||
             (words.size() > 1 && std::ranges::all_of(words, isTag));
    });
  }

  static Cells itemsOf(const std::string& cell) {
    if (std::optional<Cells> items = parseListCell(cell)) return *std::move(items);
    std::vector<std::string_view> words;
    splitAtBlanks(cell, words);
    return {words.begin(), words.end()};
  }

  /// A column "id" numbers the sentences, and not the rows or the words, if it ever stays the same or is left empty.
  int repeatingId(const LineSample& sample) const {
    const auto id = std::ranges::find(header_.names, "id", [](const std::string& name) { return lowerCase(name); }) -
                    header_.names.begin();
    std::string previous;
    int balance = 0;
    for (std::size_t line = header_.line; line < sample.size(); ++line) {
      const Cells cells = parseRecord(sample[line], header_.delimiter).cells;
      if (id >= std::ssize(cells) || id >= std::ssize(header_.names) || std::ranges::all_of(cells, &std::string::empty))
        continue;
      balance += cells[id].empty() || cells[id] == previous ? 3 : -1;
      previous = cells[id];
    }
    return balance > 0 ? static_cast<int>(id) : -1;
  }

  bool isNeeded(std::ptrdiff_t column) const {
    return column == fields_.token || std::ranges::find(fields_.tags, column) != fields_.tags.end();
  }

  /// As many as the header has.
  Cells cellsOf(std::string_view line) {
    CsvRecord record = parseRecord(line, header_.delimiter);
    const std::size_t width = header_.names.size();
    const bool mayGoOn =
        record.open && header_.delimiter != '\t' && (hasLists_ || !isNeeded(std::ssize(record.cells) - 1));
    if (mayGoOn) {
      record = withFollowingLines(std::string(line));
    } else if (record.open || !record.wellQuoted || (record.cells.size() != width && header_.delimiter == '\t')) {
      // Tables that programs write often leave the token " as it is.
      const std::vector<std::string_view> plain = splitAt(line, header_.delimiter);
      if (plain.size() == width && std::ranges::find(plain, "\"") != plain.end()) return {plain.begin(), plain.end()};
      if (record.open || !record.wellQuoted)
        reader_.fail(fmt::format("found a stray quote in {}; within quotes, write it twice", inQuotes(line)));
    }
    const auto isEmpty = [&](std::size_t column) {
      return column >= record.cells.size() || record.cells[column].empty();
    };
    while (record.cells.size() > width && isEmpty(record.cells.size() - 1)) record.cells.pop_back();
    if (record.cells.size() > width)
      reader_.fail(
          fmt::format("found {} cells, but the header has {}; put quotes around a token that holds the separator",
                      record.cells.size(), width));
    record.cells.resize(width);
    return record.cells;
  }

  CsvRecord withFollowingLines(std::string text) {
    const int first = reader_.lineNumber();
    for (std::string_view line; text.size() < LineReader::kLongestLine && reader_.next(line);) {
      (text += '\n') += line;
      // Only an odd number of quotes can close the cell, which saves parsing it again for each line.
      if (std::ranges::count(line, '"') % 2 == 1) return parseRecord(text, header_.delimiter);
    }
    throw InputError({reader_.name(), first}, "a quote opens here, and is never closed");
  }

  void readRow(const Cells& cells) {
    if (fields_.document >= 0) rows_.enterDocument(cells[fields_.document]);
    if (fields_.sentence >= 0 && !cells[fields_.sentence].empty() && cells[fields_.sentence] != sentence_) {
      sentence_ = cells[fields_.sentence];
      rows_.text.endSentence();
    }
    if (hasLists_) {
      auto columns = mapped<Cells>(fields_.tags, [&](int column) { return itemsOf(cells[column]); });
      return addNamedSentence(rows_, reader_, header_.names, fields_, itemsOf(cells[fields_.token]), columns,
                              request_.options);
    }
    auto tags = mapped<std::string_view>(fields_.tags, [&](int column) { return std::string_view(cells[column]); });
    addNamedToken(rows_, reader_, header_.names, fields_, cells[fields_.token], tags, request_.options);
  }

  void addOwnFields(const Cells& cells, int first) {
    for (int column = 0; column < std::ssize(cells); ++column) {
      if (fields_.leaves(column)) rows_.describeDocument(header_.names[column], cells[column]);
    }
    if (fields_.confidence >= 0)
      addConfidences(rows_, hasLists_ ? itemsOf(cells[fields_.confidence]) : Cells{cells[fields_.confidence]}, first);
    for (const auto& [name, given] : request_.options.attributeColumns) {
      const auto column = parseNumber<std::ptrdiff_t>(given).value_or(std::ranges::find(header_.names, given) -
                                                                      header_.names.begin() + 1);
      if (column < 1 || column > std::ssize(cells)) reader_.fail(unknownName("column", given, header_.names));
      const std::string& cell = cells[column - 1];
      addNamedAttribute(rows_, reader_, name, (hasLists_ ? parseListCell(cell) : std::nullopt).value_or(Cells{cell}),
                        first);
    }
  }

  LineReader& reader_;
  const ReadRequest& request_;
  CsvHeader header_;
  NamedFields fields_;
  bool hasLists_ = false;
  std::string sentence_;
  TaggedRows rows_;
};

}  // namespace

Format csvFormat() {
  return {"csv",
          [](const LineSample& sample, const ReadRequest& request) {
            return findHeader(sample, request.options) || delimiterWithoutHeader(sample, request.options);
          },
          [](LineReader& reader, const ReadRequest& request) { return CsvReader(reader, request).read(); }};
}

}  // namespace tagscope
