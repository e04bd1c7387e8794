#pragma once

#include <QLabel>
#include <QPushButton>
#include <QWidget>

#include "ui/selection.h"
#include "ui/session.h"

namespace tagscope::ui {

/// Says on every page which gold its figures are against, and which runs are not current. It switches to the other
/// gold, and trains those runs again.
class ProvenanceStrip : public QWidget {
  Q_DECLARE_TR_FUNCTIONS(Tagscope)

 public:
  /// `shown` gives the corpora of the page, or none for all.
  ProvenanceStrip(Session& session, Selection& selection, std::function<std::vector<std::string>()> shown);
  void refresh();

 private:
  void showGold();
  void showOutdated();
  bool isOriginal() const { return session_.study()->gold() == Gold::Original; }
  /// Those that are not queued yet.
  std::vector<RunPlan> runsToTrain() const;

  Session& session_;
  std::function<std::vector<std::string>()> shown_;
  QLabel* gold_;
  QPushButton* otherGold_;
  QLabel* outdated_;
  QPushButton* trainAgain_;
};

}  // namespace tagscope::ui
