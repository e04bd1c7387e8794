#include "report/cost_tables.h"

#include "base/json.h"
#include "base/strings.h"
#include "settings/options.h"
#include "wording/sizes.h"

namespace tagscope {

Table costsTable(const WindowCosts& costs) {
  using Entry = Table::Entry;
  const std::string title = capitalised(describe(costs.task).score) + " against cost";
  if (costs.sizes.empty()) return {title};
  Table table{fmt::format("{}, for {} on {}", title, costs.name, costs.corpus),
              {"Size", "Dev", "Against the best", "Test", "Seconds", "Cost", "Failed answers", "Invented"}};
  const auto priceOf = [](std::optional<double> price) {
    return price ? Entry(priceText(*price), *price) : Entry::number(price);
  };
  for (std::size_t i = 0; i < costs.sizes.size(); ++i) {
    const WindowCosts::Size& size = costs.sizes[i];
    Entry against = i == costs.best ? Entry("0.00", 0) : Entry::number(std::nullopt);
    if (const std::optional<Cell>& cell = size.againstBest) {
      against = {cell->gainText(), cell->delta};
      against.details = {{"low", cell->low}, {"high", cell->high}};
    }
    table.rows.push_back({windowSizeLabel(size.k), Entry::number(size.dev), against, Entry::number(size.test),
                          priceOf(size.effort.seconds), priceOf(size.effort.cost),
                          Entry::count(size.effort.flaws[Flaw::NoList]),
                          Entry::count(size.effort.flaws[Flaw::Invented])});
    table.rows.back()[0].bold = i == costs.chosen;
  }
  table.note = describe(costs);
  return table;
}

Json toJson(const std::optional<ReadingLimit>& limit) {
  if (!limit) return {};
  return {{"words", limit->words},
          {"tokens", limit->tokens},
          {"recall_before", limit->recallBefore},
          {"recall_after", limit->recallAfter}};
}

Json toJson(const WindowCosts& costs) {
  const auto systemAt = [&](std::optional<std::size_t> place) {
    return place ? Json(costs.sizes[*place].system) : Json();
  };
  const auto sizeJson = [](const WindowCosts::Size& size) {
    const std::optional<Cell>& cell = size.againstBest;
    return Json{
        {"system", size.system},
        {"k", windowSizeJson(size.k)},
        {"dev", orNull(size.dev)},
        {"test", size.test},
        {"against_best", cell ? Json{{"delta", cell->delta}, {"low", cell->low}, {"high", cell->high}} : Json()},
        {"seconds", orNull(size.effort.seconds)},
        {"cost", orNull(size.effort.cost)},
        {"flaws", size.effort.flaws.byName()},
        {"recall_ends", toJson(size.limit)}};
  };
  return {{"corpus", costs.corpus},
          {"finding", describe(costs)},
          {"best", systemAt(costs.best)},
          {"chosen", systemAt(costs.chosen)},
          {"sizes", mapped<Json>(costs.sizes, sizeJson)}};
}

}  // namespace tagscope
