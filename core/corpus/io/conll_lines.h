#pragma once

// The lines of CoNLL columns, as their detector and their reader both see them.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "corpus/io/layout/layout.h"

namespace tagscope {

using Fields = std::vector<std::string_view>;

enum class LineKind : std::uint8_t { Row, Empty, DocumentMark, Comment, Markup };

/// Takes the line split at blanks. "# key = value" is a comment, whereas "# # B-NP" and "#tag O" are tokens.
LineKind kindOf(const Fields& words);
Fields splitAtTabs(std::string_view line);
/// Spreadsheets can be told to put quotes around every cell.
bool isAllQuoted(std::string_view line);
std::string withoutCellQuotes(std::string_view line);
/// Takes the line's fields split at blanks, and leaves them split as the layout says. False if they are not as many.
bool fitToLayout(std::string_view line, const Layout& layout, Fields& fields);

}  // namespace tagscope
