// Holds each family to what tests/reference/record_families.py recorded from transformers, with small random weights.

#include "base/json.h"
#include "base/strings.h"
#include "nn/compute/compute_scope.h"
#include "nn/pretrained/pretrained_files.h"
#include "nn/pretrained/safetensors.h"
#include "nn/training/training.h"
#include "tests/support/support.h"

namespace tagscope {
namespace {

class Families : public testing::TestWithParam<const char*> {
 protected:
  void SetUp() override {
    for (const nlohmann::json& sentence : recorded["sentences"]) {
      for (const nlohmann::json& word : sentence) text.addToken(word.get<std::string>());
      text.endSentence();
    }
    text.endDocument();
  }

  static Settings settingsWith(OptionValues options) {
    options.insert({{"encoder", folder()},
                    {"hidden", "12"},
                    {"lr", "0.03"},
                    {"batch-tokens", "60"},
                    {"epochs", "8"},
                    {"dropout", "0"}});
    return Settings::from(options);
  }
  static std::string folder() { return fmt::format("{}/families/{}", TAGSCOPE_FIXTURES, GetParam()); }

  Scratch scratch;
  ScopedVariable cache{"XDG_CACHE_HOME", scratch / "cache"};
  nlohmann::json recorded = parseJson(readFile(folder() + "/recorded.json"));
  Text text;
  Corpus corpus = easyCorpus();
};

TEST_P(Families, PiecesStatesAndScoresEqualThoseOfTransformers) {
  const Weights expected = fromSafetensors(readFile(folder() + "/recorded.safetensors"));
  const EncodedText encoded = Lexicon(Task::Ner, {}, {}).encode(text);
  const Batch batch(encoded, windowsOf(text, {}));
  const PretrainedFiles files(ModelSource(folder()), {});
  const Weights head = files.classifierWeights();
  for (const bool plain : {false, true}) {
    const ComputeScope scope({.plainKernels = plain});
    const std::shared_ptr<const FrozenBert> encoder = frozenBert(files, c10::kCPU);
    const Bert& bert = encoder->bert;
    EXPECT_THAT(Chunks(batch, bert.tokenizer(), bert.config().positions).pieces,
                testing::ElementsAreArray(recorded["pieces"].get<std::vector<int>>()));
    Dropout none;
    EXPECT_LT(bert.forward(batch, none).sub(expected.at("states")).abs().max().item<double>(), 2e-5);
    const Tensor scores =
        head.at("bias").addmm(bert.forward(batch, none, {.throughHead = true}), head.at("weight").t());
    EXPECT_LT(scores.sub(expected.at("scores")).abs().max().item<double>(), 2e-5);
  }
}

TEST_P(Families, LearnFrozen) {
  EXPECT_GE(
      score(corpus.test.gold, train(corpus, settingsWith({{"context", "mentions"}}), 1).test.tagging).overall.f1(), 90);
}

TEST_P(Families, AreFineTunedAndGoOutAsTokenClassifiers) {
  const TrainingResult result = train(
      corpus, settingsWith({{"finetune", "true"}, {"decoder", "mlp"}, {"lr", "1e-6"}, {"encoder-lr", "0.01"}}), 1);
  EXPECT_GE(score(corpus.test.gold, result.test.tagging).overall.f1(), 90);
  const ModelFiles files = result.model.filesForTransformers();
  const auto namesOf = [](const std::string& bytes) {
    std::vector<std::string> names;
    for (const auto& [name, tensor] : fromSafetensors(bytes)) names.push_back(name);
    return names;
  };
  EXPECT_EQ(namesOf(files.at("model.safetensors")), namesOf(readFile(folder() + "/model.safetensors")));
  writeFolder(scratch / "out", files);
  for (const char* k : {"1", "3"}) {
    EXPECT_EQ(
        spell(text, Model::fromTokenClassifier(scratch / "out", corpus, LabelMap(), {{"k", k}}).tag(text).tagging),
        spell(text, Model::fromFiles(result.model.files(), "saved", {}, {{"k", k}}).tag(text).tagging));
  }
}

/// A copy of the ModernBERT of the fixtures, with other files.
class ModernBertCopy : public testing::Test {
 protected:
  ModernBertCopy() { std::filesystem::copy(TAGSCOPE_FIXTURES "/families/modernbert", scratch / "m"); }

  void set(const std::string& file, const char* key, const nlohmann::json& value) {
    nlohmann::json json = parseJson(readFile(scratch / "m" / file));
    json[key] = value;
    writeFile(scratch / "m" / file, json.dump());
  }

  std::vector<float> probabilities(bool throughFiles = false) {
    const Model model = Model::fromTokenClassifier(scratch / "m", {}, LabelMap(), {});
    const Text text = easyCorpus().test.text;
    return (throughFiles ? Model::fromFiles(model.files(), "saved") : model).tag(text).probabilities;
  }

  Scratch scratch;
  ScopedVariable cache{"XDG_CACHE_HOME", scratch / "cache"};
};

TEST_F(ModernBertCopy, AClassifierGetsSpacesOnlyIfItsTokenizerAddsThem) {
  set("tokenizer_config.json", "add_prefix_space", true);
  const std::vector<float> spaced = probabilities();
  set("tokenizer_config.json", "add_prefix_space", false);
  EXPECT_NE(probabilities(), spaced);
  EXPECT_EQ(probabilities(/*throughFiles=*/true), probabilities());
  PretrainedFiles files(ModelSource(scratch / "m"), {});
  const auto piecesOfWord = [&] { return Tokenizer(parseJson(files.texts().pipeline)).split("q").size(); };
  EXPECT_EQ(piecesOfWord(), 2);
  EXPECT_TRUE(files.readWordsAsListed());
  EXPECT_EQ(piecesOfWord(), 1);
}

TEST_F(ModernBertCopy, IsTheSameWithEttinsKeyAndWithTiedEmbeddings) {
  const std::vector<float> before = probabilities();
  ASSERT_FALSE(before.empty());
  set("config.json", "position_embedding_type", "sans_pos");
  Weights weights = fromSafetensors(readFile(scratch / "m/model.safetensors"));
  weights["decoder.weight"] = weights.extract("model.embeddings.tok_embeddings.weight").mapped();
  writeFile(scratch / "m/model.safetensors", toSafetensors(weights));
  EXPECT_EQ(probabilities(), before);
}

INSTANTIATE_TEST_SUITE_P(, Families, testing::Values("deberta", "distilbert", "electra", "modernbert", "roberta"),
                         [](const auto& each) { return each.param; });

}  // namespace
}  // namespace tagscope
