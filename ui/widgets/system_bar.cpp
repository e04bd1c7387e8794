#include "ui/widgets/system_bar.h"

#include <QMenu>

#include "study/compare/pairs.h"
#include "ui/text.h"
#include "ui/widgets/controls.h"

namespace tagscope::ui {
namespace {

/// None chosen stands for all.
void offerSubset(QPushButton* button, const char* noun, const std::vector<std::string>& all,
                 const std::vector<std::string>& chosen,
                 const std::function<void(const std::vector<std::string>&)>& choose) {
  button->setText(chosen.empty() ? qformat("All {}", noun) : qformat("{} of {} {}", chosen.size(), all.size(), noun));
  // The menu is filled again once the action that changed the choice has ended.
  QMenu* menu = button->menu();
  menu->clear();
  addCheckable(menu, qformat("All {}", noun), chosen.empty(), [choose] { choose({}); });
  menu->addSeparator();
  for (const std::string& name : all) {
    std::vector<std::string> toggled = chosen;
    const bool isChosen = std::erase(toggled, name) > 0;
    if (!isChosen) toggled.push_back(name);
    addCheckable(menu, qs(name), isChosen, [choose, toggled] { choose(toggled); });
  }
}

}  // namespace

SystemBar::SystemBar(Session& session, Selection& selection) : session_(session), selection_(selection) {
  const auto swap = [this] { selection_.setSystems(chosenIn(candidate_), chosenIn(baseline_)); };
  baseline_ = makeCombo(tr("Baseline"), {}, [this] {
    // Taking the candidate as the baseline would compare it with itself, so the two change places.
    const std::string old = selection_.request().baseline;
    const std::string baseline = chosenIn(baseline_),
                      candidate = baseline == chosenIn(candidate_) ? old : chosenIn(candidate_);
    selection_.setSystems(baseline, shareACorpus(session_.contents(), baseline, candidate) ? candidate : "");
  });
  candidate_ =
      makeCombo(tr("Candidate"), {}, [this] { selection_.setSystems(chosenIn(baseline_), chosenIn(candidate_)); });
  task_ = makeCombo(tr("Task"), {}, [this] {
    selection_.setTask(CompareRequest().tasksIn(session_.contents())[task_->currentIndex()]);
  });
  QPushButton* swapButton = makeButton("⇄", swap, "link");
  swapButton->setAccessibleName(tr("Swap"));
  swapButton->setToolTip(tr("Swap the baseline and the candidate"));
  candidatePart_ = widgetOf(rowOf({swapButton, tr("Candidate"), candidate_}));
  candidate_->setPlaceholderText(tr("none yet"));
  taskPart_ = widgetOf(rowOf({8, tr("Task"), task_}));
  corpora_ = makeMenuButton(tr("Corpora"));
  systems_ = makeMenuButton(tr("Systems"));
  systems_->setToolTip(
      tr("Systems that you choose are set against the baseline. Otherwise each is set against one that differs from it "
         "in context or decoder alone."));
  setLayout(rowOf({tr("Baseline"), baseline_, candidatePart_, systems_, taskPart_, corpora_}));
  systems_->hide();
  connect(&session, &Session::resultsChanged, this, &SystemBar::showSelection);
  connect(&selection, &Selection::requestChanged, this, &SystemBar::showSelection);
}

void SystemBar::showSelection() {
  const Contents& contents = session_.contents();
  QStringList systems, tasks;
  for (const std::string& system : contents.comparables()) {
    if (contents.hasResults(system)) systems << qs(system);
  }
  for (const Task task : CompareRequest().tasksIn(contents)) tasks << qs(describe(task).title);
  setSystems(baseline_, contents, systems, qs(selection_.request().baseline));
  setSystems(candidate_, contents, systems, qs(selection_.request().candidate));
  if (selection_.request().candidate.empty()) candidate_->setCurrentIndex(-1);
  setItems(task_, tasks, qs(describe(selection_.task()).title));
  baseline_->setEnabled(!systems.isEmpty());
  taskPart_->setVisible(tasks.size() > 1);

  const CompareRequest& request = selection_.request();
  const auto corpora =
      mapped<std::string>(CompareRequest{.task = request.task}.corporaIn(contents), &CorpusRecord::name);
  corpora_->setVisible(corpora.size() > 1);
  offerSubset(corpora_, "corpora", corpora, request.corpora,
              [this](const auto& names) { selection_.setCorpora(names); });
  std::vector<std::string> others = contents.comparables();
  std::erase_if(others, [&](const std::string& name) {
    return name == request.baseline || !shareACorpus(contents, name, request.baseline);
  });
  offerSubset(systems_, "systems", others, request.systems,
              [this](const auto& names) { selection_.setShownSystems(names); });
}

void SystemBar::showCandidate(bool shown) {
  candidatePart_->setVisible(shown);
  systems_->setVisible(!shown);
}

}  // namespace tagscope::ui
