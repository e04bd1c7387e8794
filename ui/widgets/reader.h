#pragma once

#include <QCheckBox>
#include <QSlider>

#include "corpus/search.h"
#include "ui/widgets/document_view.h"
#include "ui/widgets/table_view.h"

namespace tagscope::ui {

/// Leafs through a corpus's documents with any systems under the gold, and lists the hits of a search.
class Reader : public QWidget {
  Q_DECLARE_TR_FUNCTIONS(Tagscope)

 public:
  explicit Reader(Session& session);

  /// A newer revision of the same corpus keeps the place.
  void showCorpus(const std::shared_ptr<const Corpus>& corpus);
  /// The current sentence, with the hits as its table.
  Exhibit exhibit() const;

 private:
  struct Loaded {
    std::vector<std::pair<QString, Tagging>> systems;
    std::vector<int> order;  ///< Of the documents.
  };

  SplitName splitName() const { return parseSplitName(chosenIn(split_)); }
  const Text& text() const { return corpus_->split(splitName()).text; }
  void fillSystems(bool isNewCorpus);
  void fillSaveMenu();
  void addToolAction(const QString& text, const std::string& format, const QString& suggestion);
  void showFirstDocument();
  /// Loads the chosen systems' predictions, and then shows `document_`, or else the first in their order.
  void load();
  void showDocument();
  void search();
  void showHit();
  /// To the next hit if there are any, and else to the next document.
  void step(int direction);

  Session& session_;
  LatestRequest loading_, searching_;
  std::shared_ptr<const Corpus> corpus_;
  Loaded loaded_;
  std::optional<int> document_;
  Range focus_;
  std::vector<Hit> hits_;

  QComboBox* split_ = makeCombo(tr("Split"), {}, [this] { showFirstDocument(); });
  QPushButton* systems_ = makeMenuButton(tr("Systems"));
  QComboBox* order_ =
      makeCombo(tr("Order"), {tr("In file order"), tr("Most errors first"), tr("Most disagreement first")},
                [this] { showFirstDocument(); });
  QSlider* position_ = new QSlider(Qt::Horizontal);
  QLineEdit* phrase_ = makeLineEdit(tr("Find"), tr("Find in all splits"));
  QCheckBox* pattern_ = new QCheckBox(tr("Pattern"));
  QPushButton* save_ = makeMenuButton(tr("Save split"));
  QLabel* found_ = makeLabel({}, "muted", true);
  TableView* list_ = new TableView(tr("Hits"));
  QLabel* place_ = makeLabel({}, "muted");
  DocumentView* view_;
};

}  // namespace tagscope::ui
