#pragma once

#include <QAbstractScrollArea>
#include <vector>

#include "ui/charts/figure.h"

namespace tagscope::ui {

/// Shows a figure at the view's width, with tooltips, and lets mouse and arrow keys choose its parts.
class FigureView : public QAbstractScrollArea {
  Q_OBJECT

 public:
  explicit FigureView(QWidget* parent = nullptr);

  /// Keeps the scroll position.
  void setFigure(Figure figure, bool withTitle = true);
  const Figure& figure() const { return figure_; }
  /// Outlines the part with this key.
  void setCurrent(const QStringList& key, bool scrollToIt = true);
  void centreOn(const QStringList& key);
  void scrollToTop();
  /// The view is then as tall as its figure, for a page that scrolls as a whole.
  void growWithFigure();
  /// Those that have a tooltip, for screen readers.
  std::vector<const Hotspot*> parts() const;
  QRect rectOf(const Hotspot& part) const { return part.rect.toRect().translated(origin()); }
  const QStringList& current() const { return current_; }
  /// Arrow keys then only move the outline, and the space bar chooses.
  void chooseBySpaceOnly() { arrowsChoose_ = false; }

  /// In the viewport. Empty if the figure has no such part.
  QRect rectOf(const QStringList& key) const;
  /// The key that starts with `kind`, of the part at a point of the viewport. Empty if there is none.
  QStringList keyAt(QPointF position, const QString& kind) const;
  /// Shades these parts, as selected text is.
  void setSelected(QList<QStringList> keys);
  int contentHeight() const { return static_cast<int>(size_.height()) + 2 * kPadding; }

 Q_SIGNALS:
  void chosen(const QStringList& key);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  bool viewportEvent(QEvent* event) override;

 private:
  static constexpr int kPadding = 4;

  void measure();
  QPoint origin() const;
  const Hotspot* hotspotAt(QPointF position) const;
  const Hotspot* neighbour(QPointF direction) const;

  Figure figure_;
  bool withTitle_ = true;
  bool arrowsChoose_ = true;
  bool grows_ = false;
  QSizeF size_;
  std::vector<Hotspot> hotspots_;
  QStringList current_;
  QList<QStringList> selected_;
};

}  // namespace tagscope::ui
