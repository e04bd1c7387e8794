#include "study/runs/archive.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#include "base/json.h"
#include "base/line_reader.h"
#include "base/strings.h"
#include "corpus/io/fingerprints.h"
#include "store/store.h"
#include "study/runs/archived_predictions.h"
#include "study/runs/editing.h"
#include "study/runs/provenance.h"
#include "study/runs/recording.h"

namespace tagscope {

namespace {

constexpr int kArchiveFormat = 2;
constexpr int kMostGatedTokens = 200'000;
constexpr std::array kScoredSplits{SplitName::Dev, SplitName::Test};

double roundedTo(double value, double steps) { return std::round(value * steps) / steps; }

Json runToJson(const Study& study, const Contents& contents, const RunRecord& run) {
  constexpr double kLossSteps = 1e5, kScoreSteps = 100;
  const std::shared_ptr<const Corpus> corpus = study.corpus(contents.corpus(run.corpus));
  Json json{{"corpus", run.corpus},
            {"system", run.system},
            {"seed", run.seed},
            {"version", run.version},
            {"origin", nameOf(run.origin)},
            {"identity", run.identity},
            {"fingerprints", run.fingerprints},
            {"curve", Json::array()}};
  if (const RunRecord* source = contents.findRun(run.source))
    json["source"] = {source->corpus, source->system, source->seed};
  for (const Epoch& epoch : run.curve)
    json["curve"].push_back(
        {roundedTo(epoch.loss, kLossSteps), roundedTo(epoch.dev, kScoreSteps), roundedTo(epoch.seconds, kScoreSteps)});
  if (run.bestEpoch) json["best_epoch"] = *run.bestEpoch;

  const Prediction test = study.prediction(run, SplitName::Test);
  json["test"] = predictionToJson(corpus->test.gold, test);
  study.read([&](const Store& store) {
    for (const Explanation& each : store.loadExplanations(run.id))
      json["explanations"].push_back(explanationToJson(each));
  });
  if (run.hasGates && corpus->test.text.tokenCount() <= kMostGatedTokens &&
      contents.chosenRun(run.corpus, run.system).seed == run.seed)
    json["gates"] = gatesToJson(test.gates);
  if (run.hasDev) {
    json["dev"] = predictionToJson(corpus->scored(SplitName::Dev).gold, study.prediction(run, SplitName::Dev));
  } else if (run.dev) {
    json["dev_score"] = *run.dev;
  }
  return json;
}

/// For each edited split, how to get from its original gold to the one that the runs are written against. So a study
/// that has only the original files can load them.
Json originalsToJson(const Study& study, const CorpusRecord& record) {
  Json originals = Json::object();
  const std::shared_ptr<const Corpus> corpus = study.corpus(record);
  for (const SplitName split : kScoredSplits) {
    Split original{corpus->split(split).text};
    study.read([&](const Store& store) { original.gold = store.loadGold(record.id, split, 0); });
    if (GoldChange::between(original.gold, corpus->split(split).gold).empty()) continue;
    originals[nameOf(split)] = {{"fingerprint", fingerprintOf(original, record.task)},
                                {"edits", differencesFromGold(original.gold, corpus->split(split).gold)}};
  }
  return originals;
}

struct ArchivedRun {
  Place place;
  RunRecord run;
  Store::Results results;
  std::optional<std::tuple<std::string, std::string, int>> source;
  std::vector<Explanation> explanations;
};

/// Reads the lines of an archive, and then stores their runs in one transaction.
class Restorer {
 public:
  Restorer(Store& store, const RestoreRequest& request)
      : store_(store), request_(request), contents_(Contents::of(store.records())) {}

  void readHead(const nlohmann::json& head) {
    head_ = head;
    if (format() > kArchiveFormat) throw InputError("was written by a newer version of Tagscope");
    for (const auto& [name, fingerprints] : head.at("corpora").items()) {
      if (!contents_.findCorpus(name)) restored_.lacking.push_back(name);
    }
    for (const nlohmann::json& system : head.at("systems"))
      archive_.systems.push_back(System::fromJson(system.at("name"), system.at("settings")));
    for (const auto& [name, newName] : request_.newNames) archive_.system(name);
    for (System& system : archive_.systems) system.name = nameHere(system.name);
  }

  void readRun(const nlohmann::json& json, const Place& place) {
    RunRecord run{.corpus = json.at("corpus"),
                  .system = archive_.system(nameHere(json.at("system"))).name,
                  .seed = numberUpTo(json.at("seed"), std::numeric_limits<int>::max()),
                  .version = json.at("version"),
                  .fingerprints = json.at("fingerprints")};
    if (!contents_.findCorpus(run.corpus)) return;
    const Corpus& corpus = corpusAsArchived(run.corpus);
    run.note = "from an archive, made by version " + run.version;
    for (const nlohmann::json& epoch : json.at("curve"))
      run.curve.push_back({static_cast<int>(run.curve.size()) + 1, epoch.at(0), epoch.at(1), epoch.at(2)});
    if (json.contains("best_epoch")) run.bestEpoch = numberUpTo(json["best_epoch"], std::ssize(run.curve));
    if (json.contains("dev_score")) run.dev = json["dev_score"].get<double>();
    readOrigin(json, corpus, run);

    ArchivedRun& archived = runs_.emplace_back(place, std::move(run));
    const auto spansOf = [&](SplitName split) {
      return predictionFrom(json.at(nameOf(split)), corpus.scored(split).text, corpus.scored(split).gold);
    };
    archived.results.test = spansOf(SplitName::Test);
    if (json.contains("dev")) archived.results.dev = spansOf(SplitName::Dev);
    if (json.contains("gates")) archived.results.test.gates = gatesFrom(json["gates"], corpus.test.text);
    for (const nlohmann::json& each : json.value("explanations", nlohmann::json::array()))
      archived.explanations.push_back(explanationFrom(each, corpus.test.text));
    if (json.contains("source")) archived.source = json["source"];
  }

  RestoredRuns storeRuns() {
    for (const System& system : archive_.systems) checkIsSameSystem(system);
    // Models come before the runs that apply them.
    std::ranges::stable_partition(runs_, [](const ArchivedRun& each) { return !each.source; });
    for (ArchivedRun& archived : runs_) {
      RunRecord& run = archived.run;
      if (const RunRecord* own = contents_.findRun(run.corpus, run.system, run.seed); own && own->standing()) {
        ++restored_.present;
        continue;
      }
      if (archived.source) run.source = sourceOf(archived);
      const std::int64_t id = atPlace(
          archived.place, [&] { return recordRun(store_, archive_.system(run.system), run, &archived.results); });
      for (const Explanation& explanation : archived.explanations) store_.putExplanation(id, explanation);
      ++restored_.added;
    }
    return restored_;
  }

 private:
  int format() const { return head_.at("tagscope_archive"); }

  /// The earlier generations of a system are renamed with it.
  std::string nameHere(const std::string& name) const {
    const System system{name};
    const auto& names = request_.newNames;
    return names.contains(name) ? names.at(name)
           : names.contains(system.latestName())
               ? System::earlierName(names.at(system.latestName()), system.generation())
               : name;
  }

  void readOrigin(const nlohmann::json& json, const Corpus& corpus, RunRecord& run) const {
    if (format() > 1) {
      run.origin = parseOrigin(json.at("origin").get<std::string>());
      run.identity = json.at("identity");
      if (run.origin == Origin::Copied) throw InputError("found a copy, but an archive has none");
      return;
    }
    // Format 1 had the identity under this key, and for an imported run only its number in its study.
    const std::string identity = json.at("origin");
    const bool isImported = identity.starts_with("run ");
    run.origin = run.bestEpoch ? Origin::Trained : isImported ? Origin::Imported : Origin::Loaded;
    if (!isImported) run.identity = identity;
    upgradeInputs(run.fingerprints, corpus);
  }

  /// The study's, with the gold that the archive's spans are written against.
  const Corpus& corpusAsArchived(const std::string& name) {
    const auto [entry, isNew] = corpora_.try_emplace(name);
    Corpus& corpus = entry->second;
    if (!isNew) return corpus;
    const CorpusRecord& record = contents_.corpus(name);
    corpus = store_.loadCorpus(record);
    for (const SplitName split : kScoredSplits) {
      if (!takeArchivedGold(corpus.split(split), record, split))
        throw InputError(
            fmt::format("this run is on another {}: the study's has other tokens, gold or splits", inQuotes(name)));
    }
    return corpus;
  }

  bool takeArchivedGold(Split& split, const CorpusRecord& record, SplitName name) const {
    const std::string wanted = head_.at("corpora").at(record.name).value(nameOf(name), "");
    if (split.empty()) return wanted.empty();
    const nlohmann::json original =
        head_.value(nlohmann::json::json_pointer("/originals") / record.name / nameOf(name), nlohmann::json::object());
    for (const std::int64_t revision : {Store::kLatest, std::int64_t{0}}) {
      split.gold = store_.loadGold(record.id, name, revision);
      const std::string own = fingerprintOf(split, record.task);
      if (own == wanted) return true;
      if (own != original.value("fingerprint", "")) continue;
      split.gold = taggingFrom(original.at("edits"), split.text, split.gold);
      return true;
    }
    return false;
  }

  bool isSameRun(const RunRecord& own, const ArchivedRun& archived) const {
    return own.finished() &&
           GoldChange::between(store_.loadSpans(own.id, SplitName::Test).tagging, archived.results.test.tagging)
               .empty();
  }

  /// What tells the study's run from the archive's. Empty if they could be seeds of one system.
  std::string differenceOf(const RunRecord& own, const ArchivedRun& archived) const {
    const RunRecord& run = archived.run;
    if (own.corpus != run.corpus) return {};
    const bool isTrained = run.origin == Origin::Trained;
    if (contents_.wasTrainedThere(own) != isTrained) return "origin";
    if (!archive_.system(run.system).trained() || !isTrained) {
      if (own.seed == run.seed && !isSameRun(own, archived)) return "predictions";
      if (!archive_.system(run.system).trained()) return {};
    }
    return listed(differingInputs(own.fingerprints, run.fingerprints));
  }

  /// Throws an InputError if the study has another system of its name.
  void checkIsSameSystem(const System& system) const {
    std::string difference;
    bool meets = false, sharesARun = false;
    for (const RunRecord& own : contents_.runs) {
      if (own.system != system.name || !own.standing()) continue;
      for (const ArchivedRun& archived : runs_) {
        if (archived.run.system != system.name) continue;
        meets = true;
        if (difference.empty()) difference = differenceOf(own, archived);
        sharesARun = sharesARun || (own.corpus == archived.run.corpus && own.seed == archived.run.seed);
      }
    }
    if (!meets) return;
    if (contents_.system(system.name).values() != system.values()) difference = "settings";
    // Predictions from elsewhere have no settings to tell by, so it takes a common run, or the user's word.
    const bool isNamed =
        std::ranges::count(request_.newNames, system.name, [](const auto& names) { return names.second; }) > 0;
    if (difference.empty() && std::holds_alternative<System::Imported>(system.kind) && !sharesARun && !isNamed)
      difference = "runs";
    if (difference.empty()) return;
    throw InputError(InputError::Kind::NameTaken,
                     fmt::format("the study has another system named {}, which differs from the archive's in its {}",
                                 inQuotes(system.name), difference),
                     {{"give the archive's a name with", "rename", shellQuoted(system.name + "=NAME")}});
  }

  std::optional<std::int64_t> sourceOf(const ArchivedRun& archived) const {
    const auto& [corpus, system, seed] = archived.source.value();
    for (const RunRecord& run : store_.records().runs) {
      if (run.corpus == corpus && run.system == nameHere(system) && run.seed == seed &&
          run.identity == archived.run.identity)
        return run.id;
    }
    return std::nullopt;
  }

  Store& store_;
  const RestoreRequest& request_;
  Contents contents_;  ///< Before the first run is added.
  Contents archive_;   ///< Only its systems.
  nlohmann::json head_;
  std::map<std::string, Corpus> corpora_;
  std::vector<ArchivedRun> runs_;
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
      if (run.system != system.name || !run.finished() || run.origin == Origin::Voted || run.origin == Origin::Copied)
        continue;
      progress.report(static_cast<double>(count++) / static_cast<double>(contents.runs.size()),
                      "writing " + system.name);
      if (const CorpusRecord& corpus = contents.corpus(run.corpus); !head["corpora"].contains(corpus.name)) {
        head["corpora"][corpus.name] = fingerprintsOf(*study.corpus(corpus));
        if (corpus.revision > 0) head["originals"][corpus.name] = originalsToJson(study, corpus);
      }
      lines += runToJson(study, contents, run).dump() + '\n';
    }
    if (count > before) head["systems"].push_back({{"name", system.name}, {"settings", system.toJson()}});
  }
  if (count == 0) throw InputError({study.path().string()}, "has no finished runs");
  head["runs"] = count;
  return head.dump() + '\n' + lines;
}

RestoredRuns restoreRuns(Study& study, const RestoreRequest& request, const Progress& progress) {
  RestoredRuns restored;
  study.write([&](Store& store) {
    LineReader reader(request.archive, {}, progress);
    reader.allowLongLines();
    for (const ReadCorpus& read : request.corpora) storeCorpus(store, read.corpus, read.report);
    Restorer restorer(store, request);
    std::optional<int> left;
    for (std::string line; reader.nextWhole(line);) {
      if (trimBlanks(line).empty()) continue;
      if (!left && line.find("\"tagscope_archive\"") == std::string::npos) break;
      try {
        const Place place{reader.name(), reader.lineNumber()};
        const nlohmann::json json = atPlace(place, [&] { return parseJson(line); });
        atPlace(place, [&] { left ? restorer.readRun(json, place) : restorer.readHead(json); });
        left = left ? *left - 1 : json.at("runs").get<int>();
      } catch (const nlohmann::json::exception& error) {
        reader.fail("this line is damaged: " + causeOf(error));
      }
    }
    if (!left) throw InputError({reader.name()}, "is no archive of runs");
    if (*left > 0)
      reader.fail(fmt::format("the file ends here, but {} to come", counted(*left, "run was", "runs were")));
    restored = restorer.storeRuns();
  });
  return restored;
}

}  // namespace tagscope
