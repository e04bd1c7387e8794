#include "ui/charts/canvas.h"

#include <QFontMetricsF>
#include <QHash>
#include <QPolygonF>
#include <array>
#include <cmath>
#include <numbers>
#include <utility>

namespace tagscope::ui {
namespace {

struct FontCache {
  QFont font;
  QFontMetricsF metrics{font};
  QHash<QString, double> widths;
};

/// Only the window's thread draws, and it measures the same strings at every repaint.
FontCache& fontCache(int size, bool bold) {
  constexpr qsizetype kMostWidths = 50'000;
  static auto* const caches =
      new std::map<std::pair<int, bool>, FontCache>;  // Fonts must not outlive Qt, so these never die.
  auto found = caches->find({size, bold});
  if (found == caches->end()) found = caches->emplace(std::pair(size, bold), FontCache{uiFont(size, bold)}).first;
  if (found->second.widths.size() > kMostWidths) found->second.widths.clear();
  return found->second;
}

}  // namespace

double textWidth(const QString& text, int size, bool bold) {
  FontCache& cache = fontCache(size, bold);
  auto found = cache.widths.find(text);
  if (found == cache.widths.end()) found = cache.widths.insert(text, cache.metrics.horizontalAdvance(text));
  return *found;
}

double widestText(const QStringList& texts, int size, bool bold) {
  double widest = 0;
  for (const QString& text : texts) widest = std::max(widest, textWidth(text, size, bold));
  return widest;
}

QPainter* Canvas::painterFor(const QRectF& rect) const {
  return visible_.isNull() || visible_.intersects(rect.normalized().adjusted(-8, -8, 8, 8)) ? painter_ : nullptr;
}

void Canvas::text(const QRectF& rect, Qt::Alignment alignment, const QString& text, const Ink& ink) {
  if ((!painterFor(rect) && !texts_) || text.isEmpty()) return;
  const FontCache& cache = fontCache(ink.size, ink.bold);
  const QString shown = textWidth(text, ink.size, ink.bold) <= rect.width() + 0.5
                            ? text
                            : cache.metrics.elidedText(text, Qt::ElideMiddle, rect.width());
  const double width = textWidth(shown, ink.size, ink.bold), spare = rect.width() - width;
  const QPointF start(rect.left() + (alignment == kLeft    ? 0
                                     : alignment == kRight ? spare
                                                           : spare / 2),
                      std::round(rect.center().y() + 0.35 * ink.size));
  if (texts_)
    texts_->push_back(
        {text, {start.x(), start.y() - 0.75 * ink.size, width, 0.95 * ink.size}, ink.size, shown != text});
  if (!painter_) return;
  painter_->setFont(cache.font);
  painter_->setPen(ink.colour.isValid() ? ink.colour : theme_.text);
  painter_->drawText(start, shown);
}

void Canvas::foldedText(const QRectF& rect, Qt::Alignment alignment, const QString& text, const Ink& ink) {
  QStringList best{text};
  for (qsizetype space = text.indexOf(' '); space > 0 && textWidth(text, ink.size, ink.bold) > rect.width() + 0.5;
       space = text.indexOf(' ', space + 1)) {
    const QStringList lines{text.first(space), text.sliced(space + 1)};
    if (widestText(lines, ink.size, ink.bold) < widestText(best, ink.size, ink.bold)) best = lines;
  }
  const double rise = best.size() == 1 ? 0 : (ink.size + 1) / 2.0;
  this->text(rect.translated(0, -rise), alignment, best[0], ink);
  this->text(rect.translated(0, rise), alignment, best.value(1), ink);
}

double Canvas::shifted(double left, const std::function<double(Canvas&)>& draw) {
  Canvas inner(painter_, theme_, visible_.isNull() ? visible_ : visible_.translated(-left, 0));
  std::vector<PlacedText> texts;
  if (texts_) inner.recordTexts(texts);
  if (painter_) painter_->translate(left, 0);
  const double result = draw(inner);
  if (painter_) painter_->translate(-left, 0);
  for (const Hotspot& spot : inner.hotspots_) hotspots_.emplace_back(spot).rect.translate(left, 0);
  for (const PlacedText& placed : texts) texts_->emplace_back(placed).rect.translate(left, 0);
  return result;
}

void Canvas::label(QPointF at, Qt::Alignment alignment, const QString& text, const Ink& ink) {
  const double width = textWidth(text, ink.size, ink.bold);
  this->text({at.x() - (alignment == kLeft    ? 0
                        : alignment == kRight ? width
                                              : width / 2),
              at.y() - ink.size, width, 2.0 * ink.size},
             kLeft, text, ink);
}

void Canvas::uprightLabel(QPointF centre, const QString& text, const Ink& ink) {
  if (const QPointF half(ink.size / 2.0, textWidth(text, ink.size, ink.bold) / 2); texts_ && !text.isEmpty())
    texts_->push_back({text, {centre - half, centre + half}, ink.size});
  if (!painter_) return;
  painter_->save();
  painter_->translate(centre);
  painter_->rotate(-90);
  Canvas(painter_, theme_).label({0, 0}, kCentre, text, ink);
  painter_->restore();
}

double Canvas::paragraph(QPointF at, double width, const QString& text, const Ink& ink) {
  const double height = std::round(1.45 * ink.size);
  QString row;
  const auto endRow = [&] {
    this->text({at.x(), at.y(), width, height}, kLeft, std::exchange(row, {}), ink);
    at.ry() += height;
  };
  for (const QString& word : text.split(' ', Qt::SkipEmptyParts)) {
    if (!row.isEmpty() && textWidth(row + ' ' + word, ink.size, ink.bold) > width) endRow();
    row += row.isEmpty() ? word : ' ' + word;
  }
  if (!row.isEmpty()) endRow();
  return at.y();
}

void Canvas::line(QPointF from, QPointF to, const QPen& pen) {
  if (!painterFor({from, to})) return;
  // A thin straight line is sharp only in the middle of a row of pixels.
  if (pen.widthF() <= 1 && from.y() == to.y()) from.ry() = to.ry() = std::floor(from.y()) + 0.5;
  if (pen.widthF() <= 1 && from.x() == to.x()) from.rx() = to.rx() = std::floor(from.x()) + 0.5;
  painter_->setPen(pen);
  painter_->drawLine(from, to);
}

void Canvas::box(const QRectF& rect, const QColor& fill, double radius, const QPen& outline) {
  if (!painterFor(rect)) return;
  painter_->setPen(outline);
  painter_->setBrush(fill.isValid() ? QBrush(fill) : QBrush());
  painter_->drawRoundedRect(rect.normalized(), radius, radius);
}

void Canvas::polygon(const QPolygonF& points, const QColor& fill, const QPen& outline) {
  if (!painterFor(points.boundingRect())) return;
  painter_->setPen(outline);
  painter_->setBrush(fill.isValid() ? QBrush(fill) : QBrush());
  painter_->drawPolygon(points);
}

void Canvas::marker(QPointF at, int index, const QColor& colour, double radius, bool hollow) {
  struct Shape {
    int corners;
    double turn;
    double scale;
  };
  static constexpr std::array<Shape, 5> kShapes{{{0, 0, 1}, {4, 0.5, 1.25}, {3, 0, 1.35}, {4, 0, 1.3}, {3, 0.5, 1.35}}};
  const Shape shape = kShapes[index % kShapes.size()];
  const QColor fill = hollow ? theme_.surface : colour;
  const QPen outline = hollow ? QPen(colour, 1.3) : QPen(theme_.surface, 0.7);
  if (shape.corners == 0) {
    box({at - QPointF(radius, radius), at + QPointF(radius, radius)}, fill, radius, outline);
    return;
  }
  QPolygonF corners;
  for (int i = 0; i < shape.corners; ++i) {
    const double angle = 2 * std::numbers::pi * (i + shape.turn) / shape.corners;
    corners << at + radius * shape.scale * QPointF(std::sin(angle), -std::cos(angle));
  }
  polygon(corners, fill, outline);
}

double Canvas::legend(double top, double width, const std::vector<LegendEntry>& entries) {
  constexpr double kRow = 20, kKey = 17;
  QPointF at(0, top + kRow / 2);
  for (const LegendEntry& entry : entries) {
    const double needed = kKey + textWidth(entry.label);
    if (at.x() > 0 && at.x() + needed > width) at = {0, at.y() + kRow};
    if (entry.marker < 0) {
      box({at.x(), at.y() - 5.5, 11, 11}, entry.colour, 2);
    } else {
      marker(at + QPointF(6, 0), entry.marker, entry.colour, 4.4);
    }
    text({at.x() + kKey, at.y() - kRow / 2, width - at.x() - kKey, kRow}, kLeft, entry.label);
    at.rx() += needed + 18;
  }
  return entries.empty() ? top : at.y() + kRow / 2 + 8;
}

double Canvas::seriesLegend(double top, double width, const QStringList& labels) {
  std::vector<LegendEntry> entries;
  entries.reserve(labels.size());
  for (int i = 0; i < labels.size(); ++i) entries.push_back({labels[i], theme_.series(i), i});
  return legend(top, width, entries);
}

double Canvas::panels(double top, double width, const QStringList& headings, QSizeF least,
                      const std::function<void(int, const QRectF&)>& draw) {
  return stackedPanels(top, width, headings, least.width(), std::vector(headings.size(), least.height()), draw);
}

double Canvas::stackedPanels(double top, double width, const QStringList& headings, double leastWidth,
                             const std::vector<double>& heights, const std::function<void(int, const QRectF&)>& draw) {
  constexpr double kGap = 22, kHeading = 22;
  const auto count = static_cast<int>(headings.size());
  if (count == 0) return top;
  const int fitting = std::max(1, static_cast<int>((width + kGap) / (leastWidth + kGap)));
  const int rows = (count + fitting - 1) / fitting, columns = (count + rows - 1) / rows;
  const double each = std::min(2 * leastWidth, (width + kGap) / columns - kGap);
  std::vector<double> bottoms(columns, top);
  for (int i = 0; i < count; ++i) {
    const auto shortest = std::ranges::min_element(bottoms);
    const QPointF corner(std::round(static_cast<double>(shortest - bottoms.begin()) * (each + kGap)), *shortest);
    text({corner, QSizeF(each, kHeading - 4)}, kLeft, headings[i], {12, {}, true});
    draw(i, {corner + QPointF(0, kHeading), QSizeF(each, heights[i])});
    *shortest += kHeading + heights[i] + 14;
  }
  return std::ranges::max(bottoms) - 8;
}

void Canvas::colourBar(const QRectF& rect, const std::function<QColor(double)>& colourAt, const QStringList& labels) {
  constexpr int kSteps = 41;  // Steps and not a gradient, which some PDF viewers turn into pixels.
  const double step = rect.width() / kSteps;
  for (int i = 0; i < kSteps; ++i) {
    box({rect.left() + i * step, rect.top(), i + 1 < kSteps ? step + 1 : step, rect.height()},
        colourAt(i / (kSteps - 1.0)));
  }
  for (qsizetype i = 0; i < labels.size(); ++i) {
    label({rect.left() + rect.width() * static_cast<double>(i) / static_cast<double>(labels.size() - 1),
           rect.bottom() + 9},
          kCentre, labels[i], muted(10));
  }
}

}  // namespace tagscope::ui
