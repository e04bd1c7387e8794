#include "report/table.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "base/strings.h"

namespace tagscope {
namespace {

Table::Entry absentNumber() {
  Table::Entry entry("–");
  entry.absent = true;
  return entry;
}

std::string replaceCharacters(std::string_view text, const std::map<std::string_view, std::string_view>& replacements) {
  std::string out;
  for (const std::string_view character : characters(text)) {
    const auto found = replacements.find(character);
    out += found == replacements.end() ? character : found->second;
  }
  return out;
}

std::string csvField(const Table::Entry& entry) {
  if (entry.value) return fmt::format("{}", *entry.value);
  return entry.absent ? "" : csvCell(entry.text);
}

/// The header and then each row, with every entry passed through `convert(entry, column)`.
template <class Convert>
std::vector<std::string> linesOf(const Table& table, std::string_view separator, Convert convert) {
  std::vector<std::string> lines;
  const auto add = [&](const Table::Row& row) {
    std::vector<std::string> fields(row.size());
    for (std::size_t i = 0; i < row.size(); ++i) fields[i] = convert(row[i], i);
    lines.push_back(join(fields, separator));
  };
  add({table.header.begin(), table.header.end()});
  std::ranges::for_each(table.rows, add);
  return lines;
}

std::vector<bool> numericColumns(const Table& table) {
  std::vector<bool> numeric(table.header.size());
  for (std::size_t i = 0; i < numeric.size(); ++i) numeric[i] = table.isNumeric(i);
  return numeric;
}

Table withDetailColumns(Table table) {
  for (auto column = std::ssize(table.header) - 1; column >= 0; --column) {
    const auto widest =
        std::ranges::max_element(table.rows, {}, [&](const Table::Row& row) { return row[column].details.size(); });
    const auto details = widest == table.rows.end() ? Table::Entry().details : (*widest)[column].details;
    for (auto i = std::ssize(details) - 1; i >= 0; --i) {
      table.header.insert(table.header.begin() + column + 1, table.header[column] + " " + details[i].first);
      for (Table::Row& row : table.rows) {
        const auto& own = row[column].details;
        row.insert(row.begin() + column + 1,
                   Table::Entry::number(i < std::ssize(own) ? std::optional(own[i].second) : std::nullopt));
      }
    }
  }
  return table;
}

std::string latexOf(const Table::Entry& entry) {
  if (!entry.value) return escapeLatex(entry.text);
  const auto typeset = [](std::string_view numbers) { return replaceCharacters(escapeLatex(numbers), {{"-", "$-$"}}); };
  const std::size_t end = entry.details.empty() ? entry.text.size() : entry.text.find(' ');
  const std::string number = typeset(entry.text.substr(0, end));
  return (entry.bold ? "\\textbf{" + number + "}" : number) +
         (entry.details.empty()
              ? ""
              : "\\,{\\scriptsize " + replaceCharacters(typeset(entry.text.substr(end + 1)), {{" ", "\\,"}}) + "}");
}

/// Of each column in characters, with the space after it. Details are set smaller.
std::vector<int> printedWidths(const Table& table) {
  constexpr int kBetweenColumns = 1;
  std::vector<int> widths(table.header.size());
  linesOf(table, "", [&](const Table::Entry& entry, std::size_t column) {
    widths[column] =
        std::max(widths[column], displayWidth(entry.text) * (entry.details.empty() ? 4 : 3) / 4 + kBetweenColumns);
    return "";
  });
  return widths;
}

/// Whether pdfLaTeX can set it with its default fonts.
bool isInLatexFonts(std::string_view character) {
  constexpr std::string_view kLacking = "ÐðÞþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲųſ", kSigns = "‘’“”—…·×§£€°©";
  const int code = firstCodePoint(character);
  return code < 0x7F || kSigns.find(character) != std::string_view::npos ||
         (code >= 0xC0 && code <= 0x17F && kLacking.find(character) == std::string_view::npos);
}

}  // namespace

Table::Entry Table::Entry::number(std::optional<double> value, int decimals) {
  return value ? Entry(decimal(*value, decimals), *value) : absentNumber();
}

Table::Entry Table::Entry::gain(std::optional<double> value, int decimals) {
  return value ? Entry(signedDecimal(*value, decimals), *value) : absentNumber();
}

Table::Entry Table::Entry::count(std::optional<double> value) {
  if (value && (*value == std::floor(*value) || *value >= 1000)) return {withCommas(std::llround(*value)), *value};
  return number(value, 1);
}

Table::Entry Table::Entry::probability(std::optional<double> value) {
  return value && *value < 0.0005 ? Entry("<0.001", *value) : number(value, 3);
}

const Table::Entry& Table::at(const Row& row, std::string_view column) const {
  return row.at(std::ranges::find(header, column) - header.begin());
}

bool Table::isNumeric(std::size_t column) const {
  return std::ranges::any_of(rows, [&](const Row& row) { return row[column].value || row[column].absent; });
}

void Table::keepColumns(const std::vector<std::string>& names) {
  for (auto column = std::ssize(header) - 1; column >= 0; --column) {
    if (std::ranges::find(names, header[column]) != names.end()) continue;
    header.erase(header.begin() + column);
    for (Row& row : rows) row.erase(row.begin() + column);
  }
}

Table Table::transposed(const std::string& corner) const {
  Table turned{.title = title, .header = {corner}, .note = note, .label = label};
  for (const Row& row : rows) turned.header.push_back(row.front().text);
  for (std::size_t column = 1; column < header.size(); ++column) {
    turned.rows.push_back({header[column]});
    for (const Row& row : rows) turned.rows.back().push_back(row[column]);
  }
  return turned;
}

std::string Table::toText() const {
  std::vector<int> widths(header.size());
  linesOf(*this, "", [&](const Entry& entry, std::size_t column) {
    widths[column] = std::max(widths[column], displayWidth(entry.text));
    return "";
  });
  const std::vector<bool> numeric = numericColumns(*this);
  std::string out = title.empty() ? "" : title + "\n";
  const auto pad = [&](const Entry& entry, std::size_t column) {
    const std::string blanks(widths[column] - displayWidth(entry.text), ' ');
    return numeric[column] ? blanks + entry.text : entry.text + blanks;
  };
  for (const std::string& line : linesOf(*this, "  ", pad))
    out += "  " + line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  return note.empty() ? out : out + "  " + note + "\n";
}

std::string withSentences(std::string text, const std::vector<std::string>& sentences) {
  for (const std::string& sentence : sentences) {
    if (text.find(sentence) == std::string::npos) text += (text.empty() ? "" : " ") + sentence;
  }
  return text;
}

void Table::addProvenance(const std::vector<std::string>& notes) {
  note = withSentences(note, notes);
  provenance = join(notes, " ");
}

std::string Table::toCsv() const {
  Table whole = withDetailColumns(*this);
  if (!provenance.empty()) {
    for (Row& row : whole.rows) {
      row.resize(whole.header.size());
      row.emplace_back(provenance);
    }
    whole.header.emplace_back("Provenance");
  }
  return join(linesOf(whole, ",", [](const Entry& entry, std::size_t) { return csvField(entry); }), "\n") + "\n";
}

std::string Table::toLatex() const {
  std::string text = latexEnvironment();
  // XeLaTeX and LuaLaTeX set such a character itself, and pdfLaTeX its number.
  if (text.find("\\unicodechar{") != std::string::npos)
    text.insert(
        text.find('\n') + 1,
        R"(\ifdefined\unicodechar\else\DeclareRobustCommand{\unicodechar}[2]{\ifdefined\Umathchar#1\else{\tiny[U+#2]}\fi}\fi)"
        "\n");
  return text;
}

std::string Table::latexEnvironment() const {
  std::string alignment;
  for (const bool numeric : numericColumns(*this)) alignment += numeric ? 'r' : 'l';
  // Squeezed into one of two columns, a wider table would fall below 7 points. Its first column wraps, or it spans
  // both.
  constexpr int kCharactersInAColumn = 58, kNarrowestName = 12;
  const std::vector<int> widths = printedWidths(*this);
  const int room = kCharactersInAColumn - std::accumulate(widths.begin() + 1, widths.end(), 0);
  const bool wraps = !label.empty() && widths[0] > room && room >= kNarrowestName,
             spansColumns = widths[0] > room && !wraps;
  const std::vector<std::string> lines = linesOf(*this, " & ", [&](const Entry& entry, std::size_t column) {
    if (!wraps || column > 0) return latexOf(entry);
    return fmt::format(R"(\parbox[t]{{{}em}}{{\raggedright\hangindent=1em {}\strut}})", room / 2.0, latexOf(entry));
  });
  const std::string caption =
      escapeLatex(note.empty() ? title : title + ". " + note) + (label.empty() ? "" : "\\label{" + label + "}");

  // A long table is a float for each page: longtable can be neither scaled nor set in two columns.
  constexpr std::size_t kRowsOnAPage = 40;
  const std::size_t pages = std::max<std::size_t>(1, (rows.size() + kRowsOnAPage - 1) / kRowsOnAPage);
  std::string out = "% Needs \\usepackage{booktabs,graphicx}.\n";
  for (std::size_t page = 0; page < pages; ++page) {
    std::string body;
    for (std::size_t row = rows.size() * page / pages; row < rows.size() * (page + 1) / pages; ++row)
      body += lines[row + 1] + " \\\\\n";
    out += fmt::format(R"(\begin{{{0}}}{1}
\centering\small\setlength{{\tabcolsep}}{{4pt}}
{2}
\smallskip
\resizebox{{\ifdim\width>\linewidth\linewidth\else\width\fi}}{{!}}{{%
\begin{{tabular}}{{{3}}}
\toprule
{4} \\
\midrule
{5}\bottomrule
\end{{tabular}}}}
\end{{{0}}}
)",
                       spansColumns ? "table*" : "table", pages > 1 ? "[tp]" : "",
                       page == 0 ? "\\caption{" + caption + "}" : "\\addtocounter{table}{-1}\\caption[]{Continued}",
                       alignment, lines[0], body);
    constexpr std::size_t kMostWaitingFloats = 12;
    if ((page + 1) % kMostWaitingFloats == 0) out += "\\clearpage\n";
  }
  return out;
}

std::string Table::toHtml() const {
  const std::vector<bool> numeric = numericColumns(*this);
  const std::vector<std::string> lines = linesOf(*this, "", [&](const Entry& entry, std::size_t column) {
    return fmt::format("<td{}>{}</td>", numeric[column] ? " class=\"number\"" : "", escapeHtml(entry.text));
  });
  return fmt::format(
      "<table>\n<caption>{}</caption>\n<thead><tr>{}</tr></thead>\n<tbody>\n<tr>{}</tr>\n</tbody>\n</table>\n{}",
      escapeHtml(title), lines[0], join({lines.begin() + 1, lines.end()}, "</tr>\n<tr>"),
      note.empty() ? "" : "<p class=\"note\">" + escapeHtml(note) + "</p>\n");
}

std::string escapeHtml(std::string_view text) {
  static const std::map<std::string_view, std::string_view> entities{
      {"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}};
  return replaceCharacters(text, entities);
}

std::string escapeLatex(std::string_view text) {
  // A row must not start with [ or *, which would be read as part of the line break before it.
  static const std::map<std::string_view, std::string_view> commands{{"\\", "\\textbackslash{}"},
                                                                     {"&", "\\&"},
                                                                     {"%", "\\%"},
                                                                     {"$", "\\$"},
                                                                     {"#", "\\#"},
                                                                     {"_", "\\_"},
                                                                     {"{", "\\{"},
                                                                     {"}", "\\}"},
                                                                     {"~", "\\textasciitilde{}"},
                                                                     {"^", "\\textasciicircum{}"},
                                                                     {"<", "\\textless{}"},
                                                                     {">", "\\textgreater{}"},
                                                                     {"|", "\\textbar{}"},
                                                                     {"[", "{[}"},
                                                                     {"]", "{]}"},
                                                                     {"*", "{*}"},
                                                                     {"–", "--"},
                                                                     {"±", "$\\pm$"},
                                                                     {"≤", "$\\leq$"},
                                                                     {"λ", "$\\lambda$"},
                                                                     {"ρ", "$\\rho$"},
                                                                     {"ζ", "$\\zeta$"},
                                                                     {"≥", "$\\geq$"},
                                                                     {"−", "$-$"},
                                                                     {"′", "$'$"},
                                                                     {"\u00A0", "~"}};
  std::string out;
  for (const std::string_view character : characters(text)) {
    const auto command = commands.find(character);
    out += command != commands.end()                                ? std::string(command->second)
           : firstCodePoint(character) < ' ' || character == "\x7F" ? " "
           : isInLatexFonts(character)
               ? std::string(character)
               : fmt::format("\\unicodechar{{{}}}{{{:04X}}}", character, firstCodePoint(character));
  }
  return out;
}

}  // namespace tagscope
