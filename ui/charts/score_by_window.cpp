#include <algorithm>
#include <set>

#include "analysis/statistics.h"
#include "report/result_tables.h"
#include "ui/charts/charts.h"
#include "ui/charts/plot.h"
#include "ui/text.h"

namespace tagscope::ui {
namespace {

/// One group of systems.
struct WindowSweep {
  explicit WindowSweep(Overview group) : overview(std::move(group)) {
    std::set<int> all;
    std::set<std::string> widened;
    for (const SystemResults& system : overview.systems) {
      if (system.k == 0 || system.scores.empty()) continue;
      all.insert(system.k);
      if (!families.contains(qs(system.family))) {
        families << qs(system.family);
        familyNumbers.push_back(system.number);
      }
      if (system.k > 1 && widened.insert(system.family).second)
        familyNumbers[families.indexOf(qs(system.family))] = system.number;
    }
    sizes.assign(all.begin(), all.end());
    std::ranges::sort(sizes, {}, orderOfWindowSize);
  }

  Overview overview;
  QStringList families;
  std::vector<int> familyNumbers;  ///< Of the first system above k = 1, whose colour the line and the marks take.
  std::vector<int> sizes;
};

void drawSweep(Canvas& canvas, const QRectF& rect, const WindowSweep& sweep, const std::string& corpus, bool onDev) {
  const auto split = onDev ? &SystemResults::devScores : &SystemResults::scores;
  std::vector<const SystemResults*> systems;
  std::vector<double> values;
  for (const SystemResults& system : sweep.overview.systems) {
    if (system.k == 0 || !(system.*split).contains(corpus)) continue;
    systems.push_back(&system);
    values.insert(values.end(), (system.*split).at(corpus).begin(), (system.*split).at(corpus).end());
  }
  if (systems.empty()) {
    canvas.text(rect, kCentre, tr("No scores"), canvas.muted());
    return;
  }
  std::ranges::stable_sort(systems, {}, [](const SystemResults* system) { return orderOfWindowSize(system->k); });
  QStringList sizes;
  for (const int k : sweep.sizes)
    sizes << qs(wordsOfWindow(k) > 0 ? fmt::format("{}w", wordsOfWindow(k)) : windowSizeText(k));
  const bool hasWords = std::ranges::any_of(sweep.sizes, wordsOfWindow);
  Plot plot(canvas, rect,
            Axis::categories(sizes, hasWords ? tr("Window size k, or in words (w)") : tr("Window size k")),
            Axis::percent(values, qs(describe(sweep.overview.task).score)));

  const auto familyOf = [&](const SystemResults* system) {
    return static_cast<int>(sweep.families.indexOf(qs(system->family)));
  };
  const auto pointOf = [&](const SystemResults* system) {
    return QPointF(static_cast<double>(std::ranges::find(sweep.sizes, system->k) - sweep.sizes.begin()),
                   mean((system->*split).at(corpus)));
  };
  std::vector<QList<QPointF>> lines(sweep.families.size());
  for (const SystemResults* system : systems) lines[familyOf(system)] << pointOf(system);
  for (int i = 0; i < std::ssize(lines); ++i)
    plot.addLine(lines[i], QPen(systemColour(canvas.theme(), sweep.familyNumbers[i]), 1.8));
  plot.drawSeries();
  // The smaller k wins a tie.
  const SystemResults* best = *std::ranges::max_element(systems, {}, [&](const SystemResults* system) {
    return system->devScores.contains(corpus) ? mean(system->devScores.at(corpus)) : -1;
  });
  if (!best->devScores.contains(corpus)) best = nullptr;

  for (const SystemResults* system : systems) {
    const QColor colour = systemColour(canvas.theme(), sweep.familyNumbers[familyOf(system)]);
    const QPointF point = pointOf(system), centre = plot.at(point.x(), point.y());
    const auto [least, most] = std::ranges::minmax((system->*split).at(corpus));
    canvas.line(plot.at(point.x(), least), plot.at(point.x(), most), QPen(colour, 1.1));
    canvas.marker(centre, familyOf(system), colour);
    if (system == best) canvas.box({centre - QPointF(8, 8), QSizeF(16, 16)}, {}, 8, QPen(canvas.theme().text, 1.2));
    canvas.hotspot({centre - QPointF(7, 7), QSizeF(14, 14)}, [&] {
      return qformat("{} on {}\n{:.2f} over {}", system->name, corpus, point.y(),
                     counted(std::ssize((system->*split).at(corpus)), "seed"));
    });
  }
}

double drawSweeps(Canvas& canvas, double top, double width, const WindowSweep& sweep) {
  std::vector<LegendEntry> legend(sweep.families.size());
  for (int i = 0; i < sweep.families.size(); ++i)
    legend[i] = {sweep.families[i], systemColour(canvas.theme(), sweep.familyNumbers[i]), i};
  QStringList headings;
  for (const std::string& corpus : sweep.overview.corpora)
    headings << qformat("{}, dev", corpus) << qformat("{}, test", corpus);
  // An even number of columns keeps each corpus's two panels together.
  const double least = std::floor(std::max(120.0, width / (2 * std::max(1.0, std::floor(width / 540))) - 22));
  return canvas.panels(
      canvas.legend(top, width, legend), width, headings,
      {least, width < kPageWidth && headings.size() > 4 ? 110.0 : 190.0},
      [&](int i, const QRectF& rect) { drawSweep(canvas, rect, sweep, sweep.overview.corpora[i / 2], i % 2 == 0); });
}

}  // namespace

Figure draw(const Result<"window">& result) {
  const Overview& overview = result.value;
  const QString title = qformat("Dev and test {} against the window size", describe(overview.task).score);
  auto sweeps = mapped<WindowSweep>(overview.groups(), [](const Overview& group) { return WindowSweep(group); });
  const auto sizesOf = [](const WindowSweep& sweep) { return sweep.sizes.size(); };
  const std::size_t most = sizesOf(*std::ranges::max_element(sweeps, {}, sizesOf)),
                    fewest = std::min<std::size_t>(most, 3);
  if (most == 0)
    return explanation(
        title, tr("Outside predictions have no known window size. Train systems with different k to fill this chart."));
  const bool leavesOut = std::erase_if(sweeps, [&](const WindowSweep& sweep) { return sizesOf(sweep) < fewest; }) > 0;

  const auto body = [sweeps](Canvas& canvas, double top, double width) {
    for (const WindowSweep& sweep : sweeps)
      top = drawSweeps(canvas, top, width, sweep) + (&sweep == &sweeps.back() ? 0 : 14);
    return top;
  };
  const QString caption = tr("Marks are means, and bars span the seeds. A line joins systems that differ only in k.") +
                          (leavesOut ? qformat(" Groups of systems with fewer than {} are left out.",
                                               counted(static_cast<int>(fewest), "size"))
                                     : "") +
                          (most == 1 ? tr(" Train another k to see a trend.")
                                     : tr(" The ring marks the best system on dev, which is the one to choose."));
  return {title, caption, body, sweeps.front().overview.corpora.size() == 1 ? 720.0 : 1100.0};
}

}  // namespace tagscope::ui
