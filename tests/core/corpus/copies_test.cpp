#include "corpus/copies.h"

#include <gmock/gmock.h>

#include "corpus/folds.h"
#include "corpus/hold_out.h"
#include "corpus/overlap.h"
#include "corpus/search.h"
#include "tests/support/support.h"

namespace tagscope {
namespace {

/// Each of its thirty documents is there twice.
Corpus doubledCorpus() {
  Random random(1);
  const Split once = randomSplit(random, 30, 2);
  Corpus corpus{.train = once};
  corpus.train.append(once, {6, 60});
  corpus.train.append(once, {0, 6});
  return corpus;
}

TEST(Copies, AreEqualWhateverTheirCaseAndTokens) {
  EXPECT_THAT(DistinctDocuments(splitFrom("Do n't | go || stay || DON'T go || stay here").text).numbers,
              testing::ElementsAre(0, 1, 0, 2));
}

TEST(Copies, HashesAreThoseThatSavedModelsHold) {
  // The published value of 64-bit FNV-1a for "foobar".
  const SentenceSet sentences(splitFrom("Foo bar").text);
  EXPECT_EQ(sentences.bytes(), "\xe8\x67\x39\xf7\x71\x41\x94\x85");
  EXPECT_TRUE(SentenceSet::fromBytes(sentences.bytes()).contains(0x85944171f73967e8));
}

TEST(Copies, ShareASplitAndAFold) {
  Corpus held = doubledCorpus(), folded = held;
  holdOutMissingSplits(held);
  dealIntoFolds(folded, 4);
  EXPECT_EQ(held.test.text.documentCount(), 6);
  for (const Corpus& corpus : {held, corpusOfFold(folded, 1), corpusOfFold(folded, 4)}) {
    for (const SplitName split : kSplitNames) {
      const Text& text = corpus.split(split).text;
      EXPECT_EQ(2 * DistinctDocuments(text).copies(), text.documentCount());
    }
  }
}

TEST(Search, JoinsTokensButNotWords) {
  const Corpus corpus{.test = splitFrom("I ran to Iran | do n't see the U.S. 's 北 京")};
  const auto found = [&](const std::string& words) {
    return mapped<std::string>(findInCorpus(corpus, {words}),
                               [&](const Hit& hit) { return corpus.test.text.joined(hit.tokens); });
  };
  for (const auto& [query, hit] :
       {std::pair("Iran", "Iran"), {"i ran", "I ran"}, {"don't", "do n't"}, {"U.S.'s", "U.S. 's"}, {"北京", "北 京"}})
    EXPECT_THAT(found(query), testing::ElementsAre(hit));
}

}  // namespace
}  // namespace tagscope
