// Each preset against its formula, written out token by token from the model's own weights.

#include <ATen/ops/cat.h>
#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/cosine_similarity.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/full.h>
#include <ATen/ops/layer_norm.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/zeros.h>

#include "base/json.h"
#include "base/strings.h"
#include "nn/models/network.h"
#include "nn/training/pretraining.h"
#include "nn/training/training.h"
#include "settings/options.h"
#include "tests/support/support.h"

namespace tagscope {
namespace {

using Vectors = std::vector<Tensor>;

class Presets : public testing::Test {
 protected:
  static constexpr int kUnits = 4, kLookup = 6;

  void build(OptionValues options) {
    options.insert({{"hidden", "4"}, {"k", "2"}, {"chars", "none"}, {"casing", "0"}});
    const WordVectors vectors{Vocabulary({"Riga"}), kLookup, std::vector<float>(kLookup, 1)};
    const TrainingData data{corpus.train, vectors};
    network.emplace(NetworkSpec{Task::Ner, Settings::from(options), 1, {"PER"}, kLookup, Lexicon(corpus, vectors)},
                    Parameters(1, c10::kCPU), &data);
    Random random(3);
    for (const auto& [name, weights] : network->weights()) {
      if (!weights.requires_grad() && name != "words.table") continue;
      for (float& value : valuesOf(weights)) value = static_cast<float>(0.5 * random.normal());
    }
  }

  Features run(const Text& input, bool training = false) const {
    const EncodedText encoded = network->spec().lexicon.encode(input);
    const Batch batch(encoded, windowsOf(input, network->spec().settings.window.rule(1)));
    Dropout none;
    Pass pass{none, training};
    return network->encoder().forward(batch, pass);
  }

  Tensor w(const std::string& name) const { return network->weights().at(name).detach(); }

  Tensor map(const std::string& name, const Tensor& x) const {
    const Tensor product = x.matmul(w(name + ".weight"));
    return network->weights().contains(name + ".bias") ? product.add(w(name + ".bias")) : product;
  }

  Tensor lookups(const Text& input) const {
    return gatherRows(w("words.table"), network->spec().lexicon.encode(input).rows);
  }

  Tensor biLstm(const std::string& name, const Tensor& x) const {
    Sequences one;
    one.add(static_cast<int>(x.size(0)));
    return lstm(x, w(name + ".input"), w(name + ".recurrent"), w(name + ".bias"), one);
  }

  static void expectEqual(const Tensor& found, const Vectors& expected) {
    EXPECT_LT(found.sub(at::stack(expected)).abs().max().item<double>(), 2e-5);
  }

  static std::string languageText() {
    const Text text = easyCorpus().train.text;
    return join(std::vector(3, text.joined({0, text.tokenCount()})), " ");
  }

  std::string languageModel() const {
    pretrainCharacterModel(languageText(), {.units = 3, .epochs = 1}, scratch / "language", {}, {}, {});
    return scratch / "language";
  }

  Scratch scratch;
  ScopedVariable cache{"XDG_CACHE_HOME", scratch / "cache"};
  Corpus corpus{.train = splitFrom("Ann/B-PER saw | saw Ann/B-PER saw it"), .test = splitFrom("Riga saw | Ann")};
  const Text& text = corpus.test.text;
  std::optional<Network> network;
};

TEST_F(Presets, TenerAttendsWithoutScalingOverSignedDistances) {
  build({{"system", "tener"}});
  const auto norm = [&](const std::string& name, const Tensor& x) {
    return at::layer_norm(x, {2L * kUnits}, w(name + ".weight"), w(name + ".bias"));
  };
  Tensor x = map("tener.input", lookups(text));
  for (const std::string layer : {"tener.0.", "tener.1."}) {
    Vectors next;
    for (int i = 0; i < 3; ++i) {
      Vectors heads;  // Four of two values each, so R is (sin d, cos d).
      for (int column = 0; column < 2 * kUnits; column += 2) {
        const auto part = [&](const Tensor& all) { return all.narrow(-1, column, 2); };
        const Tensor q = part(map(layer + "query", x[i])), scores = at::empty({3});
        for (int j = 0; j < 3; ++j) {
          const Tensor r = at::stack({at::full({}, std::sin(i - j)), at::full({}, std::cos(i - j))});
          scores[j] = q.dot(part(x[j]))
                          .add(q.dot(r))
                          .add(part(w(layer + "u")).dot(part(x[j])))
                          .add(part(w(layer + "v")).dot(r));
        }
        heads.push_back(scores.softmax(0).matmul(part(map(layer + "value", x))));
      }
      const Tensor attended = norm(layer + "attended", x[i].add(at::cat(heads)));
      next.push_back(
          norm(layer + "output", attended.add(map(layer + "narrow", map(layer + "widen", attended).relu()))));
    }
    x = at::stack(next);
  }
  expectEqual(run(text).h, x.unbind());
}

TEST_F(Presets, GrnGatesEveryPairOfConvolvedWords) {
  build({{"system", "grn"}});
  const Tensor padded = at::constant_pad_nd(lookups(text), {0, 0, 2, 2});
  Vectors x, h;
  for (int i = 0; i < 3; ++i) {
    const auto convolved = [&](int width) {
      return map(fmt::format("grn.width{}", width), padded.narrow(0, i + 2 - width / 2, width).flatten()).tanh();
    };
    x.push_back(convolved(1).maximum(convolved(3)).maximum(convolved(5)));
  }
  for (const Tensor& self : x) {
    Tensor sum = at::zeros({2L * kUnits});
    for (const Tensor& other : x) sum += map("grn.self", self).add(map("grn.other", other)).sigmoid().mul(other);
    h.push_back(sum.div(3).tanh());
  }
  expectEqual(run(text).h, h);
}

TEST_F(Presets, ReliabilityGatesByFrequency) {
  build({{"system", "reliability"}, {"chars", "cnn"}, {"char-units", "2"}});
  w("chars.filters").zero_();  // Every spelling then reads as the filters' bias.
  // Riga has a vector and no count; train has "saw" three times and "Ann" twice.
  std::vector<float> signals{0, 1, 1, 1, 1, std::tanh(0.03F), 1, 1, 1, 0, std::tanh(0.02F), 1, 1, 1, 0};
  const Tensor r = at::from_blob(signals.data(), {3, 5}), c = map("reliability.chars", w("chars.bias")).tanh();
  const auto gated = [&](const std::string& name, const Vectors& inputs) {
    const Vectors gates = map(name, at::cat(inputs)).sigmoid().chunk(2);
    return gates[0].mul(inputs[0]).add(gates[1].mul(inputs[1]));
  };
  Vectors e, h;
  for (int i = 0; i < 3; ++i) e.push_back(gated("reliability.words", {lookups(text)[i], c, r[i]}));
  const Vectors states = biLstm("context.lstm", at::stack(e)).chunk(2, 1);
  for (int i = 0; i < 3; ++i) {
    const auto direction = [&](const std::string& name, const Tensor& s, int before) {
      const auto neighbour = [&](const Tensor& all) { return before < 0 || before > 2 ? all[0].mul(0) : all[before]; };
      return gated(name + ".gates", {s[i], map(name + ".context", neighbour(s)).tanh(), r[i], neighbour(r)});
    };
    h.push_back(at::cat(
        {direction("reliability.forward", states[0], i - 1), direction("reliability.backward", states[1], i + 1)}));
  }
  expectEqual(run(text).e, e);
  expectEqual(run(text).h, h);
}

TEST_F(Presets, HierarchicalAddsASentenceVectorAndRemembersTrainingAlone) {
  build({{"system", "hierarchical"}});
  const auto statesOf = [&](const Text& input) {
    Vectors rows;
    for (int sentence = 0; sentence < input.sentenceCount(); ++sentence) {
      const Tensor e = lookups(input).slice(0, input.tokensOf(sentence).begin, input.tokensOf(sentence).end),
                   m = at::empty({e.size(0)});
      const Tensor likeness =
          at::constant_pad_nd(at::cosine_similarity(e.unsqueeze(1), w("sentence.tags").unsqueeze(0), 2), {0, 0, 1, 1});
      for (int i = 0; i < e.size(0); ++i)
        m[i] = w("sentence.filter").flatten().matmul(likeness.narrow(0, i, 3)).add(w("sentence.bias")).max();
      const Tensor s = m.softmax(0).matmul(biLstm("sentence.lstm", e));
      for (const Tensor& word : e.unbind()) rows.push_back(at::cat({word, s}));
    }
    return biLstm("context.lstm", at::stack(rows));
  };
  expectEqual(run(text).h, statesOf(text).unbind());
  EXPECT_EQ(w("memory.written").sum().item<int>(), 0);

  const Tensor trained = statesOf(corpus.train.text);
  run(corpus.train.text, true);
  EXPECT_EQ(w("memory.written").sum().item<int>(), 5);  // "it" is an unknown word.
  w("memory.keys")[2].neg_();                           // The slots are those of "saw", and then of "Ann".
  const Tensor h = statesOf(text),
               weights = at::stack({at::full({}, 1.0), at::full({}, 1.0), at::full({}, -1.0)}).softmax(0);
  const Vectors expected{h[0], h[1].lerp(weights.matmul(gatherRows(trained, std::vector{1, 2, 4})), 0.3),
                         h[2].lerp(trained[0].add(trained[3]).div(2), 0.3)};
  for (int again = 0; again < 2; ++again) expectEqual(run(text).h, expected);
}

TEST_F(Presets, FlairReadsTheStatesAfterAndBeforeEachWordOfTheWindow) {
  build({{"system", "flair"}, {"language-model", languageModel()}});
  const Vocabulary alphabet(
      parseJson(readFile(scratch / "language/language-model.json"))["characters"].get<std::vector<std::string>>());
  std::vector<int> numbers;
  for (const std::string_view character : characters(" Riga saw Ann ")) numbers.push_back(1 + alphabet.find(character));
  const Vectors states = biLstm("language.lstm", gatherRows(w("language.characters"), numbers)).chunk(2, 1);
  const auto word = [&](int i, int before, int after) {
    return at::cat({lookups(text)[i], states[0][after], states[1][before]});
  };
  expectEqual(run(text).e, {word(0, 0, 5), word(1, 5, 9), word(2, 9, 13)});
  EXPECT_FALSE(network->weights().at("language.lstm.input").requires_grad());
}

TEST_F(Presets, EachLearnsAtAnyWindowAndComesBackFromItsFiles) {
  const std::string language = languageModel();
  for (const std::string& system : namesIn(architectures())) {
    for (const auto& [task, k] : {std::pair(Task::Ner, "1"), {Task::Ner, "3"}, {Task::Cws, "2"}}) {
      const Corpus easy = easyCorpus(task);
      const Settings settings = Settings::from({{"system", system},
                                                {"k", k},
                                                {"language-model", system == "flair" ? language : ""},
                                                {"hidden", "20"},
                                                {"word-dim", "16"},
                                                {"lr", "0.01"},
                                                {"batch-tokens", "40"},
                                                {"epochs", "25"},
                                                {"dropout", "0.05"}});
      const TrainingResult result = train(easy, settings, 1);
      EXPECT_GE(score(easy.test.gold, result.test.tagging).overall.f1(), 85) << system << " " << k;
      std::filesystem::rename(language, language + " away");
      EXPECT_EQ(Model::fromFiles(result.model.files(), "saved").tag(easy.test.text).tagging.spans,
                result.test.tagging.spans)
          << system;
      std::filesystem::rename(language + " away", language);
    }
  }
}

TEST_F(Presets, PretrainingLearnsAndResumesToTheSameModel) {
  const LanguageModelSettings settings{.units = 16, .epochs = 30};
  const std::vector<LanguageEpoch> curve =
      pretrainCharacterModel(languageText(), settings, scratch / "whole", {}, {}, {});
  EXPECT_LT(curve.back().perplexity, curve.front().perplexity / 3);

  std::stop_source stop;
  const Progress stopping{stop.get_token(),
                          [&](double share, const std::string&) { std::ignore = share > 0.41 && stop.request_stop(); }};
  EXPECT_THROW(pretrainCharacterModel(languageText(), settings, scratch / "broken", {}, {}, stopping), Cancelled);
  int epochs = 0;
  pretrainCharacterModel(languageText(), settings, scratch / "broken", {}, [&](const LanguageEpoch&) { ++epochs; }, {});
  EXPECT_EQ(epochs, 18);
  EXPECT_TRUE(readFile(scratch / "broken/language-model.safetensors") ==
              readFile(scratch / "whole/language-model.safetensors"));
  EXPECT_THAT(refusalOf([&] { pretrainCharacterModel("too short", settings, scratch / "short", {}, {}, {}); }),
              testing::HasSubstr("at least 2,000"));
}

TEST_F(Presets, TrainingResumesFromACheckpointToTheSameWeights) {
  for (const OptionValues& own :
       std::vector<OptionValues>{{{"decoder", "jtd"}}, {{"system", "hierarchical"}}, {{"optimizer", "sgd"}}}) {
    OptionValues options{{"k", "2"},      {"hidden", "8"}, {"word-dim", "8"}, {"batch-tokens", "60"},
                         {"epochs", "5"}, {"lr", "0.01"}};
    options.insert(own.begin(), own.end());
    const Settings settings = Settings::from(options);
    std::stop_source stop;
    std::size_t resumedAfter = 0;
    const TrainingListener listener{{},
                                    [&](const Epoch&) { stop.request_stop(); },
                                    [&] { return scratch / "checkpoint"; },
                                    [&](const std::vector<Epoch>& curve) { resumedAfter = curve.size(); }};
    EXPECT_THROW(train(easyCorpus(), settings, 1, {}, listener, {stop.get_token()}), Cancelled);
    EXPECT_EQ(resumedAfter, 0) << "the checkpoint of other settings was used";
    const std::string saved = readFile(scratch / "checkpoint");
    const ModelFiles unbroken = train(easyCorpus(), settings, 1).model.files();
    EXPECT_TRUE(train(easyCorpus(), settings, 1, {}, listener).model.files() == unbroken);
    EXPECT_EQ(std::exchange(resumedAfter, 0), 1);

    scratch.write("checkpoint",
                  saved.substr(0, saved.size() - 200) + std::string(100, '\0') + saved.substr(saved.size() - 100));
    EXPECT_TRUE(train(easyCorpus(), settings, 1, {}, listener).model.files() == unbroken);
  }
}

}  // namespace
}  // namespace tagscope
