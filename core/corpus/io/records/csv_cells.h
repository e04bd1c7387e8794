#pragma once

// The lines of a table, as its detector and its reader both see them.

#include <string>
#include <string_view>
#include <vector>

namespace tagscope {

using Cells = std::vector<std::string>;

struct CsvRecord {
  Cells cells;
  bool open = false;       ///< The last cell's quote has not been closed.
  bool wellQuoted = true;  ///< Nothing follows a closing quote within its cell.
};

/// If the table `isSpaced`, a space after the delimiter belongs to that.
CsvRecord parseRecord(std::string_view text, char delimiter, bool isSpaced = false);
Cells trimmedCells(std::string_view line, char delimiter);
bool isComment(std::string_view line);
/// A header's cells, each with a name of its own.
Cells namesInHeader(std::string_view line, char delimiter);

}  // namespace tagscope
