#include <algorithm>
#include <cmath>
#include <numeric>

#include "report/result_tables.h"
#include "ui/charts/charts.h"
#include "ui/text.h"

namespace tagscope::ui {
namespace {

constexpr std::size_t kMostConfusedLabels = 12;

struct ConfusionPair {
  Confusions before;
  Confusions after;
  std::vector<std::size_t> shown;
  QStringList names;
  double largestError = 1;
  double largestChange = 1;
  QString corpus;
};

ConfusionPair pairConfusions(const Pairing& pairing) {
  ConfusionPair pair{confusions(pairing.profile->gold(), pairing.baseline, pairing.labels),
                     confusions(pairing.profile->gold(), pairing.candidate, pairing.labels)};
  pair.corpus = qs(pairing.profile->corpus().name);
  const std::size_t none = pair.before.labels.size();
  std::vector<double> errors(none + 1);
  for (std::size_t gold = 0; gold <= none; ++gold) {
    for (std::size_t found = 0; found <= none; ++found) {
      if (gold == found) continue;
      const double before = pair.before.counts[gold][found], after = pair.after.counts[gold][found];
      errors[gold] += before + after;
      errors[found] += before + after;
      pair.largestError = std::max({pair.largestError, before, after});
      pair.largestChange = std::max(pair.largestChange, std::abs(after - before));
    }
  }
  pair.shown.resize(none);
  std::iota(pair.shown.begin(), pair.shown.end(), 0);
  std::ranges::stable_sort(pair.shown, {}, [&](std::size_t label) { return -errors[label]; });
  pair.shown.resize(std::min(none, kMostConfusedLabels));
  std::ranges::sort(pair.shown);
  if (pairing.profile->task() != Task::Pos) pair.shown.push_back(none);
  for (const std::size_t label : pair.shown) pair.names << qs(pair.before.nameOf(label));
  return pair;
}

/// Panel 0 is the baseline, 1 the candidate and 2 the change.
void drawConfusionCell(Canvas& canvas, const QRectF& box, const ConfusionPair& pair, int panel, std::size_t gold,
                       std::size_t found) {
  const Theme& theme = canvas.theme();
  const double before = pair.before.counts[gold][found], after = pair.after.counts[gold][found];
  const double value = panel == 0 ? before : panel == 1 ? after : after - before;
  const QColor fill = gold == found
                          ? theme.grid
                          : theme.diverging(panel == 2 ? -value / pair.largestChange : -value / pair.largestError);
  const int decimals = std::abs(value) < 10 && std::abs(value - std::round(value)) > 0.04 ? 1 : 0;
  canvas.box(box, fill, 3);
  if (std::abs(value) > 0.04)
    canvas.text(box, kCentre, panel == 2 ? gainLabel(value, decimals) : qs(decimal(value, decimals)),
                {11, inkOn(fill)});
  canvas.hotspot(
      box,
      [&] {
        return qformat("Gold {}, predicted {}\nBaseline {:.1f}, candidate {:.1f}", pair.before.nameOf(gold),
                       pair.before.nameOf(found), before, after);
      },
      gold == found || before + after == 0 ? QStringList()
                                           : QStringList{pair.corpus, QString::number(gold), QString::number(found)});
}

double drawConfusions(Canvas& canvas, double top, double width, const ConfusionPair& pair,
                      const QStringList& headings) {
  constexpr double kRow = 27;
  const auto count = static_cast<double>(pair.shown.size());
  const double labels = std::min(widestText(pair.names, 11), 110.0), left = labels + 26,
               least = std::clamp(labels + 4, 40.0, 72.0);
  return canvas.panels(
      top, width, headings, {left + count * least, 36 + count * kRow}, [&](int panel, const QRectF& rect) {
        const double cell = std::floor(std::min(76.0, (rect.width() - left) / count));
        const QPointF origin = rect.topLeft() + QPointF(left, 36);
        canvas.label({origin.x() + count * cell / 2, rect.top() + 8}, kCentre, tr("Predicted"), canvas.muted());
        canvas.uprightLabel({rect.left() + 6, origin.y() + count * kRow / 2}, tr("Gold"), canvas.muted());
        for (int i = 0; i < pair.names.size(); ++i) {
          canvas.text({origin.x() + i * cell, origin.y() - 18, cell - 2, 16}, kCentre, pair.names[i], {11});
          canvas.text({rect.left() + 18, origin.y() + i * kRow, labels, kRow - 2}, kRight, pair.names[i], {11});
          for (int j = 0; j < pair.names.size(); ++j) {
            drawConfusionCell(canvas, {origin + QPointF(j * cell, i * kRow), QSizeF(cell - 2, kRow - 2)}, pair, panel,
                              pair.shown[i], pair.shown[j]);
          }
        }
      });
}

}  // namespace

Figure draw(const Result<"confusions">& result) {
  const auto& [comparison, corpus] = result.value;
  const CorpusComparison* row = comparison.findCorpus(corpus);
  if (!row)
    return explanation(tr("Label confusions"),
                       tr("This chart needs a baseline and a candidate with runs on the chosen corpus."));
  const ConfusionPair pair = pairConfusions(*row->pairing);
  const QStringList headings{qs(comparison.baseline), qs(comparison.candidate), tr("Change")};
  QString caption = tr("Counts are means over seeds. Stronger red is more errors, and a blue change is fewer.");
  if (row->corpus().task != Task::Pos) caption += tr(" “none” means no span with the same bounds.");
  if (pair.before.labels.size() > kMostConfusedLabels)
    caption += tr(" These are the twelve most confused labels; the table has all.");
  const auto body = [pair, headings](Canvas& canvas, double top, double width) {
    return drawConfusions(canvas, top, width, pair, headings);
  };
  return {tr("Label confusions on ") + qs(corpus),
          caption,
          body,
          940,
          420,
          tr("labels, by merging them when the corpus is added (--map)")};
}

}  // namespace tagscope::ui
