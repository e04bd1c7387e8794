// What has been found out about a test split: explanations of spans, and decisions on suspect labels.

#include "base/json.h"
#include "store/sql.h"
#include "store/store.h"

namespace tagscope {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SentenceEffect, sentence, without, only)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Explanation, sentence, withContext, alone, foundAlone, others)

namespace {

Explanation explanationIn(SQLite::Statement& row) {
  auto explanation = parseJson(row.getColumn("result").getString()).get<Explanation>();
  explanation.tokens = {row.getColumn("start").getInt(), row.getColumn("stop").getInt()};
  explanation.label = row.getColumn("label").getString();
  return explanation;
}

}  // namespace

std::optional<Explanation> Store::loadExplanation(std::int64_t run, Range tokens, const std::string& label) const {
  auto row =
      sql::query(database_, "SELECT * FROM explanations WHERE run_id = ? AND start = ? AND stop = ? AND label = ?", run,
                 tokens.begin, tokens.end, label);
  return row.executeStep() ? std::optional(explanationIn(row)) : std::nullopt;
}

std::vector<Explanation> Store::loadExplanations(std::int64_t run) const {
  std::vector<Explanation> all;
  for (auto rows =
           sql::query(database_, "SELECT * FROM explanations WHERE run_id = ? ORDER BY start, stop, label", run);
       rows.executeStep();)
    all.push_back(explanationIn(rows));
  return all;
}

void Store::putExplanation(std::int64_t run, const Explanation& explanation) {
  // The run may have been deleted meanwhile.
  sql::query(database_, "INSERT OR REPLACE INTO explanations SELECT id, ?2, ?3, ?4, ?5 FROM runs WHERE id = ?1", run,
             explanation.tokens.begin, explanation.tokens.end, explanation.label, nlohmann::json(explanation).dump())
      .exec();
}

Decisions Store::loadDecisions(std::int64_t corpus) const {
  Decisions decisions;
  for (auto rows =
           sql::query(database_, "SELECT start, stop, suggested, accepted FROM decisions WHERE corpus_id = ?", corpus);
       rows.executeStep();) {
    decisions[{rows.getColumn(0).getInt(), rows.getColumn(1).getInt(), rows.getColumn(2).getString()}] =
        rows.getColumn(3).getInt() != 0 ? Decision::Accepted : Decision::Rejected;
  }
  return decisions;
}

void Store::putDecision(std::int64_t corpus, const Correction& correction, Decision decision) {
  sql::query(database_, "DELETE FROM decisions WHERE corpus_id = ? AND start = ? AND stop = ? AND suggested = ?",
             corpus, correction.begin, correction.end, correction.label)
      .exec();
  if (decision == Decision::Open) return;
  sql::query(database_, "INSERT INTO decisions VALUES (?, ?, ?, ?, ?)", corpus, correction.begin, correction.end,
             correction.label, decision == Decision::Accepted ? 1 : 0)
      .exec();
}

}  // namespace tagscope
