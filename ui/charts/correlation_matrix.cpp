#include <algorithm>
#include <cmath>
#include <optional>
#include <span>

#include "analysis/attributes.h"
#include "report/result_tables.h"
#include "ui/charts/charts.h"
#include "ui/text.h"

namespace tagscope::ui {
namespace {

void drawCorrelation(Canvas& canvas, const QRectF& box, const Evidence& source, const std::string& system,
                     const std::string& attribute) {
  const Theme& theme = canvas.theme();
  const std::optional<Correlation> found = source.correlation(system, attribute);
  const auto corpora = std::ssize(source.points(system, attribute));
  const QStringList key = corpora > 0 ? QStringList{qs(source.source), qs(system), qs(attribute)} : QStringList();
  if (!found) {
    canvas.text(box, kCentre, "–", canvas.muted());
    canvas.hotspot(
        box,
        [&] {
          return qformat("No ρ over {}: it takes four whose measures and gains vary.",
                         counted(corpora, "corpus", "corpora"));
        },
        key);
    return;
  }
  const auto weaker = [&](const std::string& other) {
    return std::abs(source.correlation(other, attribute).value_or(Correlation()).rho) <= std::abs(found->rho) + 1e-12;
  };
  const bool significant = found->q < Cell::kAlpha,
             largest = source.systems.size() > 1 && std::ranges::all_of(source.systems, weaker);
  const QColor fill = significant ? theme.diverging(found->rho) : theme.grid,
               ink = significant ? inkOn(fill) : theme.muted;
  const QString value = gainLabel(found->rho, 3) + (significant ? "*" : found->p < Cell::kAlpha ? "†" : "");
  canvas.box(box, fill, 3);
  canvas.text(box, kCentre, value, {12, ink, largest});
  const QPointF half(textWidth(value, 12, true) / 2, 0), under = box.center() + QPointF(0, 8);
  if (largest) canvas.line(under - half, under + half, ink);
  canvas.hotspot(
      box,
      [&] {
        return qformat("{} and {}\nρ = {:.3f}, p = {:.3f}, q = {:.3f}, over {} corpora", system, attribute, found->rho,
                       found->p, found->q, corpora);
      },
      key);
}

double drawCorrelationBand(Canvas& canvas, QPointF origin, double cell, const Evidence& source,
                           std::span<const std::string> attributes) {
  constexpr double kRow = 28;
  QStringList meanings;
  for (const std::string& name : attributes) meanings << qs(attributeNamed(source.task, name).meaning);
  const bool withMeanings = cell >= 100;
  double top = origin.y() + (withMeanings ? 36 : 20);
  for (int column = 0; column < std::ssize(attributes); ++column) {
    const QRectF heading(origin.x() + column * cell, origin.y(), cell - 2, 16);
    canvas.text(heading, kCentre, qs(attributes[column]), {12, {}, true});
    if (withMeanings) canvas.text(heading.translated(0, 15), kCentre, meanings[column], canvas.muted(10));
  }
  for (const std::string& system : source.systems) {
    canvas.foldedText({0, top, origin.x() - 10, kRow - 2}, kRight, qs(source.titleOf(system)));
    for (int column = 0; column < std::ssize(attributes); ++column)
      drawCorrelation(canvas, {origin.x() + column * cell, top, cell - 2, kRow - 2}, source, system,
                      attributes[column]);
    top += kRow;
  }
  return top + 8;
}

/// Each source has headers of its own, so that they are in view wherever the reader is.
double drawCorrelations(Canvas& canvas, double top, double width, const std::vector<Evidence>& sources) {
  constexpr double kLeastColumn = 50;
  const std::span<const std::string> attributes = sources.front().attributes;
  double left = 0;
  for (const Evidence& source : sources) {
    for (const std::string& system : source.systems)
      left = std::max(left, std::ceil(std::min({textWidth(qs(source.titleOf(system))), 220.0, width * 0.35})) + 12);
  }
  const std::size_t columns =
      std::clamp<std::size_t>(static_cast<std::size_t>((width - left) / kLeastColumn), 1, attributes.size());
  const double cell = std::floor(std::min(124.0, (width - left) / static_cast<double>(columns)));
  for (const Evidence& source : sources) {
    if (sources.size() > 1)
      top = canvas.paragraph({0, top}, width, qs((source.published ? "Published by " : "From ") + source.source),
                             canvas.muted()) +
            4;
    if (source.systems.empty())
      top = canvas.paragraph({0, top}, width, tr("No system has a gain over the baseline yet."), canvas.muted(12)) + 8;
    for (std::size_t first = 0; first < attributes.size() && !source.systems.empty(); first += columns)
      top = drawCorrelationBand(canvas, {left, top}, cell, source,
                                attributes.subspan(first, std::min(columns, attributes.size() - first)));
  }
  return top - 6;
}

}  // namespace

Figure draw(const Result<"correlations">& result) {
  const std::vector<Evidence>& sources = result.value;
  const QString title = tr("Spearman's ρ between each corpus measure and the gain");

  if (sources.size() == 1 && sources.front().systems.empty()) {
    return explanation(
        title, tr("A correlation needs a system with gains over the baseline on at least four corpora of one task."));
  }
  QString caption =
      tr("* and colour: significant after correcting for all cells of its table (q < 0.05). †: p < 0.05 before that "
         "correction only, which may be chance.");
  if (std::ranges::any_of(sources, [](const Evidence& source) { return source.systems.size() > 1; }))
    caption += tr(" The largest |ρ| of a column is underlined.");
  if (sources.front().correlations.empty())
    caption += tr(" This study has no ρ yet: it takes gains on at least four corpora.");
  const auto body = [sources](Canvas& canvas, double top, double width) {
    return drawCorrelations(canvas, top, width, sources);
  };
  return {title, caption, body, 1000, 620, tr("systems (--systems) or measures (--attributes)")};
}

}  // namespace tagscope::ui
