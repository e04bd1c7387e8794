#include "report/why_tables.h"
#include "ui/charts/charts.h"
#include "ui/charts/plot.h"
#include "ui/text.h"

namespace tagscope::ui {
namespace {

using Calibrations = std::array<std::optional<Calibration>, 2>;

void drawReliability(Canvas& canvas, const QRectF& rect, const Calibrations& sides, const Comparison& comparison) {
  const auto axis = [](const QString& title) {
    return Axis{-0.02, 1.02, {{0, "0"}, {0.25, "0.25"}, {0.5, "0.5"}, {0.75, "0.75"}, {1, "1"}}, title};
  };
  Plot plot(canvas, rect, axis(tr("Probability")), axis(tr("Share that is right")));
  plot.addLine({{0, 0}, {1, 1}}, QPen(canvas.theme().muted, 1, Qt::DashLine));
  for (int side = 0; side < 2; ++side) {
    QList<QPointF> points;
    for (const Calibration::Bin& bin : sides[side].value_or(Calibration()).bins) {
      if (bin.spans >= Cell::kFewestUnits) points << QPointF(bin.probability, bin.right);
    }
    plot.addLine(points, QPen(sideColour(canvas.theme(), comparison, side), 1.8));
  }
  plot.drawSeries();
  for (int side = 0; side < 2; ++side) {
    const QColor colour = sideColour(canvas.theme(), comparison, side);
    const QPointF key = plot.area().topLeft() + QPointF(12, 12 + 17 * side);
    const Calibration calibration = sides[side].value_or(Calibration());
    canvas.marker(key, side, colour);
    canvas.label(key + QPointF(9, 0), kLeft,
                 sides[side] ? qformat("ECE {:.3f}", calibration.error) : tr("no probabilities"), {11});
    for (const Calibration::Bin& bin : calibration.bins) {
      if (bin.spans == 0) continue;
      const QPointF at = plot.at(bin.probability, bin.right);
      canvas.marker(at, side, colour, 3.8, bin.spans < Cell::kFewestUnits);
      canvas.hotspot({at - QPointF(6, 6), QSizeF(12, 12)}, [&] {
        return qformat("{}\n{} with a mean probability of {:.3f}\n{:.1f}% are right",
                       side == 0 ? comparison.baseline : comparison.candidate, counted(bin.spans, "span"),
                       bin.probability, 100 * bin.right);
      });
    }
  }
}

}  // namespace

Figure draw(const Result<"calibration">& result) {
  const Comparison& comparison = result.value;
  const QString title = tr("How often a system is right, by how sure it is");
  std::vector<Calibrations> all;
  QStringList corpora;
  for (const CorpusComparison& row : comparison.corpora) {
    const Calibrations sides = calibrationsOf(*row.pairing);
    if (!sides[0] && !sides[1]) continue;
    all.push_back(sides);
    corpora << qs(row.corpus().name);
  }
  if (all.empty())
    return explanation(title,
                       tr("This chart needs two systems on one corpus, and the probabilities of at least one. An older "
                          "run gets them by tagging again, with the command probabilities or on the Runs page."));
  const auto body = [all, corpora, comparison](Canvas& canvas, double top, double width) {
    top = drawSidesLegend(canvas, top, width, comparison);
    return canvas.panels(top, std::min(width, 460.0 * static_cast<double>(corpora.size())), corpora,
                         {190, corpora.size() > 2 ? 210.0 : 280.0},
                         [&](int i, const QRectF& rect) { drawReliability(canvas, rect, all[i], comparison); });
  };
  const QString caption = tr(
      "Predicted test spans of all seeds, in ten bins. Below the dashed line a system is too sure. ECE is the expected "
      "calibration error. A hollow mark rests on fewer than 20 spans.");
  return {title, caption, body, corpora.size() == 1 ? 460.0 : 900.0, 260, tr("corpora (--corpus)")};
}

}  // namespace tagscope::ui
