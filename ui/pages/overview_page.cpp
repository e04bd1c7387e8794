#include <QTabBar>
#include <algorithm>
#include <optional>

#include "report/paper_table.h"
#include "report/result_tables.h"
#include "ui/charts/charts.h"
#include "ui/dialogs/dialogs.h"
#include "ui/pages/page.h"
#include "ui/text.h"
#include "ui/widgets/exhibit_tabs.h"
#include "ui/widgets/export_button.h"
#include "ui/widgets/lever_bar.h"
#include "ui/widgets/system_bar.h"

namespace tagscope::ui {
namespace {

class OverviewPage : public Page {
 public:
  explicit OverviewPage(const Workspace& workspace)
      : Page(workspace),
        loading_(session()),
        loadingLevers_(session()),
        systems_(new SystemBar(session(), selection())) {
    setContent(columnOf({rowOf({systems_, corpusPart_, Stretch(),
                                new ExportButton(
                                    session(), [this] { return tabs_->current(); },
                                    [this] { return ShownRuns{selection().compared().corpora}; })}),
                         tabs_}));
    connect(tabs_->tabBar(), &QTabBar::currentChanged, this, [this] {
      showControls();
      loadLevers();
    });
    tabs_->addControls(leverBar_);
    connect(&session(), &Session::leversOffered, this, [this] { tabs_->tabBar()->setCurrentIndex(kLeversTab); });
    connect(&session(), &Session::studyChanged, this, [this] { levers_ = {}; });
    connect(tabs_->figureView(), &FigureView::chosen, this, [this](const QStringList& key) {
      selection().setCell(
          Selection::Cell{.corpus = key[0].toStdString(), .confusion = Confusion{key[1].toInt(), key[2].toInt()}});
      Q_EMIT session().comparisonOffered();
    });
    tabs_->figureView()->chooseBySpaceOnly();
    connect(&selection(), &Selection::requestChanged, this, &Page::invalidate);
    connect(&selection(), &Selection::corpusChanged, this, [this] {
      if (results_ && !results_->costs.sizes.empty()) invalidate();
      showExhibits();
      loadLevers();
    });
    showControls();
  }

  std::vector<std::string> shownCorpora() const override { return selection().compared().corpora; }

 protected:
  void reload() override {
    if (lacksRuns(tr("The overview sets every system against a baseline, on every corpus."))) return loading_.cancel();
    showContent();
    loadLevers();
    CompareRequest request = selection().request();
    request.options.attributes = {kLengthAttribute};
    const auto work = [request, task = selection().task(), corpus = selection().corpus(),
                       study = session().study()](const Progress& progress) {
      const Overview all = overview(*study, request, task, progress);
      std::vector<std::string> corpora = all.corpora;
      std::ranges::stable_partition(corpora, [&](const std::string& name) { return name == corpus; });
      return Loaded{all, request.candidate.empty() ? Comparison() : compare(*study, request, progress),
                    paperTable(*study, all), anyWindowCosts(*study, corpora, request.candidate)};
    };
    loading_.start(tr("Working out the overview"), work, [this](Loaded results) {
      results_ = std::move(results);
      showExhibits();
    });
  }

 private:
  static constexpr int kCostTab = 3, kLengthTab = 5, kConfusionsTab = 6, kPaperTab = 8, kLeversTab = 9;

  struct Loaded {
    Overview overview;
    Comparison byLength;
    Table scores;
    WindowCosts costs;
  };

  bool showsLevers() const { return tabs_->tabBar()->currentIndex() >= kLeversTab; }

  void showControls() {
    const int tab = tabs_->tabBar()->currentIndex();
    systems_->showCandidate(tab == kCostTab || Range{kLengthTab, kPaperTab}.contains(tab) || showsLevers());
    corpusPart_->setVisible(tab == kCostTab || tab == kConfusionsTab || showsLevers());
    leverBar_->setVisible(tab == kLeversTab);
  }

  std::string shownCorpus() const {
    const auto hasBaseline = [&](const std::string& name) {
      return !contents().finishedRuns(name, selection().request().baseline).empty();
    };
    const auto first = std::ranges::find_if(contents().corpora, hasBaseline, &CorpusRecord::name);
    return hasBaseline(selection().corpus()) || first == contents().corpora.end() ? selection().corpus() : first->name;
  }

  void loadLevers() {
    if (!showsLevers() || !isVisible() || selection().request().baseline.empty()) return loadingLevers_.cancel();
    const auto work = [corpus = shownCorpus(), request = selection().request(), study = session().study()](
                          const Progress& progress) { return leversOf(*study, corpus, request, progress); };
    loadingLevers_.start(tr("Weighing the levers"), work, [this](Levers levers) {
      levers_ = std::move(levers);
      leverBar_->setLevers(levers_);
      showExhibits();
    });
  }

  void showExhibits() {
    if (!results_) return;
    const auto& [all, byLength, scores, costs] = *results_;
    QStringList corpora;
    for (const CorpusComparison& row : byLength.corpora) corpora << qs(row.corpus().name);
    if (!corpora.contains(qs(shownCorpus())) && showsLevers()) corpora << qs(shownCorpus());
    setItems(corpus_, corpora, qs(shownCorpus()));
    const bool hasLevers = !levers_.corpus.empty();
    constexpr std::size_t kMostColumns = 4;  // Systems have longer names than corpora.
    Exhibit table = exhibitOf<"table">(all);
    if (all.systems.size() > kMostColumns && !all.hasGroups()) table.table = table.table.transposed("System");
    tabs_->setExhibits({table, exhibitOf<"gains">(all), exhibitOf<"window">(all), exhibitOf<"cost">(costs),
                        exhibitOf<"seeds">(all), exhibitOf<"length">(byLength),
                        exhibitOf<"confusions">({byLength, chosenIn(corpus_)}), exhibitOf<"calibration">(byLength),
                        exhibitOf<"scores">(scores), hasLevers ? exhibitOf<"levers">(levers_) : Exhibit(),
                        hasLevers ? exhibitOf<"data">(levers_) : Exhibit()});
  }

  LatestRequest loading_, loadingLevers_;
  Levers levers_;
  std::optional<Loaded> results_;
  SystemBar* systems_;
  QComboBox* corpus_ = makeCombo(tr("Corpus"), {}, [this] { selection().setCorpus(chosenIn(corpus_)); });
  QWidget* corpusPart_ = widgetOf(rowOf({8, tr("Corpus"), corpus_}));
  ExhibitTabs* tabs_ =
      new ExhibitTabs({tr("Table"), tr("Gains"), tr("Window size"), tr("Cost"), tr("Seeds"), tr("Sentence length"),
                       tr("Confusions"), tr("Calibration"), tr("For a paper"), tr("Levers"), tr("More data")});
  LeverBar* leverBar_ =
      new LeverBar(session(), [this](const Question& question) { openLeverDialog(this, session(), question); });
};

}  // namespace

Page* makeOverviewPage(const Workspace& workspace) { return new OverviewPage(workspace); }

}  // namespace tagscope::ui
