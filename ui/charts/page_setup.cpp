#include "ui/charts/page_setup.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/errors.h"
#include "base/strings.h"
#include "ui/text.h"

namespace tagscope::ui {
namespace {

constexpr double kCentimetresPerInch = 2.54, kPointsPerInch = 72;
constexpr double kSmallestInk = 10;

/// Empty unless some text is cut, leaves the page or touches other text.
QString crowding(std::vector<PlacedText> texts, double left, double right) {
  const auto quoted = [](const PlacedText& placed) { return inQuotes(placed.text.toStdString()); };
  std::ranges::sort(texts, {}, [](const PlacedText& placed) { return placed.rect.top(); });
  for (auto one = texts.begin(); one != texts.end(); ++one) {
    if (one->shortened || one->rect.left() < left || one->rect.right() > right)
      return qformat("{} would be cut", quoted(*one));
    for (auto other = one + 1; other != texts.end() && other->rect.top() < one->rect.bottom(); ++other) {
      if (one->rect.adjusted(0.1, 0, -0.1, 0).intersects(other->rect))
        return qformat("{} would overlap {}", quoted(*one), quoted(*other));
    }
  }
  return {};
}

}  // namespace

PageSetup PageSetup::parse(const std::string& width) {
  constexpr double kNarrowest = 5, kWidest = 120;
  static const std::map<std::string, PageSetup> named{{"column", {7.7}}, {"full", {16}}, {"slide", {30, 11, 17}}};
  static const std::map<std::string, double> units{
      {"", 1}, {"cm", 1}, {"mm", 0.1}, {"in", kCentimetresPerInch}, {"pt", kCentimetresPerInch / kPointsPerInch}};
  std::string text = lowerCase(trimBlanks(width));
  if (named.contains(text)) return named.at(text);
  std::ranges::replace(text, ',', '.');
  const std::size_t digits = std::min(text.size(), text.find_first_not_of("0123456789."));
  const auto unit = units.find(std::string(trimBlanks(std::string_view(text).substr(digits))));
  const double centimetres =
      unit == units.end() ? 0 : unit->second * parseNumber<double>(text.substr(0, digits)).value_or(0);
  if (centimetres < kNarrowest || centimetres > kWidest)
    throw InputError(fmt::format(
        "found the width {}, but expected column, full, slide, or {} to {} cm, such as 12cm, 3.3in or 220pt",
        inQuotes(width), kNarrowest, kWidest));
  return {.centimetres = centimetres, .mostHeight = std::max(PageSetup().mostHeight, 1.5 * centimetres)};
}

PageLayout::PageLayout(Figure laidOut, const PageSetup& setup)
    : figure(std::move(laidOut)), page(setup), width(figure.exportWidth) {
  if (page.centimetres > 0) {
    constexpr double kSpare = 1.01;  // A PDF's size is rounded to whole points.
    unitsPerInch = kSmallestInk * kPointsPerInch / (kSpare * page.leastPoints);
    margin = 3;
    width = page.centimetres / kCentimetresPerInch * unitsPerInch - 2 * margin;
  }
  if (page.bare) figure.caption.clear();
  Canvas measure(nullptr, Theme::light());
  height = std::ceil(figure.draw(measure, width, !page.bare));
}

QString PageLayout::problem(const QString& dispensable) const {
  if (!figure.whyEmpty.isEmpty()) return "There is no chart to export. " + figure.whyEmpty;
  if (page.centimetres == 0) return {};
  std::vector<PlacedText> texts;
  Canvas measure(nullptr, Theme::light());
  measure.recordTexts(texts);
  figure.draw(measure, width, !page.bare);
  const double tall = size().height() / unitsPerInch * kCentimetresPerInch;
  const QString cause = tall > page.mostHeight ? qformat("it would be {:.0f} cm tall", std::ceil(tall))
                                               : crowding(std::move(texts), -margin, width + margin);
  if (cause.isEmpty()) return {};
  return qformat("The chart cannot fit {:.3g} cm: {}. Make it wider{}.", page.centimetres, cause.toStdString(),
                 dispensable.isEmpty() ? "" : ", or leave out " + dispensable.toStdString());
}

}  // namespace tagscope::ui
