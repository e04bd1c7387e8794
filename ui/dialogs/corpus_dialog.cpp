#include <QComboBox>
#include <QDir>
#include <QFileDialog>
#include <QFileInfo>
#include <QLineEdit>
#include <QRegularExpression>
#include <QSpinBox>
#include <QTimer>
#include <algorithm>
#include <array>

#include "study/editing.h"
#include "ui/charts/figure_view.h"
#include "ui/charts/tagged_text.h"
#include "ui/dialogs/dialogs.h"
#include "ui/dialogs/form_dialog.h"

namespace tagscope::ui {
namespace {

struct ReadCorpus {
  std::shared_ptr<const Corpus> corpus;
  ReadReport report;
};

ReadCorpus readWithReport(const CorpusSource& source, const Progress& progress) {
  ReadCorpus read;
  read.corpus = std::make_shared<Corpus>(readCorpus(source, read.report, progress));
  return read;
}

Figure previewOf(const ReadCorpus& read) {
  constexpr int kSentences = 8;
  const Corpus& corpus = *read.corpus;
  const Split& shown = corpus.train.empty() ? corpus.test : corpus.train;
  std::vector<std::string> sizes;
  for (const SplitName name : kSplitNames) {
    const SplitSize size = SplitSize::of(corpus.split(name));
    if (size.tokens > 0)
      sizes.push_back(
          formatted("{}: {} in {}", nameOf(name), counted(size.tokens, "token"), counted(size.documents, "document")));
  }
  std::vector<std::string> notes = read.report.notes;
  if (!corpus.labels().empty()) notes.push_back("Labels: " + join(corpus.labels(), " "));

  Figure text = taggedSplit(read.corpus, shown, {0, std::min(kSentences, shown.text.sentenceCount())});
  text.body = [sentences = text.body, sizes, notes, warnings = read.report.warnings](Canvas& canvas, double top,
                                                                                     double width) {
    top = canvas.paragraph({0, top}, width, qs(join(sizes, " · ")), {12, {}, true});
    for (const std::string& note : notes) top = canvas.paragraph({0, top}, width, qs(note), canvas.muted(12));
    for (const std::string& warning : warnings)
      top = canvas.paragraph({0, top}, width, qs("Warning: " + warning), {12, canvas.theme().loss});
    return sentences(canvas, top + 8, width);
  };
  return text;
}

class CorpusDialog : public FormDialog {
 public:
  CorpusDialog(QWidget* parent, Session& session, Selection& selection, const QStringList& files,
               std::function<void()> then)
      : FormDialog(parent, "Add a corpus", "Add corpus"),
        session_(session),
        selection_(selection),
        then_(std::move(then)),
        reading_(session) {
    for (const Task task : kTasks) task_->addItem(qs(describe(task).title));
    for (std::size_t i = 0; i < files_.size(); ++i) {
      const QString split = qs(capitalised(nameOf(kSplitNames[i])));
      files_[i] = makeLineEdit(split, i == 0 ? "CoNLL columns or CoNLL-U" : "If empty, a tenth from the end of train");
      form()->addRow(split, withBrowseButton(files_[i], {split + " file"}));
      connect(files_[i], &QLineEdit::textChanged, this, &CorpusDialog::readSoon);
    }
    form()->addRow("Name", rowOf({name_, 8, "Task", task_}));
    if (!session.study()) {
      studyFile_ = makeLineEdit("Study file");
      form()->addRow("New study", withBrowseButton(studyFile_, {"New study", QFileDialog::AnyFile,
                                                                "Studies (*.tagscope)", "study.tagscope"}));
    }
    addBelow(folded("Correct how the files are read", makeOverrides()));
    preview_->setMinimumHeight(210);
    addBelow(preview_, 1);
    setMinimumWidth(760);

    delay_.setSingleShot(true);
    connect(&delay_, &QTimer::timeout, this, &CorpusDialog::read);
    for (QComboBox* combo : findChildren<QComboBox*>())
      connect(combo, &QComboBox::currentTextChanged, this, &CorpusDialog::readSoon);
    for (QSpinBox* spin : {tokenColumn_, tagColumn_})
      connect(spin, &QSpinBox::valueChanged, this, &CorpusDialog::readSoon);
    connect(name_, &QLineEdit::textChanged, this, &CorpusDialog::suggestNames);
    sortIntoSplits(files);
    read();
  }

 protected:
  void submit() override {
    const CorpusSource wanted = source();
    if (!wanted.train.empty() || !wanted.test.empty()) checkName("corpus", wanted.name);
    const auto work = [wanted, open = session_.study(),
                       file = studyFile_ ? typedOrSuggested(studyFile_) : ""](const Progress& progress) {
      const ReadCorpus read = readWithReport(wanted, progress);
      const std::shared_ptr<Study> study = open ? open : Study::openOrCreate(std::filesystem::absolute(file));
      addCorpus(*study, *read.corpus, read.report);
      return std::pair(study, study->contents());
    };
    submitJob(session_, qs("Adding " + wanted.name), work, [this, wanted](const auto& result) {
      session_.adopt(result.first, result.second);
      selection_.setCorpus(wanted.name);
      then_();
    });
  }

 private:
  static constexpr const char* kDetect = "detect";

  QWidget* makeOverrides() {
    encoding_->setEditable(true);
    for (QSpinBox* spin : {tokenColumn_, tagColumn_}) spin->setSpecialValueText(kDetect);
    QFormLayout* left = makeForm();
    QFormLayout* right = makeForm();
    left->addRow("Format", format_);
    left->addRow("Encoding", encoding_);
    left->addRow("Separator", separator_);
    right->addRow("Token column", tokenColumn_);
    right->addRow("Tag column", tagColumn_);
    right->addRow("Scheme", scheme_);
    return widgetOf(rowOf({left, 16, right}));
  }

  void sortIntoSplits(const QStringList& files) {
    static const QRegularExpression kDev("dev|valid|testa", QRegularExpression::CaseInsensitiveOption);
    for (const QString& file : files) {
      const QString name = QFileInfo(file).fileName();
      const std::size_t split = name.contains(kDev) ? 1 : name.contains("test", Qt::CaseInsensitive) ? 2 : 0;
      const auto isFree = [](const QLineEdit* edit) { return edit->text().isEmpty(); };
      auto* const free = isFree(files_[split]) ? &files_[split] : std::ranges::find_if(files_, isFree);
      if (free != files_.end()) (*free)->setText(file);
      if (name.contains(".conllu")) task_->setCurrentIndex(static_cast<int>(Task::Pos));
    }
  }

  CorpusSource source() const {
    const auto unlessDetected = [](const QComboBox* combo) {
      return chosenIn(combo) == kDetect ? "" : chosenIn(combo);
    };
    return {typedOrSuggested(name_),
            typedIn(files_[0]),
            typedIn(files_[1]),
            typedIn(files_[2]),
            {kTasks[task_->currentIndex()], unlessDetected(format_), unlessDetected(encoding_),
             unlessDetected(separator_), tokenColumn_->value(), tagColumn_->value(), unlessDetected(scheme_)}};
  }

  void suggestNames() {
    const QString file = (files_[0]->text().isEmpty() ? files_[2] : files_[0])->text();
    name_->setPlaceholderText(file.isEmpty() ? "" : QFileInfo(file).absoluteDir().dirName());
    const QString name = qs(typedOrSuggested(name_)).replace('/', '-');
    if (studyFile_)
      studyFile_->setPlaceholderText(QDir::home().filePath((name.isEmpty() ? "study" : name) + ".tagscope"));
  }

  void readSoon() { delay_.start(200); }

  void read() {
    suggestNames();
    showError({});
    const CorpusSource wanted = source();
    const bool ready = !wanted.train.empty() || !wanted.test.empty();
    preview_->setFigure(explanation({}, ready ? "Reading…"
                                              : "Choose a train file, or only a test file to compare outside "
                                                "predictions. How it was read will show here."));
    if (!ready) return reading_.cancel();
    reading_.start(
        "Reading the corpus", [wanted](const Progress& progress) { return readWithReport(wanted, progress); },
        [this](const ReadCorpus& result) { preview_->setFigure(previewOf(result)); },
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
  QLineEdit* name_ = makeLineEdit("Name");
  QLineEdit* studyFile_ = nullptr;
  QComboBox* task_ = makeCombo("Task");
  QComboBox* format_ = makeCombo("Format", QStringList(kDetect) + qsList(formatNames()));
  QComboBox* encoding_ = makeCombo("Encoding", {kDetect, "utf-8", "utf-16", "latin1", "gb18030", "big5"});
  QComboBox* separator_ = makeCombo("Separator", {kDetect, "tab", "space"});
  QComboBox* scheme_ = makeCombo("Scheme", QStringList(kDetect) + qsList(schemeNames()));
  QSpinBox* tokenColumn_ = new QSpinBox;
  QSpinBox* tagColumn_ = new QSpinBox;
  FigureView* preview_ = new FigureView;
};

}  // namespace

void openCorpusDialog(QWidget* parent, Session& session, Selection& selection, const QStringList& files,
                      const std::function<void()>& then) {
  (new CorpusDialog(parent, session, selection, files, then))->open();
}

}  // namespace tagscope::ui
