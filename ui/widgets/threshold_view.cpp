#include "ui/widgets/threshold_view.h"

#include "ui/charts/charts.h"
#include "ui/widgets/controls.h"

namespace tagscope::ui {

ThresholdView::ThresholdView(Session& session, std::function<void()> onLoaded)
    : session_(session),
      onLoaded_(std::move(onLoaded)),
      loading_(session),
      wanted_(new QDoubleSpinBox),
      answer_(makeLabel({}, "", true)),
      chart_(new FigureView) {
  wanted_->setAccessibleName(tr("Wanted precision"));
  wanted_->setDecimals(1);
  wanted_->setRange(10, 100);
  wanted_->setValue(95);
  chart_->setAccessibleName(tr("Precision against recall"));
  answer_->setObjectName("Threshold");
  answer_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  QBoxLayout* layout = columnOf({rowOf({tr("Wanted precision"), wanted_, Stretch()}), answer_, chart_});
  layout->setStretchFactor(chart_, 1);
  setLayout(layout);
  connect(wanted_, &QDoubleSpinBox::valueChanged, this, [this] { load(); });
}

void ThresholdView::showRun(const RunRecord& run) {
  run_ = run;
  load();
}

void ThresholdView::load() {
  const auto work = [run = run_, wanted = wanted_->value(), study = session_.study()](const Progress&) {
    return std::pair(exhibitOf<"precision-recall">(thresholdsOf(*study, run)),
                     thresholdsOf(*study, run, wanted).figures.choices);
  };
  loading_.start({}, work, [this](std::pair<Exhibit, std::vector<ThresholdChoice>> result) {
    exhibit_ = std::move(result.first);
    chart_->setFigure(exhibit_.figure, false);
    wanted_->setEnabled(!result.second.empty());
    answer_->setText(result.second.empty() ? QString() : qs(describe(result.second.front())));
    onLoaded_();
  });
}

}  // namespace tagscope::ui
