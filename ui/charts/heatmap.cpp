#include <algorithm>
#include <cmath>
#include <utility>

#include "report/result_tables.h"
#include "ui/charts/charts.h"
#include "ui/charts/plot.h"
#include "ui/text.h"
#include "wording/places.h"

namespace tagscope::ui {
namespace {

constexpr double kHeatGap = 12, kWidestCell = 66, kAboveMean = 4;

/// One attribute's columns, or as many of them as fit across. Without an attribute, the overall gain.
struct ColumnGroup {
  const Attribute* attribute = nullptr;
  std::vector<std::string> buckets;

  double size() const { return static_cast<double>(buckets.size()); }
  /// A panel with few buckets still needs room for its heading.
  double slots() const { return attribute ? std::max(size(), 3.0) : 1.15; }
};

using Band = std::vector<ColumnGroup>;

std::vector<ColumnGroup> columnGroups(const Comparison& comparison, std::size_t mostColumns) {
  std::vector<ColumnGroup> groups;
  for (const auto& [attribute, buckets] : columnsOf(comparison)) {
    for (std::size_t column = 0; column < buckets.size(); ++column) {
      if (column % mostColumns == 0) groups.push_back({attribute.get()});
      groups.back().buckets.push_back(buckets[column]);
    }
  }
  return groups;
}

std::vector<Band> wrapIntoBands(const std::vector<ColumnGroup>& groups, double room, double cell) {
  std::vector<Band> bands(1);
  double used = 0;
  for (const ColumnGroup& group : groups) {
    const double needed = group.slots() * cell + kHeatGap;
    if (used > 0 && used + needed > room) {
      bands.emplace_back();
      used = 0;
    }
    bands.back().push_back(group);
    used += needed;
  }
  return bands;
}

/// A corpus, or without `corpus` their mean.
struct HeatRow {
  QString name;
  const CorpusComparison* corpus = nullptr;
};

QString cellTooltip(const Comparison& comparison, const HeatRow& row, const Attribute* attribute, const Cell& cell) {
  const CorpusComparison& some = row.corpus ? *row.corpus : comparison.corpora.front();
  const TaskInfo& task = describe(some.corpus().task);
  std::string title = row.corpus ? cellTitle(some, attribute, cell) : fmt::format("Mean of {} corpora", cell.corpora);
  if (attribute && !row.corpus) title += fmt::format(" · {} {}", attribute->name, cell.bucket.name);
  if (attribute)
    title +=
        "\n" + capitalised(unitsIn(some.corpus().task, *attribute, cell.bucket, bucketNames(comparison.buckets.count)));
  const QString verdict = cell.tooSmall()                   ? tr("Too few to judge")
                          : some.basis == Basis::OneRunEach ? tr("One run each, so not judged")
                          : cell.significant()              ? tr("Significant")
                                                            : tr("Not distinguishable from noise");
  return qformat(
      "{}\n{} in the gold test split\n{}: {} {}\n{}: {} {}\nGain {} (95% interval)\n{}: q = {}{}", title,
      counted(cell.count, unitName(some, attribute)), comparison.baseline, decimal(cell.baseline, 2), task.score,
      comparison.candidate, decimal(cell.candidate, 2), task.score, cell.gainText(), verdict.toStdString(),
      decimal(cell.q, 3),
      cell.standsOut ? fmt::format("\nStands out: {} against all other buckets", signedDecimal(cell.contrast, 2)) : "");
}

void drawTooSmall(Canvas& canvas, const QRectF& box, const QString& value) {
  canvas.box(box.adjusted(0.5, 0.5, -0.5, -0.5), {}, 3,
             QPen(canvas.theme().tint(canvas.theme().muted, 0.6), 1, Qt::DotLine));
  canvas.text(box, kCentre, value, canvas.muted());
}

/// A small arrowhead, for a bucket that gains more or less than the rest.
void drawStandsOut(Canvas& canvas, QPointF centre, bool more, const QColor& ink) {
  const double tip = more ? -2.4 : 2.4;
  canvas.polygon({centre + QPointF(0, tip), centre + QPointF(-2.8, -tip), centre + QPointF(2.8, -tip)}, ink, Qt::NoPen);
}

/// "0", "≤0.25" or ">4".
QString shortRange(const Bucket& bucket, const Cell* previous) {
  const auto number = [](double value) {
    return value >= 10                 ? decimal(value, 0)
           : value > 0 && value < 0.01 ? fmt::format("{:.1g}", value).substr(value < 1e-4 ? 0 : 1)
                                       : fmt::format("{:.2g}", value);
  };
  if (bucket.range.starts_with("= ")) return qs(number(bucket.upper));
  return qs(std::isfinite(bucket.upper) || !previous ? "≤" + number(bucket.upper)
                                                     : ">" + number(previous->bucket.upper));
}

class HeatmapPainter {
 public:
  HeatmapPainter(Canvas& canvas, const Comparison& comparison, double scale, double width)
      : canvas_(canvas),
        comparison_(comparison),
        scale_(scale),
        width_(width),
        isCompact_(width < kPageWidth && comparison.corpora.size() > 1) {
    for (const CorpusComparison& row : comparison.corpora)
      rows_.push_back({row.chosenK > 0 ? qformat("{}, k={}", row.corpus().name, windowSizeText(row.chosenK))
                                       : qs(row.corpus().name),
                       &row});
    if (const int count = comparison.mean().corpora; count > 1)
      rows_.push_back({count == std::ssize(rows_) ? tr("Mean") : qformat("Mean of all {}", count)});
    for (const HeatRow& row : rows_) left_ = std::max(left_, textWidth(row.name, nameSize(), !row.corpus));
    left_ = std::round(std::clamp(left_, 30.0, 190.0)) + 12;
  }

  double draw(double top) {
    if (width_ < kNarrow && rows_.size() == 1) return drawAsRows(top);
    // Take as few bands as the smallest cells need, and then the largest cells that need no more.
    const ColumnGroup overall{nullptr, {""}};
    const auto roomWith = [&](double cell) { return width_ - left_ - overall.slots() * cell; };
    const auto groups =
        columnGroups(comparison_, std::max(1, static_cast<int>((roomWith(leastCell_) - kHeatGap) / leastCell_)));
    const auto bandsWith = [&](double cell) { return wrapIntoBands(groups, roomWith(cell), cell); };
    double widest = 0;
    for (const ColumnGroup& group : groups) widest = std::max(widest, group.slots());
    const std::size_t fewest = bandsWith(leastCell_).size();
    while (cell_ < kWidestCell && bandsWith(cell_ + 1).size() == fewest &&
           widest * (cell_ + 1) + kHeatGap <= roomWith(cell_ + 1))
      ++cell_;

    for (Band band : bandsWith(cell_)) {
      band.insert(band.begin(), overall);
      top = drawBand(band, top) + 12;
    }
    return top;
  }

 private:
  /// One corpus in a narrow column: an attribute a row.
  double drawAsRows(double top) {
    constexpr double kNames = 116;
    std::vector<ColumnGroup> groups =
        columnGroups(comparison_, std::max(1, static_cast<int>((width_ - kNames) / leastCell_)));
    groups.insert(groups.begin(), {nullptr, {""}});
    cell_ =
        std::floor(std::min(kWidestCell, (width_ - kNames) / std::ranges::max(groups, {}, &ColumnGroup::size).size()));
    std::vector<std::string> headed{""};
    for (const ColumnGroup& group : groups) {
      if (std::exchange(headed, group.buckets) != group.buckets) top = drawBucketNames(group, {kNames, top + 2});
      const QRectF name(0, top, kNames - 6, rowHeight_ - 2);
      if (group.attribute) {
        canvas_.text(name.translated(0, -5), kRight, qs(group.attribute->name), {11, {}, true});
        canvas_.text(name.translated(0, 6), kRight, qs(group.attribute->meaning), canvas_.muted(10));
      } else {
        canvas_.foldedText(name, kRight, qformat("All of {}", rows_[0].name.toStdString()), {11, {}, true});
      }
      drawCells(rows_[0], group, {kNames, top, group.size() * cell_, rowHeight_});
      top += rowHeight_ + 2;
    }
    return top + 8;
  }

  double drawBucketNames(const ColumnGroup& group, QPointF corner) {
    QRectF column(corner, QSizeF(cell_ - 2, 16));
    for (const std::string& bucket : group.buckets) {
      canvas_.text(column, kCentre, qs(bucket), canvas_.muted(10));
      column.translate(cell_, 0);
    }
    return column.bottom();
  }

  double drawBand(const Band& band, double top) {
    // With one corpus, each bucket has one range and one size.
    const double facts = rows_.size() == 1 ? 13 : 0, rowsTop = top + 38 + facts;
    const auto topOf = [&](const HeatRow& row) {
      return rowsTop + static_cast<double>(&row - rows_.data()) * rowHeight_ + (row.corpus ? 0 : kAboveMean);
    };
    for (const HeatRow& row : rows_)
      canvas_.text({0, topOf(row), left_ - 10, rowHeight_ - 2}, kRight, row.name, {nameSize(), {}, !row.corpus});
    double x = left_;
    for (const ColumnGroup& group : band) {
      const double width = std::round(group.slots() * cell_);
      drawHeading(group, {x, top, width - 2, 20});
      if (facts > 0) drawBucketFacts(group, {x, rowsTop, group.attribute ? cell_ - 2 : width - 2, rowHeight_});
      for (const HeatRow& row : rows_)
        drawCells(row, group, {x, topOf(row), group.attribute ? group.size() * cell_ : width, rowHeight_});
      x += width + kHeatGap;
    }
    if (facts > 0) canvas_.text({0, rowsTop + rowHeight_ - 2, left_ - 10, 14}, kRight, tr("count"), canvas_.muted(10));
    return topOf(rows_.back()) + rowHeight_ + facts;
  }

  /// Above and below the cells, of which `box` is the first.
  void drawBucketFacts(const ColumnGroup& group, QRectF box) {
    const Cell* previous = nullptr;
    for (const std::string& bucket : group.buckets) {
      if (const Cell* cell = comparison_.corpora[0].findCell(group.attribute ? group.attribute->name : "", bucket)) {
        if (group.attribute && cell->bucket.range != bucket && !group.attribute->byLabel)
          canvas_.text({box.left() - 1, box.top() - 16, box.width() + 2, 14}, kCentre,
                       shortRange(cell->bucket, previous), canvas_.muted(10));
        canvas_.text({box.left(), box.bottom() - 2, box.width(), 14}, kCentre, qs(withCommas(cell->count)),
                     canvas_.muted(10));
        previous = cell;
      }
      box.translate(cell_, 0);
    }
  }

  void drawHeading(const ColumnGroup& group, const QRectF& rect) {
    if (!group.attribute) {
      canvas_.text(rect.translated(0, 18), kCentre, tr("All"), {12, {}, true});
      return;
    }
    const QString name = qs(group.attribute->name + ":");
    canvas_.text(rect, kLeft, name, {12, {}, true});
    canvas_.text(rect.adjusted(textWidth(name, 12, true) + 4, 0, kHeatGap - 2, 0), kLeft, qs(group.attribute->meaning),
                 canvas_.muted(textWidth(qs(group.attribute->title()), 12, true) < rect.width() ? 12 : 10));
    drawBucketNames(group, rect.bottomLeft());
  }

  void drawCells(const HeatRow& row, const ColumnGroup& group, const QRectF& rect) {
    if (row.corpus && group.attribute && !group.attribute->availableFor(*row.corpus->pairing->profile)) {
      canvas_.text(rect.adjusted(0, 0, -2, -2), kCentre, tr("needs a train split"), canvas_.muted());
      return;
    }
    const std::string attribute = group.attribute ? group.attribute->name : "";
    QRectF box(rect.topLeft(), QSizeF(rect.width() / group.size() - 2, rowHeight_ - 2));
    for (const std::string& bucket : group.buckets) {
      const Cell* cell = row.corpus        ? row.corpus->findCell(attribute, bucket)
                         : group.attribute ? findCell(comparison_.bucketMeans(), attribute, bucket)
                                           : &comparison_.mean();
      if (!cell || (cell->count == 0 && group.attribute)) {
        canvas_.text(box, kCentre, "·", canvas_.muted());
        canvas_.hotspot(box, [&] {
          return row.corpus ? tr("No gold unit falls into this bucket.")
                            : tr("Fewer than two corpora have enough of this bucket.");
        });
      } else {
        drawCell(*cell, box);
        canvas_.hotspot(
            box, [&] { return cellTooltip(comparison_, row, group.attribute, *cell); },
            row.corpus ? qsList({row.corpus->corpus().name, attribute, bucket}) : QStringList());
      }
      box.translate(box.width() + 2, 0);
    }
  }

  void drawCell(const Cell& cell, const QRectF& box) {
    constexpr double kPale = 0.35;
    const QString value = gainLabel(cell.delta, std::abs(cell.delta) < (isCompact_ ? 9.95 : 99.95) ? 1 : 0);
    if (cell.tooSmall()) return drawTooSmall(canvas_, box, value);
    const QColor fill =
        canvas_.theme().diverging((cell.significant() ? 1 : kPale) * std::clamp(cell.delta / scale_, -1.0, 1.0));
    canvas_.box(box, fill, 3);
    if (cell.standsOut)
      drawStandsOut(canvas_, box.topLeft() + (isCompact_ ? QPointF(4, 3.6) : QPointF(5, 5)), cell.contrast > 0,
                    inkOn(fill));
    canvas_.text(box.translated(isCompact_ ? 1 : 0, 0), kCentre, cell.significant() ? value + "*" : value,
                 {isCompact_ ? 10 : 11, inkOn(fill), cell.significant()});
  }

  int nameSize() const { return isCompact_ ? 11 : 12; }

  Canvas& canvas_;
  const Comparison& comparison_;
  double scale_;
  double width_;
  bool isCompact_;  ///< So that many corpora fit a page.
  double rowHeight_ = isCompact_ ? 19 : 24;
  double leastCell_ = isCompact_ ? 34 : 38;
  double cell_ = leastCell_;
  std::vector<HeatRow> rows_;
  double left_ = 0;
};

/// Where buckets have stars, the others do not count: one noisy cell would leave them all pale.
double colourScaleOf(const Comparison& comparison) {
  double starred = 0;
  double largest = 1;
  for (const CorpusComparison& row : comparison.corpora) {
    if (!row.overall.tooSmall()) largest = std::max(largest, std::abs(row.overall.delta));
    for (const Panel& panel : row.panels) {
      if (panel.isIdle) continue;
      for (const Cell& cell : panel.cells) {
        largest = std::max(largest, cell.tooSmall() ? 0 : std::abs(cell.delta));
        if (cell.significant()) starred = std::max({starred, std::abs(cell.delta), std::abs(row.overall.delta)});
      }
    }
  }
  if (starred > 0) largest = starred;
  const double step = std::max(1.0, roundStep(largest / 10));
  return std::ceil(largest / step) * step;
}

QString zeroBucketsNote(const Comparison& comparison) {
  for (const CorpusComparison& row : comparison.corpora) {
    for (const Panel& panel : row.panels) {
      const std::string zero =
          panel.cells.empty() ? "" : zeroBucketNote(panel.attribute.get(), panel.cells.front().bucket);
      if (!zero.empty()) return qformat("Zero in {} means {}. ", panel.attribute->name, zero);
    }
  }
  return {};
}

double drawHeatmapLegend(Canvas& canvas, double top, double width, double scale, const QString& metric) {
  const QString title = tr("Gain in ") + metric;
  const QRectF bar(textWidth(title, 11) + 18, top + 4, std::min(164.0, width - textWidth(title, 11) - 32), 9);
  canvas.label({0, bar.center().y()}, kLeft, title, canvas.muted());
  canvas.colourBar(bar, [&](double share) { return canvas.theme().diverging(2 * share - 1); },
                   {gainLabel(-scale, 0), "0", gainLabel(scale, 0)});
  QPointF at(bar.right() + 30, bar.center().y());
  // Each key goes on the line where it still fits, and returns the place of its mark.
  const auto place = [&](const QString& text, double mark) {
    const double needed = mark + textWidth(text, 11);
    if (at.x() + needed > width) at = {0, std::max(at.y() + 19, bar.bottom() + 30)};
    canvas.label(at + QPointF(mark, 0), kLeft, text, canvas.muted());
    return std::exchange(at, at + QPointF(needed + 18, 0));
  };
  canvas.label(place(tr("significant (q < 0.05)"), 10), kLeft, "*", {12, {}, true});
  const QPointF arrows = place(tr("stands out from the rest"), 20);
  for (const bool more : {true, false})
    drawStandsOut(canvas, arrows + QPointF(more ? 3 : 11, 0), more, canvas.theme().text);
  drawTooSmall(canvas, {place(tr("under 20 gold units"), 31) - QPointF(0, 7), QSizeF(24, 14)}, {});
  return std::max(at.y() + 10, bar.bottom() + 16);
}

}  // namespace

Figure draw(const Result<"heatmap">& result) {
  const Comparison& comparison = result.value;
  std::vector<Comparison> parts;
  QStringList metrics;
  for (const Task task : comparison.tasks()) {
    parts.push_back(comparison.only(task));
    metrics << qs(describe(task).score);
  }
  metrics.removeDuplicates();
  const auto body = [parts, metrics, scale = colourScaleOf(comparison)](Canvas& canvas, double top, double width) {
    for (const Comparison& part : parts) {
      if (parts.size() > 1)
        top = canvas.paragraph({0, top + 2}, width, qs(describe(part.tasks().front()).title), {13, {}, true}) + 2;
      top = HeatmapPainter(canvas, part, scale, width).draw(top);
    }
    return drawHeatmapLegend(canvas, top, width, scale, metrics.join(" or "));
  };
  const QString title = qformat("Gain of {} over {}, by attribute bucket", comparison.candidate, comparison.baseline);
  const QString order = comparison.buckets.count <= 5 ? tr("Buckets run from the smallest values to the largest. ")
                                                      : tr("Q1 holds the smallest values. ");
  return {
      title,
      order + zeroBucketsNote(comparison) + tr("Cells that may be noise are paler. ") + qs(join(comparison.notes, " ")),
      body,
      1000,
      520,
      tr("corpora (--corpus) or attributes (--attributes)")};
}

}  // namespace tagscope::ui
