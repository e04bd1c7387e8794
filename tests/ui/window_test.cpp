#include <QCheckBox>
#include <set>

#include "tests/ui/window_fixture.h"
#include "ui/dialogs/form_dialog.h"

namespace tagscope::ui {
namespace {

TEST_F(Window, FromAFileToAnExportedHeatmap) {
  const Split train = easyCorpus().train;
  click("Add your own corpus");
  type("Train", scratch.write("bad.txt", "a O\nb\nc O\n").string());
  waitForLabel("Error", "bad.txt:2");
  type("Train", scratch.write("good.txt", toConll(train.text, nullptr, train.gold, Task::Ner)).string());
  type("Name", "mine");
  type("Study file", (scratch / "new.tagscope").string());
  click("Add corpus");
  waitFor([&] { return !window->session().contents().corpora.empty(); });

  trainFromTheForm(3);
  trainFromTheForm(3);  // The form now proposes more context.
  window->showPage("Compare");
  waitForLabel("Finding", "mentions k=all");
  EXPECT_THAT(exportAs("Export", "Chart…", "out.svg"), testing::HasSubstr("Gain of mentions k=all over sentence"));

  waitForLabel("Finding", "One run each");
  click("Train more seeds");
  waitFor([&] { return std::ranges::count_if(window->session().contents().runs, &RunRecord::finished) == 6; },
          "three seeds each");
  waitFor([&] { return !find<QLabel>("Finding")->text().contains("One run each"); }, "a verdict on the methods");
}

TEST_F(Window, FromACellToItsExampleToAnExport) {
  importTwoSystems();
  openStudy("Compare");
  const Cell cell = *compare(*study, {"old", "new"}).corpora[0].findCell("eLen", "S");
  auto* heatmap = find<FigureView>("Heatmap");
  clickPart(heatmap, {"easy", "eLen", "S"});
  waitForLabel("Cell", "easy · eLen S (= 2)");

  auto* list = find<TableView>("Examples");
  ASSERT_EQ(list->table().rows.size(), cell.fixed);
  EXPECT_EQ(list->table().rows[0][0].text, "Bob Lee");
  auto* document = find<FigureView>("Document");
  EXPECT_TRUE(document->viewport()->rect().intersects(document->rectOf({kFocusKey})));
  QTest::keyClick(list, Qt::Key_Down);
  EXPECT_THAT(list->selectedRows(), testing::ElementsAre(1));
  EXPECT_THAT(exportAs("Export examples", "Table as CSV…", "examples.csv"),
              testing::HasSubstr("fixed,Bob Lee,PER,missed"));
  EXPECT_THAT(exportAs("Export", "Chart…", "heatmap.pdf"), testing::StartsWith("%PDF"));
  chooseFromMenu("Export", "Copy chart");
  EXPECT_FALSE(QApplication::clipboard()->image().isNull());

  type("Find", "no such words");
  EXPECT_TRUE(list->table().rows.empty());
  QTest::keyClick(heatmap, Qt::Key_Right);
  waitForLabel("Cell", "eLen XL (= 3)");
}

TEST_F(Window, HeadroomIsShownForAnySystemAndItsVoteCanBeAdded) {
  importTwoSystems();
  openStudy("Corpora");
  find<QTabBar>("Views")->setCurrentIndex(2);
  waitFor([&] { return find<FigureView>("Headroom")->figure().title == "Headroom of old on easy"; }, "the chart");
  EXPECT_THAT(exportAs("Export", "Table as CSV…", "headroom.csv"), testing::HasSubstr("within 3 sentences"));
  click("Add its vote");
  waitForLabel("Finding", "old vote");
}

TEST_F(Window, TheTrainFormTakesAllForKAndForgetsTheControl) {
  addCorpus(*study, easyCorpus());
  trainTiny(*study, "easy", "control", {{"k", "2"}, {"shuffle-context", "true"}});
  openStudy("Runs");
  click("Train…");
  auto* k = find<QSpinBox>("k");
  k->selectAll();
  QTest::keyClicks(k, "all");
  EXPECT_EQ(find<QLineEdit>("System name")->placeholderText(), "seq k=all");
}

TEST_F(Window, ChangesAreExplainedAndSentencesSwitchedOff) {
  addCorpus(*study, easyCorpus());
  importImperfect(*study, easyCorpus(), "old", 2);
  trainTiny(*study, "easy", "wide", {{"k", "3"}});
  openStudy("Compare");
  waitForLabel("Finding", "wide");
  click("Explain the changes");
  waitForLabel("Why status", "depend on");
  EXPECT_THAT(exportAs("Export sources", "Chart…", "sources.svg"), testing::HasSubstr("Not context"));

  clickPart(find<FigureView>("Heatmap"), {"easy", "eLen", "S"});
  waitForLabel("Why", "robability");
  auto* document = find<FigureView>("Document");
  for (int sentence = 0; sentence < easyCorpus().test.text.sentenceCount(); ++sentence) {
    const QStringList key{kSentenceKey, QString::number(sentence)};
    if (!document->rectOf(key).isValid()) continue;
    document->centreOn(key);
    clickPart(document, key);
    break;
  }
  waitForLabel("Why", "Without 1 sentence");
  click("Switch all on");
  EXPECT_FALSE(find<QLabel>("Why")->text().contains("Without 1 sentence"));
}

TEST_F(Window, SuspectsAreReviewedByKeyboard) {
  importTwoSystems();
  openStudy("Labels");
  waitForLabel("Reviewed", "0 of ");
  QTest::keyClick(find<TableView>("Suspects"), Qt::Key_A);
  QTest::keyClick(find<TableView>("Suspects"), Qt::Key_R);
  waitForLabel("Reviewed", "2 of ");
  find<QPushButton>("Make corrected corpus…");  // It waits for the decisions to be saved.
  const Review kept = review(*study, "easy");
  EXPECT_EQ(kept.suspects[0].decision, Decision::Accepted);
  EXPECT_EQ(kept.suspects[1].decision, Decision::Rejected);
  EXPECT_EQ(kept.corpus->test.gold.spans, easyCorpus().test.gold.spans);
}

TEST_F(Window, PredictionsWithOtherLabelsAreImportedThroughAMap) {
  const Corpus corpus = easyCorpus();
  addCorpus(*study, corpus);
  QString tagged = qs(toConll(corpus.test.text, nullptr, corpus.test.gold, Task::Ner));
  const auto file = scratch.write("outside.txt", tagged.replace("-PER", "-PERSON").toStdString());
  openStudy("Runs");
  click("Import predictions…");
  find<QListWidget>("Files")->addItem(qs(file.string()));
  type("System name", "outside");
  type("Label map", "PERSON=PER");
  click("Import");
  waitFor([&] { return !window->session().contents().runs.empty(); });
  EXPECT_EQ(window->session().contents().runs[0].test, 100);
}

TEST_F(Window, OneButtonTrainsTheBaselineTheCandidateAndItsControl) {
  addCorpus(*study, easyCorpus());
  openStudy("Corpora");
  click("Does context help here?");
  type("Encoder", "no/such/model");
  click("Find out");
  waitForLabel("Error", "no such folder");
  find<QCheckBox>("From scratch")->setChecked(true);
  waitForLabel("Estimate", "9 runs to train");
  click("Find out");
  find<QWidget>("Compare page");
  std::set<std::string> runs;
  waitFor(
      [&] {
        for (const auto& [job, plan] : window->session().plannedRuns())
          runs.insert(fmt::format("{} {}", plan.system, plan.seed));
        return runs.size() == 9;
      },
      "nine runs");
  window->session().training().cancelAll();
  EXPECT_THAT(runs, testing::IsSupersetOf({"sentence 1", "mentions k=all 3"}));
}

TEST_F(Window, ExamplesStayWithTheirPairWhenAnotherSystemFinishes) {
  importTwoSystems();
  openStudy("Compare");
  clickPart(find<FigureView>("Heatmap"), {"easy", "eLen", "S"});
  trainTiny(*study, "easy", "sentence", {});
  trainTiny(*study, "easy", "wide", {{"k", "3"}});
  waitFor([&] { return window->session().contents().hasResults("wide"); });
  EXPECT_EQ(find<QComboBox>("Baseline")->currentText(), "old");
  EXPECT_EQ(find<QComboBox>("Candidate")->currentText(), "new");
}

TEST_F(Window, AFormsButtonStaysOffWhileItsJobRuns) {
  struct Form : FormDialog {
    Form(QWidget* parent, Session& opened) : FormDialog(parent, "Form", "Go"), session(opened) {}
    void submit() override {
      submitJob(session, "Job", [](const Progress&) -> bool { throw InputError("it failed"); }, [](bool) {});
      showError({});  // As an edit does.
    }
    Session& session;
  };
  (new Form(window.get(), window->session()))->open();
  auto* button = find<QPushButton>("Go");
  button->click();
  EXPECT_FALSE(button->isEnabled());
  waitForLabel("Error", "it failed");
  EXPECT_TRUE(button->isEnabled());
}

TEST_F(Window, TheSelectionComesBack) {
  importTwoSystems();
  openStudy("Compare");
  waitForLabel("Finding", "One run each");
  click("These models only");
  click("Swap");
  waitForLabel("Finding", "old loses");
  clickPart(find<FigureView>("Heatmap"), {"easy", "", ""});
  reopen();
  window->session().open(study->path());
  waitForLabel("Finding", "old loses");
  EXPECT_TRUE(find<QLabel>("Cell")->isVisible());
}

TEST_F(Window, ARunCanBeCancelledAndClosingAsksFirst) {
  addCorpus(*study, easyCorpus());
  openStudy("Runs");
  trainFromTheForm(10'000);
  const auto hasRun = [&](RunState state) {
    const std::vector<RunRecord>& runs = window->session().contents().runs;
    return !runs.empty() && runs[0].state == state && !runs[0].curve.empty();
  };
  waitFor([&] { return hasRun(RunState::Running); }, "a live curve");
  EXPECT_FALSE(window->close());
  window->findChild<QMessageBox*>()->reject();
  click("Cancel");
  waitFor([&] { return hasRun(RunState::Interrupted); }, "the run to stop");
  find<TableView>("Runs")->selectRow(0);
  click("Resume");
  waitFor([&] { return hasRun(RunState::Running); }, "the run to resume");
}

TEST_F(Window, AGridIsCountedFirstAndGraphFollowsSeq) {
  addCorpus(*study, easyCorpus());
  openStudy("Runs");
  click("Train a grid…");
  waitForLabel("Estimate", "9 runs to train");  // sentence, mentions and its control.
  for (const char* system : {"mentions", "shuffled mentions", "seq", "graph"}) click(system);
  click("graph takes the best k of seq");
  type("Seeds", "1");
  type("Window sizes", "2, none");
  waitForLabel("Error", "\"none\" for k");
  type("Window sizes", "2, 3");
  find<QSpinBox>("epochs")->setValue(2);
  waitForLabel("Estimate", "4 runs: 3 to train, 1 to train once their k is known; roughly");
  click("Train");
  waitFor([&] { return std::ranges::count_if(window->session().contents().runs, &RunRecord::finished) == 4; },
          "the grid");
  window->showPage("Compare");
  waitFor([&] { return find<QComboBox>("Candidate")->findText("seq best k") >= 0; }, "the sweep");
}

TEST_F(Window, AnOutsideModelIsComparedWithItselfAtTwoWindows) {
  TinyBert bert;
  bert.addClassifier({"O", "B-PER", "B-LOC"});
  addCorpus(*study, easyCorpus());
  openStudy("Runs");
  click("Load model…");
  type("Model", bert.write(scratch));
  find<QSpinBox>("k")->setValue(4);
  click("Run model");
  waitFor([&] { return window->session().contents().runs.size() == 2; }, "both runs");
  waitForLabel("Finding", "tiny k=4");
  EXPECT_EQ(find<QComboBox>("Baseline")->currentText(), "tiny k=1");
}

TEST_F(Window, ACommandIsSweptInWordsAndItsFlawsShowOnErrors) {
  addCorpus(*study, easyCorpus());
  openStudy("Runs");
  click("Load model…");
  type("Command", R"(while read -r line; do echo '{"answer": "Sorry.", "cost": 1}'; done)");
  type("More sizes", "20 words, 40 words");
  click("Run model");
  waitFor([&] { return window->session().contents().runs.size() == 3; }, "three runs");
  EXPECT_NE(window->session().contents().findSystem("command words=40"), nullptr);
  window->showPage("Errors");
  waitForLabel("Finding", "answers held no list of mentions");
}

TEST_F(Window, APublicCorpusWithAWrongChecksumMakesNoStudy) {
  scratch.write("mirror/wikigold/wikigold.conll.txt", "a O\n");
  click("Get public corpora");
  click("wikigold");
  type("Mirror", scratch / "mirror");
  type("Study file", scratch / "new.tagscope");
  click("Download");
  waitForLabel("Error", "checksum");
  EXPECT_FALSE(std::filesystem::exists(scratch / "new.tagscope"));
}

TEST_F(Window, ItSeesWhatAnotherProcessAddsAndAsksBeforeDeleting) {
  openStudy("Compare");
  waitForLabel("Empty", "No corpus yet");
  importTwoSystems();
  waitForLabel("Finding", "new differs from old");

  window->showPage("Runs");
  find<TableView>("Runs")->selectRow(1);
  chooseFromMenu("Selected run", "Delete…");
  EXPECT_EQ(study->contents().runs.size(), 2);
  click("Delete");
  window->showPage("Compare");
  waitForLabel("Empty", "old is the only system");
}

TEST_F(Window, GatesAreFilteredAndTypedTextIsTagged) {
  addCorpus(*study, easyCorpus());
  trainTiny(*study, "easy", "gated", {{"decoder", "jtd"}});
  openStudy("Gates");
  waitForLabel("Matches", "of 24 sentences");
  type("Word", "no such word");
  waitFor([&] { return find<QLabel>("Matches")->text().isEmpty(); });
  type("Word", "oslo");
  waitForLabel("Matches", "sentences");
  EXPECT_THAT(exportAs("Export", "Table as LaTeX…", "gates.tex"), testing::HasSubstr("Oslo & S-LOC"));

  window->showPage("Tag");
  QTest::keyClicks(find<QPlainTextEdit>("Text"), "Ann left Oslo");
  EXPECT_EQ(exportAs("Save tags", "gated as CoNLL…", "tags.conll"), "Ann B-PER\nleft O\nOslo B-LOC\n\n");

  scratch.write("letters/a.txt", "Ann left Oslo");
  click("Tag a folder…");
  for (const char* name : {"letters", "spans.csv"}) {
    type("fileNameEdit", (scratch / name).string());
    QTest::keyClick(find<QLineEdit>("fileNameEdit"), Qt::Key_Return);
  }
  waitFor([&] { return std::filesystem::exists(scratch / "spans.csv"); }, "the spans");
  EXPECT_THAT(readFile(scratch / "spans.csv"), testing::HasSubstr("1,a.txt,9,13,LOC,Oslo,"));
}

TEST_F(Window, EveryPageAndTabFitsASmallScreen) {
  importTwoSystems();
  addCorpus(*study,
            easyCorpus(Task::Cws, "a corpus of another task, with a name that is far too long for any tool bar"));
  trainTiny(*study, "easy", "a system whose name is also far too long for any tool bar", {{"decoder", "jtd"}});
  openStudy("Welcome");
  for (const QString page :
       {"Welcome", "Corpora", "Runs", "Compare", "Overview", "Measures", "Gates", "Labels", "Tag"}) {
    window->showPage(page);
    waitFor([&] { return window->session().background().statuses().empty(); });
    QApplication::processEvents();
    for (QTabBar* tabs : find<QWidget>(page + " page")->findChildren<QTabBar*>()) {
      for (int tab = 0; tab < tabs->count(); ++tab) {
        tabs->setCurrentIndex(tab);
        window->repaint();
      }
    }
    EXPECT_LE(window->minimumSizeHint().width(), 1280) << page.toStdString();
    EXPECT_LE(window->minimumSizeHint().height(), 760) << page.toStdString();
  }
}

TEST(LatestRequest, DropsResultsThatAreNoLongerWanted) {
  Session session;
  LatestRequest request(session);
  std::vector<int> delivered;
  for (const int number : {1, 2}) {
    request.start({}, [number](const Progress&) { return number; }, [&](int result) { delivered.push_back(result); });
    ASSERT_TRUE(session.background().waitUntilIdle(std::chrono::minutes(1)));
  }
  QApplication::processEvents();
  EXPECT_THAT(delivered, testing::ElementsAre(2));
}

}  // namespace
}  // namespace tagscope::ui
