// Mentions within mentions, from training to every reader of a prediction.

#include <SQLiteCpp/Database.h>

#include "analysis/error_analysis.h"
#include "analysis/partial_scores.h"
#include "analysis/recurrence.h"
#include "analysis/suspects.h"
#include "tests/support/program.h"

namespace tagscope {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// From "[ORG Bank of [LOC Oslo ] ] closed", which is one sentence.
Split bracketed(const std::string& text) {
  Split split;
  split.gold.labels = Vocabulary({"LOC", "ORG", "PER"});
  Spans open;
  for (const std::string_view word : splitAt(text, ' ')) {
    if (word.starts_with('[')) {
      open.push_back({split.text.tokenCount(), 0, split.gold.labels.find(std::string(word.substr(1)))});
    } else if (word == "]") {
      split.gold.spans.push_back({open.back().begin, split.text.tokenCount(), open.back().label});
      open.pop_back();
    } else {
      split.text.addToken(word);
    }
  }
  split.text.endDocument();
  std::ranges::sort(split.gold.spans);
  return split;
}

/// As a line of JSON.
std::string recordOf(const Split& split) {
  nlohmann::json spans = nlohmann::json::array();
  for (const Span& span : split.gold.spans) {
    const std::size_t start = span.begin == 0 ? 0 : split.text.joined({0, span.begin}, " ").size() + 1;
    spans.push_back({start, split.text.joined({0, span.end}, " ").size(), split.gold.labels[span.label]});
  }
  return nlohmann::json{{"text", split.text.joined({0, split.text.tokenCount()}, " ")}, {"label", spans}}.dump() + "\n";
}

const char* const kBank = "[ORG Bank of [LOC Oslo ] and [LOC Rome ] ] closed";

TEST(NestedErrors, AnInnerMentionIsAnErrorOfItsOwn) {
  const auto kindsIn = [](const std::string& found) {
    return mapped<ErrorKind>(errorsBetween(bracketed(kBank).gold.spans, bracketed(found).gold.spans),
                             &TaggingError::kind);
  };
  using enum ErrorKind;
  EXPECT_THAT(kindsIn("[ORG Bank of Oslo and [LOC Rome ] ] closed"), ElementsAre(Missed));
  EXPECT_THAT(kindsIn("[PER Bank of Oslo and Rome ] closed"), ElementsAre(WrongLabel, Missed, Missed));
  EXPECT_THAT(kindsIn("[ORG Bank of [PER Oslo ] and [LOC Rome ] closed ]"), ElementsAre(WrongBoundary, WrongLabel));
}

TEST(NestedErrors, AWrongOuterMentionDoesNotTakeTheGoldOfARightInnerOne) {
  const PartialCounts counts =
      partialScore(bracketed("of [LOC Oslo ]"), bracketed("[ORG of [LOC Oslo ] ]").gold, Matching::Strict);
  EXPECT_THAT((std::array{counts.correct, counts.incorrect, counts.spurious}), ElementsAre(1, 0, 1));
}

TEST(NestedErrors, OnlyATaggerThatNestsMakesASuspectOfAnInnerMention) {
  const auto suspectsOf = [](const std::string& gold, const std::string& found) {
    return mapped<Correction>(findSuspects({.test = bracketed(gold)}, {{{bracketed(found).gold}}}),
                              &Suspect::suggestion);
  };
  const std::string withoutOslo = "[ORG Bank of Oslo and [LOC Rome ] ] closed";
  EXPECT_THAT(suspectsOf(kBank, withoutOslo), ElementsAre(Correction{2, 3, "O"}));
  EXPECT_THAT(suspectsOf(kBank, "[ORG Bank of Oslo and Rome ] closed"), ElementsAre());
  EXPECT_THAT(suspectsOf(withoutOslo, kBank), ElementsAre(Correction{2, 3, "LOC"}));
}

TEST(NestedVotes, RelabelInnerMentionsAndKeepTwoLabelsOnTheSameWords) {
  const Split found = bracketed("[ORG of [PER Oslo ] ] [LOC Oslo ] [LOC Oslo ] [LOC Oslo ] [LOC [ORG Oslo ] ]");
  EXPECT_EQ(voted(found.text, found.gold).spans,
            bracketed("[ORG of [LOC Oslo ] ] [LOC Oslo ] [LOC Oslo ] [LOC Oslo ] [LOC [ORG Oslo ] ]").gold.spans);
}

class Nested : public ProgramTest {
 protected:
  void addCorpus() {
    Random random(1);
    const std::array<std::string, 3> towns{"Oslo", "Rome", "Bern"}, verbs{"closed", "grew", "won"};
    for (const auto& [name, size] : {std::pair("train", 60), {"dev", 20}, {"test", 20}}) {
      std::string records;
      for (int i = 0; i < size; ++i) {
        const std::string town = fmt::format("[LOC {} ]", towns[random.below(3)]);
        records += recordOf(bracketed(fmt::format("{} {} in {}{}", i % 2 == 0 ? "[ORG Bank of " + town + " ]" : town,
                                                  verbs[random.below(3)], name, i)));
      }
      scratch.write(std::string(name) + ".jsonl", records);
    }
    jsonOf("corpus add s c --task ner --train train.jsonl --dev dev.jsonl --test test.jsonl");
  }
};

TEST_F(Nested, SpansFindsWhatNoFlatTaggerCanAndItsSavedModelDoesToo) {
  addCorpus();
  const std::string train = "train s --corpus c --hidden 16 --lr 0.02 --batch-tokens 40 --epochs 15 --seeds 1 ";
  EXPECT_EQ(jsonOf(train + "--name flat")["runs"][0]["test"], 80);
  EXPECT_EQ(jsonOf(train + "--name spans --decoder spans")["runs"][0]["test"], 100);

  ASSERT_EQ(run("model save s --corpus c --system spans --out model"), 0) << errors;
  scratch.write("text", "Bank of Bern won in May");
  ASSERT_EQ(run("tag --model model --jsonl text"), 0) << errors;
  const nlohmann::json found = nlohmann::json::parse(out)["spans"];
  ASSERT_EQ(found.size(), 2) << out;
  for (const nlohmann::json& span : found) {
    EXPECT_EQ(span["text"], span["label"] == "ORG" ? "Bank of Bern" : "Bern");
    EXPECT_THAT(span["probability"].get<double>(), testing::AllOf(testing::Gt(0.5), testing::Le(1)));
  }
}

TEST_F(Nested, AskChoosesSpansAndSaysSo) {
  addCorpus();
  EXPECT_THAT(jsonOf("ask s --corpus c --from-scratch --seeds 1")["baseline"].get<std::string>(), HasSubstr("spans"));
  EXPECT_THAT(errors, HasSubstr("33.3% of the mentions lie within others"));
}

TEST_F(Nested, SpansIsRefusedWhereEveryTokenNeedsATag) {
  scratch.write("tags", "Ann NOUN\nruns VERB\n");
  jsonOf("corpus add s c --task pos --train tags --dev tags --test tags --allow-overlap");
  EXPECT_EQ(run("train s --corpus c --decoder spans"), 2);
  EXPECT_THAT(errors, HasSubstr("crf, mlp, shared, fip or jtd"));
  EXPECT_EQ(run("train s --corpus c --decoder spans --system hierarchical"), 2);
  EXPECT_THAT(errors, HasSubstr("hierarchical learns from one tag a token"));
  EXPECT_TRUE(jsonOf("list s")["runs"].empty());
}

TEST_F(Nested, TheViewOfErrorsAgreesWithTheCommand) {
  Random random(2);
  const std::function<std::string(Range)> annotated = [&](Range words) {
    const int middle = (words.begin + words.end) / 2 + (words.size() > 2 ? random.below(2) : 0);
    const std::string inside = words.size() == 1
                                   ? fmt::format("w{}", words.begin)
                                   : annotated({words.begin, middle}) + " " + annotated({middle, words.end});
    return random.chance(0.4) ? fmt::format("[{} {} ]", random.chance(0.5) ? "LOC" : "ORG", inside) : inside;
  };
  for (const char* name : {"gold.jsonl", "found.jsonl"}) {
    std::string records;
    for (int i = 0; i < 100; ++i) records += recordOf(bracketed(annotated({10 * i, 10 * i + 7})));
    scratch.write(name, records);
  }
  jsonOf("corpus add s c --task ner --test gold.jsonl");
  jsonOf("import s --corpus c --name found found.jsonl");
  const nlohmann::json kinds = jsonOf("errors s --corpus c --system found")["kinds"];
  for (const auto& [kind, figures] : kinds.items()) {
    const std::string query = fmt::format("SELECT count(*) FROM errors WHERE kind = '{}'", kind);
    EXPECT_EQ(SQLite::Database(scratch / "s").execAndGet(query).getDouble(), figures["count"]) << kind;
    EXPECT_GT(figures["count"], 0) << kind;
  }
}

}  // namespace
}  // namespace tagscope
