// The study file's format. docs/the-study-file.md describes it for users.

#include "base/errors.h"
#include "base/strings.h"
#include "store/migrations.h"
#include "store/sql.h"

namespace tagscope::sql {
namespace {

constexpr int kApplicationId = 0x54616753;  // "TagS"

// Format 1, which never changes: later formats are reached by migrations.
// `item`, `start` and `stop` count the tokens of a whole split from 0; `stop` is exclusive.
constexpr const char* kTables = R"(
CREATE TABLE corpora (
  id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE, task TEXT NOT NULL, description TEXT NOT NULL,
  labels TEXT NOT NULL, notes TEXT NOT NULL);
CREATE TABLE splits (
  id INTEGER PRIMARY KEY, corpus_id INTEGER NOT NULL REFERENCES corpora ON DELETE CASCADE, name TEXT NOT NULL,
  documents INTEGER NOT NULL, sentences INTEGER NOT NULL, tokens INTEGER NOT NULL, spans INTEGER NOT NULL,
  UNIQUE (corpus_id, name));
CREATE TABLE tokens (
  split_id INTEGER NOT NULL REFERENCES splits ON DELETE CASCADE, item INTEGER NOT NULL, document INTEGER NOT NULL,
  sentence INTEGER NOT NULL, position INTEGER NOT NULL, token TEXT NOT NULL,
  PRIMARY KEY (split_id, item)) WITHOUT ROWID;
CREATE TABLE gold_spans (
  split_id INTEGER NOT NULL REFERENCES splits ON DELETE CASCADE, start INTEGER NOT NULL, stop INTEGER NOT NULL,
  label TEXT NOT NULL,
  PRIMARY KEY (split_id, start)) WITHOUT ROWID;
CREATE TABLE systems (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE, settings TEXT);
CREATE TABLE runs (
  id INTEGER PRIMARY KEY AUTOINCREMENT, corpus_id INTEGER NOT NULL REFERENCES corpora ON DELETE CASCADE,
  system_id INTEGER NOT NULL REFERENCES systems ON DELETE CASCADE, seed INTEGER NOT NULL,
  version TEXT NOT NULL, host TEXT NOT NULL, process INTEGER NOT NULL,
  state TEXT NOT NULL DEFAULT 'running', note TEXT NOT NULL DEFAULT '', best_epoch INTEGER, dev REAL, test REAL,
  train_tokens_per_s REAL, tag_tokens_per_s REAL,
  UNIQUE (corpus_id, system_id, seed));
CREATE TABLE epochs (
  run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE, epoch INTEGER NOT NULL, loss REAL NOT NULL,
  dev REAL NOT NULL, seconds REAL NOT NULL,
  PRIMARY KEY (run_id, epoch)) WITHOUT ROWID;
CREATE TABLE predictions (
  id INTEGER PRIMARY KEY, run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  split_id INTEGER NOT NULL REFERENCES splits ON DELETE CASCADE,
  UNIQUE (run_id, split_id));
CREATE TABLE predicted_spans (
  prediction_id INTEGER NOT NULL REFERENCES predictions ON DELETE CASCADE, start INTEGER NOT NULL,
  stop INTEGER NOT NULL, label TEXT NOT NULL,
  PRIMARY KEY (prediction_id, start)) WITHOUT ROWID;
CREATE TABLE gates (
  prediction_id INTEGER NOT NULL REFERENCES predictions ON DELETE CASCADE, item INTEGER NOT NULL,
  lambda REAL NOT NULL, word_tag TEXT NOT NULL, word_probability REAL NOT NULL, history_tag TEXT NOT NULL,
  history_probability REAL NOT NULL,
  PRIMARY KEY (prediction_id, item)) WITHOUT ROWID;
CREATE TABLE model_files (
  run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE, name TEXT NOT NULL, part INTEGER NOT NULL,
  bytes BLOB NOT NULL,
  PRIMARY KEY (run_id, name, part));

)";

}  // namespace

int formatOf(SQLite::Database& database) {
  const int format = database.execAndGet("PRAGMA user_version").getInt();
  if (database.execAndGet("PRAGMA application_id").getInt() != kApplicationId || format < 1)
    throw InputError({database.getFilename()}, "is not a Tagscope study");
  return format;
}

void prepareSchema(SQLite::Database& database, bool mayCreate) {
  const auto isZero = [&](const char* text) { return database.execAndGet(text).getInt() == 0; };
  if (mayCreate && isZero("PRAGMA application_id") && isZero("PRAGMA user_version") &&
      isZero("SELECT count(*) FROM sqlite_master")) {
    database.exec(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = 1;", kApplicationId));
    database.exec(kTables);

    applyMigrations(database, migrations());
  } else if (const auto newest = std::ssize(migrations()) + 1; formatOf(database) > newest) {
    throw InputError({database.getFilename()},
                     fmt::format("was written by a newer version of Tagscope (format {}; this version reads up to {})",
                                 formatOf(database), newest));
  }
}

}  // namespace tagscope::sql
