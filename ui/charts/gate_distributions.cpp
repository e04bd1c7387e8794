// λ as a histogram and as box plots, all on the same scale.

#include <algorithm>

#include "report/result_tables.h"
#include "ui/charts/charts.h"
#include "ui/charts/plot.h"
#include "ui/text.h"

namespace tagscope::ui {
namespace {

using Summaries = std::vector<GateSummary>;

constexpr const char* kGateScaleNote =
    "λ is on a log-odds scale: near 1 the word channel decided, and near 0 the tag history. ";
constexpr const char* kBoxNote =
    "Boxes join the quartiles, whiskers reach the 5th and 95th percentiles, and token counts are in brackets.";

Axis gateAxis(double width) {
  Axis axis{-kGateScaleEnd - 0.4, kGateScaleEnd + 0.4, {}, "λ"};
  axis.ticks = {{-4, "0.0001"}, {-2, "0.01"}, {0, "0.5"}, {2, "0.99"}, {4, "0.9999"}};
  if (width > kNarrow) axis.ticks.insert(axis.ticks.begin() + 2, {{gateScale(0.1), "0.1"}, {gateScale(0.9), "0.9"}});
  std::ranges::sort(axis.ticks, {}, &Axis::Tick::value);
  return axis;
}

double drawGateLegend(Canvas& canvas, double top, double width, const Summaries& summaries) {
  std::vector<LegendEntry> entries;
  for (const GateSummary& summary : summaries)
    entries.push_back({qs(summary.system), systemColour(canvas.theme(), summary.systemNumber)});
  return canvas.legend(top, width, entries);
}

void drawGateHistogram(Canvas& canvas, const QRectF& rect, const Summaries& summaries) {
  const double binWidth = 2 * kGateScaleEnd / GateSummary::kBins,
               barWidth = 0.88 * binWidth / static_cast<double>(summaries.size());
  const auto percent = [](const GateSummary& summary, int count) { return Counts::percent(count, summary.all.count); };
  std::vector<double> range{0};
  for (const GateSummary& summary : summaries) range.push_back(percent(summary, std::ranges::max(summary.histogram)));
  Axis y = Axis::around(range, tr("% of tokens"));
  y.least = 0;
  Plot plot(canvas, rect, gateAxis(rect.width()), y);
  for (int bin = 0; bin < GateSummary::kBins; ++bin) {
    const double left = -kGateScaleEnd + bin * binWidth;
    QString counts;
    for (int i = 0; i < std::ssize(summaries); ++i) {
      const int count = summaries[i].histogram[bin];
      if (count > 0)
        plot.addBar({left + i * barWidth, 0}, {left + (i + 1) * barWidth, percent(summaries[i], count)},
                    systemColour(canvas.theme(), summaries[i].systemNumber));
      counts += qformat("\n{}: {}", summaries[i].system, counted(count, "token"));
    }
    canvas.hotspot({plot.at(left, y.most), plot.at(left + binWidth, 0)}, [&] {
      return qformat("λ from {} to {}", bin == 0 ? "0" : lambdaText(lambdaAt(left)),
                     bin + 1 == GateSummary::kBins ? "1" : lambdaText(lambdaAt(left + binWidth))) +
             counts;
    });
  }
  plot.drawSeries();
}

double boxPlotHeight(const Summaries& summaries, std::size_t groups) {
  return 40 + static_cast<double>(groups * (8 + 13 * summaries.size()));
}

void drawGateBoxes(Canvas& canvas, const QRectF& rect, const Summaries& summaries, std::size_t breakdown,
                   Range groups) {
  const Theme& theme = canvas.theme();
  QStringList names;
  for (int i = groups.begin; i < groups.end; ++i) {
    const GateGroup& group = summaries[0].breakdowns[breakdown].groups[i];
    // How many are right differs between systems, so those counts are left to the tooltips.
    names << (breakdown == 0 && summaries.size() > 1 ? qs(group.name)
                                                     : qformat("{} ({})", group.name, withCommas(group.count)));
  }
  const Plot plot(canvas, rect, gateAxis(rect.width()), Axis::categories(names).downwards());
  for (int row = 0; row < groups.size(); ++row) {
    for (int i = 0; i < std::ssize(summaries); ++i) {
      const GateGroup& group = summaries[i].breakdowns[breakdown].groups[groups.begin + row];
      if (group.count == 0) continue;
      const double y = plot.at(0, row).y() + 13 * (i - static_cast<double>(summaries.size() - 1) / 2);
      const QColor colour = systemColour(theme, summaries[i].systemNumber);
      const auto at = [&](double lambda, double rise = 0) {
        return QPointF(plot.at(gateScale(lambda), 0).x(), y + rise);
      };
      canvas.line(at(group.low), at(group.high), colour);
      canvas.box({at(group.lowerQuartile, -5), at(group.upperQuartile, 5)}, theme.tint(colour, 0.35), 1.5, colour);
      canvas.line(at(group.median, -5), at(group.median, 5), QPen(theme.text, 1.6, Qt::SolidLine, Qt::FlatCap));
      canvas.hotspot({plot.area().left(), y - 6, plot.area().width(), 12}, [&] {
        return qformat("{}: {}\n{}, {} below 0.5\nMedian {}, quartiles {} and {}", summaries[i].system, group.name,
                       counted(group.count, "token"), withCommas(group.belowHalf), lambdaText(group.median),
                       lambdaText(group.lowerQuartile), lambdaText(group.upperQuartile));
      });
    }
  }
}

Range allGroups(const Summaries& summaries, std::size_t breakdown) {
  return {0, static_cast<int>(summaries[0].breakdowns[breakdown].groups.size())};
}

}  // namespace

Figure draw(const Result<"lambda">& result) {
  const Summaries& summaries = result.value;
  const auto body = [summaries](Canvas& canvas, double top, double width) {
    width = std::min(width, 1000.0);
    top = canvas.panels(drawGateLegend(canvas, top, width, summaries), width, {tr("All test tokens")}, {width, 230},
                        [&](int, const QRectF& rect) { drawGateHistogram(canvas, rect, summaries); });
    return canvas.panels(
        top + 8, width, {qs(summaries[0].breakdowns[0].title)}, {width, boxPlotHeight(summaries, 3)},
        [&](int, const QRectF& rect) { drawGateBoxes(canvas, rect, summaries, 0, allGroups(summaries, 0)); });
  };
  return {tr("The distribution of the gate λ"), tr(kGateScaleNote) + tr(kBoxNote), body, 720};
}

Figure draw(const Result<"lambda-by-tag">& result) {
  const Summaries& summaries = result.value;
  const auto body = [summaries](Canvas& canvas, double top, double width) {
    constexpr int kMostRows = 18;
    const int count = allGroups(summaries, 1).size(), columns = (count + kMostRows - 1) / kMostRows,
              rows = (count + columns - 1) / columns;
    return canvas.panels(drawGateLegend(canvas, top, width, summaries), width, QStringList(columns, tr("Gold tag")),
                         {300, boxPlotHeight(summaries, rows)}, [&](int i, const QRectF& rect) {
                           drawGateBoxes(canvas, rect, summaries, 1, {i * count / columns, (i + 1) * count / columns});
                         });
  };
  return {tr("The gate λ by gold tag"),      tr(kGateScaleNote) + tr(kBoxNote), body, 830, 420,
          tr("the second system (--beside)")};
}

Figure draw(const Result<"lambda-by-attribute">& result) {
  const Summaries& summaries = result.value;
  const auto body = [summaries](Canvas& canvas, double top, double width) {
    constexpr std::size_t kFirst = 2;
    QStringList headings;
    for (const GateBreakdown& breakdown : std::span(summaries[0].breakdowns).subspan(kFirst))
      headings << qs(breakdown.title);
    return canvas.panels(drawGateLegend(canvas, top, width, summaries), width, headings,
                         {300, boxPlotHeight(summaries, 4)}, [&](int i, const QRectF& rect) {
                           drawGateBoxes(canvas, rect, summaries, kFirst + i, allGroups(summaries, kFirst + i));
                         });
  };
  return {tr("The gate λ of the tokens of gold spans, by attribute bucket"),
          tr(kGateScaleNote) + tr(kBoxNote),
          body,
          1020,
          420,
          tr("attributes (--attributes) or the second system (--beside)")};
}

}  // namespace tagscope::ui
