#include "ui/widgets/lever_bar.h"

#include <QRegularExpression>

#include "base/cores.h"
#include "base/strings.h"
#include "study/taggers/tagging.h"
#include "ui/text.h"
#include "ui/widgets/controls.h"

namespace tagscope::ui {

namespace {

QString measureText(std::size_t lever) {
  return tr(std::array{"Measure context", "Measure more data", "Try other encoders"}[lever]);
}

}  // namespace

LeverBar::LeverBar(Session& session, Ask ask)
    : session_(session),
      ask_(std::move(ask)),
      timing_(session),
      finding_(makeLabel({}, "lead", true)),
      best_(makeLabel({}, "muted")),
      allData_(new QCheckBox(tr("Learn from dev and test too"))),
      save_(makeButton(
          tr("Save the best model…"),
          [this] {
            askToSaveModel(this, session_, session_.contents().chosenRun(levers_.corpus, levers_.best),
                           !allData_->isHidden() && allData_->isChecked());
          },
          "primary")) {
  finding_->setObjectName("Levers");
  for (std::size_t i = 0; i < kLevers.size(); ++i) {
    measure_[i] = makeButton(measureText(i) + "…", [this, i] { ask_(questionAbout(kLevers[i])); });
    measure_[i]->setObjectName(measureText(i));
  }
  best_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  best_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  QBoxLayout* buttons = rowOf({measure_[0], measure_[1], measure_[2], best_, allData_, save_});
  buttons->setStretchFactor(best_, 1);
  setLayout(columnOf({finding_, buttons, 4}));
  setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
  connect(&session, &Session::jobsChanged, this, [this] { enableButtons(); });
  setLevers({});
}

void LeverBar::setLevers(Levers levers) {
  levers_ = std::move(levers);
  const Contents& contents = session_.contents();
  const std::vector<const RunRecord*> best = contents.finishedRuns(levers_.corpus, levers_.best);
  const bool canSave = !best.empty() && best.front()->hasModel;
  finding_->setText(levers_.taggers ? typesetGains(qs(levers_.finding())) : QString());
  for (std::size_t i = 0; i < kLevers.size(); ++i) {
    measure_[i]->setText(measureText(i) + "…");
    measure_[i]->setVisible(levers_.taggers && (!levers_.gains[i] || kLevers[i] == Lever::Encoder));
  }
  best_->setText(canSave ? qformat("Best on dev: {}", levers_.best) : QString());
  allData_->setVisible(canSave && contents.corpus(levers_.corpus).folds == 0);
  save_->setVisible(canSave);
  enableButtons();
  addTimes();
}

void LeverBar::showEvent(QShowEvent* event) {
  QWidget::showEvent(event);
  addTimes();
}

void LeverBar::enableButtons() {
  const Contents& contents = session_.contents();
  for (QPushButton* button : measure_) button->setEnabled(session_.plannedRuns().empty());
  save_->setEnabled(!contents.finishedRuns(levers_.corpus, levers_.best).empty());
}

void LeverBar::addTimes() {
  timing_.cancel();
  if (!isVisible() || !levers_.taggers || !session_.plannedRuns().empty()) return;
  std::vector<Question> open;
  for (const Lever lever : kLevers) {
    if (!levers_.of(lever)) open.push_back(questionAbout(lever));
  }
  const auto work = [open, study = session_.study()](const Progress& progress) {
    std::array<double, kLevers.size()> seconds{};
    for (const Question& question : open) {
      double& own = seconds[static_cast<std::size_t>(question.about)];
      try {
        own = planAnswer(*study, question, availableCores(), progress).seconds;
      } catch (const InputError&) {
        own = 0;  // Its dialog says why.
      }
    }
    return seconds;
  };
  timing_.start({}, work, [this](const std::array<double, kLevers.size()>& seconds) {
    for (std::size_t i = 0; i < seconds.size(); ++i) {
      if (seconds[i] > 0) measure_[i]->setText(measureText(i) + qformat(" ({})…", roughDuration(seconds[i])));
    }
  });
}

void askToSaveModel(QWidget* parent, Session& session, const RunRecord& run, bool allData) {
  const QString suggestion =
      qformat("{}-{}-{}", run.corpus, run.system, run.seed).replace(QRegularExpression("[^\\w-]+"), "-");
  askForFiles(parent, {tr("Name a new folder for the model"), QFileDialog::AnyFile, {}, suggestion},
              [&session, run, allData](const QStringList& folder) {
                const auto note = std::make_shared<std::string>();
                session.change(
                    tr("Saving the model"),
                    [=](Study& study, const Progress& progress) {
                      *note = saveModel(study, run, pathOf(folder.front()), {allData}, progress);
                    },
                    [&session, folder, note] {
                      Q_EMIT session.announced(
                          qformat("Saved the model in {}. {}", folder.front().toStdString(), *note).trimmed());
                    });
              });
}

}  // namespace tagscope::ui
