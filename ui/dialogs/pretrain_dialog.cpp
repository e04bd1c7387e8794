#include <QCheckBox>
#include <QDir>
#include <QSpinBox>

#include "base/cores.h"
#include "study/taggers/applying.h"
#include "ui/dialogs/dialogs.h"
#include "ui/dialogs/form_dialog.h"
#include "ui/text.h"

namespace tagscope::ui {
namespace {

class PretrainDialog : public FormDialog {
 public:
  PretrainDialog(QWidget* parent, Session& session)
      : FormDialog(
            parent, tr("Pretrain language models"), tr("Pretrain"),
            tr("The tagger flair reads words through two character language models. Train them here on plain text "
               "or corpus files. If you cancel, the same form goes on where it stopped.")),
        session_(session) {
    const auto browse = [this] {
      askForFiles(this, {tr("Text to learn from"), QFileDialog::ExistingFiles},
                  [this](const QStringList& files) { files_->setText(files.join(QDir::listSeparator())); });
    };
    form()->addRow(tr("Text files"), rowOf({files_, makeButton(tr("Browse…"), browse)}));
    form()->addRow(tr("Folder"), withBrowseButton(folder_, {tr("A folder for the models"), QFileDialog::Directory}));
    const auto addNumber = [this](const QString& label, QSpinBox* box, int most, int value) {
      box->setAccessibleName(label);
      box->setRange(1, most);
      box->setValue(value);
      form()->addRow(label, box);
    };
    addNumber(tr("Units"), units_, 4096, LanguageModelSettings().units);
    addNumber(tr("Epochs"), epochs_, 10'000, LanguageModelSettings().epochs);
    form()->addRow("", byCharacter_);
  }

 protected:
  void submit() override {
    PretrainingRequest request{.options = {byCharacter_->isChecked() ? Task::Cws : Task::Ner},
                               .settings = {units_->value(), epochs_->value()},
                               .folder = typedIn(folder_),
                               .execution = {.threads = availableCores()}};
    for (const QString& file : files_->text().split(QDir::listSeparator(), Qt::SkipEmptyParts))
      request.files.push_back(pathOf(file));
    if (request.files.empty() || request.folder.empty())
      throw InputError("Choose at least one text file, and a folder for the models.");
    submitJob(
        session_, tr("Pretraining"), [request](const Progress& progress) { return pretrain(request, {}, progress); },
        [this, folder = request.folder.string()](const std::vector<LanguageEpoch>& curve) {
          Q_EMIT session_.announced(qformat("Wrote {}, with a perplexity of {:.3f}.", folder,
                                            std::ranges::min(curve, {}, &LanguageEpoch::perplexity).perplexity));
        });
  }

 private:
  Session& session_;
  QLineEdit* files_ = makeLineEdit(tr("Text files"));
  QLineEdit* folder_ = makeLineEdit(tr("Folder"), tr("Give it to Train as the language model"));
  QSpinBox* units_ = new QSpinBox;
  QSpinBox* epochs_ = new QSpinBox;
  QCheckBox* byCharacter_ = new QCheckBox(tr("It is for Chinese word segmentation"));
};

}  // namespace

void openPretrainDialog(QWidget* parent, Session& session) { (new PretrainDialog(parent, session))->open(); }

}  // namespace tagscope::ui
