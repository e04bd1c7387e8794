#include <algorithm>
#include <cmath>

#include "base/strings.h"
#include "ui/charts/charts.h"
#include "ui/charts/plot.h"
#include "ui/text.h"

namespace tagscope::ui {

namespace {

/// Each doubling takes the same room.
Axis tokensAxis(const Levers& levers, bool withForecast) {
  std::vector<double> sizes = mapped<double>(levers.curve, &DataPoint::tokens);
  if (withForecast) sizes.push_back(2 * sizes.back());
  Axis axis{std::log2(sizes.front()) - 0.3, std::log2(sizes.back()) + 0.3, {}, tr("Tokens of train")};
  for (const double size : sizes) {
    if (axis.ticks.empty() || std::log2(size) - axis.ticks.back().value > (axis.most - axis.least) / 7)
      axis.ticks.push_back({std::log2(size), size < 1000 ? QString::number(std::round(size))
                                                         : qformat("{}k", decimal(size / 1000, size < 1e4 ? 1 : 0))});
  }
  return axis;
}

void drawWhisker(Canvas& canvas, const Plot& plot, double x, double low, double high, const QColor& colour) {
  canvas.line(plot.at(x, low), plot.at(x, high), QPen(colour, 1.1));
  for (const QPointF end : {plot.at(x, low), plot.at(x, high)})
    canvas.line(end - QPointF(3, 0), end + QPointF(3, 0), QPen(colour, 1.1));
}

struct DataLine {
  int side = 0;
  MeasuredSystem last;
  QList<QPointF> points;
};

std::vector<DataLine> linesOf(const Levers& levers) {
  std::vector<DataLine> lines{{0}, {1}};
  for (const DataPoint& point : levers.curve) {
    for (DataLine& line : lines) {
      const std::optional<MeasuredSystem>& tagger = point.taggers[line.side];
      if (!tagger) continue;
      line.last = *tagger;
      line.points << QPointF(std::log2(point.tokens), tagger->test);
    }
  }
  std::erase_if(lines, [](const DataLine& line) { return line.points.empty(); });
  return lines;
}

void drawScoresByData(Canvas& canvas, const QRectF& rect, const Levers& levers) {
  const Levers::Gain doubled = levers.of(Lever::Data).value_or(Levers::Gain());
  const std::vector<DataLine> lines = linesOf(levers);
  std::vector<double> values;
  for (const DataLine& line : lines) {
    for (const QPointF point : line.points) values.push_back(point.y());
    if (line.last.name == doubled.system)
      values.insert(values.end(), {line.last.test + doubled.range.low, line.last.test + doubled.range.high});
  }
  Plot plot(canvas, rect, tokensAxis(levers, !doubled.system.empty()),
            Axis::percent(values, qs(describe(levers.task).score)));
  for (const DataLine& line : lines) {
    const QColor colour = systemColour(canvas.theme(), line.last.number);
    plot.addLine(line.points, QPen(colour, 1.8));
    if (line.last.name == doubled.system)
      plot.addLine({line.points.back(), line.points.back() + QPointF(1, doubled.range.delta)},
                   QPen(colour, 1.4, Qt::DashLine));
  }
  plot.drawSeries();
  for (const DataLine& line : lines) {
    const QColor colour = systemColour(canvas.theme(), line.last.number);
    for (const QPointF point : line.points) {
      const QPointF centre = plot.at(point.x(), point.y());
      canvas.marker(centre, line.side, colour);
      canvas.hotspot({centre - QPointF(7, 7), QSizeF(14, 14)}, [&] {
        return qformat("{}\n{:.2f} from {}", line.last.name, point.y(),
                       counted(std::lround(std::exp2(point.x())), "token"));
      });
    }
    if (line.last.name != doubled.system) continue;
    const double x = line.points.back().x() + 1, score = line.last.test;
    drawWhisker(canvas, plot, x, score + doubled.range.low, score + doubled.range.high, colour);
    canvas.marker(plot.at(x, score + doubled.range.delta), line.side, colour, 3.8, true);
  }
}

void drawGainsByData(Canvas& canvas, const QRectF& rect, const Levers& levers) {
  std::vector<std::pair<double, Cell>> gains;
  std::vector<double> values{0};
  for (const DataPoint& point : levers.curve) {
    if (!point.contextGain) continue;
    gains.emplace_back(std::log2(point.tokens), *point.contextGain);
    values.insert(values.end(), {point.contextGain->low, point.contextGain->high});
  }
  const Axis tokens = tokensAxis(levers, false);
  const QColor colour = systemColour(canvas.theme(), linesOf(levers).back().last.number);
  Plot plot(canvas, rect, tokens, Axis::around(values, qformat("Gain in {}", describe(levers.task).score)));
  plot.addLine({{tokens.least, 0}, {tokens.most, 0}}, QPen(canvas.theme().muted, 1));
  QList<QPointF> line;
  for (const auto& [x, gain] : gains) line << QPointF(x, gain.delta);
  plot.addLine(line, QPen(colour, 1.8));
  plot.drawSeries();
  for (const auto& [x, gain] : gains) {
    drawWhisker(canvas, plot, x, gain.low, gain.high, colour);
    canvas.marker(plot.at(x, gain.delta), 1, colour);
    canvas.hotspot({plot.at(x, gain.delta) - QPointF(7, 7), QSizeF(14, 14)}, [&] { return qs(gain.starredText()); });
  }
}

}  // namespace

Figure draw(const Result<"data">& result) {
  const Levers& levers = result.value;
  const QString title = qs(result.table.title);
  if (levers.curve.size() < 2)
    return explanation(title, tr("This chart needs taggers that learnt from parts of train. Measure more data on the "
                                 "tab Levers, or with ask --about data."));
  const auto body = [levers](Canvas& canvas, double top, double width) {
    std::vector<LegendEntry> legend;
    for (const DataLine& line : linesOf(levers))
      legend.push_back({qs(line.last.name), systemColour(canvas.theme(), line.last.number), line.side});
    QStringList headings{tr("Both taggers")};
    if (std::ranges::any_of(levers.curve, [](const DataPoint& point) { return point.contextGain.has_value(); }))
      headings << tr("The gain from context");
    return canvas.panels(
        canvas.legend(top, width, legend), std::min(width, 1100.0), headings, {240, width < 700 ? 170.0 : 280.0},
        [&](int i, const QRectF& rect) { (i == 0 ? drawScoresByData : drawGainsByData)(canvas, rect, levers); });
  };
  return {title, typesetGains(tr("Marks are means over seeds, and whiskers 95% intervals. ") + qs(result.table.note)),
          body, 820, 260};
}

}  // namespace tagscope::ui
