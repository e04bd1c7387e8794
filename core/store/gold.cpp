// The gold as it was read, the log of edits over it, and what follows from them.

#include <algorithm>

#include "analysis/attributes.h"
#include "base/json.h"
#include "corpus/io/fingerprints.h"
#include "store/sql.h"
#include "store/store.h"

namespace tagscope {

Span sql::spanIn(const SQLite::Statement& row, Vocabulary& labels) {
  return {row.getColumn(0).getInt(),
          row.getColumn(1).getInt(),
          labels.add(row.getColumn(2).getText()),
          static_cast<std::int16_t>(row.getColumn(3).getInt()),
          static_cast<std::int16_t>(row.getColumn(4).getInt()),
          Fragments::parse(row.getColumn(5).getText())};
}

std::int64_t Store::splitId(std::int64_t corpus, SplitName split) const {
  auto row = sql::query(database_, "SELECT id FROM splits WHERE corpus_id = ? AND name = ?", corpus, nameOf(split));
  return row.executeStep() ? row.getColumn(0).getInt64() : 0;
}

Tagging Store::loadGold(std::int64_t corpus, SplitName split, std::int64_t revision) const {
  // A mention stands unless the last edit that names it removed it.
  auto rows = sql::query(database_, R"(
    WITH edited AS MATERIALIZED (
      SELECT start, stop, label, lead, trail, fragments, added, max(edit_id) FROM edits JOIN edited_mentions ON edit_id = id
      WHERE split_id = ?1 AND id <= ?2 AND NOT inherited GROUP BY start, stop, label, lead, trail, fragments)
    SELECT start, stop, label, lead, trail, fragments, added FROM edited
    UNION ALL SELECT start, stop, label, lead, trail, fragments, NULL FROM mentions WHERE split_id = ?1)",
                         splitId(corpus, split), revision);
  Tagging original;
  GoldChange change;
  while (rows.executeStep()) {
    Tagging& side = rows.isColumnNull(6) ? original : rows.getColumn(6).getInt() != 0 ? change.added : change.removed;
    side.spans.push_back(sql::spanIn(rows, side.labels));
  }
  if (!std::ranges::is_sorted(original.spans)) std::ranges::sort(original.spans);
  return change.empty() ? original : change.appliedTo(original);
}

std::vector<GoldEdit> Store::loadEdits(std::int64_t corpus) const {
  std::vector<GoldEdit> edits;
  SQLite::Statement mentions(database_, R"(
    SELECT start, stop, label, lead, trail, fragments, added FROM edited_mentions WHERE edit_id = ?
    ORDER BY start, stop, rowid)");
  SQLite::Statement proposers(database_, "SELECT system FROM proposers WHERE edit_id = ? ORDER BY system");
  for (auto rows = sql::query(database_, R"(
    SELECT e.id, s.name, inherited, suspect_start, suspect_stop, suggested FROM splits s JOIN edits e ON split_id = s.id
    WHERE corpus_id = ? ORDER BY inherited DESC, e.id)",
                              corpus);
       rows.executeStep();) {
    GoldEdit& edit = edits.emplace_back(rows.getColumn(0).getInt64(), parseSplitName(rows.getColumn(1).getString()));
    edit.isInherited = rows.getColumn(2).getInt() != 0;
    if (!rows.isColumnNull(3))
      edit.suggestion = {rows.getColumn(3).getInt(), rows.getColumn(4).getInt(), rows.getColumn(5).getString()};
    for (sql::bind(mentions, edit.id); mentions.executeStep();) {
      Tagging& side = mentions.getColumn(6).getInt() != 0 ? edit.change.added : edit.change.removed;
      side.spans.push_back(sql::spanIn(mentions, side.labels));
    }
    for (sql::bind(proposers, edit.id); proposers.executeStep();)
      edit.proposers.push_back(proposers.getColumn(0).getString());
  }
  return edits;
}

void Store::describeEdits(CorpusRecord& record, Gold gold) const {
  for (auto rows = sql::query(database_, R"(
    SELECT s.name, count(*), max(e.id), corrected_spans, corrected_flat_spans, inherited,
      sum(e.id IN (SELECT edit_id FROM proposers))
    FROM splits s JOIN edits e ON split_id = s.id WHERE corpus_id = ? GROUP BY s.id, inherited)",
                              record.id);
       rows.executeStep();) {
    const bool isInherited = rows.getColumn(5).getInt() != 0;
    (isInherited ? record.inheritedEdits : record.edits) += rows.getColumn(1).getInt();
    if (isInherited || gold == Gold::Corrected) record.suggestions += rows.getColumn(6).getInt();
    if (isInherited || gold == Gold::Original) continue;
    const SplitName split = parseSplitName(rows.getColumn(0).getString());
    record.revision = std::max(record.revision, rows.getColumn(2).getInt64());
    record.sizes[static_cast<std::size_t>(split)].spans = rows.getColumn(3).getInt();
    record.sizes[static_cast<std::size_t>(split)].flatSpans = rows.getColumn(4).getInt();
  }
  if (record.revision == 0) return;
  for (auto rows = sql::query(database_, R"(
    SELECT DISTINCT label FROM splits s JOIN edits e ON split_id = s.id JOIN edited_mentions ON edit_id = e.id
    WHERE corpus_id = ? AND label <> '' AND NOT inherited)",
                              record.id);
       rows.executeStep();) {
    if (std::ranges::count(record.labels, rows.getColumn(0).getString()) == 0)
      record.labels.push_back(rows.getColumn(0).getString());
  }
  std::ranges::sort(record.labels);
}

std::int64_t Store::addEdit(std::int64_t corpus, const GoldEdit& edit) {
  auto insertEdit = sql::query(database_, "INSERT INTO edits VALUES (NULL, ?, ?, ?, ?, ?)", splitId(corpus, edit.split),
                               edit.isInherited ? 1 : 0);
  if (edit.suggestion) {
    insertEdit.bind(3, edit.suggestion->begin);
    insertEdit.bind(4, edit.suggestion->end);
    insertEdit.bind(5, edit.suggestion->label);
  }
  insertEdit.exec();
  const std::int64_t id = database_.getLastInsertRowid();
  SQLite::Statement insert(database_, "INSERT INTO edited_mentions VALUES (?, ?, ?, ?, ?, ?, ?, ?)");
  for (const Tagging* side : {&edit.change.removed, &edit.change.added}) {
    for (const Span& span : side->spans)
      sql::insertSpan(insert, id, span, side->labels, side == &edit.change.added ? 1 : 0);
  }
  for (const std::string& system : edit.proposers)
    sql::query(database_, "INSERT INTO proposers VALUES (?, ?)", id, system).exec();
  return id;
}

void Store::removeEdit(std::int64_t edit) { sql::query(database_, "DELETE FROM edits WHERE id = ?", edit).exec(); }

void Store::followGold(std::int64_t corpus, const Corpus& text, const std::set<SplitName>& changed) {
  if (changed.empty()) return;
  // As training will load it, since the order of its labels can show in a fingerprint.
  const auto now = std::make_shared<Corpus>(text);
  for (const SplitName split : kSplitNames) now->split(split).gold = loadGold(corpus, split, kLatest);
  if (now->hasFolds() || changed != std::set{SplitName::Test})
    sql::query(database_, "UPDATE corpora SET inputs = ? WHERE id = ?", Json(trainingInputsOf(*now)).dump(), corpus)
        .exec();
  for (const SplitName split : kSplitNames) {
    // The attributes of all splits depend on train.
    if (changed.contains(split) || changed.contains(SplitName::Train)) writeGold(corpus, split, now);
    if (changed.contains(split) && split != SplitName::Train) scoreAgain(corpus, split, *now);
  }
}

void Store::scoreAgain(std::int64_t corpus, SplitName split, const Corpus& now) {
  SQLite::Statement updateDev(database_, "UPDATE runs SET dev = ? WHERE id = ?"),
      updateTest(database_, "UPDATE runs SET test = ? WHERE id = ?");
  for (auto rows =
           sql::query(database_, "SELECT run_id, role FROM predictions WHERE split_id = ?", splitId(corpus, split));
       rows.executeStep();) {
    const std::int64_t run = rows.getColumn(0).getInt64();
    const SplitName role = parseSplitName(rows.getColumn(1).getString());
    sql::repeat(role == SplitName::Dev ? updateDev : updateTest,
                score(now.split(split).gold, loadSpans(run, role).tagging).overall.f1(), run);
  }
  // A dev score without its predictions holds only for the gold that it was worked out on.
  sql::query(database_, R"(
    UPDATE runs SET dev = iif(fingerprints ->> 'dev' = (SELECT inputs ->> 'dev' FROM corpora WHERE id = ?1), original_dev, NULL)
    WHERE corpus_id = ?1 AND id NOT IN (SELECT run_id FROM predictions WHERE role = 'dev'))",
             corpus)
      .exec();
}

void Store::writeGold(std::int64_t corpus, SplitName split, const std::shared_ptr<const Corpus>& now) {
  if (now->split(split).empty()) return;
  const std::int64_t id = splitId(corpus, split);
  const Profile profile(now, split);
  const Spans& spans = profile.gold();
  sql::query(database_, "UPDATE splits SET corrected_spans = ?, corrected_flat_spans = ? WHERE id = ?",
             static_cast<int>(spans.size()), mostFlatSpans(spans), id)
      .exec();
  sql::query(database_, "DELETE FROM gold WHERE split_id = ?", id).exec();

  const Task task = now->task;
  const Attribute &consistency = attributeNamed(task, task == Task::Pos   ? "tCon"
                                                      : task == Task::Cws ? "wCon"
                                                                          : "eCon"),
                  &frequency = attributeNamed(task, task == Task::Pos   ? "tFre"
                                                    : task == Task::Cws ? "wFre"
                                                                        : "eFre");
  const auto ifTrained = [&](double value) { return profile.hasTraining() ? std::optional(value) : std::nullopt; };
  const std::vector<int> levels = levelsOf(spans);
  SQLite::Statement insert(database_, "INSERT INTO gold VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
  for (std::size_t i = 0; i < spans.size(); ++i) {
    const SentenceFacts& facts = profile.factsAt(spans[i].begin);
    sql::insertSpan(insert, id, spans[i], profile.labels(), levels[i] == 0 ? 1 : 0,
                    ifTrained(consistency.value(profile, spans[i])), ifTrained(frequency.value(profile, spans[i])),
                    facts.length, facts.density, ifTrained(facts.unknownShare));
  }
}

}  // namespace tagscope
