#include <algorithm>
#include <utility>

#include "report/result_tables.h"
#include "ui/charts/charts.h"
#include "ui/charts/plot.h"
#include "ui/text.h"

namespace tagscope::ui {
namespace {

struct GainBar {
  const SystemResults* system;
  std::string corpus;
  double row;
  Cell cell;
};

/// Where the bars, the corpora's names and the groups' headings go, in rows from the top.
struct GainRows {
  explicit GainRows(const std::vector<Overview>& groups) {
    for (const Overview& group : groups) {
      if (std::ranges::all_of(group.systems, [](const SystemResults& each) { return each.gains.empty(); })) continue;
      if (groups.size() > 1)
        headings.push_back({std::exchange(count, count + 1.2), tr("Over ") + qs(group.baseline())});
      for (const std::string& corpus : group.corpora) {
        const double first = count;
        for (const SystemResults& system : group.systems) {
          if (system.gains.contains(corpus)) bars.push_back({&system, corpus, count++, system.gains.at(corpus)});
        }
        if (count == first) continue;
        corpora.push_back({(first + count - 1) / 2, qs(corpus)});
        count += count - first > 1 || groups.size() == 1 ? 0.7 : 0.2;
      }
      count += 0.3;
    }
  }

  std::vector<GainBar> bars;
  std::vector<Axis::Tick> corpora;
  std::vector<Axis::Tick> headings;
  double count = 0;
};

double drawGainBars(Canvas& canvas, double top, double width, const Overview& overview) {
  constexpr double kHalf = 0.4;
  const double rowHeight = width < kPageWidth && overview.hasGroups() ? 13 : 16;
  const Theme& theme = canvas.theme();
  const std::vector<Overview> groups = overview.groups();
  const GainRows layout(groups);
  const std::vector<GainBar>& bars = layout.bars;
  std::vector<double> values{0};
  for (const GainBar& bar : bars) values.insert(values.end(), {bar.cell.low, bar.cell.high, bar.cell.delta});
  Axis rows{.grid = false};
  rows.ticks = layout.corpora;
  rows.least = layout.count - 1;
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
  const QRectF rect(0, top, right, layout.count * rowHeight + 38);
  Plot plot(canvas, rect,
            Axis::around(values,
                         qformat("Gain in {}{}", describe(overview.task).score,
                                 overview.hasGroups() ? "" : " over " + overview.baseline()),
                         7),
            rows);
  for (const GainBar& bar : bars)
    plot.addBar({0, bar.row - kHalf}, {bar.cell.delta, bar.row + kHalf},
                theme.tint(systemColour(theme, bar.system->number), 0.8));
  plot.drawSeries();
  canvas.line({plot.at(0, 0).x(), plot.area().top()}, {plot.at(0, 0).x(), plot.area().bottom()}, theme.muted);

  for (const auto& [row, heading] : layout.headings) {
    const QRectF band(0, plot.at(0, row).y() - rowHeight / 2, right + 52 + namesWidth, rowHeight);
    canvas.box(band.adjusted(0, -1, 0, 0), theme.tint(theme.muted, 0.12), 2);
    canvas.text(band.adjusted(5, 0, 0, -1), kLeft, heading, {11, {}, true});
  }
  for (const GainBar& bar : bars) {
    const QPointF low = plot.at(bar.cell.low, bar.row), high = plot.at(bar.cell.high, bar.row), cap(0, 2.5);
    const std::string& name = bar.system->name;
    canvas.line(low, high, theme.text);
    for (const QPointF end : {low, high}) canvas.line(end - cap, end + cap, theme.text);
    const bool starred = bar.cell.significant();
    canvas.label({right + (starred ? 45 : 40), low.y()}, kRight, gainLabel(bar.cell.delta, 2) + (starred ? "*" : ""),
                 {11, {}, starred});
    if (namesWidth > 0)
      canvas.text({right + 52, low.y() - 8, namesWidth, 16}, kLeft, qs(name),
                  {11, systemColour(theme, bar.system->number)});
    canvas.hotspot({plot.area().left(), low.y() - rowHeight / 2, plot.area().width(), rowHeight}, [&] {
      return qformat("{} on {}\nGain {}\nq = {:.3f}", name, bar.corpus, bar.cell.starredText(), bar.cell.q);
    });
  }
  return rect.bottom();
}

}  // namespace

Figure draw(const Result<"gains">& result) {
  const Overview& overview = result.value;
  const Table& table = result.table;
  const QString title = qs(table.title);
  if (table.rows.empty())
    return explanation(
        title, tr("No other system has runs on a corpus where the baseline has. Train or import one to see its gain."));
  const auto body = [overview](Canvas& canvas, double top, double width) {
    return drawGainBars(canvas, top, width, overview);
  };
  return {title,
          qs("Whiskers are 95% intervals. A star is that of the system's own comparison (q < 0.05). " +
             join(overview.method, " ")),
          body, 820};
}

}  // namespace tagscope::ui
