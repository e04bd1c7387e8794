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
  /// For views that use no candidate.
  void showCandidate(bool shown) { candidatePart_->setVisible(shown); }

 private:
  void showSelection();
  void showCorpora();

  Session& session_;
  Selection& selection_;
  QComboBox* baseline_;
  QComboBox* candidate_;
  QComboBox* task_;
  QWidget* candidatePart_;
  QWidget* taskPart_;
  QPushButton* corpora_ = new QPushButton;
};

}  // namespace tagscope::ui
