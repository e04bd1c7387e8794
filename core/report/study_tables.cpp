#include "report/study_tables.h"

#include <algorithm>

#include "base/strings.h"
#include "settings/options.h"
#include "study/runs/catalog.h"
#include "study/runs/provenance.h"
#include "study/runs/sweeps.h"

namespace tagscope {
namespace {

Table::Entry plainNumber(int value) { return {std::to_string(value), static_cast<double>(value)}; }

}  // namespace

Table corporaTable(const std::vector<CorpusRecord>& corpora) {
  Table table{"Corpora", {"Corpus", "Task", "Train tokens", "Dev tokens", "Test tokens", "Labels"}};
  for (const CorpusRecord& corpus : corpora) {
    Table::Row& row = table.rows.emplace_back(Table::Row{corpus.name, describe(corpus.task).name});
    for (const SplitName split : kSplitNames)
      row.push_back(
          Table::Entry::count((split == SplitName::Test ? corpus.size(split) : corpus.sizeForModel(split)).tokens));
    row.push_back(Table::Entry::count(corpus.labels.size()));
  }
  return table;
}

Table publicCorporaTable() {
  Table table{"Public corpora", {"Corpus", "Content", "Credit", "Terms", "MB"}};
  for (const PublicCorpus& corpus : publicCorpora()) {
    double bytes = 0;
    for (const PublicCorpus::File& file : corpus.files) bytes += file.bytes;
    table.rows.push_back(
        {corpus.name, corpus.about, corpus.credit, corpus.terms, Table::Entry::number(bytes / 1e6, 1)});
  }
  return table;
}

Table tasksTable(const std::vector<slurm::TaskStatus>& statuses) {
  Table table{"Tasks on the cluster", {"Job", "Corpus", "System", "Seed", "State", "Last message"}};
  for (const auto& [task, state, note] : statuses)
    table.rows.push_back({task.id, task.run.corpus, task.run.system, std::to_string(task.run.seed), state, note});
  return table;
}

std::string summaryOf(const std::vector<slurm::TaskStatus>& statuses) {
  std::map<std::string, int> counts;
  for (const slurm::TaskStatus& status : statuses) ++counts[status.state];
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [state, count] : counts) parts.push_back(fmt::format("{} {}", count, state));
  return parts.empty() ? "no task is on the cluster" : "tasks: " + join(parts, ", ");
}

Table splitsTable(const CorpusRecord& corpus) {
  Table table{corpus.name + ": " + lowerCase(describe(corpus.task).title),
              {"Split", "Documents", "Sentences", "Tokens", "Spans"}};
  for (const SplitName split : kSplitNames) {
    const SplitSize& size = corpus.size(split);
    if (corpus.folds > 0 && size.tokens == 0) continue;
    table.rows.push_back({corpus.folds == 0          ? nameOf(split)
                          : split == SplitName::Test ? counted(corpus.folds, "fold")
                                                     : "added to train"});
    for (const int count : {size.documents, size.sentences, size.tokens, size.spans})
      table.rows.back().push_back(Table::Entry::count(count));
  }
  std::vector<std::string> notes = goldNotes(corpus);
  if (!corpus.labels.empty())
    notes.insert(notes.begin(), "Labels: " + join(corpus.labels, " ") + (notes.empty() ? "" : "."));
  table.note = join(notes, " ");
  return table;
}

Table systemsTable(const Contents& contents) {
  Table table{"Systems", {"System", "Runs", "Settings"}};
  for (const System& system : contents.systems) {
    table.rows.push_back({system.title(),
                          Table::Entry::count(std::ranges::count(contents.runs, system.name, &RunRecord::system)),
                          system.description()});
  }
  std::vector<std::string> corpora(contents.corpora.size()), notes;
  std::ranges::transform(contents.corpora, corpora.begin(), &CorpusRecord::name);
  notes.reserve(contents.sweeps.size());
  for (const Sweep& sweep : contents.sweeps) notes.push_back(describeSweep(contents, sweep.name, corpora));
  table.note = join(notes, " ");
  return table;
}

Table settingsTable(const Contents& contents) {
  Table table{"Settings of the trained systems", {"Option"}};
  for (const Option& option : modelOptions()) table.rows.push_back({option.name});
  for (const System& system : contents.systems) {
    const Settings* settings = system.settings();
    if (!settings) continue;
    table.header.push_back(system.title());
    for (std::size_t i = 0; i < table.rows.size(); ++i) table.rows[i].emplace_back(modelOptions()[i].get(*settings));
  }
  return table;
}

Table runsTable(const Contents& contents, const std::vector<RunRecord>& runs) {
  Table table{"Runs", {"Corpus", "System", "Seed", "State", "Best epoch", "Dev", "Test", "Tokens/s", "Note"}};
  for (const RunRecord& run : runs) {
    table.rows.push_back({run.corpus, contents.titleOf(run.system), plainNumber(run.seed), nameOf(run.state),
                          Table::Entry::count(run.bestEpoch), Table::Entry::number(run.dev),
                          Table::Entry::number(run.test), Table::Entry::count(run.trainTokensPerSecond), noteOn(run)});
  }
  std::vector<std::string> notes;
  for (const CorpusRecord& corpus : contents.corpora) {
    if (std::ranges::count(runs, corpus.name, &RunRecord::corpus) > 0)
      std::ranges::copy(goldNotes(contents, corpus.name, mapped<std::string>(runs, &RunRecord::system)),
                        std::back_inserter(notes));
  }
  table.note = join(notes, " ");
  return table;
}

Table curvesTable(const RunList& list) {
  const Contents& contents = *list.contents;
  const std::vector<RunRecord>& runs = list.runs;
  Table table{"Learning curves", {"Corpus", "System", "Seed", "Epoch", "Loss", "Dev", "Seconds"}};
  for (const RunRecord& run : runs) {
    for (const Epoch& epoch : run.curve) {
      table.rows.push_back({run.corpus, contents.titleOf(run.system), plainNumber(run.seed), plainNumber(epoch.number),
                            Table::Entry::number(epoch.loss, 4), Table::Entry::number(epoch.dev),
                            Table::Entry::number(epoch.seconds)});
    }
  }
  return table;
}

}  // namespace tagscope
