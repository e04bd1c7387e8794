#include <QDir>
#include <QFileDialog>
#include <QFileInfo>
#include <QListWidget>
#include <QPushButton>
#include <QTimer>

#include "corpus/io/predictions.h"
#include "corpus/label_map.h"
#include "study/runs/importing.h"
#include "ui/charts/figure_view.h"
#include "ui/charts/tagged_text.h"
#include "ui/dialogs/dialogs.h"
#include "ui/dialogs/form_dialog.h"
#include "ui/dialogs/reading_fields.h"
#include "ui/text.h"

namespace tagscope::ui {
namespace {

struct ImportPreview {
  Figure figure;
  std::string proposedMap;
};

/// Of the first file.
ImportPreview previewImport(const Study& study, ImportRequest request, const Progress& progress) {
  constexpr int kSentences = 8;
  const std::shared_ptr<const Corpus> corpus = study.corpus(study.contents().corpus(request.corpus));
  const Split& test = corpus->test;
  request.options.task = corpus->task;
  ReadReport report;
  const Tagging predicted = readPredictions(request.files.front(), test, request.options, report, progress).tagging;
  TaggedText content{{corpus, &test.text},
                     corpus->task,
                     {0, std::min(kSentences, test.text.sentenceCount())},
                     Vocabulary(corpus->labels())};
  content.lanes = {{"gold", test.gold.spansIn(content.labels)}, {"predicted", predicted.spansIn(content.labels)}};
  const std::string heading = fmt::format("{} {} on the test split", describe(corpus->task).score,
                                          decimal(score(test.gold, predicted).overall.f1(), 2));
  return {underReport(taggedText(std::move(content)), heading, report), proposedLabelMap(test.gold, predicted)};
}

class ImportDialog : public FormDialog {
 public:
  ImportDialog(QWidget* parent, Session& session, const Selection& selection)
      : FormDialog(
            parent, tr("Import predictions"), tr("Import"),
            tr("Another system's tags for a corpus's test split, in any corpus format, such as a token and its tag "
               "on each line. "
               "Each file is one seed.")),
        session_(session),
        reading_(session) {
    setItems(corpus_, corpusNames(session.contents()), qs(selection.corpus()));
    files_->setAccessibleName(tr("Files"));
    files_->setFixedHeight(72);
    form()->addRow(tr("Corpus"), corpus_);
    form()->addRow(tr("Files"), withFileButtons(files_, tr("Predictions")));
    form()->addRow(tr("System name"), rowOf({name_, 8, tr("If it has runs here"), ifPresent_}));
    QFormLayout* sweep = makeForm();
    sweep->addRow(tr("Window size k"), k_);
    sweep->addRow(tr("Dev files"), rowOf({devFiles_, makeButton(tr("Browse…"), [this] {
                                            askForFiles(this, {tr("Predictions for dev"), QFileDialog::ExistingFiles},
                                                        [this](const QStringList& files) {
                                                          devFiles_->setText(files.join(QDir::listSeparator()));
                                                        });
                                          })}));
    addBelow(folded(tr("Make it part of a sweep over k"), widgetOf(sweep)));
    form()->addRow(tr("Label map"), rowOf({map_, propose_}));
    addBelow(folded(tr("More about reading"), fields_));
    addBelow(fields_->bar());
    preview_->setObjectName("Preview of the file");
    preview_->setMinimumHeight(190);
    addBelow(preview_, 1);
    setMinimumWidth(820);

    delay_.setSingleShot(true);
    connect(&delay_, &QTimer::timeout, this, &ImportDialog::read);
    connect(corpus_, &QComboBox::currentTextChanged, this, &ImportDialog::readSoon);
    connect(map_, &QLineEdit::textChanged, this, &ImportDialog::readSoon);
    connect(files_->model(), &QAbstractItemModel::rowsInserted, this, &ImportDialog::readSoon);
    read();
  }

 protected:
  void submit() override {
    const ImportRequest request = typedRequest();
    if (request.files.empty()) throw InputError("Choose at least one file of predictions.");
    const auto work = [request, study = session_.study()](const Progress& progress) {
      ReadReport report;
      const auto runs = std::ssize(importPredictions(*study, request, report, progress));
      std::string message = fmt::format("Imported {} of {}.", counted(runs, "run"), request.system);
      for (const std::string& warning : report.warnings) message += "\nWarning: " + warning;
      return std::pair(qs(message), !report.warnings.empty());
    };
    submitJob(session_, tr("Importing"), work, [this](const auto& result) {
      session_.refresh();
      Q_EMIT(session_.*(result.second ? &Session::warned : &Session::announced))(result.first);
    });
  }

 private:
  ImportRequest typedRequest() const {
    ImportRequest request{.corpus = chosenIn(corpus_),
                          .system = typedOrSuggested(name_),
                          .options = fields_->options(Task::Ner),
                          .ifPresent = static_cast<ImportRequest::IfPresent>(ifPresent_->currentIndex())};
    request.options.labelMap = LabelMap::checked(typedIn(map_));
    request.files = pathsIn(files_);
    request.k = typedIn(k_);
    for (const QString& file : devFiles_->text().split(QDir::listSeparator(), Qt::SkipEmptyParts))
      request.devFiles.push_back(pathOf(file));
    return request;
  }

  void readSoon() { delay_.start(200); }

  void read() {
    showError({});
    propose_->setEnabled(false);
    preview_->setFigure(
        explanation({}, files_->count() > 0 ? tr("Reading…") : tr("Choose a file. How it was read will show here.")));
    ImportRequest request;
    if (!showingErrors([&] { request = typedRequest(); }) || request.files.empty()) return reading_.cancel();
    name_->setPlaceholderText(QFileInfo(files_->item(0)->text()).baseName());
    if (const CorpusRecord* corpus = session_.contents().findCorpus(request.corpus)) {
      request.options.task = corpus->task;
      fields_->showLayout([request, record = *corpus, study = session_.study()](const Progress& progress) {
        const std::shared_ptr<const Corpus> loaded = study->corpus(record);
        const KnownDocuments known(loaded->test.text, record.task);
        return proposeLayout(request.files.front(),
                             {request.options, Purpose::Predicted, Vocabulary(record.labels), &known}, progress);
      });
    }
    reading_.start(
        tr("Reading the predictions"),
        [request, study = session_.study()](const Progress& progress) {
          return previewImport(*study, request, progress);
        },
        [this](const ImportPreview& preview) {
          preview_->setFigure(preview.figure);
          proposedMap_ = qs(preview.proposedMap);
          propose_->setEnabled(!proposedMap_.isEmpty());
        },
        [this](const QString& message) {
          preview_->setFigure({});
          showError(message);
        });
  }

  Session& session_;
  LatestRequest reading_;
  QTimer delay_;
  QString proposedMap_;
  QLineEdit* k_ = makeLineEdit(tr("Window size"), tr("The sentences that the system read together, or all"));
  QLineEdit* devFiles_ = makeLineEdit(tr("Dev files"), tr("One for each file above; the best k is chosen by them"));
  QLineEdit* map_ = makeLineEdit(tr("Label map"), tr("If its labels are others, such as PERSON=PER,DATE=O"));
  QPushButton* propose_ = makeButton(tr("Use the proposed map"), [this] {
    map_->setText(map_->text().trimmed().isEmpty() ? proposedMap_ : map_->text() + "," + proposedMap_);
  });
  FigureView* preview_ = new FigureView;
  QComboBox* corpus_ = makeCombo(tr("Corpus"));
  QListWidget* files_ = new QListWidget;
  ReadingFields* fields_ = new ReadingFields(session_, [this] { readSoon(); });
  QLineEdit* name_ = makeLineEdit(tr("System name"));
  QComboBox* ifPresent_ =
      makeCombo(tr("If present"), {tr("Stop"), tr("Add these as further seeds"), tr("Replace them")});
};

}  // namespace

void openImportDialog(QWidget* parent, Session& session, const Selection& selection) {
  (new ImportDialog(parent, session, selection))->open();
}

}  // namespace tagscope::ui
