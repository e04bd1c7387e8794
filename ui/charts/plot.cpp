#include "ui/charts/plot.h"

#include <QAreaSeries>
#include <QChart>
#include <QGraphicsLayout>
#include <QGraphicsScene>
#include <QLineSeries>
#include <QValueAxis>
#include <algorithm>
#include <cmath>
#include <utility>

namespace tagscope::ui {
namespace {

QValueAxis* addHiddenAxis(QChart& chart, const Axis& axis, Qt::Alignment side) {
  auto* added = new QValueAxis;
  added->setRange(std::min(axis.least, axis.most), std::max(axis.least, axis.most));
  added->setReverse(axis.least > axis.most);
  added->setVisible(false);
  chart.addAxis(added, side);
  return added;
}

}  // namespace

double roundStep(double value) {
  const double power = std::pow(10, std::floor(std::log10(value)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= value * (1 - 1e-9)) return factor * power;
  }
  return 10 * power;
}

Axis Axis::around(std::span<const double> values, const QString& title, int ticks, double smallestStep) {
  const auto [low, high] = values.empty() ? std::ranges::minmax({0.0, 1.0}) : std::ranges::minmax(values);
  const double margin = high - low > 1e-9 ? 0.07 * (high - low) : std::max(0.5, smallestStep);
  Axis axis{low - margin, high + margin, {}, title};
  const double step = std::max(smallestStep, roundStep((axis.most - axis.least) / (ticks + 1.5)));
  const int decimals = std::max(0, -static_cast<int>(std::floor(std::log10(step) + 1e-9)));
  for (auto i = std::llround(std::ceil(axis.least / step)); static_cast<double>(i) * step <= axis.most; ++i) {
    axis.ticks.push_back({static_cast<double>(i) * step, typeset(decimal(static_cast<double>(i) * step, decimals))});
  }
  return axis;
}

Axis Axis::percent(std::span<const double> values, const QString& title) {
  Axis axis = around(values, title);
  std::erase_if(axis.ticks, [](const Tick& tick) { return tick.value > 100 + 1e-9 || tick.value < 0; });
  return axis;
}

Axis Axis::categories(const QStringList& names, const QString& title) {
  Axis axis{-0.5, static_cast<double>(names.size()) - 0.5, {}, title, false};
  for (const QString& name : names) axis.ticks.push_back({static_cast<double>(axis.ticks.size()), name});
  return axis;
}

Axis Axis::downwards() const { return {most, least, ticks, title, grid}; }

Plot::Plot(Canvas& canvas, const QRectF& rect, Axis x, Axis y)
    : canvas_(canvas), rect_(rect), x_(std::move(x)), y_(std::move(y)) {
  for (Axis* axis : {&x_, &y_})
    std::erase_if(axis->ticks, [&](const Axis::Tick& tick) { return tick.value < std::min(axis->least, axis->most); });
  double labels = y_.ticks.empty() ? 0 : 24;
  for (const Axis::Tick& tick : y_.ticks) labels = std::max(labels, textWidth(tick.label, 11));
  const double left = std::min(labels, rect.width() * 0.48) + 7 + (y_.title.isEmpty() ? 0 : 18);
  area_ = QRectF(rect.adjusted(left, 2, -6, -(x_.ticks.empty() ? 4 : 19) - (x_.title.isEmpty() ? 0 : 17)).toRect());
  drawAxes();
}

QPointF Plot::at(double x, double y) const {
  return {std::lerp(area_.left(), area_.right(), (x - x_.least) / (x_.most - x_.least)),
          std::lerp(area_.bottom(), area_.top(), (y - y_.least) / (y_.most - y_.least))};
}

// The axes are drawn here and not by Qt Charts, which shortens or hides labels as it sees fit.
void Plot::drawAxes() {
  const Theme& theme = canvas_.theme();
  constexpr double kTwoLines = 25;
  const double labelsLeft = rect_.left() + (y_.title.isEmpty() ? 0 : 18);
  for (const Axis::Tick& tick : y_.ticks) {
    const double y = at(0, tick.value).y();
    if (y_.grid) canvas_.line({area_.left(), y}, {area_.right(), y}, theme.grid);
    const QRectF box(labelsLeft, y - 8, area_.left() - labelsLeft - 7, 16);
    const Ink ink = y_.grid ? canvas_.muted() : Ink{11};
    if (area_.height() >= kTwoLines * static_cast<double>(y_.ticks.size())) {
      canvas_.foldedText(box, kRight, tick.label, ink);
    } else {
      canvas_.text(box, kRight, tick.label, ink);
    }
  }
  double taken = -1e9;
  for (const Axis::Tick& tick : x_.ticks) {
    const double x = at(tick.value, 0).x(), half = textWidth(tick.label, 11) / 2;
    if (x_.grid) canvas_.line({x, area_.top()}, {x, area_.bottom()}, theme.grid);
    const double centre = std::min(x, rect_.right() - half);
    if (centre - half < taken) continue;
    canvas_.label({centre, area_.bottom() + 11}, kCentre, tick.label, canvas_.muted());
    taken = centre + half + 4;
  }
  canvas_.line(area_.bottomLeft(), area_.bottomRight(), theme.border);
  const double titleLeft = textWidth(x_.title, 11) > area_.width() ? rect_.left() : area_.left();
  canvas_.text({titleLeft, rect_.bottom() - 16, area_.right() - titleLeft, 16}, kCentre, x_.title, canvas_.muted());
  canvas_.uprightLabel({rect_.left() + 6, area_.center().y()}, y_.title, canvas_.muted());
}

void Plot::addLine(const QList<QPointF>& points, const QPen& pen) {
  if (points.size() > 1) series_.push_back({points, pen, {}});
}

void Plot::addShape(const QList<QPointF>& outline, const QColor& fill, const QPen& pen) {
  series_.push_back({outline, pen, fill});
}

void Plot::addBar(QPointF corner, QPointF opposite, const QColor& fill) {
  addShape({corner, {corner.x(), opposite.y()}, opposite, {opposite.x(), corner.y()}}, fill);
}

void Plot::drawSeries() {
  const std::vector<Series> all = std::exchange(series_, {});
  QPainter* painter = canvas_.painterFor(area_);
  if (!painter || all.empty()) return;

  QGraphicsScene scene;
  auto* chart = new QChart;
  scene.addItem(chart);
  chart->setBackgroundVisible(false);
  chart->legend()->hide();
  QValueAxis* const x = addHiddenAxis(*chart, x_, Qt::AlignBottom);
  QValueAxis* const y = addHiddenAxis(*chart, y_, Qt::AlignLeft);
  for (const Series& series : all) {
    auto* line = new QLineSeries(chart);
    line->replace(series.points);
    QAbstractSeries* added = line;
    if (series.fill.isValid()) {
      auto* start = new QLineSeries(chart);
      start->append(series.points.front());
      auto* shape = new QAreaSeries(line, start);
      shape->setBrush(series.fill);
      shape->setPen(series.pen);
      added = shape;
    } else {
      line->setPen(series.pen);
    }
    chart->addSeries(added);
    added->attachAxis(x);
    added->attachAxis(y);
  }
  const QRectF frame = area_.adjusted(-20, -20, 20, 20);
  chart->resize(frame.size());
  chart->setPlotArea(area_.translated(-frame.topLeft()));
  chart->layout()->activate();
  scene.render(painter, frame, QRectF({0, 0}, frame.size()));
}

}  // namespace tagscope::ui
