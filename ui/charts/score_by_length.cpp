#include <array>

#include "report/result_tables.h"
#include "ui/charts/charts.h"
#include "ui/charts/plot.h"
#include "ui/text.h"

namespace tagscope::ui {
namespace {

void drawLengths(Canvas& canvas, const QRectF& rect, const Comparison& comparison, const CorpusComparison& row) {
  const std::vector<Cell>& cells = row.panels.front().cells;
  QStringList names;
  std::vector<double> values;
  for (const Cell& cell : cells) {
    names << qformat("{} ({})", cell.bucket.name, withCommas(cell.count));
    if (cell.count > 0) values.insert(values.end(), {cell.baseline, cell.candidate});
  }
  Plot plot(canvas, rect, Axis::categories(names, tr("Sentence length")),
            Axis::percent(values, qs(describe(row.corpus().task).score)));
  const std::array sides{&Cell::baseline, &Cell::candidate};
  for (int side = 0; side < 2; ++side) {
    QList<QPointF> points;
    for (int i = 0; i < std::ssize(cells); ++i) {
      if (cells[i].count > 0) points << QPointF(i, cells[i].*sides[side]);
    }
    plot.addLine(points, QPen(sideColour(canvas.theme(), comparison, side), 1.8));
  }
  plot.drawSeries();
  for (int i = 0; i < std::ssize(cells); ++i) {
    const Cell& cell = cells[i];
    if (cell.count == 0) continue;
    for (int side = 0; side < 2; ++side)
      canvas.marker(plot.at(i, cell.*sides[side]), side, sideColour(canvas.theme(), comparison, side), 3.8,
                    cell.tooSmall());
    canvas.hotspot({plot.at(i, 0).x() - 25, plot.area().top(), 50, plot.area().height()}, [&] {
      return qformat("{}, length {}\n{}: {:.2f}\n{}: {:.2f}\nGain {}", row.corpus().name, cell.bucket.name,
                     comparison.baseline, cell.baseline, comparison.candidate, cell.candidate, cell.gainText());
    });
  }
}

}  // namespace

Figure draw(const Result<"length">& result) {
  const Comparison& comparison = result.value;
  const QString title = tr("Test score by sentence length");
  if (comparison.corpora.empty())
    return explanation(title, tr("This chart needs a baseline and a candidate with runs on the same corpus."));
  const auto body = [comparison](Canvas& canvas, double top, double width) {
    QStringList names;
    for (const CorpusComparison& row : comparison.corpora) names << qs(row.corpus().name);
    top = drawSidesLegend(canvas, top, width, comparison);
    return canvas.panels(top, width, names, {280, 190}, [&](int i, const QRectF& rect) {
      drawLengths(canvas, rect, comparison, comparison.corpora[i]);
    });
  };
  const QString caption =
      tr("Lengths are in tokens, with the number of gold units in brackets. A hollow mark rests on fewer than 20.");
  return {title, caption, body, comparison.corpora.size() == 1 ? 560.0 : 900.0, 420, tr("corpora (--corpus)")};
}

}  // namespace tagscope::ui
