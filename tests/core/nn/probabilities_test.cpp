#include <ATen/ops/empty.h>

#include <cmath>

#include "analysis/explanation.h"
#include "nn/models/decoders/tag_decoder.h"
#include "nn/training/training.h"
#include "settings/options.h"
#include "tests/support/support.h"

namespace tagscope {
namespace {

Tensor randomScores(Random& random, at::IntArrayRef shape) {
  Tensor scores = at::empty(shape);
  for (float& value : valuesOf(scores)) value = static_cast<float>(2 * random.normal());
  return scores;
}

/// The weight of every valid sequence over these rows.
std::map<std::vector<int>, double> allSequences(const Tensor& scores, const Transitions& transitions,
                                                const TagSet& tags, Range rows) {
  std::map<std::vector<int>, double> weights;
  for (int code = 0; code < std::pow(tags.size(), rows.size()); ++code) {
    std::vector<int> path;
    for (int rest = code; std::ssize(path) < rows.size(); rest /= tags.size()) path.push_back(rest % tags.size());
    bool valid = tags.canStart(path.front()) && tags.canEnd(path.back());
    double score = 1.0 * valuesOf(transitions.first)[path.front()] + valuesOf(transitions.last)[path.back()];
    for (int i = 0; i < rows.size(); ++i) {
      score +=
          1.0 * Rows(scores)[rows.begin + i][path[i]] + (i > 0 ? Rows(transitions.moves)[path[i - 1]][path[i]] : 0);
      valid = valid && (i == 0 || tags.canFollow(path[i - 1], path[i]));
    }
    if (valid) weights[path] = std::exp(score);
  }
  return weights;
}

double shareHolding(const auto& weights, const std::vector<int>& span, int begin) {
  double all = 0, holding = 0;
  for (const auto& [path, weight] : weights) {
    all += weight;
    holding += std::equal(span.begin(), span.end(), path.begin() + begin) ? weight : 0;
  }
  return holding / all;
}

TEST(Probabilities, TheCrfsEqualASumOverAllTagSequences) {
  Random random(2);
  for (const TagSet& tags :
       {TagSet(Task::Ner, {"A", "B"}), TagSet(Task::Cws, {""}), TagSet(Task::Pos, {"A", "B", "C"})}) {
    Sequences sentences;
    for (const int length : {4, 1, 3}) sentences.add(length);
    const Tensor scores = randomScores(random, {sentences.rows(), tags.size()});
    const Transitions transitions{randomScores(random, {tags.size(), tags.size()}), randomScores(random, {tags.size()}),
                                  randomScores(random, {tags.size()})};
    const TagsProbability probabilityOf = crfMarginals(scores, transitions, tags, sentences);
    for (int sentence = 0; sentence < sentences.count(); ++sentence) {
      const Range rows = sentences[sentence];
      const auto weights = allSequences(scores, transitions, tags, rows);
      for (int trial = 0; trial < 20; ++trial) {
        const int begin = random.below(rows.size()),
                  length = tags.canEnd(0) && tags.size() == 3 ? 1 : random.between(1, rows.size() - begin);
        const std::vector<int> span = tags.spell(tags.size() == 4 ? "" : random.chance(0.5) ? "A" : "B", length);
        ASSERT_EQ(span.size(), length);
        EXPECT_NEAR(probabilityOf(rows.begin + begin, span), shareHolding(weights, span, begin), 1e-9);
      }
    }
  }
}

/// In each document, one sentence says what a name is, and another has the name with no clue. The rest is filler.
struct Planted {
  explicit Planted(int testDocuments) {
    Random random(7);
    for (const auto& [split, count] :
         {std::pair(&corpus.train, 300), {&corpus.dev, 30}, {&corpus.test, testDocuments}}) {
      std::string text;
      places.clear();
      for (int document = 0; document < count; ++document) {
        std::string name = "X";
        while (name.size() < 6) name += static_cast<char>('a' + random.below(26));
        const bool isPerson = random.chance(0.5);
        name += isPerson ? "/B-PER" : "/B-LOC";
        std::vector<std::string> sentences{isPerson ? "mister " + name + " smiled" : "near " + name + " harbour",
                                           "we liked " + name};
        while (sentences.size() < kSentences)
          sentences.push_back(random.pick(std::array{"it rained", "we liked it", "near noon", "mister nobody smiled"}));
        std::vector<int> order{0, 1, 2, 3, 4, 5};
        random.shuffle(order);
        const auto placeOf = [&](int which) {
          return document * kSentences + static_cast<int>(std::ranges::find(order, which) - order.begin());
        };
        places.emplace_back(placeOf(0), placeOf(1));
        for (const int which : order) text += sentences[which] + (which == order.back() ? " || " : " | ");
      }
      *split = splitFrom(text);
    }
  }

  Model trained(OptionValues options) const {
    options.insert({{"hidden", "16"},
                    {"word-dim", "8"},
                    {"char-units", "8"},
                    {"lr", "0.02"},
                    {"epochs", "10"},
                    {"batch-tokens", "200"},
                    {"dropout", "0"},
                    {"averaging", "0"},
                    {"mask-names", "0.8"},
                    {"beam", "4"}});
    return train(corpus, Settings::from(options), 1).model;
  }

  Explanation explained(const Model& model, int sentence) const {
    const Text& text = corpus.test.text;
    const Span span = overlapping(text, corpus.test.gold.spans, text.tokensOf(sentence)).front();
    return explainSpan(model, text, windowTargeting(windowsOf(text, model.settings().window.rule(1)), sentence),
                       span.tokens(), corpus.test.gold.labels[span.label]);
  }

  static constexpr int kSentences = 6;
  Corpus corpus;
  std::vector<std::pair<int, int>> places;  ///< In the test split: the planted sentence, and the one with no clue.
};

TEST(Explanations, ThePlantedSentenceIsNamedAsTheStrongestHelper) {
  const Planted planted(40);
  const Model model = planted.trained({{"context", "mentions"}});
  int named = 0;
  for (const auto& [clue, vague] : planted.places) {
    const std::vector<SentenceEffect> helpers = planted.explained(model, vague).strongest(true);
    named += !helpers.empty() && helpers.front().sentence == clue ? 1 : 0;
  }
  EXPECT_GE(named, 36);
}

TEST(Explanations, NoOtherSentenceHasAnyEffectOnASentenceLevelTagger) {
  const Planted planted(2);
  const Model model = planted.trained({{"epochs", "2"}});
  const Explanation result = planted.explained(model, planted.places[0].second);
  EXPECT_EQ(result.withContext, result.alone);
  EXPECT_TRUE(result.others.empty());
}

TEST(Probabilities, EveryDecoderGivesThoseThatItsExplanationsStartFrom) {
  const Planted planted(3);
  const Text& text = planted.corpus.test.text;
  for (const std::string& decoder : optionNamed("decoder").choices) {
    const Model model = planted.trained({{"k", "3"}, {"decoder", decoder}, {"epochs", "3"}});
    const Prediction prediction = model.tag(text);
    ASSERT_EQ(prediction.probabilities.size(), prediction.tagging.spans.size());
    ASSERT_FALSE(prediction.probabilities.empty()) << decoder;
    const Windows windows = windowsOf(text, {.k = 3});
    for (std::size_t i = 0; i < prediction.probabilities.size(); ++i) {
      const Span& span = prediction.tagging.spans[i];
      const Windows own{windowTargeting(windows, text.sentenceOf(span.begin))};
      const std::string& label = prediction.tagging.labels[span.label];
      EXPECT_NEAR(model.readIn(text, own, {span.tokens(), {label}}, {})[0].probability, prediction.probabilities[i],
                  1e-4)
          << decoder;
      EXPECT_THAT(model.readIn(text, own, {span.tokens(), {label == "PER" ? "LOC" : "PER"}}, {})[0].probability,
                  testing::Le(1.0001 - prediction.probabilities[i]))
          << decoder;
    }
  }
}

}  // namespace

}  // namespace tagscope
