#include "analysis/comparison.h"

#include <algorithm>

#include "analysis/examples.h"
#include "analysis/scores.h"
#include "analysis/significance.h"
#include "analysis/statistics.h"
#include "base/strings.h"
#include "tests/support/support.h"
#include "wording/method.h"
#include "wording/places.h"
#include "wording/verdict.h"

namespace tagscope {
namespace {

using testing::HasSubstr;

std::shared_ptr<const Pairing> pairingOf(const Corpus& corpus, const std::vector<Tagging>& baseline,
                                         const std::vector<Tagging>& candidate) {
  return std::make_shared<Pairing>(std::make_shared<Profile>(std::make_shared<Corpus>(corpus)), baseline, candidate);
}

Comparison judged(const std::vector<std::shared_ptr<const Pairing>>& pairings, const CompareOptions& options = {}) {
  Comparison comparison{"a", "b"};
  for (const auto& pairing : pairings) comparison.corpora.push_back(compareOnCorpus(pairing, options));
  judge(comparison, options);
  return comparison;
}

CorpusComparison rowOf(const std::shared_ptr<const Pairing>& pairing, const CompareOptions& options) {
  return judged({pairing}, options).corpora.front();
}

Verdict verdictOn(const CorpusComparison& row) {
  return verdictOf({"a", "b", {}, {row}, {{row.corpus().task, {row.overall}}}});
}

Corpus randomCorpus(Random& random, int documents) {
  return {"random", Task::Ner, "", randomSplit(random, 20, 5), {}, randomSplit(random, documents, 5)};
}

/// The gold spans with errors, whose rate varies by document as real ones do.
Tagging withErrors(const Split& split, double rate, Random& random) {
  Tagging tagging{split.gold.labels};
  for (int document = 0; document < split.text.documentCount(); ++document) {
    const double here = 2 * rate * random.uniform();
    for (const Span& span :
         overlapping(split.text, split.gold.spans, split.text.tokensOf(split.text.sentencesOf(document)))) {
      if (!random.chance(here)) {
        tagging.spans.push_back(span);
      } else if (random.chance(0.5)) {
        tagging.spans.push_back({span.begin, span.begin + 1, 1 - span.label});
      }
    }
  }
  return tagging;
}

TEST(Scores, AreMicroAveragedOverExactSpans) {
  const Scores scores = score(splitFrom("a/B-X b/I-X c/B-Y d/B-Y e").gold, splitFrom("a/B-X b c/B-Y d/B-Z e/B-Y").gold);
  EXPECT_EQ(scores.overall.precision(), 25);
  EXPECT_DOUBLE_EQ(scores.overall.recall(), 100.0 / 3);
  EXPECT_DOUBLE_EQ(scores.overall.f1(), 200.0 / 7);
  EXPECT_EQ(scores.labels.at("Y").f1(), 50);
  EXPECT_EQ(scores.labels.at("Z").recall(), 0);
}

TEST(Comparison, SeedsAreAveraged) {
  const Corpus corpus{.test = splitFrom("a/B-X b/B-X")};
  const Cell cell =
      rowOf(pairingOf(corpus, {splitFrom("a/B-X b").gold}, {corpus.test.gold, splitFrom("a b").gold}), {}).overall;
  EXPECT_DOUBLE_EQ(cell.baseline, 200.0 / 3);
  EXPECT_EQ(cell.candidate, 50);
  EXPECT_EQ(cell.fixed, 0.5);
  EXPECT_EQ(cell.broken, 0.5);
  // The seeds' pooled variance is 5,000, with one degree of freedom.
  EXPECT_DOUBLE_EQ(cell.noise.seeds.value, 5000 * (1 + 0.5));
  EXPECT_EQ(cell.noise.seeds.freedom, 1);
  EXPECT_EQ(cell.low, -100);
  EXPECT_TRUE(cell.tooSmall());
}

TEST(Comparison, BucketsAddUpAndExamplesMatchTheirCell) {
  Random random(3);
  const Corpus corpus = randomCorpus(random, 25);
  const auto pairing =
      pairingOf(corpus, {withErrors(corpus.test, 0.3, random)}, {withErrors(corpus.test, 0.1, random)});
  const CorpusComparison row = rowOf(pairing, {.attributes = {"all"}, .fixed = true});
  ASSERT_EQ(row.panels.size(), 12);
  EXPECT_TRUE(row.byDocument());
  EXPECT_TRUE(row.overall.significant());
  for (const Panel& panel : row.panels) {
    int count = 0;
    for (const Cell& cell : panel.cells) {
      count += cell.count;
      const std::vector<Example> examples = examplesOf(*pairing, panel.attribute.get(), cell.bucket.name, {});
      EXPECT_EQ(std::ranges::count(examples, Change::Fixed, &Example::change), cell.fixed);
      EXPECT_EQ(std::ranges::count(examples, Change::Broken, &Example::change), cell.broken);
      EXPECT_GE(cell.q, cell.p);
    }
    EXPECT_EQ(count, panel.attribute->unitsOf(corpus.test.gold.spans, Task::Ner).size()) << panel.attribute->name;
  }
  EXPECT_THAT(verdictOn(row).headline,
              testing::StartsWith(fmt::format("b gains {:.2f} [{:.2f}, {:.2f}] F1 over a on random.", row.overall.delta,
                                              row.overall.low, row.overall.high)));
}

TEST(Verdict, IdenticalRunsCountOnceAndSharedWeightsNeedNoSeeds) {
  Random random(6);
  const Corpus corpus = randomCorpus(random, 40);
  const Tagging worse = withErrors(corpus.test, 0.3, random), better = withErrors(corpus.test, 0.05, random);
  Pairing pairing = *pairingOf(corpus, {worse, worse, worse}, {better, better});
  const CorpusComparison copies = rowOf(std::make_shared<Pairing>(pairing), {});
  EXPECT_GT(copies.overall.low, 0);
  EXPECT_FALSE(copies.overall.significant());
  EXPECT_THAT(verdictOn(copies).text(),
              testing::AllOf(HasSubstr("One run each"), HasSubstr(copies.overall.gainText())));
  EXPECT_THAT(methodNotes({&copies, 1}), testing::Contains(HasSubstr("identical, and count once")));

  pairing.baselineModels = pairing.candidateModels = {"one model"};
  EXPECT_TRUE(rowOf(std::make_shared<Pairing>(pairing), {}).overall.significant());
}

TEST(Verdict, ANullResultSaysWhatItRulesOutAndWhatWouldHelp) {
  Random random(7);
  const Corpus corpus = randomCorpus(random, 40);
  const auto twoSeeds = [&](double first, double second) {
    return std::vector{withErrors(corpus.test, first, random), withErrors(corpus.test, second, random)};
  };
  CorpusComparison row = rowOf(pairingOf(corpus, twoSeeds(0.1, 0.3), twoSeeds(0.3, 0.1)), {});
  row.unfinishedRuns = 1;

  EXPECT_THAT(
      verdictOn(row).details,
      testing::ElementsAre(fmt::format("A gain of up to {:.2f} could still hide there. This study would have found a "
                                       "gain of {:.2f} four times in five; more seeds would lower that most.",
                                       row.overall.high, row.overall.detectable()),

                           HasSubstr("1 run was still improving")));
  row.overall.setNoise({{9, 30}, {0.01, 8}});
  EXPECT_THAT(verdictOn(row).details.front(), HasSubstr("more test data"));
  row.overall.setNoise({{0.01, 30}, {900, 2}});
  EXPECT_THAT(verdictOn(row).details.front(), HasSubstr("too small to find any gain four times in five; more seeds"));
}

TEST(Comparison, TheTestVarianceIsThatOfLeavingOutEachDocument) {
  Random random(8);
  const Corpus corpus{.name = "c", .test = randomSplit(random, 6, 30)};
  const Tagging before = withErrors(corpus.test, 0.4, random), after = withErrors(corpus.test, 0.1, random);
  std::vector<double> gains;
  for (int document = 0; document < 6; ++document) {
    const auto without = [&](Tagging tagging) {
      std::erase_if(tagging.spans,
                    [&](const Span& span) { return corpus.test.text.sentenceOf(span.begin) / 30 == document; });
      return tagging;
    };
    const Tagging gold = without(corpus.test.gold);
    gains.push_back(score(gold, without(after)).overall.f1() - score(gold, without(before)).overall.f1());
  }
  const Variance found = rowOf(pairingOf(corpus, {before}, {after}), {.fixed = true}).overall.noise.test;
  EXPECT_NEAR(found.value, variance(gains) * 25 / 6, 1e-9);
  EXPECT_NEAR(found.freedom, 5, 0.1);
}

TEST(Comparison, DocumentsThatAgreeByChanceAreNoCertainty) {
  const auto fiveTimes = [](const std::string& one) { return splitFrom(join(std::vector(5, one), " || ")); };
  const std::string rest = " | b/B-X | c/B-X | d/B-X | e/B-X";
  const Corpus corpus{.test = fiveTimes("a/B-X" + rest)};
  EXPECT_FALSE(rowOf(pairingOf(corpus, {fiveTimes("a" + rest).gold}, {corpus.test.gold}), {.fixed = true})
                   .overall.significant());
}

TEST(Verdict, WithUnderFiveDocumentsItIsAboutThoseAlone) {
  Random random(9);
  for (const int documents : {4, 5}) {
    const Corpus corpus = randomCorpus(random, documents);
    const Verdict verdict = verdictOf(
        judged({pairingOf(corpus, {withErrors(corpus.test, 0.3, random)}, {corpus.test.gold})}, {.fixed = true}));
    EXPECT_EQ(verdict.text().find("those documents alone") != std::string::npos, documents == 4);
    EXPECT_THAT(verdict.method, HasSubstr(documents == 4 ? "the 20 test sentences" : "the 5 test documents"));
  }
}

class ThreeCorpora : public testing::Test {
 protected:
  ThreeCorpora() {
    for (const double rate : {0.05, 0.1, 0.3}) {
      Corpus corpus = randomCorpus(random, 60);
      corpus.name = fmt::format("c{}", pairings.size());
      pairings.push_back(
          pairingOf(corpus, {withErrors(corpus.test, 0.3, random)}, {withErrors(corpus.test, rate, random)}));
    }
  }

  Random random{10};
  std::vector<std::shared_ptr<const Pairing>> pairings;
};

TEST_F(ThreeCorpora, TheHeadlineCountsTheStarsAndSaysWhereTheGainLies) {
  // The baseline also drops every span of two tokens on the first corpus.
  Pairing first = *pairings[0];
  std::erase_if(first.baseline[0], [](const Span& span) { return span.size() == 2; });
  pairings[0] = std::make_shared<Pairing>(first);
  const Comparison comparison = judged(pairings, {.fixed = true});
  const Verdict verdict = verdictOf(comparison);

  int stars = 0, marks = 0;
  for (const CorpusComparison& row : comparison.corpora) {
    EXPECT_EQ(row.overall.significant(), row.corpus().name != "c2");
    for (const Panel& panel : row.panels) {
      for (const Cell& cell : panel.cells) {
        stars += cell.significant() ? 1 : 0;
        marks += cell.standsOut ? 1 : 0;
      }
    }
  }
  EXPECT_GT(marks, 1);
  EXPECT_THAT(verdict.headline, testing::ContainsRegex("gains most on names [^.]*\\(eLen "));
  EXPECT_THAT(verdict.headline,
              testing::AllOf(HasSubstr("better on 2 of 3 corpora"), HasSubstr(fmt::format(", {} have a star", stars))));
  EXPECT_THAT(verdict.method,
              testing::MatchesRegex("[A-Z][^.]*60 test documents[^.]*\\. An [^.]*0\\.05[^.]* all 4\\. Only [^.]*\\."));
}

TEST_F(ThreeCorpora, ABucketsMeanIsThatOfItsCorporaWithANarrowerInterval) {
  const Comparison comparison = judged(pairings, {.fixed = true});
  const Cell& overCorpora = *findCell(comparison.bucketMeans(), "sLen", "XS");
  double sum = 0;
  for (const CorpusComparison& row : comparison.corpora) {
    const Cell& own = *row.findCell("sLen", "XS");
    sum += own.delta;
    EXPECT_LT(overCorpora.high - overCorpora.low, own.high - own.low);
  }
  EXPECT_NEAR(overCorpora.delta, sum / 3, 1e-9);
  EXPECT_EQ(overCorpora.corpora, 3);
  EXPECT_TRUE(overCorpora.significant());

  EXPECT_FALSE(findCell(judged(pairings).bucketMeans(), "sLen", "XS")->significant()) << "one run each";
  EXPECT_TRUE(judged({pairings[0]}, {.fixed = true}).bucketMeans().empty());
}

TEST(Comparison, TwoBucketsAreTheLowestAndTheHighestAndOneHasNoColumn) {
  const Corpus corpus{.test = splitFrom("a/B-X b/B-X c | d/B-X e/I-X f")};
  const auto comparisonOf = [&](const CompareOptions& options) {
    return judged({pairingOf(corpus, {corpus.test.gold}, {corpus.test.gold})}, options);
  };
  const auto columns = [&](const CompareOptions& options) {
    return mapped<std::string>(columnsOf(comparisonOf(options)),
                               [](const Columns& each) { return each.attribute->name; });
  };
  const Comparison comparison = comparisonOf({});
  EXPECT_EQ(comparison.corpora[0].findCell("eLen", "XS")->count, 2);
  EXPECT_EQ(comparison.corpora[0].findCell("eLen", "XL")->count, 1);
  EXPECT_THAT(columns({}), testing::AllOf(testing::Contains("eLen"), testing::Not(testing::Contains("sLen"))));
  EXPECT_THAT(columns({.attributes = {"sLen"}}), testing::ElementsAre("sLen"));
}

TEST(Places, ABucketIsSaidInPlainWords) {
  const auto words = [](Task task, const char* attribute, const Bucket& bucket) {
    return unitsIn(task, *findAttribute(task, attribute), bucket, bucketNames(4));
  };
  EXPECT_EQ(words(Task::Ner, "eFre", {"XS", "= 0"}), "names that train lacks");
  EXPECT_EQ(words(Task::Ner, "eFre", {"XS", "0 to 0.1"}), "names that are rare in train");
  EXPECT_EQ(words(Task::Ner, "mDist", {"1–2"}), "names that recur within two sentences");
  EXPECT_EQ(words(Task::Ner, "label", {"XL"}), "names labelled XL");
  EXPECT_EQ(words(Task::Cws, "wLen", {"XL"}), "words that are long");
  EXPECT_EQ(words(Task::Chunk, "sLen", {"L"}), "chunks whose sentence length is middling");
}

TEST_F(ThreeCorpora, WhichAttributesAreShownChangesNoStar) {
  const Comparison all = judged(pairings, {.attributes = {"all"}, .fixed = true}),
                   one = judged(pairings, {.attributes = {"sLen"}, .fixed = true});
  EXPECT_EQ(one.corpora[1].panels.size(), 1);
  EXPECT_EQ(one.corpora[1].findCell("sLen", "S")->q, all.corpora[1].findCell("sLen", "S")->q);
  EXPECT_EQ(judged(pairings, CompareOptions{.fixed = true}.overallOnly()).corpora[1].overall.q,
            all.corpora[1].overall.q);
}

TEST_F(ThreeCorpora, SharedTestTextCountsOnce) {
  const Comparison once = judged(pairings, {.fixed = true});
  pairings.insert(pairings.end(), 2, pairings[0]);
  const Comparison thrice = judged(pairings, {.fixed = true});
  EXPECT_NEAR(thrice.mean().delta, once.mean().delta, 1e-9);
  EXPECT_NEAR(thrice.mean().low, once.mean().low, 1e-6);
  EXPECT_EQ(thrice.independentGains().size(), 3);
  EXPECT_THAT(verdictOf(thrice).text(), HasSubstr("count as one in the mean: c0."));
}

TEST_F(ThreeCorpora, OneSetOfModelsOnSeveralCorporaIsTrainedOnlyOnce) {
  const auto seedVariance = [&](bool shared) {
    Random own(1);
    std::vector<std::shared_ptr<const Pairing>> seeded;
    for (const auto& each : pairings) {
      const Corpus& corpus = each->profile->corpus();
      const auto two = [&] {
        return std::vector{withErrors(corpus.test, 0.1, own), withErrors(corpus.test, 0.3, own)};
      };
      Pairing pairing = *pairingOf(corpus, two(), two());
      pairing.baselineModels = {shared ? "a" : corpus.name};
      seeded.push_back(std::make_shared<Pairing>(pairing));
    }
    return judged(seeded, CompareOptions().overallOnly()).mean().noise.seeds.value;
  };
  EXPECT_NEAR(seedVariance(true) / seedVariance(false), 3, 0.2);
}

TEST_F(ThreeCorpora, ContextIsCreditedOnlyIfTheCandidateBeatsItsControlToo) {
  Comparison comparison = judged({pairings[0]}, {.fixed = true});
  comparison.overControl = std::make_shared<Comparison>(comparison);
  EXPECT_TRUE(verdictOf(comparison).creditsContext);
  EXPECT_THAT(verdictOf(comparison).headline,
              HasSubstr("also beats its shuffled control, by " + comparison.mean().gainText()));

  comparison.overControl = std::make_shared<Comparison>(judged({pairings[2]}, {.fixed = true}));
  EXPECT_FALSE(verdictOf(comparison).creditsContext);
  EXPECT_THAT(verdictOf(comparison).headline, HasSubstr("cannot be credited to context"));
}

TEST(Comparison, MetadataAndFurtherColumnsAreAttributes) {
  Corpus corpus{.test = splitFrom("a/B-X || b/B-X || c/B-X")};
  Text& text = corpus.test.text;
  text.documents() = {{0, {.metadata = {{"age", "old"}, {"label", "x"}}}},
                      {1, {.metadata = {{"age", "new"}}}},
                      {2, {.metadata = {{"age", "new"}}}}};
  text.fillColumn("case", "lower", 2);
  text.fillColumn("case", "upper", 3);
  const auto pairing = pairingOf(corpus, {splitFrom("a/B-X || b || c").gold}, {corpus.test.gold});
  const CorpusComparison row = rowOf(pairing, {});
  EXPECT_EQ(row.findCell("age", "old")->delta, 0);
  EXPECT_EQ(row.findCell("age", "new")->delta, 100);
  EXPECT_EQ(row.findCell("case", "lower")->count, 2);
  EXPECT_EQ(row.findCell("own-label", "(none)")->count, 2);
  EXPECT_EQ(examplesOf(*pairing, row.findAttribute("age"), "new", {}).size(), 2);
  EXPECT_EQ(rowOf(pairing, {.attributes = {"case"}}).panels.size(), 1);
}

TEST(Comparison, ManyNumbersAreCutIntoBucketsAndAddressesAreNoAttribute) {
  Random random(1);
  Corpus corpus{.test = randomSplit(random, 30, 2)};
  for (int i = 0; i < 30; ++i)
    corpus.test.text.documents()[i].metadata = {{"year", std::to_string(1990 + i)},
                                                {"url", "page" + std::to_string(i)}};
  const CorpusComparison row = rowOf(pairingOf(corpus, {corpus.test.gold}, {corpus.test.gold}), {});
  EXPECT_THAT(row.findCell("year", "XS")->bucket.range, testing::StartsWith("1990 to "));
  EXPECT_EQ(row.findAttribute("url"), nullptr);
}

TEST(Comparison, TheOtherSplitsTellATitleFromAGenre) {
  Random random(1);
  Corpus corpus{.train = randomSplit(random, 20, 2), .test = randomSplit(random, 4, 2)};
  for (int number = 0; Text* text : {&corpus.train.text, &corpus.test.text}) {
    for (int i = 0; i < text->documentCount(); ++i, ++number)
      text->documents()[i].metadata = {{"genre", "g" + std::to_string(i % 4)}, {"title", "t" + std::to_string(number)}};
  }
  const CorpusComparison row = rowOf(pairingOf(corpus, {corpus.test.gold}, {corpus.test.gold}), {});
  EXPECT_NE(row.findAttribute("genre"), nullptr);
  EXPECT_EQ(row.findAttribute("title"), nullptr);
}

TEST(Comparison, ASystemAgainstItselfGainsNothing) {
  Random random(4);
  const Corpus corpus = randomCorpus(random, 5);
  const Tagging tagging = withErrors(corpus.test, 0.2, random);
  const CorpusComparison row = rowOf(pairingOf(corpus, {tagging}, {tagging}), {.attributes = {"all"}});

  for (const Panel& panel : row.panels) {
    for (const Cell& cell : panel.cells)
      EXPECT_THAT((std::vector{cell.delta, cell.low, cell.high, cell.fixed, cell.broken, 1 - cell.p}),
                  testing::Each(0));
  }
  EXPECT_EQ(verdictOn(row).text(), "a and b make identical predictions.");
}

TEST(Comparison, IntervalsCoverZeroNineteenTimesInTwentyWhenNothingDiffers) {
  constexpr int kTrials = 1000;
  Random random(5);
  const auto profile = std::make_shared<Profile>(std::make_shared<Corpus>(randomCorpus(random, 80)));
  const Split& test = profile->corpus().test;
  int covered = 0, noise = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    const auto pairing = std::make_shared<Pairing>(profile, std::vector{withErrors(test, 0.2, random)},
                                                   std::vector{withErrors(test, 0.2, random)});
    const CorpusComparison row = rowOf(pairing, {.attributes = {"none"}, .fixed = true});
    covered += row.overall.low <= 0 && row.overall.high >= 0 ? 1 : 0;
    noise += verdictOn(row).headline.starts_with("Nothing is distinguishable from noise") ? 1 : 0;
  }
  RecordProperty("covered", covered);
  EXPECT_NEAR(covered, 0.95 * kTrials, 0.02 * kTrials);
  EXPECT_NEAR(noise, covered, 0);
}

TEST(Comparison, ABucketOfPartsOfSpeechScoresAccuracy) {
  const auto tags = [](const std::string& text) { return splitFrom(text, Task::Pos); };
  const Corpus corpus{"c", Task::Pos, "", tags("a/X a/X b/Y"), {}, tags("a/X a/X a/Y b/Y")};
  const CorpusComparison row = rowOf(pairingOf(corpus, {tags("a/X a/Y a/X b/Y").gold}, {corpus.test.gold}), {});
  EXPECT_EQ(row.overall.baseline, 50);
  EXPECT_EQ(row.findCell("tCon", "XS")->baseline, 0);
  EXPECT_DOUBLE_EQ(row.findCell("tCon", "XL")->baseline, 200.0 / 3);
}

TEST(Comparison, WithoutTrainingSomeAttributesAreUnavailable) {
  const Corpus corpus{.name = "c", .test = splitFrom("a/B-X")};
  const auto pairing = pairingOf(corpus, {corpus.test.gold}, {{}});
  for (const Panel& panel : rowOf(pairing, {}).panels) EXPECT_EQ(panel.cells.empty(), panel.attribute->needsTraining);
  EXPECT_THAT(refusalOf([&] { examplesOf(*pairing, findAttribute(Task::Ner, "eCon"), "XS", {}); }),
              HasSubstr("needs a train split"));
  EXPECT_THAT(refusalOf([&] { examplesOf(*pairing, findAttribute(Task::Ner, "eLen"), "XL", {}); }),
              HasSubstr("there is no eLen bucket"));
}

TEST(Examples, NameTheChangeAndTheError) {
  const Corpus corpus{.test = splitFrom("a/B-X | b/B-X c/I-X | d/B-X e/I-X | f/B-X | g")};
  const auto pairing = pairingOf(corpus, {splitFrom("a/B-Y | b/B-X c | d/B-Y e | f/B-X | g").gold},
                                 {splitFrom("a/B-X | b/B-X c/I-X | d/B-X e/I-X | f | g/B-X").gold});
  const auto described = [&](const ExampleFilter& filter) {
    std::vector<std::string> lines;
    for (const Example& example : filter.apply(*pairing, examplesOf(*pairing, nullptr, "", {}))) {
      lines.push_back(fmt::format("{} {} {}", nameOf(example.change), corpus.test.text.joined(example.unit.tokens()),
                                  nameOf(example.error)));
    }
    return join(lines, "; ");
  };
  EXPECT_EQ(described({}),
            "fixed a wrong label; fixed b c wrong boundary; fixed d e both; broken f missed; "
            "removed a wrong label; removed b wrong boundary; removed d both; added g spurious");
  EXPECT_EQ(described({.label = "Y"}), "removed a wrong label; removed d both");
  EXPECT_EQ(described({.change = Change::Fixed, .text = "D E"}), "fixed d e both");
  EXPECT_EQ(described({.error = ErrorKind::Spurious}), "added g spurious");
}

TEST(Confusions, CountSpansWithTheSameBounds) {
  const Split gold = splitFrom("a/B-X b/B-Y c/B-Y d");
  Vocabulary labels = gold.gold.labels;
  const Confusions found = confusions(gold.gold.spans, {splitFrom("a/B-Y b/B-Y c d/B-X").gold.spansIn(labels)}, labels);
  EXPECT_EQ(found.counts, (std::vector<std::vector<double>>{{0, 1, 0}, {0, 1, 1}, {1, 0, 0}}));
}

TEST(SharedTestText, ShortSentencesThatRecurDoNotCount) {
  const auto profileOf = [](const std::string& own) {
    return Profile(std::make_shared<Corpus>(Corpus{.test = splitFrom("She smiled . | He left . | " + own)}));
  };
  const Profile one = profileOf("a b c d e f g h i"), other = profileOf("j k l m n o p q r"),
                copy = profileOf("a b c d e f g h i");
  EXPECT_THAT(textGroupsOf(std::array{&one, &other, &copy}), testing::ElementsAre(0, 1, 0));
}

}  // namespace
}  // namespace tagscope
