// Holds Tagscope to what record.py wrote in the folder that TAGSCOPE_REFERENCE names. These need the network.

#include <algorithm>
#include <iostream>

#include "analysis/scores.h"
#include "base/json.h"
#include "base/strings.h"
#include "corpus/io/corpus_reader.h"
#include "nn/compute/compute_scope.h"
#include "nn/models/model.h"
#include "nn/pretrained/pretrained_files.h"
#include "nn/pretrained/safetensors.h"
#include "tests/support/support.h"

namespace tagscope {
namespace {

class Reference : public testing::Test {
 protected:
  void SetUp() override {
    if (folder.empty() || realData().empty()) GTEST_SKIP() << "TAGSCOPE_REFERENCE or TAGSCOPE_DATA is not set";
  }

  nlohmann::json recorded(const char* file) const { return parseJson(readFile(folder / file)); }

  static std::shared_ptr<const FrozenBert> encoderNamed(const std::string& name) {
    return frozenBert(PretrainedFiles(ModelSource(name), {}), c10::kCPU);
  }

  static Text textOf(const nlohmann::json& sentences) {
    Text text;
    for (const nlohmann::json& sentence : sentences) {
      for (const nlohmann::json& word : sentence) text.addToken(word.get<std::string>());
      text.endSentence();
    }
    text.endDocument();
    return text;
  }

  std::filesystem::path folder = environmentVariable("TAGSCOPE_REFERENCE");
};

TEST_F(Reference, PiecesEqualThoseOfTransformers) {
  const nlohmann::json models = recorded("pieces.json");
  ASSERT_FALSE(models.empty());
  for (const auto& [name, words] : models.items()) {
    const std::shared_ptr<const FrozenBert> encoder = encoderNamed(name);
    const Tokenizer& tokenizer = encoder->bert.tokenizer();
    int empty = 0;
    for (const nlohmann::json& pair : words) {
      const std::vector<int> ids = pair[1];
      empty += ids.empty() ? 1 : 0;
      EXPECT_EQ(tokenizer.split(pair[0].get<std::string>()), ids.empty() ? tokenizer.split("") : ids)
          << name << " " << pair[0];
    }
    std::cout << fmt::format("{}: {} distinct words, {} of them without pieces\n", name, words.size(), empty);
  }
}

TEST_F(Reference, StatesEqualThoseOfTransformers) {
  const ComputeScope scope({});
  const Text text = textOf(recorded("states.json"));
  const EncodedText encoded = Lexicon(Task::Ner, {}, {}).encode(text);
  const Batch batch(encoded, windowsOf(text, {}));
  const nlohmann::json rounding = recorded("rounding.json");
  for (const auto& [name, expected] : fromSafetensors(readFile(folder / "states.safetensors"))) {
    Dropout none;
    const auto difference = encoderNamed(name)->bert.forward(batch, none).sub(expected).abs().max().item<double>();
    const double theirs = rounding.at(name);
    std::cout << fmt::format("{}: {:.1e} from double precision; transformers is {:.1e}\n", name, difference, theirs);
    // Rounding depends on the CPU, and in some models takes transformers itself past 1e-4.
    EXPECT_LT(difference, std::max(1e-4, 2 * theirs)) << name;
  }
}

/// With rounding out of the way, only a difference in the formulas is left.
TEST_F(Reference, StatesEqualThoseOfTransformersInDoublePrecision) {
  const ComputeScope scope({});
  const Text text = textOf(recorded("states.json"));
  const EncodedText encoded = Lexicon(Task::Ner, {}, {}).encode(text);
  const Batch batch(encoded, windowsOf(text, {}));
  for (const auto& [name, expected] : fromSafetensors(readFile(folder / "states.safetensors"))) {
    const PretrainedFiles files(ModelSource(name), {});
    Weights weights = files.encoderWeights();
    for (auto& [key, weight] : weights) weight = weight.to(at::kDouble);
    Parameters parameters(std::move(weights), name, c10::kCPU);
    parameters.freeze(kEncoderPrefix);
    Dropout none;
    const Tensor states = Bert(files.texts(), name, parameters).forward(batch, none);
    const auto difference = states.sub(expected).abs().max().item<double>();
    std::cout << fmt::format("{}: {:.1e}\n", name, difference);
    EXPECT_LT(difference, 1e-4) << name;
  }
}

TEST_F(Reference, ATokenClassifierScoresAsInTransformers) {
  const nlohmann::json expected = recorded("entities.json");
  ReadReport report;
  const Corpus corpus = readCorpus({.test = realData() / "conll03/test.txt"}, report);
  const Model tagger = Model::fromTokenClassifier(expected["model"], corpus, LabelMap(), {}, {.threads = 2});
  EXPECT_NEAR(score(corpus.test.gold, tagger.tag(corpus.test.text).tagging).overall.f1(), expected["f1"], 0.1);
}

TEST_F(Reference, ScoresEqualThoseOfSeqeval) {
  std::map<std::string, int> differing;
  for (const nlohmann::json& each : recorded("scores.json")) {
    const Text text = textOf(each["gold"]);
    const std::string scheme = each["scheme"];
    for (const std::string mode : {"lenient", "strict"}) {
      const auto spansOf = [&](const nlohmann::json& sentences) {
        TagColumn column;
        for (const nlohmann::json& sentence : sentences) {
          for (const nlohmann::json& tag : sentence) column.add(tag.get<std::string>());
        }
        return decodeTags(text, column, parseScheme(scheme), mode == "strict").tagging;
      };
      const Counts counts = score(spansOf(each["gold"]), spansOf(each["predicted"])).overall;
      const auto equal = testing::Pointwise(testing::DoubleNear(1e-9), each[mode].get<std::vector<double>>());
      if (!testing::Value(std::vector{counts.precision(), counts.recall(), counts.f1()}, equal))
        ++differing[fmt::format("{} {}", mode, scheme)];
    }
  }
  // docs/how-comparisons-work.md gives the reasons for these.
  EXPECT_THAT(differing, testing::ElementsAre(testing::Key("lenient bilou"), testing::Key("strict iob1"),
                                              testing::Key("strict ioe1")));
}

}  // namespace
}  // namespace tagscope
