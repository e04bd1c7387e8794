#include <QCheckBox>
#include <QComboBox>

#include "base/cores.h"
#include "study/taggers/asking.h"
#include "ui/dialogs/dialogs.h"
#include "ui/dialogs/estimate_label.h"
#include "ui/dialogs/form_dialog.h"

namespace tagscope::ui {
namespace {

class AskDialog : public FormDialog {
 public:
  AskDialog(QWidget* parent, Session& session, Selection& selection)
      : FormDialog(parent, tr("Does context help here?"), tr("Find out"),
                   qformat("This trains three taggers on {}, with three seeds each: one reads sentences, one reads "
                           "whole documents, and a control reads shuffled sentences.",
                           selection.corpus())),
        session_(session),
        selection_(selection),
        corpus_(selection.corpus()),
        estimate_(new EstimateLabel(session)) {
    encoder_->lineEdit()->setPlaceholderText(tr("The one for this corpus's language"));
    form()->addRow(tr("Encoder"),
                   withBrowseButton(encoder_->lineEdit(), {tr("Encoder"), QFileDialog::Directory}, encoder_));
    form()->addRow("", fromScratch_);
    fromScratch_->setToolTip(tr("A weaker tagger that needs no download"));
    estimate_->setProperty("role", "");
    estimate_->setMinimumHeight(4 * fontMetrics().lineSpacing());
    addBelow(estimate_);

    connect(encoder_, &QComboBox::currentTextChanged, this, [this] { showEstimate(); });
    connect(fromScratch_, &QCheckBox::toggled, this, [this] { showEstimate(); });
    showEstimate();
  }

 protected:
  void submit() override {
    submitJob(session_, tr("Planning"), planner(), [this](const PlannedAnswer& answer) {
      session_.train(answer.runs);
      selection_.setSystems(answer.baseline, answer.candidate);
      Q_EMIT session_.comparisonOffered();
    });
  }

 private:
  std::function<PlannedAnswer(const Progress&)> planner() const {
    const bool fromScratch = fromScratch_->isChecked();
    const Question question{corpus_, fromScratch ? "" : typedIn(encoder_->lineEdit()), fromScratch};
    return [question, study = session_.study()](const Progress& progress) {
      return planAnswer(*study, question, availableCores(), progress);
    };
  }

  void showEstimate() {
    encoder_->setEnabled(!fromScratch_->isChecked());
    showError({});
    estimate_->estimate([plan = planner()](const Progress& progress) { return join(plan(progress).notes, " "); },
                        [this](const QString& message) { showError(message); });
  }

  Session& session_;
  Selection& selection_;
  std::string corpus_;
  EstimateLabel* estimate_;
  QComboBox* encoder_ = makeModelCombo(
      tr("Encoder"), {"", "FacebookAI/roberta-base", "FacebookAI/xlm-roberta-base", "google-bert/bert-base-chinese"});
  QCheckBox* fromScratch_ = new QCheckBox(tr("From scratch"));
};

}  // namespace

void openAskDialog(QWidget* parent, Session& session, Selection& selection) {
  (new AskDialog(parent, session, selection))->open();
}

}  // namespace tagscope::ui
