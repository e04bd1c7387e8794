#include "corpus/io/records/csv_cells.h"

#include <algorithm>

#include "base/strings.h"
#include "corpus/io/layout/layout.h"

namespace tagscope {

CsvRecord parseRecord(std::string_view text, char delimiter, bool isSpaced) {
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

Cells namesInHeader(std::string_view line, char delimiter) {
  Cells names = trimmedCells(line, delimiter);
  for (auto name = names.begin(); name != names.end(); ++name) {
    if (name->empty()) *name = columnName(static_cast<int>(name - names.begin()) + 1);
    while (std::find(names.begin(), name, *name) != name) *name += '_';
  }
  return names;
}

}  // namespace tagscope
