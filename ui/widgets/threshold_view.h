#pragma once

#include <QCoreApplication>
#include <QDoubleSpinBox>
#include <QLabel>

#include "ui/charts/figure_view.h"
#include "ui/session.h"

namespace tagscope::ui {

/// A run's precision against its recall, and the threshold for the precision that the user wants.
class ThresholdView : public QWidget {
  Q_DECLARE_TR_FUNCTIONS(Tagscope)

 public:
  /// `onLoaded` is called when `exhibit` has changed.
  ThresholdView(Session& session, std::function<void()> onLoaded);

  void showRun(const RunRecord& run);
  const Exhibit& exhibit() const { return exhibit_; }

 private:
  void load();

  Session& session_;
  std::function<void()> onLoaded_;
  LatestRequest loading_;
  RunRecord run_;
  Exhibit exhibit_;
  QDoubleSpinBox* wanted_;
  QLabel* answer_;
  FigureView* chart_;
};

}  // namespace tagscope::ui
