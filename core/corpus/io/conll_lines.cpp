#include "corpus/io/conll_lines.h"

#include <algorithm>

#include "base/strings.h"
#include "corpus/io/markup.h"
#include "corpus/io/tagged_rows.h"

namespace tagscope {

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

bool fitToLayout(std::string_view line, const Layout& layout, Fields& fields) {
  const auto width = static_cast<std::size_t>(*layout.columns);
  if (*layout.blankIsOutside && fields.size() + 1 == width) fields.emplace_back("O");
  if (*layout.blankIsOutside && fields.size() == width) return true;
  if (*layout.separator != Separator::Tab || (fields.size() == width && line.find(' ') == std::string_view::npos))
    return fields.size() == width;
  Fields parts = splitAtTabs(line);
  if (parts.size() > width) std::erase(parts, "");
  const bool typedWithSpaces = parts.size() == 1 && fields.size() == width;
  if (!typedWithSpaces) fields = std::move(parts);
  return fields.size() == width;
}

}  // namespace tagscope
