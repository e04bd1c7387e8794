#include "store/store.h"

#include <SQLiteCpp/Transaction.h>
#include <sqlite3.h>

#include <algorithm>

#include "base/errors.h"
#include "base/strings.h"
#include "store/sql.h"

namespace tagscope {
namespace {

int secondsToWait() {
  constexpr int kUsual = 60, kLongest = 86'400;
  return std::clamp(parseNumber<int>(environmentVariable("TAGSCOPE_LOCK_SECONDS")).value_or(kUsual), 0, kLongest);
}

/// After a failed write, SQLite leaves its journal for the next reader, and the file is not whole without it.
bool rollBack(const std::string& file) {
  try {
    SQLite::Database(file, SQLite::OPEN_READWRITE, 1000 * secondsToWait()).exec("BEGIN IMMEDIATE; ROLLBACK");
    return true;
  } catch (const SQLite::Exception&) {
    return !std::filesystem::exists(file + "-journal");
  }
}

[[noreturn]] void explain(const std::string& file, const SQLite::Exception& error) {
  if (error.getExtendedErrorCode() == SQLITE_IOERR_LOCK || error.getExtendedErrorCode() == SQLITE_IOERR_RDLOCK)
    throw std::runtime_error(file + ": cannot be locked; keep the study on a file system that has POSIX locks");
  switch (error.getErrorCode()) {
    case SQLITE_NOTADB: throw InputError({file}, "is not a Tagscope study");
    case SQLITE_CORRUPT: throw InputError({file}, "is damaged or cut short");
    case SQLITE_CANTOPEN:
      throw InputError({file}, "cannot be opened; check that its folder exists and that you may write there");
    case SQLITE_BUSY:
      throw std::runtime_error(
          fmt::format("{}: another program has kept it locked for {}; close that program, and try again", file,
                      counted(secondsToWait(), "second")));
    case SQLITE_READONLY:
      throw std::runtime_error(file + ": cannot be written, since it or its folder is read-only; work on a copy");
    case SQLITE_FULL:
    case SQLITE_IOERR:
      throw std::runtime_error(fmt::format("{}: {}; check the disk's free space and your quota. {}", file, error.what(),
                                           rollBack(file)
                                               ? "The study is as it was"
                                               : "Keep " + file + "-journal beside it until you have opened it again"));
    default: throw std::runtime_error(fmt::format("{}: {}", file, error.what()));
  }
}

}  // namespace

void sql::connect(const std::filesystem::path& path, bool mayCreate,
                  const std::function<void(SQLite::Database&)>& work) {
  // Only SQLite may open the file: closing any other descriptor of it would drop this process's locks.
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored))
    throw InputError({path.string()}, "is a folder, but a study was expected");
  if (!mayCreate && !std::filesystem::exists(path, ignored))
    throw InputError({path.string()}, "there is no such study");
  // SQLite would take a file of one byte for an empty database, and overwrite it.
  if (std::filesystem::file_size(path, ignored) == 1) throw InputError({path.string()}, "is not a Tagscope study");
  try {
    // The journal stays in SQLite's default mode, since WAL does not work on network file systems.
    SQLite::Database database(path.string(),
                              SQLite::OPEN_READWRITE | SQLite::OPEN_NOMUTEX | (mayCreate ? SQLite::OPEN_CREATE : 0),
                              1000 * secondsToWait());
    work(database);
  } catch (const SQLite::Exception& error) {
    explain(path.string(), error);
  }
}

void Store::transact(const std::filesystem::path& path, Access access, const std::function<void(Store&)>& work) {
  sql::connect(path, access == Access::Create, [&](SQLite::Database& database) {
    // Creating a study runs the migrations, which need them off.
    if (access != Access::Create) database.exec("PRAGMA foreign_keys = ON");
    SQLite::Transaction transaction(database, access == Access::Read ? SQLite::TransactionBehavior::DEFERRED
                                                                     : SQLite::TransactionBehavior::IMMEDIATE);
    sql::prepareSchema(database, access == Access::Create);
    Store store(database);
    work(store);
    transaction.commit();
  });
}

Records Store::records(Gold gold) const {
  Records all{.corpora = corpora(gold), .runs = runs(gold)};
  for (auto rows = sql::query(database_, "SELECT name, coalesce(settings, 'null'), vote_over FROM systems ORDER BY id");
       rows.executeStep();) {
    all.systems.push_back(
        {rows.getColumn(0).getString(), rows.getColumn(1).getString(), rows.getColumn(2).getString()});
  }
  return all;
}

void Store::putSystem(const SystemRecord& system) {
  sql::query(database_,
             R"(
    INSERT INTO systems (name, settings, vote_over) VALUES (?, nullif(?, 'null'), ?)
    ON CONFLICT (name) DO UPDATE SET settings = excluded.settings, vote_over = excluded.vote_over)",
             system.name, system.settings, system.voteOver)
      .exec();
}

void Store::renameSystem(const std::string& name, const std::string& newName) {
  sql::query(database_, "UPDATE systems SET name = ? WHERE name = ?", newName, name).exec();
  sql::query(database_, "UPDATE systems SET vote_over = ? WHERE vote_over = ?", newName, name).exec();
  sql::query(database_, "UPDATE OR REPLACE proposers SET system = ? WHERE system = ?", newName, name).exec();
}

void Store::deleteUnusedSystems() {
  database_.exec(
      "DELETE FROM systems WHERE id NOT IN (SELECT system_id FROM runs UNION SELECT system_id FROM derivations)");
}

void Store::completeMigration(SQLite::Database& database, int oldFormat, const std::function<void(Store&)>& work) {
  Store store(database);
  for (const CorpusRecord& corpus : store.corpora()) {
    const Corpus loaded = store.loadCorpus(corpus);
    if (corpus.fingerprints.at("test").empty()) store.fingerprintSplits(corpus.id, loaded);
    store.followGold(corpus.id, loaded, {SplitName::Train});
  }
  for (const CorpusRecord& corpus : store.corpora()) {
    sql::query(database, R"(
      UPDATE runs SET fingerprints = json_patch(json_object('corpus', ?2), iif(best_epoch IS NULL, '{}',
        (SELECT json_group_object(name, fingerprint) FROM splits WHERE corpus_id = ?1 AND name <> 'test')))
      WHERE corpus_id = ?1 AND fingerprints = '{}')",
               corpus.id, corpus.fingerprint())
        .exec();
  }
  if (oldFormat < 5) store.completeFormat5();
  if (!work) return;
  work(store);
  // Foreign keys are off, so what hung on a deleted run is still there.
  while (database.exec("DELETE FROM runs WHERE source_id NOT IN (SELECT id FROM runs)") > 0) work(store);
  for (const char* table : {"epochs", "explanations", "model_files", "predictions"})
    database.exec(fmt::format("DELETE FROM {} WHERE run_id NOT IN (SELECT id FROM runs)", table));
  for (const char* table : {"gates", "predicted_spans"})
    database.exec(fmt::format("DELETE FROM {} WHERE prediction_id NOT IN (SELECT id FROM predictions)", table));
}

}  // namespace tagscope
