#include "report/paper_table.h"

#include <algorithm>
#include <cmath>

#include "analysis/statistics.h"
#include "base/strings.h"

namespace tagscope {
namespace {

Table::Entry meanAndDeviation(const std::vector<double>& seeds, int decimals) {
  if (seeds.empty()) return Table::Entry::number(std::nullopt);
  Table::Entry entry = Table::Entry::number(mean(seeds), decimals);
  if (seeds.size() < 2) return entry;
  entry.details = {{"sd", std::sqrt(variance(seeds))}};
  entry.text += " ±" + decimal(entry.details[0].second, decimals);
  return entry;
}

Table::Entry gainAndInterval(const std::optional<Cell>& gain, int decimals) {
  if (!gain) return Table::Entry::number(std::nullopt);
  Table::Entry entry(gain->gainText(decimals), gain->delta);
  if (gain->significant()) entry.text.insert(entry.text.find(' '), "*");
  entry.details = {{"low", gain->low}, {"high", gain->high}};
  return entry;
}

void markTheBest(Table& table, std::size_t column) {
  const auto shown = [&](const Table::Row& row) { return row[column].text.substr(0, row[column].text.find(' ')); };
  const std::string best =
      shown(std::ranges::max(table.rows, {}, [&](const Table::Row& row) { return row[column].value; }));
  for (Table::Row& row : table.rows)
    row[column].bold = table.rows.size() > 1 && row[column].value && shown(row) == best;
}

}  // namespace

Table paperTable(const Study& study, const Overview& overview) {
  const Contents contents = study.contents();
  const std::string& metric = describe(overview.task).score;
  const bool isOne = overview.corpora.size() == 1, hasParts = isOne && overview.task != Task::Pos,
             hasGains = overview.systems.size() > 1;
  const int decimals = overview.task == Task::Pos ? 2 : 1;
  Table table{.title = fmt::format("Test {}{}", hasParts ? "precision, recall and F1" : metric,
                                   isOne ? " on " + overview.corpora.front() : ""),
              .header = {"System"},
              .label = "tab:scores"};
  if (hasParts) table.header.insert(table.header.end(), {"P", "R"});
  for (const std::string& corpus : overview.corpora) table.header.push_back(isOne ? capitalised(metric) : corpus);

  for (const SystemResults& system : overview.systems) {
    Table::Row& row = table.rows.emplace_back(Table::Row{system.name});
    for (const std::string& corpus : overview.corpora) {
      const std::shared_ptr<const Corpus> loaded = study.corpus(contents.corpus(corpus));
      const auto seeds =
          mapped<Counts>(study.testTaggings(contents, corpus, contents.comparables()[system.number]),
                         [&](const Tagging& tagging) { return score(loaded->test.gold, tagging).overall; });
      for (const auto measure : {&Counts::precision, &Counts::recall, &Counts::f1}) {
        if (hasParts || measure == &Counts::f1)
          row.push_back(meanAndDeviation(mapped<double>(seeds, measure), decimals));
      }
    }
    if (hasGains) row.push_back(gainAndInterval(system.meanGain, decimals));
  }
  for (std::size_t column = 1; column < table.header.size(); ++column) markTheBest(table, column);

  std::vector<std::string> notes;
  if (std::ranges::any_of(table.rows, [](const Table::Row& row) { return !row[1].details.empty(); }))
    notes.emplace_back("Scores are means over seeds, ± their standard deviation.");
  if (hasGains) {
    table.header.emplace_back(isOne ? "Gain" : "Mean gain");
    notes.push_back(fmt::format("Gains are over {}, with 95% intervals, and * marks a significant one.",
                                overview.hasGroups() ? "the nearest system above that has none" : overview.baseline()));
  }
  notes.insert(notes.end(), overview.notes.begin(), overview.notes.end());
  table.note = join(notes, " ");
  return table;
}

}  // namespace tagscope
