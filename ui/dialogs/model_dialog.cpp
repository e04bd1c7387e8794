#include <QCheckBox>
#include <QSpinBox>

#include "analysis/statistics.h"
#include "base/cores.h"
#include "corpus/label_map.h"
#include "settings/options.h"
#include "study/compare/sizing.h"
#include "study/runs/sweeps.h"
#include "study/taggers/command_runs.h"
#include "ui/dialogs/dialogs.h"
#include "ui/dialogs/form_dialog.h"
#include "ui/text.h"
#include "ui/widgets/window_size_box.h"
#include "wording/sizes.h"

namespace tagscope::ui {
namespace {

class ModelDialog : public FormDialog {
 public:
  ModelDialog(QWidget* parent, Session& session, Selection& selection, const std::optional<RunRecord>& source)
      : FormDialog(
            parent, source ? tr("Run this model on a corpus") : tr("Load a model"), tr("Run model"),
            QString(source ? tr("The model")
                           : tr("A model that Tagscope saved, a token classifier, or a program of your own. It")) +
                tr(" tags the corpus's dev and test splits, with no training, and the result becomes a run.")),
        session_(session),
        selection_(selection),
        source_(source) {
    Contents suitable{session.contents().corpora};
    if (source) {
      std::erase_if(suitable.corpora, [&](const CorpusRecord& corpus) {
        return corpus.task != session.contents().corpus(source->corpus).task;
      });
      form()->addRow(tr("Model"),
                     rowOf({makeLabel(qformat("{} on {}", source->system, source->corpus)), 8, oneSeed_, Stretch()}));
      oneSeed_->setText(qformat("Only seed {}", source->seed));
      command_->setText(qs(session.contents().system(source->system).command()));
      if (!command_->text().isEmpty())
        form()->addRow(makeLabel(
            tr("This command is stored in the study. It will run with your rights, so read it first."), "muted", true));
    } else {
      model_ = makeModelCombo(tr("Model"), {"dslim/bert-base-NER"});
      form()->addRow(tr("Model"),
                     withBrowseButton(model_->lineEdit(), {tr("Model folder"), QFileDialog::Directory}, model_));
      connect(model_, &QComboBox::currentTextChanged, this, [this](const QString& name) {
        // An outside model has no window of its own, and the question is what one would bring.
        constexpr int kUsualWindow = 10;
        if (model_->findText(name) >= 0 && k_->value() == 0) k_->setValue(kUsualWindow);
        suggestName();
      });
    }
    form()->addRow(source ? tr("Command") : tr("Or a command"), command_);
    form()->setRowVisible(command_, !source || !command_->text().isEmpty());
    parallel_->setRange(1, GivenCommand::kMostCopies);
    parallel_->setAccessibleName(tr("Parallel"));
    parallel_->setSuffix(tr(" at a time"));
    form()->addRow(tr("Parallel"), asking_);
    connect(command_, &QLineEdit::textChanged, this, [this] {
      if (!source_ && k_->value() == 0) k_->setValue(1);  // A command has no window of its own.
      suggestName();
    });
    setItems(corpus_, corpusNames(suitable), qs(selection.corpus()));
    k_->setObjectName("k");
    k_->setAccessibleName(tr("Window size k"));
    k_->setMinimum(0);
    k_->setValue(0);
    k_->setSpecialValueText(tr("The model's own"));
    alsoAlone_->setChecked(true);
    form()->addRow(tr("Corpus"), rowOf({corpus_, 8, allowOverlap_}));
    form()->addRow(tr("Window size k"), rowOf({k_, 8, alsoAlone_}));
    form()->addRow(tr("More sizes"), moreSizes_);
    form()->addRow(tr("Window"), rowOf({window_, 8, inEightBits_}));
    form()->addRow(tr("Label map"), map_);
    form()->addRow(tr("System name"), name_);
    setMinimumWidth(640);
    connect(window_, &QComboBox::currentTextChanged, this, [this] { suggestName(); });
    connect(k_, &QSpinBox::valueChanged, this, [this] { suggestName(); });
    suggestName();
  }

 protected:
  void submit() override {
    const std::string model = model_ ? typedIn(model_->lineEdit()) : "";
    const GivenCommand command{.line = typedIn(command_), .parallel = parallel_->value()};
    if (!source_ && model.empty() && command.line.empty())
      throw InputError("Choose a folder, give a model's name on Hugging Face, or give a command.");
    std::optional<RunChoice> source;
    if (source_)
      source = {source_->corpus, source_->system, oneSeed_->isChecked() ? std::optional(source_->seed) : std::nullopt};
    const auto work = [given = chosenUses(), model, command, source, replace = replace_->isChecked(),
                       study = session_.study()](const Progress& progress) {
      std::string warning;
      std::vector<ModelUse> all = given;
      for (ModelUse& use : all) use.warn = [&](const std::string& text) { warning = "\nWarning: " + text; };
      std::string notes;
      const auto tell = [&](const std::string& text) { notes += "\n" + text; };
      const std::vector<RunRecord> runs = !command.line.empty()
                                              ? runCommand(*study, {command, all, replace, tell}, progress)
                                          : source ? applyModels(*study, *source, all, progress)
                                                   : loadModels(*study, {model}, all, progress);
      std::vector<std::string> scores;
      for (const ModelUse& use : all) {
        std::vector<double> seeds;
        for (const RunRecord& run : runs) {
          if (run.system == use.system) seeds.push_back(run.test.value_or(0));
        }
        scores.push_back(fmt::format("{} scores {:.2f}", use.system, mean(seeds)));
      }
      if (const WindowCosts costs = windowCosts(*study, study->contents(), all[0].corpus, all[0].system);
          all.size() > 2 && costs.sizes.size() > 1)
        tell(describe(costs));
      return qformat("{} on the test split of {}.{}{}", listed(scores), all[0].corpus, notes, warning);
    };
    submitJob(session_, qs("Running the model on " + chosenIn(corpus_)), work,
              [this, name = typedOrSuggested(name_), alone = aloneName()](const QString& message) {
                if (!alone.empty()) selection_.setSystems(alone, name);
                session_.refresh();
                Q_EMIT session_.announced(message);
                if (!alone.empty()) Q_EMIT session_.comparisonOffered();
              });
  }

 private:
  /// Of the same model on single sentences. Empty unless that is asked for too.
  std::string aloneName() const {
    if (!alsoAlone_->isEnabled() || !alsoAlone_->isChecked()) return {};
    return (typedIn(name_).empty() ? stem().toStdString() : withoutWindow(typedIn(name_), k_->value())) + " k=1";
  }

  /// One for each window size that the form asks for.
  std::vector<ModelUse> chosenUses() const {
    const std::string name = typedOrSuggested(name_), alone = aloneName();
    ModelUse wanted{chosenIn(corpus_), name, {}, {.threads = availableCores()}, LabelMap::checked(typedIn(map_))};
    wanted.allowOverlap = allowOverlap_->isChecked();
    if (inEightBits_->isEnabled() && inEightBits_->isChecked()) wanted.windows["precision"] = "int8";
    if (k_->value() > 0) wanted.windows.insert({{"k", windowSizeText(k_->value())}, {"window", chosenIn(window_)}});
    std::vector uses{wanted};
    // A command knows by itself whether its earlier run still holds.
    if (!alone.empty() &&
        (!typedIn(command_).empty() || session_.contents().finishedRuns(uses[0].corpus, alone).empty())) {
      uses.push_back(wanted);
      uses.back().system = alone;
      uses.back().windows["k"] = "1";
      uses.back().windows["window"] = "blocks";
    }
    if (moreSizes_->isEnabled() && !typedIn(moreSizes_).empty()) {
      wanted.system = withoutWindow(name, k_->value());
      wanted.windows["k"] += "," + typedIn(moreSizes_);
      const std::vector<ModelUse> sweep = sweepOf(wanted);
      std::copy_if(sweep.begin() + 1, sweep.end(), std::back_inserter(uses),
                   [&](const ModelUse& use) { return use.system != alone; });
    }
    return uses;
  }

  QString stem() const {
    return source_                      ? qformat("{} from {}", source_->system, source_->corpus)
           : !typedIn(command_).empty() ? "command"
                                        : QDir(model_->currentText().trimmed()).dirName();
  }

  void suggestName() {
    const std::string kind = window_->currentIndex() == 0 ? "" : " " + chosenIn(window_);
    name_->setPlaceholderText(stem() == "."      ? ""
                              : k_->value() == 0 ? stem()
                                                 : stem() + qformat(" k={}{}", windowSizeText(k_->value()), kind));
    window_->setEnabled(k_->value() > 0);
    alsoAlone_->setEnabled(k_->value() > 1);
    moreSizes_->setEnabled(k_->value() > 0);
    inEightBits_->setEnabled(typedIn(command_).empty());
    form()->setRowVisible(asking_, !typedIn(command_).empty());
    if (model_) model_->setEnabled(typedIn(command_).empty());
  }

  Session& session_;
  Selection& selection_;
  std::optional<RunRecord> source_;
  QCheckBox* oneSeed_ = source_ ? new QCheckBox : nullptr;
  QCheckBox* allowOverlap_ = new QCheckBox(tr("Allow overlap with its training text"));
  QComboBox* model_ = nullptr;
  QComboBox* corpus_ = makeCombo(tr("Corpus"));
  QSpinBox* k_ = new WindowSizeBox;
  QComboBox* window_ = makeCombo(tr("Window"), qsList(optionNamed("window").choices));
  QCheckBox* alsoAlone_ = new QCheckBox(tr("Run it at k = 1 too, and compare the two"));
  QCheckBox* inEightBits_ = new QCheckBox(tr("8-bit products, which are faster"));
  QLineEdit* command_ = makeLineEdit(tr("Command"), tr("A program that tags windows, such as: python tagger.py"));
  QLineEdit* moreSizes_ = makeLineEdit(tr("More sizes"), tr("For a sweep, such as 3,30,all or 128 words,256 words"));
  QSpinBox* parallel_ = new QSpinBox;
  QCheckBox* replace_ = new QCheckBox(tr("Ask anew, and replace its runs"));
  QWidget* asking_ = widgetOf(rowOf({parallel_, 8, replace_, Stretch()}));
  QLineEdit* map_ = makeLineEdit(tr("Label map"), tr("If its labels are others, such as PERSON=PER,DATE=O"));
  QLineEdit* name_ = makeLineEdit(tr("System name"));
};

}  // namespace

void openModelDialog(QWidget* parent, Session& session, Selection& selection, const std::optional<RunRecord>& source) {
  (new ModelDialog(parent, session, selection, source))->open();
}

}  // namespace tagscope::ui
