#include "wording/sizes.h"

#include <algorithm>
#include <cmath>

#include "base/strings.h"

namespace tagscope {
namespace {

std::string describeChoice(const WindowCosts& costs) {
  if (std::ranges::all_of(costs.sizes, [](const auto& size) { return size.dev == 0; }))
    return fmt::format("{} gets nothing right on the dev split of {}, at any size.", costs.name, costs.corpus);
  if (!costs.best || !costs.chosen)
    return fmt::format("{} has no dev split, so no size can be chosen there without tuning on test.", costs.corpus);
  const WindowCosts::Size &best = costs.sizes[*costs.best], &chosen = costs.sizes[*costs.chosen];
  const std::string lead = fmt::format("Give {} {} on {}.", costs.name, describeWindowSize(chosen.k), costs.corpus);
  const auto priceOf = [&](const WindowCosts::Size& size) {
    return priceText(costs.priceOf(size)) + (costs.hasCosts() ? "" : " s");
  };
  const bool passesOver = std::ranges::any_of(
      costs.sizes, [&](const auto& size) { return !size.isClearlyWorse() && costs.isCheaper(size, chosen); });
  if (!chosen.againstBest) {
    std::vector<WindowCosts::Size> cheaper = costs.sizes;
    std::erase_if(cheaper, [&](const auto& size) { return !costs.isCheaper(size, best); });
    return fmt::format("{} It is the best size on dev, and {}{}.", lead,
                       cheaper.empty() ? "none is cheaper" : "each cheaper one is clearly worse",
                       passesOver ? " or is not read to its end" : "");
  }
  return fmt::format(
      "{} It is the cheapest size that is {}not clearly worse on dev than the best, {}: it differs by {} {}, and {} {} "
      "against {}.{}",
      lead, passesOver ? "read to its end, and " : "", describeWindowSize(best.k), chosen.againstBest->gainText(),
      describe(costs.task).score, costs.hasCosts() ? "costs" : "takes", priceOf(chosen), priceOf(best),
      chosen.againstBest->tooSmall() ? " Dev has too few gold units to show any difference." : "");
}

}  // namespace

std::string describeWindowSize(int k) {
  return wordsOfWindow(k) > 0  ? "windows of " + windowSizeText(k)
         : k == kWholeDocument ? "whole documents"
                               : "k = " + windowSizeText(k);
}

std::string describe(const ReadingLimit& limit, const std::string& system, Task task) {
  const std::string place = task == Task::Cws ? counted(limit.tokens, "character")
                            : limit.tokens == limit.words
                                ? counted(limit.words, "word")
                                : fmt::format("{} ({})", counted(limit.words, "word"), counted(limit.tokens, "token"));
  return fmt::format(
      "The recall of {} ends about {} into a window: it finds {:.0f}% of the gold before that, and {:.0f}% after it. "
      "It may be cutting off its input.",
      system, place, limit.recallBefore, limit.recallAfter);
}

std::string describe(const WindowCosts& costs) {
  std::string text = describeChoice(costs);
  const auto cut = std::ranges::find_if(costs.sizes.rbegin(), costs.sizes.rend(),
                                        [](const auto& size) { return size.limit.has_value(); });
  if (cut != costs.sizes.rend()) text += " " + describe(cut->limit.value(), cut->system, costs.task);
  return text;
}

std::string priceText(double price) {
  constexpr double kWhole = 100;
  if (price >= kWhole || price == std::floor(price)) return withCommas(std::llround(price));
  return decimal(price, 2 - static_cast<int>(std::floor(std::log10(price))));
}

}  // namespace tagscope
