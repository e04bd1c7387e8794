#pragma once

#include <QCoreApplication>
#include <QWidget>

#include "ui/charts/figure_view.h"
#include "ui/charts/tagged_text.h"
#include "ui/session.h"
#include "ui/text.h"
#include "ui/widgets/gold_editor.h"

namespace tagscope::ui {

/// One example in its document. Where the candidate can be run, its sentences are shaded by their effect on the span,
/// and can be switched off.
class ExampleView : public QWidget {
  Q_DECLARE_TR_FUNCTIONS(Tagscope)

 public:
  struct Shown {
    std::shared_ptr<const Comparison> comparison;
    const CorpusComparison* row = nullptr;
    Example example;
    std::vector<int> read;  ///< The sentences of the candidate's window, if that is known.
  };

  explicit ExampleView(Session& session);

  void showExample(Shown shown);
  void showNothing(const QString& why);
  /// The example's sentence, with its helpers if it has been explained.
  Figure exported() const;

 private:
  const Pairing& pairing() const { return *shown_.row->pairing; }
  void act();
  void explain();
  void switchSentence(int sentence);
  void draw();
  void switchEditing();
  void showHelper();
  TaggedText contentOf(Range sentences) const;

  Session& session_;
  LatestRequest explaining_;
  Shown shown_;
  RunRecord run_;
  std::optional<Explanation> explanation_;
  std::string inTrain_;
  std::vector<int> off_;
  std::optional<Reading> reading_;  ///< With those off.

  QLabel* why_ = makeLabel({}, "", true);
  bool canRun_ = false;  ///< Or else its explanation can only be a stored one.
  QPushButton* action_ = makeButton(tr("Switch all on"), [this] { act(); });
  FigureView* document_ = new FigureView;
  QLabel* legend_ = makeLabel({}, "muted", true);
  QPushButton* correct_ = makeButton(tr("Correct"), [this] { switchEditing(); });
  FigureView* helper_ = new FigureView;
  GoldEditor* editor_;
};

}  // namespace tagscope::ui
