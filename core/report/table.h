#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tagscope {

/// A table for people, which can be printed, shown in the window or exported.
struct Table {
  struct Entry {
    Entry(std::string shown = {}) : text(std::move(shown)) {}
    Entry(const char* shown) : text(shown) {}
    Entry(std::string shown, double exact) : text(std::move(shown)), value(exact) {}

    /// An absent number is a dash.
    static Entry number(std::optional<double> value, int decimals = 2);
    static Entry gain(std::optional<double> value, int decimals = 2);
    static Entry count(std::optional<double> value);
    static Entry probability(std::optional<double> value);

    std::string text;
    std::optional<double> value;  ///< Unrounded, for CSV.
    bool absent = false;          ///< Whether the text only stands for a missing number.
    /// Further numbers that the text has after its first space, by name. CSV gives each a column, and LaTeX sets them
    /// small.
    std::vector<std::pair<std::string, double>> details;
    bool bold = false;
  };
  using Row = std::vector<Entry>;

  std::string title;
  std::vector<std::string> header;
  std::vector<Row> rows;
  std::string note;
  std::string label;       ///< For LaTeX's \ref.
  std::string provenance;  ///< A CSV file has no note, so it has this in a last column.

  /// A row's entry in the column of this name, which must be there.
  const Entry& at(const Row& row, std::string_view column) const;
  bool isNumeric(std::size_t column) const;
  void keepRows(std::size_t most) { rows.resize(std::min(rows.size(), most)); }
  /// Its first column becomes the header.
  Table transposed(const std::string& corner) const;
  /// Makes every form of it say where its figures come from.
  void addProvenance(const std::vector<std::string>& notes);
  void keepColumns(const std::vector<std::string>& names);

  std::string toText() const;
  /// Text that a spreadsheet would take for a formula gets an apostrophe before it.
  std::string toCsv() const;
  /// Its first line is a comment that names the packages it needs.
  std::string toLatex() const;
  std::string toHtml() const;

 private:
  std::string latexEnvironment() const;
};

/// With those of the sentences that it lacks.
std::string withSentences(std::string text, const std::vector<std::string>& sentences);

std::string escapeHtml(std::string_view text);
std::string escapeLatex(std::string_view text);

}  // namespace tagscope
