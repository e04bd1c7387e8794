#include "store/sql.h"

namespace tagscope::sql {

void toFormat2(SQLite::Database& database) {
  // `origin` is a checksum of the weights behind a run. The host and the process go, since nothing reads them.
  rebuildTable(database, "runs", R"((
  id INTEGER PRIMARY KEY AUTOINCREMENT, corpus_id INTEGER NOT NULL REFERENCES corpora ON DELETE CASCADE,
  system_id INTEGER NOT NULL REFERENCES systems ON DELETE CASCADE, seed INTEGER NOT NULL, version TEXT NOT NULL,
  state TEXT NOT NULL DEFAULT 'running', note TEXT NOT NULL DEFAULT '', best_epoch INTEGER, dev REAL, test REAL,
  train_tokens_per_s REAL, tag_tokens_per_s REAL, origin TEXT,
  device TEXT NOT NULL DEFAULT 'cpu', threads INTEGER NOT NULL DEFAULT 1,
  UNIQUE (corpus_id, system_id, seed)))",
               "id, corpus_id, system_id, seed, version, state, note, best_epoch, dev, test, train_tokens_per_s, "
               "tag_tokens_per_s, NULL, 'cpu', 1");
  database.exec("ALTER TABLE systems ADD COLUMN derivation TEXT NOT NULL DEFAULT ''");
  // A token's `start` and `stop` are bytes of its document's text, and `metadata` is a JSON object. `partial_spans` are
  // predicted spans with an edge inside a token. `explanations` and `decisions` are about the test split.
  database.exec(R"(
ALTER TABLE tokens ADD COLUMN start INTEGER;
ALTER TABLE tokens ADD COLUMN stop INTEGER;
ALTER TABLE predicted_spans ADD COLUMN probability REAL;
CREATE TABLE documents (
  split_id INTEGER NOT NULL REFERENCES splits ON DELETE CASCADE, document INTEGER NOT NULL, name TEXT NOT NULL,
  text TEXT NOT NULL, metadata TEXT NOT NULL,
  PRIMARY KEY (split_id, document));
CREATE TABLE token_attributes (
  split_id INTEGER NOT NULL REFERENCES splits ON DELETE CASCADE, name TEXT NOT NULL, item INTEGER NOT NULL,
  value TEXT NOT NULL,
  PRIMARY KEY (split_id, name, item)) WITHOUT ROWID;
CREATE TABLE partial_spans (
  prediction_id INTEGER NOT NULL REFERENCES predictions ON DELETE CASCADE, start INTEGER NOT NULL,
  stop INTEGER NOT NULL, label TEXT NOT NULL, lead INTEGER NOT NULL, trail INTEGER NOT NULL, probability REAL);
CREATE INDEX partial_spans_by_prediction ON partial_spans (prediction_id);
CREATE TABLE explanations (
  run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE, start INTEGER NOT NULL, stop INTEGER NOT NULL,
  label TEXT NOT NULL, result TEXT NOT NULL,
  PRIMARY KEY (run_id, start, stop, label));
CREATE TABLE decisions (
  corpus_id INTEGER NOT NULL REFERENCES corpora ON DELETE CASCADE, start INTEGER NOT NULL, stop INTEGER NOT NULL,
  suggested TEXT NOT NULL, accepted INTEGER NOT NULL,
  PRIMARY KEY (corpus_id, start, stop, suggested)) WITHOUT ROWID;
)");
  for (auto runs = query(database, "SELECT DISTINCT run_id FROM model_files"); runs.executeStep();)
    query(database, "UPDATE runs SET origin = ? WHERE id = ?",
          checksumOfWeights(database, runs.getColumn(0).getInt64()), runs.getColumn(0).getInt64())
        .exec();
}

}  // namespace tagscope::sql
