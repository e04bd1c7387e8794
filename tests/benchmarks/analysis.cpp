#include <array>
#include <iostream>

#include "analysis/examples.h"
#include "base/stopwatch.h"
#include "base/strings.h"
#include "report/result_tables.h"
#include "study/compare/comparing.h"
#include "tests/benchmarks/benchmarks.h"

namespace tagscope::benchmarks {
namespace {

std::filesystem::path predictionsOf(const Setup& setup, const std::string& system) {
  return setup.data / "predictions" / ("conll03-" + system + ".txt");
}

/// What a click on a cell has to work out, for the slowest cell.
double slowestCellMilliseconds(const std::string& study) {
  const Comparison comparison =
      compare(*Study::open(study), {.baseline = "elmo", .candidate = "flair", .options = {.attributes = {"all"}}});
  const CorpusComparison& row = comparison.corpora.front();
  double slowest = 0;
  for (const Panel& panel : row.panels) {
    for (const Cell& cell : panel.cells) {
      const Stopwatch watch;
      examplesTable(*row.pairing, examplesOf(*row.pairing, panel.attribute.get(), cell.bucket.name, {}));
      slowest = std::max(slowest, 1000 * watch.seconds());
    }
  }
  return slowest;
}

}  // namespace

std::string makeComparisonStudy(const Setup& setup, int times) {
  std::string study = (setup.scratch / fmt::format("compare-{}.tagscope", times)).string();
  runTagscope({"corpus", "add", study, "c", "--task", "ner", "--train", setup.repeated(setup.conll("train"), times),
               "--dev", setup.repeated(setup.conll("dev"), times), "--test",
               setup.repeated(setup.conll("test"), times)});
  for (const std::string system : {"elmo", "flair"})
    runTagscope(
        {"import", study, "--corpus", "c", "--name", system, setup.repeated(predictionsOf(setup, system), times)});
  return study;
}

void analysis(const Setup& setup) {
  const std::array studies{makeComparisonStudy(setup, 1), makeComparisonStudy(setup, 10)};
  std::array<std::vector<double>, 3> seconds, megabytes;
  const auto record = [&](std::size_t row, const Finished& finished) {
    seconds[row].push_back(finished.seconds);
    megabytes[row].push_back(finished.peakMegabytes);
  };
  for (int round = 0; round < setup.rounds; ++round) {
    for (std::size_t i = 0; i < studies.size(); ++i)
      record(i, runTagscope({"compare", studies[i], "--baseline", "elmo", "--candidate", "flair", "--attributes", "all",
                             "--json"}));
    if (setup.baseline.empty()) continue;
    std::vector<std::string> line = setup.baseline;
    line.insert(line.end(), {setup.conll("train"), predictionsOf(setup, "elmo"), predictionsOf(setup, "flair")});
    record(2, measureProgram(line));
  }

  Table table{fmt::format("compare on CoNLL-2003, all attributes: medians of {}", counted(setup.rounds, "round")),
              {"", "Seconds", "× first row", "Peak MB", "× first row"}};
  const std::array names{"Tagscope", "Tagscope, ten times the data", "Baseline"};
  for (std::size_t i = 0; i < names.size() && !seconds[i].empty(); ++i) {
    table.rows.push_back({names[i], Table::Entry::number(median(seconds[i])),
                          Table::Entry::number(median(seconds[i]) / median(seconds[0])),
                          Table::Entry::number(median(megabytes[i]), 0),
                          Table::Entry::number(median(megabytes[i]) / median(megabytes[0]))});
  }
  table.note = fmt::format("The slowest cell's examples take {:.1f} ms.", slowestCellMilliseconds(studies[0]));
  std::cout << table.toText();
}

}  // namespace tagscope::benchmarks
