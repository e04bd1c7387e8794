#include "report/result_tables.h"
#include "ui/charts/charts.h"
#include "ui/charts/plot.h"
#include "ui/text.h"

namespace tagscope::ui {
namespace {

struct GainBar {
  int system;
  std::string corpus;
  double row;
  Cell cell;
};

double drawGainBars(Canvas& canvas, double top, double width, const Overview& overview) {
  constexpr double kRowHeight = 16, kHalf = 0.4;
  const Theme& theme = canvas.theme();
  std::vector<GainBar> bars;
  std::vector<double> values{0};
  Axis rows{.grid = false};
  double row = 0;
  for (const std::string& corpus : overview.corpora) {
    const double first = row;
    for (int i = 1; i < std::ssize(overview.systems); ++i) {
      if (!overview.systems[i].gains.contains(corpus)) continue;
      const Cell& cell = bars.emplace_back(i, corpus, row++, overview.systems[i].gains.at(corpus)).cell;
      values.insert(values.end(), {cell.low, cell.high, cell.delta});
    }
    if (row > first) rows.ticks.push_back({(first + row++ - 1) / 2, qs(corpus)});
  }
  rows.least = row - 1;
  rows.most = -1;

  // Where there is room, each bar is named, so that it does not take a legend or colour to tell them apart.
  QStringList names;
  std::vector<LegendEntry> legend;
  for (int i = 1; i < std::ssize(overview.systems); ++i) {
    if (overview.systems[i].gains.empty()) continue;
    names << qs(overview.systems[i].name);
    legend.push_back({names.back(), theme.tint(systemColour(theme, overview.systems[i].number), 0.8)});
  }
  if (width < kNarrow) top = canvas.legend(top, width, legend);
  const double namesWidth = width < kNarrow ? 0 : std::min(widestText(names, 11), 230.0),
               right = std::min(width, 1200.0) - namesWidth - (width < kNarrow ? 47 : 56);
  const QRectF rect(0, top, right, row * kRowHeight + 38);
  Plot plot(canvas, rect,
            Axis::around(values, qformat("Gain in {} over {}", describe(overview.task).score, overview.baseline()), 7),
            rows);
  for (const GainBar& bar : bars)
    plot.addBar({0, bar.row - kHalf}, {bar.cell.delta, bar.row + kHalf},
                theme.tint(systemColour(theme, overview.systems[bar.system].number), 0.8));
  plot.drawSeries();
  canvas.line({plot.at(0, 0).x(), plot.area().top()}, {plot.at(0, 0).x(), plot.area().bottom()}, theme.muted);

  for (const GainBar& bar : bars) {
    const QPointF low = plot.at(bar.cell.low, bar.row), high = plot.at(bar.cell.high, bar.row), cap(0, 2.5);
    const std::string& name = overview.systems[bar.system].name;
    canvas.line(low, high, theme.text);
    for (const QPointF end : {low, high}) canvas.line(end - cap, end + cap, theme.text);
    const bool starred = bar.cell.significant();
    canvas.label({right + (starred ? 45 : 40), low.y()}, kRight, gainLabel(bar.cell.delta, 2) + (starred ? "*" : ""),
                 {11, {}, starred});
    if (namesWidth > 0)
      canvas.text({right + 52, low.y() - 8, namesWidth, 16}, kLeft, qs(name),
                  {11, systemColour(theme, overview.systems[bar.system].number)});
    canvas.hotspot({plot.area().left(), low.y() - kRowHeight / 2, plot.area().width(), kRowHeight}, [&] {
      return qformat("{} on {}\nGain {}\nq = {:.3f}", name, bar.corpus, bar.cell.starredText(), bar.cell.q);
    });
  }
  return rect.bottom();
}

}  // namespace

Figure draw(const Result<"gains">& result) {
  const Overview& overview = result.value;
  const QString title = tr("Gain over ") + qs(overview.baseline());
  const Table& table = result.table;
  if (table.rows.empty())
    return explanation(
        title, tr("No other system has runs on a corpus where the baseline has. Train or import one to see its gain."));
  const auto body = [overview](Canvas& canvas, double top, double width) {
    return drawGainBars(canvas, top, width, overview);
  };
  return {title,
          qs("Whiskers are 95% intervals. A star is that of the system's own comparison (q < 0.05).  " +
             join(overview.method, " ")),
          body, 820};
}

}  // namespace tagscope::ui
