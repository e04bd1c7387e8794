#include "nn/pretrained/tokenizers/tokenizer.h"

#include "base/json.h"
#include "tests/support/support.h"

namespace tagscope {
namespace {

using testing::ElementsAre;

constexpr const char* kPieceList = "[UNK]\n[CLS]\n[SEP]\nun\n##aff\n##able\n##a\ncafe\nCafé\n-\n北\n京\n$\n北京\n";

TEST(WordPieces, TakeTheLongestMatchOrGiveUpTheWholeWord) {
  const Tokenizer pieces = Tokenizer::fromList(kPieceList, {});
  EXPECT_THAT(pieces.split("Unaffable"), ElementsAre(3, 4, 5));
  EXPECT_THAT(pieces.split("unaffablex-un"), ElementsAre(0, 9, 3));
  EXPECT_THAT(pieces.split("un" + std::string(98, 'a')), testing::SizeIs(99));
  EXPECT_THAT(pieces.split("un" + std::string(99, 'a')), ElementsAre(0));
}

TEST(WordPieces, NormaliseAsTheOptionsSay) {
  const Tokenizer uncased = Tokenizer::fromList(kPieceList, {}),
                  cased = Tokenizer::fromList(kPieceList, {false, false, false});
  EXPECT_THAT(uncased.split("Café"), ElementsAre(7));
  EXPECT_THAT(cased.split("Café"), ElementsAre(8));
  EXPECT_THAT(uncased.split("$北京\u00A0u\u200Bn"), ElementsAre(12, 10, 11, 3));
  EXPECT_THAT(cased.split("北京"), ElementsAre(13));
}

TEST(WordPieces, AnInvisibleWordStillHasOne) {
  EXPECT_THAT(Tokenizer::fromList(kPieceList, {}).split("\u200B\uFE0F"), ElementsAre(0));
}

TEST(WordPieces, NeedTheSpecialOnes) {
  EXPECT_THAT(refusalOf([] { Tokenizer::fromList("a\nb\n", {}); }), testing::HasSubstr("[UNK]"));
}

Tokenizer tokenizerWith(const std::string& parts) {
  return Tokenizer(parseJson(
      R"({"post_processor": {"type": "RobertaProcessing", "cls": ["<s>", 0], "sep": ["</s>", 1]}, )" + parts + "}"));
}

TEST(Tokenizer, BytePairsMergeInTheirOrderAfterASpace) {
  const Tokenizer tokenizer =
      tokenizerWith(R"("pre_tokenizer": {"type": "ByteLevel", "add_prefix_space": false}, "model": {"dropout": null,
      "vocab": {"Ġ": 2, "a": 3, "b": 4, "ab": 5, "Ġa": 6, "bb": 7, "Ã": 8, "©": 9, "'": 10, "s": 11, "'s": 12}, "merges": ["b b", ["a", "b"], "Ġ a", "' s"]})");
  EXPECT_THAT(tokenizer.split("ab"), ElementsAre(2, 5));
  EXPECT_THAT(tokenizer.split("abbb"), ElementsAre(6, 7, 4));
  EXPECT_THAT(tokenizer.split("é's"), ElementsAre(2, 8, 9, 12));
}

TEST(Tokenizer, BytePairsFallBackOnBytesAndFuseWhatIsLeft) {
  const Tokenizer tokenizer = tokenizerWith(R"("model": {"byte_fallback": true, "fuse_unk": true, "unk_token": "?",
      "vocab": {"?": 2, "a": 3, "<0xC3>": 4, "<0xA9>": 5}, "merges": []})");
  EXPECT_THAT(tokenizer.split("aéxüa"), ElementsAre(3, 4, 5, 2, 3));
}

TEST(Tokenizer, UnigramTakesTheLikeliestPiecesAndFusesUnknownOnes) {
  const Tokenizer tokenizer =
      tokenizerWith(R"("normalizer": {"type": "Sequence", "normalizers": [{"type": "NFKC"}, {"type": "Lowercase"},
      {"type": "Replace", "pattern": {"Regex": "_+"}, "content": " "}]}, "pre_tokenizer": {"type": "Metaspace"},
      "added_tokens": [{"id": 0, "content": "<s>", "special": true}, {"id": 9, "content": "CC"}],
      "model": {"unk_id": 2, "vocab": [["<s>", 0], ["</s>", 0], ["<unk>", 0], ["▁", -1], ["▁a", -3], ["ab", -1.5], ["b", -1], ["▁ab", -9]]})");
  EXPECT_THAT(tokenizer.split("ＡB"), ElementsAre(3, 5));
  EXPECT_THAT(tokenizer.split("a__xyb"), ElementsAre(4, 3, 2, 6));
  EXPECT_THAT(tokenizer.split("accb"), ElementsAre(4, 9, 3, 6));
  EXPECT_EQ(tokenizer.size(), 10);
}

TEST(Tokenizer, UnknownPartsAreRefusedByName) {
  const auto refusal = [](const std::string& parts) { return refusalOf([&] { tokenizerWith(parts); }); };
  const std::string model = R"(, "model": {"vocab": {"[UNK]": 2}})";
  EXPECT_THAT(refusal(R"("normalizer": {"type": "Nmt"})" + model),
              testing::AllOf(testing::HasSubstr("the normalizer \"Nmt\""), testing::HasSubstr("--command")));
  EXPECT_THAT(refusal(R"("pre_tokenizer": {"type": "UnicodeScripts"})" + model),
              testing::HasSubstr("\"UnicodeScripts\""));
  EXPECT_THAT(refusal(R"("model": {"type": "WordLevel", "vocab": {}})"), testing::HasSubstr("\"WordLevel\""));
  EXPECT_THAT(refusal(R"("model": {"type": "BPE", "dropout": 0.1, "vocab": {}})"), testing::HasSubstr("\"dropout\""));
  EXPECT_THAT(refusal(R"("normalizer": {"type": "Precompiled", "precompiled_charsmap": "/////w=="})" + model),
              testing::HasSubstr("damaged"));
}

}  // namespace
}  // namespace tagscope
