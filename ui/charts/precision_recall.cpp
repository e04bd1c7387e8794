#include "base/strings.h"
#include "ui/charts/charts.h"
#include "ui/charts/plot.h"
#include "ui/text.h"

namespace tagscope::ui {

namespace {

double drawPrecisionRecall(Canvas& canvas, double top, double width, const PrecisionRecall& figures) {
  const std::array colours{canvas.theme().muted, canvas.theme().series(0)};
  const auto pointOf = [](const Counts& counts) { return QPointF(counts.recall(), counts.precision()); };
  std::array<QList<QPointF>, 2> curves;
  std::vector<double> precisions{100}, recalls{0};
  for (std::size_t side = 0; side < curves.size(); ++side) {
    for (const auto& [threshold, counts] : side == 0 ? figures.dev : figures.test) {
      if (threshold > 0 && counts.found < PrecisionRecall::kFewestKept) continue;
      curves[side] << pointOf(counts);
      precisions.push_back(counts.precision());
      recalls.push_back(counts.recall());
    }
  }
  for (const ThresholdChoice& choice : figures.choices) {
    if (choice.test.found > 0) precisions.push_back(choice.test.precision());
  }
  top = canvas.legend(top, width, {{tr("Dev"), colours[0], 0}, {tr("Test"), colours[1], 1}});
  const QRectF rect(0, top, std::min(width, 720.0), width < kNarrow ? 200 : 340);
  Plot plot(canvas, rect, Axis::percent(recalls, tr("Recall")), Axis::percent(precisions, tr("Precision")));
  for (std::size_t side = 0; side < curves.size(); ++side) plot.addLine(curves[side], QPen(colours[side], 1.6));
  plot.drawSeries();
  for (const ThresholdChoice& choice : figures.choices) {
    if (!choice.dev || choice.test.found == 0) continue;
    for (int side = 0; side < 2; ++side) {
      const QPointF point = pointOf(side == 0 ? choice.dev->counts : choice.test),
                    centre = plot.at(point.x(), point.y());
      canvas.marker(centre, side, colours[side]);
      canvas.hotspot({centre - QPointF(6, 6), QSizeF(12, 12)}, [&] {
        return qformat("Threshold {}\nPrecision {:.1f}, recall {:.1f}", choice.dev->threshold, point.y(), point.x());
      });
    }
  }
  return rect.bottom();
}

}  // namespace

Figure draw(const Result<"precision-recall">& result) {
  const RunThresholds& thresholds = result.value;
  const QString title =
      qformat("Precision and recall of {} on {}, seed {}", thresholds.system, thresholds.corpus, thresholds.seed);
  if (!thresholds.obstacle.empty()) return explanation(title, qs(thresholds.obstacle));
  std::vector<std::string> marks;
  for (const ThresholdChoice& choice : thresholds.figures.choices) {
    if (choice.dev && choice.dev->threshold > 0)
      marks.push_back(fmt::format("{} for {:g}", choice.dev->threshold, choice.wanted));
  }
  const QString caption = tr("A higher threshold moves along a line to the left. ") +
                          (marks.empty() ? QString() : qformat("The marks are at {}. ", listed(marks))) +
                          qs(result.table.note);
  return {title, caption,
          [figures = thresholds.figures](Canvas& canvas, double top, double width) {
            return drawPrecisionRecall(canvas, top, width, figures);
          },
          560, 260};
}

}  // namespace tagscope::ui
