#pragma once

#include <QCoreApplication>
#include <QWidget>

#include "corpus/corrections.h"
#include "ui/charts/figure_view.h"
#include "ui/session.h"
#include "ui/widgets/controls.h"

namespace tagscope::ui {

/// Lets mouse and keys select words in a view of selectable tagged text, and gives them a label. It is the bar below
/// it.
class GoldEditor : public QWidget {
  Q_DECLARE_TR_FUNCTIONS(Tagscope)

 public:
  GoldEditor(Session& session, FigureView* view);

  /// The selection stays if this is a newer revision of the same split.
  void setSplit(std::shared_ptr<const Corpus> corpus, SplitName split);
  void select(Range tokens);
  Range selected() const { return selected_; }

 protected:
  void resizeEvent(QResizeEvent* event) override;
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  const Split& split() const { return corpus_->split(split_); }
  /// From the anchor to this token, within the anchor's sentence.
  void extendTo(int token);
  void press(const QMouseEvent& event);
  bool takeKey(const QKeyEvent& event);
  void fillLabels();
  void showButtonsThatFit();
  void label(const std::string& name, bool isNew = false);
  void undo();
  void showSelection();

  Session& session_;
  FigureView* view_;
  std::shared_ptr<const Corpus> corpus_;
  SplitName split_ = SplitName::Test;
  std::vector<std::string> labels_;
  Range selected_;
  int anchor_ = 0;
  int cursor_ = 0;

  QLabel* hint_ = makeLabel({}, "muted");
  QBoxLayout* quick_ = rowOf({});
  QPushButton* more_ = makeMenuButton(tr("More"));
  QWidget* choices_;
  QPushButton* undo_ = makeButton(tr("Undo edit"), [this] { undo(); }, "link");
};

}  // namespace tagscope::ui
