#pragma once

#include <QScrollBar>

#include "ui/charts/tagged_text.h"
#include "ui/widgets/gold_editor.h"

namespace tagscope::ui {

/// A document with its gold and any systems under it, in which the gold can be corrected. Of a long one, only the part
/// around what is in view is laid out.
class DocumentView : public QWidget {
  Q_DECLARE_TR_FUNCTIONS(Tagscope)

 public:
  struct Shown {
    std::shared_ptr<const Corpus> corpus;
    SplitName split = SplitName::Test;
    int document = 0;
    Range focus;
    std::vector<std::pair<QString, Tagging>> systems;  ///< They need only have the document's spans.
  };

  explicit DocumentView(Session& session);

  /// It stays where it is if the place is the same.
  void showDocument(Shown shown);
  void showNothing(const QString& why);
  /// The sentence that has the selection, or else the first in view.
  Figure exported() const;

 private:
  int topSentence() const;
  void layOutAround(int sentence);
  void followScrolling();

  Shown shown_;
  TaggedText content_;  ///< Of the whole document.
  int centre_ = 0;
  bool isMoving_ = false;
  FigureView* view_ = new FigureView;
  QScrollBar* position_ = new QScrollBar;
  GoldEditor* editor_;
};

/// Only the spans of one document, so that it is quick to copy.
Tagging spansOfDocument(const Text& text, int document, const Vocabulary& labels, const Spans& spans);

}  // namespace tagscope::ui
