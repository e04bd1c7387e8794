#include <QAccessible>
#include <QMenuBar>
#include <QTabWidget>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTranslator>

#include "base/cores.h"
#include "settings/options.h"
#include "store/store.h"
#include "study/slurm/cluster.h"
#include "tests/support/mock_slurm.h"
#include "tests/ui/window_fixture.h"

namespace tagscope::ui {

// The forms and viewers, and what screen readers and translators need of them.

namespace {

using testing::HasSubstr;

TEST_F(Window, TheGridFormRemembersVectorsAndCanNameItsSystems) {
  addCorpus(*study, easyCorpus());
  const std::string vectors = scratch.write("vectors", "Ann 1 2\n").string();
  trainRun(*study, {"easy", "sentence", Settings::from({{"vectors", vectors}, {"epochs", "1"}})});
  openStudy("Runs");
  click("Train a grid…");
  EXPECT_EQ(find<QLineEdit>("vectors")->text(), qs(vectors));
  waitForLabel("Estimate", "1 finished, 8 to train");
  find<QSpinBox>("epochs")->setValue(2);
  waitForLabel("Error", "Add to names");
  type("Add to names", "longer");
  waitForLabel("Estimate", "9 runs to train");
}

TEST_F(Window, MoreSettingsFitASmallScreenWithoutTouching) {
  addCorpus(*study, easyCorpus());
  openStudy("Runs");
  click("Train…");
  find<QTabWidget>()->setCurrentIndex(1);
  const QWidget* dialog = find<QPushButton>("Train")->window();
  EXPECT_LE(dialog->height(), 660);
  EXPECT_LE(dialog->width(), 1200);
  const QWidget *upper = find<QWidget>("word-dim"), *lower = find<QWidget>("char-dim");
  EXPECT_GE(upper->height(), upper->minimumSizeHint().height());
  EXPECT_GE(lower->y() - upper->geometry().bottom(), 5);
}

TEST_F(Window, AResumedRunKeepsItsDeviceAndThreads) {
  addCorpus(*study, easyCorpus());
  const RunPlan plan{"easy", "slow", tinySettings({{"epochs", "10000"}, {"patience", "10000"}}), 1, {.threads = 1}};
  EXPECT_THROW(trainRun(*study, plan, {.onEpoch = [](const Epoch&) { throw Cancelled(); }}), Cancelled);
  study->write([&](Store& store) {
    RunRecord run = store.records().runs.at(0);
    run.device = "cuda:7";
    store.updateRun(run);
  });
  openStudy("Runs");
  std::vector<Execution> queued;
  QObject::connect(&window->session(), &Session::jobsChanged, window.get(), [&] {
    for (const auto& [job, planned] : window->session().plannedRuns()) queued.push_back(planned.execution);
  });
  // Other jobs keep it waiting, so that it never asks for that device.
  for (int i = 0; i < availableCores(); ++i) window->session().train({{"easy", "other", plan.settings, i + 1}});
  queued.clear();
  click("Resume");
  EXPECT_THAT(queued, testing::Contains(testing::AllOf(testing::Field(&Execution::device, "cuda:7"),
                                                       testing::Field(&Execution::threads, 1))));
  window->session().training().cancelAll();
  window.reset();
}

TEST_F(Window, ASystemsSettingsCanBeRead) {
  addCorpus(*study, easyCorpus());
  trainTiny(*study, "easy", "mine", {{"hidden", "7"}});
  openStudy("Runs");
  find<TableView>("Runs")->selectRow(0);
  chooseFromMenu("Selected run", "Show its settings");
  EXPECT_THAT(find<TableView>("Settings")->table().toCsv(),
              HasSubstr(std::string(optionNamed("hidden").label) + ",7,"));
}

TEST_F(Window, ACorpusIsSearched) {
  addCorpus(*study,
            {.name = "news",
             .test = splitFrom("in New/B-LOC York/I-LOC || renew yorkshire || to NEW/B-LOC YORK/I-LOC 's port")});
  openStudy("Corpora");
  waitForLabel("Place", "Document 1 of 3");
  type("Find", "new york");
  waitForLabel("Found", "2 hits");
  click("Next");
  waitForLabel("Place", "Document 3 of 3");
  EXPECT_TRUE(find<FigureView>("Document")->rectOf(QStringList{kFocusKey}).isValid());
  type("Find", "York's");
  waitForLabel("Found", "1 hit");
  type("Find", "Oslo");
  waitForLabel("Found", "No hit");
  click("Pattern");
  type("Find", "(york");
  waitForLabel("Found", "regular expression");
}

TEST_F(Window, RecentStudiesAreInTheFileMenu) {
  openStudy("Corpora");
  reopen();
  Q_EMIT window->menuBar()->actions().front()->menu()->aboutToShow();
  trigger(qs(study->path().string()));
  waitFor([&] { return window->session().study() != nullptr; });
  EXPECT_EQ(window->session().study()->path(), study->path());
}

TEST_F(Window, TheManualOpensAndFollowsItsLinks) {
  trigger("Manual");
  auto* manual = find<QTextBrowser>("Manual");
  EXPECT_TRUE(manual->toPlainText().startsWith("Tutorial"));
  QStringList sections;
  const auto* pages = find<QListWidget>("Pages of the manual");
  for (int row = 0; row < pages->count(); ++row) {
    if (pages->item(row)->flags() == Qt::NoItemFlags) sections << pages->item(row)->text();
  }
  EXPECT_EQ(sections.join(", ").toStdString(), "Getting started, How to, Reference, Explanation, Contributing");
  Q_EMIT manual->anchorClicked(QUrl("correct-the-gold.md#suspect-labels"));
  EXPECT_EQ(manual->textCursor().block().text(), "Suspect labels");
}

TEST_F(Window, LanguageModelsArePretrainedFromAForm) {
  trigger("Pretrain language models…");
  click("Pretrain");
  waitForLabel("Error", "at least one text file");
  const Split train = easyCorpus().train;
  type("Text files", scratch.write("train.conll", toConllDocuments(train, Task::Ner)).string());
  type("Folder", (scratch / "lm").string());
  find<QSpinBox>("Units")->setValue(4);
  find<QSpinBox>("Epochs")->setValue(1);
  click("Pretrain");
  waitFor([] { return !QApplication::activeModalWidget(); }, "the form to close");
  EXPECT_FALSE(std::filesystem::is_empty(scratch / "lm"));
}

TEST_F(Window, RunsOnAClusterAreFollowedAndCollected) {
  const MockSlurm mock(scratch);
  addCorpus(*study, easyCorpus());
  slurm::Cluster(*study).submit({{"easy", "far", tinySettings()}}, {});
  openStudy("Runs");
  trigger("Runs on the cluster…");
  waitForLabel("Cluster status", "1 task is");
  EXPECT_EQ(find<TableView>("Tasks")->table().rows.at(0).at(4).text, "pending");
  slurm::Cluster(*study).statuses().at(0).task.carryOut(
      [](const auto& own, const RunPlan& run) { trainRun(*own, run); });
  click("Refresh");
  click("Collect results");
  waitForLabel("Cluster status", "Collected 1 run");
  EXPECT_TRUE(study->contents().hasResults("far"));
}

/// Calls `check` with the window, and with each form while it is open.
void forEachWindow(MainWindow& window, const std::function<void(QWidget&)>& check) {
  check(window);
  for (QAction* action : window.menuBar()->actions().at(1)->menu()->actions()) {
    action->trigger();
    for (QDialog* dialog : window.findChildren<QDialog*>()) {
      check(*dialog);
      dialog->reject();
    }
    QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
  }
}

TEST_F(Window, ControlsAndChartCellsHaveNamesForScreenReaders) {
  importTwoSystems();
  openStudy("Compare");
  waitForLabel("Finding", "One run each");
  const QAccessibleInterface* heatmap = QAccessible::queryAccessibleInterface(find<FigureView>("Heatmap"));
  ASSERT_GT(heatmap->childCount(), 8);
  EXPECT_THAT(heatmap->child(0)->text(QAccessible::Name).toStdString(),
              testing::AllOf(testing::StartsWith("easy. "), HasSubstr("Gain +")));

  int controls = 0;
  forEachWindow(*window, [&](QWidget& top) {
    for (QWidget* widget : top.findChildren<QWidget*>()) {
      const QWidget* parent = widget->parentWidget();
      const bool isPart = parent->inherits("QComboBox") || parent->inherits("QAbstractSpinBox") ||
                          widget->window()->inherits("QComboBoxPrivateContainer");
      if (isPart || (widget->focusPolicy() & Qt::TabFocus) == 0 || widget->inherits("QScrollArea") ||
          widget->inherits("QTabWidget") || widget->inherits("QLabel"))
        continue;
      if (widget->inherits("QPushButton") && !widget->isVisibleTo(parent->parentWidget()))
        continue;  // It gets its text when it is shown.
      ++controls;
      const QString name =
          widget->accessibleName() + QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name);
      EXPECT_FALSE(name.isEmpty()) << widget->metaObject()->className() << " " << widget->objectName().toStdString()
                                   << " in " << top.windowTitle().toStdString();
    }
  });
  EXPECT_GT(controls, 150);
}

TEST_F(Window, TheTextOfMenusButtonsAndTabsCanBeTranslated) {
  struct Bracketing : QTranslator {
    bool isEmpty() const override { return false; }
    QString translate(const char* context, const char* text, const char*, int) const override {
      return context == std::string_view("Tagscope") ? "‹" + QString(text) + "›" : QString();
    }
  } translator;
  QApplication::installTranslator(&translator);
  reopen();
  importTwoSystems();
  openStudy("Runs");
  const auto expectTranslated = [](const QString& text) {
    EXPECT_TRUE(text.size() < 2 || text == "easy" || text == "new" || text.contains(u'‹')) << text.toStdString();
  };
  for (const QAction* action : window->findChildren<QAction*>()) expectTranslated(action->text());
  forEachWindow(*window, [&](QWidget& top) {
    expectTranslated(top.isModal() ? top.windowTitle() : QString());
    for (const QPushButton* button : top.findChildren<QPushButton*>()) {
      if (button->property("role") != "link") expectTranslated(button->text());  // A link may be a study's name.
    }
    for (const QTabBar* tabs : top.findChildren<QTabBar*>()) {
      for (int tab = 0; tab < tabs->count(); ++tab) expectTranslated(tabs->tabText(tab));
    }
  });
}

}  // namespace

}  // namespace tagscope::ui
