#pragma once

#include "ui/session.h"
#include "ui/widgets/controls.h"

namespace tagscope::ui {

/// Once a study has edits, says on every page which gold its figures are against, and switches to the other.
class GoldStrip : public QWidget {
  Q_DECLARE_TR_FUNCTIONS(Tagscope)

 public:
  explicit GoldStrip(Session& session) {
    setObjectName("banner");
    setAttribute(Qt::WA_StyledBackground);
    QLabel* text = makeLabel();
    text->setObjectName("Gold");
    const auto isOriginal = [&session] { return session.study()->gold() == Gold::Original; };
    QPushButton* other = makeButton(
        {}, [&session, isOriginal] { session.showGold(isOriginal() ? Gold::Corrected : Gold::Original); }, "link");
    QBoxLayout* row = rowOf({text, other, Stretch()});
    row->setContentsMargins(22, 0, 18, 0);
    setLayout(row);
    hide();
    connect(&session, &Session::resultsChanged, this, [=, this, &session] {
      int edits = 0;
      for (const CorpusRecord& corpus : session.contents().corpora) edits += corpus.edits;
      text->setText(isOriginal()
                        ? qformat("Figures are against the original gold, without its {}.", counted(edits, "edit"))
                        : qformat("Figures are against the corrected gold, with {}.", counted(edits, "edit")));
      other->setText(isOriginal() ? tr("Show the corrected") : tr("Show the original"));
      setVisible(edits > 0);
    });
  }
};

}  // namespace tagscope::ui
