#include "base/strings.h"
#include "context/window_rules.h"
#include "tests/support/support.h"

namespace tagscope {
namespace {

/// Such as "0 [1] 2 | [3 4]", with the targets in brackets.
std::string shapeOf(const Windows& windows) {
  std::vector<std::string> parts;
  for (const Window& window : windows) {
    if (!parts.empty()) parts.emplace_back("|");
    for (int i = 0; i < std::ssize(window.sentences); ++i)
      parts.push_back(fmt::format("{}{}{}", i == window.targets.begin ? "[" : "", window.sentences[i],
                                  i + 1 == window.targets.end ? "]" : ""));
  }
  return join(parts, " ");
}

TEST(Windows, BlocksStayWithinDocumentsUnlessShuffled) {
  const Text text = splitFrom("a | b | c || d | e | f | g | h").text;
  EXPECT_EQ(shapeOf(windowsOf(text, {.k = 2})), "[0 1] | [2] | [3 4] | [5 6] | [7]");
  EXPECT_NE(shapeOf(windowsOf(text, {.k = 2, .shuffled = true})), shapeOf(windowsOf(text, {.k = 2})));
}

TEST(Windows, CentredOnesHaveHalfTheirNeighboursOnEachSide) {
  const Text text = splitFrom("a | b | c | d || e").text;
  EXPECT_EQ(shapeOf(windowsOf(text, {"centred", 3})), "[0] 1 | 0 [1] 2 | 1 [2] 3 | 2 [3] | [4]");
  EXPECT_EQ(shapeOf(windowsOf(text, {"centred", 2})), "[0] | 0 [1] | 1 [2] | 2 [3] | [4]");
}

TEST(Windows, RetrievedOnesPreferRareWordsAndKeepTheirOrder) {
  const Text text =
      splitFrom("the Kessel won | the dog ran | the cat sat | rain fell | the KESSEL left || Kessel").text;
  EXPECT_EQ(shapeOf(windowsOf(text, {"retrieved", 2})), "[0] 4 | 0 [1] | 1 [2] | 2 [3] | 0 [4] | [5]");
  EXPECT_THAT(windowsOf(text, {"retrieved", 3})[4].sentences, testing::ElementsAre(0, 2, 4));
}

TEST(Windows, AWholeDocumentIsCutIntoEqualPartsOnlyIfItIsVeryLong) {
  EXPECT_EQ(shapeOf(windowsOf(splitFrom("a | b | c || d").text, {.k = kWholeDocument})), "[0 1 2] | [3]");
  std::string words;
  for (int i = 0; i < 3000; ++i) words += "a b c d | ";
  const Windows parts = windowsOf(splitFrom(words).text, {.k = kWholeDocument});
  EXPECT_THAT(parts, testing::AllOf(testing::SizeIs(3), testing::Each(testing::Field(&Window::tokens, 4000))));
}

TEST(Windows, EverySentenceIsTheTargetOfExactlyOne) {
  Random random(1);
  const Text text = randomSplit(random, 5, 7).text;
  for (const WindowKind& kind : windowKinds()) {
    if (kind.isControl) continue;
    for (const int k : {1, 2, 3, kWholeDocument}) {
      for (const bool shuffled : {false, true})
        EXPECT_NO_THROW(checkTargets(text, windowsOf(text, {kind.name, k, shuffled, 3})));
    }
  }
  Windows windows = windowsOf(text, {});
  windows.back() = windows.front();
  EXPECT_THROW(checkTargets(text, windows), std::invalid_argument);
}

TEST(Windows, TheirSizeDoesNotChangeTheNumberOfUpdates) {
  const Text text = easyCorpus().train.text;
  for (const WindowRule& rule : {WindowRule{.k = 1}, {.k = 2}, {.k = 4}, {"centred", 3}})
    EXPECT_EQ(groupsOf(windowsOf(text, rule), 50, &Window::targetTokens).size(), (text.tokenCount() + 49) / 50)
        << rule.k;
}

TEST(Windows, GroupsForThreadsCoverThemAndShrinkTowardsTheEnd) {
  const Windows windows = windowsOf(easyCorpus().train.text, {});
  const std::vector<std::span<const Window>> groups = groupsForThreads(windows, 160, 2);
  const Window* next = windows.data();
  for (const std::span<const Window> group : groups) {
    EXPECT_EQ(group.data(), next);
    next += group.size();
  }
  EXPECT_EQ(next, windows.data() + windows.size());
  EXPECT_GT(groups.front().size(), 3 * groups[groups.size() - 2].size());
  EXPECT_TRUE(groupsForThreads({}, 160, 2).empty());
}

}  // namespace
}  // namespace tagscope
