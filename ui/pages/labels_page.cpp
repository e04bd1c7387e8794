#include <QItemSelectionModel>
#include <QShortcut>
#include <deque>

#include "report/why_tables.h"
#include "ui/charts/figure_view.h"
#include "ui/charts/tagged_text.h"
#include "ui/pages/page.h"
#include "ui/text.h"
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
    document_->setObjectName("Document");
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
        session(), [this] { return review_.corpus ? Exhibit{"suspects", {}, suspectsTable(review_)} : Exhibit(); });
    setContent(columnOf({rowOf({tr("Corpus"), corpus_, 8, progress_, Stretch(), correct_, exportButton}), note_,
                         rowOf({list_, 8, detail})}));
    new QShortcut(Qt::Key_N, this, [this] { list_->step(1); });
    new QShortcut(Qt::Key_P, this, [this] { list_->step(-1); });
    connect(list_->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] { showCurrent(); });
    connect(&selection(), &Selection::corpusChanged, this, &Page::invalidate);
  }

 protected:
  void reload() override {
    if (lacksRuns(
            tr("Where your taggers agree against the gold, the gold may be wrong. This page lists those places.")))
      return loading_.cancel();
    QStringList corpora;
    for (const RunRecord& run : contents().runs) {
      if (run.finished() && !corpora.contains(qs(run.corpus))) corpora << qs(run.corpus);
    }
    setItems(corpus_, corpora, qs(selection().corpus()));
    showContent();
    if (!unsaved_.empty()) return;  // It would come back without them. The last of them reloads.
    loading_.start(
        tr("Finding suspect labels"),
        [corpus = chosenIn(corpus_), study = session().study()](const Progress&) { return review(*study, corpus); },
        [this](Review found) {
          if (found.corpus != review_.corpus) list_->clearSelection();
          review_ = std::move(found);
          showList();
          if (list_->selectedRows().empty()) list_->step(1);
          list_->setFocus();
          showCurrent();
        });
  }

 private:
  struct Unsaved {
    std::shared_ptr<Study> study;
    std::string corpus;
    Correction correction;
    Decision decision;
  };

  void showList() {
    Table table = suspectsTable(review_);
    note_->setText(qs(table.note));
    table.keepColumns({"Score", "Text", "Gold", "Suggested", "Decision"});
    list_->setTable(std::move(table));
    list_->setColumnWidth(1, 150);
    list_->setColumnWidth(2, 100);
    const auto open = std::ranges::count(review_.suspects, Decision::Open, &Suspect::decision);
    progress_->setText(qformat("{} of {} reviewed, {} accepted", withCommas(std::ssize(review_.suspects) - open),
                               counted(std::ssize(review_.suspects), "suspect"), withCommas(review_.accepted)));
    correct_->setEnabled(review_.accepted > 0 && unsaved_.empty());
  }

  void showCurrent() {
    constexpr int kNeighbours = 20;
    const std::vector<int> rows = list_->selectedRows();
    if (rows.empty()) {
      question_->setText(review_.suspects.empty() ? tr("The runs agree against no gold label.") : "");
      evidence_->clear();
      return document_->setFigure({});
    }
    const Suspect& suspect = review_.suspects[rows.front()];
    const Corpus& corpus = *review_.corpus;
    const Text& text = corpus.test.text;
    const Range tokens = suspect.suggestion.tokens();
    const std::string& label = suspect.suggestion.label;
    question_->setText(qformat("Is “{}” {}?", wordsAt(corpus, text, tokens),
                               label == "O"    ? "no span at all"
                               : label.empty() ? "a word"
                                               : label));
    evidence_->setText(qformat(
        "The gold has {}. {:.0f}% of the runs agree. Elsewhere in the corpus it is labelled so {}, and otherwise {}.",
        goldAt(corpus, tokens), 100 * suspect.agreement, counted(suspect.suggestedElsewhere, "time"),
        counted(suspect.otherwiseElsewhere, "time")));
    const int sentence = text.sentenceOf(tokens.begin);
    const Range document = text.sentencesOf(text.documentOf(sentence));
    TaggedText content{
        {review_.corpus, &text},
        corpus.task,
        {std::max(document.begin, sentence - kNeighbours), std::min(document.end, sentence + kNeighbours)},
        Vocabulary(corpus.labels())};
    const std::span<const Span> near = overlapping(corpus.test.gold.spans, text.tokensOf(content.sentences));
    const Tagging gold{corpus.test.gold.labels, {near.begin(), near.end()}};
    content.lanes = {
        {"gold", gold.spansIn(content.labels)},
        {"suggested", corrected(gold, {{suspect.suggestion, Decision::Accepted}}).spansIn(content.labels)}};
    content.focus = tokens;
    document_->setFigure(taggedText(std::move(content)));
    document_->centreOn({kFocusKey});
  }

  void take(Decision decision) {
    const std::vector<int> rows = list_->selectedRows();
    if (rows.empty()) return;
    loading_.cancel();
    Suspect& suspect = review_.suspects[rows.front()];
    review_.accepted += (decision == Decision::Accepted ? 1 : 0) - (suspect.decision == Decision::Accepted ? 1 : 0);
    suspect.decision = decision;
    unsaved_.push_back({session().study(), review_.corpus->name, suspect.suggestion, decision});
    if (unsaved_.size() == 1) saveNext();
    showList();
    if (decision != Decision::Open) list_->step(1);
  }

  /// One at a time, so that a quick change of mind is not overtaken by what it undoes.
  void saveNext() {
    const auto work = [next = unsaved_.front()](const Progress&) {
      decide(*next.study, next.corpus, {{next.correction, next.decision}});
      return true;
    };
    const auto goOn = [this](bool) {
      unsaved_.pop_front();
      if (!unsaved_.empty()) return saveNext();
      showList();
      if (chosenIn(corpus_) != review_.corpus->name) invalidate();
    };
    session().start({}, this, work, goOn, [this](const QString& message) {
      unsaved_.clear();
      invalidate();
      Q_EMIT session().failed(message);
    });
  }

  void makeCorrectedCorpus() {
    const std::string corpus = review_.corpus->name;
    askForName(this, tr("Name the corrected corpus"), corpus + " corrected", [this, corpus](const std::string& name) {
      session().change(
          tr("Correcting"), [corpus, name](Study& study, const Progress&) { decide(study, corpus, {}, name); },
          [this, name] { Q_EMIT session().announced(qformat("Added {}, and scored the runs on it.", name)); });
    });
  }

  LatestRequest loading_;
  Review review_;
  std::deque<Unsaved> unsaved_;
  QComboBox* corpus_ = makeCombo(tr("Corpus"), {}, [this] { selection().setCorpus(chosenIn(corpus_)); });
  QLabel* progress_ = makeLabel({}, "strong");
  QPushButton* correct_ = makeButton(tr("Make corrected corpus…"), [this] { makeCorrectedCorpus(); });
  QLabel* note_ = makeLabel({}, "muted", true);
  TableView* list_ = new TableView(tr("Suspects"));
  QLabel* question_ = makeLabel({}, "lead", true);
  QLabel* evidence_ = makeLabel({}, "muted", true);
  FigureView* document_ = new FigureView;
};

}  // namespace

Page* makeLabelsPage(const Workspace& workspace) { return new LabelsPage(workspace); }

}  // namespace tagscope::ui
