#include "ui/widgets/provenance_strip.h"

#include <QBoxLayout>

#include "study/runs/provenance.h"
#include "ui/text.h"
#include "ui/widgets/controls.h"

namespace tagscope::ui {

ProvenanceStrip::ProvenanceStrip(Session& session, Selection& selection,
                                 std::function<std::vector<std::string>()> shown)
    : session_(session),
      shown_(std::move(shown)),
      gold_(makeLabel()),
      otherGold_(makeButton(
          {}, [this] { session_.showGold(isOriginal() ? Gold::Corrected : Gold::Original); }, "link")),
      outdated_(makeLabel({}, "", true)),
      trainAgain_(
          makeButton(tr("Train again"), [this, &selection] { selection.trainAgain(runsToTrain()); }, "primary")) {
  setObjectName("banner");
  setAttribute(Qt::WA_StyledBackground);
  gold_->setObjectName("Gold");
  outdated_->setObjectName("Not current");
  outdated_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  QBoxLayout* row = rowOf({gold_, otherGold_, 12, outdated_, trainAgain_});
  row->setStretchFactor(outdated_, 1);
  row->setContentsMargins(22, 3, 18, 3);
  setLayout(row);
  hide();
  connect(&session, &Session::resultsChanged, this, &ProvenanceStrip::refresh);
  connect(&session, &Session::jobsChanged, this, &ProvenanceStrip::refresh);
  connect(&selection, &Selection::requestChanged, this, &ProvenanceStrip::refresh);
  connect(&selection, &Selection::corpusChanged, this, &ProvenanceStrip::refresh);
}

void ProvenanceStrip::refresh() {
  showGold();
  showOutdated();
  setVisible(!gold_->isHidden() || !outdated_->text().isEmpty());
}

void ProvenanceStrip::showGold() {
  std::vector<std::string> edited;
  int edits = 0;
  const std::vector<std::string> shown = shown_();
  for (const CorpusRecord& corpus : session_.contents().corpora) {
    if (!shown.empty() && std::ranges::count(shown, corpus.name) == 0) continue;
    edits += corpus.edits;
    if (corpus.edits > 0) edited.push_back(corpus.name);
  }
  for (QWidget* part : std::initializer_list<QWidget*>{gold_, otherGold_}) part->setVisible(edits > 0);
  if (edits == 0) return;
  const std::string where = edited.size() == session_.contents().corpora.size() ? ""
                            : edited.size() == 1 ? " on " + edited.front()
                                                 : " on " + counted(std::ssize(edited), "corpus", "corpora");
  gold_->setText(
      isOriginal() ? qformat("Figures{} are against the original gold, without its {}.", where, counted(edits, "edit"))
                   : qformat("Figures{} are against the corrected gold, with {}.", where, counted(edits, "edit")));
  otherGold_->setText(isOriginal() ? tr("Show the corrected") : tr("Show the original"));
}

void ProvenanceStrip::showOutdated() {
  const Contents& contents = session_.contents();
  const auto count = std::ranges::count_if(contents.runs, [&](const RunRecord& run) {
    return run.finished() && !run.current() && contents.system(run.system).generation() == 0;
  });
  std::vector<std::string> notes;
  for (const CorpusRecord& corpus : count > 0 ? contents.corpora : std::vector<CorpusRecord>())
    notes.push_back(outdatedNote(contents, corpus.name, latestSystems(contents)));
  outdated_->setText(count == 0 ? "" : qformat("{} not current.", counted(count, "run is", "runs are")));
  outdated_->setToolTip(tooltipHtml(qs(join(notes, " ")).simplified()));
  trainAgain_->setVisible(count > 0 && !runsToTrain().empty());
}

std::vector<RunPlan> ProvenanceStrip::runsToTrain() const {
  std::vector<RunPlan> plans = planAgain(session_.contents());
  for (const auto& job : session_.plannedRuns())
    std::erase_if(plans, [&](const RunPlan& plan) { return plan.title() == job.second.title(); });
  return plans;
}

}  // namespace tagscope::ui
