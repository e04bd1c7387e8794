#include "ui/pages/why_panel.h"

#include <QTimer>

#include "ui/charts/charts.h"
#include "ui/dialogs/dialogs.h"
#include "ui/widgets/export_button.h"

namespace tagscope::ui {
namespace {

bool hasMoreToExplain(const ExplainedGain& gain) {
  return std::ssize(gain.items) < std::min(gain.fixed.total + gain.broken.total, Explainer::kUsualSample);
}

Figure withClearestExamples(Figure sources, const ExplainedGain& gain) {
  std::vector<Figure> examples;
  for (const ExplainedGain::Item* item : gain.clearest(3)) {
    examples.push_back(exhibitOf<"explanation">({gain.pairing->profile, gain.candidate, item->explanation}).figure);
    examples.back().caption.clear();
  }
  return {.body = [sources = std::move(sources), examples](Canvas& canvas, double top, double width) {
    // Side by side where there is room, so that the first example is in view with the chart.
    const double left = width < 1000 || examples.empty() ? 0 : std::clamp(width * 0.4, 620.0, 800.0),
                 chart = left > 0 ? left - 30 : width;
    const double below =
        canvas.paragraph({0, sources.body(canvas, top, chart)}, chart, sources.caption, canvas.muted());
    return std::max(below, canvas.shifted(left, [&](Canvas& beside) {
      const double room = std::min(width - left, 900.0);
      double y = left > 0 ? top : below + 14;
      for (const Figure& example : examples)
        y = example.body(beside, beside.paragraph({0, y}, room, example.title, {.size = 13, .bold = true}) + 2, room) +
            14;
      return y - 14;
    }));
  }};
}

}  // namespace

WhyPanel::WhyPanel(Session& session) : session_(session), loading_(session) {
  status_->setObjectName("Why status");
  view_->setObjectName("Sources");
  view_->growWithFigure();
  export_ = new ExportButton(
      session, [this] { return exhibit_; },
      [this] { return ShownRuns{{chosenIn(corpus_)}, {request_.baseline, request_.candidate}}; });
  export_->setText(tr("Export sources"));
  export_->setObjectName("Export sources");
  QBoxLayout* header = rowOf({makeLabel(tr("Why"), "heading"), corpus_, status_, explain_, export_});
  header->setStretchFactor(status_, 1);
  QBoxLayout* layout = columnOf({header, view_});
  layout->setStretchFactor(view_, 1);
  setLayout(layout);
}

void WhyPanel::showComparison(const Comparison& comparison, CompareRequest request) {
  request.baseline = comparison.baselineName;
  request.candidate = comparison.candidateName;
  const bool samePair = request.baseline == request_.baseline && request.candidate == request_.candidate;
  request_ = std::move(request);
  QStringList corpora;
  for (const CorpusComparison& row : comparison.corpora) corpora << qs(row.corpus().name);
  setItems(corpus_, corpora, corpus_->currentText());
  corpus_->setVisible(corpora.size() > 1);
  // Another run that finishes must not cancel the explaining.
  if (!explaining_ || !samePair) showStored();
}

CompareRequest WhyPanel::requestForCorpus() const {
  CompareRequest request = request_;
  request.corpora = {chosenIn(corpus_)};
  return request;
}

void WhyPanel::showStored() {
  explaining_ = false;
  loading_.start(
      {},
      [study = session_.study(), request = requestForCorpus()](const Progress&) { return storedGain(*study, request); },
      [this](const ExplainedGain& gain) { showGain(gain); });
}

void WhyPanel::explain() {
  if (const std::string command = session_.unconfirmedCommand(request_.candidate); !command.empty()) {
    return askToRun(this, command, [this, command] {
      session_.confirmCommand(command);
      explain();
    });
  }
  constexpr int kFirstRound = 2;
  status_->setText(tr("Switching sentences off, one at a time…"));
  explainFirst(kFirstRound);
}

void WhyPanel::explainFirst(int sample) {
  explaining_ = true;
  explain_->hide();
  loading_.start(
      tr("Explaining the changes"),
      [explainer = session_.explainer(request_.candidate), request = requestForCorpus(),
       sample](const Progress& progress) { return explainer->explainGain(request, sample, progress); },
      [this, sample](const ExplainedGain& gain) {
        showGain(gain);
        if (!hasMoreToExplain(gain)) return;
        status_->setText(qformat("The first {} spans; more are on their way…", sample));
        // Not from within this request's own callback.
        QTimer::singleShot(0, this, [this, sample] { explainFirst(std::min(2 * sample, Explainer::kUsualSample)); });
      },

      [this](const QString& message) {
        explaining_ = false;
        explain_->show();
        status_->setText(message);
      });
}

void WhyPanel::showGain(const ExplainedGain& gain) {
  const bool wasAsked = std::exchange(explaining_, false);
  const bool isKnown = !gain.items.empty();
  exhibit_ = isKnown ? exhibitOf<"sources">(gain) : Exhibit();
  view_->setFigure(isKnown ? withClearestExamples(exhibit_.figure, gain) : Figure());
  export_->setVisible(isKnown);
  const Contents& contents = session_.contents();
  const std::vector<const RunRecord*> runs = contents.finishedRuns(chosenIn(corpus_), request_.candidate);
  const bool canRun =
      !runs.empty() && (runs.front()->hasModel || !contents.system(runs.front()->system).command().empty());
  explain_->setVisible((!isKnown || hasMoreToExplain(gain)) && !wasAsked && canRun);
  if (!isKnown && !canRun)
    return status_->setText(
        tr("The study has only this candidate's predictions. Load its model to see which sentences its changes come "
           "from."));
  if (isKnown) return status_->setText(tr("The sentences that the fixed and broken spans depend on"));
  status_->setText(wasAsked ? tr("The candidate fixes and breaks no span here.")
                            : tr("Find out which fixed and broken spans come from context, and from which sentences."));
}

}  // namespace tagscope::ui
