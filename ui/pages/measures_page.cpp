#include <QCheckBox>
#include <QTabBar>

#include "analysis/published.h"
#include "ui/charts/charts.h"
#include "ui/pages/page.h"
#include "ui/text.h"
#include "ui/widgets/exhibit_tabs.h"
#include "ui/widgets/export_button.h"
#include "ui/widgets/system_bar.h"
#include "wording/advice.h"

namespace tagscope::ui {
namespace {

Exhibit adviceExhibit(const Advice& advice) {
  Table table{"Advice", {"Advice", "Evidence"}, {}, advice.basis};
  for (const Advice::Item& item : advice.items) table.rows.push_back({item.claim, item.evidence});
  const auto body = [advice](Canvas& canvas, double top, double width) {
    width = std::min(width, 820.0);
    top = canvas.paragraph({0, top}, width, qs(advice.basis), canvas.muted(13)) + 16;
    for (const Advice::Item& item : advice.items) {
      const double bottom = canvas.paragraph({14, canvas.paragraph({14, top}, width - 14, qs(item.claim), {14}) + 2},
                                             width - 14, typesetGains(qs(item.evidence)), canvas.muted(12));
      canvas.box({0, top, 3, bottom - top}, canvas.theme().accent);
      top = bottom + 16;
    }
    return top;
  };
  return {"advice", {tr("Where context should help"), {}, body, 720}, table};
}

class MeasuresPage : public Page {
 public:
  explicit MeasuresPage(const Workspace& workspace) : Page(workspace), measuring_(session()) {
    auto* systems = new SystemBar(session(), selection());
    systems->showCandidate(false);
    published_->setToolTip(tr("The named-entity corpora of Fu et al. 2021, beside this study's"));
    auto* exportScatter = new ExportButton(session(), [this] { return scatter_; });
    exportScatter->setText(tr("Export plot"));
    exportScatter->setObjectName("Export plot");
    scatterView_->setObjectName("Scatter");
    scatterPart_ = widgetOf(rowOf({scatterView_, columnOf({exportScatter, Stretch()})}));
    scatterPart_->setFixedHeight(336);
    setContent(columnOf({rowOf({systems, Stretch(), published_,
                                new ExportButton(
                                    session(), [this] { return tabs_->current(); },
                                    [this] { return ShownRuns{selection().compared().corpora}; })}),
                         tabs_, scatterPart_}));

    connect(published_, &QCheckBox::clicked, this, [this] {
      isChosen_ = true;
      showExhibits();
    });
    connect(tabs_->tabBar(), &QTabBar::currentChanged, this, [this] { showScatter(); });
    connect(tabs_->figureView(), &FigureView::chosen, this, [this](const QStringList& key) {
      chosen_ = key;
      showScatter();
    });
    connect(&selection(), &Selection::requestChanged, this, &Page::invalidate);
    showScatter();
  }

  std::vector<std::string> shownCorpora() const override { return selection().compared().corpora; }

 protected:
  void reload() override {
    if (lacksCorpora()) return measuring_.cancel();
    showContent();
    const auto work = [request = selection().request(), task = selection().task(),
                       study = session().study()](const Progress& progress) {
      const Evidence own = evidence(*study, request, task, progress);
      return std::tuple(own, publishedEvidence(), advise(own));
    };
    measuring_.start(tr("Measuring the corpora"), work, [this](auto results) {
      sources_ = {std::get<0>(results), std::get<1>(results)};
      advice_ = std::get<2>(results);
      showExhibits();
    });
  }

 private:
  static constexpr int kCorrelationsTab = 2;

  std::vector<Evidence> shownSources() const {
    return {sources_.begin(),
            sources_.end() - (sources_.empty() || (published_->isChecked() && published_->isEnabled()) ? 0 : 1)};
  }

  void showExhibits() {
    if (sources_.empty()) return;
    published_->setEnabled(sources_.front().task == Task::Ner);
    // A measure means little without other corpora beside it.
    const bool isAlone = sources_.front().corpora.size() == 1;
    if (!isChosen_) published_->setChecked(isAlone && published_->isEnabled());
    const std::vector<Evidence> sources = shownSources();
    std::vector exhibits{exhibitOf<"spider">(sources), exhibitOf<"spider-by-corpus">(sources),
                         exhibitOf<"correlations">(sources), adviceExhibit(advice_)};
    if (isAlone && sources.size() == 1) exhibits[0].figure = exhibits[1].figure = {};
    tabs_->setExhibits(std::move(exhibits));
    showScatter();
  }

  /// Of the chosen cell, or else of the strongest correlation.
  void showScatter() {
    QStringList key;
    double strongest = -1;
    const std::vector<Evidence> sources = shownSources();
    const Evidence* chosenSource = nullptr;
    for (const Evidence& source : sources) {
      for (const std::string& system : source.systems) {
        for (const std::string& attribute : source.attributes) {
          const QStringList cell = qsList({source.source, system, attribute});
          const double strength =
              cell == chosen_ ? 2 : std::abs(source.correlation(system, attribute).value_or(Correlation()).rho);
          if (strength <= strongest || source.points(system, attribute).empty()) continue;
          strongest = strength;
          key = cell;
          chosenSource = &source;
        }
      }
    }
    if (chosenSource) scatter_ = exhibitOf<"scatter">({*chosenSource, key[1].toStdString(), key[2].toStdString()});
    scatterPart_->setVisible(!key.isEmpty() && tabs_->tabBar()->currentIndex() == kCorrelationsTab);
    scatterView_->setFigure(scatter_.figure);
    tabs_->figureView()->setCurrent(key, false);
  }

  LatestRequest measuring_;
  std::vector<Evidence> sources_;
  Advice advice_;
  bool isChosen_ = false;  ///< Whether the user has said if published figures are shown.
  QStringList chosen_;
  Exhibit scatter_;
  QCheckBox* published_ = new QCheckBox(tr("Show published figures"));
  ExhibitTabs* tabs_ = new ExhibitTabs({tr("By measure"), tr("By corpus"), tr("Correlations"), tr("Advice")});
  FigureView* scatterView_ = new FigureView;
  QWidget* scatterPart_;
};

}  // namespace

Page* makeMeasuresPage(const Workspace& workspace) { return new MeasuresPage(workspace); }

}  // namespace tagscope::ui
