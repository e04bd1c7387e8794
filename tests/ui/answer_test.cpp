#include <QClipboard>
#include <QDoubleSpinBox>
#include <QDropEvent>
#include <QMimeData>
#include <QPlainTextEdit>
#include <QScrollBar>
#include <QTabBar>

#include "report/result_tables.h"
#include "study/runs/editing.h"
#include "study/taggers/next_steps.h"
#include "tests/ui/window_fixture.h"
#include "ui/application.h"
#include "ui/dialogs/dialogs.h"
#include "wording/verdict.h"

namespace tagscope::ui {

// The Compare page as the answer, and the ways from it to examples and figures.

namespace {

TEST_F(Window, ADroppedFolderIsSortedIntoItsSplits) {
  const Corpus corpus = easyCorpus();
  for (const SplitName name : kSplitNames)
    scratch.write("finnish/" + nameOf(name) + ".tsv", toConllDocuments(corpus.split(name), Task::Ner));
  scratch.write("finnish/README.md", "About the data");
  QMimeData dropped;
  dropped.setUrls({QUrl::fromLocalFile(qs((scratch / "finnish").string()))});
  QDragEnterEvent enter({}, Qt::CopyAction, &dropped, Qt::LeftButton, {});
  QDropEvent drop({}, Qt::CopyAction, &dropped, Qt::LeftButton, {});
  for (QEvent* event : std::initializer_list<QEvent*>{&enter, &drop}) QApplication::sendEvent(window.get(), event);
  type("Study file", (scratch / "new.tagscope").string());
  click("Add corpus");
  find<QPushButton>("Does context help here?");
  const CorpusRecord& added = window->session().contents().corpus("finnish");
  for (const SplitName name : kSplitNames) EXPECT_EQ(added.size(name), SplitSize::of(corpus.split(name)));
}

TEST_F(Window, TheAnswerHasBothSystemsScores) {
  importTwoSystems();
  openStudy("Compare");
  const Table& table = find<TableView>("Scores")->table();
  ASSERT_EQ(table.rows.size(), 2);
  // "old" drops every second span, and invents none.
  const auto spans = std::ssize(easyCorpus().test.gold.spans);
  EXPECT_EQ(table.rows[0][2].value, 100);
  EXPECT_DOUBLE_EQ(table.rows[0][3].value.value_or(0), Counts::percent(spans - spans / 2, spans));
  EXPECT_DOUBLE_EQ(table.rows[1][1].value.value_or(0), study->contents().chosenRun("easy", "new").test.value_or(-1));
}

TEST_F(Window, CompareIsNarrowedToSomeCorporaAndItsMethodCopied) {
  importTwoSystems();
  addCorpus(*study, easyCorpus(Task::Ner, "other"));
  for (const char* system : {"old", "new"})
    importImperfect(*study, easyCorpus(Task::Ner, "other"), system, system[0] == 'o' ? 3 : 5);
  openStudy("Compare");
  waitForLabel("Finding", "on average");
  chooseFromMenu("All corpora", "other");
  waitForLabel("Finding", "on other");
  click("Copy method");
  EXPECT_EQ(QApplication::clipboard()->text().toStdString(),
            verdictOf(compare(*study, {"old", "new", {"other"}})).method);
  chooseFromMenu("1 of 2 corpora", "All corpora");
  waitForLabel("Finding", "on average");
}

TEST_F(Window, TheBaselinesHeadroomIsShownWhileTheCandidateTrains) {
  addCorpus(*study, easyCorpus());
  trainTiny(*study, "easy", "sentence");
  openStudy("Compare");
  window->session().train({{"easy", "slow", tinySettings({{"epochs", "10000"}, {"patience", "10000"}})}});
  waitFor([&] { return find<FigureView>("Heatmap")->figure().title == "Headroom of sentence on easy"; },
          "the headroom");
  window->session().training().cancelAll();
}

TEST_F(Window, TheNextStepIsSeedsThenTheControlThenALargerK) {
  addCorpus(*study, easyCorpus());
  const auto addSeed = [&](int seed) {
    trainTiny(*study, "easy", "weak", {{"epochs", "1"}, {"lr", "0.0001"}}, seed);
    trainTiny(*study, "easy", "wide", {{"k", "3"}}, seed);
  };
  const auto step = [&] { return nextStep(*study, compare(*study, {"weak", "wide"})); };
  addSeed(1);
  EXPECT_EQ(step().title, "Train more seeds");
  EXPECT_EQ(step().runs.size(), 4);
  for (const int seed : {2, 3}) addSeed(seed);
  openStudy("Compare");
  click("Train the control");
  waitFor([&] { return find<TableView>("Scores")->table().rows.size() == 3; }, "the control's row");
  // The gain comes from the longer training, so the control has it too.
  waitForLabel("Finding", "cannot be credited to context");
  waitForLabel("Reason", "Test data is the limit");
  const NextStep folds = step();
  EXPECT_EQ(folds.corpusToFold, "easy");
  EXPECT_EQ(folds.runs.size(), 9);
  EXPECT_EQ(folds.runs.at(0).corpus, "easy folds");

  const NextStep wider = nextStep(*study, compare(*study, {"seq k=3 shuffled", "wide", {}, {}, {.fixed = true}}));
  EXPECT_EQ(wider.title, "Train a larger k");
  EXPECT_EQ(wider.candidate, "seq k=10");
  EXPECT_EQ(wider.runs.at(2).settings, tinySettings({{"k", "10"}}));
}

TEST_F(Window, TheVerdictLeadsToTheLeversAndTheyToASavedModel) {
  addCorpus(*study, easyCorpus());
  addFoldedCopy(*study, "easy", "folded", 3);
  for (const int seed : {1, 2, 3}) {
    trainTiny(*study, "folded", "narrow", {}, seed);
    trainTiny(*study, "folded", "wide", {{"context", "mentions"}}, seed);
  }
  openStudy("Compare");
  waitForLabel("Reason", "Context is one lever of several");
  click("What would help most?");
  waitForLabel("Levers", "More context gives");
  click("Measure more data");
  click("Find out");
  waitForLabel("Levers", "Twice the data is forecast to give");
  waitFor([&] { return window->session().plannedRuns().empty(); }, "the runs");
  EXPECT_EQ(study->contents().finishedRuns("folded", "wide share=0.25").size(), 3);
  EXPECT_TRUE(find<QPushButton>("Save the best model…")->isEnabled());
  for (const char* name : {"levers", "data", "precision-recall"})
    EXPECT_NO_THROW(exportByName(study, name, {.width = "column"}, scratch / (std::string(name) + ".svg"))) << name;

  openStudy("Tag");
  find<QPlainTextEdit>("Text")->setPlainText("Ann saw Oslo");
  waitFor([&] { return find<FigureView>("Tagged")->figure().title.contains(", final"); }, "the final model's tags");
}

TEST_F(Window, AThresholdIsFoundForTheWantedPrecision) {
  addCorpus(*study, easyCorpus());
  trainTiny(*study, "easy", "mine", {{"epochs", "20"}});
  openStudy("Errors");
  find<QTabBar>("Lists")->setCurrentIndex(4);
  waitForLabel("Threshold", "For a precision of 95");
  find<QDoubleSpinBox>("Wanted precision")->setValue(80);
  waitForLabel("Threshold", "For a precision of 80, dev needs no threshold");
}

TEST_F(Window, SharedErrorsAreListedAndAConfusionOpensItsExamples) {
  addCorpus(*study, easyCorpus());
  importImperfect(*study, easyCorpus(), "old", 2);
  importImperfect(*study, easyCorpus(), "new", 4);
  openStudy("Compare");
  clickPart(find<FigureView>("Heatmap"), {"easy", "", ""});
  waitForLabel("Cell", "spans");
  auto* changes = find<QTabBar>("Changes");
  EXPECT_EQ(changes->tabText(4), qformat("Both wrong {}", easyCorpus().test.gold.spans.size() / 4));

  window->showPage("Overview");
  find<QTabBar>("Charts")->setCurrentIndex(6);
  clickPart(find<FigureView>("Chart"), {"easy", "1", "2"});
  waitForLabel("Cell", "gold PER, predicted none");
  const Pairing pairing = *compare(*study, {"old", "new"}).corpora[0].pairing;
  double listed = 0;
  for (int tab = 0; tab < changes->count(); ++tab) listed += changes->tabText(tab).section(' ', -1).toInt();
  EXPECT_EQ(listed, confusions(pairing.profile->gold(), pairing.baseline, pairing.labels).counts[1][2]);
}

TEST_F(Window, TheExportDialogPreviewsThePrintedSizeAndGivesACaption) {
  importTwoSystems();
  openStudy("Compare");
  waitForLabel("Finding", "One run each");
  chooseFromMenu("Export", "Chart…");
  const QSize full = find<QLabel>("Preview")->pixmap().size();
  find<QComboBox>("Size")->setCurrentIndex(0);
  EXPECT_NEAR(1.0 * find<QLabel>("Preview")->pixmap().width() / full.width(), 7.7 / 16, 0.01);
  click("Leave out title and notes");
  click("Copy caption");
  EXPECT_TRUE(QApplication::clipboard()->text().startsWith("Gain of new over old"));
  find<QComboBox>("Size")->setCurrentText("Another width");
  type("Width", "wide");
  waitForLabel("Error", "found the width");
  click("Cancel");

  openExportDialog(window.get(), window->session(), {"tall", {.body = [](Canvas&, double, double) { return 2000.0; }}});
  click("Save…");
  waitForLabel("Error", "cannot fit 16 cm");
}

TEST_F(Window, BucketsAreSetInTheirDialog) {
  importTwoSystems();
  openStudy("Compare");
  waitForLabel("Finding", "One run each");
  click("Buckets…");
  find<QSpinBox>("Buckets")->setValue(2);
  type("eLen", "2, 1");
  click("Apply");
  waitForLabel("Error", "rising numbers");
  type("eLen", "1, 2");
  click("Apply");
  auto* heatmap = find<FigureView>("Heatmap");
  clickPart(heatmap, {"easy", "eLen", ">2"});
  EXPECT_TRUE(heatmap->rectOf(QStringList{"easy", "sLen", "L"}).isValid());
  EXPECT_FALSE(heatmap->rectOf(QStringList{"easy", "sLen", "XL"}).isValid());
}

TEST_F(Window, EachSourceOfCorrelationsOpensWithItsHeadersInView) {
  importTwoSystems();
  window->resize(1280, 720);
  openStudy("Measures");
  find<QTabBar>("Charts")->setCurrentIndex(2);
  click("Show published figures");
  auto* chart = find<FigureView>("Chart");
  waitFor([&] { return chart->current().value(0).contains("Fu"); }, "a published cell");
  EXPECT_EQ(chart->verticalScrollBar()->value(), 0);
}

}  // namespace

}  // namespace tagscope::ui
