#include <QDropEvent>
#include <QMimeData>

#include "study/runs/correcting.h"
#include "tests/ui/window_fixture.h"

namespace tagscope::ui {
namespace {

class OneTagger : public Window {
 protected:
  OneTagger() {
    addCorpus(*study, {.name = "news", .test = splitFrom("Oslo/B-PER met New York/B-LOC | Bo left Oslo/B-PER")});
    ReadReport report;
    const auto file =
        scratch.write("found", "Oslo B-LOC\nmet O\nNew B-LOC\nYork I-LOC\n\nBo B-PER\nleft O\nOslo B-LOC\n");
    importPredictions(*study, {"news", "mine", {file}}, report);
  }

  std::string gold() const { return spell(study->corpus(study->contents().corpus("news"))->test); }
  void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) const {
    QTest::keyClick(find<FigureView>("Document"), key, modifiers);
  }
};

TEST_F(OneTagger, AStudyOpensOnItsCostliestString) {
  window->session().open(study->path());
  waitForLabel("Chosen", "“Oslo” · 2 examples");
  EXPECT_TRUE(find<FigureView>("Document")->rectOf({kFocusKey}).isValid());
  EXPECT_THAT(exportAs("Export", "Chart…", "kinds.svg"), testing::HasSubstr("rong label"));
}

TEST_F(OneTagger, TheGoldIsCorrectedByKeysAndTheFiguresFollow) {
  openStudy("Errors");
  waitForLabel("Selected", "“Oslo”: PER");
  press(Qt::Key_1);
  waitForLabel("Gold", "with 1 edit");
  waitForLabel("Chosen", "1 example");
  clickPart(find<FigureView>("Document"), {kTokenKey, "2"});
  press(Qt::Key_Right, Qt::ShiftModifier);
  press(Qt::Key_1);
  waitForLabel("Gold", "with 2 edits");
  EXPECT_EQ(gold(), "Oslo/B-LOC met New/B-LOC York/I-LOC | Bo left Oslo/B-PER");
  waitForLabel("Finding", "57.1");
  click("Show the original");
  waitForLabel("Finding", "0.0");
  click("Show the corrected");
  press(Qt::Key_Z, Qt::ControlModifier);
  waitForLabel("Gold", "with 1 edit");
}

TEST_F(OneTagger, AnotherWindowsEditAppears) {
  openStudy("Errors");
  waitForLabel("Chosen", "Oslo");
  correctGold(*study, "news", SplitName::Test, {{4, 5, "PER"}});
  waitForLabel("Gold", "with 1 edit");
}

TEST_F(Window, DroppedDocumentsAreTrainedOnAgainAndTheTwoGenerationsCompared) {
  addCorpus(*study, easyCorpus());
  trainTiny(*study, "easy", "mine");
  openStudy("Corpora");
  Random random(1);
  Split more = randomSplit(random, 3, 2);
  more.gold.labels = Vocabulary({"PER", "LOC"});
  QMimeData data;
  data.setUrls({QUrl::fromLocalFile(qs(scratch.write("more.txt", toConllDocuments(more, Task::Ner)).string()))});
  const auto* list = find<QListWidget>("Corpora");
  const QPoint place = list->visualItemRect(list->item(0)).center();
  QDragEnterEvent enter(place, Qt::CopyAction, &data, Qt::LeftButton, {});
  QDropEvent drop(place, Qt::CopyAction, &data, Qt::LeftButton, {});
  for (QEvent* event : std::initializer_list<QEvent*>{&enter, &drop})
    QCoreApplication::sendEvent(list->viewport(), event);
  click("Add documents");
  waitForLabel("Not current", "1 run is not current");

  click("Train again");
  waitForLabel("Finding", "mine (earlier)");
  waitForLabel("Details", "differ only in their training documents");
  EXPECT_THAT(exportAs("Export", "Table as CSV…", "gains.csv"), testing::HasSubstr("mine (earlier) is not current"));
}

TEST_F(Window, ADropDownCorrectsTheLayoutOfAFile) {
  addCorpus(*study, easyCorpus());
  openStudy("Corpora");
  click("Add corpus…");
  find<QLineEdit>("Test")->setText(
      qs(scratch.write("tie/a.jsonl", R"({"tokens": ["Mia"], "a": ["B-PER"], "b": ["B-LOC"]})").string()));
  auto* tags = find<QComboBox>("Tag field");
  EXPECT_EQ(find<QComboBox>("Token field")->currentText(), "tokens");
  tags->setCurrentText("b");
  Q_EMIT tags->activated(tags->currentIndex());
  waitFor([&] { return find<QComboBox>("Scheme")->currentText() == "bio"; }, "the rest of the layout");
  click("Add corpus");
  waitFor([&] { return study->contents().findCorpus("tie") != nullptr; }, "the corpus");
  EXPECT_THAT(study->contents().corpus("tie").labels, testing::ElementsAre("LOC"));
}

}  // namespace
}  // namespace tagscope::ui
