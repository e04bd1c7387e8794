#include "ui/charts/tagged_text.h"

#include <algorithm>
#include <cmath>

#include "ui/charts/token_flow.h"

namespace tagscope::ui {
namespace {

constexpr int kTokenSize = 14, kLabelSize = 10;
constexpr double kTextRow = 22, kLaneRow = 15;

class TextPainter {
 public:
  TextPainter(Canvas& canvas, const TaggedText& content)
      : canvas_(canvas), theme_(canvas.theme()), content_(content), text_(*content.text) {
    for (const TaggedText::Lane& lane : content.lanes) all_.push_back(&lane);
  }

  double drawStacked(double top, double width) {
    QStringList names;
    for (const TaggedText::Lane& lane : content_.lanes) names << lane.name;
    gutter_ = all_.size() > 1 ? std::clamp(widestText(names, kLabelSize), 34.0, 128.0) + 18 : 0;
    top = drawOmission(top, content_.sentences.begin - documentAround().begin, "earlier sentence");
    for (int sentence = content_.sentences.begin; sentence < content_.sentences.end; ++sentence) {
      if (content_.effects.contains(sentence)) drawEffect(sentence, top, width);
      const double bottom = drawSentence(sentence, all_, {gutter_, top}, width - gutter_) + 5;
      if (std::ranges::count(content_.read, sentence) > 0) canvas_.box({0, top, 3, bottom - top + 0.5}, theme_.accent);
      if (content_.selectable) addKey({-4, top, width + 4, bottom - top}, {kSentenceKey, QString::number(sentence)});
      top = bottom;
    }
    return drawOmission(top, documentAround().end - content_.sentences.end, "later sentence");
  }

  double drawSideBySide(double top, double width) {
    constexpr double kGap = 32;
    const double column = (width + kGap) / static_cast<double>(all_.size()) - kGap;
    for (int i = 0; i < std::ssize(all_); ++i)
      canvas_.text({i * (column + kGap), top, column, 20}, kLeft, all_[i]->name, {13, {}, true});
    top += 24;
    for (int sentence = content_.sentences.begin; sentence < content_.sentences.end; ++sentence) {
      canvas_.line({0, top}, {width, top}, theme_.grid);
      double bottom = top;
      for (int i = 0; i < std::ssize(all_); ++i)
        bottom = std::max(bottom, drawSentence(sentence, {all_[i]}, {i * (column + kGap), top + 5}, column));
      top = bottom + 6;
    }
    return top;
  }

 private:
  using Lanes = std::vector<const TaggedText::Lane*>;

  void addKey(const QRectF& box, const QStringList& key) {
    canvas_.hotspot(box, [] { return QString(); }, key);
  }

  Range documentAround() const { return text_.sentencesOf(text_.documentOf(content_.sentences.begin)); }

  void drawEffect(int sentence, double top, double width) {
    Canvas measure(nullptr, theme_);
    const double bottom = TextPainter(measure, content_).drawSentence(sentence, all_, {gutter_, top}, width - gutter_);
    const QRectF box(gutter_ > 0 ? 4 : -3, top, width + (gutter_ > 0 ? 0 : 6), bottom - top + 3);
    const double effect = content_.effects.at(sentence);
    // The root, so that one of several equal helpers still shows.
    if (std::abs(effect) >= 0.01 && !isOff(sentence))
      canvas_.box(box, theme_.tint(effect > 0 ? theme_.gain : theme_.loss, 0.28 * std::sqrt(std::abs(effect))), 3);
    if (!content_.switchable) return;
    canvas_.hotspot(box,
                    [&] {
                      return qformat("Sentence {}\nEffect {}\nClick to switch it {}", sentence + 1,
                                     signedDecimal(effect, 2), isOff(sentence) ? "on" : "off");
                    },
                    {kSentenceKey, QString::number(sentence)});
  }

  bool isOff(int sentence) const { return std::ranges::count(content_.off, sentence) > 0; }

  void drawToken(int token, const QRectF& box, bool off) {
    canvas_.text(box, kCentre, qs(text_.token(token)), {kTokenSize, off ? theme_.muted : QColor()});
    if (content_.selectable) addKey(box.adjusted(-2.5, 0, 2.5, 0), {kTokenKey, QString::number(token)});
    if (off) canvas_.line({box.left() - 2, box.center().y()}, {box.right() + 3, box.center().y()}, theme_.muted);
    if (std::ranges::count(content_.underlined, token) > 0)
      canvas_.line(box.bottomLeft() - QPointF(0, 3), box.bottomRight() - QPointF(0, 3), QPen(theme_.text, 1.6));
  }

  double drawOmission(double top, int count, std::string_view noun) {
    if (count <= 0 || !content_.notesOmissions || content_.focus.size() == 0) return top;
    canvas_.label({gutter_, top + 10}, kLeft, qs("… " + counted(count, noun)), canvas_.muted());
    return top + 22;
  }

  TokenFlow flowOf(Range tokens, double room) const {
    const auto gapAfter = [&](int token) {
      const bool touches =
          text_.offsetsOf(token).size() > 0 && text_.offsetsOf(token).end == text_.offsetsOf(token + 1).begin;
      return content_.task == Task::Cws ? 1.0 : touches ? 0.0 : 5.0;
    };
    std::vector<double> widths;
    for (int i = tokens.begin; i < tokens.end; ++i) widths.push_back(textWidth(qs(text_.token(i)), kTokenSize));
    for (const TaggedText::Lane* lane : all_) {
      for (const Span& span : spansWithin(lane->spans, tokens)) {
        if (content_.labels[span.label].empty()) continue;
        double have = -gapAfter(span.end - 1);
        for (int i = span.begin; i < span.end; ++i) have += widths[i - tokens.begin] + gapAfter(i);
        const double lacking = textWidth(qs(content_.labels[span.label]), kLabelSize) + 6 - have;
        for (int i = span.begin; i < span.end && lacking > 0; ++i) widths[i - tokens.begin] += lacking / span.size();
      }
    }
    const auto sticks = [&](int token) {
      const QChar last = qs(text_.token(token)).back(), next = qs(text_.token(token + 1)).front();
      return last.category() == QChar::Punctuation_Open || last.category() == QChar::Punctuation_InitialQuote ||
             next.category() == QChar::Punctuation_Close || QStringView(u",.;:!?，。、").contains(next);
    };
    return {tokens, std::move(widths), gapAfter, room, sticks};
  }

  /// One line of a sentence, in its place.
  struct Line {
    const TokenFlow& flow;
    Range tokens;
    double left;

    QRectF boxOf(Range part, double top, double height) const {
      const double begin = flow.left(std::max(part.begin, tokens.begin)),
                   end = flow.right(std::min(part.end, tokens.end) - 1);
      return {left + begin, top, end - begin, height};
    }
  };

  double drawSentence(int sentence, const Lanes& lanes, QPointF at, double room) {
    const TokenFlow flow = flowOf(text_.tokensOf(sentence), room);
    double top = at.y();
    for (const Range tokens : flow.lines()) {
      const Line line{flow, tokens, at.x()};
      drawMarks(line, top, *lanes[0]);
      for (int i = tokens.begin; i < tokens.end; ++i)
        drawToken(i, line.boxOf({i, i + 1}, top, kTextRow), isOff(sentence));
      const double bottom = drawLanes(line, top + kTextRow, lanes);
      if (content_.focus.size() > 0 && tokens.contains(content_.focus.begin))
        addKey(line.boxOf(content_.focus, top, bottom - top), {kFocusKey});
      top = bottom;
    }
    return top;
  }

  void drawMarks(const Line& line, double top, const TaggedText::Lane& lane) {
    const auto mark = [&](Range part, double strength, const QPen& outline) {
      if (part.begin >= line.tokens.end || part.end <= line.tokens.begin) return;
      canvas_.box(line.boxOf(part, top + 1.5, kTextRow - 3).adjusted(-2, 0, 2, 0),
                  theme_.tint(theme_.highlight, strength), 3, outline);
    };
    for (const Range mention : content_.mentions) mark(mention, 0.12, QPen(theme_.highlight, 1, Qt::DashLine));
    mark(content_.focus, 0.45, Qt::NoPen);
    if (!content_.sideBySide) return;
    for (const Span& span : overlapping(text_, lane.spans, line.tokens)) {
      if (std::ranges::any_of(all_, [&](const TaggedText::Lane* other) { return !containsSpan(other->spans, span); }))
        mark(span.tokens(), 0.4, Qt::NoPen);
    }
  }

  double drawLanes(const Line& line, double top, Lanes lanes) {
    const auto spansOf = [&](const TaggedText::Lane* lane) { return overlapping(text_, lane->spans, line.tokens); };
    const double height = content_.task == Task::Cws && lanes.size() == 1 ? 6 : kLaneRow;
    const Spans first = spansOf(lanes[0]);
    const bool merged =
        std::ranges::all_of(lanes, [&](const TaggedText::Lane* lane) { return spansOf(lane) == first; });
    if (merged) lanes.resize(first.empty() ? 0 : 1);
    for (const TaggedText::Lane* lane : lanes) {
      if (gutter_ > 0)
        canvas_.text({8, top, gutter_ - 18, kLaneRow - 2}, kRight, merged ? "all" : lane->name,
                     merged ? canvas_.muted(kLabelSize) : Ink{kLabelSize});
      // Inner spans lie nearest to their words, as brackets do.
      const Spans spans = spansOf(lane);
      Spans all = spans;
      // What both lanes have, such as a mention around a missed one, is no attempt at it.
      std::ranges::copy_if(first, std::back_inserter(all), [&](const Span& span) {
        return std::ranges::all_of(overlapping(text_, lane->spans, span.tokens()), [&](const Span& other) {
          return other != span && containsSpan(lanes[0]->spans, other);
        });
      });
      std::ranges::sort(all);
      const std::vector<int> levels = levelsOf(all, SpanLayer::Inner);
      for (std::size_t i = 0; i < all.size(); ++i) {
        const double y = top + levels[i] * height;
        containsSpan(spans, all[i]) ? drawMention(all[i], line, y, height - 2, !containsSpan(first, all[i]))
                                    : drawGap(line.boxOf(all[i].tokens(), y, height - 2));
      }

      top += height * (levels.empty() ? 1 : std::ranges::max(levels) + 1);
    }
    return top;
  }

  /// A dashed line joins its fragments. An edge inside a token is drawn at that share of it.
  void drawMention(const Span& span, const Line& line, double top, double height, bool wrong) {
    const QRectF whole = line.boxOf(span.tokens(), top, height);
    if (content_.selectable) addKey(whole, {kSpanKey, QString::number(span.begin), QString::number(span.end)});
    if (!span.fragments.empty())
      canvas_.line({whole.left(), whole.center().y()}, {whole.right(), whole.center().y()},
                   QPen(theme_.series(span.label), 1, Qt::DashLine));
    const auto widthOf = [&](int token, int count) {
      const auto length = static_cast<double>(characters(text_.token(token)).size());
      return count > 0 && line.tokens.contains(token) ? line.boxOf({token, token + 1}, 0, 0).width() * count / length
                                                      : 0;
    };
    for (const Span& part : span.parts()) {
      if (part.begin >= line.tokens.end || part.end <= line.tokens.begin) continue;
      drawSpan(part, line,
               line.boxOf(part.tokens(), top, height)
                   .adjusted(widthOf(part.begin, part.lead), 0, -widthOf(part.end - 1, part.trail), 0),
               wrong);
    }
  }

  /// Where the first lane has a span and this one has nothing.
  void drawGap(const QRectF& box) {
    canvas_.box(box, {}, 3, QPen(theme_.loss, 1, Qt::DashLine));
    if (const QString text = tr("none"); textWidth(text, kLabelSize) <= box.width())
      canvas_.text(box, kCentre, text, {kLabelSize, theme_.loss});
  }

  /// A span that wraps ends in a point, and goes on from one.
  void drawSpan(const Span& span, const Line& line, QRectF box, bool wrong) {
    constexpr double kPoint = 5;
    QString label = qs(content_.labels[span.label]);
    const QColor fill = theme_.tint(theme_.series(span.label), label.isEmpty() ? 0.5 : 0.2);
    // On a shaded sentence, a pale label needs an edge.
    const QPen outline = wrong ? QPen(theme_.loss, 1.2)
                         : content_.effects.contains(text_.sentenceOf(span.begin))
                             ? QPen(theme_.series(span.label), 0.8)
                             : Qt::NoPen;
    if (content_.task == Task::Cws) box.adjust(1.5, box.height() > 6 ? 3 : 0, -1.5, box.height() > 6 ? -3 : 0);
    const double before = span.begin < line.tokens.begin ? kPoint : 0, after = span.end > line.tokens.end ? kPoint : 0;
    if (before + after == 0) {
      canvas_.box(box, fill, 3, outline);
    } else {
      const QRectF inner = box.adjusted(before, 0, -after, 0);
      canvas_.polygon({inner.topLeft(),
                       inner.topRight(),
                       {box.right(), box.center().y()},
                       inner.bottomRight(),
                       inner.bottomLeft(),
                       {box.left(), box.center().y()}},
                      fill, outline);
      if (!label.isEmpty()) label = (before > 0 ? "…" : "") + label + (after > 0 ? "…" : "");
      if (textWidth(label, kLabelSize) > inner.width()) label.clear();
    }
    canvas_.text(box, kCentre, label, {kLabelSize});
  }

  Canvas& canvas_;
  const Theme& theme_;
  const TaggedText& content_;
  const Text& text_;
  Lanes all_;
  double gutter_ = 0;
};

}  // namespace

Figure taggedText(TaggedText content) {
  const auto body = [shared = std::make_shared<TaggedText>(std::move(content))](Canvas& canvas, double top,
                                                                                double width) {
    TextPainter painter(canvas, *shared);
    return shared->sideBySide ? painter.drawSideBySide(top, width) : painter.drawStacked(top, width);
  };
  return {.body = body, .leastWidth = 280};
}

QString documentHeading(const Text& text, int document) {
  const Document& about = text.document(document);
  std::vector<std::string> facts;
  if (!about.id.empty()) facts.push_back(about.id);
  for (const auto& [key, value] : about.metadata) facts.push_back(fmt::format("{}: {}", key, value));
  return qs(join(facts, " · "));
}

Figure taggedSplit(const std::shared_ptr<const Corpus>& corpus, const Split& split, Range sentences) {
  TaggedText content{{corpus, &split.text}, corpus->task, sentences, Vocabulary(corpus->labels())};
  const std::span<const Span> spans = spansWithin(split.gold.spans, split.text.tokensOf(sentences));
  content.lanes = {{"gold", Tagging{split.gold.labels, {spans.begin(), spans.end()}}.spansIn(content.labels)}};
  content.notesOmissions = false;
  Figure figure = taggedText(std::move(content));
  const QString heading = documentHeading(split.text, split.text.documentOf(sentences.begin));
  if (heading.isEmpty()) return figure;
  figure.body = [text = figure.body, heading](Canvas& canvas, double top, double width) {
    canvas.text({0, top, width, 20}, kLeft, heading, canvas.muted(12));
    return text(canvas, top + 24, width);
  };
  return figure;
}

Figure underReport(Figure figure, const std::string& heading, const ReadReport& report) {
  figure.body = [below = figure.body, heading, report](Canvas& canvas, double top, double width) {
    top = canvas.paragraph({0, top}, width, qs(heading), {12, {}, true});
    for (const std::string& note : report.notes) top = canvas.paragraph({0, top}, width, qs(note), canvas.muted(12));
    for (const std::string& warning : report.warnings)
      top = canvas.paragraph({0, top}, width, qs("Warning: " + warning), {12, canvas.theme().loss});
    return below(canvas, top + 8, width);
  };
  return figure;
}

}  // namespace tagscope::ui
