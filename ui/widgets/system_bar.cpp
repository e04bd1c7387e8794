#include "ui/widgets/system_bar.h"

#include <QMenu>

#include "study/compare/pairs.h"
#include "ui/text.h"
#include "ui/widgets/controls.h"

namespace tagscope::ui {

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
  corpora_->setObjectName("Corpora");
  corpora_->setProperty("hasMenu", true);
  corpora_->setMenu(new QMenu(corpora_));
  setLayout(rowOf({tr("Baseline"), baseline_, candidatePart_, taskPart_, corpora_}));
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
  showCorpora();
}

void SystemBar::showCorpora() {
  const std::vector<std::string> chosen = selection_.request().corpora;
  const auto all = CompareRequest{.task = selection_.task()}.corporaIn(session_.contents());
  corpora_->setVisible(all.size() > 1);
  corpora_->setText(chosen.empty() ? tr("All corpora") : qformat("{} of {} corpora", chosen.size(), all.size()));

  // The menu is filled again once the action that changed the choice has ended.
  QMenu* menu = corpora_->menu();
  menu->clear();
  const auto add = [&](const QString& text, bool isChecked, const std::vector<std::string>& then) {
    addCheckable(menu, text, isChecked, [this, then] { selection_.setCorpora(then); });
  };
  add(tr("All corpora"), chosen.empty(), {});
  menu->addSeparator();
  for (const CorpusRecord* corpus : all) {
    std::vector<std::string> toggled = chosen;
    const bool isChosen = std::erase(toggled, corpus->name) > 0;
    if (!isChosen) toggled.push_back(corpus->name);
    add(qs(corpus->name), isChosen, toggled);
  }
}

}  // namespace tagscope::ui
