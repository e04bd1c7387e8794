#include <QDropEvent>
#include <QListWidget>
#include <QSignalBlocker>
#include <QSizePolicy>
#include <QTabBar>
#include <algorithm>

#include "report/study_tables.h"
#include "study/runs/editing.h"
#include "ui/charts/figure_view.h"
#include "ui/dialogs/dialogs.h"
#include "ui/pages/page.h"
#include "ui/text.h"
#include "ui/widgets/export_button.h"
#include "ui/widgets/headroom_view.h"
#include "ui/widgets/reader.h"
#include "ui/widgets/table_view.h"

namespace tagscope::ui {
namespace {

QString glanceAt(const CorpusRecord& corpus) {
  SplitSize all;
  for (const SplitSize& size : corpus.sizes) {
    all.documents += size.documents;
    all.tokens += size.tokens;
    all.spans += size.spans;
  }
  const TaskInfo& task = describe(corpus.task);
  return qformat("{} · {}{}", counted(all.documents, "document"), counted(all.tokens, task.token),
                 corpus.task == Task::Pos ? "" : " · " + counted(all.spans, task.unit));
}

/// Files that are dropped on a corpus are more documents for it. Below the last they are a new corpus, as anywhere
/// else.
class CorpusList : public QListWidget {
 public:
  explicit CorpusList(std::function<void(const QString& corpus, const QStringList& files)> onDrop)
      : onDrop_(std::move(onDrop)) {
    setAcceptDrops(true);
  }

 protected:
  void dragEnterEvent(QDragEnterEvent* event) override { event->setAccepted(!filesIn(*event->mimeData()).isEmpty()); }

  void dragMoveEvent(QDragMoveEvent* event) override {
    if (QListWidgetItem* item = itemAt(event->position().toPoint())) setCurrentItem(item);
    event->acceptProposedAction();
  }

  void dropEvent(QDropEvent* event) override {
    const QListWidgetItem* item = itemAt(event->position().toPoint());
    const QStringList files = filesIn(*event->mimeData());
    if (!item || files.front().endsWith(".tagscope")) {
      QCoreApplication::sendEvent(window(), event);
      return;
    }
    event->acceptProposedAction();
    onDrop_(item->text(), files);
  }

 private:
  std::function<void(const QString&, const QStringList&)> onDrop_;
};

class CorporaPage : public Page {
 public:
  explicit CorporaPage(const Workspace& workspace) : Page(workspace), loading_(session()) {
    list_->setAccessibleName(tr("Corpora"));
    list_->setFixedWidth(200);
    list_->setToolTip(tr("Drop files on a corpus to add their documents to it"));
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);

    title_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);

    notes_->setObjectName("Notes");
    glance_->setSizePolicy(QSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred));

    auto* exportButton = new ExportButton(
        session(),
        [this] {
          if (headroom_->isVisible() && headroom_->exhibit().hasFigure()) return headroom_->exhibit();
          if (reader_->isVisible()) return reader_->exhibit();
          return Exhibit{"corpus", {}, splitsTable(contents().corpus(selection().corpus()))};
        },
        [this] { return ShownRuns{{selection().corpus()}}; });
    QBoxLayout* heading = rowOf({title_, buttonFor(commands().addDocuments), buttonFor(commands().train),
                                 buttonFor(commands().trainGrid), makeButton(tr("Rename…"), [this] { rename(); }),
                                 makeButton(tr("Delete…"), [this] { remove(); }), exportButton});
    heading->setStretch(0, 1);
    QBoxLayout* summary = columnOf({rowOf({sizes_, Stretch()}), notes_});
    summary->setStretch(1, 1);

    auto* tabs = new QTabBar;
    auto* views = new QStackedWidget;
    tabs->setAccessibleName(tr("Views"));
    tabs->setDrawBase(false);
    tabs->setExpanding(false);
    for (const QString& title : QStringList{tr("Read"), tr("About"), tr("Headroom")}) tabs->addTab(title);
    views->addWidget(reader_);
    views->addWidget(widgetOf(summary));
    views->addWidget(headroom_);
    connect(tabs, &QTabBar::currentChanged, views, &QStackedWidget::setCurrentIndex);
    QBoxLayout* choice = rowOf({tabs, 10, glance_, ask_});
    choice->setStretchFactor(glance_, 1);
    QBoxLayout* detail = columnOf({heading, choice, views});
    detail->setStretchFactor(views, 1);
    setContent(rowOf(
        {columnOf({buttonFor(commands().addCorpus, "primary"), buttonFor(commands().getCorpora), list_}), 14, detail}));

    connect(list_, &QListWidget::currentTextChanged, this,
            [this](const QString& name) { selection().setCorpus(name.toStdString()); });

    connect(&selection(), &Selection::corpusChanged, this, &Page::invalidate);
  }

  std::vector<std::string> shownCorpora() const override { return {selection().corpus()}; }

 protected:
  void reload() override {
    if (lacksCorpora()) return;
    showContent();
    const QSignalBlocker blocker(list_);
    list_->clear();
    list_->addItems(corpusNames(contents()));
    list_->setCurrentRow(static_cast<int>(corpusNames(contents()).indexOf(qs(selection().corpus()))));

    const CorpusRecord& record = contents().corpus(selection().corpus());
    const Table sizes = splitsTable(record);
    title_->setText(qs(sizes.title));
    sizes_->showWhole(sizes);
    const QStringList notes = qsList({record.description, sizes.note}) + qsList(record.notes);
    glance_->setText(glanceAt(record));
    const auto drawNotes = [notes](Canvas& canvas, double top, double width) {
      for (const QString& note : notes) {
        if (!note.isEmpty()) top = canvas.paragraph({0, top}, std::min(width, 820.0), note, {13}) + 6;
      }
      return top;
    };
    notes_->setFigure({.body = drawNotes, .leastWidth = 120});
    headroom_->reload();
    ask_->setVisible(record.canTrain());

    loading_.start(
        tr("Loading the corpus"),
        [record, study = session().study()](const Progress&) { return study->corpus(record); },
        [this](const std::shared_ptr<const Corpus>& corpus) { reader_->showCorpus(corpus); });
  }

 private:
  void rename() {
    askForName(this, tr("Rename the corpus"), selection().corpus(),
               [this, old = selection().corpus()](const std::string& name) {
                 session().change(
                     tr("Renaming"), [old, name](Study& study, const Progress&) { renameCorpus(study, old, name); },
                     [this, name] { selection().setCorpus(name); });
               });
  }

  void remove() {
    const std::string name = selection().corpus();
    const QString detail = qformat("Its {} will go with it. The files that it was read from stay.",
                                   counted(std::ranges::count(contents().runs, name, &RunRecord::corpus), "run"));
    askToConfirm(this, qformat("Delete the corpus “{}”?", name), detail, tr("Delete"), [this, name] {
      for (const auto& [job, plan] : session().plannedRuns()) {
        if (plan.corpus == name) session().training().cancel(job);
      }
      session().change(tr("Deleting"), [name](Study& study, const Progress&) { deleteCorpus(study, name); });
    });
  }

  LatestRequest loading_;
  QPushButton* ask_ =
      makeButton(tr("Does context help here?"), [this] { openAskDialog(this, session(), selection()); }, "primary");

  QListWidget* list_ = new CorpusList([this](const QString& corpus, const QStringList& files) {
    openExtendDialog(window(), session(), corpus.toStdString(), files);
  });
  QLabel* title_ = makeLabel({}, "title");
  QLabel* glance_ = makeLabel({}, "muted");
  TableView* sizes_ = new TableView(tr("Sizes"));
  FigureView* notes_ = new FigureView;
  Reader* reader_ = new Reader(session());
  HeadroomView* headroom_ = new HeadroomView(session(), selection());
};

}  // namespace

Page* makeCorporaPage(const Workspace& workspace) { return new CorporaPage(workspace); }

}  // namespace tagscope::ui
