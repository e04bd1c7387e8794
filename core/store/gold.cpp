// The gold as it was read, the log of edits over it, and what follows from them.

#include <algorithm>

#include "analysis/attributes.h"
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
      WHERE split_id = ?1 AND id <= ?2 GROUP BY start, stop, label, lead, trail, fragments)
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
  for (auto rows = sql::query(database_, R"(
    SELECT start, stop, label, lead, trail, fragments, added, e.id, s.name
    FROM splits s JOIN edits e ON split_id = s.id JOIN edited_mentions m ON edit_id = e.id
    WHERE corpus_id = ? ORDER BY e.id, start, stop, m.rowid)",
                              corpus);
       rows.executeStep();) {
    if (edits.empty() || edits.back().id != rows.getColumn(7).getInt64())
      edits.push_back({.id = rows.getColumn(7).getInt64(), .split = parseSplitName(rows.getColumn(8).getString())});
    Tagging& side = rows.getColumn(6).getInt() != 0 ? edits.back().change.added : edits.back().change.removed;
    side.spans.push_back(sql::spanIn(rows, side.labels));
  }
  return edits;
}

void Store::describeEdits(CorpusRecord& record, Gold gold) const {
  for (auto rows = sql::query(database_, R"(
    SELECT s.name, count(*), max(e.id), corrected_spans, corrected_flat_spans FROM splits s JOIN edits e ON split_id = s.id
    WHERE corpus_id = ? GROUP BY s.id)",
                              record.id);
       rows.executeStep();) {
    record.edits += rows.getColumn(1).getInt();
    if (gold == Gold::Original) continue;
    const SplitName split = parseSplitName(rows.getColumn(0).getString());
    record.revision = std::max(record.revision, rows.getColumn(2).getInt64());
    if (split == (record.folds > 0 ? SplitName::Test : SplitName::Train))
      record.trainRevision = rows.getColumn(2).getInt64();
    record.sizes[static_cast<std::size_t>(split)].spans = rows.getColumn(3).getInt();
    record.sizes[static_cast<std::size_t>(split)].flatSpans = rows.getColumn(4).getInt();
  }
  if (record.revision == 0) return;
  for (auto rows = sql::query(database_, R"(
    SELECT DISTINCT label FROM splits s JOIN edits e ON split_id = s.id JOIN edited_mentions ON edit_id = e.id
    WHERE corpus_id = ? AND label <> '')",
                              record.id);
       rows.executeStep();) {
    if (std::ranges::count(record.labels, rows.getColumn(0).getString()) == 0)
      record.labels.push_back(rows.getColumn(0).getString());
  }
  std::ranges::sort(record.labels);
}

void Store::addEdit(std::int64_t corpus, const GoldEdit& edit, const std::shared_ptr<const Corpus>& after) {
  sql::query(database_, "INSERT INTO edits (split_id) VALUES (?)", splitId(corpus, edit.split)).exec();
  const std::int64_t id = database_.getLastInsertRowid();
  SQLite::Statement insert(database_, "INSERT INTO edited_mentions VALUES (?, ?, ?, ?, ?, ?, ?, ?)");
  for (const Tagging* side : {&edit.change.removed, &edit.change.added}) {
    for (const Span& span : side->spans)
      sql::insertSpan(insert, id, span, side->labels, side == &edit.change.added ? 1 : 0);
  }
  followEdit(corpus, edit.split, after);
}

void Store::removeEdit(std::int64_t corpus, const GoldEdit& edit, const std::shared_ptr<const Corpus>& after) {
  sql::query(database_, "DELETE FROM edits WHERE id = ?", edit.id).exec();
  followEdit(corpus, edit.split, after);
}

void Store::followEdit(std::int64_t corpus, SplitName split, const std::shared_ptr<const Corpus>& after) {
  // The attributes of all splits depend on train.
  for (const SplitName each : kSplitNames) {
    if (each == split || split == SplitName::Train) writeGold(corpus, each, after);
  }
  if (split == SplitName::Train) return;
  SQLite::Statement update(database_, split == SplitName::Dev ? "UPDATE runs SET dev = ? WHERE id = ?"
                                                              : "UPDATE runs SET test = ? WHERE id = ?");
  for (auto runs = sql::query(database_, "SELECT run_id FROM predictions WHERE split_id = ?", splitId(corpus, split));
       runs.executeStep();) {
    const std::int64_t run = runs.getColumn(0).getInt64();
    sql::repeat(update, score(after->split(split).gold, loadSpans(run, split).tagging).overall.f1(), run);
  }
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
