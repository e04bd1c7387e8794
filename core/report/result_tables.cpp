#include "report/result_tables.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "analysis/published.h"
#include "base/strings.h"

namespace tagscope {
namespace {

using Entry = Table::Entry;

constexpr std::array kCellHeader{"Count", "Baseline", "Candidate", "Gain",   "Low",       "High",
                                 "p",     "q",        "Fixed",     "Broken", "Detectable"};

void appendCell(Table::Row& row, const Cell& cell) {
  row.insert(row.end(), {Entry::count(cell.count), Entry::number(cell.baseline), Entry::number(cell.candidate),
                         starredGain(cell), Entry::gain(cell.low), Entry::gain(cell.high), Entry::probability(cell.p),
                         Entry::probability(cell.q), Entry::count(cell.fixed), Entry::count(cell.broken),
                         Entry::number(cell.canDetect() ? std::optional(cell.detectable()) : std::nullopt)});
}

Table cellTable(const Comparison& comparison, std::vector<std::string> header) {
  header.insert(header.end(), kCellHeader.begin(), kCellHeader.end());
  return {fmt::format("{} (candidate) against {} (baseline)", comparison.candidate, comparison.baseline),
          std::move(header),
          {},
          "Low and High bound the 95% interval of the gain, and * is q < 0.05. Fixed and Broken are means over pairs "
          "of runs. A true gain of the detectable size would be found four times in five."};
}

Entry lambdaEntry(double lambda) { return {lambdaText(lambda), lambda}; }

}  // namespace

Table::Entry starredGain(const Cell& cell) {
  return {signedDecimal(cell.delta, 2) + (cell.significant() ? "*" : " "), cell.delta};
}

std::string cellTitle(const CorpusComparison& row, const Attribute* attribute, const Cell& cell) {
  if (!attribute) return row.corpus().name;
  const Bucket& bucket = cell.bucket;
  return fmt::format("{} · {} {}{}", row.corpus().name, attribute->name, bucket.name,
                     bucket.range == bucket.name ? "" : " (" + bucket.range + ")");
}

std::string zeroBucketNote(const Attribute* attribute, const Bucket& bucket) {
  const bool applies =
      attribute && attribute->needsTraining && attribute->name.ends_with("Con") && bucket.range == "= 0";
  return applies ? "strings that train lacks, or never labels so" : "";
}

std::string unitName(const CorpusComparison& row, const Attribute* attribute) {
  const TaskInfo& task = describe(row.corpus().task);
  return attribute && attribute->scope == Attribute::Scope::Token ? task.token : task.unit;
}

std::string lambdaText(double lambda) {
  const double distance = std::max(std::min(lambda, 1 - lambda), 1e-5);
  return decimal(lambda, std::clamp(static_cast<int>(std::ceil(-std::log10(distance))), 3, 5));
}

Table scoresTable(const Scores& scores) {
  Table table{"", {"Label", "Precision", "Recall", "F1", "Gold", "Found", "Correct"}};
  const auto add = [&](const std::string& label, const Counts& counts) {
    table.rows.push_back({label, Entry::number(counts.precision()), Entry::number(counts.recall()),
                          Entry::number(counts.f1()), Entry::count(counts.gold), Entry::count(counts.found),
                          Entry::count(counts.correct)});
  };
  for (const auto& [label, counts] : scores.labels) add(label, counts);
  add("all", scores.overall);
  return table;
}

Table answerTable(const Comparison& comparison) {
  Table table{
      "Test scores",
      {"System", capitalised(describe(comparison.tasks().front()).score), "Precision", "Recall", "Gain, 95% interval"}};
  const auto add = [&](const std::string& name, const Comparison& from, std::vector<Spans> Pairing::* side) {
    double f1 = 0, precision = 0, recall = 0;
    for (const CorpusComparison& row : from.corpora) {
      const Spans& gold = row.pairing->profile->gold();
      const std::vector<Spans>& seeds = *row.pairing.*side;
      for (const Spans& spans : seeds) {
        const Counts counts{std::ssize(gold), std::ssize(spans),
                            std::ranges::count_if(spans, [&](const Span& span) { return containsSpan(gold, span); })};
        const double weight = row.weight / static_cast<double>(seeds.size());
        f1 += weight * counts.f1();
        precision += weight * counts.precision();
        recall += weight * counts.recall();
      }
    }
    table.rows.push_back(
        {name, Entry::number(f1), Entry::number(precision), Entry::number(recall),
         side == &Pairing::candidate
             ? Entry(from.mean().gainText() + (from.mean().significant() ? "*" : " "), from.mean().delta)
             : Entry::gain(std::nullopt)});
  };
  add(comparison.baseline, comparison, &Pairing::baseline);
  add(comparison.candidate, comparison, &Pairing::candidate);
  if (comparison.control && comparison.control->corpusNames() == comparison.corpusNames())
    add("shuffled control", *comparison.control, &Pairing::candidate);
  if (std::ranges::count(comparison.corpora, Basis::OneRunEach, &CorpusComparison::basis) == 0)
    table.note = comparison.mean().canDetect() ? fmt::format("A true gain of {} would be found four times in five.",
                                                             decimal(comparison.mean().detectable(), 2))
                                               : "No true gain would be found four times in five.";
  return table;
}

Table overallTable(const Comparison& comparison) {
  Table table = cellTable(comparison, {"Corpus"});
  for (const CorpusComparison& row : comparison.corpora)
    appendCell(table.rows.emplace_back(1, row.corpus().name), row.overall);
  if (comparison.corpora.size() > 1) appendCell(table.rows.emplace_back(1, "Mean"), comparison.mean());
  return table;
}

Table bucketGainsTable(const std::string& corpus, std::span<const Panel> panels) {
  std::size_t most = 1;
  for (const Panel& panel : panels) most = std::max(most, panel.isIdle ? 0 : panel.cells.size());
  Table table{corpus + ": gain by bucket", std::vector<std::string>(most + 1)};
  table.header[0] = "Attribute";
  for (const Panel& panel : panels) {
    if (panel.isIdle) continue;
    Table::Row& entries = table.rows.emplace_back(1, panel.attribute->title());
    if (!panel.available) entries.emplace_back("needs a train split");
    for (const Cell& cell : panel.cells) {
      const std::string gain = cell.tooSmall() ? "(" + signedDecimal(cell.delta, 2) + ") "
                                               : signedDecimal(cell.delta, 2) + (cell.significant() ? "*" : " ") +
                                                     (cell.standsOut ? "!" : " ");
      entries.emplace_back(fmt::format("{} {:>8}", cell.bucket.name, gain));
    }
    entries.resize(table.header.size());
  }
  return table;
}

Table cellsTable(const Comparison& comparison) {
  Table table = cellTable(comparison, {"Corpus", "Attribute", "Bucket", "Range"});
  table.header.emplace_back("Stands out");
  const auto add = [&](const std::string& corpus, const Cell& overall, const std::vector<Panel>& panels) {
    appendCell(table.rows.emplace_back(Table::Row{corpus, "overall", "", ""}), overall);
    table.rows.back().emplace_back();
    for (const Panel& panel : panels) {
      for (const Cell& cell : panel.cells) {
        const std::string range = cell.bucket.range.substr(cell.bucket.range.starts_with("= ") ? 2 : 0);
        appendCell(table.rows.emplace_back(Table::Row{corpus, panel.attribute->name, cell.bucket.name, range}), cell);
        table.rows.back().emplace_back(cell.standsOut ? "yes" : "no");
      }
    }
  };
  for (const CorpusComparison& row : comparison.corpora) add(row.corpus().name, row.overall, row.panels);
  for (const auto& [task, summary] : comparison.summaries) {
    if (summary.mean.corpora > 1)
      add(comparison.summaries.size() == 1 ? "Mean" : "Mean of " + describe(task).name, summary.mean, summary.means);
  }
  return table;
}

Table examplesTable(const Pairing& pairing, const std::vector<Example>& examples) {
  constexpr int kContext = 5;
  const Profile& profile = *pairing.profile;
  const auto words = [&](int begin, int end) { return wordsAt(profile.corpus(), profile.text(), {begin, end}); };
  Table table{"Examples on " + profile.corpus().name,
              {"Change", "Text", "Label", "Error", "Seeds right", "Sentence", "Context", "Probability", "Start", "End",
               "Baseline", "Candidate"}};
  for (const Example& example : examples) {
    const int sentence = profile.sentenceOf(example.unit.begin);
    const Range tokens = profile.text().tokensOf(sentence), unit = example.unit.tokens();
    const auto found = [&](const Spans& spans) {
      std::vector<std::string> there;
      for (const Span& span : overlapping(profile.text(), spans, example.span.tokens()))
        there.push_back(span.tokens() == example.span.tokens()
                            ? pairing.labels[span.label]
                            : fmt::format("{} [{}]", pairing.labels[span.label], words(span.begin, span.end)));
      return there.empty() ? "none" : join(there, ", ");
    };
    const std::string context =
        fmt::format("{} [{}] {}", words(std::max(tokens.begin, unit.begin - kContext), unit.begin),
                    words(unit.begin, unit.end), words(unit.end, std::min(tokens.end, unit.end + kContext)));
    table.rows.push_back(
        {nameOf(example.change), words(unit.begin, unit.end), pairing.labels[example.span.label], nameOf(example.error),
         fmt::format("{}/{} to {}/{}", example.baselineRight, pairing.baseline.size(), example.candidateRight,
                     pairing.candidate.size()),
         Entry::count(sentence + 1), std::string(trimBlanks(context)), Entry::number(example.probability),
         Entry::count(unit.begin - tokens.begin), Entry::count(unit.end - tokens.begin),
         found(pairing.baseline[example.baselineSeed]), found(pairing.candidate[example.candidateSeed])});
  }
  return table;
}

Table confusionsTable(const ComparedCorpus& compared) {
  const Comparison& comparison = compared.comparison;
  if (!comparison.findCorpus(compared.corpus)) return {};
  const CorpusComparison& row = *comparison.findCorpus(compared.corpus);
  const Pairing& pairing = *row.pairing;
  const Confusions before = confusions(pairing.profile->gold(), pairing.baseline, pairing.labels);
  const Confusions after = confusions(pairing.profile->gold(), pairing.candidate, pairing.labels);
  const auto name = [&](std::size_t label) { return before.nameOf(label); };
  Table table{"Label confusions on " + row.corpus().name,
              {"Gold", "Predicted", comparison.baseline, comparison.candidate, "Change"}};
  for (std::size_t gold = 0; gold < before.counts.size(); ++gold) {
    for (std::size_t found = 0; found < before.counts.size(); ++found) {
      const double a = before.counts[gold][found], b = after.counts[gold][found];
      if (a + b > 0)
        table.rows.push_back({name(gold), name(found), Entry::count(a), Entry::count(b), Entry::gain(b - a, 1)});
    }
  }
  return table;
}

Table measuresTable(const std::vector<Evidence>& sources) {
  const std::vector<std::string>& attributes = sources.front().attributes;
  Table table{"Corpus measures ζ", {"Corpus"}};
  table.header.insert(table.header.end(), attributes.begin(), attributes.end());
  for (const Evidence& source : sources) {
    for (const MeasuredCorpus& corpus : source.corpora) {
      table.rows.push_back({source.published ? fmt::format("{} ({})", corpus.name, source.source) : corpus.name});
      for (const std::string& attribute : attributes) {
        const bool shown =
            corpus.measures.contains(attribute) && (!source.published || comparableWithPublished(attribute));
        table.rows.back().push_back(Entry::number(shown ? std::optional(corpus.measures.at(attribute)) : std::nullopt,
                                                  attribute == "sLen" ? 1 : 3));
      }
    }
    if (source.published)
      table.note = "The published eFre and dOov are left out, since they are not on the same scale.";
  }
  return table;
}

Table correlationsTable(const std::vector<Evidence>& sources) {
  Table table{"Spearman's ρ between each measure and the gain",
              {"Source", "System", "Measure", "Corpora", "ρ", "p", "q"}};
  for (const Evidence& source : sources) {
    for (const std::string& system : source.systems) {
      for (const std::string& attribute : source.attributes) {
        const std::optional<Correlation> found = source.correlation(system, attribute);
        if (!found) continue;
        table.rows.push_back({source.source, source.titleOf(system), attribute,
                              Entry::count(source.points(system, attribute).size()), Entry::gain(found->rho, 3),
                              Entry::probability(found->p), Entry::probability(found->q)});
      }
    }
  }
  if (table.rows.empty()) table.note = "A correlation takes gains on at least four corpora.";
  return table;
}

Table scatterTable(const GainAgainstMeasure& scatter) {
  const auto& [source, system, attribute] = scatter;
  Table table{fmt::format("Gain of {} against {}", source.titleOf(system), attribute),
              {"Source", "Corpus", attribute, "Gain"}};
  for (const ScatterPoint& point : source.points(system, attribute))
    table.rows.push_back({source.source, point.corpus, Entry::number(point.measure, 3), Entry::gain(point.gain)});
  return table;
}

Table headroomTable(const SystemHeadroom& result) {
  const Headroom& room = result.headroom;
  Table table{fmt::format("Headroom of {} on {}", result.system, result.corpus),
              {"Missed, but found", capitalised(describe(result.task).unit) + "s", "Points of recall"}};
  const auto add = [&](const std::string& name, double count) {
    table.rows.push_back({name, Entry::count(count), Entry::number(room.gold == 0 ? 0 : 100 * count / room.gold)});
  };
  for (std::size_t i = 0; i < room.within.size(); ++i)
    add("within " + counted(Headroom::kReaches[i], "sentence"), room.within[i]);
  add("anywhere in the document", room.recoverable);
  add("all that were missed", room.missed);
  table.note = room.summary(result.task);
  if (result.seeds > 1) table.note += fmt::format(" Counts are means over {} seeds.", result.seeds);
  if (!result.hasDocuments) table.note += " The test split has no document marks, so it counts as one document.";
  return table;
}

Table gateGroupsTable(const std::vector<GateSummary>& summaries) {
  Table table{"The gate λ",
              {"System", "By", "Group", "Tokens", "Mean", "5%", "Q1", "Median", "Q3", "95%", "Below 0.5"}};
  for (const GateSummary& summary : summaries) {
    const auto add = [&](const std::string& by, const GateGroup& group) {
      if (group.count == 0) return;
      table.rows.push_back({summary.system, by, group.name, Entry::count(group.count)});
      for (const double value :
           {group.mean, group.low, group.lowerQuartile, group.median, group.upperQuartile, group.high})
        table.rows.back().push_back(lambdaEntry(value));
      table.rows.back().push_back(Entry::count(group.belowHalf));
    };
    add("", summary.all);
    for (const GateBreakdown& breakdown : summary.breakdowns) {
      for (const GateGroup& group : breakdown.groups) add(breakdown.name, group);
    }
  }
  table.note = "λ near 1 means that the word channel decided, and near 0 the tag history.";
  return table;
}

Table gateTokensTable(const GatedRun& run, const std::vector<int>& tokens) {
  Table table{"Tokens", {"Sentence", "Token", "Gold", "Predicted", "λ", "Word channel", "p", "Tag history", "p"}};
  for (const int token : tokens) {
    const Gate& gate = run.gates.tokens[token];
    table.rows.push_back({Entry::count(run.profile->sentenceOf(token) + 1), run.profile->text().token(token),
                          run.gold[token], run.predicted[token], lambdaEntry(gate.lambda), run.gates.tags[gate.wordTag],
                          Entry::number(gate.wordProbability), run.gates.tags[gate.historyTag],
                          Entry::number(gate.historyProbability)});
  }
  return table;
}

Table gateSentencesTable(const GatedSentences& gated) {
  const GatedRuns& runs = gated.runs;
  const std::vector<int>& sentences = gated.sentences;
  const GatedRun& first = *runs.front();
  Table table{"The gate λ on " + first.profile->corpus().name, {"Sentence", "Token", "Gold"}};
  for (const auto& run : runs)
    table.header.insert(table.header.end(), {run->system, "λ", "Word channel", "Tag history"});
  for (const int sentence : sentences) {
    const Range tokens = first.profile->text().tokensOf(sentence);
    for (int i = tokens.begin; i < tokens.end; ++i) {
      Table::Row& row = table.rows.emplace_back(
          Table::Row{Entry::count(sentence + 1), first.profile->text().token(i), first.gold[i]});
      for (const auto& run : runs) {
        const Gate& gate = run->gates.tokens[i];
        row.insert(row.end(), {run->predicted[i], lambdaEntry(gate.lambda), run->gates.tags[gate.wordTag],
                               run->gates.tags[gate.historyTag]});
      }
    }
  }
  return table;
}

}  // namespace tagscope
