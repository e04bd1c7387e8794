#pragma once

#include <QPainter>
#include <functional>
#include <vector>

#include "ui/text.h"
#include "ui/theme.h"

namespace tagscope::ui {

/// A part of a figure that explains itself on hovering and, if it has a key, can be chosen.
struct Hotspot {
  QRectF rect;
  QString tooltip;
  QStringList key;
};

/// A line of text as it is drawn.
struct PlacedText {
  QString text;
  QRectF rect;  ///< Of its letters.
  int size = 0;
  bool shortened = false;
};

struct Ink {
  int size = 12;
  QColor colour;  ///< The theme's text colour if it is not set.
  bool bold = false;
};

struct LegendEntry {
  QString label;
  QColor colour;
  int marker = -1;  ///< A swatch if negative.
};

inline constexpr Qt::Alignment kLeft = Qt::AlignLeft, kCentre = Qt::AlignHCenter, kRight = Qt::AlignRight;

/// Below this width, which is about one column of a paper, charts take a more compact form.
inline constexpr double kNarrow = 480;
/// The same for charts of many parts, at about the full width of a paper.
inline constexpr double kPageWidth = 700;

double textWidth(const QString& text, int size = 12, bool bold = false);
double widestText(const QStringList& texts, int size = 12, bool bold = false);

/// What a figure draws on: the window, an SVG, a PDF or an image. Without a painter it only measures.
class Canvas {
 public:
  Canvas(QPainter* painter, const Theme& theme, const QRectF& visible = {})
      : painter_(painter), theme_(theme), visible_(visible) {}

  const Theme& theme() const { return theme_; }
  Ink muted(int size = 11) const { return {size, theme_.muted}; }
  /// From now on each text is added to the list, painted or not.
  void recordTexts(std::vector<PlacedText>& texts) { texts_ = &texts; }
  /// Lets `draw` take `left` for zero, and returns what it returns.
  double shifted(double left, const std::function<double(Canvas&)>& draw);

  /// Null if nothing within the rectangle needs to be painted.
  QPainter* painterFor(const QRectF& rect) const;

  /// One line, centred vertically, and shortened if it does not fit: in the middle, since names tend to differ at their
  /// ends.
  void text(const QRectF& rect, Qt::Alignment alignment, const QString& text, const Ink& ink = {});
  /// As `text`, but in two lines if that is what it takes.
  void foldedText(const QRectF& rect, Qt::Alignment alignment, const QString& text, const Ink& ink = {});
  /// The same beside a point, which is at its left, middle or right.
  void label(QPointF at, Qt::Alignment alignment, const QString& text, const Ink& ink = {});
  /// Reads from the bottom up.
  void uprightLabel(QPointF centre, const QString& text, const Ink& ink);
  /// Wraps at spaces, and returns the y below it.
  double paragraph(QPointF at, double width, const QString& text, const Ink& ink);

  void line(QPointF from, QPointF to, const QPen& pen);
  void box(const QRectF& rect, const QColor& fill, double radius = 0, const QPen& outline = Qt::NoPen);
  void polygon(const QPolygonF& points, const QColor& fill, const QPen& outline);
  /// Each index has its own shape, so that colour is not the only signal.
  void marker(QPointF at, int index, const QColor& colour, double radius = 3.8, bool hollow = false);

  /// These return the y below them.
  double legend(double top, double width, const std::vector<LegendEntry>& entries);
  /// A legend of the theme's series in their order, each with its marker.
  double seriesLegend(double top, double width, const QStringList& labels);
  /// Lays out equal panels with headings in rows, and calls `draw` with each index and the room under its heading.
  double panels(double top, double width, const QStringList& headings, QSizeF least,
                const std::function<void(int, const QRectF&)>& draw);
  /// The same for panels of different heights. Each goes into the column that is shortest so far.
  double stackedPanels(double top, double width, const QStringList& headings, double leastWidth,
                       const std::vector<double>& heights, const std::function<void(int, const QRectF&)>& draw);
  /// A strip of colours from `colourAt(0)` to `colourAt(1)`, with evenly spaced labels below.
  void colourBar(const QRectF& rect, const std::function<QColor(double)>& colourAt, const QStringList& labels);

  /// The tooltip is made only when measuring.
  template <class MakeTooltip>
  void hotspot(const QRectF& rect, MakeTooltip tooltip, const QStringList& key = {}) {
    if (!painter_) hotspots_.push_back({rect, tooltip(), key});
  }
  std::vector<Hotspot> takeHotspots() { return std::move(hotspots_); }

 private:
  QPainter* painter_;
  const Theme& theme_;
  QRectF visible_;
  std::vector<Hotspot> hotspots_;
  std::vector<PlacedText>* texts_ = nullptr;
};

}  // namespace tagscope::ui
