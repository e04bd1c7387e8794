#pragma once

#include <QCheckBox>
#include <QCoreApplication>
#include <QLabel>
#include <QPushButton>
#include <array>

#include "study/taggers/asking.h"
#include "ui/session.h"

namespace tagscope::ui {

/// Above the chart of levers: what they show, a button for each that is not measured, and one that saves the best
/// model.
class LeverBar : public QWidget {
  Q_DECLARE_TR_FUNCTIONS(Tagscope)

 public:
  using Ask = std::function<void(const Question&)>;

  LeverBar(Session& session, Ask ask);
  void setLevers(Levers levers);

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  Question questionAbout(Lever lever) const {
    return {.corpus = levers_.corpus, .about = lever, .taggers = levers_.taggers};
  }
  void enableButtons();
  /// Only while it is shown, since an encoder's size may have to come from the hub.
  void addTimes();

  Session& session_;
  Ask ask_;
  LatestRequest timing_;
  Levers levers_;
  QLabel* finding_;
  std::array<QPushButton*, kLevers.size()> measure_{};
  QLabel* best_;
  QCheckBox* allData_;
  QPushButton* save_;
};

/// Asks for a folder, and saves the run's working model there.
void askToSaveModel(QWidget* parent, Session& session, const RunRecord& run, bool allData = false);

}  // namespace tagscope::ui
