#include "ui/charts/charts.h"
#include "ui/charts/plot.h"
#include "ui/text.h"

namespace tagscope::ui {

namespace {

double drawLeverBars(Canvas& canvas, double top, double width, const Levers& levers) {
  constexpr double kRowHeight = 52, kHalf = 0.17, kBelowName = 0.16, kValueWidth = 50;
  const Theme& theme = canvas.theme();
  std::vector<double> values{0, 1};
  for (const std::optional<Levers::Gain>& gain : levers.gains) {
    if (gain) values.insert(values.end(), {gain->range.low, gain->range.high});
  }
  const QRectF rect(0, top, std::min(width, 900.0) - kValueWidth, kLevers.size() * kRowHeight + 40);
  Plot plot(canvas, rect,
            Axis::around(values, qformat("Gain in test {}", describe(levers.task).score), width < kNarrow ? 4 : 7),
            {.least = kLevers.size() - 0.5, .most = -0.5, .grid = false});
  for (int row = 0; row < std::ssize(kLevers); ++row) {
    if (const std::optional<Levers::Gain>& gain = levers.gains[row])
      plot.addBar({0, row + kBelowName - kHalf}, {gain->range.delta, row + kBelowName + kHalf},
                  theme.tint(theme.series(row), kLevers[row] == Lever::Data ? 0.4 : 0.8));
  }
  plot.drawSeries();

  for (int row = 0; row < std::ssize(kLevers); ++row) {
    const std::optional<Levers::Gain>& gain = levers.gains[row];
    const QString name = qs(titleOf(kLevers[row]));
    const QRectF line(plot.area().left() + 4, plot.at(0, row - 0.22).y() - 8, width - plot.area().left() - 4, 16);
    const double nameWidth = textWidth(name, 12, true) + 8;
    const QString detail = !gain                         ? tr("not measured yet")
                           : kLevers[row] == Lever::Data ? tr("a forecast")
                                                         : qs(gain->system);
    canvas.box({line.topLeft(), QSizeF(std::min(line.width(), nameWidth + textWidth(detail, 11) + 2), line.height())},
               theme.surface);
    canvas.text(line, kLeft, name, {12, {}, true});
    canvas.foldedText(line.adjusted(nameWidth, -4, 0, 4), kLeft, detail, canvas.muted());
    if (!gain) continue;
    const double y = row + kBelowName;
    const QPointF low = plot.at(gain->range.low, y), high = plot.at(gain->range.high, y), cap(0, 4);
    canvas.line(plot.at(0, y - 1.3 * kHalf), plot.at(0, y + 1.3 * kHalf), theme.muted);
    canvas.line(low, high, theme.text);
    for (const QPointF end : {low, high}) canvas.line(end - cap, end + cap, theme.text);
    canvas.label({rect.right() + 4, low.y()}, kLeft, gainLabel(gain->range.delta, 2) + (gain->isStarred ? "*" : ""),
                 {12, {}, gain->isStarred});
    canvas.hotspot({plot.area().left(), low.y() - 12, plot.area().width(), 24},
                   [&] { return qs(levers.describe(kLevers[row])); });
  }
  return rect.bottom();
}

}  // namespace

Figure draw(const Result<"levers">& result) {
  const Levers& levers = result.value;
  const QString title = qs(result.table.title);
  if (!levers.taggers) return explanation(title, qs(levers.finding()));
  std::string caption = "Whiskers are 95% intervals, and a star is that of the system's own comparison.";
  if (const std::optional<Levers::Gain>& doubled = levers.of(Lever::Data))
    caption += " The forecast is for " + doubled->system + ".";
  if (levers.of(Lever::Encoder)) caption += " The encoder was chosen on dev.";
  return {title, qs(withSentences(caption, levers.notes)),
          [levers](Canvas& canvas, double top, double width) { return drawLeverBars(canvas, top, width, levers); }, 640,
          260};
}

}  // namespace tagscope::ui
