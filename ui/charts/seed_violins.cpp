#include <algorithm>
#include <cmath>

#include "analysis/statistics.h"
#include "report/result_tables.h"
#include "ui/charts/charts.h"
#include "ui/charts/plot.h"
#include "ui/text.h"

namespace tagscope::ui {
namespace {

constexpr std::size_t kFewestForViolin = 5;  ///< The shape of fewer scores would be made up.

/// A Gaussian density with Scott's bandwidth, cut off at the lowest and highest score.
QList<QPointF> violinOutline(const std::vector<double>& sorted, double row) {
  constexpr int kPoints = 32;
  const auto count = static_cast<double>(sorted.size());
  const double centre = mean(sorted);
  double squares = 0;
  for (const double score : sorted) squares += (score - centre) * (score - centre);
  const double bandwidth = std::sqrt(squares / (count - 1)) * std::pow(count, -0.2);

  QList<QPointF> densities;
  double peak = 0;
  for (int i = 0; i <= kPoints; ++i) {
    const double x = std::lerp(sorted.front(), sorted.back(), static_cast<double>(i) / kPoints);
    double density = 0;
    for (const double score : sorted) density += std::exp(-0.5 * std::pow((x - score) / bandwidth, 2));
    densities << QPointF(x, density);
    peak = std::max(peak, density);
  }
  QList<QPointF> outline;
  for (const QPointF point : densities) {
    outline.append({point.x(), row + 0.4 * point.y() / peak});
    outline.prepend({point.x(), row - 0.4 * point.y() / peak});
  }
  return outline;
}

/// With only the systems that ran there.
Overview onCorpus(Overview overview, const std::string& corpus) {
  std::erase_if(overview.systems, [&](const SystemResults& system) { return !system.scores.contains(corpus); });
  return overview;
}

void drawViolins(Canvas& canvas, const QRectF& rect, const Overview& overview, const std::string& corpus) {
  const Theme& theme = canvas.theme();
  QStringList names;
  std::vector<double> all;
  std::vector<std::vector<double>> scores;
  for (const SystemResults& system : overview.systems) {
    names << qs(system.name);
    std::ranges::sort(scores.emplace_back(system.scores.at(corpus)));
    all.insert(all.end(), scores.back().begin(), scores.back().end());
  }
  Plot plot(canvas, rect, Axis::percent(all, qs(describe(overview.task).score)), Axis::categories(names).downwards());
  for (int i = 0; i < std::ssize(scores); ++i) {
    if (scores[i].size() >= kFewestForViolin && scores[i].back() - scores[i].front() > 1e-9) {
      plot.addShape(violinOutline(scores[i], i), theme.tint(systemColour(theme, overview.systems[i].number), 0.3),
                    QPen(systemColour(theme, overview.systems[i].number), 0.8));
    }
  }
  plot.drawSeries();

  for (int i = 0; i < std::ssize(scores); ++i) {
    const double height = plot.area().height() / static_cast<double>(scores.size());
    const QRectF row(plot.area().left(), plot.at(0, i).y() - height / 2, plot.area().width(), height);
    const auto at = [&](double share) { return plot.at(quantile(scores[i], share), i); };
    if (scores[i].size() >= kFewestForViolin) {
      canvas.line(at(0.25), at(0.75),
                  QPen(systemColour(theme, overview.systems[i].number), 4, Qt::SolidLine, Qt::FlatCap));
      canvas.line(at(0.5) - QPointF(0, 7), at(0.5) + QPointF(0, 7), QPen(theme.text, 1.5));
    }
    for (const double score : scores[i])
      canvas.marker(plot.at(score, i), 0, systemColour(theme, overview.systems[i].number), 2.8);
    canvas.hotspot(row, [&] {
      return qformat("{} on {}\nMedian {:.2f}, quartiles {:.2f} and {:.2f}\n{}", overview.systems[i].name, corpus,
                     quantile(scores[i], 0.5), quantile(scores[i], 0.25), quantile(scores[i], 0.75),
                     counted(std::ssize(scores[i]), "seed"));
    });
  }
}

}  // namespace

Figure draw(const Result<"seeds">& result) {
  const Overview& overview = result.value;
  const QString title = qformat("Test {} over seeds", describe(overview.task).score);
  if (overview.corpora.empty()) return explanation(title, tr("There are no finished runs for this task."));
  const auto body = [overview](Canvas& canvas, double top, double width) {
    const auto parts =
        mapped<Overview>(overview.corpora, [&](const std::string& corpus) { return onCorpus(overview, corpus); });
    const double row = width < kPageWidth && parts.size() > 4 ? 13 : 28;
    const auto heights = mapped<double>(
        parts, [&](const Overview& part) { return 42 + row * static_cast<double>(part.systems.size()); });
    return canvas.stackedPanels(
        top, width, qsList(overview.corpora), width < kPageWidth ? 300 : 380, heights,
        [&](int i, const QRectF& rect) { drawViolins(canvas, rect, parts[i], overview.corpora[i]); });
  };
  const QString caption =
      tr("A dot is a seed. From five seeds on, a violin shows their density, a thick line joins the quartiles, and an "
         "upright one is the median.");
  return {title, caption, body, overview.corpora.size() == 1 ? 600.0 : 1020.0};
}

}  // namespace tagscope::ui
