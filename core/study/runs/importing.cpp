#include "study/runs/importing.h"

#include <regex>

#include "base/strings.h"
#include "corpus/io/predictions.h"
#include "store/store.h"
#include "study/runs/derived_runs.h"
#include "study/runs/editing.h"
#include "study/runs/recording.h"
#include "study/runs/sweeps.h"

namespace tagscope {
namespace {

/// Systems whose names differ in their k alone, as "flair k=3" and "flair-10" do, are one sweep.
System systemOf(const ImportRequest& request) {
  if (request.k.empty()) return {request.system};
  const WindowConfig window = Settings::from({{"k", request.k}}).window;
  const int k = window.k();
  std::string stem = withoutWindow(request.system, k);
  if (stem == request.system)
    stem = std::regex_replace(
        stem,
        std::regex("[-_ ]*(k=?|words=?)?" +
                   (wordsOfWindow(k) > 0 ? std::to_string(wordsOfWindow(k)) : windowSizeText(k)) + "w?$"),
        "");
  return {request.system, System::Imported{window, stem.empty() ? "imported" : stem}};
}

}  // namespace

std::vector<RunRecord> importPredictions(Study& study, const ImportRequest& request, ReadReport& report,
                                         const Progress& progress) {
  const Contents before = study.contents();
  const std::shared_ptr<const Corpus> corpus = study.corpus(before.corpus(request.corpus));
  checkName("system", request.system);
  const System system = systemOf(request);
  checkSystem(before, system);
  if (request.files.empty()) throw InputError("name at least one file of predictions");

  if (!request.devFiles.empty() && request.devFiles.size() != request.files.size())
    throw InputError(fmt::format("found {} and {}, but expected one of each for every seed",
                                 counted(std::ssize(request.files), "test file"),
                                 counted(std::ssize(request.devFiles), "dev file")));
  if (!request.devFiles.empty() && corpus->dev.empty())
    throw InputError(fmt::format("the corpus {} has no dev split", inQuotes(corpus->name)));
  if (!request.k.empty() && request.devFiles.empty())
    report.notes.emplace_back("Without predictions for dev, this k cannot be chosen as the best of its sweep.");
  ReadOptions options = request.options;
  options.task = corpus->task;
  if (options.layer == SpanLayer::All) options.layer = corpus->layer;
  const CorpusRecord& record = before.corpus(request.corpus);
  const auto read = [&](const std::filesystem::path& file, SplitName split) {
    std::vector<Tagging> otherGold;
    for (const std::int64_t revision :
         record.edits > 0 ? std::vector<std::int64_t>{0, Store::kLatest} : std::vector<std::int64_t>())
      study.read([&](const Store& store) { otherGold.push_back(store.loadGold(record.id, split, revision)); });
    return readPredictions(file, corpus->split(split), options, report, progress, otherGold);
  };
  auto predictions = mapped<Store::Results>(
      request.files, [&](const std::filesystem::path& file) { return Store::Results{read(file, SplitName::Test)}; });
  for (std::size_t i = 0; i < request.devFiles.size(); ++i)
    predictions[i].dev = read(request.devFiles[i], SplitName::Dev);

  std::vector<std::int64_t> runs;
  study.write([&](Store& store) {
    const Contents contents = Contents::of(store.records());
    int seed = 0;
    for (const RunRecord* run : contents.finishedRuns(request.corpus, request.system)) {
      switch (request.ifPresent) {
        case ImportRequest::IfPresent::Refuse:
          throw InputError(
              InputError::Kind::NameTaken,
              fmt::format("{} already has predictions on {}", inQuotes(request.system), inQuotes(request.corpus)),
              {{"choose another", "name"}, {"add these as further seeds with", "append"}, {"use", "replace"}});
        case ImportRequest::IfPresent::Append: seed = run->seed; break;
        case ImportRequest::IfPresent::Replace:
          checkSystem(contents, system);
          deleteRun(store, contents, *run);
          break;
      }
    }

    for (std::size_t i = 0; i < predictions.size(); ++i) {
      const std::string note = "imported from " + request.files[i].filename().string();
      runs.push_back(
          recordRun(store, system, {.corpus = request.corpus, .seed = ++seed, .note = note}, &predictions[i]));
    }
  });
  return study.runs(runs);
}

std::optional<ScoredCorpus> readScoredCorpus(const CorpusSource& source) {
  constexpr double kLeastScore = 30;
  const std::filesystem::path& file = source.train.empty() ? source.test : source.train;
  if (!source.dev.empty() || source.train.empty() == source.test.empty() || source.options.tagColumn > 0 ||
      !source.options.layout.tags.isOpen())
    return std::nullopt;
  try {
    ReadReport report;
    ScoredText text = readScoredText(file, {}, source.options, report);
    const Counts counts = score(text.split.gold, text.predicted).overall;
    if (counts.f1() < kLeastScore || counts.f1() == 100) return std::nullopt;
    report.notes.insert(
        report.notes.begin(),
        fmt::format("This file has predictions beside the gold. They become the system {}, which scores {:.2f}.",
                    inQuotes(file.stem().string()), counts.f1()));
    return ScoredCorpus{.read = {{.name = source.name,
                                  .task = source.options.task,
                                  .test = std::move(text.split),
                                  .layer = source.options.layer},
                                 report},
                        .predicted = {.tagging = std::move(text.predicted), .effort = {.flaws = text.flaws}},
                        .file = file};
  } catch (const InputError&) {
    return std::nullopt;  // Reading it as a corpus says what is wrong with it, if anything is.
  }
}

void addScoredCorpus(Study& study, const ScoredCorpus& scored) {
  study.write([&](Store& store) {
    const CorpusRecord corpus = storeCorpus(store, scored.read.corpus, scored.read.report);
    const Store::Results results{.test = scored.predicted};
    recordRun(store, {scored.file.stem().string()},
              {.corpus = corpus.name, .note = "imported from " + scored.file.filename().string()}, &results);
  });
}

}  // namespace tagscope
