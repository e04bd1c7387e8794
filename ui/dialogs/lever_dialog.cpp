#include "base/cores.h"
#include "base/strings.h"
#include "report/lever_tables.h"
#include "ui/dialogs/dialogs.h"
#include "ui/dialogs/estimate_label.h"
#include "ui/dialogs/form_dialog.h"

namespace tagscope::ui {

namespace {

QString introductionTo(const Question& question) {
  switch (question.about) {
    case Lever::Context:
      return tr("This trains the same tagger on whole documents, and a control on shuffled sentences.");
    case Lever::Data:
      return tr(
          "This trains both taggers on a quarter and on half of train, and forecasts what twice the data would give.");
    default: return tr("This trains the sentence tagger on each encoder, and chooses the best on dev.");
  }
}

class LeverDialog : public FormDialog {
 public:
  LeverDialog(QWidget* parent, Session& session, const Question& question)
      : FormDialog(parent, qs(titleOf(question.about)), tr("Find out"), introductionTo(question)),
        session_(session),
        question_(question),
        estimate_(new EstimateLabel(session)) {
    if (question.about == Lever::Encoder) {
      encoders_ = makeLineEdit(tr("Encoders"), tr("A small, a usual and a large one"));
      encoders_->setToolTip(tr("Folders or names on the Hugging Face hub, with commas"));
      form()->addRow(tr("Encoders"), encoders_);
      connect(encoders_, &QLineEdit::textChanged, this, [this] { showEstimate(); });
    }
    estimate_->setProperty("role", "");
    estimate_->setMinimumHeight((encoders_ ? 8 : 3) * fontMetrics().lineSpacing());
    addBelow(estimate_);
    showEstimate();
  }

 protected:
  void submit() override {
    submitJob(session_, tr("Planning"), planner(),
              [this](const PlannedAnswer& answer) { session_.train(answer.runs); });
  }

 private:
  std::function<PlannedAnswer(const Progress&)> planner() const {
    Question question = question_;
    for (const QString& name : (encoders_ ? encoders_->text() : QString()).split(',')) {
      if (!name.trimmed().isEmpty()) question.encoders.push_back(name.trimmed().toStdString());
    }
    return [question, study = session_.study()](const Progress& progress) {
      return planAnswer(*study, question, availableCores(), progress);
    };
  }

  void showEstimate() {
    showError({});
    const auto describePlan = [plan = planner()](const Progress& progress) {
      const PlannedAnswer answer = plan(progress);
      return withSentences(answer.runs.empty() ? "There is nothing left to train." : join(answer.notes, " "),
                           answer.unavailable);
    };
    estimate_->estimate(describePlan, [this](const QString& message) { showError(message); });
  }

  Session& session_;
  Question question_;
  EstimateLabel* estimate_;
  QLineEdit* encoders_ = nullptr;
};

}  // namespace

void openLeverDialog(QWidget* parent, Session& session, const Question& question) {
  (new LeverDialog(parent, session, question))->open();
}

}  // namespace tagscope::ui
