#include <QTabBar>
#include <optional>

#include "report/result_tables.h"
#include "ui/charts/charts.h"
#include "ui/pages/page.h"
#include "ui/text.h"
#include "ui/widgets/exhibit_tabs.h"
#include "ui/widgets/export_button.h"
#include "ui/widgets/system_bar.h"

namespace tagscope::ui {
namespace {

class OverviewPage : public Page {
 public:
  explicit OverviewPage(const Workspace& workspace)
      : Page(workspace), loading_(session()), systems_(new SystemBar(session(), selection())) {
    setContent(columnOf(
        {rowOf({systems_, corpusPart_, Stretch(), new ExportButton(session(), [this] { return tabs_->current(); })}),
         tabs_}));
    connect(tabs_->tabBar(), &QTabBar::currentChanged, this, [this] { showControls(); });
    connect(tabs_->figureView(), &FigureView::chosen, this, [this](const QStringList& key) {
      selection().setCell(
          Selection::Cell{.corpus = key[0].toStdString(), .confusion = Confusion{key[1].toInt(), key[2].toInt()}});
      Q_EMIT session().comparisonOffered();
    });
    tabs_->figureView()->chooseBySpaceOnly();
    connect(&selection(), &Selection::requestChanged, this, &Page::invalidate);
    connect(&selection(), &Selection::corpusChanged, this, [this] { showExhibits(); });
    showControls();
  }

 protected:
  void reload() override {
    if (lacksRuns(tr("The overview sets every system against a baseline, on every corpus."))) return loading_.cancel();
    showContent();
    CompareRequest request = selection().request();
    request.options.attributes = {kLengthAttribute};
    const auto work = [request, task = selection().task(), study = session().study()](const Progress& progress) {
      return Results{overview(*study, request, task, progress),
                     request.candidate.empty() ? Comparison() : compare(*study, request, progress)};
    };
    loading_.start(tr("Working out the overview"), work, [this](Results results) {
      results_ = std::move(results);
      showExhibits();
    });
  }

 private:
  static constexpr int kLengthTab = 4, kConfusionsTab = 5;

  struct Results {
    Overview overview;
    Comparison byLength;
  };

  void showControls() {
    systems_->showCandidate(tabs_->tabBar()->currentIndex() >= kLengthTab);
    corpusPart_->setVisible(tabs_->tabBar()->currentIndex() == kConfusionsTab);
  }

  void showExhibits() {
    if (!results_) return;
    const auto& [all, byLength] = *results_;
    QStringList corpora;
    for (const CorpusComparison& row : byLength.corpora) corpora << qs(row.corpus().name);
    setItems(corpus_, corpora, qs(selection().corpus()));
    tabs_->setExhibits({{"table", {}, overviewTable(all)},
                        gainBars(all),
                        scoreByWindow(all),
                        seedViolins(all),
                        scoreByLength(byLength),
                        confusionMatrices(byLength, chosenIn(corpus_)),
                        reliabilityDiagram(byLength)});
  }

  LatestRequest loading_;
  std::optional<Results> results_;
  SystemBar* systems_;
  QComboBox* corpus_ = makeCombo(tr("Corpus"), {}, [this] { selection().setCorpus(chosenIn(corpus_)); });
  QWidget* corpusPart_ = widgetOf(rowOf({8, tr("Corpus"), corpus_}));
  ExhibitTabs* tabs_ = new ExhibitTabs({tr("Table"), tr("Gains"), tr("Window size"), tr("Seeds"), tr("Sentence length"),
                                        tr("Confusions"), tr("Calibration")});
};

}  // namespace

Page* makeOverviewPage(const Workspace& workspace) { return new OverviewPage(workspace); }

}  // namespace tagscope::ui
