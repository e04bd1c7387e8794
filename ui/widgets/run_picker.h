#pragma once

#include <QComboBox>
#include <QCoreApplication>
#include <QWidget>
#include <functional>
#include <vector>

#include "study/runs/provenance.h"
#include "ui/selection.h"
#include "ui/widgets/controls.h"

namespace tagscope::ui {

/// Chooses a corpus and one or two systems, among the runs that have some property. Of a system's seeds it takes
/// the one with the best dev score.
class RunPicker : public QWidget {
  Q_DECLARE_TR_FUNCTIONS(Tagscope)

 public:
  /// With `pairFirst` it starts with a second system if there is one.
  RunPicker(Session& session, Selection& selection, bool RunRecord::* property, bool pairFirst,
            std::function<void()> onChoice);

  /// Brings the lists up to date. Empty if no run has the property.
  std::vector<RunRecord> chosenRuns();
  ShownRuns shownRuns() const { return {{chosenIn(corpus_)}, {chosenIn(system_), chosenIn(beside_)}}; }

 private:
  Session& session_;
  Selection& selection_;
  bool RunRecord::* property_;
  bool pair_;
  QComboBox* corpus_;
  QComboBox* system_;
  QComboBox* beside_;
};

}  // namespace tagscope::ui
