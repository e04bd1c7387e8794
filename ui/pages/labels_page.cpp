#include <QItemSelectionModel>
#include <QShortcut>

#include "report/why_tables.h"
#include "ui/pages/page.h"
#include "ui/text.h"
#include "ui/widgets/document_view.h"
#include "ui/widgets/export_button.h"
#include "ui/widgets/table_view.h"

namespace tagscope::ui {
namespace {

/// The suspect labels of a corpus, to be accepted or rejected with one key each.
class LabelsPage : public Page {
 public:
  explicit LabelsPage(const Workspace& workspace) : Page(workspace), loading_(session()) {
    list_->setSelectionMode(QAbstractItemView::SingleSelection);
    list_->setFixedWidth(550);
    question_->setObjectName("Question");
    progress_->setObjectName("Reviewed");
    search_->setClearButtonEnabled(true);
    search_->setMaximumWidth(170);
    scores_->setObjectName("Scores");
    const auto choice = [this](const QString& text, Qt::Key key, Decision decision) {
      new QShortcut(key, this, [this, decision] { take(decision); });
      return makeButton(text, [this, decision] { take(decision); }, decision == Decision::Accepted ? "primary" : "");
    };
    QBoxLayout* detail =
        columnOf({question_, evidence_,
                  rowOf({choice(tr("Accept (A)"), Qt::Key_A, Decision::Accepted),
                         choice(tr("Keep the gold (R)"), Qt::Key_R, Decision::Rejected),
                         choice(tr("Undo (U)"), Qt::Key_U, Decision::Open), Stretch(), tr("N and P step through")}),
                  document_});
    detail->setStretchFactor(document_, 1);
    auto* exportButton = new ExportButton(
        session(), [this] { return review_.corpus ? Exhibit{"suspects", {}, suspectsTable(review_)} : Exhibit(); },
        [this] { return ShownRuns{{chosenIn(corpus_)}, review_.systems}; });
    setContent(columnOf({rowOf({tr("Corpus"), corpus_, 8, progress_, Stretch(), search_, correct_, exportButton}),
                         note_, scores_, rowOf({list_, 8, detail})}));
    new QShortcut(Qt::Key_N, this, [this] { list_->step(1); });
    new QShortcut(Qt::Key_P, this, [this] { list_->step(-1); });
    connect(list_->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] { showCurrent(); });
    connect(search_, &QLineEdit::textChanged, this, [this] {
      list_->clearSelection();
      showList();
      list_->step(1);
    });
    connect(&session(), &Session::corrected, this, &Page::invalidate);
    connect(&selection(), &Selection::corpusChanged, this, &Page::invalidate);
  }

  std::vector<std::string> shownCorpora() const override { return {corpusWithRuns()}; }

 protected:
  void reload() override {
    if (lacksRuns(
            tr("Where your taggers agree against the gold, the gold may be wrong. This page lists those places.")))
      return loading_.cancel();
    setItems(corpus_, corporaWithRuns(contents()), qs(selection().corpus()));
    showContent();
    if (session().isCorrecting()) return;  // It would come back without them. The last of them reloads.
    loading_.start(
        tr("Finding suspect labels"),
        [corpus = chosenIn(corpus_), study = session().study()](const Progress&) { return review(*study, corpus); },
        [this](Review found) {
          const bool isNew = !review_.corpus || found.corpus->name != review_.corpus->name;
          if (isNew) list_->clearSelection();
          review_ = std::move(found);
          showList();
          if (list_->selectedRows().empty()) list_->step(1);
          if (isNew) list_->setFocus();
          showCurrent();
        });
  }

 private:
  void showList() {
    if (!review_.corpus) return;
    Table table = suspectsTable(review_);
    note_->setText(qs(table.note));
    table.keepColumns({"Score", "Text", "Gold", "Suggested", "Decision"});
    const auto matches = [wanted = foldCase(typedIn(search_))](const Table::Entry& entry) {
      return !entry.value && foldCase(entry.text).find(wanted) != std::string::npos;
    };
    listed_.clear();
    for (int i = 0; Table::Row& row : std::exchange(table.rows, {})) {
      if (std::ranges::any_of(row, matches)) {
        listed_.push_back(i);
        table.rows.push_back(std::move(row));
      }
      ++i;
    }
    list_->setTable(std::move(table));
    list_->setColumnWidth(1, 150);
    list_->setColumnWidth(2, 100);
    const auto countOf = [&](Decision decision) {
      return std::ranges::count(review_.suspects, decision, &Suspect::decision);
    };
    progress_->setText(
        qformat("{} of {} reviewed, {} accepted", withCommas(std::ssize(review_.suspects) - countOf(Decision::Open)),
                counted(std::ssize(review_.suspects), "suspect"), withCommas(countOf(Decision::Accepted))));
    correct_->setEnabled((review_.edits > 0 || countOf(Decision::Accepted) > 0) && !session().isCorrecting());
    scores_->setText(qs(describeCorrectedScores(review_)));
    scores_->setVisible(review_.edits > 0);
  }

  void showCurrent() {
    const std::vector<int> rows = list_->selectedRows();
    if (rows.empty()) {
      question_->setText(review_.suspects.empty() ? tr("The runs agree against no gold label.") : "");
      evidence_->clear();
      return document_->showNothing({});
    }
    const Suspect& suspect = review_.suspects[listed_[rows.front()]];
    const Corpus& corpus = *review_.corpus;
    const Text& text = corpus.test.text;
    const Range tokens = suspect.suggestion.tokens();
    const std::string& label = suspect.suggestion.label;
    question_->setText(qformat("Is “{}” {}?", wordsAt(corpus, text, tokens),
                               label == "O"    ? "no span at all"
                               : label.empty() ? "a word"
                                               : label));
    const auto times = [](int count) { return count == 1 ? "once" : counted(count, "time"); };
    evidence_->setText(
        qformat("The gold has {}. {}{}", goldAt(corpus, tokens),
                review_.runs > 1 ? fmt::format("{:.0f}% of the runs agree. ", 100 * suspect.agreement) : "",
                suspect.suggestedElsewhere + suspect.otherwiseElsewhere == 0 ? "It occurs nowhere else in the corpus."
                : suspect.suggestedElsewhere == 0
                    ? fmt::format("It occurs {} elsewhere, never as suggested.", times(suspect.otherwiseElsewhere))
                    : fmt::format("It occurs {} elsewhere, {} as suggested.",
                                  times(suspect.suggestedElsewhere + suspect.otherwiseElsewhere),
                                  times(suspect.suggestedElsewhere))));
    const int document = text.documentOf(text.sentenceOf(tokens.begin));
    const Split& now = review_.corrected->test;
    const Tagging suggested = corrected(text, spansOfDocument(text, document, now.gold.labels, now.gold.spans),
                                        corpus.task, isNested(corpus.test.gold.spans), {suspect.suggestion});
    document_->showDocument({.corpus = review_.corrected,
                             .document = document,
                             .focus = tokens,
                             .systems = {{tr("suggested"), suggested}}});
  }

  void take(Decision decision) {
    const std::vector<int> rows = list_->selectedRows();
    if (rows.empty()) return;
    Suspect& suspect = review_.suspects[listed_[rows.front()]];
    if (suspect.decision == Decision::Edited) {
      Q_EMIT session().announced(
          tr("You have corrected this place by hand, and that stays. To change it, edit it in the text."));
      return;
    }
    loading_.cancel();
    suspect.decision = decision;
    session().correct([corpus = review_.corpus->name, correction = suspect.suggestion, decision](Study& study) {
      decide(study, corpus, {{correction, decision}});
    });
    showList();
    if (decision != Decision::Open) list_->step(1);
  }

  void makeCorrectedCorpus() {
    const std::string corpus = review_.corpus->name;
    askForName(
        this, tr("Name the corrected corpus"), corpus + " corrected",
        [this, corpus](const std::string& name) {
          session().change(
              tr("Correcting"), [corpus, name](Study& study, const Progress&) { decide(study, corpus, {}, name); },
              [this, name] { Q_EMIT session().announced(qformat("Added {}, and scored the runs on it.", name)); });
        },
        tr("Make corpus"));
  }

  LatestRequest loading_;
  Review review_;
  std::vector<int> listed_;  ///< The suspects that the search lets through.
  QComboBox* corpus_ = makeCombo(tr("Corpus"), {}, [this] { selection().setCorpus(chosenIn(corpus_)); });
  QLabel* progress_ = makeLabel({}, "strong");
  QPushButton* correct_ = makeButton(tr("Make corrected corpus…"), [this] { makeCorrectedCorpus(); });
  QLabel* note_ = makeLabel({}, "muted", true);
  TableView* list_ = new TableView(tr("Suspects"));
  QLabel* question_ = makeLabel({}, "lead", true);
  QLabel* evidence_ = makeLabel({}, "muted", true);
  QLineEdit* search_ = makeLineEdit(tr("Find"), tr("Text or label"));
  QLabel* scores_ = makeLabel({}, "strong", true);
  DocumentView* document_ = new DocumentView(session());
};

}  // namespace

Page* makeLabelsPage(const Workspace& workspace) { return new LabelsPage(workspace); }

}  // namespace tagscope::ui
