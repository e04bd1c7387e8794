#include "ui/charts/figure_view.h"

#include <QEvent>
#include <QFrame>
#include <QMouseEvent>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>
#include <algorithm>
#include <utility>

#include "ui/charts/accessible_figure.h"

namespace tagscope::ui {

FigureView::FigureView(QWidget* parent) : QAbstractScrollArea(parent) {
  makeFiguresAccessible();
  connect(this, &QObject::objectNameChanged, this, &QWidget::setAccessibleName);
  setFrameShape(QFrame::NoFrame);
  viewport()->setMouseTracking(true);
  verticalScrollBar()->setSingleStep(24);
  horizontalScrollBar()->setSingleStep(24);
}

void FigureView::setFigure(Figure figure, bool withTitle) {
  figure_ = std::move(figure);
  withTitle_ = withTitle;
  setAccessibleName(figure_.title.isEmpty() ? objectName() : figure_.title);
  setAccessibleDescription(figure_.caption);
  measure();
}

void FigureView::growWithFigure() {
  grows_ = true;
  setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  measure();
}

std::vector<const Hotspot*> FigureView::parts() const {
  std::vector<const Hotspot*> named;
  for (const Hotspot& spot : hotspots_) {
    if (!spot.tooltip.isEmpty()) named.push_back(&spot);
  }
  return named;
}

void FigureView::measure() {
  // Room for the scroll bar is always left, so that its coming and going cannot change the layout.
  const double room =
      std::max<double>(figure_.leastWidth, width() - verticalScrollBar()->sizeHint().width() - 2 * kPadding);
  Canvas canvas(nullptr, Theme::current());
  size_ = figure_.body ? QSizeF(room, figure_.draw(canvas, room, withTitle_)) : QSizeF(0, 0);
  hotspots_ = canvas.takeHotspots();
  if (grows_) setFixedHeight(contentHeight());
  verticalScrollBar()->setPageStep(viewport()->height());
  verticalScrollBar()->setRange(0, std::max(0, contentHeight() - viewport()->height()));
  horizontalScrollBar()->setPageStep(viewport()->width());
  horizontalScrollBar()->setRange(0, std::max(0, static_cast<int>(size_.width()) + kPadding - viewport()->width()));
  viewport()->update();
}

QPoint FigureView::origin() const {
  return {kPadding - horizontalScrollBar()->value(), kPadding - verticalScrollBar()->value()};
}

QRect FigureView::rectOf(const QStringList& key) const {
  const auto found = std::ranges::find(hotspots_, key, &Hotspot::key);
  return key.isEmpty() || found == hotspots_.end() ? QRect() : rectOf(*found);
}

QStringList FigureView::keyAt(QPointF position, const QString& kind) const {
  const auto found = std::ranges::find_if(hotspots_, [&](const Hotspot& spot) {
    return spot.rect.contains(position - origin()) && spot.key.value(0) == kind;
  });
  return found == hotspots_.end() ? QStringList() : found->key;
}

void FigureView::setSelected(QList<QStringList> keys) {
  selected_ = std::move(keys);
  viewport()->update();
}

void FigureView::setCurrent(const QStringList& key, bool scrollToIt) {
  if (std::exchange(current_, key) != key) announceCurrentPart(*this);
  if (const QRect rect = rectOf(key); scrollToIt && rect.isValid() && !viewport()->rect().contains(rect)) centreOn(key);
  viewport()->update();
}

void FigureView::centreOn(const QStringList& key) {
  if (const QRect rect = rectOf(key); rect.isValid())
    verticalScrollBar()->setValue(verticalScrollBar()->value() + rect.center().y() - viewport()->height() / 2);
}

void FigureView::scrollToTop() { verticalScrollBar()->setValue(0); }

void FigureView::paintEvent(QPaintEvent* event) {
  QPainter painter(viewport());
  const Theme& theme = Theme::current();
  painter.fillRect(event->rect(), theme.surface);
  if (!figure_.body) return;
  painter.setRenderHint(QPainter::Antialiasing);
  painter.translate(origin());
  Canvas canvas(&painter, theme, event->rect().translated(-origin()));
  figure_.draw(canvas, size_.width(), withTitle_);
  QColor shade = theme.accent;
  shade.setAlphaF(0.08F);  // Any more would turn a highlight under it grey.
  for (const Hotspot& spot : hotspots_) {
    if (!selected_.contains(spot.key)) continue;
    canvas.box(spot.rect, shade);
    canvas.box(spot.rect.adjusted(0, spot.rect.height() - 2, 0, 0), theme.accent);
  }
  if (const QRect rect = rectOf(current_); rect.isValid())
    canvas.box(rect.translated(-origin()).adjusted(-1, -1, 1, 1), {}, 4, QPen(theme.text, 2));
}

void FigureView::resizeEvent(QResizeEvent*) { measure(); }

const Hotspot* FigureView::hotspotAt(QPointF position) const {
  const auto found =
      std::ranges::find_if(hotspots_, [&](const Hotspot& spot) { return spot.rect.contains(position - origin()); });
  return found == hotspots_.end() ? nullptr : &*found;
}

void FigureView::mouseMoveEvent(QMouseEvent* event) {
  const Hotspot* spot = hotspotAt(event->position());
  viewport()->setCursor(spot && !spot->key.isEmpty() && !spot->tooltip.isEmpty() ? Qt::PointingHandCursor
                                                                                 : Qt::ArrowCursor);
}

void FigureView::mousePressEvent(QMouseEvent* event) {
  const Hotspot* spot = hotspotAt(event->position());
  if (spot && !spot->key.isEmpty() && event->button() == Qt::LeftButton) Q_EMIT chosen(QStringList(spot->key));
}

const Hotspot* FigureView::neighbour(QPointF direction) const {
  const QRect from = rectOf(current_).translated(-origin());
  const Hotspot* nearest = nullptr;
  double least = 1e18;
  for (const Hotspot& spot : hotspots_) {
    if (spot.key.isEmpty() || spot.tooltip.isEmpty()) continue;
    if (!from.isValid()) return &spot;
    const QPointF offset = spot.rect.center() - QRectF(from).center();
    const double along = QPointF::dotProduct(offset, direction),
                 across = (offset - along * direction).manhattanLength();
    if (along > 2 && along + 20 * across < least) std::tie(nearest, least) = std::pair(&spot, along + 20 * across);
  }
  return nearest;
}

void FigureView::keyPressEvent(QKeyEvent* event) {
  const int key = event->key();
  const QPointF direction(key == Qt::Key_Right  ? 1
                          : key == Qt::Key_Left ? -1
                                                : 0,
                          key == Qt::Key_Down ? 1
                          : key == Qt::Key_Up ? -1
                                              : 0);
  if (const Hotspot* next = direction.isNull() ? nullptr : neighbour(direction)) {
    setCurrent(next->key);
    if (arrowsChoose_) Q_EMIT chosen(QStringList(current_));
  } else if (key == Qt::Key_Space && rectOf(current_).isValid()) {
    Q_EMIT chosen(QStringList(current_));
  } else {
    QAbstractScrollArea::keyPressEvent(event);
  }
}

bool FigureView::viewportEvent(QEvent* event) {
  if (event->type() != QEvent::ToolTip) return QAbstractScrollArea::viewportEvent(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  if (const Hotspot* spot = hotspotAt(help->pos()); spot && !spot->tooltip.isEmpty()) {
    QToolTip::showText(help->globalPos(), tooltipHtml(spot->tooltip), viewport(),
                       spot->rect.toRect().translated(origin()));
  } else {
    QToolTip::hideText();
  }
  return true;
}

}  // namespace tagscope::ui

#include "moc_figure_view.cpp"  // Here, it saves parsing Qt once more.
