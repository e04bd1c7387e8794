#include <QCheckBox>
#include <QFormLayout>
#include <QListWidget>
#include <QTimer>

#include "corpus/label_map.h"
#include "study/runs/extending.h"
#include "ui/charts/figure_view.h"
#include "ui/charts/tagged_text.h"
#include "ui/dialogs/dialogs.h"
#include "ui/dialogs/form_dialog.h"
#include "ui/dialogs/reading_fields.h"

namespace tagscope::ui {

namespace {

Figure previewExtension(const Study& study, const ExtensionRequest& request, const Progress& progress) {
  constexpr int kSentences = 8;
  Extension extension = readExtension(study, request, progress);
  const auto corpus = std::make_shared<const Corpus>(
      Corpus{.task = study.contents().corpus(request.corpus).task, .train = std::move(extension.added)});
  const Text& text = corpus->train.text;
  return underReport(taggedSplit(corpus, corpus->train, {0, std::min(kSentences, text.sentenceCount())}),
                     fmt::format("{} with {}", counted(text.documentCount(), "new document"),
                                 counted(text.tokenCount(), describe(corpus->task).token)),
                     extension.report);
}

class ExtendDialog : public FormDialog {
 public:
  ExtendDialog(QWidget* parent, Session& session, const std::string& corpus, const QStringList& files)
      : FormDialog(parent, qformat("Add documents to {}", corpus), tr("Add documents"),
                   session.contents().corpus(corpus).folds > 0
                       ? tr("Every fold's model will learn from them. The folds stay as they are, so new runs can be "
                            "compared with the earlier ones.")
                       : tr("They join the train split. Dev and test stay as they are, so new runs can be compared "
                            "with the earlier ones.")),
        session_(session),
        corpus_(corpus),
        reading_(session) {
    files_->setAccessibleName(tr("Files"));
    files_->setFixedHeight(72);
    files_->addItems(files);
    form()->addRow(tr("Files"), withFileButtons(files_, tr("New documents")));
    form()->addRow(tr("Label map"), map_);
    skipKnown_->setToolTip(tr("Leave out the documents of dev and test, which are refused otherwise"));
    newLabel_->setToolTip(tr("Allow labels that the corpus lacks"));
    allowOverlap_->setToolTip(tr("Go on even if text of dev or test is among them"));
    form()->addRow("", rowOf({skipKnown_, 8, newLabel_, 8, allowOverlap_, Stretch()}));
    addBelow(folded(tr("More about reading"), fields_));
    addBelow(fields_->bar());
    preview_->setObjectName("Preview of the file");
    preview_->setMinimumHeight(210);
    addBelow(preview_, 1);
    setMinimumWidth(820);

    delay_.setSingleShot(true);
    connect(&delay_, &QTimer::timeout, this, &ExtendDialog::read);
    connect(map_, &QLineEdit::textChanged, this, &ExtendDialog::readSoon);
    for (const QCheckBox* box : {skipKnown_, newLabel_, allowOverlap_})
      connect(box, &QCheckBox::toggled, this, &ExtendDialog::readSoon);
    connect(files_->model(), &QAbstractItemModel::rowsInserted, this, &ExtendDialog::readSoon);
    read();
  }

 protected:
  void submit() override {
    const auto work = [request = typedRequest(), study = session_.study()](const Progress& progress) {
      return extendCorpus(*study, request, progress).added.text.documentCount();
    };
    submitJob(session_, tr("Adding the documents"), work, [this](int documents) {
      session_.refresh();
      Q_EMIT session_.announced(qformat("Added {} to {}.", counted(documents, "document"), corpus_));
    });
  }

 private:
  ExtensionRequest typedRequest() const {
    ExtensionRequest request{.corpus = corpus_,
                             .files = pathsIn(files_),
                             .options = fields_->options(task_),
                             .allowsNewLabels = newLabel_->isChecked(),
                             .skipsKnown = skipKnown_->isChecked(),
                             .allowOverlap = allowOverlap_->isChecked()};
    request.options.labelMap = LabelMap::checked(typedIn(map_));
    return request;
  }

  void readSoon() { delay_.start(200); }

  void read() {
    showError({});
    preview_->setFigure(explanation(
        {}, files_->count() > 0 ? tr("Reading…") : tr("Choose files or a folder. How they were read will show here.")));
    ExtensionRequest request;
    if (!showingErrors([&] { request = typedRequest(); }) || request.files.empty()) return reading_.cancel();
    fields_->showLayoutOf(request.files.front(), {request.options});
    reading_.start(
        tr("Reading the documents"),
        [request, study = session_.study()](const Progress& progress) {
          return previewExtension(*study, request, progress);
        },
        [this](const Figure& preview) { preview_->setFigure(preview); },
        [this](const QString& message) {
          preview_->setFigure({});
          showError(message);
        });
  }

  Session& session_;
  std::string corpus_;
  Task task_ = session_.contents().corpus(corpus_).task;
  LatestRequest reading_;
  QTimer delay_;
  QListWidget* files_ = new QListWidget;
  QLineEdit* map_ = makeLineEdit(tr("Label map"), tr("If their labels are others, such as PERSON=PER,DATE=O"));
  QCheckBox* skipKnown_ = new QCheckBox(tr("Skip known"));
  QCheckBox* newLabel_ = new QCheckBox(tr("New label"));
  QCheckBox* allowOverlap_ = new QCheckBox(tr("Allow overlap"));
  ReadingFields* fields_ = new ReadingFields(session_, [this] { readSoon(); });
  FigureView* preview_ = new FigureView;
};

}  // namespace

void openExtendDialog(QWidget* parent, Session& session, const std::string& corpus, const QStringList& files) {
  (new ExtendDialog(parent, session, corpus, files))->open();
}

}  // namespace tagscope::ui
