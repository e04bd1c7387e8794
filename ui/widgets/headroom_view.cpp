#include "ui/widgets/headroom_view.h"

#include "study/runs/editing.h"
#include "ui/charts/charts.h"
#include "ui/text.h"
#include "ui/widgets/controls.h"

namespace tagscope::ui {

HeadroomView::HeadroomView(Session& session, Selection& selection)
    : session_(session),
      selection_(selection),
      counting_(session),
      system_(makeCombo(tr("System"), {}, [this] { reload(); })),
      vote_(makeButton(tr("Add its vote"), [this] { addVote(); })) {
  chart_->setObjectName("Headroom");
  vote_->setToolTip(
      tooltipHtml(tr("A new system in which all spans of one string in a document have their majority label. A "
                     "larger-context system should beat it.")));
  setLayout(columnOf({rowOf({tr("System"), system_, vote_, Stretch()}), chart_}));
}

void HeadroomView::reload() {
  const Contents& contents = session_.contents();
  QStringList systems;
  for (const std::string& name : contents.comparables()) {
    if (!contents.finishedRuns(selection_.corpus(), name).empty()) systems << qs(name);
  }
  setSystems(system_, contents, systems, system_->count() == 0 ? qs(selection_.request().baseline) : QString());
  system_->setEnabled(!systems.isEmpty());
  vote_->setEnabled(!systems.isEmpty());
  if (systems.isEmpty()) {
    counting_.cancel();
    exhibit_ = {};
    return chart_->setFigure(explanation(
        {},
        tr("Headroom shows what a wider window could bring. Train or import one system on this corpus to see it.")));
  }
  const auto work = [study = session_.study(), corpus = selection_.corpus(), system = chosenIn(system_)](
                        const Progress&) { return exhibitOf<"headroom">(headroom(*study, corpus, system)); };
  counting_.start({}, work, [this](Exhibit exhibit) {
    exhibit_ = std::move(exhibit);
    chart_->setFigure(exhibit_.figure, false);
  });
}

void HeadroomView::addVote() {
  const std::string corpus = selection_.corpus(), source = chosenIn(system_), name = source + " vote";
  session_.change(
      tr("Voting"), [=](Study& study, const Progress&) { tagscope::addVote(study, corpus, source, name); },
      [=, this] {
        selection_.setSystems(source, name);
        Q_EMIT session_.comparisonOffered();
      });
}

}  // namespace tagscope::ui
