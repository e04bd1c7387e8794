#include <QCheckBox>
#include <QComboBox>
#include <QDir>
#include <QFileDialog>
#include <QFileInfo>
#include <QLineEdit>
#include <QTimer>
#include <algorithm>
#include <array>

#include "corpus/folds.h"
#include "corpus/io/split_files.h"
#include "corpus/label_map.h"
#include "study/runs/editing.h"
#include "study/runs/importing.h"
#include "ui/charts/figure_view.h"
#include "ui/charts/tagged_text.h"
#include "ui/dialogs/dialogs.h"
#include "ui/dialogs/form_dialog.h"
#include "ui/dialogs/reading_fields.h"
#include "ui/text.h"

namespace tagscope::ui {
namespace {

using ReadCorpora = std::shared_ptr<const std::vector<ReadCorpus>>;

/// Of the first, if there are several.
Figure previewOf(const ReadCorpora& all, std::vector<std::string> warnings) {
  constexpr int kSentences = 8;
  const ReadCorpus& read = all->front();
  const Corpus& corpus = read.corpus;
  const Split& shown = corpus.train.empty() ? corpus.test : corpus.train;
  std::vector<std::string> sizes;
  for (const SplitName name : kSplitNames) {
    const SplitSize size = SplitSize::of(corpus.split(name));
    if (size.tokens > 0)
      sizes.push_back(fmt::format("{}: {} in {}", corpus.test.text.foldCount() > 0 ? "five folds" : nameOf(name),
                                  counted(size.tokens, "token"), counted(size.documents, "document")));
  }
  std::vector<std::string> notes = read.report.notes;
  if (!corpus.labels().empty()) notes.push_back("Labels: " + join(corpus.labels(), " "));

  if (all->size() > 1) {
    std::vector<std::string> names;
    for (const ReadCorpus& each : *all) names.push_back(each.corpus.name);
    notes.insert(notes.begin(), fmt::format("This is the first of {} corpora: {}.", all->size(), listed(names)));
  }
  Figure text = taggedSplit(std::shared_ptr<const Corpus>(all, &corpus), shown,
                            {0, std::min(kSentences, shown.text.sentenceCount())});
  warnings.insert(warnings.end(), read.report.warnings.begin(), read.report.warnings.end());
  return underReport(std::move(text), join(sizes, " · "), {notes, warnings});
}

class CorpusDialog : public FormDialog {
 public:
  CorpusDialog(QWidget* parent, Session& session, Selection& selection, const QStringList& files,
               std::function<void()> then)
      : FormDialog(parent, tr("Add a corpus"), tr("Add corpus")),
        session_(session),
        selection_(selection),
        then_(std::move(then)),
        reading_(session) {
    for (const Task task : kTasks) task_->addItem(qs(describe(task).title));
    for (std::size_t i = 0; i < files_.size(); ++i) {
      const QString split = qs(capitalised(nameOf(kSplitNames[i])));
      files_[i] = makeLineEdit(split, tr("Columns, JSON, CSV, Parquet, brat, PubTator, WebAnno and more"));
      QLayout* row = withBrowseButton(files_[i], {split + " file"});
      row->addWidget(makeButton(tr("Folder…"), [this, split, edit = files_[i]] {
        askForFiles(this, {tr("A folder of ") + split.toLower() + " files", QFileDialog::Directory},
                    [edit](const QStringList& folder) { edit->setText(folder.front()); });
      }));
      form()->addRow(split, row);
      connect(files_[i], &QLineEdit::textChanged, this, &CorpusDialog::readSoon);
    }
    connect(files_[0], &QLineEdit::textChanged, this, &CorpusDialog::findOtherSplits);
    form()->addRow(tr("Name"), rowOf({name_, 8, tr("Task"), task_, 8, folds_}));
    folds_->setToolTip(
        tr("Test every document once, with five models a run. It finds smaller gains than one test split."));
    connect(folds_, &QCheckBox::clicked, this, [this] { foldsAreChosen_ = true; });
    connect(folds_, &QCheckBox::toggled, this, &CorpusDialog::readSoon);
    addStudyRow(session);
    QFormLayout* grouping = makeForm();
    grouping->addRow(tr("Label map"), map_);
    grouping->addRow(tr("Attribute from ids"), idAttribute_);
    grouping->addRow(tr("Attribute columns"), attributeColumns_);
    grouping->addRow(tr("Split by"), splitBy_);
    grouping->addRow("", allowOverlap_);
    connect(allowOverlap_, &QCheckBox::toggled, this, &CorpusDialog::readSoon);
    addBelow(folded(tr("More about reading"), widgetOf(columnOf({fields_, grouping}))));
    addBelow(fields_->bar());
    preview_->setObjectName("Preview of the file");
    preview_->setMinimumHeight(210);
    addBelow(preview_, 1);
    setMinimumWidth(820);

    delay_.setSingleShot(true);
    connect(&delay_, &QTimer::timeout, this, &CorpusDialog::read);
    connect(task_, &QComboBox::currentTextChanged, this, &CorpusDialog::readSoon);
    for (QLineEdit* edit : {map_, idAttribute_, attributeColumns_, splitBy_})
      connect(edit, &QLineEdit::textChanged, this, &CorpusDialog::readSoon);
    connect(name_, &QLineEdit::textChanged, this, &CorpusDialog::suggestNames);
    takeFiles(files);
    read();
  }

 protected:
  void submit() override {
    const CorpusSource wanted = source();
    if (!wanted.train.empty() || !wanted.test.empty()) checkName("corpus", wanted.name);
    const auto work = [wanted, open = studyOpener(session_)](const Progress& progress) {
      const std::optional<ScoredCorpus> scored = readScoredCorpus(wanted);
      const std::vector<ReadCorpus> corpora = scored ? std::vector<ReadCorpus>() : readCorpora(wanted, progress);
      progress.report(0, tr("Writing the study").toStdString());
      const std::shared_ptr<Study> study = open();
      if (scored) addScoredCorpus(*study, *scored);
      addCorpora(*study, corpora);
      return std::pair(study, study->contents());
    };
    submitJob(session_, qs("Adding " + wanted.name), work, [this](const auto& result) {
      session_.adopt(result.first, result.second);
      selection_.setCorpus(result.second.corpora.back().name);
      then_();
    });
  }

 private:
  void showFiles(const CorpusSource& source) {
    for (std::size_t i = 0; i < files_.size(); ++i) {
      if (const QString file = qs(source.fileOf(kSplitNames[i]).string()); file != files_[i]->text().trimmed())
        files_[i]->setText(file);
    }
  }

  void takeFiles(const QStringList& files) {
    const QSignalBlocker given(files_[0]);
    CorpusSource source;
    try {
      passedOver_ = sortIntoSplits(mapped<std::filesystem::path>(files, pathOf), source);
    } catch (const InputError& error) {
      passedOver_ = {std::string("Not all files were taken: ") + error.what()};
    }
    showFiles(source);
    if ((source.train.empty() ? source.test : source.train).filename().string().find(".conllu") != std::string::npos)
      task_->setCurrentIndex(static_cast<int>(Task::Pos));
  }

  void findOtherSplits() {
    passedOver_.clear();
    CorpusSource source{.train = typedIn(files_[0]), .dev = typedIn(files_[1]), .test = typedIn(files_[2])};
    findSplitsBesideTrain(source);
    showFiles(source);
  }

  CorpusSource source() const {
    CorpusSource source{typedOrSuggested(name_),
                        typedIn(files_[0]),
                        typedIn(files_[1]),
                        typedIn(files_[2]),
                        fields_->options(kTasks[task_->currentIndex()]),
                        typedIn(splitBy_)};
    source.allowOverlap = allowOverlap_->isChecked();
    source.folds = folds_->isChecked() ? kUsualFolds : 0;
    source.options.labelMap = LabelMap::checked(typedIn(map_));
    if (!typedIn(idAttribute_).empty()) addNamedValue(source.idAttributes, typedIn(idAttribute_), "attribute-from-id");
    for (const QString& pair : attributeColumns_->text().split(',', Qt::SkipEmptyParts))
      addNamedValue(source.options.attributeColumns, pair.toStdString(), "attribute-column");
    return source;
  }

  void suggestNames() {
    const QString file = (files_[0]->text().isEmpty() ? files_[2] : files_[0])->text();
    name_->setPlaceholderText(file.isEmpty() ? "" : QFileInfo(file).absoluteDir().dirName());
    suggestStudy(qs(typedOrSuggested(name_)));
  }

  void readSoon() { delay_.start(200); }

  void read() {
    suggestNames();
    for (QLineEdit* edit : {files_[1], files_[2]})
      edit->setPlaceholderText(folds_->isChecked() ? tr("Not needed with folds") : tr("If empty, a tenth of train"));
    showError({});
    CorpusSource wanted;
    if (!showingErrors([&] { wanted = source(); })) return reading_.cancel();
    const bool ready = !wanted.train.empty() || !wanted.test.empty();
    preview_->setFigure(explanation({}, ready ? tr("Reading…")
                                              : tr("Choose a train file, or only a test file to compare outside "
                                                   "predictions. How it was read will show here.")));
    if (!ready) return reading_.cancel();
    fields_->showLayoutOf(wanted.train.empty() ? wanted.test : wanted.train, {wanted.options});
    reading_.start(
        tr("Reading the corpus"),
        [wanted](const Progress& progress) {
          const std::optional<ScoredCorpus> scored = readScoredCorpus(wanted);
          return std::make_shared<std::vector<ReadCorpus>>(scored ? std::vector{scored->read}
                                                                  : readCorpora(wanted, progress));
        },
        [this, wanted](const ReadCorpora& result) {
          preview_->setFigure(previewOf(result, passedOver_));
          // A file with predictions beside its gold is a test split, whatever its name.
          if (const Corpus& corpus = result->front().corpus;
              wanted.test.empty() && corpus.train.empty() && corpus.test.text.foldCount() == 0) {
            const QSignalBlocker train(files_[0]), test(files_[2]);
            files_[2]->setText(files_[0]->text());
            files_[0]->clear();
            files_[1]->setPlaceholderText({});
          }
          if (!foldsAreChosen_)
            folds_->setChecked(wanted.test.empty() && std::ranges::all_of(*result, needsFolds, &ReadCorpus::corpus));
        },
        [this](const QString& message) {
          preview_->setFigure({});
          showError(message);
        });
  }

  Session& session_;
  Selection& selection_;
  std::function<void()> then_;
  LatestRequest reading_;
  QTimer delay_;
  std::array<QLineEdit*, kSplitNames.size()> files_{};
  QLineEdit* name_ = makeLineEdit(tr("Name"));

  QComboBox* task_ = makeCombo(tr("Task"));
  ReadingFields* fields_ = new ReadingFields(session_, [this] { readSoon(); });
  QLineEdit* splitBy_ =
      makeLineEdit(tr("Split by"), tr("A regular expression such as ^[a-z]+, for one corpus a group of document ids"));
  QLineEdit* map_ = makeLineEdit(tr("Label map"), tr("To rename, merge or drop labels, such as PERSON=PER,DATE=O"));
  QLineEdit* idAttribute_ =
      makeLineEdit(tr("Attribute from ids"), tr("A name and a regular expression, such as genre=^[a-z]+"));
  QLineEdit* attributeColumns_ =
      makeLineEdit(tr("Attribute columns"), tr("Names and columns or fields, such as pos=2,chunk=3"));
  QCheckBox* allowOverlap_ = new QCheckBox(tr("Allow overlap between the splits"));
  QCheckBox* folds_ = new QCheckBox(tr("Five folds"));
  bool foldsAreChosen_ = false;
  std::vector<std::string> passedOver_;
  FigureView* preview_ = new FigureView;
};

}  // namespace

void openCorpusDialog(QWidget* parent, Session& session, Selection& selection, const QStringList& files,
                      const std::function<void()>& then) {
  (new CorpusDialog(parent, session, selection, files, then))->open();
}

}  // namespace tagscope::ui
