#include "store/sql.h"

namespace tagscope::sql {
namespace {

/// Earlier formats said where a run came from only in its note. Its origin shows which run that was, whatever has been
/// renamed since. A vote whose source has been replaced goes, and is then made again.
constexpr const char* kFindSources = R"(
CREATE TEMP VIEW old AS
  SELECT r.*, coalesce(origin, 'run ' || r.id) AS weights, y.name, y.vote_over
  FROM runs r JOIN systems y ON y.id = system_id WHERE state = 'finished';

INSERT OR IGNORE INTO derivations
  SELECT v.corpus_id, v.system_id, s.corpus_id, s.system_id
  FROM old v JOIN old s ON s.corpus_id = v.corpus_id AND s.system_id <> v.system_id
  WHERE v.vote_over <> '' AND (s.name = v.vote_over OR (s.weights = v.weights AND s.id < v.id))
  ORDER BY s.weights = v.weights DESC, s.name = v.vote_over DESC, s.id;
INSERT OR IGNORE INTO derivations
  SELECT c.corpus_id, c.system_id, s.corpus_id, s.system_id
  FROM old c JOIN old s ON s.system_id = c.system_id AND s.weights = c.weights AND s.corpus_id < c.corpus_id
    JOIN corpora k ON k.id = s.corpus_id
  WHERE c.vote_over = '' AND c.note LIKE 'the predictions on %'
  ORDER BY c.note = 'the predictions on ' || k.name DESC, s.id;
UPDATE systems SET vote_over = coalesce((
  SELECT y.name FROM derivations d JOIN systems y ON y.id = source_system_id
  WHERE d.system_id = systems.id AND y.id <> systems.id), vote_over);

UPDATE runs SET source_id = (
  SELECT s.id FROM derivations d JOIN old s ON s.corpus_id = source_corpus_id AND s.system_id = source_system_id
  WHERE d.corpus_id = runs.corpus_id AND d.system_id = runs.system_id AND s.seed = runs.seed AND s.weights = runs.origin);
UPDATE runs SET note = iif(system_id IN (SELECT id FROM systems WHERE vote_over <> ''), 'the document vote', 'the predictions')
  WHERE source_id IS NOT NULL;
UPDATE runs SET source_id = (
  SELECT min(s.id) FROM runs s WHERE s.origin = runs.origin AND s.id < runs.id AND s.id IN (SELECT run_id FROM model_files))
  WHERE note LIKE 'the model of %';
UPDATE runs SET note = 'the model' WHERE note LIKE 'the model of %' AND source_id IS NOT NULL;

DELETE FROM runs WHERE source_id IS NULL
  AND (corpus_id, system_id) IN (SELECT corpus_id, system_id FROM derivations WHERE source_corpus_id = corpus_id);
DELETE FROM predictions WHERE run_id NOT IN (SELECT id FROM runs);
DELETE FROM predicted_spans WHERE prediction_id NOT IN (SELECT id FROM predictions);
DELETE FROM partial_spans WHERE prediction_id NOT IN (SELECT id FROM predictions);
DELETE FROM explanations WHERE run_id NOT IN (SELECT id FROM runs);
DROP VIEW old;
)";

}  // namespace

void toFormat3(SQLite::Database& database) {
  // A row of `derivations` says that each finished run of the source has a counterpart: its vote if the corpus is the
  // same, and else its copy on a corrected corpus. `fingerprints` is a JSON object.
  database.exec(R"(
ALTER TABLE splits ADD COLUMN fingerprint TEXT NOT NULL DEFAULT '';
ALTER TABLE documents ADD COLUMN fold INTEGER NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN fingerprints TEXT NOT NULL DEFAULT '{}';
ALTER TABLE runs ADD COLUMN source_id INTEGER REFERENCES runs ON DELETE CASCADE;
CREATE INDEX runs_by_source ON runs (source_id);
ALTER TABLE systems RENAME COLUMN derivation TO vote_over;
UPDATE systems SET vote_over = substr(vote_over, length('the document vote over ') + 1);
CREATE TABLE derivations (
  corpus_id INTEGER NOT NULL REFERENCES corpora ON DELETE CASCADE,
  system_id INTEGER NOT NULL REFERENCES systems ON DELETE CASCADE,
  source_corpus_id INTEGER NOT NULL REFERENCES corpora ON DELETE CASCADE,
  source_system_id INTEGER NOT NULL REFERENCES systems ON DELETE CASCADE,
  PRIMARY KEY (corpus_id, system_id)) WITHOUT ROWID;
)");
  database.exec(kFindSources);
}

}  // namespace tagscope::sql
