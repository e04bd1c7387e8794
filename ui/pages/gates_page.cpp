#include <QCheckBox>
#include <QLineEdit>
#include <QTabBar>
#include <array>
#include <utility>

#include "ui/charts/charts.h"
#include "ui/pages/page.h"
#include "ui/text.h"
#include "ui/widgets/exhibit_tabs.h"
#include "ui/widgets/export_button.h"
#include "ui/widgets/run_picker.h"

namespace tagscope::ui {
namespace {

class GatesPage : public Page {
 public:
  explicit GatesPage(const Workspace& workspace)
      : Page(workspace),
        loading_(session()),
        filtering_(session()),
        picker_(new RunPicker(session(), selection(), &RunRecord::hasGates, false, [this] { invalidate(); })) {
    word_->setClearButtonEnabled(true);
    word_->setMaximumWidth(140);
    overruled_->setToolTip(tr("Only tokens where the tag history overruled the word channel"));
    count_->setObjectName("Matches");
    tabs_->figureView()->chooseBySpaceOnly();
    filters_ = widgetOf(rowOf({lambda_, tag_, outcome_, word_, overruled_, Stretch(), count_, previous_, next_}));
    tabs_->addControls(filters_);
    setContent(columnOf(
        {rowOf({picker_, Stretch(), chosenNote_,
                new ExportButton(
                    session(), [this] { return exhibitToExport(); }, [this] { return picker_->shownRuns(); })}),
         tabs_}));

    connect(word_, &QLineEdit::textChanged, this, [this] { applyFilter(); });
    connect(overruled_, &QCheckBox::toggled, this, [this] { applyFilter(); });
    connect(tabs_->tabBar(), &QTabBar::currentChanged, this, [this](int tab) { filters_->setVisible(tab == 0); });
    connect(tabs_->figureView(), &FigureView::chosen, this, [this](const QStringList& key) {
      if (std::erase(chosen_, key.front().toInt()) == 0) chosen_.push_back(key.front().toInt());
      showExhibits();
    });
  }

 protected:
  void reload() override {
    if (lacksCorpora()) return;
    const std::vector<RunRecord> runs = picker_->chosenRuns();
    if (runs.empty()) {
      return showEmpty(
          tr("No gates yet"),
          tr("A system with the decoder “jtd” has a gate λ at every token, which says whether the words or "
             "the tags before it decided."),
          {commands().trainGated});
    }
    showContent();
    if (std::exchange(records_, runs) == runs) return;
    const auto work = [runs, all = contents(), study = session().study()](const Progress&) {
      Loaded loaded;
      for (const RunRecord& run : runs)
        loaded.summaries.push_back(
            summarise(*loaded.runs.emplace_back(std::make_shared<GatedRun>(gatedRun(*study, all, run)))));
      return loaded;
    };
    loading_.start(tr("Loading the gates"), work, [this](Loaded loaded) {
      if (loaded_.runs.empty() || loaded.runs[0]->profile != loaded_.runs[0]->profile) chosen_.clear();
      loaded_ = std::move(loaded);
      matches_ = {};
      QStringList tags(tr("Any tag"));
      for (const GateGroup& group : loaded_.summaries[0].breakdowns[1].groups) tags << qs(group.name);
      setItems(tag_, tags);
      applyFilter();
    });
  }

 private:
  static constexpr int kPageSize = 20;
  static constexpr std::array kThresholds{1.0, 0.99, 0.9, 0.5, 0.1};

  struct Loaded {
    GatedRuns runs;
    std::vector<GateSummary> summaries;
  };
  struct Matches {
    std::vector<int> tokens;
    std::vector<int> sentences;
  };

  void applyFilter() {
    if (loaded_.runs.empty()) return;
    const GateFilter filter{kThresholds[lambda_->currentIndex()], typedIn(word_),
                            tag_->currentIndex() > 0 ? chosenIn(tag_) : "",
                            static_cast<GateFilter::Outcome>(outcome_->currentIndex()), overruled_->isChecked()};
    const auto work = [filter, run = loaded_.runs[0]](const Progress&) {
      const std::vector<int> tokens = filter.apply(*run);
      return Matches{tokens, sentencesByLambda(*run, tokens)};
    };
    filtering_.start({}, work, [this](Matches matches) {
      matches_ = std::move(matches);
      turnTo(0);
    });
  }

  void turnTo(int first) {
    first_ = first;
    showExhibits();
    tabs_->figureView()->scrollToTop();
  }

  std::vector<int> shownSentences() const {
    const auto count = static_cast<int>(matches_.sentences.size());
    return {matches_.sentences.begin() + std::min(first_, count),
            matches_.sentences.begin() + std::min(first_ + kPageSize, count)};
  }

  void showExhibits() {
    const std::vector<int> sentences = shownSentences();
    const bool filtered = matches_.tokens.size() < loaded_.runs[0]->gates.tokens.size();
    Exhibit shaded =
        exhibitOf<"gates">({loaded_.runs, sentences, filtered ? matches_.tokens : std::vector<int>(), chosen_});
    shaded.figure.title.clear();
    tabs_->setExhibits({shaded, exhibitOf<"lambda">(loaded_.summaries), exhibitOf<"lambda-by-tag">(loaded_.summaries),
                        exhibitOf<"lambda-by-attribute">(loaded_.summaries)});
    count_->setText(sentences.empty()
                        ? ""
                        : qformat("{}–{} of {}, lowest λ first", first_ + 1, first_ + std::ssize(sentences),
                                  counted(std::ssize(matches_.sentences), "sentence")));
    previous_->setEnabled(first_ > 0);
    next_->setEnabled(first_ + kPageSize < std::ssize(matches_.sentences));
    chosenNote_->setText(chosen_.empty() ? "" : qs(counted(std::ssize(chosen_), "sentence") + " chosen"));
  }

  Exhibit exhibitToExport() const {
    if (tabs_->tabBar()->currentIndex() != 0 || loaded_.runs.empty()) return tabs_->current();
    return exhibitOf<"gates">({loaded_.runs, chosen_.empty() ? shownSentences() : chosen_});
  }

  LatestRequest loading_;
  LatestRequest filtering_;
  std::vector<RunRecord> records_;
  Loaded loaded_;
  Matches matches_;
  int first_ = 0;
  std::vector<int> chosen_;

  RunPicker* picker_;
  QComboBox* lambda_ =
      makeCombo("λ", {tr("Any λ"), "λ ≤ 0.99", "λ ≤ 0.9", "λ ≤ 0.5", "λ ≤ 0.1"}, [this] { applyFilter(); });
  QComboBox* tag_ = makeCombo(tr("Tag"), {}, [this] { applyFilter(); });
  QComboBox* outcome_ =
      makeCombo(tr("Outcome"), {tr("Right or wrong"), tr("Right"), tr("Wrong")}, [this] { applyFilter(); });
  QLineEdit* word_ = makeLineEdit(tr("Word"), tr("Word"));
  QCheckBox* overruled_ = new QCheckBox(tr("History overruled"));
  QLabel* count_ = makeLabel({}, "muted");
  QPushButton* previous_ = makeButton(tr("Previous"), [this] { turnTo(first_ - kPageSize); });
  QPushButton* next_ = makeButton(tr("Next"), [this] { turnTo(first_ + kPageSize); });
  QLabel* chosenNote_ = makeLabel({}, "muted");
  QWidget* filters_;
  ExhibitTabs* tabs_ = new ExhibitTabs({tr("Sentences"), tr("Distribution"), tr("By tag"), tr("By attribute")});
};

}  // namespace

Page* makeGatesPage(const Workspace& workspace) { return new GatesPage(workspace); }

}  // namespace tagscope::ui
