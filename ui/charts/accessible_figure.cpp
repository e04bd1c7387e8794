#include "ui/charts/accessible_figure.h"

#include <QAccessibleWidget>
#include <algorithm>
#include <map>

namespace tagscope::ui {
namespace {

/// A part by its number, which may outlive the figure that had it.
class AccessiblePart : public QAccessibleInterface {
 public:
  AccessiblePart(FigureView* view, int index) : view_(view), index_(index) {}

  bool isValid() const override { return part() != nullptr; }
  QObject* object() const override { return nullptr; }
  QAccessibleInterface* parent() const override { return QAccessible::queryAccessibleInterface(view_); }
  QAccessibleInterface* child(int) const override { return nullptr; }
  QAccessibleInterface* childAt(int, int) const override { return nullptr; }
  int childCount() const override { return 0; }
  int indexOfChild(const QAccessibleInterface*) const override { return -1; }
  QString text(QAccessible::Text kind) const override {
    return kind == QAccessible::Name && part() ? QString(part()->tooltip).replace('\n', ". ") : QString();
  }
  void setText(QAccessible::Text, const QString&) override {}
  QRect rect() const override {
    return part() ? view_->rectOf(*part()).translated(view_->viewport()->mapToGlobal(QPoint())) : QRect();
  }
  QAccessible::Role role() const override { return QAccessible::Cell; }
  QAccessible::State state() const override {
    QAccessible::State state;
    state.focusable = state.selectable = part() && !part()->key.isEmpty();
    state.selected = state.selectable && part()->key == view_->current();
    state.focused = state.selected && view_->hasFocus();
    return state;
  }

 private:
  const Hotspot* part() const {
    const std::vector<const Hotspot*> parts = view_->parts();
    return index_ < std::ssize(parts) ? parts[index_] : nullptr;
  }

  FigureView* view_;
  int index_;
};

class AccessibleFigure : public QAccessibleWidget {
 public:
  explicit AccessibleFigure(FigureView* view) : QAccessibleWidget(view, QAccessible::Chart), view_(view) {}
  ~AccessibleFigure() override {
    for (const auto& [index, id] : children_) QAccessible::deleteAccessibleInterface(id);
  }

  int childCount() const override { return static_cast<int>(view_->parts().size()); }
  QAccessibleInterface* child(int index) const override {
    if (index < 0 || index >= childCount()) return nullptr;
    if (!children_.contains(index))
      children_[index] = QAccessible::registerAccessibleInterface(new AccessiblePart(view_, index));
    return QAccessible::accessibleInterface(children_.at(index));
  }
  int indexOfChild(const QAccessibleInterface* wanted) const override {
    const auto found = std::ranges::find_if(
        children_, [&](const auto& entry) { return QAccessible::accessibleInterface(entry.second) == wanted; });
    return found == children_.end() ? -1 : found->first;
  }

 private:
  FigureView* view_;
  mutable std::map<int, QAccessible::Id> children_;
};

}  // namespace

void makeFiguresAccessible() {
  QAccessible::installFactory([](const QString&, QObject* object) -> QAccessibleInterface* {
    auto* view = qobject_cast<FigureView*>(object);
    return view ? new AccessibleFigure(view) : nullptr;
  });
}

void announceCurrentPart(FigureView& view) {
  if (!QAccessible::isActive() || !view.hasFocus() || view.current().isEmpty()) return;
  const std::vector<const Hotspot*> parts = view.parts();
  const auto part = std::ranges::find(parts, view.current(), &Hotspot::key);
  if (part == parts.end()) return;
  QAccessibleEvent event(&view, QAccessible::Focus);
  event.setChild(static_cast<int>(part - parts.begin()));
  QAccessible::updateAccessibility(&event);
}

}  // namespace tagscope::ui
