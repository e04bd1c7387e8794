#include "ui/main_window.h"

#include <QActionGroup>
#include <QApplication>
#include <QCloseEvent>
#include <QFileDialog>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QSettings>
#include <QSplitter>
#include <QStatusBar>
#include <QStyleHints>
#include <QWidget>
#include <algorithm>
#include <array>

#include "ui/dialogs/dialogs.h"
#include "ui/export/report.h"
#include "ui/text.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/export_button.h"
#include "ui/widgets/job_bar.h"
#include "ui/widgets/provenance_strip.h"

namespace tagscope::ui {
namespace {

struct PageEntry {
  const char* title;
  Page* (*make)(const Workspace& workspace);
};

constexpr std::array<PageEntry, 10> kPages{{{"Welcome", makeWelcomePage},
                                            {"Corpora", makeCorporaPage},
                                            {"Runs", makeRunsPage},
                                            {"Errors", makeErrorsPage},
                                            {"Compare", makeComparePage},
                                            {"Overview", makeOverviewPage},
                                            {"Measures", makeMeasuresPage},
                                            {"Gates", makeGatesPage},
                                            {"Tag", makeTagPage},
                                            {"Labels", makeLabelsPage}}};

constexpr const char* kStudyFilter = "Studies (*.tagscope);;All files (*)";

}  // namespace

MainWindow::MainWindow() {
  setWindowTitle(tr("Tagscope"));
  setAcceptDrops(true);
  addFileMenu();
  addStudyMenu();
  addViewMenu();
  addHelpMenu();
  addPages();
  statusBar()->setSizeGripEnabled(false);
  statusBar()->addWidget(new JobBar(session_), 1);
  updateTheme();
  enableActions();
  if (!restoreGeometry(QSettings().value("geometry").toByteArray())) resize(1280, 800);
  for (QSplitter* splitter : findChildren<QSplitter*>())
    splitter->restoreState(QSettings().value("splitters/" + splitter->objectName()).toByteArray());

  connect(&session_, &Session::studyChanged, this, &MainWindow::showStudy);
  connect(&session_, &Session::resultsChanged, this, &MainWindow::enableActions);
  connect(&session_, &Session::comparisonOffered, this, [this] { showPage("Compare"); });
  connect(&session_, &Session::leversOffered, this, [this] { showPage("Overview"); });
  connect(QApplication::styleHints(), &QStyleHints::colorSchemeChanged, this, &MainWindow::updateTheme);
}

// The pages and dialogs refer to the session, which as a member would be destroyed before them.
MainWindow::~MainWindow() {
  qDeleteAll(findChildren<QDialog*>(Qt::FindDirectChildrenOnly));
  delete takeCentralWidget();
}

void MainWindow::addFileMenu() {
  QMenu* menu = menuBar()->addMenu(tr("&File"));
  menu->addAction(tr("&New study…"), QKeySequence::New, this, [this] {
    askForFiles(this, {tr("New study"), QFileDialog::AnyFile, kStudyFilter, "study.tagscope"},
                [this](const QStringList& files) { session_.open(pathOf(files.front()), true); });
  });
  actions_.openStudy = menu->addAction(tr("&Open study…"), QKeySequence::Open, this, [this] {
    askForFiles(this, {tr("Open a study"), QFileDialog::ExistingFile, kStudyFilter},
                [this](const QStringList& files) { session_.open(pathOf(files.front())); });
  });
  QMenu* recent = menu->addMenu(tr("Open r&ecent"));
  connect(menu, &QMenu::aboutToShow, this, [this, recent] {
    recent->clear();
    for (const QString& path : Session::recentStudies())
      recent->addAction(QString(path).replace("&", "&&"), this, [this, path] { session_.open(pathOf(path)); });
    recent->setEnabled(!recent->isEmpty());
  });
  actions_.openSample = menu->addAction(tr("Open the &sample study"), &session_, &Session::openSample);
  actions_.openPublicStudy = menu->addAction(tr("Open the &public study"), &session_, &Session::openPublicStudy);
  menu->addSeparator();
  report_ = menu->addAction(tr("Export a &report…"), QKeySequence("Ctrl+Shift+E"), this, &MainWindow::exportReport);
  menu->addSeparator();
  menu->addAction(tr("&Quit"), QKeySequence("Ctrl+Q"), this, &QWidget::close);
}

void MainWindow::addStudyMenu() {
  QMenu* menu = menuBar()->addMenu(tr("&Study"));
  actions_.addCorpus =
      menu->addAction(tr("&Add corpus…"), QKeySequence("Ctrl+Shift+A"), this, [this] { addCorpus({}); });
  actions_.addDocuments = menu->addAction(tr("Add &documents…"), this,
                                          [this] { openExtendDialog(this, session_, selection_.corpus(), {}); });
  actions_.getCorpora = menu->addAction(tr("Get &public corpora…"), this, [this] {
    openPublicCorporaDialog(this, session_, selection_, [this] { showPage("Corpora"); });
  });
  actions_.train = menu->addAction(tr("&Train…"), QKeySequence("Ctrl+T"), this, [this] {
    openTrainDialog(this, session_, selection_, {}, [this] { showPage("Runs"); });
  });
  actions_.showErrors = new QAction(tr("See its errors"), this);
  connect(actions_.showErrors, &QAction::triggered, this, [this] { showPage("Errors"); });
  actions_.trainGated = new QAction(tr("Train with jtd…"), this);
  connect(actions_.trainGated, &QAction::triggered, this,
          [this] { openTrainDialog(this, session_, selection_, {{"decoder", "jtd"}}, [this] { showPage("Runs"); }); });
  actions_.trainGrid = menu->addAction(tr("Train a &grid…"), QKeySequence("Ctrl+G"), this,
                                       [this] { openGridDialog(this, session_, [this] { showPage("Runs"); }); });
  actions_.importPredictions = menu->addAction(tr("&Import predictions…"), QKeySequence("Ctrl+I"), this,
                                               [this] { openImportDialog(this, session_, selection_); });
  actions_.loadModel =
      menu->addAction(tr("&Load model…"), this, [this] { openModelDialog(this, session_, selection_, std::nullopt); });
  menu->addSeparator();
  menu->addAction(tr("Pretrain la&nguage models…"), this, [this] { openPretrainDialog(this, session_); });
  slurm_ = menu->addAction(tr("Runs on the cl&uster…"), this, [this] { openSlurmDialog(this, session_); });
  menu->addAction(tr("&Cancel all runs"), this, [this] { session_.training().cancelAll(); });
}

void MainWindow::addViewMenu() {
  QMenu* menu = menuBar()->addMenu(tr("&View"));
  int number = 0;
  for (const PageEntry& page : kPages)
    menu->addAction(tr(page.title), QKeySequence(qformat("Ctrl+{}", ++number % 10)), this,
                    [this, &page] { showPage(page.title); });
  menu->addSeparator();
  auto* themes = new QActionGroup(this);
  for (const QString name : {"System", "Light", "Dark"}) {
    QAction* action =
        themes->addAction(menu->addAction(qformat("{} theme", tr(qPrintable(name)).toStdString()), this, [this, name] {
          QSettings().setValue("theme", name);
          updateTheme();
        }));
    action->setCheckable(true);
    action->setChecked(QSettings().value("theme", "System") == name);
  }
}

void MainWindow::addHelpMenu() {
  QMenu* menu = menuBar()->addMenu(tr("&Help"));
  menu->addAction(tr("&Manual"), QKeySequence(Qt::Key_F1), this, [this] { openManual(this); });
  menu->addAction(tr("&About Tagscope"), this, [this] {
    QMessageBox::about(
        this, tr("About Tagscope"),
        "<h3>Tagscope " TAGSCOPE_VERSION "</h3>" +
            tr("<p>Does more context help my tagger, where, and why?</p><p>Its methods come from:</p>"
               "<p>Jinlan Fu, Liangjing Feng, Qi Zhang, Xuanjing Huang and Pengfei Liu. <i>Larger-Context "
               "Tagging: When and Why Does It Work?</i> NAACL 2021.</p>"
               "<p>Yuan Zhang, Hongshen Chen, Yihong Zhao, Qun Liu and Dawei Yin. <i>Learning Tag Dependencies "
               "for Sequence Tagging.</i> IJCAI 2018.</p>"
               "<p>It uses Qt Charts, so this program is under the GNU GPL, version 3.</p>"));
  });
}

void MainWindow::addPages() {
  pageList_->setObjectName("pages");
  pageList_->setAccessibleName(tr("Pages"));
  pageList_->setFixedWidth(148);
  pageList_->setIconSize({18, 18});
  for (const PageEntry& entry : kPages) {
    pageList_->addItem(tr(entry.title));
    Page* page = entry.make({session_, selection_, actions_});
    page->setObjectName(QString(entry.title) + " page");
    pages_->addWidget(page);
  }
  connect(pageList_, &QListWidget::currentRowChanged, this, [this](int row) {
    pages_->setCurrentIndex(row);
    if (row > 0) QSettings().setValue("page", kPages[row].title);
  });
  pageList_->setCurrentRow(0);
  auto* strip = new ProvenanceStrip(session_, selection_,
                                    [this] { return static_cast<Page*>(pages_->currentWidget())->shownCorpora(); });
  connect(pages_, &QStackedWidget::currentChanged, strip, &ProvenanceStrip::refresh);
  QBoxLayout* right = columnOf({pages_, strip, new Banner(session_)});
  QBoxLayout* whole = rowOf({pageList_, right});
  right->setStretch(0, 1);
  right->setSpacing(0);
  whole->setSpacing(0);
  setCentralWidget(widgetOf(whole));
}

void MainWindow::showPage(const QString& title) {
  const auto* page = std::ranges::find(kPages, title, &PageEntry::title);
  if (page != kPages.end()) pageList_->setCurrentRow(static_cast<int>(page - kPages.begin()));
}

void MainWindow::showStudy() {
  setWindowTitle(qs(session_.study()->path().stem().string()) + " – Tagscope");
  const Contents& contents = session_.contents();
  showPage(contents.runs.empty()          ? "Corpora"
           : contents.systems.size() == 1 ? "Errors"
                                          : QSettings().value("page", "Compare").toString());
}

void MainWindow::enableActions() {
  const std::vector<CorpusRecord>& corpora = session_.contents().corpora;
  for (QAction* action : {actions_.importPredictions, actions_.loadModel, report_})
    action->setEnabled(!corpora.empty());
  actions_.train->setEnabled(std::ranges::any_of(corpora, &CorpusRecord::canTrain));
  actions_.addDocuments->setEnabled(actions_.train->isEnabled());
  actions_.trainGated->setEnabled(actions_.train->isEnabled());
  for (QAction* action : {actions_.trainGrid, slurm_}) action->setEnabled(session_.study() != nullptr);
}

void MainWindow::updateTheme() {
  const QString name = QSettings().value("theme", "System").toString();
  const bool dark =
      name == "Dark" || (name == "System" && QApplication::styleHints()->colorScheme() == Qt::ColorScheme::Dark);
  applyTheme(dark ? Theme::night() : Theme::light());
  for (int row = 0; row < pageList_->count(); ++row)
    pageList_->item(row)->setIcon(lineIcon(QString(kPages[row].title).toLower(), Theme::current().muted));
}

void MainWindow::addCorpus(const QStringList& files) {
  openCorpusDialog(this, session_, selection_, files, [this] {
    showPage(corporaWithRuns(session_.contents()).contains(qs(selection_.corpus())) ? "Errors" : "Corpora");
  });
}

void MainWindow::exportReport() {
  const FileQuestion question{tr("Export a report"), QFileDialog::AnyFile, tr("HTML (*.html)"),
                              qs(session_.study()->path().stem().string()) + ".html"};
  askForFiles(this, question, [this](const QStringList& files) {
    const CompareRequest request{
        .baseline = selection_.request().baseline, .options = selection_.request().options, .grouped = true};
    session_.start(
        tr("Working out the report"), this,
        [request, study = session_.study()](const Progress& progress) {
          return collectReport(*study, request, progress);
        },
        [this, file = files.front()](const Report& report) {
          saveInBackground(session_, file, [html = toHtml(report)] { return html; });
        });
  });
}

void MainWindow::closeEvent(QCloseEvent* event) {
  if (const auto active = std::ssize(session_.training().statuses()); active > 0 && !quitting_) {
    event->ignore();
    askToConfirm(this, qformat("Quit while {} unfinished?", counted(active, "run is", "runs are")),
                 tr("They will stop, and can be resumed from their last epoch on the Runs page."), tr("Quit"), [this] {
                   quitting_ = true;
                   close();
                 });
    return;
  }
  QSettings().setValue("geometry", saveGeometry());
  for (const QSplitter* splitter : findChildren<QSplitter*>())
    QSettings().setValue("splitters/" + splitter->objectName(), splitter->saveState());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (!filesIn(*event->mimeData()).isEmpty()) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
  const QStringList files = filesIn(*event->mimeData());
  if (files.front().endsWith(".tagscope")) {
    session_.open(pathOf(files.front()));
  } else {
    addCorpus(files);
  }
}

}  // namespace tagscope::ui
