#include <QDir>
#include <QFileDialog>
#include <QLineEdit>
#include <QSpinBox>
#include <optional>

#include "study/models.h"
#include "ui/dialogs/dialogs.h"
#include "ui/dialogs/form_dialog.h"

namespace tagscope::ui {
namespace {

class ModelDialog : public FormDialog {
 public:
  ModelDialog(QWidget* parent, Session& session, const Selection& selection, const std::optional<RunRecord>& source)
      : FormDialog(parent, source ? "Run this model on a corpus" : "Load a model", "Run model",
                   "The model tags the corpus's dev and test splits, with no training, and the result becomes a run."),
        session_(session),
        source_(source) {
    Contents suitable{session.contents().corpora};
    if (source) {
      std::erase_if(suitable.corpora, [&](const CorpusRecord& corpus) {
        return corpus.task != session.contents().corpus(source->corpus).task;
      });
      form()->addRow("Model", makeLabel(qformat("{} on {}, seed {}", source->system, source->corpus, source->seed)));
      name_->setPlaceholderText(qformat("{} from {}", source->system, source->corpus));
    } else {
      folder_ = makeLineEdit("Folder", "A folder that Tagscope saved a model in");
      form()->addRow("Folder", withBrowseButton(folder_, {"Model folder", QFileDialog::Directory}));
      connect(folder_, &QLineEdit::textChanged, this,
              [this](const QString& folder) { name_->setPlaceholderText(QDir(folder).dirName()); });
    }
    setItems(corpus_, corpusNames(suitable), qs(selection.corpus()));
    k_->setRange(0, 1000);
    k_->setSpecialValueText("The model's own");
    form()->addRow("Corpus", corpus_);
    form()->addRow("Window size k", k_);
    form()->addRow("System name", name_);
  }

 protected:
  void submit() override {
    const std::string folder = folder_ ? typedIn(folder_) : "";
    if (!source_ && folder.empty()) throw InputError("Choose the model's folder.");
    const ModelUse use{chosenIn(corpus_), typedOrSuggested(name_), k_->value()};
    const auto work = [use, folder, source = source_, study = session_.study()](const Progress& progress) {
      return source ? applyModel(*study, *source, use, progress) : loadModel(*study, folder, use, progress);
    };
    submitJob(session_, qs("Running the model on " + use.corpus), work, [this](const RunRecord& run) {
      session_.refresh();
      Q_EMIT session_.announced(
          qformat("{} scores {:.2f} on the test split of {}.", run.system, run.test.value_or(0), run.corpus));
    });
  }

 private:
  Session& session_;
  std::optional<RunRecord> source_;
  QLineEdit* folder_ = nullptr;
  QComboBox* corpus_ = makeCombo("Corpus");
  QSpinBox* k_ = new QSpinBox;
  QLineEdit* name_ = makeLineEdit("System name");
};

}  // namespace

void openModelDialog(QWidget* parent, Session& session, const Selection& selection,
                     const std::optional<RunRecord>& source) {
  (new ModelDialog(parent, session, selection, source))->open();
}

}  // namespace tagscope::ui
