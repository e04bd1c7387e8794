// What would help most: shares of train, forecasts, encoders, final models and thresholds.

#include <set>

#include "analysis/forecast.h"
#include "analysis/profile.h"
#include "analysis/thresholds.h"
#include "corpus/folds.h"
#include "corpus/io/writers.h"
#include "corpus/train_share.h"
#include "tests/support/program.h"
#include "tests/support/tiny_bert.h"

namespace tagscope {

namespace {

using testing::HasSubstr;

TEST(TrainShares, AreNestedWholeDocumentsThatAnEditDoesNotMove) {
  Random random(4);
  Split train = randomSplit(random, 40, 3);
  const auto documentsOf = [](const Split& split) {
    std::set<std::string> all;
    for (int i = 0; i < split.text.documentCount(); ++i)
      all.insert(split.text.joined(split.text.tokensOf(split.text.sentencesOf(i))));
    return all;
  };
  const Split quarter = shareOf(train, 0.25), half = shareOf(train, 0.5);
  EXPECT_NEAR(quarter.text.tokenCount(), 0.25 * train.text.tokenCount(), train.text.tokenCount() / 40.0);
  EXPECT_TRUE(std::ranges::includes(documentsOf(half), documentsOf(quarter)));
  EXPECT_TRUE(std::ranges::includes(documentsOf(train), documentsOf(half)));
  EXPECT_EQ(shareOf(train, 0.001).text.documentCount(), 1);
  train.gold.spans.clear();
  EXPECT_EQ(documentsOf(shareOf(train, 0.25)), documentsOf(quarter));
}

TEST(TrainShares, AttributesCountOnlyWhatTheRunSawAndALostLabelIsNamed) {
  const auto corpus =
      std::make_shared<Corpus>(Corpus{.train = splitFrom("Ann/B-PER || Oslo/B-LOC"), .test = splitFrom("Ann Oslo")});
  EXPECT_EQ(Profile(corpus).factsAt(0).unknownShare, 0);
  EXPECT_EQ(Profile(corpus, SplitName::Test, 0.5).factsAt(0).unknownShare, 0.5);
  const bool keepsAnn = shareOf(corpus->train, 0.5).text.token(0) == "Ann";
  EXPECT_EQ(lostLabelsNote(*corpus, 0.5),
            std::string("a share of 0.5 of train leaves no mention of ") + (keepsAnn ? "LOC" : "PER"));
}

TEST(Forecast, FollowsAPowerLawAndNeverPromisesMoreThanTheErrors) {
  // The errors halve with each doubling: 40, 20, 10.
  const Cell exact{.candidate = 90, .delta = 30, .low = 30, .high = 30};
  EXPECT_NEAR(forecastDoubling(exact, 4, {}).delta, kFlattening * 5, 1e-9);
  const GainRange noisy = forecastDoubling(exact, 4, {.baseline = 80, .low = -20, .high = 40});
  EXPECT_EQ(noisy.high, 10);
  EXPECT_LT(noisy.low, 0);
  EXPECT_EQ(forecastDoubling({.candidate = 100}, 4, {}).delta, 0);
}

/// 40 names, of which the tagger's 10 least sure are wrong.
Prediction wrongWhereUnsure(const Split& split, float lift) {
  Prediction prediction{split.gold};
  for (int i = 0; Span& span : prediction.tagging.spans) {
    if (i < 10) span.label = prediction.tagging.labels.add("LOC");
    prediction.probabilities.push_back(lift + static_cast<float>(i++) / 64);
  }
  return prediction;
}

TEST(Thresholds, ComeFromDevAndAreOnlyTriedOnTest) {
  const Split names = splitFrom(replaced(std::string(40, 'x'), "x", "Ann/B-PER | "));
  const Prediction dev = wrongWhereUnsure(names, 0.25), test = wrongWhereUnsure(names, 0.375);
  const std::vector<ThresholdChoice> choices =
      precisionRecall({.dev = names, .test = names}, dev, test, {70, 100}).choices;
  EXPECT_EQ(choices[0].dev.value().threshold, 0);
  const double threshold = choices[1].dev.value().threshold;
  EXPECT_EQ(threshold, 0.4062);
  EXPECT_EQ(choices[1].test.found, 38);
  EXPECT_EQ(choices[1].test.correct, 30);
  EXPECT_EQ(sureSpans(test, threshold).tagging.spans.size(), 38);
  EXPECT_THAT(refusalOf([&] { sureSpans({names.gold}, 0.5); }), HasSubstr("gives none"));
}

TEST(Thresholds, AFoldHasNoSayInItsOwn) {
  Corpus corpus;
  for (int i = 0; i < 40; ++i) corpus.train.append(splitFrom(fmt::format("name{}/B-PER", i)), {0, 1});
  dealIntoFolds(corpus, 3);
  const Prediction found = wrongWhereUnsure(corpus.test, 0.25);
  // The least sure right name falls short of the threshold that the other folds choose.
  const ThresholdChoice choice = precisionRecall(corpus, found, found, {100}).choices[0];
  EXPECT_EQ(choice.dev.value().counts.found, 30);
  EXPECT_EQ(choice.test.found, 29);
}

class LeverCommands : public ProgramTest {
 protected:
  void SetUp() override {
    const Corpus corpus = easyCorpus();
    for (const SplitName name : kSplitNames)
      scratch.write(nameOf(name), toConllDocuments(corpus.split(name), Task::Ner));
    TinyBert().write(scratch);
  }

  void addCorpus(const std::string& more = {}) {
    jsonOf("corpus add s c --task ner --train train --dev dev --test test --allow-overlap " + more);
  }
  nlohmann::json trainSmall(const std::string& more = {}) {
    return jsonOf("train s --corpus c --name mine --hidden 8 --lr 0.02 --epochs 3 " + more);
  }
  std::string savedWeights(const std::string& folder, const std::string& more = {}) {
    EXPECT_EQ(run(fmt::format("model save s --corpus c --system mine --out {} {}", folder, more)), 0) << errors;
    return readFile(scratch / folder / "model.safetensors");
  }
  nlohmann::json finalModel() { return jsonOf("list s")["runs"][0]["final_model"]; }
};

TEST_F(LeverCommands, AListOfSharesIsASweep) {
  addCorpus();
  const nlohmann::json runs = trainSmall("--train-share 0.25,1")["runs"];
  ASSERT_EQ(runs.size(), 2);
  EXPECT_EQ(runs[0]["system"], "mine share=0.25");
  EXPECT_EQ(runs[1]["system"], "mine");
  EXPECT_EQ(run("train s --corpus c --train-share 0.01"), 2);
  EXPECT_THAT(errors, HasSubstr("at least 100 documents"));
}

TEST_F(LeverCommands, AskingAboutDataEncodesNothingAndForecasts) {
  addCorpus();
  jsonOf("ask s --corpus c --encoder tiny --seeds 1,2");
  const auto cachedFiles = [&] {
    return std::ranges::distance(std::filesystem::directory_iterator(scratch / "tagscope/features"));
  };
  const auto before = cachedFiles();
  const nlohmann::json answer = jsonOf("ask s --corpus c --encoder tiny --seeds 1,2 --about data"),
                       &doubled = answer["doubled"];
  EXPECT_EQ(cachedFiles(), before);
  ASSERT_EQ(answer["points"].size(), 3);
  EXPECT_EQ(answer["points"][2]["tokens"], easyCorpus().train.text.tokenCount());
  EXPECT_EQ(answer["points"][0]["document"]["system"], "tiny mentions k=all share=0.25");
  EXPECT_LE(doubled["low"], doubled["delta"]);
  EXPECT_LE(doubled["delta"], doubled["high"]);

  const auto levers = [&] {
    jsonOf("export s levers --out levers.json");
    return nlohmann::json::parse(readFile(scratch / "levers.json"));
  };
  EXPECT_EQ(levers()["doubled"], doubled);
  EXPECT_EQ(levers()["context"]["delta"],
            jsonOf("compare s --baseline 'tiny sentence' --candidate 'tiny mentions k=all'")["corpora"]["c"]["overall"]
                                                                                            ["delta"]);
  jsonOf("gold s --corpus c --split train --set 1:0:1=NEW --new-label");
  EXPECT_TRUE(levers()["doubled"].is_null());
}

TEST_F(LeverCommands, TooFewDocumentsForACurveAreRefused) {
  jsonOf("corpus add s c --task ner --train dev --dev dev --test test --allow-overlap");
  EXPECT_EQ(run("ask s --corpus c --from-scratch --about data"), 2);
  EXPECT_THAT(errors, HasSubstr("at least 8 documents"));
  EXPECT_TRUE(jsonOf("list s")["runs"].empty());
}

TEST_F(LeverCommands, AnEncoderThatCannotBeHadOrLoadedLosesNoOthersResults) {
  addCorpus();
  TinyBert(128).write(scratch, "other/tiny");
  TinyBert().write(scratch, "damaged");
  scratch.write("damaged/model.safetensors", "nothing");
  ASSERT_EQ(run("ask s --corpus c --about encoder --encoders no/such,damaged,tiny,other/tiny --seeds 1,2 --json",
                "HF_HUB_OFFLINE=1"),
            0)
      << errors;
  const nlohmann::json answer = nlohmann::json::parse(out), &encoders = answer["encoders"];
  ASSERT_EQ(encoders.size(), 2);
  EXPECT_GE(encoders[0]["dev"], encoders[1]["dev"]);
  EXPECT_EQ(answer["best"], encoders[0]["system"]);
  EXPECT_NE(encoders[0]["system"], encoders[1]["system"]);
  EXPECT_GT(encoders[1]["tag_tokens_per_s"], 0);
  EXPECT_THAT(answer["notes"].dump(), testing::AllOf(HasSubstr("no/such is left out"), HasSubstr("damaged")));
}

TEST_F(LeverCommands, WithFoldsTheFinalModelIsTrainedOnceAndAgesWithItsRun) {
  addCorpus("--folds 3");
  trainSmall();
  const std::string first = savedWeights("first");
  EXPECT_THAT(errors, HasSubstr("final model, which has learnt from all 42 documents"));
  EXPECT_EQ(finalModel()["current"], true);
  jsonOf("gold s --corpus c --set 1:0:1=NEW --new-label");
  EXPECT_EQ(finalModel()["current"], false);
  EXPECT_TRUE(savedWeights("second") == first);
  EXPECT_THAT(errors, HasSubstr("is not current"));
  jsonOf("retrain s");
  EXPECT_FALSE(savedWeights("third") == first);
}

TEST_F(LeverCommands, WithSplitsAllDataIsAskedForAndFollowsTheTestGold) {
  addCorpus();
  trainSmall();
  const std::string scored = savedWeights("scored"), all = savedWeights("all", "--all-data");
  EXPECT_FALSE(all == scored);
  EXPECT_TRUE(savedWeights("again") == scored);
  EXPECT_EQ(run("model apply s --corpus c --system mine --to c --name own --all-data --allow-overlap"), 2);
  EXPECT_EQ(run("model load s all --corpus c --name own"), 2);
  jsonOf("gold s --corpus c --set 1:0:1=NEW --new-label");
  EXPECT_EQ(finalModel()["current"], false);
  EXPECT_FALSE(savedWeights("edited", "--all-data") == all);
}

TEST_F(LeverCommands, TagKeepsTheSpansThatTheThresholdCounted) {
  addCorpus();
  trainSmall("--batch-tokens 100");
  jsonOf("export s precision-recall --out curve.json");
  const nlohmann::json curve = nlohmann::json::parse(readFile(scratch / "curve.json"))["test"],
                       &middle = curve[curve.size() / 2];
  std::size_t found = 0;
  const nlohmann::json tagged =
      jsonOf(fmt::format("tag s --corpus c --system mine test --min-probability {}", middle["threshold"].dump()));
  for (const nlohmann::json& sentence : tagged["sentences"]) found += sentence["spans"].size();
  EXPECT_EQ(found, middle["found"]);
  EXPECT_LT(found, curve[0]["found"]);
}

}  // namespace

}  // namespace tagscope
