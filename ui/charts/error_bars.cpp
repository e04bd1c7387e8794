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
Exhibit barsOf(const SystemErrors& errors, const char* name, Table table, const QString& caption,
               const std::function<BarRow(const Table::Row&)>& rowOf) {
  constexpr std::size_t kMostBars = 15;
  if (table.rows.empty()) return {name, explanation(qs(table.title), tr("There are none.")), table};
  const auto rows = mapped<BarRow>(std::span(table.rows).first(std::min(kMostBars, table.rows.size())), rowOf);
  const auto body = [rows, number = errors.systemNumber](Canvas& canvas, double top, double width) {
    return drawBarRows(
        canvas, top, width, rows,
        canvas.theme().tint(number == 0 ? canvas.theme().accent : systemColour(canvas.theme(), number), 0.55));
  };
  return {name, {qs(table.title), (caption + " " + qs(table.note)).trimmed(), body, 620, 280}, std::move(table)};
}

BarRow countOf(const Table::Row& row) { return {qs(row[0].text), row[1].value.value_or(0), qs(row[1].text)}; }

}  // namespace

Exhibit errorKindBars(const SystemErrors& errors) {
  return barsOf(
      errors, "errors", errorKindsTable(errors),
      qformat("Each bar is the {} that fixing one kind alone would win. Its errors are counted in parentheses.",
              describe(errors.profile().task()).score),
      [](const Table::Row& row) {
        return BarRow{qs(row[0].text), row[2].value.value_or(0), qformat("{} ({})", row[2].text, row[1].text)};
      });
}

Exhibit errorLabelBars(const SystemErrors& errors) {
  return barsOf(errors, "error-labels", errorLabelsTable(errors),
                tr("Each bar is a number of errors, with the label's F1 beside it."), [](const Table::Row& row) {
                  return BarRow{qs(row[0].text), row[1].value.value_or(0),
                                qformat("{} (F1 {})", row[1].text, row[4].text)};
                });
}

Exhibit errorStringBars(const SystemErrors& errors) {
  return barsOf(errors, "error-strings", errorStringsTable(errors), tr("Each bar is a number of errors."), countOf);
}

Exhibit errorDocumentBars(const SystemErrors& errors) {
  return barsOf(errors, "error-documents", errorDocumentsTable(errors), tr("Each bar is a number of errors."),
                [](const Table::Row& row) {
                  return BarRow{qformat("Document {}", row[0].text), row[1].value.value_or(0),
                                qformat("{} in {} gold", row[1].text, row[2].text)};
                });
}

Exhibit errorBucketBars(const SystemErrors& errors) {
  Exhibit exhibit = barsOf(errors, "error-buckets", errorBucketsTable(errors), {}, [](const Table::Row& row) {
    return BarRow{qs(row[0].text), row[1].value.value_or(0), qformat("{} ({})", row[1].text, row[4].text),
                  std::pair(row[2].value.value_or(0), row[3].value.value_or(0))};
  });
  exhibit.figure.caption =
      qformat("Each bar is the {} in a bucket, and its line a 95% interval. Gold units are counted in parentheses.",
              describe(errors.profile().task()).score);
  return exhibit;
}

}  // namespace tagscope::ui
