#include "report/result_tables.h"
#include "ui/charts/charts.h"
#include "ui/charts/plot.h"
#include "ui/text.h"

namespace tagscope::ui {
namespace {

double drawHeadroom(Canvas& canvas, double top, double width, const Table& table, const std::string& units,
                    int systemNumber) {
  constexpr double kRowHeight = 30, kHalf = 0.33;
  QStringList names;
  std::vector<double> values{0};
  for (const Table::Row& row : table.rows) {
    names << qs(row.front().text);
    values.push_back(table.at(row, units).value.value_or(0));
  }
  const QRectF rect(0, top, std::min(width, 800.0), kRowHeight * static_cast<double>(names.size()) + 42);
  Axis counts = Axis::around(values, qs("Missed gold " + lowerCase(units)), 5, 1);
  counts.least = 0;
  Plot plot(canvas, rect, counts, Axis::categories(names).downwards());
  const Theme& theme = canvas.theme();
  for (int i = 0; i < names.size(); ++i)
    plot.addBar({0, i - kHalf}, {values[i + 1], i + kHalf},
                i + 1 < names.size() ? theme.tint(systemColour(theme, systemNumber), 0.55) : theme.border);
  plot.drawSeries();
  for (int i = 0; i < names.size(); ++i) {
    const QString label = qformat("{} ({} points)", withCommas(std::llround(values[i + 1])),
                                  decimal(table.at(table.rows[i], "Points of recall").value.value_or(0), 1));
    const QPointF end = plot.at(values[i + 1], i);
    const bool inside = end.x() + 6 + textWidth(label, 11) > rect.right();
    canvas.label(end + QPointF(inside ? -6 : 6, 0), inside ? kRight : kLeft, label, {11});
  }
  return rect.bottom();
}

}  // namespace

Figure draw(const Result<"headroom">& result) {
  const SystemHeadroom& room = result.value;
  const Table& table = result.table;
  const auto body = [table, units = capitalised(describe(room.task).unit) + "s", number = room.systemNumber](
                        Canvas& canvas, double top, double width) {
    return drawHeadroom(canvas, top, width, table, units, number);
  };
  const QString caption =
      qs(table.note) +
      tr(" Each bar but the last counts the misses whose string was found with the right label at most "
         "that far away, so it shows how wide a window must be.");
  return {qs(table.title), caption, body, 680, 480};
}

}  // namespace tagscope::ui
