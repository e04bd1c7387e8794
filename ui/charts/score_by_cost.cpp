#include <algorithm>

#include "ui/charts/charts.h"
#include "ui/charts/plot.h"
#include "ui/text.h"
#include "wording/sizes.h"

namespace tagscope::ui {
namespace {

/// Beside its mark, on the first side where it stays inside the plot and clear of all that is `taken`.
void drawSizeLabel(Canvas& canvas, const Plot& plot, QPointF mark, const QString& text, std::vector<QRectF>& taken) {
  const QSizeF size(textWidth(text, canvas.muted().size) + 2, 15);
  const double half = size.width() / 2;
  std::vector<QRectF> places;
  for (const double gap : {9.0, 24.0, 39.0}) {
    for (const QPointF corner : {QPointF(-half, -gap - size.height()), QPointF(gap + 2, -size.height() / 2),
                                 QPointF(-half, gap), QPointF(-gap - 2 - size.width(), -size.height() / 2)})
      places.emplace_back(mark + corner, size);
  }
  const auto free = std::ranges::find_if(places, [&](const QRectF& place) {
    return plot.area().adjusted(0, -12, 0, 0).contains(place) &&
           std::ranges::none_of(taken, [&](const QRectF& other) { return other.intersects(place); });
  });
  if (free != places.end()) canvas.text(taken.emplace_back(*free), kCentre, text, canvas.muted());
}

void drawCosts(Canvas& canvas, const QRectF& rect, const WindowCosts& costs, const Table& table, bool onDev) {
  QList<QPointF> points;
  std::vector<double> prices{0}, scores;
  for (const WindowCosts::Size& size : costs.sizes) {
    points << QPointF(costs.priceOf(size), onDev ? size.dev.value_or(0) : size.test);
    prices.push_back(1.08 * points.back().x());
    scores.insert(scores.end(), {size.dev.value_or(size.test), size.test});
  }
  Axis priceAxis = Axis::around(prices, costs.hasCosts() ? tr("Cost") : tr("Seconds"));
  for (Axis::Tick& tick : priceAxis.ticks) {
    if (tick.value >= 1000) tick.label = qs(priceText(tick.value));
  }
  Plot plot(canvas, rect, priceAxis, Axis::percent(scores, qs(describe(costs.task).score)));
  const QColor colour = systemColour(canvas.theme(), costs.systemNumber);
  plot.addLine(points, QPen(colour, 1.2));
  plot.drawSeries();
  auto taken = mapped<QRectF>(
      points, [&](QPointF point) { return QRectF(plot.at(point.x(), point.y()) - QPointF(8, 8), QSizeF(16, 16)); });
  for (int i = 1; i < points.size(); ++i) {
    constexpr int kSteps = 60;
    const QLineF line(taken[i - 1].center(), taken[i].center());
    for (int step = 1; step < kSteps; ++step) taken.emplace_back(line.pointAt(1.0 * step / kSteps), QSizeF(1, 1));
  }
  for (int i = 0; i < points.size(); ++i) {
    const QPointF centre = taken[i].center();
    const WindowCosts::Size& size = costs.sizes[i];
    canvas.marker(centre, 0, colour, 3.8, size.isClearlyWorse());
    if (costs.chosen == i) canvas.box(taken[i], {}, 8, QPen(canvas.theme().text, 1.2));
    canvas.hotspot(taken[i],
                   [&] { return qformat("{}\n{:.2f} for {}", size.system, points[i].y(), priceText(points[i].x())); });
  }
  const auto label = [&](std::size_t i) {
    drawSizeLabel(canvas, plot, taken[i].center(), qs(table.at(table.rows[i], "Size").text), taken);
  };
  if (costs.chosen) label(*costs.chosen);  // It gets the best place.
  for (std::size_t i = 0; i < costs.sizes.size(); ++i) {
    if (costs.chosen != i) label(i);
  }
}

}  // namespace

Figure draw(const Result<"cost">& result) {
  const QString title = qs(result.table.title);
  if (result.value.sizes.size() < 2)
    return explanation(
        title, tr("This chart needs a model or a command of your own, run at several window sizes. Use Load model…, "
                  "and give more sizes."));
  const auto body = [costs = result.value, table = result.table](Canvas& canvas, double top, double width) {
    const QStringList headings = costs.best ? QStringList{tr("Dev"), tr("Test")} : QStringList{tr("Test")};
    return canvas.panels(
        top, std::min(width, 1100.0), headings, {240, width < 700 ? 190.0 : 280.0},
        [&](int i, const QRectF& rect) { drawCosts(canvas, rect, costs, table, i == 0 && costs.best); });
  };
  const QString key = result.value.best
                          ? tr(" The ring marks the choice, and a hollow mark is clearly worse than the best on dev.")
                          : "";
  return {title, typesetGains(qs(result.table.note)) + key + tr(" The cost is that of dev and test together."), body,
          820, 260};
}

}  // namespace tagscope::ui
