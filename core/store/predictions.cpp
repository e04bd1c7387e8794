#include "base/errors.h"
#include "base/json.h"
#include "store/sql.h"
#include "store/store.h"

namespace tagscope {

void Store::writeSpans(std::int64_t id, const Prediction& prediction) {
  SQLite::Statement insert(database_, "INSERT OR REPLACE INTO predicted_spans VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)");
  const std::vector<int> levels = levelsOf(prediction.tagging.spans);
  for (std::size_t i = 0; i < prediction.tagging.spans.size(); ++i) {
    const Span& span = prediction.tagging.spans[i];
    sql::insertSpan(
        insert, id, span, prediction.tagging.labels, span.fitsTokens() && levels[i] == 0 ? 1 : 0,
        prediction.probabilities.empty() ? std::nullopt : std::optional<double>(prediction.probabilities[i]));
  }
}

void Store::setProbabilities(std::int64_t run, SplitName split, const Prediction& prediction) {
  writeSpans(predictionOf(run, split), prediction);
}

void Store::addPrediction(std::int64_t run, SplitName split, const Prediction& prediction) {
  sql::query(database_, R"(
        INSERT INTO predictions (run_id, role, seconds, cost, flaws, split_id) VALUES (?1, ?2, ?3, ?4, ?5, (
      SELECT s.id FROM runs r JOIN splits s USING (corpus_id) WHERE r.id = ?1 AND s.name IN (?2, 'test')
      ORDER BY s.name = ?2 DESC)))",
             run, nameOf(split), prediction.effort.seconds, prediction.effort.cost,
             Json(prediction.effort.flaws.byName()).dump())
      .exec();
  const std::int64_t id = database_.getLastInsertRowid();
  writeSpans(id, prediction);

  SQLite::Statement insertGate(database_, "INSERT INTO gates VALUES (?, ?, ?, ?, ?, ?, ?)");
  const Vocabulary& tags = prediction.gates.tags;
  int item = 0;
  for (const Gate& gate : prediction.gates.tokens) {
    sql::repeat(insertGate, id, item++, gate.lambda, tags[gate.wordTag], gate.wordProbability, tags[gate.historyTag],
                gate.historyProbability);
  }
}

std::int64_t Store::predictionOf(std::int64_t run, SplitName split) const {
  auto row = sql::query(database_, "SELECT id FROM predictions WHERE run_id = ? AND role = ?", run, nameOf(split));
  if (!row.executeStep()) throw InputError("the run has no predictions for the " + nameOf(split) + " split");
  return row.getColumn(0).getInt64();
}

Effort Store::effortOf(std::int64_t prediction) const {
  auto row = sql::query(database_, "SELECT seconds, cost, flaws FROM predictions WHERE id = ?", prediction);
  row.executeStep();
  return sql::effortIn(row);
}

Effort sql::effortIn(SQLite::Statement& row) {
  return {unlessNull<double>(row.getColumn(0)), unlessNull<double>(row.getColumn(1)),
          Flaws::fromNames(parseJson(row.getColumn(2).getString()))};
}

Prediction Store::loadSpans(std::int64_t run, SplitName split) const {
  const std::int64_t id = predictionOf(run, split);
  Prediction prediction{.effort = effortOf(id)};
  Tagging& tagging = prediction.tagging;
  // Each column costs time, and few spans have gaps or an edge inside a token.
  for (auto rows = sql::query(database_, R"(
    SELECT start, stop, label, lead, trail, fragments, probability, outermost FROM predicted_spans WHERE prediction_id = ?)",
                              id);
       rows.executeStep();) {
    tagging.spans.push_back(rows.getColumn(7).getInt() == 0
                                ? sql::spanIn(rows, tagging.labels)
                                : Span{rows.getColumn(0).getInt(), rows.getColumn(1).getInt(),
                                       tagging.labels.add(rows.getColumn(2).getText())});
    if (!rows.isColumnNull(6)) prediction.probabilities.push_back(static_cast<float>(rows.getColumn(6).getDouble()));
  }
  prediction.sortSpans();
  return prediction;
}

Gates Store::loadGates(std::int64_t run, SplitName split) const {
  auto rows = sql::query(database_, R"(
    SELECT lambda, word_tag, word_probability, history_tag, history_probability FROM gates
    WHERE prediction_id = ? ORDER BY item)",
                         predictionOf(run, split));
  Gates gates;
  const auto number = [&](int column) { return static_cast<float>(rows.getColumn(column).getDouble()); };
  const auto tag = [&](int column) { return gates.tags.add(rows.getColumn(column).getText()); };
  while (rows.executeStep()) gates.tokens.push_back({number(0), tag(1), number(2), tag(3), number(4)});
  return gates;
}

}  // namespace tagscope
