#include <QItemSelectionModel>
#include <QShortcut>
#include <QStackedWidget>
#include <QTabBar>

#include "report/error_tables.h"
#include "ui/charts/charts.h"
#include "ui/pages/page.h"
#include "ui/widgets/document_view.h"
#include "ui/widgets/export_button.h"
#include "ui/widgets/table_view.h"
#include "ui/widgets/threshold_view.h"

namespace tagscope::ui {
namespace {

/// What one system gets wrong. Every row opens its examples, and every example its document.
class ErrorsPage : public Page {
 public:
  explicit ErrorsPage(const Workspace& workspace) : Page(workspace), loading_(session()) {
    finding_->setObjectName("Finding");
    kinds_->setObjectName("Kinds");
    kinds_->growWithFigure();
    chosen_->setObjectName("Chosen");
    chosen_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    for (const char* title : {"Strings", "Labels", "Documents", "Buckets", "Threshold"}) tabs_->addTab(tr(title));
    tabs_->setAccessibleName(tr("Lists"));
    tabs_->setDrawBase(false);
    tabs_->setExpanding(false);
    for (TableView* table : {groups_, examples_}) table->setSelectionMode(QAbstractItemView::SingleSelection);
    examples_->setFixedHeight(170);
    const auto exportOf = [this](const QString& text, const std::function<Exhibit()>& exhibit) {
      auto* button =
          new ExportButton(session(), exhibit, [this] { return ShownRuns{{chosenIn(corpus_)}, {chosenIn(system_)}}; });
      button->setText(text);
      button->setObjectName(text);
      return button;
    };
    QBoxLayout* lists = columnOf(
        {kinds_, rowOf({tabs_, Stretch(), exportOf(tr("Export list"), [this] { return listExhibit(); })}), groups_});
    lists->setStretchFactor(groups_, 1);
    QWidget* left = widgetOf(lists);
    left->setFixedWidth(510);
    QBoxLayout* heading =
        rowOf({chosen_, exportOf(tr("Export examples"), [this] {
                 return errors_ ? Exhibit{"examples", document_->exported(), errorExamplesTable(*errors_, shown_)}
                                : Exhibit();
               })});
    heading->setStretch(0, 1);
    QBoxLayout* right = columnOf({heading, examples_, document_});
    right->setStretchFactor(document_, 1);
    right_->addWidget(widgetOf(right));
    right_->addWidget(thresholds_);
    QBoxLayout* layout = columnOf(
        {rowOf({tr("Corpus"), corpus_, 8, tr("System"), system_, Stretch(),
                exportOf(tr("Export"), [this] { return errors_ ? exhibitOf<"errors">(*errors_) : Exhibit(); })}),
         finding_, rowOf({left, 14, right_})});
    layout->setStretch(2, 1);
    setContent(layout);

    connect(kinds_, &FigureView::chosen, this, [this](const QStringList& key) { showKind(key.front().toInt()); });
    connect(tabs_, &QTabBar::currentChanged, this, [this] { showList(); });
    connect(groups_->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] { showGroup(); });
    connect(examples_->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] { showExample(); });
    connect(&selection(), &Selection::corpusChanged, this, &Page::invalidate);
    new QShortcut(Qt::Key_N, this, [this] { examples_->step(1); });
    new QShortcut(Qt::Key_P, this, [this] { examples_->step(-1); });
  }

  std::vector<std::string> shownCorpora() const override { return {corpusWithRuns()}; }

 protected:
  void reload() override {
    if (lacksRuns(tr("One run is enough to see what a tagger gets wrong, and what to fix first.")))
      return loading_.cancel();
    setItems(corpus_, corporaWithRuns(contents()), qs(selection().corpus()));
    QStringList systems;
    for (const std::string& system : contents().comparables()) {
      if (!contents().finishedRuns(chosenIn(corpus_), system).empty()) systems << qs(system);
    }
    setSystems(system_, contents(), systems, qs(chosenIn(system_)));
    showContent();
    const auto work = [corpus = chosenIn(corpus_), system = chosenIn(system_),
                       buckets = selection().request().options.buckets,
                       study = session().study()](const Progress& progress) {
      return std::make_shared<const SystemErrors>(systemErrors(*study, corpus, system, buckets, progress));
    };
    loading_.start(tr("Finding the errors"), work,
                   [this](std::shared_ptr<const SystemErrors> errors) { showErrors(std::move(errors)); });
  }

 private:
  enum List : std::uint8_t { Strings, Labels, Documents, Buckets, Threshold };

  Exhibit listExhibit() const {
    if (tabs_->currentIndex() == Threshold) return thresholds_->exhibit();
    constexpr std::array kCharts{exhibitOf<"error-strings">, exhibitOf<"error-labels">, exhibitOf<"error-documents">,
                                 exhibitOf<"error-buckets">};
    return errors_ ? kCharts[tabs_->currentIndex()](*errors_) : Exhibit();
  }

  /// After an edit of the gold, the user goes on where they were.
  void showErrors(std::shared_ptr<const SystemErrors> errors) {
    const bool goesOn = errors_ && errors_->system == errors->system &&
                        errors_->profile().corpus().name == errors->profile().corpus().name;
    const std::vector<int> rows = groups_->selectedRows();
    const std::string group = goesOn && !rows.empty() ? foldCase(groups_->table().rows[rows.front()][0].text) : "";
    const int example = goesOn ? examples_->currentIndex().row() : 0;
    const std::optional<ErrorKind> kind = goesOn ? kind_ : std::nullopt;
    examples_->clearSelection();
    errors_ = std::move(errors);
    finding_->setText(qs(describe(*errors_)));
    kinds_->setFigure(exhibitOf<"errors">(*errors_).figure, false);
    tabs_->setTabVisible(Labels, !errors_->labels.empty());
    tabs_->setTabVisible(Threshold, takesThreshold(errors_->profile().task()));
    showList(group);
    if (const std::vector<ErrorKind> all = kindsByGain(*errors_); kind && std::ranges::count(all, *kind) > 0)
      showKind(static_cast<int>(std::ranges::find(all, *kind) - all.begin()));
    examples_->selectRow(std::clamp(example, 0, std::max(0, static_cast<int>(shown_.size()) - 1)));
  }

  void showList(const std::string& wanted = {}) {
    if (!errors_) return;
    groups_->clearSelection();
    if (tabs_->currentIndex() == Threshold) return showThresholds();
    groups_->setTable(listExhibit().table);
    const std::vector<Table::Row>& rows = groups_->table().rows;
    if (rows.empty()) return showExamples({}, {});
    const auto row = std::ranges::find(rows, wanted, [](const Table::Row& each) { return foldCase(each[0].text); });
    groups_->selectRows({row == rows.end() ? 0 : static_cast<int>(row - rows.begin())});
  }

  void showThresholds() {
    kind_.reset();
    kinds_->setCurrent({});
    groups_->setTable({});
    right_->setCurrentWidget(thresholds_);
    if (!contents().finishedRuns(chosenIn(corpus_), chosenIn(system_)).empty())
      thresholds_->showRun(contents().chosenRun(chosenIn(corpus_), chosenIn(system_)));
  }

  void showKind(int row) {
    groups_->clearSelection();
    kind_ = kindsByGain(*errors_)[row];
    kinds_->setCurrent({QString::number(row)}, false);
    showExamples(capitalised(errorKindsTable(*errors_).rows[row][0].text),
                 errors_->kinds[static_cast<std::size_t>(*kind_)].errors);
  }

  void showGroup() {
    const std::vector<int> rows = groups_->selectedRows();
    if (rows.empty()) return;
    if (tabs_->currentIndex() == Threshold) return right_->setCurrentWidget(thresholds_);
    kind_.reset();
    kinds_->setCurrent({});
    const int row = rows.front();
    const std::string& name = groups_->table().rows[row][0].text;
    switch (tabs_->currentIndex()) {
      case Strings: return showExamples("“" + name + "”", errors_->strings[row].errors);
      case Labels: return showExamples(name, errors_->labels[row].errors);
      case Documents: return showExamples("Document " + name, errors_->documents[row].errors);
      default: return showExamples(name, errors_->errorsIn(errors_->buckets[row]));
    }
  }

  void showExamples(const std::string& title, std::vector<int> errors) {
    examples_->clearSelection();
    right_->setCurrentIndex(0);
    shown_ = std::move(errors);
    chosen_->setText(title.empty() ? "" : qformat("{} · {}", title, counted(std::ssize(shown_), "example")));
    Table table = errorExamplesTable(*errors_, shown_);
    table.keepColumns({"Gold", "Predicted", "Seeds", "Context"});
    examples_->setTable(std::move(table));
    for (const int column : {0, 1}) examples_->setColumnWidth(column, std::min(examples_->columnWidth(column), 150));
    examples_->selectRow(0);
    if (shown_.empty()) document_->showNothing(tr("There is no error here."));
  }

  void showExample() {
    const std::vector<int> rows = examples_->selectedRows();
    if (rows.empty()) return;
    const TaggingError& error = errors_->errors[shown_[rows.front()]];
    const Pairing& pairing = *errors_->pairing;
    const Text& text = pairing.profile->text();
    const int document = text.documentOf(text.sentenceOf(error.tokens.begin));
    document_->showDocument({.corpus = {pairing.profile, &pairing.profile->corpus()},
                             .document = document,
                             .focus = error.tokens,
                             .systems = {{qs(errors_->system), spansOfDocument(text, document, pairing.labels,
                                                                               pairing.candidate[error.firstSeed])}}});
  }

  LatestRequest loading_;
  std::shared_ptr<const SystemErrors> errors_;
  std::optional<ErrorKind> kind_;
  std::vector<int> shown_;
  QComboBox* corpus_ = makeCombo(tr("Corpus"), {}, [this] { selection().setCorpus(chosenIn(corpus_)); });
  QComboBox* system_ = makeCombo(tr("System"), {}, [this] { invalidate(); });
  QLabel* finding_ = makeLabel({}, "lead", true);
  FigureView* kinds_ = new FigureView;
  QTabBar* tabs_ = new QTabBar;
  TableView* groups_ = new TableView(tr("Costliest"));
  QLabel* chosen_ = makeLabel({}, "heading");
  TableView* examples_ = new TableView(tr("Examples"));
  DocumentView* document_ = new DocumentView(session());
  ThresholdView* thresholds_ = new ThresholdView(session(), [this] {
    Table table = thresholds_->exhibit().table;
    table.keepColumns({"Wanted", "Threshold", "Dev P", "Test P", "Test R"});
    if (tabs_->currentIndex() == Threshold) groups_->setTable(std::move(table));
  });
  QStackedWidget* right_ = new QStackedWidget;
};

}  // namespace

Page* makeErrorsPage(const Workspace& workspace) { return new ErrorsPage(workspace); }

}  // namespace tagscope::ui
