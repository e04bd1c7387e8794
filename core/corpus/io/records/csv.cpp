// CSV and TSV as a source of records.

#include <fmt/format.h>

#include <algorithm>

#include "base/strings.h"
#include "corpus/io/proposal/table_layout.h"
#include "corpus/io/records/csv_cells.h"
#include "corpus/io/records/records.h"

namespace tagscope {

namespace {

class CsvReader {
 public:
  CsvReader(LineReader& reader, ReadRequest& request) : reader_(reader), request_(request), layout_(request.layout) {}

  TaggedRows read() {
    readHeader();
    RecordReader records(reader_.name(), request_);
    JsonValue record = JsonValue::object();
    const auto values = mapped<std::string*>(
        names_, [&](const std::string& name) { return (record[name] = "").get_ptr<std::string*>(); });
    std::vector<Place> comments;
    for (std::string_view line; reader_.next(line);) {
      const int number = reader_.lineNumber();
      if (isComment(line) && parseRecord(line, delimiter_).cells.size() == 1) {
        comments.push_back({reader_.name(), number});
        continue;
      }
      Cells cells = cellsOf(line);
      if (std::ranges::all_of(cells, [](const std::string& cell) { return trimBlanks(cell).empty(); })) {
        records.add(trimBlanks(line).empty() && line.find(delimiter_) == std::string::npos && names_.size() > 1
                        ? JsonValue()
                        : JsonValue::object(),
                    number);
      } else if (!std::ranges::equal(cells, header_, {}, trimBlanks)) {  // Files that were joined repeat their header.
        for (std::size_t i = 0; i < cells.size(); ++i) *values[i] = std::move(cells[i]);
        records.add(record, number);
      }
    }
    TaggedRows rows = records.finish(fmt::format("a table separated by {}s", nameOf(*layout_.separator)));
    if (!*layout_.hasHeader) rows.description = "a table with no header, " + describeColumns(request_);
    if (*layout_.titleRows > 0) rows.description += fmt::format(", below {}", counted(*layout_.titleRows, "title row"));
    for (const Place& place : comments) rows.count(place, "line", TaggedRows::kWasComment);
    return rows;
  }

 private:
  void readHeader() {
    std::string_view line;
    for (int row = 0; row < *layout_.titleRows + (*layout_.hasHeader ? 1 : 0); ++row) reader_.next(line);
    if (*layout_.hasHeader) header_ = trimmedCells(line, delimiter_);
    names_ = *layout_.hasHeader ? namesInHeader(line, delimiter_) : columnNames(*layout_.columns);
    for (auto& [name, given] : request_.options.attributeColumns) {
      const int column = parseNumber<int>(given).value_or(0);
      if (column > std::ssize(names_))
        reader_.fail(
            fmt::format("found {}, but column {} was asked for", counted(std::ssize(names_), "field"), column));
      if (column > 0) given = names_[column - 1];
    }
  }

  /// As many as the header has.
  Cells cellsOf(std::string_view line) {
    CsvRecord record = parseRecord(line, delimiter_, *layout_.isSpaced);
    const std::size_t width = names_.size();
    const Place place = reader_.place();
    if (record.open || !record.wellQuoted || (record.cells.size() != width && delimiter_ == '\t')) {
      // Tables that programs write often leave the token " as it is.
      const std::vector<std::string_view> plain = splitAt(line, delimiter_);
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
      if (std::ranges::count(line, '"') % 2 == 1) return parseRecord(text, delimiter_, *layout_.isSpaced);
    }
    throw InputError({reader_.name(), first}, "a quote opens here, and is never closed");
  }

  LineReader& reader_;
  ReadRequest& request_;
  const Layout& layout_;
  char delimiter_ = characterOf(*layout_.separator);
  Cells header_;
  Cells names_;
};

}  // namespace

Format csvFormat() {
  return {.name = "csv",
          .recognises = mayBeTable,
          .propose = proposeTableLayout,
          .read = [](LineReader& reader, ReadRequest& request) { return CsvReader(reader, request).read(); },
          .hasColumns = true,
          .isNoProse = looksLikeTable};
}

}  // namespace tagscope
