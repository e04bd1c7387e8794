#include "corpus/io/proposal/table_layout.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/strings.h"
#include "corpus/io/proposal/roles.h"
#include "corpus/io/records/csv_cells.h"

namespace tagscope {

namespace {

/// Where a table starts, and how its lines are split.
struct Dialect {
  Separator separator = Separator::Comma;
  int titleRows = 0;
  bool hasHeader = false;
  bool hasKnownNames = false;
};

std::vector<Separator> separatorsToTry(const Layout& layout, std::vector<Separator> usual) {
  return layout.separator.isOpen() ? std::move(usual) : std::vector{*layout.separator};
}

/// Title rows may stand above it. If the format was asked for, a first line of any names will do.
std::optional<Dialect> dialectWithHeader(const LineSample& sample, const Layout& layout) {
  using enum Separator;
  const int first = *layout.titleRows, last = layout.titleRows.isOpen() ? kMostTitleRows : first;
  std::optional<Dialect> widestFirst;
  std::size_t widest = 1;
  for (int line = first; line <= last && line < std::ssize(sample); ++line) {
    if (isComment(sample[line])) continue;
    for (const Separator separator : separatorsToTry(layout, {Tab, Comma, Semicolon, Bar})) {
      const Cells names = trimmedCells(sample[line], characterOf(separator));
      if (names.size() < 2 || separator == Space) continue;
      const Dialect dialect{separator, line, true, couldBeHeader(names, layout)};
      // Between tabs or bars, "text" could be a token beside its tag.
      const bool namesText = line == 0 && separator == Comma && sample[0].find(' ') == std::string::npos &&
                             !bestNamed(names, kTokenNames).empty();
      if (namesText || dialect.hasKnownNames) return dialect;
      if (line == first && names.size() > widest) std::tie(widestFirst, widest) = std::pair(dialect, names.size());
    }
  }
  return layout.format.isOpen() ? std::nullopt : widestFirst;
}

/// As the CoNLL row "Ann B-name,B-forename" does before its comma.
bool endsInTag(std::string_view text) {
  const std::size_t blank = text.rfind(' ');
  return blank != std::string::npos && text.find_first_of(",;") > blank && parseTag(text.substr(blank + 1));
}

Cells filledCells(std::string_view line, Separator separator) {
  Cells cells = trimmedCells(line, characterOf(separator));
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

/// It shows by the span tags in its last cells. Tabs are left to the reader of CoNLL columns.
std::optional<Dialect> dialectWithoutHeader(const LineSample& sample, const Layout& layout) {
  constexpr double kFewestTagged = 0.8;
  for (const Separator separator : separatorsToTry(layout, {Separator::Comma, Separator::Semicolon})) {
    Dialect dialect{separator};
    Tally tagged;
    int titles = 0;
    for (auto line = sample.begin(); line != sample.end() && titles <= kMostTitleRows && separator != Separator::Space;
         ++line) {
      const Cells cells = filledCells(*line, separator);
      const bool isRow = cells.size() > 1 && line->find('\t') == std::string::npos && parseTag(cells.back()) &&
                         !endsInTag(std::string_view(*line).substr(0, line->rfind(characterOf(separator))));
      dialect.titleRows += !isRow && tagged.all == 0 ? 1 : 0;
      if (!isRow && (cells.empty() || isComment(*line))) continue;
      isRow || tagged.all > 0 ? tagged.add(isRow) : void(++titles);
    }
    if (tagged.share() > kFewestTagged && tagged.fitting > titles) return dialect;
  }
  return std::nullopt;
}

bool couldNameColumn(const std::string& cell) {
  constexpr std::ptrdiff_t kMostSpaces = 2;
  return !cell.empty() && std::ranges::count(cell, ' ') <= kMostSpaces && !cell.ends_with('.') &&
         !parseNumber<double>(cell);
}

/// Texts to tag may stand under any names, so their header is the first row that is as wide as the table.
std::optional<Dialect> dialectOfTexts(const LineSample& sample, const Layout& layout) {
  using enum Separator;
  for (const Separator separator : separatorsToTry(layout, {Tab, Comma, Semicolon, Bar})) {
    const auto isWide = [&](const std::string& line) { return filledCells(line, separator).size() > 1; };
    const auto header = std::ranges::find_if(sample, isWide);
    if (header == sample.end() || header - sample.begin() > kMostTitleRows) continue;
    const Cells names = filledCells(*header, separator);
    const auto fits = [&](const std::string& line) {
      return line.empty() || line.find('"') != std::string::npos ||
             line.find(characterOf(separator)) != std::string::npos;
    };
    // pandas leaves its index without a name.
    if (std::all_of(names.begin() + 1, names.end(), couldNameColumn) &&
        (names[0].empty() || couldNameColumn(names[0])) &&
        2 * std::count_if(header + 1, sample.end(), fits) > sample.end() - header - 1)
      return Dialect{separator, static_cast<int>(header - sample.begin()), true};
  }
  const bool isOneName = sample.front().find_first_of("\t,;| ") == std::string::npos && couldNameColumn(sample.front());
  return isOneName ? std::optional(Dialect{Comma, 0, true}) : std::nullopt;
}

std::optional<Dialect> dialectOf(const LineSample& sample, const Layout& layout) {
  const bool mayHaveHeader = layout.hasHeader.isOpen() || *layout.hasHeader;
  const std::optional<Dialect> headed = mayHaveHeader ? dialectWithHeader(sample, layout) : std::nullopt;
  const bool namesField = !layout.tags->empty() && columnOf(*layout.tags) == 0;
  if (*layout.hasHeader || (headed && (headed->hasKnownNames || namesField))) return headed;
  const std::optional<Dialect> plain = dialectWithoutHeader(sample, layout);
  return plain ? plain : mayHaveHeader ? headed : Dialect();
}

void proposeRolesOfColumns(const LineSample& lines, ReadRequest& request) {
  Layout& layout = request.layout;
  layout.columns.propose(
      std::max(1, static_cast<int>(filledCells(lines[*layout.titleRows], *layout.separator).size())));
  numberColumns(request, *layout.columns);
  FieldSample sample(*layout.columns, {});
  for (auto line = lines.begin() + *layout.titleRows; line != lines.end(); ++line) {
    const Cells cells = filledCells(*line, *layout.separator);
    std::ssize(cells) == *layout.columns ? sample.addRow(std::vector<std::string_view>(cells.begin(), cells.end()))
                                         : sample.endSentence();
  }

  if (!sample.sentenceStarts().empty()) proposeRoles(sample, request);
  layout.row.propose(RowKind::Token);
}

/// Gives those that the user named by their numbers the header's names.
void nameColumns(const Cells& names, Layout& layout) {
  for (Choice<std::string>* role :
       {&layout.text, &layout.tokens, &layout.tags, &layout.gold, &layout.sentence, &layout.document}) {
    const int column = columnOf(**role);
    if (column == 0 || std::ranges::count(names, **role) > 0) continue;
    if (column > std::ssize(names))
      throw InputError(fmt::format("found {}, but {} was asked for", counted(std::ssize(names), "field"), **role));
    *role = names[column - 1];
  }
}

}  // namespace

bool mayBeTable(const LineSample& sample, const ReadRequest& request) {
  return dialectWithHeader(sample, request.layout) || dialectWithoutHeader(sample, request.layout);
}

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

void proposeTableLayout(LineReader& reader, ReadRequest& request) {
  Layout& layout = request.layout;
  const LineSample& sample = reader.sample();
  const bool isOfTexts =
      request.takeText && *layout.row == RowKind::Standoff && layout.titleRows.isOpen() && !sample.empty();
  const std::optional<Dialect> dialect = isOfTexts ? dialectOfTexts(sample, layout) : dialectOf(sample, layout);
  if (!dialect && isOfTexts)
    throw InputError({reader.name(), 1}, "found no header, but expected a line that names the columns",
                     {{"add one, or to tag all its characters as prose, use", "format", "text"}});
  if (!dialect)
    throw InputError({reader.name(), *layout.titleRows + 1},
                     "found no header, but expected one such as sentence,word,tag");
  layout.separator.propose(dialect->separator);
  layout.titleRows.propose(dialect->titleRows);
  layout.hasHeader.propose(dialect->hasHeader);
  if (*layout.titleRows >= std::ssize(sample)) throw InputError({reader.name()}, "has no lines below its title-rows");
  const std::string& first = sample[*layout.titleRows];
  const char delimiter = characterOf(*layout.separator);
  layout.isSpaced.propose(*layout.hasHeader && first.find(std::string{delimiter, ' '}) != std::string::npos);
  atPlace({reader.name(), *layout.titleRows + 1}, [&] {
    *layout.hasHeader ? nameColumns(namesInHeader(first, delimiter), layout) : proposeRolesOfColumns(sample, request);
  });
}

}  // namespace tagscope
