#include <algorithm>

#include "analysis/suspects.h"
#include "base/json.h"
#include "base/strings.h"
#include "corpus/io/fingerprints.h"
#include "store/sql.h"
#include "store/store.h"

namespace tagscope {

namespace {

/// Earlier formats told a run's origin by what it had. An imported run's identity was its id, which archives took into
/// other studies.
constexpr const char* kFindOrigins = R"(
UPDATE runs SET origin = CASE
  WHEN source_id THEN coalesce((
    SELECT iif(source_corpus_id = d.corpus_id, 'voted', 'copied') FROM derivations d
    WHERE d.corpus_id = runs.corpus_id AND d.system_id = runs.system_id), 'applied')
  WHEN state <> 'finished' OR best_epoch IS NOT NULL THEN 'trained'
  WHEN system_id IN (SELECT id FROM systems WHERE vote_over <> '') THEN 'voted'
  WHEN note LIKE 'the predictions on %' AND fingerprints ->> 'train' IS NOT NULL THEN 'trained'
  WHEN identity IS NULL OR identity LIKE 'run %' THEN 'imported'
  ELSE 'loaded' END;

UPDATE runs SET identity = lower(hex(randomblob(32))) WHERE source_id IS NULL AND (identity IS NULL OR identity LIKE 'run %');
WITH RECURSIVE lineage(id, identity) AS (
  SELECT id, identity FROM runs WHERE source_id IS NULL
  UNION ALL SELECT r.id, lineage.identity FROM runs r JOIN lineage ON r.source_id = lineage.id)
UPDATE runs SET identity = lineage.identity FROM lineage WHERE lineage.id = runs.id AND runs.identity LIKE 'run %';
)";

/// Whether the run has all that the change adds or, if that only removes, none of it.
bool agreesWith(const GoldChange& change, const Text& text, const Tagging& run) {
  const bool adds = !change.added.spans.empty();
  const Tagging& side = adds ? change.added : change.removed;
  return std::ranges::all_of(side.spans, [&](const Span& span) {
    return suggests(text, run, {span.begin, span.end, adds ? side.labels[span.label] : "O"});
  });
}

}  // namespace

void sql::toFormat5(SQLite::Database& database) {
  // `inputs` is a JSON object. A prediction's `role` is dev or test; with folds both are of the test split. An edit
  // that accepts a suspect has that one's place and label, and the names of the systems that proposed it.
  database.exec(R"(
ALTER TABLE corpora ADD COLUMN inputs TEXT NOT NULL DEFAULT '{}';
ALTER TABLE documents ADD COLUMN addition INTEGER NOT NULL DEFAULT 0;
ALTER TABLE documents ADD COLUMN standoff TEXT NOT NULL DEFAULT '';
ALTER TABLE runs RENAME COLUMN origin TO identity;
ALTER TABLE runs ADD COLUMN origin TEXT NOT NULL DEFAULT 'imported';
ALTER TABLE edits ADD COLUMN inherited INTEGER NOT NULL DEFAULT 0;
ALTER TABLE edits ADD COLUMN suspect_start INTEGER;
ALTER TABLE edits ADD COLUMN suspect_stop INTEGER;
ALTER TABLE edits ADD COLUMN suggested TEXT;
CREATE TABLE layouts (
  corpus_id INTEGER NOT NULL REFERENCES corpora ON DELETE CASCADE, split TEXT NOT NULL, file TEXT NOT NULL,
  toml TEXT NOT NULL);
CREATE TABLE proposers (
  edit_id INTEGER NOT NULL REFERENCES edits ON DELETE CASCADE, system TEXT NOT NULL,
  PRIMARY KEY (edit_id, system)) WITHOUT ROWID;
)");
  rebuildTable(database, "predictions", R"((
  id INTEGER PRIMARY KEY, run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  split_id INTEGER NOT NULL REFERENCES splits ON DELETE CASCADE, role TEXT NOT NULL,
  UNIQUE (run_id, role)))",
               "id, run_id, split_id, (SELECT name FROM splits WHERE splits.id = split_id)");
  // `outermost` marks one flat layer of whole tokens, from which the views spell tags.
  rebuildTable(database, "predicted_spans", R"((
  prediction_id INTEGER NOT NULL REFERENCES predictions ON DELETE CASCADE, start INTEGER NOT NULL,
  stop INTEGER NOT NULL, label TEXT NOT NULL, lead INTEGER NOT NULL, trail INTEGER NOT NULL, fragments TEXT NOT NULL,
  outermost INTEGER NOT NULL, probability REAL,
  PRIMARY KEY (prediction_id, start, stop, label, lead, trail, fragments)) WITHOUT ROWID)",
               "prediction_id, start, stop, label, 0, 0, '', 1, probability");
  database.exec(R"(
INSERT OR IGNORE INTO predicted_spans
  SELECT prediction_id, start, stop, label, lead, trail, fragments, 0, probability FROM partial_spans;
DROP TABLE partial_spans;
)");
  database.exec(kFindOrigins);
}

void Store::completeFormat5() {
  const Records all = records();
  for (const CorpusRecord& corpus : all.corpora) {
    std::map<std::int64_t, Corpus> revisions;
    for (RunRecord run : all.runs) {
      if (run.corpus != corpus.name || run.origin != Origin::Trained || !run.fingerprints.contains("train")) continue;
      if (corpus.folds == 0) {  // No text could change so far.
        run.fingerprints["train-text"] = corpus.inputs.at("train-text");
      } else {
        CorpusRecord then = corpus;
        then.revision = database_.execAndGet(fmt::format("SELECT train_revision FROM runs WHERE id = {}", run.id));
        if (!revisions.contains(then.revision)) revisions[then.revision] = loadCorpus(then);
        upgradeInputs(run.fingerprints, revisions[then.revision]);
      }
      sql::query(database_, "UPDATE runs SET fingerprints = ? WHERE id = ?", Json(run.fingerprints).dump(), run.id)
          .exec();
    }
  }
  database_.exec(R"(
    ALTER TABLE runs DROP COLUMN train_revision;
    WITH RECURSIVE lineage(id, fingerprints) AS (
      SELECT id, fingerprints FROM runs WHERE origin = 'trained'
      UNION ALL SELECT r.id, lineage.fingerprints FROM runs r JOIN lineage ON r.source_id = lineage.id)
    UPDATE runs SET fingerprints = json_set(lineage.fingerprints, '$.corpus', runs.fingerprints ->> 'corpus') FROM lineage
    WHERE lineage.id = runs.id AND origin IN ('copied', 'voted'))");

  const auto named = [&](const std::string& name) {
    return *std::ranges::find(all.corpora, name, &CorpusRecord::name);
  };
  std::map<std::string, std::string> originals;
  for (const Derivation& derivation : derivations()) {
    if (!derivation.isVote()) originals[derivation.derived.corpus] = derivation.source.corpus;
  }
  for (const auto& [copy, original] : originals) inheritEdits(named(copy), named(original));
  for (const CorpusRecord& corpus : all.corpora) findProposers(corpus, all.runs);
}

/// A corrected copy did not keep its edits. Here it gets one for each sentence in which it differs from its original.
void Store::inheritEdits(const CorpusRecord& copy, const CorpusRecord& original) {
  const Corpus corpus = loadCorpus(copy);
  for (const SplitName split : kSplitNames) {
    const Text& text = corpus.split(split).text;
    const auto [removed, added] = GoldChange::between(loadGold(original.id, split, 0), loadGold(copy.id, split, 0));
    for (int sentence = 0; sentence < text.sentenceCount(); ++sentence) {
      const auto here = [&](const Tagging& side) {
        const std::span<const Span> spans = spansWithin(side.spans, text.tokensOf(sentence));
        return spans.empty() ? Tagging() : Tagging{side.labels, {spans.begin(), spans.end()}};
      };
      if (const GoldChange change{here(removed), here(added)}; !change.empty())
        addEdit(copy.id, {.split = split, .change = change, .isInherited = true});
    }
  }
}

/// An edit did not say whether it accepted a suspect. To be safe, it counts as the suggestion of each system that
/// agrees.
void Store::findProposers(const CorpusRecord& corpus, const std::vector<RunRecord>& runs) {
  const std::vector<GoldEdit> edits = loadEdits(corpus.id);
  if (edits.empty()) return;
  const Text text = loadCorpus(corpus).test.text;
  SQLite::Statement insert(database_, "INSERT OR IGNORE INTO proposers VALUES (?, ?)");
  for (const RunRecord& run : runs) {
    if (run.corpus != corpus.name || !run.finished()) continue;
    const Tagging predicted = loadSpans(run.id, SplitName::Test).tagging;
    for (const GoldEdit& edit : edits) {
      if (edit.split == SplitName::Test && agreesWith(edit.change, text, predicted))
        sql::repeat(insert, edit.id, run.system);
    }
  }
}

}  // namespace tagscope
