#include <algorithm>

#include "report/error_tables.h"
#include "ui/charts/charts.h"
#include "ui/text.h"

namespace tagscope::ui {
namespace {

struct BarRow {
  QString name;
  double value = 0;
  QString label;
  std::optional<std::pair<double, double>> interval;
};

/// Each row has the key {its number}.
double drawBarRows(Canvas& canvas, double top, double width, const std::vector<BarRow>& rows, const QColor& colour) {
  constexpr double kRow = 24;
  QStringList names, labels;
  double most = 1e-9;
  for (const BarRow& row : rows) {
    names << row.name;
    labels << row.label;
    most = std::max(most, row.interval ? row.interval->second : row.value);
  }
  width = std::min(width, 760.0);
  const double left = std::min(widestText(names, 11) + 12, 0.52 * width),
               right = std::min(widestText(labels, 11) + 10, 0.34 * width);
  const auto xOf = [&](double value) { return left + (width - left - right) * value / most; };
  for (int i = 0; const BarRow& row : rows) {
    canvas.foldedText({0, top, left - 8, kRow}, kRight, row.name, {11});
    canvas.box({left, top + 4, std::max(xOf(row.value) - left, 0.5), kRow - 8}, colour, 2);
    const double middle = top + kRow / 2, end = xOf(row.interval ? row.interval->second : row.value);
    if (row.interval) canvas.line({xOf(row.interval->first), middle}, {end, middle}, QPen(canvas.theme().text, 1.2));
    canvas.text({end + 6, top, width - end - 6, kRow}, kLeft, row.label, {11});
    canvas.hotspot({0, top + 1, width - 2, kRow - 2}, [&] { return row.name + "\n" + row.label; },
                   {QString::number(i++)});
    top += kRow;
  }
  return top;
}

/// Of the table's first rows.
Figure barsOf(const SystemErrors& errors, const Table& table, const QString& caption,
              const std::function<BarRow(const Table::Row&)>& rowOf) {
  constexpr std::size_t kMostBars = 15;
  if (table.rows.empty()) return explanation(qs(table.title), tr("The system has no errors to list here."));
  const auto rows = mapped<BarRow>(std::span(table.rows).first(std::min(kMostBars, table.rows.size())), rowOf);
  const auto body = [rows, number = errors.systemNumber](Canvas& canvas, double top, double width) {
    return drawBarRows(
        canvas, top, width, rows,
        canvas.theme().tint(number == 0 ? canvas.theme().accent : systemColour(canvas.theme(), number), 0.55));
  };
  return {qs(table.title), (caption + " " + qs(table.note)).trimmed(), body, 620, 280};
}

/// Named by the row's first entry. `label` has {} for the bar's own figure, and then for the one beside it.
BarRow barOf(const Table& table, const Table::Row& row, std::string_view column, const char* label = "{}",
             std::string_view beside = "Errors") {
  const Table::Entry& bar = table.at(row, column);
  return {qs(row.front().text), bar.value.value_or(0),
          qs(fmt::format(fmt::runtime(label), bar.text, table.at(row, beside).text))};
}

}  // namespace

Figure draw(const Result<"errors">& result) {
  const std::string& score = describe(result.value.profile().task()).score;
  return barsOf(
      result.value, result.table,
      qformat("Each bar is the {} that fixing one kind alone would win. Its errors are counted in parentheses.", score),
      [&](const Table::Row& row) { return barOf(result.table, row, capitalised(score) + " if fixed", "{} ({})"); });
}

Figure draw(const Result<"error-labels">& result) {
  return barsOf(result.value, result.table, tr("Each bar is a number of errors, with the label's F1 beside it."),
                [&](const Table::Row& row) { return barOf(result.table, row, "Errors", "{} (F1 {})", "F1"); });
}

Figure draw(const Result<"error-strings">& result) {
  return barsOf(result.value, result.table, tr("Each bar is a number of errors."),
                [&](const Table::Row& row) { return barOf(result.table, row, "Errors"); });
}

Figure draw(const Result<"error-documents">& result) {
  const std::string gold = "Gold " + describe(result.value.profile().task()).unit + "s";
  return barsOf(result.value, result.table, tr("Each bar is a number of errors."), [&](const Table::Row& row) {
    BarRow bar = barOf(result.table, row, "Errors", "{} in {} gold", gold);
    bar.name.prepend(tr("Document "));
    return bar;
  });
}

Figure draw(const Result<"error-buckets">& result) {
  const Table& table = result.table;
  const std::string& score = describe(result.value.profile().task()).score;
  Figure figure = barsOf(result.value, table, {}, [&](const Table::Row& row) {
    BarRow bar = barOf(table, row, capitalised(score), "{} ({})", "Count");
    bar.interval = {table.at(row, "Low").value.value_or(0), table.at(row, "High").value.value_or(0)};
    return bar;
  });
  figure.caption = qformat(
      "Each bar is the {} in a bucket, and its line a 95% interval. Gold units are counted in parentheses.", score);
  return figure;
}

}  // namespace tagscope::ui
