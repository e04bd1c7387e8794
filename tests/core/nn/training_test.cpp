#include "nn/training/training.h"

#include <algorithm>
#include <future>

#include "base/strings.h"
#include "nn/input/lexicon.h"
#include "nn/models/modules.h"
#include "nn/pretrained/safetensors.h"
#include "settings/options.h"
#include "tests/support/support.h"

namespace tagscope {
namespace {

using testing::HasSubstr;

Settings smallModel(OptionValues options) {
  options.insert({{"hidden", "16"},
                  {"word-dim", "12"},
                  {"char-dim", "6"},
                  {"char-units", "6"},
                  {"tag-dim", "8"},
                  {"beam", "4"},
                  {"dropout", "0.1"},
                  {"mask-names", "0"},
                  {"mask-words", "0"},
                  {"lr", "0.02"},
                  {"clip", "0.1"},
                  {"batch-tokens", "80"},
                  {"epochs", "20"},
                  {"patience", "20"}});
  return Settings::from(options);
}

double testScore(const Corpus& corpus, const OptionValues& options) {
  return score(corpus.test.gold, train(corpus, smallModel(options), 1).test.tagging).overall.f1();
}

/// Chosen by a dev split as large as train, since the small one is tagged perfectly before everything has been learnt.
double easyScore(Task task, const OptionValues& options) {
  Corpus corpus = easyCorpus(task);
  corpus.dev = corpus.train;
  return testScore(corpus, options);
}

Corpus generated(Task task, int trainDocuments, const std::function<std::string(Random&)>& document) {
  Random random(11);
  const auto make = [&](int documents) {
    std::string text;
    for (int i = 0; i < documents; ++i) text += document(random) + " || ";
    return splitFrom(text, task);
  };
  return {"generated", task, "", make(trainDocuments), make(60), make(300)};
}

TEST(Training, EveryAggregatorLearnsWithEveryDecoder) {
  for (const std::string& context : namesIn(aggregators())) {
    for (const std::string& decoder : namesIn(decoders()))
      EXPECT_GE(easyScore(Task::Ner, {{"context", context}, {"decoder", decoder}}), 97) << context << " " << decoder;
  }
}

TEST(Training, TheOptionsOfferExactlyTheModulesThatExist) {
  EXPECT_EQ(optionNamed("system").choices, namesIn(architectures()));
  EXPECT_EQ(optionNamed("context").choices, namesIn(aggregators()));
  EXPECT_EQ(optionNamed("decoder").choices, namesIn(decoders()));
  EXPECT_EQ(optionNamed("chars").choices, namesIn(characterEncoders()));
}

TEST(Training, EveryTaskAndRecipeLearns) {
  for (const Task task : kTasks)
    EXPECT_GE(easyScore(task, {{"k", "2"}, {"decoder", "jtd"}}), 99) << describe(task).name;
  EXPECT_GE(testScore(easyCorpus(),
                      {{"chars", "none"}, {"context", "graph"}, {"residual", "false"}, {"k", "1"}, {"epochs", "30"}}),
            90);
  EXPECT_GE(testScore(easyCorpus(), {{"recipe", "zhang2018"}, {"batch-tokens", "1"}, {"lr", "0.1"}, {"clip", "1"}}),
            99);
}

TEST(Training, OnlyRealContextSolvesATaskThatNeedsIt) {
  // The first sentence says what kind of name "Jordan" is, and the second could be about either.
  const Corpus corpus = generated(Task::Ner, 300, [](Random& random) {
    const bool person = random.chance(0.5);
    return fmt::format("the {} spoke | we saw Jordan/B-{} again", person ? "doctor" : "village",
                       person ? "PER" : "LOC");
  });
  const auto scoreWith = [&](OptionValues options) {
    options.insert({{"hidden", "32"}, {"lr", "0.01"}, {"clip", "5"}, {"epochs", "15"}});
    return testScore(corpus, options);
  };
  EXPECT_LT(scoreWith({}), 62);
  for (const std::string context : {"seq", "bow", "graph"}) {
    EXPECT_GT(scoreWith({{"context", context}, {"k", "2"}}), 98) << context;
    EXPECT_LT(scoreWith({{"context", context}, {"k", "2"}, {"shuffle-context", "true"}}), 62) << context;
  }
}

TEST(Training, MentionsSettleANameThatAnotherSentenceExplains) {
  // Only the first sentence says what the name is, and it is far away.
  const Corpus corpus = generated(Task::Ner, 300, [](Random& random) {
    const bool person = random.chance(0.5);
    return fmt::format("the {0} Jordan/B-{1} spoke | it rained | it rained | it rained | we saw Jordan/B-{1} again",
                       person ? "doctor" : "village", person ? "PER" : "LOC");
  });
  const auto scoreWith = [&](OptionValues options) {
    options.insert({{"epochs", "6"}, {"clip", "5"}, {"mask-names", "0.25"}});
    return testScore(corpus, options);
  };
  EXPECT_LT(scoreWith({}), 80);
  EXPECT_GT(scoreWith({{"context", "mentions"}}), 98);
  EXPECT_GT(scoreWith({{"context", "mentions"}, {"window", "retrieved"}, {"k", "2"}}), 98);
  EXPECT_LT(scoreWith({{"context", "mentions"}, {"window", "centred"}, {"k", "3"}}), 80);
  EXPECT_LT(scoreWith({{"context", "mentions"}, {"shuffle-context", "true"}}), 80);
}

TEST(Training, OnlyASecondLayerCarriesAnEqualWordsCueThroughTheGraph) {
  // Both cues are in every window, so only the edge between equal names says which is whose.
  const Corpus corpus = generated(Task::Ner, 300, [](Random& random) {
    const auto [person, place] = random.chance(0.5) ? std::pair("Jordan", "Chad") : std::pair("Chad", "Jordan");
    std::vector sentences{fmt::format("doctor {}/B-PER spoke", person), fmt::format("village {}/B-LOC spoke", place),
                          fmt::format("saw {}/B-PER again", person), fmt::format("saw {}/B-LOC again", place)};
    random.shuffle(sentences);
    return join(sentences, " | it it it it it it | ");
  });
  const auto scoreWith = [&](OptionValues options) {
    options.insert({{"context", "graph"}, {"k", "7"}, {"epochs", "3"}, {"clip", "5"}});
    return testScore(corpus, options);
  };
  EXPECT_GT(scoreWith({}), 98);
  EXPECT_LT(scoreWith({{"graph-layers", "1"}}), 90);
}

TEST(Training, PatienceWaitsForTheLeastUpdates) {
  const auto epochsWith = [](const std::string& leastUpdates) {
    int epochs = 0;
    train(
        easyCorpus(),
        smallModel({{"patience", "1"}, {"epochs", "10"}, {"batch-tokens", "100000"}, {"least-updates", leastUpdates}}),
        1, {}, {.onEpoch = [&](const Epoch& epoch) { epochs = epoch.number; }});
    return epochs;
  };
  EXPECT_LE(epochsWith("0"), 10);
  EXPECT_THAT(epochsWith("30"), testing::AllOf(testing::Ge(30), testing::Le(60)));
  EXPECT_THAT(epochsWith("1000000"), testing::AllOf(testing::Ge(40), testing::Le(80)));
}

TEST(Training, ClippingByElementLeavesSmallElementsAlone) {
  const auto lossWith = [](const std::string& clip, const std::string& by) {
    const Settings settings = smallModel({{"optimizer", "sgd"}, {"epochs", "1"}, {"clip", clip}, {"clip-by", by}});
    double loss = 0;
    train(easyCorpus(), settings, 1, {}, {.onEpoch = [&](const Epoch& epoch) { loss = epoch.loss; }});
    return loss;
  };
  EXPECT_EQ(lossWith("1000000", "element"), lossWith("1000000", "norm"));
  EXPECT_LT(lossWith("1000000", "norm"), lossWith("0.01", "element"));
  EXPECT_LT(lossWith("0.01", "element"), lossWith("0.01", "norm"));
}

TEST(Training, PretrainedVectorsLearnAtTheirOwnRate) {
  const Scratch scratch;
  const std::string vectors = scratch.write("vectors.txt", "Ann 1 0 0\n");
  const auto movement = [&](const char* rate, bool plain) {
    const Settings settings =
        smallModel({{"vectors", vectors}, {"vector-rate", rate}, {"epochs", "1"}, {"batch-tokens", "9999"}});
    const Tensor table =
        fromSafetensors(train(easyCorpus(), settings, 1, {.plainKernels = plain}).model.files().at("model.safetensors"))
            .at("words.table");
    return std::abs(table[Lexicon::kUnknownRows][1].item<double>());
  };
  for (const bool plain : {false, true}) {
    EXPECT_NEAR(movement("1", plain), 0.02, 1e-3);  // Adam's first step is the learning rate.
    EXPECT_NEAR(movement("0.1", plain), 0.002, 1e-4);
  }
}

TEST(Training, OnlyTagDecodersKeepToATagFromSeveralTokensBack) {
  // The words never tell the tags. B is always followed by Z four tokens later, and A by X or Y. Token by token the
  // likeliest tags are A and Z, a pair that never occurs.
  const Corpus corpus = generated(Task::Pos, 1000, [](Random& random) {
    const double draw = random.uniform();
    return fmt::format("start/{} w/N w/N w/N end/{}", draw < 0.4 ? "B" : "A",
                       draw < 0.4   ? "Z"
                       : draw < 0.7 ? "X"
                                    : "Y");
  });
  const auto pairOf = [&](const std::string& decoder) {
    // The best epoch would be chosen by token accuracy, which favours the impossible pair, so there is only one.
    const Tagging tags =
        train(corpus,
              smallModel(
                  {{"decoder", decoder}, {"epochs", "1"}, {"batch-tokens", "20"}, {"lr", "0.01"}, {"dropout", "0"}}),
              1)
            .test.tagging;
    return tags.labels[tags.spans[0].label] + tags.labels[tags.spans[4].label];
  };
  EXPECT_EQ(pairOf("mlp"), "AZ");
  for (const std::string decoder : {"shared", "fip", "jtd"})
    EXPECT_THAT(pairOf(decoder), testing::AnyOf("BZ", "AX", "AY")) << decoder;
}

TEST(Training, SeqWithOneSentenceIsTheSentenceModel) {
  const auto weightsOf = [](const OptionValues& options) {
    return train(easyCorpus(), smallModel(options), 1).model.files().at("model.safetensors");
  };
  EXPECT_TRUE(weightsOf({{"context", "seq"}, {"k", "1"}}) == weightsOf({}));
}

TEST(Training, ASeedGivesTheSameWeightsWhateverRunsBeside) {
  const Corpus corpus = easyCorpus();
  const auto weightsOf = [&](int seed, int threads) {
    return train(corpus, smallModel({{"k", "3"}, {"decoder", "jtd"}}), seed, {.threads = threads})
        .model.files()
        .at("model.safetensors");
  };
  const std::string alone = weightsOf(1, 1);
  auto other = std::async(std::launch::async, weightsOf, 2, 1),
       beside = std::async(std::launch::async, weightsOf, 1, 1);
  EXPECT_TRUE(weightsOf(1, 2) == alone);
  EXPECT_TRUE(beside.get() == alone);
  EXPECT_FALSE(other.get() == alone);
}

TEST(Training, PlainKernelsFollowTheSameCurve) {
  const auto lossesOf = [](const char* optimizer, bool plain) {
    std::vector<double> losses;
    train(easyCorpus(), smallModel({{"epochs", "3"}, {"optimizer", optimizer}, {"clip", "5"}}), 1,
          {.plainKernels = plain}, {.onEpoch = [&](const Epoch& epoch) { losses.push_back(epoch.loss); }});
    return losses;
  };
  for (const char* optimizer : {"adam", "sgd"})
    EXPECT_THAT(lossesOf(optimizer, false), testing::Pointwise(testing::DoubleNear(1e-4), lossesOf(optimizer, true)));
}

TEST(Training, KeepsTheBestEpochAndRunsOutOfPatience) {
  Random random(1);
  const Corpus noise{
      "noise", Task::Ner, "", randomSplit(random, 20, 5), randomSplit(random, 10, 5), randomSplit(random, 5, 5)};
  std::vector<Epoch> curve;
  const TrainingResult result = train(noise, smallModel({{"epochs", "200"}, {"patience", "3"}}), 1, {},
                                      {.onEpoch = [&](const Epoch& epoch) { curve.push_back(epoch); }});
  const Epoch& best = *std::ranges::max_element(curve, {}, &Epoch::dev);
  EXPECT_EQ(result.bestEpoch, best.number);
  EXPECT_EQ(curve.back().number, best.number + 3);
  EXPECT_EQ(score(noise.dev.gold, result.model.tag(noise.dev.text).tagging).overall.f1(), best.dev);
}

TEST(Training, ProgressAllowsForTheBetterEpochsToCome) {
  std::map<std::string, double> reached;
  const Progress progress{{}, [&](double fraction, const std::string& step) { reached[step] = fraction; }};
  train(easyCorpus(Task::Ner), smallModel({{"patience", "2"}}), 1, {}, {}, progress);
  EXPECT_NEAR(reached.at("epoch 1"), 1.0 / 20, 0.02);  // And not a third, as if it were the best.
  for (const auto& [step, fraction] : reached) EXPECT_LE(fraction, 1) << step;
}

TEST(Training, StopsWhenAskedAndWhenTheLossIsNotFinite) {
  std::stop_source stop;
  int epochs = 0;
  const auto stopAtOnce = [&](const Epoch&) { epochs += stop.request_stop() ? 1 : 100; };
  EXPECT_THROW(train(easyCorpus(), smallModel({}), 1, {}, {.onEpoch = stopAtOnce}, {stop.get_token()}), Cancelled);
  EXPECT_EQ(epochs, 1);

  Settings wild = smallModel({{"optimizer", "sgd"}, {"decoder", "mlp"}});
  wild.training.learningRate.value = 1e38;
  EXPECT_THAT([&] { train(easyCorpus(), wild, 1); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("stopped being finite")));
}

TEST(Models, GiveIdenticalPredictionsAfterSavingAndLoading) {
  for (const Task task : {Task::Ner, Task::Cws}) {
    const Corpus corpus = easyCorpus(task);
    const TrainingResult result =
        train(corpus,
              smallModel({{"context", "graph"}, {"decoder", "jtd"}, {"shuffle-context", "true"}, {"epochs", "2"}}), 3);
    const Prediction again = Model::fromFiles(result.model.files(), "folder").tag(corpus.test.text);
    EXPECT_EQ(again.tagging.spans, result.test.tagging.spans);
    EXPECT_EQ(again.gates.tokens, result.test.gates.tokens);
  }
}

TEST(Models, DamagedOrMismatchedFilesAreRefused) {
  const auto filesOf = [](const OptionValues& options) {
    return train(easyCorpus(), smallModel(options), 1).model.files();
  };
  const ModelFiles good = filesOf({{"epochs", "1"}});
  const auto refusal = [&](const std::string& name, const std::string& bytes) {
    ModelFiles files = good;
    // As in the models of earlier releases, which have no checksums to catch these first.
    files["config.json"] = replaced(files["config.json"], "checksums", "unused");
    files[name] = bytes;
    return refusalOf([&] { Model::fromFiles(files, "folder"); });
  };
  for (const auto& [name, bytes] : good) {
    for (const std::size_t size : {0UL, 5UL, bytes.size() / 2, bytes.size() - 3})
      EXPECT_THAT(refusal(name, bytes.substr(0, size)), testing::StartsWith("folder/" + name + ": "));
  }
  EXPECT_THAT(refusal("model.safetensors", filesOf({{"epochs", "1"}, {"hidden", "5"}}).at("model.safetensors")),
              HasSubstr("has the shape"));
  EXPECT_THAT(refusal("model.safetensors", filesOf({{"epochs", "1"}, {"decoder", "mlp"}}).at("model.safetensors")),
              HasSubstr("is missing"));
  EXPECT_THAT(refusal("model.safetensors", filesOf({{"epochs", "1"}, {"context", "bow"}}).at("model.safetensors")),
              HasSubstr("has no place"));
  EXPECT_THAT(refusal("vocabulary.json", R"({"words": ["a"], "characters": []})"), HasSubstr("has the shape"));
  EXPECT_THAT(refusal("config.json", R"({"tagscope_model": 99})"), HasSubstr("newer version"));
  EXPECT_THAT(refusal("config.json", std::string(100, '[')), HasSubstr("64 levels"));
  EXPECT_THAT(refusalOf([] { Model::fromFiles({}, "folder"); }), HasSubstr("config.json: is missing"));
}

TEST(Models, TagUnseenCharactersEmptyTextsAndHugeSentences) {
  std::string huge;
  for (int i = 0; i < 5000; ++i) huge += "Ann saw ";
  for (const std::string decoder : {"crf", "jtd"}) {
    const Model tagger = train(easyCorpus(), smallModel({{"decoder", decoder}, {"context", "graph"}}), 1).model;
    EXPECT_TRUE(tagger.tag(Text()).tagging.spans.empty());
    EXPECT_EQ(tagger.tag(splitFrom("☃ " + std::string(5000, 'q') + " saw Oslo").text).tagging.spans.back().begin, 3);
    EXPECT_EQ(tagger.tag(splitFrom(huge).text).tagging.spans.size(), 5000);
  }
}

TEST(Models, NewWordsGetTheirVectorsFromTheFileWhileItIsThere) {
  const Scratch scratch;
  const std::filesystem::path file =
      scratch.write("vectors.txt", "Ann 4 0 0\nOslo 0 4 0\nsaw 0 0 4\nEve 4 0 0\nRiga 0 4 0\n");
  double coverage = 0;
  const Model tagger = train(easyCorpus(), smallModel({{"vectors", file.string()}, {"chars", "none"}}), 1, {},
                             {[&](const TrainingStart& start) { coverage = start.coverage; }})
                           .model;
  EXPECT_NEAR(coverage, 3.0 / 11, 0.05);
  const Text text = splitFrom("Eve saw RIGA").text;
  EXPECT_EQ(spell(text, tagger.tag(text).tagging), "Eve/B-PER saw RIGA/B-LOC");
  std::filesystem::remove(file);
  EXPECT_NE(spell(text, tagger.tag(text).tagging), "Eve/B-PER saw RIGA/B-LOC");
}

}  // namespace
}  // namespace tagscope
