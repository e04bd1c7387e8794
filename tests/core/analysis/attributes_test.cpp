#include "analysis/buckets.h"
#include "analysis/measures.h"
#include "tests/support/support.h"

namespace tagscope {
namespace {

using testing::ElementsAre;

constexpr double kInfinity = std::numeric_limits<double>::infinity();

Profile profileOf(const std::string& train, const std::string& test, Task task = Task::Ner) {
  return Profile(std::make_shared<Corpus>(Corpus{"c", task, "", splitFrom(train, task), {}, splitFrom(test, task)}));
}

std::vector<double> valuesOf(const Profile& profile, const std::string& name) {
  const Attribute& attribute = attributeNamed(profile.task(), name);
  std::vector<double> values;
  for (const Span& unit : attribute.unitsOf(profile.gold(), profile.task()))
    values.push_back(attribute.value(profile, unit));
  return values;
}

TEST(Attributes, HaveTheValuesWorkedOutByHand) {
  const Profile profile =
      profileOf("US/B-LOC told us | tell us | New/B-LOC York/I-LOC | New/B-ORG York/I-ORG Times/I-ORG | US/B-ORG",
                "us/B-LOC met New/B-LOC York/I-LOC | Zed/B-PER told");
  EXPECT_THAT(valuesOf(profile, "eCon"), ElementsAre(0.25, 0.5, 0));  // Unannotated "us" counts against "US".
  EXPECT_THAT(valuesOf(profile, "tCon"), ElementsAre(0.25, 0.5, 0.5, 0));
  EXPECT_THAT(valuesOf(profile, "eLen"), ElementsAre(1, 2, 1));
  EXPECT_THAT(valuesOf(profile, "sLen"), ElementsAre(4, 4, 2));
  EXPECT_THAT(valuesOf(profile, "eDen"), ElementsAre(0.75, 0.75, 0.5));
  EXPECT_THAT(valuesOf(profile, "dOov"), ElementsAre(0.25, 0.25, 0.5));
  EXPECT_THAT(valuesOf(profile, "eGap"), ElementsAre(kInfinity, 1, kInfinity));
  EXPECT_EQ(measuresOf(profile).at("eCon"), 0.25);
  EXPECT_EQ(measuresOf(profile).at("sLen"), 3);  // Over sentences, and not over spans.
}

TEST(Attributes, FrequenciesAreCappedAtTheFifthMostFrequent) {
  std::string train = "f/B-X ";
  for (int i = 0; i < 4; ++i) train += "a/B-X a/B-X b/B-X c/B-X d/B-X e/B-X | ";
  const Profile profile = profileOf(train + "f", "a/B-X f/B-X g/B-X");
  EXPECT_THAT(valuesOf(profile, "eFre"), ElementsAre(1, 0.25, 0));
  EXPECT_THAT(valuesOf(profile, "tFre"), ElementsAre(1, 0.5, 0));
}

TEST(Attributes, MentionsAreCountedWithinTheDocument) {
  const Profile profile = profileOf("x", "A/B-X a | B/B-X | x | x | b | C/B-X || C/B-X");
  EXPECT_THAT(valuesOf(profile, "mDist"), ElementsAre(0, 3, kInfinity, kInfinity));
}

TEST(Attributes, SegmentationHasItsOwn) {
  const Profile profile = profileOf("大/B 学/E | 大/B 学/M 生/E | 大/S 学/S | 大/B 学/E", "大/B 学/E 好/S", Task::Cws);
  EXPECT_THAT(valuesOf(profile, "wCon"), ElementsAre(0.5, 0));
  EXPECT_THAT(valuesOf(profile, "cCon"), ElementsAre(0.75, 0.5, 0));
  EXPECT_THAT(valuesOf(profile, "wLen"), ElementsAre(2, 1));
  EXPECT_THAT(refusalOf([] { attributeNamed(Task::Cws, "eDen"); }), testing::HasSubstr("wCon"));
}

TEST(Attributes, PartsOfSpeechCountTokens) {
  EXPECT_THAT(valuesOf(profileOf("run/V run/V run/V run/N", "Run/N it/P", Task::Pos), "tCon"), ElementsAre(0.25, 0));
}

TEST(Buckets, AreNearlyEqualAndNeverSplitAValue) {
  EXPECT_THAT(upperBounds({1, 2, 3, 4, 5, 6, 7, 8}, 4), ElementsAre(2, 4, 6, 8));
  EXPECT_THAT(upperBounds({0, 0, 0, 0, 0, 0, 1, 2, 3, 4, 5, 6}, 4), ElementsAre(0, 2, 4, 6));
  EXPECT_THAT(upperBounds({1, 2, 3, 9, 9, 9, 9, 9, 9, 9, 9, 9}, 4), ElementsAre(1, 2, 3, 9));
  EXPECT_THAT(upperBounds({5, 5, 7}, 4), ElementsAre(5, 7));
  EXPECT_THAT(upperBounds({}, 4), ElementsAre());
}

TEST(Buckets, TheLastIsOpenAndBoundsCanBeFixed) {
  const Profile profile = profileOf("x", "a/B-X b/B-X c/I-X d e f g");
  const Attribute& length = attributeNamed(Task::Ner, "eLen");
  EXPECT_EQ(Bucketing(profile, length, {}).bucketOf({0, 7, 0}), 1);

  BucketOptions options;
  options.addBounds("eLen=2, 5");
  const Bucketing fixed(profile, length, options);
  EXPECT_THAT((std::vector{fixed.bucketOf({0, 2, 0}), fixed.bucketOf({0, 5, 0}), fixed.bucketOf({0, 6, 0})}),
              ElementsAre(0, 1, 2));
  EXPECT_THAT(options.boundsTexts(), ElementsAre("eLen=2,5"));
  for (const char* bad : {"eLen", "eLen=", "eLen=2,1", "eLen=nan"})
    EXPECT_THAT(refusalOf([&] { options.addBounds(bad); }), testing::HasSubstr("rising numbers"));
}

}  // namespace
}  // namespace tagscope
