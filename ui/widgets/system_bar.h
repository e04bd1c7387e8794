#pragma once

#include <QComboBox>
#include <QCoreApplication>
#include <QPushButton>
#include <QWidget>

#include "ui/selection.h"

namespace tagscope::ui {

/// Chooses the selection's baseline, candidate, task and corpora.
class SystemBar : public QWidget {
  Q_DECLARE_TR_FUNCTIONS(Tagscope)

 public:
  SystemBar(Session& session, Selection& selection);
  /// Views that use no candidate show several systems, which it offers instead.
  void showCandidate(bool shown);

 private:
  void showSelection();

  Session& session_;
  Selection& selection_;
  QComboBox* baseline_;
  QComboBox* candidate_;
  QComboBox* task_;
  QWidget* candidatePart_;
  QWidget* taskPart_;
  QPushButton* corpora_;
  QPushButton* systems_;
};

}  // namespace tagscope::ui
