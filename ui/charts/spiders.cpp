// Both kinds of spider chart, which share their web.

#include <QPolygonF>
#include <algorithm>
#include <cmath>
#include <numbers>

#include "analysis/attributes.h"
#include "analysis/published.h"
#include "report/result_tables.h"
#include "ui/charts/charts.h"
#include "ui/text.h"

namespace tagscope::ui {
namespace {

class Web {
 public:
  /// Draws the rings, and the spokes with a name each, and a second line if there are `details`.
  Web(Canvas& canvas, const QRectF& rect, const QStringList& names, const QStringList& details)
      : spokes_(static_cast<int>(names.size())), centre_(rect.center()) {
    const bool crowded = spokes_ > 12;
    const double labels =
        std::min(std::max(widestText(names, 11) + (crowded && !details.isEmpty() ? 36 : 0), widestText(details, 10)),
                 rect.width() * 0.3);
    radius_ = std::min(rect.width() / 2 - labels - 8, rect.height() / 2 - (details.isEmpty() ? 15 : 32));
    for (const double share : {0.25, 0.5, 0.75, 1.0}) {
      const QPointF corner(share * radius_, share * radius_);
      canvas.box({centre_ - corner, centre_ + corner}, {}, share * radius_,
                 share == 1 ? canvas.theme().border : canvas.theme().grid);
    }
    for (int i = 0; i < spokes_; ++i) {
      canvas.line(centre_, at(i, 1), QPen(canvas.theme().grid, 1.01));
      const QPointF direction = at(i, 1) - centre_, unit = direction / radius_;
      if (details.isEmpty()) {
        canvas.label(at(i, 1) + 9 * unit, kCentre, names[i], {10});
        continue;
      }
      const Qt::Alignment side = unit.x() > 0.05 ? kLeft : unit.x() < -0.05 ? kRight : kCentre;
      const double lift = crowded ? 7 + 13 * std::pow(std::abs(unit.y()), 24) : 17;
      const QPointF anchor = at(i, 1) + QPointF(7 * unit.x(), lift * unit.y());
      const double room = side == kCentre ? rect.width()
                          : side == kLeft ? rect.right() - anchor.x()
                                          : anchor.x() - rect.left();
      const QRectF box(side == kCentre ? rect.left()
                       : side == kLeft ? anchor.x()
                                       : rect.left(),
                       anchor.y() - 7, room, 14);
      if (crowded) {
        canvas.text(box, side, names[i] + "  " + details[i], {10});
      } else {
        canvas.text(box.translated(0, -6), side, names[i], {11});
        canvas.text(box.translated(0, 7), side, details[i], canvas.muted(10));
      }
    }
  }

  QPointF at(int spoke, double share) const {
    const double angle = 2 * std::numbers::pi * spoke / spokes_;
    return centre_ + share * radius_ * QPointF(std::sin(angle), -std::cos(angle));
  }

 private:
  int spokes_;
  QPointF centre_;
  double radius_ = 0;
};

struct SpiderCorpus {
  QString name;
  bool published;
  std::map<std::string, double> measures;
};

struct SpiderData {
  std::vector<SpiderCorpus> corpora;
  std::vector<const Attribute*> attributes;  ///< Those that some corpus has.
  std::map<std::string, double> largest;
  QString notes;

  double share(const SpiderCorpus& corpus, const std::string& attribute) const {
    return largest.at(attribute) > 0 ? corpus.measures.at(attribute) / largest.at(attribute) : 0;
  }
};

SpiderData spiderData(const std::vector<Evidence>& sources) {
  SpiderData data;
  for (const Evidence& source : sources) {
    for (MeasuredCorpus corpus : source.corpora) {
      std::erase_if(corpus.measures,
                    [&](const auto& measure) { return source.published && !comparableWithPublished(measure.first); });
      for (const auto& [attribute, value] : corpus.measures)
        data.largest[attribute] = std::max(data.largest[attribute], value);
      data.corpora.push_back({qs(corpus.name) + (source.published ? "†" : ""), source.published, corpus.measures});
    }
    if (source.published)
      data.notes +=
          qformat(" † As published by {}, whose eFre and dOov are on another scale and left out.", source.source);
  }
  const Evidence& own = sources.front();
  for (const std::string& name : own.attributes) {
    if (data.largest.contains(name)) data.attributes.push_back(findAttribute(own.task, name));
  }
  if (std::ranges::any_of(
          own.corpora, [&](const MeasuredCorpus& corpus) { return corpus.measures.size() < own.attributes.size(); })) {
    data.notes += tr(" A corpus without a train split lacks the measures that depend on one.");
  }
  return data;
}

QString measureLabel(double value) { return qs(decimal(value, value >= 10 ? 1 : value >= 1 ? 2 : 3)); }

void markMeasure(Canvas& canvas, QPointF point, const SpiderCorpus& corpus, const Attribute& attribute, int marker,
                 const QColor& colour) {
  canvas.marker(point, marker, colour, 3.2, corpus.published);
  canvas.hotspot({point - QPointF(6, 6), QSizeF(12, 12)}, [&] {
    return corpus.name + "\n" + qs(attribute.title()) + " = " + measureLabel(corpus.measures.at(attribute.name));
  });
}

QColor translucent(QColor colour, float opacity) {
  colour.setAlphaF(opacity);
  return colour;
}

/// Fewer spokes make no shape, and more leave no room for their names.
bool suitsAWeb(const SpiderData& data) { return data.corpora.size() >= 3 && data.corpora.size() <= 16; }

constexpr double kMeasureRow = 17;

void drawMeasureBars(Canvas& canvas, const QRectF& rect, const SpiderData& data, const Attribute& attribute,
                     double labels) {
  QRectF row(rect.left(), rect.top(), labels, kMeasureRow);
  for (const SpiderCorpus& corpus : data.corpora) {
    canvas.text(row, kRight, corpus.name, {11});
    const bool has = corpus.measures.contains(attribute.name);
    const QRectF bar(row.right() + 7, row.top() + 3,
                     has ? (rect.width() - labels - 44) * data.share(corpus, attribute.name) : 0, kMeasureRow - 6);
    canvas.box(bar, canvas.theme().tint(canvas.theme().series(0), corpus.published ? 0.35 : 0.8), 2);
    canvas.label({bar.right() + 5, bar.center().y()}, kLeft,
                 has ? measureLabel(corpus.measures.at(attribute.name)) : "–", canvas.muted(10));
    row.translate(0, kMeasureRow);
  }
}

QString letterOf(const SpiderData& data, const SpiderCorpus& corpus) {
  return QChar(static_cast<char16_t>('A' + (&corpus - data.corpora.data())));
}

void drawMeasureSpider(Canvas& canvas, const QRectF& rect, const SpiderData& data, const Attribute& attribute,
                       bool lettered) {
  std::vector<const SpiderCorpus*> corpora;
  QStringList names, values;
  for (const SpiderCorpus& corpus : data.corpora) {
    if (!corpus.measures.contains(attribute.name)) continue;
    corpora.push_back(&corpus);
    names << (lettered ? letterOf(data, corpus) : corpus.name);
    if (!lettered) values << measureLabel(corpus.measures.at(attribute.name));
  }
  const Web web(canvas, rect, names, values);
  QPolygonF outline;
  for (int i = 0; i < std::ssize(corpora); ++i) outline << web.at(i, data.share(*corpora[i], attribute.name));
  const QColor colour = canvas.theme().series(0);
  canvas.polygon(outline.size() == 1 ? QPolygonF({outline[0], web.at(0, 0)}) : outline, translucent(colour, 0.18F),
                 QPen(colour, 1.5, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
  for (int i = 0; i < std::ssize(corpora); ++i) markMeasure(canvas, outline[i], *corpora[i], attribute, 0, colour);
}

/// The spokes have letters and a key, which leaves room for four webs across a page.
double drawLetteredSpiders(Canvas& canvas, double top, double width, const SpiderData& data) {
  QStringList corpora, headings;
  for (const SpiderCorpus& corpus : data.corpora) corpora << corpus.name;
  const double entry = widestText(corpora, 11) + 28;
  const int across = std::max(1, static_cast<int>(width / entry));
  for (int i = 0; i < corpora.size(); ++i) {
    const QPointF at(i % across * width / across, top + 7);
    canvas.label(at, kLeft, letterOf(data, data.corpora[i]), {11, {}, true});
    canvas.label(at + QPointF(14, 0), kLeft, corpora[i], {11});
    if ((i + 1) % across == 0 || i + 1 == corpora.size()) top += 15;
  }
  for (const Attribute* attribute : data.attributes) headings << qs(attribute->name);
  return canvas.panels(top + 10, width, headings, {134, 150}, [&](int i, const QRectF& rect) {
    const Attribute& attribute = *data.attributes[i];
    canvas.label({rect.right(), rect.top() - 13}, kRight, tr("0 to ") + measureLabel(data.largest.at(attribute.name)),
                 canvas.muted(10));
    canvas.text({rect.left(), rect.top() - 6, rect.width(), 14}, kLeft, qs(attribute.meaning), canvas.muted(10));
    drawMeasureSpider(canvas, rect.adjusted(0, 12, 0, 0), data, attribute, true);
  });
}

void drawOutline(Canvas& canvas, const Web& web, const SpiderData& data, const SpiderCorpus& corpus, int style,
                 float opacity) {
  QPolygonF outline;
  std::vector<const Attribute*> drawn;
  for (int spoke = 0; spoke < std::ssize(data.attributes); ++spoke) {
    if (corpus.measures.contains(data.attributes[spoke]->name))
      outline << web.at(spoke, data.share(corpus, drawn.emplace_back(data.attributes[spoke])->name));
  }
  const QColor colour = canvas.theme().series(style);
  canvas.polygon(outline, translucent(colour, opacity),
                 QPen(colour, corpus.published ? 1 : 1.6, corpus.published ? Qt::DashLine : Qt::SolidLine, Qt::RoundCap,
                      Qt::RoundJoin));
  for (int i = 0; i < outline.size(); ++i) markMeasure(canvas, outline[i], corpus, *drawn[i], style, colour);
}

double drawOverlaid(Canvas& canvas, double top, double width, const SpiderData& data) {
  QStringList corpora, names, ends;
  for (const SpiderCorpus& corpus : data.corpora) corpora << corpus.name;
  for (const Attribute* attribute : data.attributes) {
    names << qs(width < kNarrow ? attribute->name : attribute->title());
    ends << tr("0 to ") + measureLabel(data.largest.at(attribute->name));
  }
  const QRectF rect(0, canvas.seriesLegend(top, width, corpora), std::min(width, 760.0),
                    std::min(470.0, 0.45 * width + 110));
  const Web web(canvas, rect, names, ends);
  for (int i = 0; i < std::ssize(data.corpora); ++i) drawOutline(canvas, web, data, data.corpora[i], i, 0.05F);
  return rect.bottom();
}

double drawApart(Canvas& canvas, double top, double width, const SpiderData& data) {
  QStringList headings;
  for (const SpiderCorpus& corpus : data.corpora) headings << corpus.name;
  return canvas.panels(top, width, headings, {190, 176}, [&](int i, const QRectF& rect) {
    const std::map<std::string, double>& measures = data.corpora[i].measures;
    QStringList names, values;
    for (const Attribute* attribute : data.attributes) {
      names << qs(attribute->name);
      values << (measures.contains(attribute->name) ? measureLabel(measures.at(attribute->name)) : "–");
    }
    drawOutline(canvas, Web(canvas, rect, names, values), data, data.corpora[i], 0, 0.18F);
  });
}

}  // namespace

Figure draw(const Result<"spider">& result) {
  const std::vector<Evidence>& sources = result.value;
  const SpiderData data = spiderData(sources);
  const auto body = [data](Canvas& canvas, double top, double width) {
    QStringList headings, names;
    for (const Attribute* attribute : data.attributes) headings << qs(attribute->title());
    for (const SpiderCorpus& corpus : data.corpora) names << corpus.name;
    const double labels =
        std::clamp(widestText(names, 11), 34.0, 110.0) + (suitsAWeb(data) && names.size() > 12 ? 36 : 0);
    if (!suitsAWeb(data))
      return canvas.panels(
          top, width, headings, {labels + 130, kMeasureRow * static_cast<double>(names.size())},
          [&](int i, const QRectF& rect) { drawMeasureBars(canvas, rect, data, *data.attributes[i], labels); });
    if (width < kPageWidth) return drawLetteredSpiders(canvas, top, width, data);
    const double diameter = names.size() > 12 ? 210 : names.size() > 7 ? 170 : 124;
    return canvas.panels(
        top, width, headings, {diameter + 2 * labels + 16, diameter + 64},
        [&](int i, const QRectF& rect) { drawMeasureSpider(canvas, rect, data, *data.attributes[i], false); });
  };
  const QString caption = suitsAWeb(data)
                              ? tr("Each spoke is a corpus, and runs from 0 to the measure's largest value.")
                              : tr("Each bar is a corpus. From 3 to 16 corpora are drawn as spiders.");
  return {tr("Corpus measures ζ"),
          caption + data.notes,
          body,
          1100,
          420,
          tr("corpora (--corpus) or measures (--attributes)")};
}

Figure draw(const Result<"spider-by-corpus">& result) {
  const std::vector<Evidence>& sources = result.value;
  const SpiderData data = spiderData(sources);
  const bool apart = data.corpora.size() > 8;  // More outlines than colours cannot be told apart in one web.
  const auto body = [data, apart](Canvas& canvas, double top, double width) {
    return (apart ? drawApart : drawOverlaid)(canvas, top, width, data);
  };
  const QString caption =
      tr("Each outline is a corpus. Each spoke runs from 0 to that measure's largest value.") + data.notes;
  return {tr("Corpus measures ζ"), caption, body, apart ? 1040.0 : 760.0, 600, tr("corpora (--corpus)")};
}

}  // namespace tagscope::ui
