#include "store/sql.h"

namespace tagscope::sql {

void toFormat4(SQLite::Database& database) {
  // `mentions` is the gold as it was read, and never changes. `edits` and `edited_mentions` are the log over it, and
  // `gold` is the result, with what the views need. `outermost` marks the layer that tags spell.
  // Earlier formats kept one layer of a nested corpus, and said which in its notes.
  database.exec(R"(
CREATE TABLE mentions (
  split_id INTEGER NOT NULL REFERENCES splits ON DELETE CASCADE, start INTEGER NOT NULL, stop INTEGER NOT NULL,
  label TEXT NOT NULL, lead INTEGER NOT NULL, trail INTEGER NOT NULL, fragments TEXT NOT NULL,
  PRIMARY KEY (split_id, start, stop, label, lead, trail, fragments)) WITHOUT ROWID;
INSERT INTO mentions SELECT split_id, start, stop, label, 0, 0, '' FROM gold_spans;
DROP TABLE gold_spans;
CREATE TABLE edits (id INTEGER PRIMARY KEY AUTOINCREMENT, split_id INTEGER NOT NULL REFERENCES splits ON DELETE CASCADE);
CREATE TABLE edited_mentions (
  edit_id INTEGER NOT NULL REFERENCES edits ON DELETE CASCADE, start INTEGER NOT NULL, stop INTEGER NOT NULL,
  label TEXT NOT NULL, lead INTEGER NOT NULL, trail INTEGER NOT NULL, fragments TEXT NOT NULL, added INTEGER NOT NULL);
CREATE INDEX edited_mentions_by_edit ON edited_mentions (edit_id);
CREATE TABLE gold (
  split_id INTEGER NOT NULL REFERENCES splits ON DELETE CASCADE, start INTEGER NOT NULL, stop INTEGER NOT NULL,
  label TEXT NOT NULL, lead INTEGER NOT NULL, trail INTEGER NOT NULL, fragments TEXT NOT NULL, outermost INTEGER NOT NULL,
  consistency REAL, frequency REAL, sentence_length INTEGER NOT NULL, density REAL NOT NULL, unknown_share REAL,
  PRIMARY KEY (split_id, start, stop, label, lead, trail, fragments)) WITHOUT ROWID;
ALTER TABLE partial_spans ADD COLUMN fragments TEXT NOT NULL DEFAULT '';
ALTER TABLE splits ADD COLUMN flat_spans INTEGER NOT NULL DEFAULT 0;
ALTER TABLE splits ADD COLUMN corrected_spans INTEGER;
ALTER TABLE splits ADD COLUMN corrected_flat_spans INTEGER;
UPDATE splits SET flat_spans = spans;
ALTER TABLE corpora ADD COLUMN layer TEXT NOT NULL DEFAULT 'all';
UPDATE corpora SET layer = 'outer' WHERE notes LIKE '%overlapped a longer one%' OR notes LIKE '%each fragment became a span%';
UPDATE corpora SET layer = 'inner' WHERE notes LIKE '%overlapped a shorter one%';
ALTER TABLE runs ADD COLUMN original_dev REAL;
ALTER TABLE runs ADD COLUMN original_test REAL;
ALTER TABLE runs ADD COLUMN train_revision INTEGER NOT NULL DEFAULT 0;
UPDATE runs SET original_dev = dev, original_test = test;
)");
}

}  // namespace tagscope::sql
