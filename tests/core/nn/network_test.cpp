#include "nn/models/network.h"

#include <ATen/ops/eye.h>
#include <c10/core/GradMode.h>

#include "base/strings.h"
#include "nn/compute/compute_scope.h"
#include "nn/models/aggregators/aggregator.h"
#include "nn/models/encoders/word_encoder.h"
#include "settings/options.h"
#include "tests/support/support.h"

namespace tagscope {
namespace {

/// Untrained, with weights large enough for every part to matter.
class RandomNetwork {
 public:
  RandomNetwork(const Corpus& corpus, OptionValues options, int seed = 1)
      : network_(specOf(corpus, std::move(options)), Parameters(seed, c10::kCPU), nullptr) {
    const c10::NoGradGuard noGradients;
    Random random(seed);
    for (const auto& [name, weights] : network_.weights()) {
      for (float& value : valuesOf(weights)) value = static_cast<float>(0.7 * random.normal());
    }
  }

  const Network* operator->() const { return &network_; }

  Prediction predict(const Text& text, int batchTokens = 500) const {
    return network_.predict(network_.spec().lexicon.encode(text), network_.spec().windowsFor(text), {}, batchTokens);
  }

  /// Over all the text's windows.
  Tensor loss(const Text& text, const Tagging& gold, Dropout drop = {}) const {
    const EncodedText encoded = network_.prepare(text, {}, {});
    const Batch batch(encoded, windowsOf(text, network_.spec().settings.window.rule(1)));
    Pass pass{drop};
    return network_.loss(batch, pass, gold);
  }

 private:
  static NetworkSpec specOf(const Corpus& corpus, OptionValues options) {
    options.insert({{"hidden", "7"}, {"char-dim", "4"}, {"char-units", "5"}, {"tag-dim", "3"}});
    return {corpus.task, Settings::from(options), 1, corpus.train.gold.labels.strings(), 6, Lexicon(corpus, {})};
  }

  Network network_;
};

/// Calls `visit` with every valid tag sequence of the text.
void forEachValidPath(const Text& text, const TagSet& tags, std::vector<int> path,
                      const std::function<void(const std::vector<int>&)>& visit) {
  const auto token = static_cast<int>(path.size());
  if (token == text.tokenCount()) return visit(path);
  const Range sentence = text.tokensOf(text.sentenceOf(token));
  path.push_back(0);
  for (int& tag = path.back(); tag < tags.size(); ++tag) {
    const bool fits = token == sentence.begin ? tags.canStart(tag) : tags.canFollow(path[token - 1], tag);
    if (fits && (token + 1 < sentence.end || tags.canEnd(tag))) forEachValidPath(text, tags, path, visit);
  }
}

TEST(Network, EveryTagDecoderFindsWhatExhaustiveSearchFinds) {
  const c10::NoGradGuard noGradients;
  const Text text = splitFrom("Ann saw Oslo | the Bay").text;
  for (const std::string& decoder : namesIn(decoders())) {
    for (int seed = 1; seed <= 4 && decoder != "spans"; ++seed) {
      const RandomNetwork network(
          easyCorpus(), {{"decoder", decoder}, {"k", "2"}, {"beam", "2000"}, {"channel-loss", "0"}, {"gate-loss", "0"}},
          seed);
      std::pair<double, std::vector<int>> best(1e9, {});
      forEachValidPath(text, network->tags(), {}, [&](const std::vector<int>& path) {
        best = std::min(best, {network.loss(text, network->tags().decode(text, path)).item<double>(), path});
      });
      EXPECT_EQ(spell(text, network.predict(text).tagging), spell(text, network->tags().decode(text, best.second)))
          << decoder << " " << seed;
    }
  }
}

TEST(Network, AWindowsPredictionDoesNotDependOnItsBatch) {
  const Corpus corpus = easyCorpus();
  for (const std::string context : {"seq", "bow", "graph", "mentions"}) {
    for (const std::string& decoder : namesIn(decoders())) {
      const RandomNetwork network(corpus, {{"context", context}, {"k", "3"}, {"decoder", decoder}});
      const Prediction alone = network.predict(corpus.train.text, 1),
                       together = network.predict(corpus.train.text, 100'000);
      EXPECT_EQ(alone.tagging.spans, together.tagging.spans) << context << " " << decoder;
      ASSERT_EQ(alone.gates.tokens.size(), decoder == "jtd" ? corpus.train.text.tokenCount() : 0);
      for (std::size_t i = 0; i < alone.gates.tokens.size(); ++i)
        ASSERT_NEAR(alone.gates.tokens[i].lambda, together.gates.tokens[i].lambda, 1e-5);
    }
  }
}

TEST(Network, ContextReachesThroughAWindowButNeverAcrossADocument) {
  for (const std::string context : {"seq", "bow", "graph", "mentions"}) {
    const RandomNetwork network(easyCorpus(), {{"context", context}, {"k", "5"}, {"decoder", "jtd"}});
    const auto lastGate = [&](const std::string& text) {
      return network.predict(splitFrom(text).text).gates.tokens.back().lambda;
    };
    EXPECT_NEAR(lastGate("Oslo saw || Oslo"), lastGate("Oslo"), 1e-6) << context;
    EXPECT_GT(std::abs(lastGate("Oslo saw | Oslo") - lastGate("Oslo")), 1e-4) << context;
  }
}

TEST(Network, OnlyOtherMentionsOfAWordReachItAcrossSentences) {
  const RandomNetwork network(easyCorpus(), {{"context", "mentions"}, {"decoder", "mlp"}, {"stem", "4"}});
  const auto lastState = [&](const std::string& words) {
    const Text text = splitFrom(words).text;
    const EncodedText encoded = network->prepare(text, {}, {});
    const Batch batch(encoded, network->spec().windowsFor(text));
    Dropout none;
    Pass pass{none};
    return network->encoder().forward(batch, pass).h[batch.size() - 1];
  };
  const auto change = [&](const std::string& words) {
    return lastState(words).sub(lastState("saw Oslo")).abs().max().item<double>();
  };
  EXPECT_LT(change("Ann saw Osl | saw Oslo"), 1e-5);
  for (const char* words : {"in Oslo | saw Oslo", "in OSLO | the | saw Oslo", "in Oslossa | saw Oslo"})
    EXPECT_GT(change(words), 1e-2) << words;
}

TEST(Network, TheLossOfJtdAddsItsChannelsAndItsGate) {
  const Split split = splitFrom("Ann/B-PER saw Oslo/B-LOC");
  const auto lossWith = [&](const char* channel, const char* gate, const Tagging& tags) {
    return RandomNetwork(easyCorpus(), {{"decoder", "jtd"}, {"channel-loss", channel}, {"gate-loss", gate}})
        .loss(split.text, tags)
        .item<double>();
  };
  const RandomNetwork network(easyCorpus(), {{"decoder", "jtd"}});
  const Prediction found = network.predict(split.text);
  const Tagging& tags = found.tagging;
  double minusLogLambda = 0;
  for (const Gate& gate : found.gates.tokens) minusLogLambda -= std::log(gate.lambda);
  EXPECT_NEAR(lossWith("0", "2", tags) - lossWith("0", "0", tags), 2 * minusLogLambda, 1e-3);
  // A mixture's probability is at most the larger of its channels', so their two losses are no less than its own.
  EXPECT_GT(lossWith("1", "0", tags), 2 * lossWith("0", "0", tags));
}

TEST(Masking, HidesAllMentionsOfAWordAtOnceAndNamesMoreOften) {
  const Text text = splitFrom("Ann saw Oslo | ANN saw Ann").text;
  const EncodedText encoded = Lexicon(easyCorpus(), {Vocabulary({"Ann"})}).encode(text);
  constexpr int kDraws = 4000;
  double names = 0, words = 0, spellings = 0;
  for (int key = 0; key < kDraws; ++key) {
    const Batch batch(encoded, windowsOf(text, {}));
    const WordInput input(batch, {.names = 0.3, .words = 0.1, .key = Random(key).next()});
    const auto hidden = [&](int row) { return input.lookups.values[input.lookups.indexOf[row]] == 0; };
    ASSERT_TRUE(hidden(0) == hidden(3) && hidden(0) == hidden(5) && hidden(1) == hidden(4));
    names += hidden(0) ? 1 : 0;
    words += hidden(1) ? 1 : 0;
    spellings += static_cast<double>(std::ranges::count(input.unspelled, batch.types.indexOf[0]));
  }
  EXPECT_NEAR(names / kDraws, 0.3, 0.025);
  EXPECT_NEAR(words / kDraws, 0.1, 0.02);
  EXPECT_NEAR(spellings / kDraws, 0.15, 0.02);
}

TEST(Casing, TellsSixPatternsApartInAnyScript) {
  using enum Casing;
  for (const auto& [word, casing] : {std::pair("ÄÖ.", Capitals),
                                     {"Éva", Title},
                                     {"Москва", Title},
                                     {"iPhone", Mixed},
                                     {"A320", Mixed},
                                     {"3rd", Digits},
                                     {"año", Lower},
                                     {"北京", Other},
                                     {",", Other}})
    EXPECT_EQ(casingOf(word), casing) << word;
}

TEST(Network, FusedAndPlainKernelsGiveTheSameLossAndGradients) {
  const Corpus corpus = easyCorpus();
  for (const OptionValues& options :
       std::vector<OptionValues>{{},
                                 {{"context", "bow"}, {"decoder", "jtd"}},
                                 {{"context", "graph"}, {"chars", "lstm"}, {"decoder", "fip"}},
                                 {{"k", "2"}, {"decoder", "shared"}, {"chars", "none"}},
                                 {{"context", "mentions"}, {"decoder", "jtd"}, {"stem", "1"}},
                                 {{"decoder", "spans"}},
                                 {{"system", "tener"}},
                                 {{"system", "grn"}, {"k", "2"}},
                                 {{"system", "reliability"}},
                                 {{"decoder", "mlp"}}}) {
    const RandomNetwork fused(corpus, options), plain(corpus, options);
    const auto lossOf = [&](const RandomNetwork& network, bool plainKernels) {
      const ComputeScope scope({.plainKernels = plainKernels});
      const Tensor loss = network.loss(corpus.dev.text, corpus.dev.gold, Dropout(0.3, 5));
      loss.backward();
      return loss.item<double>();
    };
    EXPECT_NEAR(lossOf(fused, false) / lossOf(plain, true), 1, 1e-5);
    for (const auto& [name, weights] : fused->weights()) {
      if (!weights.requires_grad()) continue;
      const Tensor expected = plain->weights().at(name).grad();
      ASSERT_TRUE(expected.defined() && weights.grad().defined()) << name;
      EXPECT_LT(weights.grad().sub(expected).norm().item<double>(), 1e-4 * expected.norm().item<double>()) << name;
    }
  }
}

TEST(Network, TheGraphIsTheNormalisedAdjacencyOfNeighboursAndEqualWords) {
  const Text text = splitFrom("a b A | a c || a").text;
  const EncodedText encoded = Lexicon(Task::Ner, {}, {}).encode(text);
  const Batch batch(encoded, windowsOf(text, Settings::from({{"k", "2"}}).window.rule(1)));
  const Tensor adjacency = at::eye(6);
  const Rows edges(adjacency);
  for (const auto& [i, j] : {std::pair(0, 1), {1, 2}, {2, 3}, {3, 4}, {0, 2}, {0, 3}}) edges[i][j] = edges[j][i] = 1;
  const Tensor scale = adjacency.sum(1).rsqrt().diag();
  EXPECT_LT(propagate(at::eye(6), batch).sub(scale.mm(adjacency).mm(scale)).abs().max().item<double>(), 1e-6);
}

TEST(Lexicon, TriesTheWordThenCapitalisedThenLowerCase) {
  const Corpus corpus{.train = splitFrom("Year1999 year2000 once PARIS THE"),
                      .test = splitFrom("paris The YEAR1234 once Rome")};
  const Lexicon lexicon(corpus, {Vocabulary({"Paris", "the", "Rome", "unused"})});
  std::vector<std::string> keys;
  for (const int row : lexicon.encode(corpus.test.text).rows)
    keys.push_back(row < Lexicon::kUnknownRows ? "?" : lexicon.words()[row - Lexicon::kUnknownRows]);
  EXPECT_THAT(keys, testing::ElementsAre("Paris", "the", "year0000", "?", "Rome"));
  EXPECT_EQ(lexicon.words().size(), 4);
}

}  // namespace
}  // namespace tagscope
