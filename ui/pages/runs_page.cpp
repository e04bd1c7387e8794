#include <QFileDialog>
#include <QItemSelectionModel>
#include <QLabel>
#include <QMenu>
#include <QScrollBar>
#include <QSplitter>
#include <algorithm>
#include <optional>

#include "base/cores.h"
#include "report/study_tables.h"
#include "study/runs/editing.h"
#include "study/taggers/applying.h"
#include "ui/charts/charts.h"
#include "ui/charts/figure_view.h"
#include "ui/dialogs/dialogs.h"
#include "ui/pages/page.h"
#include "ui/text.h"
#include "ui/widgets/export_button.h"
#include "ui/widgets/lever_bar.h"
#include "ui/widgets/table_view.h"

namespace tagscope::ui {
namespace {

/// A run of the study, or one that is still waiting to start, whose id is 0.
struct RunRow {
  RunRecord run;
  std::optional<JobStatus> job;

  auto key() const { return std::tuple(run.corpus, run.system, run.seed); }
};

std::vector<RunRow> runRows(Session& session) {
  std::vector<RunRow> rows;
  for (const RunRecord& run : session.contents().runs) rows.push_back({run});
  const std::map<int, RunPlan> planned = session.plannedRuns();
  for (const JobStatus& job : session.training().statuses()) {
    if (!planned.contains(job.id)) continue;
    const RunPlan& plan = planned.at(job.id);
    auto row = std::ranges::find(rows, std::tuple(plan.corpus, plan.system, plan.seed), &RunRow::key);
    if (row == rows.end())
      row = rows.insert(
          row, {{.corpus = plan.corpus, .system = plan.system, .seed = plan.seed, .state = RunState::Running}});
    if (!row->run.finished()) row->job = job;
  }
  // What is happening now comes first.
  std::ranges::stable_partition(
      rows, [](const RunRow& row) { return row.job ? row.job->running : row.run.state == RunState::Running; });
  return rows;
}

Table runRowsTable(const Contents& contents, const std::vector<RunRow>& rows) {
  auto runs = mapped<RunRecord>(rows, &RunRow::run);
  Table table = runsTable(contents, runs);
  const auto state = std::ranges::find(table.header, "State") - table.header.begin();
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::optional<JobStatus>& job = rows[i].job;
    if (!job) continue;
    table.rows[i][state] = job->running ? "running" : "queued";
    table.rows[i].back() = job->progressText();
  }
  return table;
}

class RunsPage : public Page {
 public:
  explicit RunsPage(const Workspace& workspace) : Page(workspace) {
    curves_->setObjectName("Learning curves");
    auto* menu = new QMenu(this);
    showSettings_ = menu->addAction(tr("Show its settings"), this,
                                    [this] { openSettingsDialog(window(), contents(), chosen().front().run.system); });
    saveModel_ =
        menu->addAction(tr("Save its model…"), this, [this] { askToSaveModel(this, session(), chosen().front().run); });
    applyModel_ = menu->addAction(tr("Run its model on a corpus…"), this,
                                  [this] { openModelDialog(this, session(), selection(), chosen().front().run); });
    addProbabilities_ = menu->addAction(tr("Tag again, for probabilities"), this, [this] { addProbabilities(); });
    rename_ = menu->addAction(tr("Rename its system…"), this, [this] { rename(); });
    menu->addSeparator();
    delete_ = menu->addAction(tr("Delete…"), QKeySequence::Delete, this, [this] { remove(); });
    delete_->setShortcutContext(Qt::WidgetShortcut);
    more_->setMenu(menu);
    more_->setProperty("hasMenu", true);
    table_->addActions(menu->actions());
    table_->setContextMenuPolicy(Qt::ActionsContextMenu);

    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->setObjectName("runs");
    splitter->setChildrenCollapsible(false);
    splitter->setHandleWidth(12);
    splitter->addWidget(table_);
    splitter->addWidget(curves_);
    splitter->setSizes({300, 340});
    splitter->setStretchFactor(0, 1);
    auto* exportButton = new ExportButton(session(), [this] {
      Exhibit exhibit = exhibitOf<"runs">({&contents(), contents().runs});
      exhibit.figure = exhibitOf<"curves">({&contents(), curveRuns()}).figure;
      return exhibit;
    });
    setContent(columnOf({rowOf({buttonFor(commands().train, "primary"), buttonFor(commands().trainGrid),
                                buttonFor(commands().importPredictions), buttonFor(commands().loadModel), Stretch(),
                                cancel_, resume_, more_, exportButton}),
                         note_, splitter}));

    connect(table_->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] { showChosen(); });
    connect(&session(), &Session::contentsChanged, this, &Page::invalidate);
    connect(&session(), &Session::jobsChanged, this, &Page::invalidate);
  }

 protected:
  void reload() override {
    if (lacksCorpora()) return;
    std::vector<RunRow> rows = runRows(session());
    if (rows.empty()) {
      return showEmpty(
          tr("No runs yet"),
          tr("Train a sentence-level tagger and one with more context, or import the predictions of your own systems."),
          {commands().train, commands().trainGrid, commands().importPredictions, commands().loadModel});
    }
    showContent();
    const std::vector<RunRow> before = chosen();
    const int scrolled = table_->verticalScrollBar()->value();
    table_->clearSelection();
    rows_ = std::move(rows);
    const Table table = runRowsTable(contents(), rows_);
    table_->setTable(table);
    note_->setText(QString::fromStdString(table.note));
    note_->setVisible(!table.note.empty());
    std::vector<int> kept;
    for (int i = 0; i < std::ssize(rows_); ++i) {
      if (std::ranges::find(before, rows_[i].key(), &RunRow::key) != before.end()) kept.push_back(i);
    }
    table_->selectRows(kept);
    table_->verticalScrollBar()->setValue(scrolled);
    showChosen();
  }

 private:
  std::vector<RunRow> chosen() const {
    auto rows = mapped<RunRow>(table_->selectedRows(), [&](const int row) { return rows_[row]; });
    return rows;
  }

  /// The chosen runs, or else all on the corpus that is being trained on or looked at.
  std::vector<RunRecord> curveRuns() const {
    auto runs = mapped<RunRecord>(chosen(), [&](const RunRow& row) { return row.run; });
    if (!runs.empty() || rows_.empty()) return runs;
    const bool hasRuns =
        std::ranges::find(contents().runs, selection().corpus(), &RunRecord::corpus) != contents().runs.end();
    const std::string& corpus =
        rows_.front().run.state == RunState::Running || !hasRuns ? rows_.front().run.corpus : selection().corpus();
    std::ranges::copy_if(contents().runs, std::back_inserter(runs),
                         [&](const RunRecord& run) { return run.corpus == corpus; });
    return runs;
  }

  void showChosen() {
    const std::vector<RunRow> rows = chosen();
    const bool oneModel = rows.size() == 1 && rows.front().run.hasModel;
    cancel_->setEnabled(std::ranges::any_of(rows, [](const RunRow& row) { return row.job.has_value(); }));
    resume_->setEnabled(!resumable().empty());
    more_->setEnabled(!rows.empty());
    saveModel_->setEnabled(oneModel);
    const System* system = rows.size() == 1 ? contents().findSystem(rows.front().run.system) : nullptr;
    showSettings_->setEnabled(system != nullptr);
    applyModel_->setEnabled(oneModel || (system && !system->command().empty()));
    rename_->setEnabled(rows.size() == 1 && std::ranges::none_of(rows_, [&](const RunRow& row) {
                          return row.job && row.run.system == rows.front().run.system;
                        }));
    delete_->setEnabled(!rows.empty());
    addProbabilities_->setEnabled(
        std::ranges::any_of(rows, [](const RunRow& row) { return row.run.hasModel && !row.run.hasProbabilities; }));
    curves_->setFigure(exhibitOf<"curves">({&contents(), curveRuns()}).figure);
  }

  void cancel(const std::vector<RunRow>& rows) {
    for (const RunRow& row : rows) {
      if (row.job) session().training().cancel(row.job->id);
    }
  }

  /// Among the chosen runs, or else among all.
  std::vector<RunPlan> resumable() const {
    std::vector<RunPlan> plans;
    for (const auto& [run, job] : chosen().empty() ? rows_ : chosen()) {
      const System* system = job || run.standing() ? nullptr : contents().findSystem(run.system);
      if (const Settings* settings = system ? system->trained() : nullptr)
        plans.push_back({run.corpus,
                         run.system,
                         *settings,
                         run.seed,
                         {.device = run.device, .threads = std::min(run.threads, availableCores())}});
    }
    return plans;
  }

  void addProbabilities() {
    for (const RunRow& row : chosen()) {
      if (!row.run.hasModel || row.run.hasProbabilities) continue;
      session().change(tr("Tagging again"),
                       [run = row.run, explainer = session().explainer(row.run.system)](
                           Study&, const Progress& progress) { explainer->addProbabilities(run, progress); });
    }
  }

  void rename() {
    const std::string old = chosen().front().run.system;
    askForName(this, tr("Rename the system"), old, [this, old](const std::string& name) {
      session().change(tr("Renaming"), [old, name](Study& study, const Progress&) { renameSystem(study, old, name); });
    });
  }

  void remove() {
    const std::vector<RunRow> rows = chosen();
    askToConfirm(this, qformat("Delete {}?", counted(std::ssize(rows), "run")),
                 tr("Predictions and models cannot be brought back. The votes and applied models that were made from "
                    "them go too."),
                 tr("Delete"), [this, rows] {
                   cancel(rows);
                   auto ids = mapped<std::int64_t>(rows, [](const RunRow& row) { return row.run.id; });
                   session().change(tr("Deleting"), [ids](Study& study, const Progress&) { deleteRuns(study, ids); });
                 });
  }

  std::vector<RunRow> rows_;
  TableView* table_ = new TableView(tr("Runs"));
  QLabel* note_ = makeLabel({}, "muted", true);
  FigureView* curves_ = new FigureView;
  QPushButton* cancel_ = makeButton(tr("Cancel run"), [this] { cancel(chosen()); });
  QPushButton* resume_ = makeButton(tr("Resume"), [this] { session().train(resumable(), /*keepsThreads=*/true); });
  QPushButton* more_ = makeButton(tr("Selected run"), {});
  QAction* showSettings_;
  QAction* saveModel_;
  QAction* applyModel_;
  QAction* addProbabilities_;
  QAction* rename_;
  QAction* delete_;
};

}  // namespace

Page* makeRunsPage(const Workspace& workspace) { return new RunsPage(workspace); }

}  // namespace tagscope::ui
