#include "nn/compute/compute_scope.h"
#include "nn/models/network.h"
#include "nn/training/training.h"
#include "tests/support/tiny_bert.h"

namespace tagscope {
namespace {

/// Each sentence with all the earlier ones of its document, and the next.
Windows overlappingWindows(const Text& text) {
  Windows windows;
  for (int sentence = 0; sentence < text.sentenceCount(); ++sentence) {
    const Range document = text.sentencesOf(text.documentOf(sentence));
    const int position = sentence - document.begin;
    windows.emplace_back(text, Window(text, {document.begin, std::min(sentence + 2, document.end)}).sentences,
                         Range{position, position + 1});
  }
  return windows;
}

class OverlappingWindows : public testing::Test {
 protected:
  Settings settingsWith(OptionValues options) const {
    options.insert({{"k", "4"},
                    {"hidden", "8"},
                    {"lr", "0.03"},
                    {"batch-tokens", "60"},
                    {"epochs", "6"},
                    {"dropout", "0"},
                    {"beam", "3"}});
    return Settings::from(options);
  }

  Scratch scratch;
  ScopedVariable cache{"XDG_CACHE_HOME", scratch / "cache"};
  Corpus corpus = easyCorpus(Task::Pos);
  std::string encoder = TinyBert().write(scratch);
};

TEST_F(OverlappingWindows, EachTokenGetsTheOneTagAndGateOfTheWindowThatTargetsIt) {
  const Text& text = corpus.test.text;
  const Windows windows = overlappingWindows(text);
  for (const OptionValues& options : std::vector<OptionValues>{
           {}, {{"encoder", encoder}}, {{"decoder", "jtd"}}, {{"encoder", encoder}, {"decoder", "jtd"}}}) {
    const Model model = train(corpus, settingsWith(options), 1).model;
    const Tagger& tagger = model;
    const Prediction all = tagger.tagWindows(text, windows, {});
    ASSERT_EQ(all.tagging.spans.size(), text.tokenCount());  // In this task each tag is a span.
    ASSERT_EQ(all.gates.tokens.size(), options.contains("decoder") ? text.tokenCount() : 0);

    for (const Window& window : windows) {
      // The same window as a text of its own, whose other sentences are tagged apart.
      const Text alone = corpus.test.slice({window.sentences.front(), window.sentences.back() + 1}).text;
      Windows own = windowsOf(alone, {});
      own[window.targets.begin] = Window(alone, Window(alone, {0, alone.sentenceCount()}).sentences, window.targets);
      const Prediction expected = tagger.tagWindows(alone, own, {});
      const Range here = text.tokensOf(window.targetSentences().front()), there = alone.tokensOf(window.targets);
      for (int i = 0; i < here.size(); ++i) {
        EXPECT_EQ(all.tagging.labels[all.tagging.spans[here.begin + i].label],
                  expected.tagging.labels[expected.tagging.spans[there.begin + i].label]);
        if (all.gates.tokens.empty()) continue;
        EXPECT_NEAR(all.gates.tokens[here.begin + i].lambda, expected.gates.tokens[there.begin + i].lambda, 1e-5);
      }
    }
  }
}

TEST_F(OverlappingWindows, CachedFeaturesAndTheLossHonourTargets) {
  const ComputeScope scope({});
  const Network network({corpus.task,
                         settingsWith({{"encoder", encoder}}),
                         1,
                         corpus.train.gold.labels.strings(),
                         0,
                         {corpus.task, {}, {}}},
                        Parameters(1, c10::kCPU), nullptr);
  const Text& text = corpus.test.text;

  const auto lossOf = [&](const EncodedText& encoded, std::span<const Window> group) {
    const Batch batch(encoded, group);
    Dropout none;
    Pass pass{none};
    return network.loss(batch, pass, corpus.test.gold).item<double>();
  };
  const Windows windows = overlappingWindows(text);
  const EncodedText fresh = network.spec().lexicon.encode(text), cached = network.prepare(text, windows, {});
  ASSERT_TRUE(cached.frozenRows);
  for (const Window& window : windows) EXPECT_NEAR(lossOf(cached, {&window, 1}), lossOf(fresh, {&window, 1}), 1e-4);

  // A CRF scores sentences apart, so a block's loss is the sum of its sentences' losses as sole targets.
  const Window block(text, text.sentencesOf(0));
  Windows oneByOne;
  for (int i = 0; i < block.targets.end; ++i) oneByOne.emplace_back(text, block.sentences, Range{i, i + 1});
  EXPECT_NEAR(lossOf(fresh, oneByOne), lossOf(fresh, {&block, 1}), 1e-3);
}

}  // namespace
}  // namespace tagscope
