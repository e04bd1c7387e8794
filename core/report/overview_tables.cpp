#include "report/overview_tables.h"

#include <algorithm>
#include <set>

#include "analysis/statistics.h"
#include "base/strings.h"
#include "report/result_tables.h"

namespace tagscope {
namespace {

using Entry = Table::Entry;

std::string metricTitle(Task task) { return "Test " + describe(task).score; }

/// Groups share few corpora, so columns of systems would be mostly empty.
Table groupsTable(const Overview& overview) {
  Table table{metricTitle(overview.task) + " of each system, and its gain over its own baseline",
              {"Baseline", "System", "Corpus", "Baseline score", "Score", "Gain"}};
  for (const Overview& group : overview.groups()) {
    for (const SystemResults& system : group.systems) {
      const auto add = [&](const std::string& corpus, const Cell& cell) {
        table.rows.push_back({group.baseline(), system.name, corpus, Entry::number(cell.baseline),
                              Entry::number(cell.candidate), starredGain(cell)});
      };
      for (const std::string& corpus : group.corpora) {
        const auto hasGain = [&](const SystemResults& each) { return each.gains.contains(corpus); };
        const bool isShownAsBaseline = system.name == group.baseline() && std::ranges::any_of(group.systems, hasGain);
        if (hasGain(system)) {
          add(corpus, system.gains.at(corpus));
        } else if (system.scores.contains(corpus) && !isShownAsBaseline) {
          table.rows.push_back({"", system.name, corpus, Entry::number(std::nullopt),
                                Entry::number(mean(system.scores.at(corpus))), Entry::gain(std::nullopt)});
        }
      }
      if (system.meanGain && system.gains.size() > 1) add("Mean", *system.meanGain);
    }
  }
  table.note =
      withSentences("Scores are means over seeds, and a star is that of the system's own comparison.", overview.notes);
  return table;
}

}  // namespace

Table overviewTable(const Overview& overview) {
  if (overview.hasGroups()) return groupsTable(overview);
  Table table{
      fmt::format("{} of {}, and the gain of each system over it", metricTitle(overview.task), overview.baseline()),
      {"Corpus"}};
  for (const std::string& corpus : overview.corpora) table.rows.push_back({corpus});
  Table::Row means{"Mean"}, tests{"Wilcoxon p"};
  for (const SystemResults& system : overview.systems) {
    const bool isBaseline = system.name == overview.baseline();
    table.header.push_back(system.name);
    for (std::size_t i = 0; i < overview.corpora.size(); ++i) {
      const std::string& corpus = overview.corpora[i];
      if (isBaseline && system.scores.contains(corpus)) {
        table.rows[i].push_back(Entry::number(mean(system.scores.at(corpus))));
      } else {
        table.rows[i].push_back(system.gains.contains(corpus) ? starredGain(system.gains.at(corpus))
                                                              : Entry::gain(std::nullopt));
      }
    }
    means.push_back(system.meanGain                        ? starredGain(*system.meanGain)
                    : isBaseline && !system.scores.empty() ? Entry::number(overview.meanScore(system))
                                                           : Entry::gain(std::nullopt));
    tests.push_back(Entry::probability(system.wilcoxonP()));
  }
  if (overview.corpora.size() > 1) table.rows.insert(table.rows.end(), {means, tests});
  table.note = "Scores are means over seeds, and a star is that of the system's own comparison.";
  std::set<int> texts;
  for (const auto& [corpus, group] : overview.textGroups) texts.insert(group);
  if (texts.size() < overview.corpora.size())
    table.note += " Corpora that share test text count as one in the mean and in Wilcoxon's test.";
  for (const std::string& note : overview.notes) table.note += " " + note;
  const auto complete = [&](const SystemResults& system) { return system.scores.size() == overview.corpora.size(); };
  if (!std::ranges::all_of(overview.systems, complete)) {
    table.note += " A dash means that the system or the baseline has no runs there, and is left out of the mean.";
  }
  if (overview.corpora.size() > 1 && texts.size() < Overview::kFewestForWilcoxon)
    table.note += " With fewer than six corpora, Wilcoxon's p cannot reach 0.05.";
  return table;
}

Table gainsTable(const Overview& overview) {
  Table table{overview.hasGroups() ? "Gain of each system over its own baseline" : "Gain over " + overview.baseline(),
              {"Corpus", "System", "Gain", "Low", "High", "p", "q", "Baseline"},
              {},
              join(overview.method, " ")};
  for (const Overview& group : overview.groups()) {
    for (const std::string& corpus : group.corpora) {
      for (const SystemResults& system : group.systems) {
        if (!system.gains.contains(corpus)) continue;
        const Cell& cell = system.gains.at(corpus);
        table.rows.push_back({corpus, system.name, starredGain(cell), Entry::gain(cell.low), Entry::gain(cell.high),
                              Entry::probability(cell.p), Entry::probability(cell.q), group.baseline()});
      }
    }
  }
  return table;
}

Table seedsTable(const Overview& overview) {
  Table table{metricTitle(overview.task) + " over seeds",
              {"Corpus", "System", "k", "Seeds", "Mean", "Least", "Q1", "Median", "Q3", "Most", "Dev mean"}};
  for (const std::string& corpus : overview.corpora) {
    for (const SystemResults& system : overview.systems) {
      if (!system.scores.contains(corpus)) continue;
      std::vector<double> scores = system.scores.at(corpus);
      std::ranges::sort(scores);
      table.rows.push_back({corpus, system.name,
                            system.k >= kWholeDocument
                                ? Entry(windowSizeText(system.k))
                                : Entry::count(system.k > 0 ? std::optional(system.k) : std::nullopt),
                            Entry::count(scores.size()), Entry::number(mean(scores))});
      for (const double share : {0.0, 0.25, 0.5, 0.75, 1.0})
        table.rows.back().push_back(Entry::number(quantile(scores, share)));
      table.rows.back().push_back(Entry::number(
          system.devScores.contains(corpus) ? std::optional(mean(system.devScores.at(corpus))) : std::nullopt));
    }
  }
  return table;
}

}  // namespace tagscope
