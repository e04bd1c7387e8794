#include "settings/settings.h"

#include "base/json.h"
#include "settings/options.h"
#include "settings/system.h"
#include "tests/support/support.h"

namespace tagscope {
namespace {

using testing::HasSubstr;

Settings stored(const std::string& text) { return *System::fromJson({}, parseJson(text)).trained(); }
std::string textOf(const Settings& settings) { return System{.kind = settings}.toJson().dump(); }

TEST(Settings, GivenValuesOverrideTheRecipe) {
  const Settings settings = Settings::from({{"recipe", "zhang2018"}, {"lr", "0.1"}});
  EXPECT_EQ(settings.training.optimizer(), "sgd");
  EXPECT_EQ(settings.model.chars(), "lstm");
  EXPECT_EQ(settings.training.learningRate(), 0.1);
  EXPECT_EQ(settings.chosenValues(), (OptionValues{{"recipe", "zhang2018"}, {"lr", "0.1"}}));
  EXPECT_EQ(stored(textOf(settings)), settings);
  EXPECT_EQ(Settings::from({{"recipe", "fu2021"}}).training.patience(), 20);
  EXPECT_EQ(Settings().model.stem(), 5);
  EXPECT_EQ(Settings::from({{"vectors", "v.txt"}}).model.stem(), 0);
}

TEST(Settings, PublishedTaggersHideWordsUnlessTheRecipeIsClassic) {
  const Settings usual = Settings::from({{"system", "grn"}}),
                 classic = Settings::from({{"system", "grn"}, {"recipe", "classic"}});
  EXPECT_EQ(usual.training.maskNames(), 0.3);
  EXPECT_EQ(usual.training.patience(), 8);
  EXPECT_EQ(classic.training.maskNames(), 0);
  EXPECT_EQ(classic.model.casing(), 0);
}

TEST(Settings, EpochsThatAreGivenAreNotStretched) {
  EXPECT_EQ(Settings::from({}).training.fewestEpochs(40), 75);
  for (const OptionValues& given : {OptionValues{{"epochs", "5"}}, {{"patience", "2"}}, {{"recipe", "classic"}}}) {
    const Settings settings = Settings::from(given);
    EXPECT_EQ(settings.training.fewestEpochs(40), 0);
    EXPECT_EQ(Settings::from(settings.chosenValues()).values(), settings.values());
  }
}

TEST(Settings, ContextAndWindowImplyEachOther) {
  EXPECT_EQ(Settings::from({{"k", "3"}}).suggestedName(), "seq k=3");
  EXPECT_EQ(Settings::from({{"context", "bow"}, {"decoder", "jtd"}}).suggestedName(), "bow k=10 jtd");
  EXPECT_THAT(refusalOf([] { Settings::from({{"context", "sentence"}, {"k", "3"}}); }),
              HasSubstr("needs a context other than sentence"));
}

TEST(Settings, WindowsHaveTheirOwnDefaultsAndClashesAreRefused) {
  const Settings whole = Settings::from({{"context", "mentions"}});
  EXPECT_EQ(whole.suggestedName(), "mentions k=all");
  EXPECT_THAT(textOf(whole), HasSubstr(R"("k":"all")"));
  EXPECT_EQ(stored(textOf(whole)), whole);
  EXPECT_EQ(whole.withWindows({{"window", "retrieved"}}).suggestedName(), "mentions k=10 retrieved");
  EXPECT_EQ(Settings::from({{"window", "centred"}}).suggestedName(), "seq k=10 centred");
  EXPECT_THAT(refusalOf([] { Settings::from({{"window", "centred"}, {"k", "all"}}); }),
              HasSubstr("needs a number for k"));
  EXPECT_THAT(refusalOf([] { Settings::from({{"window", "centred"}, {"context", "sentence"}}); }),
              HasSubstr("other than sentence"));
  EXPECT_THAT(refusalOf([] { Settings::from({{"system", "grn"}, {"context", "mentions"}}); }),
              HasSubstr("sentence or seq only"));
  EXPECT_THAT(refusalOf([] { Settings::from({{"encoder", "e"}, {"mask-names", "0.1"}}); }),
              HasSubstr("for word vectors"));
  EXPECT_THAT(refusalOf([] { Settings::from({{"k", "1001"}}); }), HasSubstr("1 to 1000, or all"));
}

TEST(Settings, OldOnesAreUpgradedToWhatTheyMeant) {
  const Settings old = stored(R"({"recipe": "default", "hidden": 7})");
  EXPECT_EQ(old, Settings::from({{"recipe", "classic"}, {"hidden", "7"}}));
  EXPECT_TRUE(old.agreesWith({{"recipe", "default"}, {"hidden", "7"}}));
  for (const char* spelledOut : {R"("gate-rate":0.1)", R"("stem":0)", R"("casing":0)"})
    EXPECT_THAT(textOf(old), HasSubstr(spelledOut));
  EXPECT_THAT(refusalOf([] { stored(R"({"version": 99})"); }), HasSubstr("newer version"));
}

TEST(Settings, EveryKindOfSystemIsStoredWhole) {
  const Settings wide = Settings::from({{"k", "3"}, {"shuffle-context", "true"}});
  const Settings checkpoint = Settings::from({{"encoder", "e"}, {"decoder", "mlp"}}).withWindows({{"k", "4"}});
  for (const System& system :
       {System{"a"}, System{"a", wide}, System{"a", System::Classifier{checkpoint}, "A=B"},
        System{"a", System::Command{"tag it", wide.window}}, System{"a", System::Imported{wide.window, "sweep"}}}) {
    const System read = System::fromJson("a", parseJson(system.toJson().dump()));
    EXPECT_EQ(read.kind.index(), system.kind.index());
    EXPECT_EQ(read.values(), system.values());
  }
}

TEST(Settings, BadNamesAndValuesAreRefused) {
  EXPECT_THAT(refusalOf([] { Settings::from({{"hiden", "3"}}); }), HasSubstr("did you mean \"hidden\""));
  EXPECT_THAT(refusalOf([] { Settings::from({{"decoder", "cfr"}}); }), HasSubstr("did you mean \"crf\""));
  EXPECT_THAT(refusalOf([] { Settings::from({{"k", "0"}}); }), HasSubstr("a whole number from 1 to 1000"));
  EXPECT_THAT(refusalOf([] { Settings::from({{"dropout", "nan"}}); }), HasSubstr("a number from 0 to 0.95"));
}

}  // namespace
}  // namespace tagscope
