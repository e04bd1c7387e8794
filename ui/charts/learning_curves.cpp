#include <algorithm>

#include "report/study_tables.h"
#include "ui/charts/charts.h"
#include "ui/charts/plot.h"
#include "ui/text.h"

namespace tagscope::ui {
namespace {

/// Seeds of one system on one corpus share a kind of mark.
struct Curves {
  std::vector<RunRecord> runs;
  QStringList groups;
  std::vector<int> groupOf;
  std::vector<int> systemNumbers;
};

void drawCurves(Canvas& canvas, const QRectF& rect, const Curves& curves, double Epoch::* figure) {
  const bool isScore = figure == &Epoch::dev;
  std::vector<double> epochs{1, 5}, values;
  for (const RunRecord& run : curves.runs) {
    // The first epochs are far from the rest, and would flatten the part that matters.
    const std::size_t skipped = isScore ? run.curve.size() / 8 : 0;
    epochs.push_back(run.curve.back().number);
    for (std::size_t i = skipped; i < run.curve.size(); ++i) values.push_back(run.curve[i].*figure);
  }
  if (!isScore) values.push_back(0);
  Axis x = Axis::around(epochs, tr("Epoch"), 7, 1);
  std::erase_if(x.ticks, [](const Axis::Tick& tick) { return tick.value < 1; });
  x.grid = false;
  Plot plot(canvas, rect, x, isScore ? Axis::percent(values) : Axis::around(values));
  for (std::size_t i = 0; i < curves.runs.size(); ++i) {
    QList<QPointF> points;
    for (const Epoch& epoch : curves.runs[i].curve) points << QPointF(epoch.number, epoch.*figure);
    plot.addLine(points, QPen(systemColour(canvas.theme(), curves.systemNumbers[i]), 1.6));
  }
  plot.drawSeries();
  for (std::size_t i = 0; i < curves.runs.size(); ++i) {
    const RunRecord& run = curves.runs[i];
    for (const Epoch& epoch : run.curve) {
      const QPointF point = plot.at(epoch.number, epoch.*figure);
      if (!plot.area().contains(point)) continue;
      if (epoch.number == run.bestEpoch.value_or(run.curve.back().number))
        canvas.marker(point, curves.groupOf[i], systemColour(canvas.theme(), curves.systemNumbers[i]), 3.8,
                      !run.finished());
      canvas.hotspot({point - QPointF(6, 6), QSizeF(12, 12)}, [&] {
        return qformat("{} on {}, seed {}\nEpoch {}: dev {:.2f}, loss {:.4f}, {:.1f} s", run.system, run.corpus,
                       run.seed, epoch.number, epoch.dev, epoch.loss, epoch.seconds);
      });
    }
  }
}

}  // namespace

Figure draw(const Result<"curves">& result) {
  const Contents& contents = *result.value.contents;
  const std::vector<RunRecord>& runs = result.value.runs;
  const QString title = tr("Learning curves");
  Curves curves;
  const bool oneCorpus =
      std::ranges::all_of(runs, [&](const RunRecord& run) { return run.corpus == runs.front().corpus; });
  for (const RunRecord& run : runs) {
    if (run.curve.empty()) continue;
    const QString group = qs(contents.titleOf(run.system) + (oneCorpus ? "" : " on " + run.corpus));
    if (!curves.groups.contains(group)) curves.groups << group;
    curves.runs.push_back(run);
    curves.systemNumbers.push_back(contents.numberOf(run.system));
    curves.groupOf.push_back(static_cast<int>(curves.groups.indexOf(group)));
  }
  if (curves.runs.empty()) {
    return explanation(
        title,
        tr("A run has a curve once it has trained for an epoch. Outside predictions and loaded models have none."));
  }
  const auto body = [curves](Canvas& canvas, double top, double width) {
    std::vector<LegendEntry> legend(curves.groups.size());
    for (std::size_t i = 0; i < curves.runs.size(); ++i)
      legend[curves.groupOf[i]] = {curves.groups[curves.groupOf[i]],
                                   systemColour(canvas.theme(), curves.systemNumbers[i]), curves.groupOf[i]};
    return canvas.panels(canvas.legend(top, width, legend), width, {tr("Dev score"), tr("Training loss per token")},
                         {std::max(300.0, width / 3), 210}, [&](int i, const QRectF& rect) {
                           drawCurves(canvas, rect, curves, i == 0 ? &Epoch::dev : &Epoch::loss);
                         });
  };
  return {oneCorpus ? title + tr(" on ") + qs(runs.front().corpus) : title,
          tr("One line a seed. A filled mark is the epoch that was kept."),
          body,
          900,
          420,
          tr("corpora (--corpus) or systems (--system)")};
}

}  // namespace tagscope::ui
