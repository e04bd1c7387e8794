#include <ATen/Parallel.h>
#include <ATen/core/Tensor.h>
#include <ATen/ops/mm.h>
#include <ATen/ops/rand.h>

#include <algorithm>
#include <iostream>
#include <map>
#include <optional>

#include "base/files.h"
#include "base/json.h"
#include "base/stopwatch.h"
#include "base/strings.h"
#include "report/table.h"
#include "settings/settings.h"
#include "tests/benchmarks/benchmarks.h"

namespace tagscope::benchmarks {
namespace {

using nlohmann::json;

struct Case {
  std::string name;
  std::vector<std::string> options;
  std::string reference;  ///< The case that its ratios are taken against.
  bool isBaseline = false;
  int copies = 1;         ///< Of the train split.
  bool unmarked = false;  ///< Without its document marks, each split is one document.
};

/// One value a round.
struct Samples {
  std::vector<double> train, tag, megabytes, dev;
};

std::vector<Case> casesOf(const Setup& setup) {
  const bool hasBaseline = !setup.baseline.empty();
  std::vector<Case> cases;
  for (const std::string k : {"1", "10"}) {
    if (hasBaseline) cases.push_back({"baseline, k=" + k, {"--k", k}, "", true});
    cases.push_back({"k=" + k, {"--k", k}, hasBaseline ? "baseline, k=" + k : ""});
  }
  cases.insert(cases.end(), {{"bow, k=10", {"--context", "bow"}, "k=10"},
                             {"graph, k=10", {"--context", "graph"}, "k=10"},
                             {"mentions, k=all", {"--context", "mentions"}, "k=10"},
                             {"jtd, k=1", {"--decoder", "jtd"}, "k=1"},
                             {"k=100", {"--k", "100"}, "k=10"},
                             {.name = "mentions, one document",
                              .options = {"--context", "mentions"},
                              .reference = "mentions, k=all",
                              .unmarked = true},
                             {"k=1, 10× the corpus", {}, "k=1", false, 10},
                             {"k=1, two threads", {"--threads", "2"}, "k=1"},
                             {"k=1, plain kernels", {"--plain-kernels"}, "k=1"}});
  return cases;
}

std::vector<std::string> sharedOptions(const Setup& setup, const Case& each) {
  std::vector<std::string> options{"--vectors",      (setup.data / "vectors/en-100d.txt.gz").string(),
                                   "--epochs",       std::to_string(each.copies > 1 ? 1 : setup.epochs),
                                   "--hidden",       std::to_string(ModelConfig().hidden()),
                                   "--batch-tokens", std::to_string(TrainingConfig().batchTokens())};
  if (std::ranges::find(each.options, "--threads") == each.options.end())
    options.insert(options.end(), {"--threads", "1"});
  options.insert(options.end(), each.options.begin(), each.options.end());
  return options;
}

void measureBaseline(const Setup& setup, const Case& each, int seed, Samples& samples) {
  std::vector<std::string> line = setup.baseline;
  line.insert(line.end(), {"--train", setup.conll("train"), "--dev", setup.conll("dev"), "--test", setup.conll("test"),
                           "--seed", std::to_string(seed)});
  std::ranges::copy(sharedOptions(setup, each), std::back_inserter(line));
  const Finished finished = measureProgram(line);
  Samples epochs;
  for (const std::string_view text : splitAt(finished.output, '\n')) {
    if (text.find("train_tokens_per_s") == std::string_view::npos) continue;
    const json epoch = json::parse(text);
    epochs.train.push_back(epoch.at("train_tokens_per_s"));
    epochs.tag.push_back(epoch.at("tag_tokens_per_s"));
    epochs.dev.push_back(epoch.at("dev"));
  }
  if (epochs.dev.empty()) throw std::runtime_error("the baseline printed no epoch");
  samples.train.push_back(median(epochs.train));
  samples.tag.push_back(median(epochs.tag));
  samples.dev.push_back(std::ranges::max(epochs.dev));
  samples.megabytes.push_back(finished.peakMegabytes);
}

std::string withoutDocumentMarks(const Setup& setup, const std::string& split) {
  const std::string marked = readFile(setup.conll(split));
  std::string text;
  for (const std::string_view line : splitAt(marked, '\n')) {
    if (!line.starts_with("-DOCSTART-")) (text += line) += '\n';
  }
  writeFile(setup.scratch / split, text);
  return setup.scratch / split;
}

void measureTagscope(const Setup& setup, const Case& each, int seed, Samples& samples) {
  const std::string study = (setup.scratch / "training.tagscope").string();
  std::filesystem::remove(study);
  runTagscope({"corpus", "add", study, "c", "--task", "ner", "--train",
               each.unmarked ? withoutDocumentMarks(setup, "train") : setup.repeated(setup.conll("train"), each.copies),
               "--dev", each.unmarked ? withoutDocumentMarks(setup, "dev") : setup.conll("dev"), "--test",
               setup.conll("test")});
  std::vector<std::string> line{"train", study, "--corpus", "c", "--seeds", std::to_string(seed), "--json"};
  std::ranges::copy(sharedOptions(setup, each), std::back_inserter(line));
  const Finished finished = runTagscope(line);
  const json run = json::parse(finished.output).at("runs").at(0);
  samples.train.push_back(run.at("train_tokens_per_s"));
  samples.tag.push_back(run.at("tag_tokens_per_s"));
  samples.dev.push_back(run.at("dev"));
  samples.megabytes.push_back(finished.peakMegabytes);
}

/// The best that one thread of BLAS reaches on square matrices.
double peakFlops() {
  at::set_num_threads(1);
  double best = 0;
  for (const std::int64_t size : {192, 384, 768, 1536}) {
    const at::Tensor a = at::rand({size, size}), b = at::rand({size, size});
    at::Tensor product = a.mm(b);
    const std::int64_t flops = 2 * size * size * size, repeats = std::max<std::int64_t>(1, 4'000'000'000 / flops);
    for (int trial = 0; trial < 5; ++trial) {
      const Stopwatch watch;
      for (int i = 0; i < repeats; ++i) at::mm_out(product, a, b);
      best = std::max(best, static_cast<double>(flops * repeats) / watch.seconds());
    }
  }
  return best;
}

/// In the products of the default model's BiLSTM and output layer: one forwards and two backwards for each weight.
double flopsPerTrainingToken() {
  constexpr int kTags = 17;
  const Settings model = Settings();
  return 6.0 * (2 * (model.model.wordDim() + model.model.charUnits() + model.model.casing() + model.model.hidden()) *
                    4 * model.model.hidden() +
                2 * model.model.hidden() * kTags);
}

}  // namespace

void training(const Setup& setup) {
  const std::vector<Case> cases = casesOf(setup);
  std::map<std::string, Samples> results;
  for (int round = 1; round <= setup.rounds; ++round) {
    for (const Case& each : cases) {
      if (each.copies > 1 && round > 1) continue;  // One such epoch is already ten measurements long.
      Samples& samples = results[each.name];
      (each.isBaseline ? measureBaseline : measureTagscope)(setup, each, round, samples);
      std::cerr << fmt::format("round {}, {}: {:.0f} and {:.0f} tokens a second\n", round, each.name,
                               samples.train.back(), samples.tag.back());
    }
  }

  Table table{
      fmt::format("CoNLL-2003: medians of {} of {}", counted(setup.rounds, "round"), counted(setup.epochs, "epoch")),
      {"Case", "Train tokens/s", "Tag tokens/s", "Peak MB", "Dev F1", "Against", "Train ×", "Tag ×", "Memory ×"}};
  for (const Case& each : cases) {
    const Samples& own = results[each.name];
    Table::Row& row = table.rows.emplace_back(Table::Row{
        each.name, Table::Entry::count(median(own.train)), Table::Entry::count(median(own.tag)),
        Table::Entry::number(median(own.megabytes), 0), Table::Entry::number(median(own.dev)), each.reference});
    for (const auto figure : {&Samples::train, &Samples::tag, &Samples::megabytes}) {
      row.push_back(Table::Entry::number(
          each.reference.empty() ? std::nullopt
                                 : std::optional(median(own.*figure) / median(results[each.reference].*figure))));
    }
  }
  const double peak = peakFlops();
  const auto share = [&](const char* name) {
    return 100 * median(results[name].train) * flopsPerTrainingToken() / peak;
  };
  table.note = fmt::format(
      "MKL's matrix products peak at {:.0f} GFLOP/s on one thread. Training reaches {:.0f}% of that at k=1, and "
      "{:.0f}% at k=10.",
      peak / 1e9, share("k=1"), share("k=10"));
  std::cout << table.toText();
}

}  // namespace tagscope::benchmarks
