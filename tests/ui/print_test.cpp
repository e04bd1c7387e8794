#include <gmock/gmock.h>

#include <QImage>
#include <QRegularExpression>

#include "base/files.h"
#include "study/compare/comparing.h"
#include "tests/support/studies.h"
#include "ui/application.h"
#include "ui/charts/charts.h"
#include "ui/charts/export.h"
#include "ui/charts/tagged_text.h"
#include "ui/text.h"

namespace tagscope::ui {

// What charts draw, and whether it fits a printed page.

namespace {

std::vector<PlacedText> placedTexts(const Figure& figure, double width) {
  std::vector<PlacedText> texts;
  Canvas canvas(nullptr, Theme::light());
  canvas.recordTexts(texts);
  figure.draw(canvas, width);
  return texts;
}

std::vector<std::string> wordsOf(const Figure& figure, double width = 900) {
  std::vector<std::string> words;
  for (const PlacedText& placed : placedTexts(figure, width)) words.push_back(placed.text.toStdString());
  return words;
}

class Printing : public testing::Test {
 protected:
  void addCorpora(int count) {
    for (int i = 0; i < count; ++i) {
      const Corpus corpus = easyCorpus(Task::Ner, fmt::format("corpus-{}", i + 1), i);
      addCorpus(*study, corpus);
      importImperfect(*study, corpus, "sentence", 2 + i % 3);
      importImperfect(*study, corpus, "mentions k=all", 5 + i % 4);
    }
  }

  /// The charts that are refused at this width. The others must have the width, and no text under 7 points.
  std::vector<std::string> refusedAt(double centimetres, const std::vector<std::string>& names,
                                     ExportRequest request = {}) {
    std::vector<std::string> refused;
    request.width = fmt::format("{}cm", centimetres);
    for (const std::string& name : names) {
      request.attribute = "sLen";
      const std::string refusal = refusalOf([&] { exportByName(study, name, request, scratch / "chart.svg"); });
      if (refusal != "(accepted)") {
        EXPECT_THAT(refusal, testing::ContainsRegex("cannot fit .* leave out")) << name;
        refused.push_back(fmt::format("{}: {}", name, refusal));
        continue;
      }
      const QString svg = qs(readFile(scratch / "chart.svg"));
      const auto number = [&](const char* pattern) {
        return QRegularExpression(pattern).match(svg).captured(1).toDouble();
      };
      const double millimetres = number(R"(<svg width="([\d.]+)mm)"), units = number(R"(viewBox="0 0 ([\d.]+))");
      EXPECT_NEAR(millimetres, 10 * centimetres, 0.2) << name;
      for (const QRegularExpressionMatch& match :
           QRegularExpression(R"(<text [^>]*font-size="(\d+).*textLength=)").globalMatch(svg))
        EXPECT_GE(match.captured(1).toDouble() / units * millimetres / 25.4 * 72, 7) << name;
      EXPECT_EQ(svg.count("<text "), svg.count("textLength=")) << name;
    }
    return refused;
  }

  const std::vector<std::string> overCorpora{
      "heatmap",          "gains",        "seeds",   "length",  "confusions", "spider",
      "spider-by-corpus", "correlations", "scatter", "headroom"};
  Scratch scratch;
  std::shared_ptr<Study> study = Study::openOrCreate(scratch / "study");
};

TEST_F(Printing, WithOneCorpusEveryChartFitsAColumnAndAPage) {
  addCorpus(*study, easyCorpus());
  trainTiny(*study, "easy", "sentence", {{"epochs", "1"}});
  trainTiny(*study, "easy", "mentions k=all jtd", {{"context", "mentions"}, {"decoder", "jtd"}});
  std::vector<std::string> names = overCorpora;
  names.insert(names.end(), {"window", "curves", "calibration", "sources", "gates", "lambda", "lambda-by-tag",
                             "lambda-by-attribute"});
  for (const double centimetres : {7.7, 16.0}) {
    EXPECT_THAT(refusedAt(centimetres, names,
                          {.compare = {.options = {.attributes = {"eCon", "eLen", "eFre", "sLen", "dOov"}}},
                           .system = "mentions k=all jtd",
                           .bare = true}),
                testing::IsEmpty());
    EXPECT_THAT(refusedAt(centimetres, {"explanation"}, {.system = "mentions k=all jtd", .span = {1, 0, 1, "PER"}}),
                testing::IsEmpty());
  }
}

TEST_F(Printing, SixCorporaFitAPageAndTheAdviceMakesThemFitAColumn) {
  addCorpora(6);
  EXPECT_THAT(refusedAt(16, overCorpora, {.system = "mentions k=all"}), testing::IsEmpty());
  EXPECT_THAT(refusedAt(7.7, {"heatmap"}), testing::ElementsAre(testing::HasSubstr("--attributes")));
  EXPECT_THAT(refusedAt(7.7, {"heatmap", "spider"}, {.compare = {.options = {.attributes = {"eCon", "eLen", "sLen"}}}}),
              testing::IsEmpty());
}

TEST_F(Printing, FiftyCorporaAreRefusedOnPaperAndLegibleOnScreen) {
  addCorpora(50);
  for (const double centimetres : {7.7, 16.0}) EXPECT_EQ(refusedAt(centimetres, {"heatmap", "spider"}).size(), 2);
  const Figure measures = exhibitOf<"spider">({evidence(*study, {}, Task::Ner)}).figure;
  EXPECT_EQ(PageLayout(measures, {.centimetres = 28, .mostHeight = 200}).problem(), "");
}

TEST(Prose, AGainHasTrueMinusSignsAndStaysOnOneLine) {
  EXPECT_EQ(typesetGains("lr-0.5 differs by -0.15 [-0.86, +0.56] on nl-2, and loses 1.00 [0.25, 1.75].").toStdString(),
            "lr-0.5 differs by −0.15\u00A0[−0.86,\u00A0+0.56] on nl-2, and loses 1.00\u00A0[0.25,\u00A01.75].");
}

TEST(PageLayout, SaysWhatIsCutOrOverlaps) {
  const auto problemOf = [](double secondLeft, double room) {
    const auto body = [=](Canvas& canvas, double top, double) {
      canvas.text({0, top, room, 20}, kLeft, "first label");
      canvas.label({secondLeft, top + 12}, kLeft, "second");
      return top + 30;
    };
    return PageLayout({.body = body}, {7.7}).problem().toStdString();
  };
  EXPECT_EQ(problemOf(100, 90), "");
  EXPECT_THAT(problemOf(40, 90), testing::HasSubstr("\"first label\" would overlap \"second\""));
  EXPECT_THAT(problemOf(100, 30), testing::HasSubstr("\"first label\" would be cut"));
  EXPECT_THAT(problemOf(290, 90), testing::HasSubstr("\"second\" would be cut"));
}

TEST(PageSetup, TakesWidthsAsPeopleTypeThem) {
  for (const char* width : {"column", "7.7", "7,7 cm", "77MM", "218.27pt", "3.0315in"})
    EXPECT_NEAR(PageSetup::parse(width).centimetres, 7.7, 0.001) << width;
  for (const char* width : {"", "wide", "-8cm", "1cm", "9km", "1e9"})
    EXPECT_THAT(refusalOf([&] { PageSetup::parse(width); }), testing::HasSubstr("expected column")) << width;
}

TEST(Image, AVeryTallFigureIsRefusedOrMadeCoarser) {
  const auto tall = [](double height) {
    return Figure{.body = [height](Canvas&, double, double) { return height; }, .exportWidth = 100};
  };
  EXPECT_EQ(toImage(tall(20'000), 3).height(), 32'000);
  EXPECT_THAT(refusalOf([&] { toImage(tall(60'000), 3); }), testing::HasSubstr("SVG or PDF"));
}

TEST_F(Printing, ABareChartGivesItsTitleAndNotesAsACaption) {
  addCorpora(1);
  const std::vector<std::string> notes = exportByName(study, "heatmap", {.bare = true}, scratch / "bare.svg");
  EXPECT_THAT(notes.back(),
              testing::StartsWith("caption: Gain of mentions k=all over sentence, by attribute bucket. Buckets run"));
  EXPECT_THAT(readFile(scratch / "bare.svg"),
              testing::Not(testing::ContainsRegex("(Gain of|Buckets run)[^<]*</text>")));
}

TEST_F(Printing, ASystemHasOneColourWhateverItIsComparedWith) {
  addCorpus(*study, easyCorpus());
  for (const char* system : {"first", "second"}) trainTiny(*study, "easy", system, {{"epochs", "1"}});
  trainTiny(*study, "easy", "third", {{"decoder", "jtd"}, {"epochs", "2"}});
  const std::string colour = systemColour(Theme::light(), 2).name().toStdString();
  for (const char* name : {"length", "calibration", "seeds", "curves", "lambda", "window"}) {
    exportByName(study, name,
                 {.compare = {.baseline = "third", .candidate = "first", .systems = {"first"}}, .system = "third"},
                 scratch / "chart.svg");
    EXPECT_THAT(readFile(scratch / "chart.svg"), testing::HasSubstr(colour)) << name;
  }
}

TEST(GateShade, TellsLowFromHigh) {
  for (const Theme& theme : {Theme::light(), Theme::night()}) {
    for (const double lambda : {0.0, 0.15, 0.3, 0.5, 0.7})
      EXPECT_GT(std::abs(qGray(gateShade(theme, lambda).rgb()) - qGray(gateShade(theme, lambda + 0.3).rgb())), 12)
          << lambda;
    EXPECT_GT(std::abs(qGray(gateShade(theme, 0.15).rgb()) - qGray(gateShade(theme, 0.8).rgb())), 90);
  }
}

TEST(Charts, TheWindowChartShowsDevAndItsBestKMayBeOne) {
  const auto system = [](const char* name, int k, double test, double dev) {
    return SystemResults{.name = name, .k = k, .family = "seq", .scores = {{"c", {test}}}, .devScores = {{"c", {dev}}}};
  };
  const auto ringAt = [&](double devAlone) {
    const Figure figure =
        exhibitOf<"window">(
            {.corpora = {"c"}, .systems = {system("sentence", 1, 70, devAlone), system("wide", 5, 80, 60)}})
            .figure;
    EXPECT_THAT(wordsOf(figure), testing::IsSupersetOf({"c, dev", "c, test"}));
    return QRegularExpression(R"re(stroke-width="1.2"[^>]*>\s*<path[^>]* d="M([\d.]+))re")
        .match(qs(toSvg(figure)))
        .captured(1)
        .toDouble();
  };
  EXPECT_GT(ringAt(65), 0);
  EXPECT_GT(ringAt(55), ringAt(65) + 100);
}

TEST(Charts, ACorrelationIsStarredOnlyIfItSurvivesTheCorrection) {
  // Five corpora in perfect order have p = 2/120, which is enough for two tests but not for four.
  const auto marksAmong = [](const std::vector<std::string>& attributes) {
    Evidence evidence{.attributes = attributes, .systems = {"wide"}};
    for (const auto& [gain, unrelated] : {std::pair(1.0, 2.0), {2, 5}, {3, 3}, {4, 1}, {5, 4}}) {
      evidence.corpora.push_back({decimal(gain, 0),
                                  {{"eCon", gain}, {"tCon", unrelated}, {"eLen", unrelated}, {"sLen", unrelated}},
                                  {{"wide", gain}}});
    }
    evidence.correlate();
    return wordsOf(exhibitOf<"correlations">({evidence}).figure);
  };
  EXPECT_THAT(marksAmong({"eCon", "tCon"}), testing::IsSupersetOf({"+1.000*", "0.000"}));
  EXPECT_THAT(marksAmong({"eCon", "tCon", "eLen", "sLen"}), testing::IsSupersetOf({"+1.000†", "0.000"}));
}

TEST(Charts, UnderliningIsExplainedOnlyWhereSystemsAreCompared) {
  const auto captionFor = [](const std::vector<std::string>& systems) {
    return exhibitOf<"correlations">({{.attributes = {"eCon"}, .systems = systems}}).figure.caption;
  };
  EXPECT_FALSE(captionFor({"wide"}).contains("underlined"));
  EXPECT_TRUE(captionFor({"wide", "wider"}).contains("underlined"));
}

TEST(Charts, SeedsAreDotsUntilThereAreFive) {
  const auto shapesOf = [](const std::vector<double>& scores) {
    return qs(toSvg(
                  exhibitOf<"seeds">({.corpora = {"c"}, .systems = {{.name = "s", .scores = {{"c", scores}}}}}).figure))
               .count("<path") -
           std::ssize(scores);  // Beside the dots.
  };
  EXPECT_EQ(shapesOf({70, 72}), shapesOf({70}));
  EXPECT_GT(shapesOf({70, 71, 72, 73, 75}), shapesOf({70, 72}));
}

TEST(Charts, AMissedSpanAndOneThatWrapsAreMarked) {
  const auto split = std::make_shared<Split>(
      splitFrom("Constantinople/B-LOC and International/B-ORG Telecommunication/I-ORG Union/I-ORG"));
  TaggedText content{{split, &split->text}, Task::Ner, {0, 1}, Vocabulary(split->gold.labels)};
  content.lanes = {{"gold", split->gold.spans}, {"system", {split->gold.spans[1]}}};
  EXPECT_THAT(wordsOf(taggedText(content), 300), testing::IsSupersetOf({"none", "ORG…", "…ORG"}));
}

TEST_F(Printing, TwoCorporaGetBarsAndTheZeroBucketIsExplained) {
  const Corpus corpus{.name = "new", .train = splitFrom("Ann/B-PER"), .test = splitFrom("Bob/B-PER | Ann/B-PER")};
  addCorpora(1);
  addCorpus(*study, corpus);
  for (const char* system : {"sentence", "mentions k=all"}) importImperfect(*study, corpus, system, 2);
  EXPECT_TRUE(exhibitOf<"spider">({evidence(*study, {}, Task::Ner)}).figure.caption.startsWith("Each bar"));
  EXPECT_TRUE(exhibitOf<"heatmap">(compare(*study, {"sentence", "mentions k=all"}))
                  .figure.caption.contains("Zero in eCon means strings that train lacks"));
}

TEST_F(Printing, TheSpidersOfTwelveCorporaFitAPage) {
  addCorpora(12);
  EXPECT_THAT(refusedAt(16, {"spider"}), testing::IsEmpty());
}

TEST_F(Printing, WhatIsLeftOutOfAHeatmapChangesNoMean) {
  addCorpora(3);
  const Exhibit whole = exhibitOf<"heatmap">(compare(*study, {"sentence", "mentions k=all"}));
  const std::vector<std::string> all = wordsOf(whole.figure),
                                 less = wordsOf(whole.narrowed({{PartKind::Corpora, {"corpus-2"}}}).figure);
  EXPECT_THAT(less, testing::AllOf(testing::Contains("corpus-1"), testing::Not(testing::Contains("corpus-2"))));
  const auto overallMean = [](const std::vector<std::string>& words) {
    return *std::next(std::ranges::find_if(words, [](const std::string& word) { return word.starts_with("Mean"); }));
  };
  ASSERT_THAT(less, testing::Contains(testing::StartsWith("Mean")));
  EXPECT_EQ(overallMean(less), overallMean(all));
}

TEST_F(Printing, AChartWithNothingToDrawIsRefused) {
  addCorpora(1);
  const auto refusal = [&](const char* name) {
    return refusalOf([&] { exportByName(study, name, {}, scratch / "none.svg"); });
  };
  EXPECT_THAT(refusal("calibration"), testing::HasSubstr("import predictions that have scores"));
  EXPECT_THAT(refusal("window"), testing::HasSubstr("no known window size"));
  EXPECT_FALSE(std::filesystem::exists(scratch / "none.svg"));
}

TEST_F(Printing, TheReportHoldsUnrelatedPairs) {
  addCorpora(1);
  const Corpus other = easyCorpus(Task::Ner, "other");
  addCorpus(*study, other);
  importImperfect(*study, other, "elmo", 3);
  importImperfect(*study, other, "flair", 4);
  for (const char* k : {"1", "2"})
    trainTiny(*study, "other", fmt::format("small k={}", k), {{"k", k}, {"epochs", "1"}, {"hidden", "4"}});
  trainTiny(*study, "corpus-1", "large", {{"epochs", "1"}});
  exportByName(study, "report", {}, scratch / "report.html");
  const std::string report = readFile(scratch / "report.html");
  for (const char* pair : {"elmo against small k=1", "flair against small k=1", "small k=2 against small k=1",
                           "mentions k=all against large"})
    EXPECT_THAT(report, testing::HasSubstr(pair));
}

}  // namespace

}  // namespace tagscope::ui
