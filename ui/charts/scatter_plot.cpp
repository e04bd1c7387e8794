#include <algorithm>
#include <optional>

#include "analysis/attributes.h"
#include "report/result_tables.h"
#include "ui/charts/charts.h"
#include "ui/charts/plot.h"
#include "ui/text.h"

namespace tagscope::ui {
namespace {

/// The place around the point where a label covers least of what is already there.
QRectF freePlace(QPointF point, QSizeF size, const std::vector<QRectF>& taken, const QRectF& area) {
  QRectF best;
  double leastCovered = 1e18;
  for (const double rise : {0, -11, 11, -23, 23, -35, 35}) {
    for (const double shift : {7.0, -7 - size.width(), -size.width() / 2}) {
      const QRectF place(point + QPointF(shift, rise - size.height() / 2), size);
      double covered = area.contains(place) ? 0 : 1e6;
      for (const QRectF& other : taken) covered += (place & other).width() * (place & other).height();
      if (covered < leastCovered) std::tie(best, leastCovered) = std::pair(place, covered);
    }
  }
  return best;
}

double drawScatter(Canvas& canvas, double top, double width, const std::vector<ScatterPoint>& points,
                   const QString& measure, const QString& gain) {
  std::vector<double> xs, ys{0};
  for (const ScatterPoint& point : points) {
    xs.push_back(point.measure);
    ys.push_back(point.gain);
  }
  const QRectF rect(0, top, std::min(width, 720.0), 270);
  Plot plot(canvas, rect, Axis::around(xs, measure, 6), Axis::around(ys, gain));
  canvas.line({plot.area().left(), plot.at(0, 0).y()}, {plot.area().right(), plot.at(0, 0).y()}, canvas.theme().muted);
  std::vector<QRectF> taken;
  taken.reserve(2 * points.size());
  for (const ScatterPoint& point : points)
    taken.emplace_back(plot.at(point.measure, point.gain) - QPointF(5, 5), QSizeF(10, 10));
  taken.emplace_back(plot.area().left(), plot.at(0, 0).y() - 1, plot.area().width(), 2);
  for (std::size_t i = 0; i < points.size(); ++i) {
    const QPointF centre = taken[i].center();
    const QString name = qs(points[i].corpus);
    const QRectF place =
        taken.emplace_back(freePlace(centre, {std::min(textWidth(name, 11), 160.0), 12}, taken, plot.area()));
    if (std::abs(place.center().y() - centre.y()) > 15) {
      canvas.line(
          centre,
          {std::clamp(centre.x(), place.left(), place.right()), std::clamp(centre.y(), place.top(), place.bottom())},
          canvas.theme().border);
    }
    canvas.text(place, kLeft, name, {11});
    canvas.marker(centre, 0, canvas.theme().series(0), 4.4);
    canvas.hotspot(taken[i], [&] {
      return qformat("{}\nMeasure {:.3f}, gain {:+.2f}", points[i].corpus, points[i].measure, points[i].gain);
    });
  }
  return rect.bottom();
}

}  // namespace

Figure draw(const Result<"scatter">& result) {
  const auto& [source, system, attribute] = result.value;
  QString title = qformat("Gain of {} against {}", source.titleOf(system), attribute);
  if (source.published) title += tr(", as published by ") + qs(source.source);
  const std::vector<ScatterPoint> points = source.points(system, attribute);
  if (points.empty()) return explanation(title, tr("No corpus has both this measure and this system's gain."));
  const std::optional<Correlation> found = source.correlation(system, attribute);
  const QString caption =
      found ? tr("Spearman's ρ = ") + gainLabel(found->rho, 3) +
                  qformat(", p = {:.3f}, over {} corpora. Corrected for all systems and measures, q = {:.3f}.",
                          found->p, points.size(), found->q)
            : tr("There is no ρ: it takes four corpora whose measures and gains vary.");
  const auto body = [points, measure = qs(attributeNamed(source.task, attribute).title()),
                     gain = qs("Gain in " + describe(source.task).score)](Canvas& canvas, double top, double width) {
    return drawScatter(canvas, top, width, points, measure, gain);
  };
  return {title, caption, body, 620, 420, tr("corpora (--corpus)")};
}

}  // namespace tagscope::ui
