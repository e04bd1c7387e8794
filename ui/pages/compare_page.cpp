#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QScrollArea>
#include <QScrollBar>
#include <QSplitter>
#include <optional>

#include "report/result_tables.h"
#include "study/compare/comparing.h"
#include "study/taggers/next_steps.h"
#include "ui/charts/charts.h"
#include "ui/dialogs/dialogs.h"
#include "ui/pages/examples_panel.h"
#include "ui/pages/page.h"
#include "ui/pages/why_panel.h"
#include "ui/text.h"
#include "ui/widgets/export_button.h"
#include "ui/widgets/system_bar.h"
#include "ui/widgets/table_view.h"
#include "wording/verdict.h"

namespace tagscope::ui {
namespace {

/// Whether the gain by label would fit beside the usual attributes.
bool hasFewLabels(const std::vector<const CorpusRecord*>& corpora) {
  constexpr int kMostLabels = 10;
  Vocabulary labels;
  for (const CorpusRecord* corpus : corpora) {
    for (const std::string& label : corpus->labels) labels.add(label);
  }
  return labels.size() > 1 && labels.size() <= kMostLabels;
}

class ComparePage : public Page {
 public:
  explicit ComparePage(const Workspace& workspace)
      : Page(workspace), comparing_(session()), examples_(new ExamplesPanel(session(), selection())) {
    layOut();
    connectSignals();
  }

  std::vector<std::string> shownCorpora() const override { return selection().compared().corpora; }

 protected:
  void reload() override {
    const QString advice =
        tr("A comparison needs two systems with runs on the same corpus, such as a sentence-level tagger and one with "
           "more context.");
    if (selection().awaitsTrainingAgain()) {
      comparing_.cancel();
      return showEmpty(tr("Training again"), tr("When the first run has finished, this page sets it against those that "
                                                "it replaces. Their learning curves are on the Runs page."));
    }
    if (lacksRuns(advice)) return comparing_.cancel();
    CompareRequest request = selection().request();
    if (request.candidate.empty()) {
      if (!session().plannedRuns().empty()) return showHeadroom(request.baseline);
      return showEmpty(qformat("{} is the only system", request.baseline), advice,
                       {commands().showErrors, commands().train, commands().importPredictions});
    }
    showContent();
    extra_->setChecked(!request.options.attributes.empty());
    fixed_->setChecked(request.options.fixed);
    if (request.options.attributes.empty() && hasFewLabels(request.corporaIn(contents())))
      request.options.attributes = {std::string(CompareOptions::kUsualAttributes), "label"};
    if (!comparison_) finding_->setText(tr("Comparing…"));
    comparing_.start(
        tr("Comparing"),
        [request, study = session().study()](const Progress& progress) {
          const auto comparison = std::make_shared<const Comparison>(compare(*study, request, progress));
          return std::pair(comparison, nextStep(*study, *comparison));
        },
        [this](std::pair<std::shared_ptr<const Comparison>, NextStep> result) {
          step_ = std::move(result.second);
          showComparison(std::move(result.first));
        });
  }

 private:
  void layOut() {
    finding_->setObjectName("Finding");
    heatmap_->setObjectName("Heatmap");
    extra_->setToolTip(
        tr("Also all labels, the distance to another mention, the gap to the last span, and three fixed sentence "
           "lengths"));
    splitter_->setObjectName("compare");
    splitter_->setChildrenCollapsible(false);
    splitter_->addWidget(answer_);
    splitter_->addWidget(examples_);
    heatmap_->growWithFigure();
    answer_->setWidgetResizable(true);
    answer_->setMinimumHeight(120);
    examples_->setMinimumHeight(264);
    details_->setObjectName("Details");
    fixed_->setToolTip(
        tooltipHtml(tr("Ask about these finished models, and not about the methods that made them. Training noise is "
                       "then left out.")));

    scoresPart_ = widgetOf(columnOf({scores_, rowOf({detectable_, Stretch(), copyMethod_}), Stretch()}));
    scoresPart_->layout()->setSpacing(2);
    QBoxLayout* heading = rowOf({makeLabel(tr("Whether"), "heading"), Stretch(), fixed_});
    QBoxLayout* whether = rowOf({columnOf({heading, finding_, details_, Stretch()}), 12, scoresPart_});
    whether->setStretch(0, 100);
    whether->addStretch(1);
    for (QLabel* label : {finding_, details_}) label->setMaximumWidth(900);
    QPushButton* buckets = makeButton(tr("Buckets…"), [this] { openBucketsDialog(this, selection()); }, "link");
    where_ = widgetOf(rowOf({makeLabel(tr("Where"), "heading"), Stretch(), extra_, 8, buckets}));
    QBoxLayout* answer = columnOf({whether, where_, heatmap_, why_, Stretch()});
    answer->setContentsMargins(0, 0, 6, 0);
    answer_->setWidget(widgetOf(answer));

    reason_->setObjectName("Reason");
    QBoxLayout* next = rowOf({makeLabel(tr("What next"), "heading"), reason_,
                              makeButton(tr("What would help most?"), [this] { showLevers(); }), nextButton_});
    next->setStretch(1, 1);
    next->setContentsMargins(0, 8, 0, 0);
    next_ = widgetOf(next);
    next_->setObjectName("next");
    next_->setAttribute(Qt::WA_StyledBackground);

    QBoxLayout* layout =
        columnOf({rowOf({new SystemBar(session(), selection()), Stretch(),
                         new ExportButton(
                             session(), [this] { return exhibit_; }, [this] { return selection().compared(); })}),
                  splitter_, next_});
    layout->setStretchFactor(splitter_, 1);
    forget();
    setContent(layout);
  }

  void connectSignals() {
    connect(extra_, &QCheckBox::clicked, this, [this](bool on) {
      CompareOptions options = selection().request().options;
      options.attributes.assign(on ? 1 : 0, "all");
      selection().setOptions(options);
    });
    connect(fixed_, &QCheckBox::clicked, this, [this](bool on) {
      CompareOptions options = selection().request().options;
      options.fixed = on;
      selection().setOptions(options);
    });
    connect(heatmap_, &FigureView::chosen, this, [this](const QStringList& key) {
      selection().setCell(Selection::Cell{key[0].toStdString(), key[1].toStdString(), key[2].toStdString()});
    });
    connect(&session(), &Session::studyChanged, this, [this] { forget(); });
    connect(&selection(), &Selection::requestChanged, this, &Page::invalidate);
    connect(&selection(), &Selection::cellChanged, this, [this] { showCell(); });
    connect(&session(), &Session::jobsChanged, this, [this] {
      const bool trains = !session().plannedRuns().empty();
      if (std::exchange(wasTraining_, trains) != trains) invalidate();
      nextButton_->setEnabled(!trains);
    });
  }

  void forget() {
    comparison_.reset();
    exhibit_ = {};
    heatmap_->setFigure({});
    for (QWidget* part : std::initializer_list<QWidget*>{details_, scoresPart_, where_, why_, next_, examples_})
      part->hide();
  }

  /// What there is to see while the candidate trains.
  void showHeadroom(const std::string& baseline) {
    const auto run = std::ranges::find_if(
        contents().runs, [&](const RunRecord& each) { return each.finished() && each.system == baseline; });
    if (run == contents().runs.end()) return;
    const std::string corpus =
        contents().finishedRuns(selection().corpus(), baseline).empty() ? run->corpus : selection().corpus();
    comparing_.start(
        {},
        [corpus, baseline, study = session().study()](const Progress&) {
          return exhibitOf<"headroom">(headroom(*study, corpus, baseline));
        },
        [this](Exhibit exhibit) {
          forget();
          showContent();
          finding_->setText(
              tr("The others are still training. Meanwhile, the baseline's misses show how much a wider window could "
                 "bring."));
          exhibit_ = std::move(exhibit);
          heatmap_->setFigure(exhibit_.figure);
        });
  }

  void showScores() {
    scoresPart_->setVisible(!comparison_->corpora.empty());
    if (comparison_->corpora.empty()) return;
    const Table table = answerTable(*comparison_);
    detectable_->setText(qs(table.note));
    scores_->showWhole(table);
  }

  void copyMethod() {
    QApplication::clipboard()->setText(method_);
    Q_EMIT session().announced(tr("The method is on the clipboard, in three sentences for a paper."));
  }

  void showLevers() {
    if (!comparison_->findCorpus(selection().corpus()))
      selection().setCorpus(comparison_->corpora.front().corpus().name);
    Q_EMIT session().leversOffered();
  }

  void takeNextStep() {
    nextButton_->setEnabled(false);
    // The runs that finish must not change the pair, unless they are its new candidate.
    const NextStep step = step_;
    if (step.trainsAgain) return selection().trainAgain(step.runs);
    selection().setSystems(comparison_->baselineName,
                           step.candidate.empty() ? comparison_->candidateName : step.candidate);
    if (step.isAboutLevers) showLevers();
    if (step.corpusToFold.empty()) return session().train(step.runs);
    const std::string copy = step.runs.front().corpus;
    session().change(
        tr("Adding the folds"), [step](Study& study, const Progress&) { prepareFor(step, study, {}); },
        [this, step, copy] {
          selection().setCorpora({copy});
          session().train(step.runs);
        });
  }

  bool isProvisional() const {
    return std::ranges::any_of(session().plannedRuns(), [&](const auto& job) {
      const RunPlan& plan = job.second;
      const CorpusComparison* row = comparison_->findCorpus(plan.corpus);
      return row && (plan.system == row->baselineSystem || plan.system == row->candidateSystem);
    });
  }

  void showComparison(std::shared_ptr<const Comparison> comparison) {
    comparison_ = std::move(comparison);
    const Verdict verdict = verdictOf(*comparison_);
    finding_->setText((isProvisional() ? tr("Provisional, while more seeds train. ") : "") +
                      typesetGains(qs(verdict.headline)));
    details_->setText(typesetGains(qs(join(verdict.details, " "))));
    details_->setVisible(!verdict.details.empty());
    showScores();

    nextButton_->setVisible(!step_.runs.empty());
    nextButton_->setEnabled(session().plannedRuns().empty());
    if (!step_.runs.empty()) nextButton_->setText(tr(step_.title.c_str()));
    reason_->setText(step_.runs.empty()
                         ? typesetGains(qs(step_.reason))
                         : qformat("{} It takes {}.", step_.reason, counted(std::ssize(step_.runs), "run")));
    method_ = qs(verdict.method);
    copyMethod_->setToolTip(tooltipHtml(method_));
    where_->setVisible(!comparison_->corpora.empty());
    exhibit_ = comparison_->corpora.empty() ? Exhibit() : exhibitOf<"heatmap">(*comparison_);
    Figure shown = exhibit_.hasFigure()
                       ? exhibit_.figure
                       : explanation({}, qs(join(comparison_->notes, " ")) +
                                             tr(" Choose other systems above, or add runs on the Runs page."));
    if (exhibit_.hasFigure()) shown.caption.prepend(tr("Click a cell to see its examples. "));
    heatmap_->setFigure(shown, false);
    if (exhibit_.hasFigure()) why_->showComparison(*comparison_, selection().request());
    showCell();
  }

  void showCell() {
    const std::optional<Selection::Cell>& cell = selection().cell();
    if (!comparison_) return;
    const CorpusComparison* row = cell ? comparison_->findCorpus(cell->corpus) : nullptr;
    const bool isOpen = cell && row && row->findCell(cell->attribute, cell->bucket),
               opens = isOpen && examples_->isHidden();
    if (!isOpen && !examples_->isHidden()) answer_->verticalScrollBar()->setValue(0);
    examples_->setVisible(isOpen);
    why_->setVisible(!isOpen && exhibit_.hasFigure());
    next_->setVisible(!isOpen && exhibit_.hasFigure());
    if (!isOpen) return heatmap_->setCurrent({});
    heatmap_->setCurrent(qsList({cell->corpus, cell->attribute, cell->bucket}));
    examples_->showCell(comparison_, *cell);
    if (opens) {
      // The examples get the room that the heatmap does not need.
      const int above = std::min(heatmap_->geometry().bottom() + 8, splitter_->height() / 4);
      splitter_->setSizes({above, splitter_->height() - above});
    }
    QTimer::singleShot(0, this, [this, opens] {
      const QPoint centre = heatmap_->mapTo(answer_->widget(), heatmap_->rectOf(heatmap_->current()).center());
      if (opens && heatmap_->geometry().bottom() > answer_->height())
        answer_->verticalScrollBar()->setValue(heatmap_->y());
      answer_->ensureVisible(0, centre.y(), 0, 60);
    });
  }

  LatestRequest comparing_;
  std::shared_ptr<const Comparison> comparison_;
  Exhibit exhibit_;
  QCheckBox* extra_ = new QCheckBox(tr("Extra attributes"));
  QLabel* finding_ = makeLabel({}, "lead", true);
  QCheckBox* fixed_ = new QCheckBox(tr("These models only"));
  QLabel* details_ = makeLabel({}, "muted", true);
  TableView* scores_ = new TableView(tr("Scores"));
  QLabel* detectable_ = makeLabel({}, "muted");
  QString method_;
  QPushButton* copyMethod_ = makeButton(tr("Copy method"), [this] { copyMethod(); }, "link");
  QWidget* scoresPart_;
  QWidget* where_;
  NextStep step_;
  bool wasTraining_ = false;
  QLabel* reason_ = makeLabel({}, "muted", true);
  QPushButton* nextButton_ = makeButton(tr("Train more seeds"), [this] { takeNextStep(); }, "primary");
  QWidget* next_;
  QScrollArea* answer_ = new QScrollArea;
  QSplitter* splitter_ = new QSplitter(Qt::Vertical);
  FigureView* heatmap_ = new FigureView;
  ExamplesPanel* examples_;
  WhyPanel* why_ = new WhyPanel(session());
};

}  // namespace

Page* makeComparePage(const Workspace& workspace) { return new ComparePage(workspace); }

}  // namespace tagscope::ui
