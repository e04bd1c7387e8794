#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "report/result_tables.h"
#include "ui/charts/charts.h"
#include "ui/charts/token_flow.h"
#include "ui/text.h"

namespace tagscope::ui {
namespace {

constexpr double kGateGutter = 52, kGateToken = 23, kGateRow = 14;

/// The rows under a token. A channel that wanted the predicted tag is a dot, so that disagreement stands out.
QStringList gateRows(const GatedRun& run, int token) {
  const Gate& gate = run.gates.tokens[token];
  const auto unlessPredicted = [&](const std::string& tag) { return tag == run.predicted[token] ? "·" : qs(tag); };
  return {qs(lambdaText(gate.lambda)), qs(run.predicted[token]), unlessPredicted(run.gates.tags[gate.wordTag]),
          unlessPredicted(run.gates.tags[gate.historyTag]), unlessPredicted(run.gold[token])};
}

void drawGateToken(Canvas& canvas, const QRectF& box, const GatedRun& run, int token, bool marked) {
  const Theme& theme = canvas.theme();
  const Gate& gate = run.gates.tokens[token];
  const QString word = qs(run.profile->text().token(token));
  const QColor fill = gateShade(theme, gate.lambda);
  canvas.box(box, fill, 3, marked ? QPen(theme.text, 1.2) : Qt::NoPen);
  canvas.text(box, kCentre, word, {14, inkOn(fill)});
  const QStringList rows = gateRows(run, token);
  const std::array<Ink, 5> inks{
      {canvas.muted(10), {10, {}, true}, {10}, {10}, {10, run.right(token) ? theme.text : theme.loss}}};
  for (int i = 0; i < rows.size(); ++i)
    canvas.text({box.left(), box.bottom() + 2 + i * kGateRow, box.width(), kGateRow}, kCentre, rows[i], inks[i]);
  canvas.hotspot(box.adjusted(0, 0, 0, 5 * kGateRow), [&] {
    return word + qformat(
                      "\nλ = {}\nPredicted {}, gold {}\nThe word channel wanted {} (p = {:.3f})\nThe tag history "
                      "wanted {} (p = {:.3f})",
                      lambdaText(gate.lambda), run.predicted[token], run.gold[token], run.gates.tags[gate.wordTag],
                      gate.wordProbability, run.gates.tags[gate.historyTag], gate.historyProbability);
  });
}

double drawGateSentence(Canvas& canvas, QPointF at, double width, const GatedSentences& content, const GatedRun& run,
                        int sentence) {
  static const QStringList kRowNames{"λ", "tag", "word", "history", "gold"};
  const Range tokens = run.profile->text().tokensOf(sentence);
  std::vector<double> widths;
  for (int i = tokens.begin; i < tokens.end; ++i) {
    double widest = textWidth(qs(run.profile->text().token(i)), 14) + 8;
    for (const auto& each : content.runs)
      widest = std::max(widest, widestText(gateRows(*each, i), 10, true) + 2);  // So that both break alike.
    widths.push_back(std::round(widest));
  }
  const TokenFlow flow(tokens, std::move(widths), [](int) { return 3; }, width - kGateGutter);
  for (const Range line : flow.lines()) {
    for (int i = 0; i < kRowNames.size(); ++i)
      canvas.text({at.x(), at.y() + kGateToken + 2 + i * kGateRow, kGateGutter - 10, kGateRow}, kRight, kRowNames[i],
                  canvas.muted(10));
    for (int i = line.begin; i < line.end; ++i) {
      const QRectF box(at.x() + kGateGutter + flow.left(i), at.y(), flow.right(i) - flow.left(i), kGateToken);
      drawGateToken(canvas, box, run, i,
                    &run == content.runs[0].get() && std::ranges::binary_search(content.marked, i));
    }
    at.ry() += kGateToken + 5 * kGateRow + 10;
  }
  return at.y();
}

void drawSentenceNumber(Canvas& canvas, double top, const GatedSentences& content, int sentence) {
  const Theme& theme = canvas.theme();
  const QRectF box(0.5, top + 4.5, 14, 14);
  canvas.text({content.chosen ? 18.0 : 0.0, top, kGateGutter - (content.chosen ? 21 : 10), kGateToken},
              content.chosen ? kLeft : kRight, QString::number(sentence + 1), canvas.muted(10));
  if (!content.chosen) return;
  const bool chosen = std::ranges::find(*content.chosen, sentence) != content.chosen->end();
  canvas.box(box, chosen ? theme.accent : theme.surface, 4, chosen ? theme.accent : theme.muted);
  if (chosen) {
    const QPen pen(Qt::white, 1.8, Qt::SolidLine, Qt::RoundCap);
    canvas.line(box.topLeft() + QPointF(3.5, 7.5), box.topLeft() + QPointF(6, 10), pen);
    canvas.line(box.topLeft() + QPointF(6, 10), box.topLeft() + QPointF(10.5, 4.5), pen);
  }
  canvas.hotspot(box.adjusted(0, -3, 3, 3), [] { return tr("Choose this sentence for export"); },
                 {QString::number(sentence)});
}

double drawGateKey(Canvas& canvas, double top, double width) {
  const QRectF bar(4, top + 17, std::min(width - 8, 300.0), 9);
  canvas.label({bar.left(), top + 7}, kLeft, tr("λ: tag history decided"), canvas.muted());
  canvas.label({bar.right(), top + 7}, kRight, tr("word channel decided"), canvas.muted());
  canvas.colourBar(bar, [&](double lambda) { return gateShade(canvas.theme(), lambda); },
                   {"0", "0.25", "0.5", "0.75", "1"});
  const QPointF note = width > 2 * bar.width() ? QPointF(bar.right() + 30, top + 6) : QPointF(0, top + 44);
  return std::max(top + 48,
                  4 + canvas.paragraph(note, width - note.x(),
                                       tr("A dot stands for the predicted tag, so only disagreement is written out."),
                                       canvas.muted()));
}

double drawGateText(Canvas& canvas, double top, double width, const GatedSentences& content) {
  constexpr double kGap = 24;
  top = drawGateKey(canvas, top, width);

  const auto count = static_cast<int>(content.runs.size());
  const double column = (width + kGap) / count - kGap;
  for (int i = 0; i < count && count > 1; ++i)
    canvas.text({i * (column + kGap) + kGateGutter, top, column - kGateGutter, 18}, kLeft, qs(content.runs[i]->system),
                {13, {}, true});
  top += count > 1 ? 24 : 0;
  for (const int sentence : content.sentences) {
    canvas.line({0, top}, {width, top}, canvas.theme().grid);
    top += 10;
    drawSentenceNumber(canvas, top, content, sentence);
    double bottom = top;
    for (int i = 0; i < count; ++i)
      bottom = std::max(
          bottom, drawGateSentence(canvas, {i * (column + kGap), top}, column, content, *content.runs[i], sentence));
    top = bottom;
  }
  return top;
}

}  // namespace

QColor gateShade(const Theme& theme, double lambda) {
  const QColor middle(0xf0a030), end(theme.dark ? 0xd9b3ff : 0x4a1d7a);
  return lambda >= 0.5 ? theme.tint(middle, 0.05 + 1.9 * (1 - lambda)) : mixed(middle, end, 1 - 2 * lambda);
}

Figure draw(const Result<"gates">& result) {
  const GatedRuns& runs = result.value.runs;
  auto names = mapped<std::string>(runs, [&](const auto& run) { return run->system; });
  const QString title = qformat("The gate λ of {} on {}", listed(names), runs.front()->profile->corpus().name);

  if (result.value.sentences.empty()) return explanation(title, tr("No token matches these filters."));
  const auto body = [content = result.value](Canvas& canvas, double top, double width) {
    return drawGateText(canvas, top, width, content);
  };
  const QString caption = tr(
      "Under each token: λ, the predicted tag, the tags that the word channel and the tag history wanted, and the gold "
      "tag. ");
  return {title, caption,
          body,  runs.size() > 1 ? 1100.0 : 820.0,
          560,   tr("sentences (--sentences) or the second system (--beside)")};
}

}  // namespace tagscope::ui
