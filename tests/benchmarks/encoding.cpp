// A frozen encoder, from words to their states, without its cache.

#include <iostream>
#include <map>

#include "base/json.h"
#include "base/stopwatch.h"
#include "base/strings.h"
#include "context/window_rules.h"
#include "corpus/io/corpus_reader.h"
#include "nn/compute/compute_scope.h"
#include "nn/models/encoders/frozen_features.h"
#include "nn/pretrained/pretrained_files.h"
#include "report/table.h"
#include "tests/benchmarks/benchmarks.h"

namespace tagscope::benchmarks {
namespace {

double tokensPerSecond(const Bert& bert, const Text& text, const Windows& windows, int threads) {
  const ComputeScope scope({.threads = threads});
  const Stopwatch watch;
  const EncodedText encoded = Lexicon(Task::Ner, {}, {}).encode(text);
  const std::vector<std::span<const Window>> groups = groupsForThreads(windows, FrozenFeatures::kBatchTokens, threads);
  const auto encode = [&](int group) {
    Dropout none;
    bert.forward(Batch(encoded, groups[group]), none);
  };
  ComputeScope::share(static_cast<int>(groups.size()), encode, {}, {});
  return text.tokenCount() / watch.seconds();
}

std::string wordsOfWindows(const Text& text, const Windows& windows) {
  Json all = Json::array();
  for (const Window& window : windows) {
    Json& words = all.emplace_back();
    const Range tokens = text.tokensOf(Range{window.sentences.front(), window.sentences.back() + 1});
    for (int token = tokens.begin; token < tokens.end; ++token) words.push_back(text.token(token));
  }
  return all.dump();
}

struct EncodingCase {
  Precision precision = Precision::Fp32;
  int k = 1;
  int threads = 1;
  std::shared_ptr<const FrozenBert> encoder;
  std::vector<double> ours;
  std::map<std::string, std::vector<double>> theirs;  ///< By peer.
};

constexpr const char* kModel = "google-bert/bert-base-cased";

void timePeers(EncodingCase& timed, const Text& text, const Setup& setup) {
  if (setup.baseline.empty() || timed.precision == Precision::Int16) return;
  writeFile(setup.scratch / "windows.json", wordsOfWindows(text, windowsOf(text, {.k = timed.k})));
  std::vector<std::string> line = setup.baseline;
  line.insert(line.end(), {"--model", kModel, "--windows", setup.scratch / "windows.json", "--threads",
                           std::to_string(timed.threads)});
  if (timed.precision == Precision::Int8) line.emplace_back("--int8");
  const nlohmann::json speeds = parseJson(measureProgram(line).output);
  for (const auto& [name, speed] : speeds.items()) timed.theirs[name].push_back(speed);
}

}  // namespace

void encoding(const Setup& setup) {
  constexpr int kSentences = 300;
  ReadReport report;
  const Text text = readCorpus({.test = setup.conll("dev")}, report).test.slice({0, kSentences}).text;
  const ComputeScope scope({});
  const PretrainedFiles files(ModelSource(kModel), {});
  using enum Precision;
  std::vector<EncodingCase> cases{{Fp32, 1, 1},  {Fp32, 10, 1}, {Int16, 1, 1},
                                  {Int8, 10, 1}, {Int8, 1, 1},  {Int8, 1, 2}};
  std::erase_if(cases, [&](const EncodingCase& each) {
    return setup.isHeldToAvx2 && (each.precision != Int8 || each.threads > 1);
  });
  for (EncodingCase& each : cases) each.encoder = frozenBert(files, c10::kCPU, each.precision);
  // A shared machine drifts, so what is compared is timed back to back: the peers, one thread, two, and their peers.
  for (int round = 0; round < setup.rounds; ++round) {
    for (EncodingCase& each : cases) {
      if (each.threads == 1) timePeers(each, text, setup);
      each.ours.push_back(tokensPerSecond(each.encoder->bert, text, windowsOf(text, {.k = each.k}), each.threads));
      if (each.threads > 1) timePeers(each, text, setup);
    }
  }

  Table table{fmt::format("Tokens a second of {} on {}", kModel, counted(text.tokenCount(), "token")),
              {"Precision", "k", "Threads", "Tagscope"}};
  for (const auto& [precision, k, threads, encoder, ours, theirs] : cases) {
    auto& row = table.rows.emplace_back();
    row = {std::array{"fp32", "int16", "int8"}[static_cast<int>(precision)], Table::Entry::count(k),
           Table::Entry::count(threads), Table::Entry::count(median(ours))};
    for (const auto& [name, speeds] : theirs) {
      if (table.rows.size() == 1) table.header.insert(table.header.end(), {name, "×"});
      row.insert(row.end(), {Table::Entry::count(median(speeds)), Table::Entry::number(median(ours) / median(speeds))});
    }
    row.resize(table.header.size(), "");
  }
  std::cout << table.toText();
}

}  // namespace tagscope::benchmarks
