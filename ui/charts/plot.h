#pragma once

#include <span>
#include <vector>

#include "ui/charts/canvas.h"

namespace tagscope::ui {

struct Axis {
  struct Tick {
    double value;
    QString label;
  };

  double least = 0;
  double most = 1;
  std::vector<Tick> ticks;
  QString title;
  bool grid = true;

  /// Covers the values, with ticks at round numbers that are at least `smallestStep` apart.
  static Axis around(std::span<const double> values, const QString& title = {}, int ticks = 4, double smallestStep = 0);
  /// Category i is at i.
  static Axis categories(const QStringList& names, const QString& title = {});
  /// For a score, which cannot pass 100.
  static Axis percent(std::span<const double> values, const QString& title = {});
  /// Puts the first category at the top.
  Axis downwards() const;
};

/// The least of 1, 2, 5, 10, 20, … times a power of ten that is no less than the value.
double roundStep(double value);

/// A pair of axes within a rectangle, with series drawn by Qt Charts.
class Plot {
 public:
  /// Draws the axes.
  Plot(Canvas& canvas, const QRectF& rect, Axis x, Axis y);

  const QRectF& area() const { return area_; }
  QPointF at(double x, double y) const;

  void addLine(const QList<QPointF>& points, const QPen& pen);
  /// Fills a closed outline.
  void addShape(const QList<QPointF>& outline, const QColor& fill, const QPen& pen = Qt::NoPen);
  void addBar(QPointF corner, QPointF opposite, const QColor& fill);
  /// Draws the series added so far. Markers and notes that go on top of them come after this.
  void drawSeries();

 private:
  struct Series {
    QList<QPointF> points;
    QPen pen;
    QColor fill;
  };

  void drawAxes();

  Canvas& canvas_;
  QRectF rect_;
  QRectF area_;
  Axis x_;
  Axis y_;
  std::vector<Series> series_;
};

}  // namespace tagscope::ui
