#include "report/why_tables.h"
#include "ui/charts/charts.h"
#include "ui/charts/plot.h"
#include "ui/text.h"

namespace tagscope::ui {
namespace {

void drawSources(Canvas& canvas, const QRectF& rect, const ChangeSources& sources, const QColor& colour, double most) {
  constexpr double kHalf = 0.34;
  const QStringList names{tr("Not context"), tr("1 away"), tr("2–3 away"), tr("4–10 away"), tr("Further")};
  Axis counts = Axis::around(std::array{0.0, most * 1.15}, tr("Spans"), 4, 1);
  counts.least = 0;
  Plot plot(canvas, rect, counts, Axis::categories(names).downwards());
  const Theme& theme = canvas.theme();
  std::vector<int> totals{sources.count - sources.byContext};
  plot.addBar({0, -kHalf}, {1.0 * totals[0], kHalf}, theme.tint(theme.muted, 0.55));
  for (int i = 1; i < names.size(); ++i) {
    const double same = sources.sameWordsByDistance[i - 1];
    plot.addBar({same, i - kHalf}, {1.0 * totals.emplace_back(sources.byDistance[i - 1]), i + kHalf},
                theme.tint(colour, 0.35));
    plot.addBar({0, i - kHalf}, {same, i + kHalf}, colour);
  }
  plot.drawSeries();
  for (int i = 0; i < names.size(); ++i)
    canvas.label(plot.at(totals[i], i) + QPointF(5, 0), kLeft, qs(withCommas(totals[i])), {11});
}

}  // namespace

Figure draw(const Result<"sources">& result) {
  const ExplainedGain& gain = result.value;
  const Table& table = result.table;
  const std::array sides{gain.fixed, gain.broken};
  int most = 1;
  QStringList headings;
  for (const ChangeSources& side : sides) {
    most = std::max({most, side.count - side.byContext, std::ranges::max(side.byDistance)});
    headings << qformat("{} {}: {} from before, {} from after", withCommas(side.count),
                        headings.isEmpty() ? "fixed" : "broken", side.before, side.after);
  }
  const auto body = [sides, most, headings](Canvas& canvas, double top, double width) {
    const Theme& theme = canvas.theme();
    top = canvas.legend(top, width,
                        {{tr("That sentence repeats a word of the span"), theme.gain},
                         {tr("It does not"), theme.tint(theme.gain, 0.35)}});
    return canvas.panels(top, width, headings, {280, 170},
                         [&](int i, const QRectF& rect) { drawSources(canvas, rect, sides[i], theme.gain, most); });
  };
  return {qs(table.title),
          tr("Each span counts under the distance, in sentences, of the sentence with the strongest effect on it. ") +
              qs(table.note),
          body, 760, 280};
}

}  // namespace tagscope::ui
