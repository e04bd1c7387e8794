#include "ui/charts/charts.h"

#include <QImage>
#include <QXmlStreamReader>

#include "base/files.h"
#include "tests/support/studies.h"
#include "ui/application.h"
#include "ui/charts/export.h"
#include "ui/charts/plot.h"

namespace tagscope::ui {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kAwkward = "<script>=1+1 50%_&";

/// All text of an SVG, which must be well-formed.
std::vector<std::string> textsOf(const std::string& svg) {
  std::vector<std::string> texts;
  QXmlStreamReader xml(qs(svg));
  while (!xml.atEnd()) {
    if (xml.readNext() != QXmlStreamReader::StartElement) continue;
    EXPECT_NE(xml.name().toString(), "image");
    if (xml.name() == u"text") texts.push_back(xml.readElementText().toStdString());
  }
  EXPECT_FALSE(xml.hasError()) << xml.errorString().toStdString();
  return texts;
}

class Exports : public testing::Test {
 protected:
  std::string exported(const std::string& name, const std::string& extension, const ExportRequest& request = {}) {
    exportByName(study, name, request, scratch / (name + extension));
    return readFile(scratch / (name + extension));
  }

  void expectEveryChartIsSensible(const ExportRequest& request, bool withGates) {
    for (const std::string& name : exportNames()) {
      if (name == "table" || name == "runs" || name == "predictions" || name == "corpus" || name == "suspects" ||
          name == "report" || name == "layout" || name == "scores" || name == "encoders")
        continue;
      // These need a particular change to explain, and have tests of their own.
      if (name == "sources" || name == "explanation") continue;
      // And these a tagger that was trained here.
      if (name == "levers" || name == "data" || name == "precision-recall") continue;
      if (!withGates && (name == "gates" || name.starts_with("lambda"))) continue;
      std::string svg;
      if (const std::string refusal = refusalOf([&] { svg = exported(name, ".svg", request); }); svg.empty()) {
        EXPECT_THAT(refusal, testing::ContainsRegex("no chart to export|has probabilities|two or more window sizes"))
            << name;
        EXPECT_THAT(name, Not(testing::AnyOf("heatmap", "seeds", "gains")));
        continue;
      }
      EXPECT_GE(textsOf(svg).size(), 2) << name;
      for (const std::string& file : {svg, exported(name, ".csv", request)})
        EXPECT_THAT(file, Not(testing::ContainsRegex("[^a-zA-Z](nan|inf)[^a-zA-Z]"))) << name;
    }
    EXPECT_THAT(exported("report", ".html", request),
                testing::AllOf(HasSubstr("<svg"), Not(HasSubstr("<script")), Not(HasSubstr(" src="))));
  }

  Scratch scratch;
  std::shared_ptr<Study> study = Study::openOrCreate(scratch / "study");
};

TEST_F(Exports, OneCorpusWithoutTrainingAndIdenticalSystems) {
  const Corpus corpus{.name = kAwkward, .test = splitFrom("=1+1/B-<b> <script>/B-<b>")};
  addCorpus(*study, corpus);
  importImperfect(*study, corpus, kAwkward, 9);
  importImperfect(*study, corpus, "same", 9);
  expectEveryChartIsSensible({.compare = {kAwkward, "same"}, .attribute = "eLen"}, false);
  EXPECT_THAT(textsOf(exported("heatmap", ".svg")),
              testing::AllOf(Contains(kAwkward), Contains("needs a train split")));
}

TEST_F(Exports, ControlCharactersLeaveAnSvgWellFormedAndADashStaysInItsCell) {
  const Corpus corpus{.name = "odd", .test = splitFrom("–/B-X | Oslo/B-a\x01z | –/B-X")};
  addCorpus(*study, corpus);
  importImperfect(*study, corpus, "one", 1);
  importImperfect(*study, corpus, "two", 1);
  EXPECT_THAT(textsOf(exported("confusions", ".svg")), Contains(testing::MatchesRegex("a.*z")));
  EXPECT_THAT(exported("suspects", ".csv"), HasSubstr(",–,"));
}

TEST_F(Exports, ATestSplitWithoutAnySpan) {
  const Corpus corpus{.name = "blank", .train = splitFrom("a/B-X"), .test = splitFrom("a b")};
  addCorpus(*study, corpus);
  for (const char* system : {"one", "two"}) importImperfect(*study, corpus, system, 2);
  expectEveryChartIsSensible({.compare = {"one", "two"}, .attribute = "sLen"}, false);
}

TEST_F(Exports, EveryTaskFromTrainingToHeatmap) {
  for (const Task task : kTasks) {
    addCorpus(*study, easyCorpus(task, describe(task).name));
    trainTiny(*study, describe(task).name, "plain", {{"epochs", "1"}});
    trainTiny(*study, describe(task).name, "gated", {{"decoder", "jtd"}, {"k", "2"}});
  }
  addCorpus(*study, easyCorpus(Task::Ner, "unused"));
  for (const Task task : kTasks)
    expectEveryChartIsSensible({.compare = {.task = task}, .system = "gated", .attribute = "sLen", .published = true},
                               true);
  const auto texts = textsOf(exported("heatmap", ".svg"));
  EXPECT_THAT(texts, testing::IsSupersetOf({"eLen:", "wLen:", "Parts of speech"}));
  EXPECT_THAT(join(texts, " "), HasSubstr("Neither system has runs on unused"));
  EXPECT_THAT(exported("report", ".html"), HasSubstr("batch-tokens"));
  EXPECT_THAT(exported("table", ".tex"), HasSubstr("\\toprule"));
}

TEST_F(Exports, TheHeatmapShowsItsValuesInAllFormats) {
  addCorpus(*study, easyCorpus());
  for (const int dropEvery : {2, 3, 4}) importImperfect(*study, easyCorpus(), "old", dropEvery);
  for (const int dropEvery : {30, 40, 1000}) importImperfect(*study, easyCorpus(), "new", dropEvery);
  const Comparison comparison = compare(*study, {"old", "new"});
  EXPECT_THAT(textsOf(exported("heatmap", ".svg")),
              Contains(signedDecimal(comparison.corpora[0].overall.delta, 1) + "*"));
  EXPECT_THAT(exported("heatmap", ".pdf"), testing::AllOf(HasSubstr("/FontFile"), Not(HasSubstr("/Subtype /Image"))));

  applyTheme(Theme::night());
  const QImage image = QImage::fromData(QByteArray::fromStdString(exported("heatmap", ".png")));
  applyTheme(Theme::light());
  EXPECT_EQ(image.pixelColor(0, 0), QColor(Qt::white));
  Canvas measure(nullptr, Theme::light());
  const Figure figure = exhibitOf<"heatmap">(comparison).figure;
  figure.draw(measure, figure.exportWidth);
  const QColor overall =
      image.pixelColor((3 * (measure.takeHotspots().front().rect.topLeft() + QPointF(19, 19))).toPoint());
  EXPECT_GT(overall.blue(), overall.red() + 50) << "a gain is blue";
}

TEST(Plot, SeriesLandWhereTheAxesSay) {
  QPointF inside, outside, onLine;
  const Figure figure{.body = [&](Canvas& canvas, double top, double width) {
    Plot plot(canvas, {0, top, width, 200}, Axis::around(std::vector{0.0, 10.0}),
              Axis::categories({"a", "b"}).downwards());
    plot.addBar({2, -0.3}, {4, 0.3}, Qt::red);
    plot.addLine({{6, 1}, {9, 1}}, QPen(Qt::blue, 3));
    plot.drawSeries();
    std::tie(inside, outside, onLine) = std::tuple(plot.at(3.95, 0.27), plot.at(4.05, 0.27), plot.at(7.3, 1));
    return 200.0;
  }};
  const QImage image = toImage(figure, 1);
  const auto colourAt = [&](QPointF point) { return image.pixelColor((point + QPointF(16, 16)).toPoint()); };
  EXPECT_EQ(colourAt(inside), QColor(Qt::red));
  EXPECT_EQ(colourAt(outside), QColor(Qt::white));
  EXPECT_EQ(colourAt(onLine), QColor(Qt::blue));
}

}  // namespace
}  // namespace tagscope::ui
