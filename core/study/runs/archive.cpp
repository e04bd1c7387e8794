#include "study/runs/archive.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>
#include <utility>

#include "base/line_reader.h"
#include "base/strings.h"
#include "store/store.h"
#include "study/runs/editing.h"
#include "study/runs/recording.h"

namespace tagscope {
namespace {

constexpr int kArchiveFormat = 1;
constexpr int kMostGatedTokens = 200'000;
constexpr float kGateSteps = 100;
/// λ crowds at both ends and is charted in log-odds, so it is kept in steps of those, counted from the lowest.
constexpr double kLogOddsStep = 0.05;
constexpr int kMiddleStep = 200;

double roundedTo(double value, double steps) { return std::round(value * steps) / steps; }

/// With its labels numbered in sorted order, so that the order of its spans does not depend on how it was read.
Tagging inSortedOrder(const Tagging& gold) {
  std::set<std::string> names;
  for (const Span& span : gold.spans) names.insert(gold.labels[span.label]);
  Tagging sorted{Vocabulary(std::vector(names.begin(), names.end()))};
  sorted.spans = gold.spansIn(sorted.labels);
  std::ranges::sort(sorted.spans);
  return sorted;
}

/// Most predicted spans are right, so only the others are listed, each by its distance from the one before.
Json differencesFromGold(const Split& split, const Tagging& predicted) {
  const Tagging gold = inSortedOrder(split.gold);
  Vocabulary labels = gold.labels;
  Spans spans = predicted.spansIn(labels);
  std::ranges::sort(spans);
  Json missed = Json::array(), extra = Json::array();
  for (std::size_t i = 0, previous = 0; i < gold.spans.size(); ++i) {
    if (!containsSpan(spans, gold.spans[i])) missed.push_back(i - std::exchange(previous, i));
  }
  for (int previous = 0; const Span& span : spans) {
    if (containsSpan(gold.spans, span)) continue;
    Json& item = extra.emplace_back(Json{span.begin - std::exchange(previous, span.begin), span.size(), span.label});
    if (!span.fitsTokens()) item.push_back({span.lead, span.trail, span.fragments.text()});
  }
  return {{"labels", labels.strings()}, {"missed", missed}, {"extra", extra}};
}

/// A whole number from 0 to `most`.
int numberUpTo(const nlohmann::json& number, std::int64_t most) {
  if (!number.is_number_integer() || number < 0 || number > most)
    throw InputError(fmt::format("found {}, but expected a whole number from 0 to {}", inQuotes(number.dump()), most));
  return number;
}

Span extraSpanOf(const nlohmann::json& item, int previous, const Text& text, int labels) {
  Span span{.begin = previous + numberUpTo(item.at(0), text.tokenCount() - 1 - previous)};
  span.end = span.begin + numberUpTo(item.at(1), text.tokensOf(text.sentenceOf(span.begin)).end - span.begin);
  span.label = numberUpTo(item.at(2), labels - 1);
  if (item.size() > 3) {
    span.lead = item[3].at(0);
    span.trail = item[3].at(1);
    span.fragments = Fragments::parse(item[3].at(2).get<std::string>());
  }
  for (const Span& part : span.parts()) {
    if (part.begin < span.begin || part.end > span.end || part.size() <= 0 || part.lead < 0 || part.trail < -1)
      throw InputError(fmt::format("found {}, but expected a span", inQuotes(item.dump())));
  }
  return span;
}

Tagging taggingFrom(const nlohmann::json& differences, const Split& split) {
  Tagging tagging{Vocabulary(differences.at("labels").get<std::vector<std::string>>())};
  const int labels = tagging.labels.size();
  const Spans gold = inSortedOrder(split.gold).spansIn(tagging.labels);
  std::vector<bool> isMissed(gold.size());
  for (int index = 0; const nlohmann::json& step : differences.at("missed"))
    isMissed[index += numberUpTo(step, std::ssize(gold) - 1 - index)] = true;
  for (std::size_t i = 0; i < gold.size(); ++i) {
    if (!isMissed[i]) tagging.spans.push_back(gold[i]);
  }
  for (int previous = 0; const nlohmann::json& item : differences.at("extra"))
    previous = tagging.spans.emplace_back(extraSpanOf(item, previous, split.text, labels)).begin;
  return tagging;
}

int stepOf(double lambda) {
  const double steps = std::log(lambda / (1 - lambda)) / kLogOddsStep;
  return kMiddleStep + static_cast<int>(std::lround(std::clamp<double>(steps, -kMiddleStep, kMiddleStep)));
}

float lambdaAt(int step) { return static_cast<float>(1 / (1 + std::exp((kMiddleStep - step) * kLogOddsStep))); }

Json gatesToJson(const Gates& gates) {
  const auto percent = [](float value) { return static_cast<int>(std::lround(value * kGateSteps)); };
  Json tokens = Json::array();
  for (const Gate& gate : gates.tokens)
    tokens.push_back({stepOf(gate.lambda), gate.wordTag, percent(gate.wordProbability), gate.historyTag,
                      percent(gate.historyProbability)});
  return {{"tags", gates.tags.strings()}, {"tokens", tokens}};
}

Gates gatesFrom(const nlohmann::json& json, const Text& text) {
  Gates gates{Vocabulary(json.at("tags").get<std::vector<std::string>>())};
  for (const nlohmann::json& gate : json.at("tokens")) {
    const auto share = [&](int i) {
      return static_cast<float>(numberUpTo(gate.at(i), std::lround(kGateSteps))) / kGateSteps;
    };
    const auto tag = [&](int i) { return numberUpTo(gate.at(i), gates.tags.size() - 1); };
    gates.tokens.push_back({.lambda = lambdaAt(numberUpTo(gate.at(0), std::int64_t{2} * kMiddleStep)),
                            .wordTag = tag(1),
                            .wordProbability = share(2),
                            .historyTag = tag(3),
                            .historyProbability = share(4)});
  }
  if (std::ssize(gates.tokens) != text.tokenCount())
    throw InputError(
        fmt::format("found {} for {}", counted(std::ssize(gates.tokens), "gate"), counted(text.tokenCount(), "token")));
  return gates;
}

Json runToJson(const Study& study, const Corpus& corpus, const RunRecord& run, bool withGates) {
  constexpr double kLossSteps = 1e5, kScoreSteps = 100;
  Json json{{"corpus", run.corpus},   {"system", run.system}, {"seed", run.seed},
            {"version", run.version}, {"origin", run.origin}, {"fingerprints", run.fingerprints},
            {"curve", Json::array()}};
  for (const Epoch& epoch : run.curve)
    json["curve"].push_back(
        {roundedTo(epoch.loss, kLossSteps), roundedTo(epoch.dev, kScoreSteps), roundedTo(epoch.seconds, kScoreSteps)});
  if (run.bestEpoch) json["best_epoch"] = *run.bestEpoch;
  const Prediction test = study.prediction(run, SplitName::Test);
  json["test"] = differencesFromGold(corpus.test, test.tagging);
  if (withGates) json["gates"] = gatesToJson(test.gates);
  if (run.dev && corpus.dev.empty()) json["dev_score"] = *run.dev;  // Of its folds.
  if (run.dev && !corpus.dev.empty())
    json["dev"] = differencesFromGold(corpus.dev, study.prediction(run, SplitName::Dev).tagging);
  return json;
}

RunRecord runFrom(const nlohmann::json& json) {
  RunRecord run{.corpus = json.at("corpus"),
                .system = json.at("system"),
                .seed = numberUpTo(json.at("seed"), std::numeric_limits<int>::max()),
                .version = json.at("version"),
                .origin = json.at("origin"),
                .fingerprints = json.at("fingerprints")};
  run.note = "from an archive, made by version " + run.version;
  for (const nlohmann::json& epoch : json.at("curve"))
    run.curve.push_back({static_cast<int>(run.curve.size()) + 1, epoch.at(0), epoch.at(1), epoch.at(2)});
  if (json.contains("best_epoch")) run.bestEpoch = numberUpTo(json["best_epoch"], std::ssize(run.curve));
  if (json.contains("dev_score")) run.dev = json["dev_score"].get<double>();
  return run;
}

Store::Results resultsFrom(const nlohmann::json& json, const Corpus& corpus) {
  Store::Results results{.test = {taggingFrom(json.at("test"), corpus.test)}};
  results.test.sortSpans();
  if (json.contains("gates")) results.test.gates = gatesFrom(json["gates"], corpus.test.text);
  if (json.contains("dev")) results.dev.emplace(taggingFrom(json["dev"], corpus.dev)).sortSpans();
  return results;
}

/// Reads the lines of an archive into one transaction.
class Restorer {
 public:
  explicit Restorer(Store& store) : store_(store), contents_(Contents::of(store.records())) {}

  void readHead(const nlohmann::json& head) {
    if (head.at("tagscope_archive").get<int>() != kArchiveFormat)
      throw InputError("was written by a newer version of Tagscope");
    for (const auto& [name, fingerprints] : head.at("corpora").items()) {
      if (!contents_.findCorpus(name)) restored_.lacking.push_back(name);
      fingerprints_[name] = fingerprints;
    }
    for (const nlohmann::json& system : head.at("systems"))
      systems_.systems.push_back(System::fromJson(system.at("name"), system.at("settings")));
  }

  void readRun(const nlohmann::json& json) {
    const RunRecord run = runFrom(json);
    const System& system = systems_.system(run.system);
    if (!contents_.findCorpus(run.corpus)) return;
    if (const RunRecord* own = contents_.findRun(run.corpus, run.system, run.seed); own && own->standing()) {
      checkSystem(contents_, system);
      ++restored_.present;
      return;
    }
    const Store::Results results = resultsFrom(json, checkedCorpus(run.corpus));
    recordRun(store_, system, run, &results);
    ++restored_.added;
  }

  const RestoredRuns& restored() const { return restored_; }

 private:
  const Corpus& checkedCorpus(const std::string& name) {
    const auto [place, isNew] = corpora_.try_emplace(name);
    if (!isNew) return place->second;
    place->second = store_.loadCorpus(contents_.corpus(name));
    if (fingerprintsOf(place->second) != fingerprints_[name])
      throw InputError(
          fmt::format("this run is on another {}: the study's has other tokens, gold or splits", inQuotes(name)));
    return place->second;
  }

  Store& store_;
  Contents contents_;
  Contents systems_;  ///< The archive's.
  std::map<std::string, Fingerprints> fingerprints_;
  std::map<std::string, Corpus> corpora_;
  RestoredRuns restored_;
};

}  // namespace

std::string archiveOf(const Study& study, const Progress& progress) {
  const Contents contents = study.contents();
  Json head{{"tagscope_archive", kArchiveFormat}, {"runs", 0}, {"corpora", Json::object()}, {"systems", Json::array()}};
  std::string lines;
  std::size_t count = 0;
  // By system, since a study numbers and colours its systems in the order in which they came.
  for (const System& system : contents.systems) {
    const std::size_t before = count;
    for (const RunRecord& run : contents.runs) {
      if (run.system != system.name || !run.finished() || run.source) continue;
      progress.report(static_cast<double>(count++) / static_cast<double>(contents.runs.size()),
                      "writing " + system.name);
      const std::shared_ptr<const Corpus> corpus = study.corpus(contents.corpus(run.corpus));
      if (!head["corpora"].contains(run.corpus)) head["corpora"][run.corpus] = fingerprintsOf(*corpus);
      const bool withGates = run.hasGates && corpus->test.text.tokenCount() <= kMostGatedTokens &&
                             contents.chosenRun(run.corpus, run.system).seed == run.seed;
      lines += runToJson(study, *corpus, run, withGates).dump() + '\n';
    }
    if (count > before) head["systems"].push_back({{"name", system.name}, {"settings", system.toJson()}});
  }
  if (count == 0) throw InputError({study.path().string()}, "has no finished runs");
  head["runs"] = count;
  return head.dump() + '\n' + lines;
}

RestoredRuns restoreRuns(Study& study, const std::filesystem::path& archive, const Progress& progress,
                         const std::vector<ReadCorpus>& corpora) {
  RestoredRuns restored;
  study.write([&](Store& store) {
    LineReader reader(archive, {}, progress);
    reader.allowLongLines();
    for (const ReadCorpus& read : corpora) storeCorpus(store, read.corpus, read.report);
    Restorer restorer(store);
    std::optional<int> left;
    for (std::string line; reader.nextWhole(line);) {
      if (trimBlanks(line).empty()) continue;
      if (!left && line.find("\"tagscope_archive\"") == std::string::npos) break;
      try {
        const nlohmann::json json = atPlace({reader.name(), reader.lineNumber()}, [&] { return parseJson(line); });
        atPlace({reader.name(), reader.lineNumber()}, [&] { left ? restorer.readRun(json) : restorer.readHead(json); });
        left = left ? *left - 1 : json.at("runs").get<int>();
      } catch (const nlohmann::json::exception& error) {
        reader.fail("this line is damaged: " + causeOf(error));
      }
    }
    if (!left) throw InputError({reader.name()}, "is no archive of runs");
    if (*left > 0)
      reader.fail(fmt::format("the file ends here, but {} to come", counted(*left, "run was", "runs were")));
    restored = restorer.restored();
  });
  return restored;
}

}  // namespace tagscope
