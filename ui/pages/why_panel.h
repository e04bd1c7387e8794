#pragma once

#include <QCoreApplication>

#include "ui/charts/figure_view.h"
#include "ui/session.h"
#include "ui/text.h"
#include "ui/widgets/controls.h"

namespace tagscope::ui {

/// Where a comparison's fixed and broken spans come from, on one corpus, with the clearest examples.
class WhyPanel : public QWidget {
  Q_DECLARE_TR_FUNCTIONS(Tagscope)

 public:
  explicit WhyPanel(Session& session);

  /// Shows what the study has kept. A tagger runs only when the user asks.
  void showComparison(const Comparison& comparison, CompareRequest request);

 private:
  CompareRequest requestForCorpus() const;
  void showStored();
  void explain();
  /// In rounds that double, each shown as it ends. The study keeps what the earlier ones found.
  void explainFirst(int sample);
  void showGain(const ExplainedGain& gain);

  Session& session_;
  CompareRequest request_;
  LatestRequest loading_;
  bool explaining_ = false;
  Exhibit exhibit_;
  QComboBox* corpus_ = makeCombo(tr("Corpus to explain"), {}, [this] { showStored(); });
  QLabel* status_ = makeLabel({}, "muted", true);
  QPushButton* explain_ = makeButton(tr("Explain the changes"), [this] { explain(); });
  QPushButton* export_;
  FigureView* view_ = new FigureView;
};

}  // namespace tagscope::ui
