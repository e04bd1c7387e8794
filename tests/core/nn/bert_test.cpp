#include <ATen/ops/cat.h>

#include <set>

#include "base/json.h"
#include "corpus/schemes.h"
#include "nn/compute/compute_scope.h"
#include "nn/models/modules.h"
#include "nn/pretrained/pretrained_files.h"
#include "nn/training/training.h"
#include "settings/options.h"
#include "tests/support/mock_hub.h"
#include "tests/support/tiny_bert.h"

namespace tagscope {
namespace {

using testing::HasSubstr;

/// The encoder as its paper states it, in doubles, for one passage.
Tensor statesByFormula(const TinyBert& bert, const std::vector<int>& pieces) {
  const auto w = [&](const std::string& name) { return bert.weights.at(name).to(at::kDouble); };
  const auto map = [&](const Tensor& x, const std::string& name) {
    return x.mm(w(name + ".weight").t()).add(w(name + ".bias"));
  };
  const auto norm = [&](const Tensor& x, const std::string& name) {
    const Tensor centred = x.sub(x.mean(1, true));
    return centred.div(centred.square().mean(1, true).add(1e-12).sqrt())
        .mul(w(name + ".weight"))
        .add(w(name + ".bias"));
  };
  Tensor x =
      gatherRows(w("embeddings.word_embeddings.weight"), pieces).add(w("embeddings.token_type_embeddings.weight")[0]);
  x = norm(x.add(w("embeddings.position_embeddings.weight").slice(0, 0, std::ssize(pieces))), "embeddings.LayerNorm");
  for (const std::string layer : {"encoder.layer.0.", "encoder.layer.1."}) {
    const auto headsOf = [&](const char* name) { return map(x, layer + name).chunk(TinyBert::kHeads, 1); };
    const std::vector<Tensor> q = headsOf("attention.self.query"), k = headsOf("attention.self.key");
    std::vector<Tensor> v = headsOf("attention.self.value");
    for (int head = 0; head < TinyBert::kHeads; ++head)
      v[head] = q[head].mm(k[head].t()).div(std::sqrt(8)).softmax(1).mm(v[head]);
    x = norm(x.add(map(at::cat(v, 1), layer + "attention.output.dense")), layer + "attention.output.LayerNorm");
    const Tensor inner = map(x, layer + "intermediate.dense");
    x = norm(x.add(map(inner.mul(inner.div(std::sqrt(2)).erf().add(1)).div(2), layer + "output.dense")),
             layer + "output.LayerNorm");
  }
  return x;
}

class Encoders : public testing::Test {
 protected:
  static Tensor statesOf(const std::string& folder, const std::string& words, int k = 1, bool plain = false) {
    const ComputeScope scope({.plainKernels = plain});
    const Text text = splitFrom(words).text;
    const EncodedText encoded = Lexicon(Task::Ner, {}, {}).encode(text);
    Dropout none;
    return frozenBert(PretrainedFiles(ModelSource(folder), {}), c10::kCPU)
        ->bert.forward(Batch(encoded, windowsOf(text, {.k = k})), none);
  }

  static double distance(const Tensor& a, const Tensor& b) { return a.sub(b).abs().max().item<double>(); }

  Settings tuned(OptionValues options) const {
    options.insert({{"encoder", folder},
                    {"hidden", "12"},
                    {"tag-dim", "4"},
                    {"beam", "3"},
                    {"lr", "0.03"},
                    {"batch-tokens", "60"},
                    {"epochs", "8"},
                    {"dropout", "0"}});
    return Settings::from(options);
  }

  Scratch scratch;
  ScopedVariable cache{"XDG_CACHE_HOME", scratch / "cache"};
  TinyBert bert;
  std::string folder = bert.write(scratch);
  Corpus corpus = easyCorpus();
};

TEST_F(Encoders, StatesFollowTheFormulaAtEachFirstPiece) {
  const Tensor window = gatherRows(statesByFormula(bert, {2, 4, 15, 16, 17, 10, 11, 1, 3}), std::vector{1, 2, 5, 7});
  const Tensor alone = gatherRows(statesByFormula(bert, {2, 10, 11, 1, 3}), std::vector{1, 3});
  for (const bool plain : {false, true}) {
    EXPECT_LT(distance(statesOf(folder, "Ann left | Oslo \u200B", 2, plain), window), 1e-5);
    EXPECT_LT(distance(statesOf(folder, "Ann left | Oslo \u200B", 1, plain).slice(0, 2), alone), 1e-5);
  }
}

TEST_F(Encoders, OldNamesAndDistilBertGiveTheSameStates) {
  const auto renamed = [](TinyBert model, const std::string& prefix,
                          const std::vector<std::pair<std::string, std::string>>& changes) {
    for (const auto& [old, tensor] : std::exchange(model.weights, {})) {
      std::string name = old;
      for (const auto& [from, to] : changes) {
        if (const std::size_t at = name.find(from); at != std::string::npos) name.replace(at, from.size(), to);
      }
      model.weights[prefix + name] = tensor;
    }
    return model;
  };
  const TinyBert old = renamed(bert, "bert.", {{"Norm.weight", "Norm.gamma"}, {"Norm.bias", "Norm.beta"}});
  EXPECT_EQ(distance(statesOf(old.write(scratch, "old"), "Ann left"), statesOf(folder, "Ann left")), 0);

  TinyBert distilled = bert;
  const Tensor segment = distilled.weights.extract("embeddings.token_type_embeddings.weight").mapped()[0];
  distilled.weights["embeddings.word_embeddings.weight"] =
      bert.weights["embeddings.word_embeddings.weight"].add(segment);
  distilled = renamed(distilled, "distilbert.",
                      {{"encoder.", "transformer."},
                       {"self.query", "q_lin"},
                       {"self.key", "k_lin"},
                       {"self.value", "v_lin"},
                       {"attention.output.dense", "attention.out_lin"},
                       {"attention.output.LayerNorm", "sa_layer_norm"},
                       {"intermediate.dense", "ffn.lin1"},
                       {"output.dense", "ffn.lin2"},
                       {"output.LayerNorm", "output_layer_norm"}});
  distilled.config = {{"model_type", "distilbert"},
                      {"vocab_size", 20},
                      {"dim", 24},
                      {"n_layers", 2},
                      {"n_heads", 3},
                      {"hidden_dim", 40},
                      {"max_position_embeddings", 64}};
  EXPECT_LT(distance(statesOf(distilled.write(scratch, "distilled"), "Ann left"), statesOf(folder, "Ann left")), 1e-5);
}

TEST_F(Encoders, RobertaCountsPositionsAfterThePaddingAndShardsAreJoined) {
  TinyBert roberta(66);
  roberta.config.update(
      {{"model_type", "xlm-roberta"}, {"pad_token_id", 1}, {"layer_norm_eps", nullptr}, {"architectures", nullptr}});
  Weights shard;
  for (const auto& [name, tensor] : bert.weights) {
    shard["roberta." + name] =
        name == "embeddings.position_embeddings.weight" ? at::cat({tensor.slice(0, 0, 2), tensor}) : tensor;
  }
  const std::string sharded = roberta.write(scratch, "roberta");
  std::filesystem::remove(scratch / "roberta/model.safetensors");
  Weights first;
  first.insert(shard.extract(shard.begin()));
  scratch.write("roberta/one.safetensors", toSafetensors(first));
  scratch.write("roberta/two.safetensors", toSafetensors(shard));
  scratch.write("roberta/model.safetensors.index.json",
                R"({"weight_map": {"a": "one.safetensors", "b": "two.safetensors"}})");
  EXPECT_EQ(distance(statesOf(sharded, "Ann left"), statesOf(folder, "Ann left")), 0);
  scratch.write("roberta/model.safetensors.index.json", R"({"weight_map": {"a": "../tiny/model.safetensors"}})");
  EXPECT_THAT(refusalOf([&] { statesOf(sharded, "Ann"); }), HasSubstr("no plain name"));
}

TEST_F(Encoders, EachPrecisionHasItsOwnFeaturesAndTheCacheDropsTheOldest) {
  const auto files = [&] {
    return std::ranges::count_if(std::filesystem::directory_iterator(cacheFolder("features")),
                                 [](const auto& file) { return !file.path().has_extension(); });
  };
  train(corpus, tuned({{"epochs", "1"}}), 1);
  const auto before = files();
  const TrainingResult result = train(corpus, tuned({{"precision", "int16"}}), 1);
  EXPECT_GE(score(corpus.test.gold, result.test.tagging).overall.f1(), 90);
  EXPECT_EQ(files(), 2 * before);
  const ScopedVariable limit("TAGSCOPE_CACHE_GB", "0");
  train(corpus, tuned({{"epochs", "1"}, {"k", "2"}}), 1);
  EXPECT_EQ(files(), 1);
  EXPECT_THAT(refusalOf([&] { tuned({{"precision", "int8"}, {"finetune", "true"}}); }), HasSubstr("frozen"));
}

class EncodersOnAHub : public Encoders {
 protected:
  EncodersOnAHub() {
    for (const auto& file : std::filesystem::directory_iterator(folder))
      hub.files[file.path().filename()] = readFile(file);
  }

  static std::vector<int> piecesOfAnn() {
    return frozenBert(PretrainedFiles(ModelSource("team/model"), {}), c10::kCPU)->bert.tokenizer().split("Ann");
  }

  MockHub hub;
  const std::string cased =
      R"({"normalizer": {"type": "BertNormalizer", "lowercase": false, "strip_accents": null}, "pre_tokenizer": null,
      "post_processor": {"type": "BertProcessing", "cls": ["", 2], "sep": ["", 3]}, "model": {"vocab": {"[UNK]": 1, "Ann": 4, "ann": 5}}})";
};

TEST_F(EncodersOnAHub, AProxysOwn404NeverMakesAModelLowerCase) {
  hub.blocked = "tokenizer_config.json";
  EXPECT_THAT(piecesOfAnn, testing::ThrowsMessage<std::runtime_error>(HasSubstr("not from the hub")));
  hub.blocked = "tokenizer.json";
  EXPECT_THAT(piecesOfAnn(), testing::ElementsAre(4));
}

TEST_F(EncodersOnAHub, TheNormalizerOfTokenizerJsonCounts) {
  hub.files["tokenizer.json"] = cased;
  hub.files["tokenizer_config.json"] = R"({"tokenizer_class": "TokenizersBackend", "do_lower_case": null})";
  EXPECT_THAT(piecesOfAnn(), testing::ElementsAre(4));
}

TEST_F(EncodersOnAHub, BertsOwnClassTakesTheCaseFromItsConfig) {
  hub.files["tokenizer.json"] = cased;
  hub.files["tokenizer_config.json"] = R"({"do_lower_case": true})";
  EXPECT_THAT(piecesOfAnn(), testing::ElementsAre(5));
}

TEST_F(EncodersOnAHub, ATokenizerClassInTheModelsConfigIsChecked) {
  bert.config["tokenizer_class"] = "BertJapaneseTokenizer";
  hub.files["config.json"] = bert.config.dump();
  EXPECT_THAT(refusalOf(piecesOfAnn), HasSubstr("config.json: found the tokenizer \"BertJapaneseTokenizer\""));
}

TEST_F(EncodersOnAHub, WhatTransformersHasCachedNeedsNoNetwork) {
  hub.files["tokenizer.json"] = cased;
  for (const char* file : {"config.json", "tokenizer.json", "model.safetensors"})
    ModelSource("team/model").find(file, {});
  const std::size_t asked = hub.server.requests().size();
  EXPECT_THAT(piecesOfAnn(), testing::ElementsAre(4));
  EXPECT_EQ(hub.server.requests().size(), asked);
}

TEST_F(EncodersOnAHub, PickledWeightsComeFromTheHubsOwnConversion) {
  const std::string weights = hub.files.extract("model.safetensors").mapped();
  hub.files["pytorch_model.bin"] = "never read";
  const auto request = [](int number, const char* author) {
    return nlohmann::json{{"num", number},
                          {"title", "Adding `safetensors` variant of this model"},
                          {"status", "open"},
                          {"isPullRequest", true},
                          {"author", {{"name", author}}}};
  };
  const auto page = [&](int number, const nlohmann::json& requests) {
    hub.files[fmt::format("discussions?type=pull_request&status=open&p={}", number)] =
        nlohmann::json{{"start", 2 * number}, {"count", 3}, {"discussions", requests}}.dump();
  };
  page(0, {request(9, "stranger"), request(8, "SFconvertbot")});
  hub.files["refs%2Fpr%2F9"] = R"([{"id": "bad"}, {"id": "c0ffee"}])";
  hub.files["refs%2Fpr%2F8"] = R"([{"id": "stale"}, {"id": "older"}])";
  hub.files["refs%2Fpr%2F7"] = R"([{"id": "good"}, {"id": "c0ffee"}])";
  hub.files["bad/model.safetensors"] = hub.files["stale/model.safetensors"] = "wrong";
  hub.files["good/model.safetensors"] = weights;
  EXPECT_THAT(refusalOf(piecesOfAnn), HasSubstr("as a pickle only"));

  page(1, nlohmann::json::array({request(7, "SFconvertbot")}));
  EXPECT_EQ(distance(statesOf("team/model", "Ann left"), statesOf(folder, "Ann left")), 0);
  const ScopedVariable offline("HF_HUB_OFFLINE", "1");
  EXPECT_THAT(piecesOfAnn(), testing::ElementsAre(4));
  for (const auto& asked : hub.server.requests())
    EXPECT_FALSE(asked.method == "GET" && asked.path.ends_with("pytorch_model.bin"));
}

TEST_F(Encoders, WithoutAConfigTheVocabularyDecidesTheCase) {
  const auto pieces = [&](const char* word) {
    return frozenBert(PretrainedFiles(ModelSource(folder), {}), c10::kCPU)->bert.tokenizer().split(word);
  };
  std::filesystem::remove(scratch / "tiny/tokenizer_config.json");
  EXPECT_THAT(pieces("Ann"), testing::ElementsAre(4));
  const TrainingResult result = train(corpus, tuned({}), 1);
  EXPECT_THAT(result.model.note(), HasSubstr("keep their case"));
  EXPECT_EQ(Model::fromFiles(result.model.files(), "saved").tag(corpus.test.text).tagging.spans,
            result.test.tagging.spans);

  scratch.write("tiny/vocab.txt", "[PAD]\n[UNK]\n[CLS]\n[SEP]\nbob\nann\n");
  EXPECT_THAT(pieces("Ann"), testing::ElementsAre(5));
  scratch.write("tiny/added_tokens.json", R"({"covid19": 6, "[e1]": 7})");
  scratch.write("tiny/special_tokens_map.json", R"({"additional_special_tokens": ["[e1]"]})");
  EXPECT_THAT(pieces("Covid19"), testing::ElementsAre(6));
  EXPECT_THAT(pieces("[e1]"), testing::Not(testing::Contains(7)));
}

TEST_F(Encoders, NumberedTagsAreMappedBeforeSpansAreRead) {
  const Text text = splitFrom("Ann left Oslo | Bob Lee saw the New Port Bay in the Bay Port").text;
  const auto spelt = [&](const std::vector<std::string>& tags, const char* map) {
    TinyBert model;
    model.addClassifier(tags);
    const Model tagger = Model::fromTokenClassifier(model.write(scratch), corpus, LabelMap(map), {});
    return spell(text, LabelMap(map).applied(Model::fromFiles(tagger.files(), "saved").tag(text).tagging, Task::Ner));
  };
  const std::vector<std::string> numbered{"LABEL_0", "LABEL_1", "LABEL_2", "LABEL_3"};
  EXPECT_EQ(spelt(numbered, "LABEL_0=B-LOC,LABEL_1=O,LABEL_2=I-PER,LABEL_3=B-PER"),
            spelt({"B-LOC", "O", "I-PER", "B-PER"}, ""));
  EXPECT_EQ(spelt(numbered, "LABEL_0=PER,LABEL_1=PER,LABEL_2=PER,LABEL_3=PER"),
            spelt({"I-PER", "I-PER", "I-PER", "I-PER"}, ""));
  EXPECT_EQ(spelt({"PER", "LOC", "O", "O"}, "PER=LOC,LOC=PER"), spelt({"LOC", "PER", "O", "O"}, ""));
}

TEST_F(Encoders, FineTuningKeepsOnlyTheRowsThatItUsesAndResumesExactly) {
  bert.config["vocab_size"] = 20'000;
  Tensor& table = bert.weights["embeddings.word_embeddings.weight"];
  table = table.repeat({1000, 1});
  bert.write(scratch);
  const Settings settings = tuned({{"finetune", "true"}, {"decoder", "mlp"}, {"epochs", "3"}});
  const std::string whole = train(corpus, settings, 1).model.files().at("model.safetensors");
  const Tensor moved = fromSafetensors(whole).at("encoder.embeddings.word_embeddings.weight").ne(table).any(1);
  EXPECT_TRUE(moved[4].item<bool>());
  EXPECT_LE(moved.sum().item<int>(), 18);

  bool hasResumed = false;
  TrainingListener listener{.onEpoch = [](const Epoch&) { throw Cancelled(); },
                            .checkpointFile = [&] { return scratch / "checkpoint"; },
                            .onResume = [&](const auto&) { hasResumed = true; }};
  EXPECT_THROW(train(corpus, settings, 1, {}, listener), Cancelled);
  EXPECT_LT(std::filesystem::file_size(scratch / "checkpoint"), table.nbytes() / 4);
  listener.onEpoch = {};
  EXPECT_TRUE(train(corpus, settings, 1, {}, listener).model.files().at("model.safetensors") == whole);
  EXPECT_TRUE(hasResumed);
}

TEST(Safetensors, HalfPrecisionIsWidened) {
  const auto valueOf = [](const std::string& type, const std::string& bytes) {
    const std::string header = fmt::format(R"({{"w":{{"dtype":"{}","shape":[1],"data_offsets":[0,2]}}}})", type);
    return fromSafetensors(static_cast<char>(header.size()) + std::string(7, '\0') + header + bytes)
        .at("w")
        .item<float>();
  };
  EXPECT_EQ(valueOf("F16", "\x01\xC1"), -2.501953125F);
  EXPECT_EQ(valueOf("BF16", "\x21\x40"), 2.515625F);
  EXPECT_THAT(refusalOf([&] { valueOf("I16", "ab"); }), HasSubstr("expected F32, F16 or BF16"));
}

TEST(Chunks, AreCutBetweenSentencesAndOverlapWithinALongOne) {
  const Tokenizer tokenizer = Tokenizer::fromList("[UNK]\n[CLS]\n[SEP]\na\nb\nc\nd\ne\nf\ng\n##g\n", {});
  const auto chunksOf = [&](const std::string& words) {
    const Text text = splitFrom(words).text;
    const EncodedText encoded = Lexicon(Task::Ner, {}, {}).encode(text);
    return Chunks(Batch(encoded, windowsOf(text, {.k = 9})), tokenizer, 6);
  };
  EXPECT_THAT(chunksOf("a b | c | d e || f").pieces, testing::ElementsAre(1, 3, 4, 5, 2, 1, 6, 7, 2, 1, 8, 2));
  const Chunks overlapping = chunksOf("a b c d e f g");
  EXPECT_THAT(overlapping.pieces, testing::ElementsAre(1, 3, 4, 5, 6, 2, 1, 5, 6, 7, 8, 2, 1, 6, 7, 8, 9, 2));
  EXPECT_TRUE(std::ranges::equal(overlapping.words, std::array{1, 2, 3, 8, 14, 15, 16}, {}, &Range::begin));
  const Chunks hugeWord = chunksOf("a gggggggggggg b");
  ASSERT_EQ(hugeWord.words.size(), 3);
  EXPECT_EQ(hugeWord.pieces[hugeWord.words[2].begin], 4);
}

TEST_F(Encoders, CombineWithEveryAggregatorAndDecoder) {
  for (const std::string& context : namesIn(aggregators())) {
    for (const std::string& decoder : namesIn(decoders())) {
      const TrainingResult result = train(corpus, tuned({{"context", context}, {"decoder", decoder}}), 1);
      EXPECT_GE(score(corpus.test.gold, result.test.tagging).overall.f1(), 90) << context << " " << decoder;
    }
  }
}

TEST_F(Encoders, FrozenFeaturesAreCachedAndTheEncoderStaysOutsideTheModel) {
  int encodings = 0;
  const Progress progress{{},
                          [&](double, const std::string& step) { encodings += step.starts_with("encoding") ? 1 : 0; }};
  const TrainingResult first = train(corpus, tuned({{"k", "3"}, {"decoder", "jtd"}}), 1, {.threads = 2}, {}, progress);
  EXPECT_GT(std::exchange(encodings, 0), 0);
  train(corpus, tuned({{"k", "3"}, {"epochs", "1"}}), 2, {}, {}, progress);
  EXPECT_EQ(encodings, 0);

  const ModelFiles files = first.model.files();
  EXPECT_THAT(files.at("model.safetensors"), testing::Not(HasSubstr("encoder.")));
  EXPECT_EQ(Model::fromFiles(files, "saved").tag(corpus.test.text).gates.tokens, first.test.gates.tokens);
  bert.weights["embeddings.LayerNorm.bias"].add_(1);
  bert.write(scratch);
  EXPECT_THAT(refusalOf([&] { Model::fromFiles(files, "saved"); }), HasSubstr("has changed since"));
}

TEST_F(Encoders, OnlyWindowsThatTheCacheLacksAreEncoded) {
  std::set<std::string> steps;
  const auto weightsAfter = [&](const Execution& execution = {}) {
    steps.clear();
    const Progress progress{{}, [&](double, const std::string& step) {
                              if (step.starts_with("encoding")) steps.insert(step);
                            }};
    return train(corpus, tuned({{"k", "all"}, {"shuffle-context", "true"}, {"epochs", "1"}}), 1, execution, {},
                 progress)
        .model.files();
  };
  const ModelFiles right = weightsAfter();
  for (const std::filesystem::path& file : std::filesystem::directory_iterator(cacheFolder("features"))) {
    const std::uintmax_t size = std::filesystem::file_size(file);  // As a power cut can leave it.
    std::filesystem::resize_file(file, size - size / 10);
    std::filesystem::resize_file(file, size);
  }
  EXPECT_TRUE(weightsAfter() == right);
  EXPECT_FALSE(steps.empty());

  weightsAfter({.plainKernels = true});
  EXPECT_FALSE(steps.empty()) << "Plain kernels stay in fp32, so they cannot share the features of int8.";

  Split added = splitFrom("Oslo/B-LOC saw Oslo/B-LOC in | Ann/B-PER left the Oslo/B-LOC");
  added.text.documents()[0].addition = 1;
  corpus.train.append(added, {0, 2});
  weightsAfter();
  EXPECT_THAT(steps, testing::ElementsAre("encoding 8 tokens"));
}

TEST_F(Encoders, FineTuningMovesTheEncoderAndSavesItWhole) {
  // The classifier all but stands still, so only the encoder can have learnt.
  const TrainingResult result =
      train(corpus, tuned({{"finetune", "true"}, {"decoder", "mlp"}, {"lr", "1e-6"}, {"encoder-lr", "0.01"}}), 1);
  EXPECT_GE(score(corpus.test.gold, result.test.tagging).overall.f1(), 95);
  EXPECT_THAT(result.model.files().at("model.safetensors"), testing::Not(HasSubstr("context.lstm")));
  std::filesystem::remove_all(folder);
  EXPECT_EQ(Model::fromFiles(result.model.files(), "saved").tag(corpus.test.text).tagging.spans,
            result.test.tagging.spans);
}

TEST_F(Encoders, ATokenClassifierTakesTheBestTagOfEachWordAtAnyWindow) {
  const std::vector<std::string> tags{"B-LOC", "O", "I-PER", "B-PER"};
  bert.addClassifier(tags);
  bert.write(scratch);
  const std::string words = "Ann left Oslo | Bob Lee saw the New Port Bay";
  const Text text = splitFrom(words).text;
  for (const int k : {1, 2}) {
    const Tensor best = statesOf(folder, words, k)
                            .mm(bert.weights["classifier.weight"].t())
                            .add(bert.weights["classifier.bias"])
                            .argmax(1);
    TagColumn column;
    for (int token = 0; token < text.tokenCount(); ++token) column.add(tags[best[token].item<int>()]);
    const std::string expected = spell(text, decodeTags(text, column, Scheme::Bio).tagging);
    ASSERT_THAT(expected, HasSubstr("/B-"));
    const Model tagger = Model::fromTokenClassifier(folder, corpus, LabelMap(), {{"k", std::to_string(k)}});
    EXPECT_EQ(spell(text, tagger.tag(text).tagging), expected);
    EXPECT_EQ(spell(text, Model::fromFiles(tagger.files(), "saved").tag(text).tagging), expected);
  }
  EXPECT_THAT(refusalOf([&] { Model::fromTokenClassifier(folder, easyCorpus(Task::Pos), LabelMap(), {}); }),
              HasSubstr("but the corpus \"easy\" has the labels"));
}

TEST_F(Encoders, UnusableModelsGetAdvice) {
  const auto refusal = [&](const std::string& file, const std::optional<std::string>& bytes) {
    bert.write(scratch);
    std::filesystem::remove(scratch / ("tiny/" + file));
    if (bytes) scratch.write("tiny/" + file, *bytes);
    return refusalOf([&] { train(corpus, tuned({}), 1); });
  };
  EXPECT_THAT(refusal("config.json", R"({"model_type": "deberta"})"),
              testing::AllOf(HasSubstr("\"deberta\""), HasSubstr("--command")));
  EXPECT_THAT(refusal("config.json", "{"), HasSubstr("tiny/config.json: is not valid JSON"));
  EXPECT_THAT(refusal("model.safetensors", toSafetensors(bert.weights).substr(0, 9000)),
              HasSubstr("delete it and get it again"));
  EXPECT_THAT(refusal("model.safetensors", toSafetensors(TinyBert(32).weights)), HasSubstr("has the shape"));
  EXPECT_THAT(refusal("vocab.txt", {}), HasSubstr("save the tokenizer"));
  scratch.write("tiny/pytorch_model.bin", "never read");
  EXPECT_THAT(refusal("model.safetensors", {}), HasSubstr("as a pickle only"));
  EXPECT_THAT(refusalOf([&] { Model::fromTokenClassifier(folder, corpus, LabelMap(), {}); }),
              HasSubstr("give it as --encoder"));
}

}  // namespace
}  // namespace tagscope
