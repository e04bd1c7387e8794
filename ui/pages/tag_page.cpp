#include <QFileDialog>
#include <QMenu>
#include <QPlainTextEdit>
#include <QTimer>
#include <algorithm>
#include <sstream>
#include <utility>

#include "base/cores.h"
#include "corpus/io/plain_text.h"
#include "corpus/io/writers.h"
#include "corpus/tokenising.h"
#include "study/taggers/applying.h"
#include "study/taggers/tag_files.h"
#include "ui/charts/figure_view.h"
#include "ui/charts/tagged_text.h"
#include "ui/pages/page.h"
#include "ui/text.h"
#include "ui/widgets/export_button.h"
#include "ui/widgets/run_picker.h"

namespace tagscope::ui {
namespace {

struct TaggedInput {
  std::shared_ptr<const Text> text;
  Task task = Task::Ner;
  std::vector<std::string> systems;
  std::vector<Prediction> predictions;
  std::string warning;
};

Figure figureOf(const TaggedInput& tagged, const std::vector<std::string>& labels) {
  constexpr int kMostSentences = 300;
  const int count = tagged.text->sentenceCount();
  TaggedText content{tagged.text, tagged.task, {0, std::min(count, kMostSentences)}, Vocabulary(labels)};
  for (std::size_t i = 0; i < tagged.systems.size(); ++i)
    content.lanes.push_back({qs(tagged.systems[i]), tagged.predictions[i].tagging.spansIn(content.labels)});
  content.sideBySide = true;
  QStringList notes;
  if (!tagged.warning.empty()) notes << qformat("Warning: {}.", tagged.warning);
  if (content.lanes.size() > 1)
    notes << (content.lanes[0].spans == content.lanes[1].spans ? tr("The two systems agree throughout.")
                                                               : tr("Yellow marks where the two systems differ."));
  if (count > kMostSentences)
    notes << qformat("These are the first {} of {}; saving writes them all.", kMostSentences,
                     counted(count, "sentence"));
  Figure figure = taggedText(std::move(content));
  figure.title = qs("Tags of " + listed(tagged.systems));
  figure.caption = notes.join(' ');
  return figure;
}

class TagPage : public Page {
 public:
  explicit TagPage(const Workspace& workspace)
      : Page(workspace),
        tagging_(session()),
        picker_(new RunPicker(session(), selection(), &RunRecord::hasModel, true, [this] { invalidate(); })) {
    input_->setObjectName("Text");
    input_->setAccessibleName(tr("Text"));
    input_->setFixedHeight(130);
    input_->setTabChangesFocus(true);
    output_->setObjectName("Tagged");
    auto* menu = new QMenu(this);
    connect(menu, &QMenu::aboutToShow, this, [this, menu] { fillSaveMenu(menu); });
    save_->setEnabled(false);
    save_->setMenu(menu);
    save_->setProperty("hasMenu", true);
    auto* exportButton = new ExportButton(
        session(), [this] { return Exhibit{"tagged", tagged_.text ? output_->figure() : Figure()}; },
        [this] { return picker_->shownRuns(); });
    setContent(columnOf({rowOf({picker_, Stretch(), makeButton(tr("Open text…"), [this] { openFile(); }),
                                makeButton(tr("Tag a folder…"), [this] { tagFolder(); }), save_, exportButton}),
                         input_, 4, output_}));

    delay_.setSingleShot(true);
    connect(&delay_, &QTimer::timeout, this, &Page::invalidate);
    connect(input_, &QPlainTextEdit::textChanged, this, [this] {
      file_.clear();
      delay_.start(300);
    });
  }

 protected:
  void reload() override {
    if (lacksCorpora()) return;
    const std::vector<RunRecord> runs = picker_->chosenRuns();
    if (runs.empty())
      return showEmpty(tr("No models yet"), tr("Train or load a model, and then try it here on any text."),
                       {commands().train, commands().loadModel});
    showContent();
    if (awaitsFinalModel(runs)) return;
    input_->setPlaceholderText(file_.isEmpty() ? tr("Type or paste some text.")
                                               : tr("Tagging ") + file_ + tr(". Type here to tag something else."));
    const CorpusRecord& corpus = contents().corpus(runs.front().corpus);
    const auto work = [runs, corpus, all = contents(), typed = input_->toPlainText().toStdString(),
                       file = pathOf(file_), study = session().study(), taggers = taggers_](const Progress& progress) {
      const TokenHabits habits = habitsOf(*study, all, runs.front());
      TaggedInput tagged{
          std::make_shared<Text>(file.empty() ? tokenise(typed, habits) : readTextToTag(file, {corpus.task}, habits)),
          corpus.task};
      if (tagged.text->tokenCount() == 0) return TaggedInput();
      const Text respelt = habits.respelt(*tagged.text);
      Spelling spelling;
      spelling.add(respelt);
      tagged.warning = spelling.unlike(habits.spelling);
      for (const RunRecord& run : runs) {
        tagged.systems.push_back(all.titleOf(run.system) + (usesFinalModel(all, run) ? ", final"
                                                            : corpus.folds > 0 && run.origin == Origin::Trained
                                                                ? ", fold 1"
                                                                : ""));
        const auto load = [&] { return TextTagger::of(*study, run, {}, {}, progress).run; };
        tagged.predictions.push_back(taggers->get(run, load).tag(respelt, progress));
      }
      return tagged;
    };
    tagging_.start(tr("Tagging"), work, [this, labels = corpus.labels](TaggedInput tagged) {
      tagged_ = std::move(tagged);
      save_->setEnabled(tagged_.text != nullptr);
      output_->setFigure(
          tagged_.text ? figureOf(tagged_, labels) : explanation({}, tr("The tags will appear here as you type.")),
          false);
    });
  }

 private:
  /// It trains in a job of its own, since each key that is typed cancels the tagging.
  bool awaitsFinalModel(const std::vector<RunRecord>& runs) {
    const auto lacking =
        std::ranges::find_if(runs, [&](const RunRecord& run) { return lacksFinalModel(contents(), run); });
    if (lacking == runs.end() || session().study()->isReadOnly()) return false;
    tagging_.cancel();
    tagged_ = {};
    save_->setEnabled(false);
    output_->setFigure(explanation({}, qformat("{} first learns from all the documents of {}. That happens only once.",
                                               lacking->system, lacking->corpus)),
                       false);
    if (std::exchange(isTrainingFinal_, true)) return true;
    session().start(
        tr("Getting ready to tag"), this,
        [run = *lacking, study = session().study()](const Progress& progress) {
          return workingModel(*study, run, {}, progress).isFinal;
        },
        [this](bool) {
          session().refresh([this] {
            isTrainingFinal_ = false;
            invalidate();
          });
        },
        [this](const QString& message) {
          isTrainingFinal_ = false;
          output_->setFigure(explanation({}, message), false);
        });
    return true;
  }

  void openFile() {
    askForFiles(this, {tr("Plain text or a corpus file")}, [this](const QStringList& files) {
      input_->clear();
      file_ = files.front();
      invalidate();
    });
  }

  void tagFolder() {
    const std::vector<RunRecord> runs = picker_->chosenRuns();
    if (runs.empty()) return;
    askForFiles(
        this, {tr("A folder of texts"), QFileDialog::Directory},
        [this, run = runs.front()](const QStringList& folders) {
          const FileQuestion question{
              qformat("Save the tags of {}", run.system), QFileDialog::AnyFile,
              tr("A span a row (*.csv);;Documents with offsets (*.jsonl);;Label Studio (*.json);;CoNLL (*.conll)"),
              "tagged.csv"};
          askForFiles(this, question, [this, run, folder = folders.front()](const QStringList& files) {
            tagInto(pathOf(files.front()), pathOf(folder), run);
          });
        });
  }

  void tagInto(const std::filesystem::path& file, const std::filesystem::path& folder, const RunRecord& run) {
    TagRequest request{.paths = {folder}, .output = {file}};
    const std::string extension = lowerCase(file.extension().string());
    if (extension == ".jsonl") request.output.format = OutputFormat::Offsets;
    if (extension == ".json") request.output.format = OutputFormat::LabelStudio;
    const auto work = [request, run, study = session().study()](const Progress& progress) {
      study->checkIsNot(request.output.file);
      request.check();
      std::ostringstream unused;
      const TextTagger tagger = TextTagger::of(*study, run, {.execution = {.threads = availableCores()}}, {}, progress);
      const ReadReport report = tagFiles(tagger, request, unused, progress);
      QString message = qformat("Saved {}: {}.", request.output.file.string(), join(report.notes, "; "));
      for (const std::string& warning : report.warnings) message += qformat(" Warning: {}.", warning);
      return message;
    };
    session().start(tr("Tagging the folder"), this, work,
                    [this](const QString& message) { Q_EMIT session().announced(message); });
  }

  void fillSaveMenu(QMenu* menu) {
    menu->clear();
    for (std::size_t i = 0; i < tagged_.systems.size(); ++i) {
      const auto add = [&](const QString& form, const char* file, auto write) {
        addSaveAction(menu, session(), qformat("{} as {}…", tagged_.systems[i], form.toStdString()), file,
                      [tagged = tagged_, i, write] { return write(*tagged.text, tagged.predictions[i], tagged.task); });
      };
      add(tr("CoNLL"), "tagged.conll", [](const Text& text, const Prediction& prediction, Task task) {
        return toConll(text, nullptr, prediction.tagging, task);
      });
      add(tr("JSON Lines"), "tagged.jsonl", toJsonLines);
      add(tr("JSON Lines with offsets"), "tagged.jsonl", toOffsetLines);
    }
  }

  LatestRequest tagging_;
  std::shared_ptr<RecentlyLoaded<RunTagger>> taggers_ = std::make_shared<RecentlyLoaded<RunTagger>>();
  TaggedInput tagged_;
  bool isTrainingFinal_ = false;
  QString file_;
  QTimer delay_;
  RunPicker* picker_;
  QPushButton* save_ = makeButton(tr("Save tags"), {});
  QPlainTextEdit* input_ = new QPlainTextEdit;
  FigureView* output_ = new FigureView;
};

}  // namespace

Page* makeTagPage(const Workspace& workspace) { return new TagPage(workspace); }

}  // namespace tagscope::ui
