#include <algorithm>
#include <cerrno>
#include <optional>

#include "base/errors.h"
#include "base/json.h"
#include "base/sha256.h"
#include "base/strings.h"
#include "store/sql.h"
#include "store/store.h"

namespace tagscope {
namespace {

/// Far below SQLite's limit on a value, and small enough not to double a model's memory while it is written.
constexpr std::size_t kPartBytes = 1 << 20;

}  // namespace

std::vector<RunRecord> Store::runs(Gold gold) const {
  auto rows = sql::query(database_, R"(
    SELECT r.*, c.name AS corpus, y.name AS system,
      (SELECT ' of ' || sy.name || ' on ' || sc.name FROM runs s JOIN corpora sc ON sc.id = s.corpus_id
        JOIN systems sy ON sy.id = s.system_id WHERE s.id = r.source_id) AS source_names,
      EXISTS (SELECT 1 FROM model_files WHERE run_id = r.id) AS has_model,
      (SELECT bytes FROM model_files WHERE run_id = r.id AND name = ?) AS final_inputs,
      EXISTS (SELECT 1 FROM predictions WHERE run_id = r.id AND role = 'dev') AS has_dev,
      EXISTS (SELECT 1 FROM predictions p JOIN gates ON prediction_id = p.id WHERE p.run_id = r.id) AS has_gates,
      EXISTS (SELECT 1 FROM predictions p WHERE p.run_id = r.id AND
        (SELECT probability FROM predicted_spans WHERE prediction_id = p.id LIMIT 1) IS NOT NULL) AS has_probabilities
    FROM runs r JOIN corpora c ON c.id = corpus_id JOIN systems y ON y.id = system_id ORDER BY c.id, y.id, seed)",
                         std::string(kFinalInputsFile));
  SQLite::Statement epochs(database_, "SELECT epoch, loss, dev, seconds FROM epochs WHERE run_id = ? ORDER BY epoch");
  SQLite::Statement efforts(database_, "SELECT seconds, cost, flaws FROM predictions WHERE run_id = ?");
  const auto at = [&](const char* column) { return rows.getColumn(column); };
  std::vector<RunRecord> records;
  while (rows.executeStep()) {
    const auto* const known = std::ranges::find(kRunStateNames, at("state").getString());
    RunRecord& run = records.emplace_back(
        RunRecord{.id = at("id").getInt64(),
                  .corpus = at("corpus").getString(),
                  .system = at("system").getString(),
                  .seed = at("seed").getInt(),
                  .state = known == kRunStateNames.end() ? RunState::Failed
                                                         : static_cast<RunState>(known - kRunStateNames.begin()),
                  .note = at("note").getString() + at("source_names").getString(),
                  .version = at("version").getString(),
                  .bestEpoch = sql::unlessNull<int>(at("best_epoch")),
                  .dev = sql::unlessNull<double>(at(gold == Gold::Original ? "original_dev" : "dev")),
                  .test = sql::unlessNull<double>(at(gold == Gold::Original ? "original_test" : "test")),
                  .trainTokensPerSecond = sql::unlessNull<double>(at("train_tokens_per_s")),
                  .tagTokensPerSecond = sql::unlessNull<double>(at("tag_tokens_per_s")),
                  .hasModel = at("has_model").getInt() != 0,
                  .hasGates = at("has_gates").getInt() != 0,
                  .origin = parseOrigin(at("origin").getString()),
                  .identity = at("identity").getString(),
                  .hasDev = at("has_dev").getInt() != 0,
                  .hasProbabilities = at("has_probabilities").getInt() != 0,
                  .device = at("device").getString(),
                  .threads = at("threads").getInt(),
                  .fingerprints = parseJson(at("fingerprints").getString()),
                  .source = sql::unlessNull<std::int64_t>(at("source_id")),
                  .finalInputs = at("final_inputs").getString()});
    if (run.state == RunState::Running && !isHeld(run.id)) run.state = RunState::Interrupted;
    for (sql::bind(efforts, run.id); efforts.executeStep();) run.effort += sql::effortIn(efforts);
    for (sql::bind(epochs, run.id); epochs.executeStep();) {
      run.curve.push_back({epochs.getColumn(0).getInt(), epochs.getColumn(1).getDouble(),
                           epochs.getColumn(2).getDouble(), epochs.getColumn(3).getDouble()});
    }
  }
  return records;
}

std::int64_t Store::addRun(const RunRecord& run) {
  sql::query(database_, R"(
        INSERT OR REPLACE INTO runs (corpus_id, system_id, seed, version, origin, identity, source_id)
    VALUES ((SELECT id FROM corpora WHERE name = ?), (SELECT id FROM systems WHERE name = ?), ?, ?, ?,
      coalesce(nullif(?, ''), lower(hex(randomblob(32)))), ?))",
             run.corpus, run.system, run.seed, std::string(TAGSCOPE_VERSION), nameOf(run.origin), run.identity,
             run.source)
      .exec();
  RunRecord added = run;
  added.id = database_.getLastInsertRowid();
  updateRun(added);
  return added.id;
}

void Store::restartRun(const RunRecord& run) {
  sql::query(database_, "UPDATE runs SET version = ? WHERE id = ?", std::string(TAGSCOPE_VERSION), run.id).exec();
  sql::query(database_, "DELETE FROM epochs WHERE run_id = ?", run.id).exec();
  updateRun(run);
}

void Store::updateRun(const RunRecord& run) {
  auto update = sql::query(database_, R"(
    UPDATE runs SET state = ?, note = ?, best_epoch = ?, dev = ?, test = ?, train_tokens_per_s = ?, tag_tokens_per_s = ?,
      device = ?, threads = ?, fingerprints = ? WHERE id = ?)",
                           nameOf(run.state), run.note, run.bestEpoch, run.dev, run.test, run.trainTokensPerSecond,
                           run.tagTokensPerSecond, run.device, run.threads, Json(run.fingerprints).dump(), run.id);
  if (update.exec() == 0) throw std::runtime_error("the run was deleted while it was training");
  SQLite::Statement insert(database_, "INSERT OR IGNORE INTO epochs VALUES (?, ?, ?, ?, ?)");
  for (const Epoch& epoch : run.curve) sql::repeat(insert, run.id, epoch.number, epoch.loss, epoch.dev, epoch.seconds);
}

void Store::moveRun(std::int64_t run, const std::string& system) {
  sql::query(database_, "UPDATE runs SET system_id = (SELECT id FROM systems WHERE name = ?) WHERE id = ?", system, run)
      .exec();
}

void Store::detachRun(std::int64_t run, Origin origin, const std::string& note) {
  sql::query(database_, "UPDATE runs SET source_id = NULL, origin = ?, note = note || ? WHERE id = ?", nameOf(origin),
             note, run)
      .exec();
}

void Store::deleteRun(std::int64_t run) { sql::query(database_, "DELETE FROM runs WHERE id = ?", run).exec(); }

std::int64_t Store::finishRun(RunRecord run, const Results& results) {
  // Its corpus may have been renamed while it trained.
  if (auto own =
          sql::query(database_, "SELECT name FROM runs r JOIN corpora c ON c.id = corpus_id WHERE r.id = ?", run.id);
      own.executeStep())
    run.corpus = own.getColumn(0).getString();
  const std::vector<CorpusRecord> all = corpora();
  const auto corpus = std::ranges::find(all, run.corpus, &CorpusRecord::name);
  if (corpus == all.end()) throw std::runtime_error("the run was deleted while it was training");
  // Against the gold as it is now, which may have been edited since the run began.
  const auto scoresAt = [&](std::int64_t revision) {
    const auto on = [&](SplitName split, const Prediction& prediction) {
      return score(loadGold(corpus->id, corpus->folds > 0 ? SplitName::Test : split, revision), prediction.tagging)
          .overall.f1();
    };
    return std::pair(results.dev ? on(SplitName::Dev, *results.dev) : run.dev, on(SplitName::Test, results.test));
  };
  const auto original = scoresAt(0);
  std::tie(run.dev, run.test) = corpus->revision == 0 ? original : scoresAt(corpus->revision);
  run.state = RunState::Finished;
  run.fingerprints["corpus"] = corpus->fingerprint();
  if (run.id == 0) {
    run.id = addRun(run);
  } else {
    updateRun(run);
  }

  sql::query(database_, "UPDATE runs SET original_dev = ?, original_test = ? WHERE id = ?", original.first,
             original.second, run.id)
      .exec();
  if (results.dev) addPrediction(run.id, SplitName::Dev, *results.dev);
  addPrediction(run.id, SplitName::Test, results.test);
  if (!results.model.empty()) addModel(run.id, results.model);
  return run.id;
}

void Store::addModel(std::int64_t run, const Files& files) {
  SQLite::Statement insert(database_, "INSERT INTO model_files VALUES (?, ?, ?, ?)");
  for (const auto& [name, bytes] : files) {
    for (std::size_t offset = 0; offset < bytes.size(); offset += kPartBytes) {
      sql::bind(insert, run, name, static_cast<int>(offset / kPartBytes));
      insert.bindNoCopy(4, static_cast<const void*>(bytes.data() + offset),
                        static_cast<int>(std::min(kPartBytes, bytes.size() - offset)));
      insert.exec();
    }
  }
  sql::query(database_, "UPDATE runs SET identity = ? WHERE id = ?", sql::checksumOfWeights(database_, run), run)
      .exec();
}

void Store::putFinalModel(std::int64_t run, const Files& files, const std::string& inputs) {
  if (!sql::query(database_, "SELECT 1 FROM runs WHERE id = ?", run).executeStep())
    throw std::runtime_error("the run was deleted while its final model was training");
  sql::query(database_, "DELETE FROM model_files WHERE run_id = ? AND name LIKE ? || '%'", run,
             std::string(kFinalFolder))
      .exec();
  Files named{{kFinalInputsFile, inputs}};
  for (const auto& [name, bytes] : files) named[kFinalFolder + name] = bytes;
  addModel(run, named);
}

std::string sql::checksumOfWeights(const SQLite::Database& database, std::int64_t run) {
  Sha256 digest;
  for (auto parts =
           query(database,
                 "SELECT bytes FROM model_files WHERE run_id = ? AND name = 'model.safetensors' ORDER BY part", run);
       parts.executeStep();)
    digest.add(parts.getColumn(0).getString());
  return digest.finish();
}

Store::Files Store::loadModel(std::int64_t run) const {
  Files files;
  for (auto rows =
           sql::query(database_, "SELECT name, bytes FROM model_files WHERE run_id = ? ORDER BY name, part", run);
       rows.executeStep();) {
    files[rows.getColumn(0).getString()] += rows.getColumn(1).getString();
  }
  const auto weights = files.find("model.safetensors");
  if (weights != files.end() && !sql::query(database_, "SELECT 1 FROM runs WHERE id = ? AND identity = ?", run,
                                            Sha256().add(weights->second).finish())
                                     .executeStep())
    throw InputError({database_.getFilename()},
                     "is damaged: this run's model does not match its checksum; delete the run and train it again");
  return files;
}

}  // namespace tagscope
