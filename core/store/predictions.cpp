#include "base/errors.h"
#include "store/sql.h"
#include "store/store.h"

namespace tagscope {

void Store::writeSpans(std::int64_t id, const Prediction& prediction) {
  SQLite::Statement insert(database_, "INSERT OR REPLACE INTO predicted_spans VALUES (?, ?, ?, ?, ?)");
  SQLite::Statement insertPartial(database_, R"(
    INSERT INTO partial_spans (prediction_id, start, stop, label, lead, trail, fragments, probability)
    VALUES (?, ?, ?, ?, ?, ?, ?, ?))");
  sql::query(database_, "DELETE FROM partial_spans WHERE prediction_id = ?", id).exec();
  const std::vector<int> levels = levelsOf(prediction.tagging.spans);
  for (std::size_t i = 0; i < prediction.tagging.spans.size(); ++i) {
    const Span& span = prediction.tagging.spans[i];
    const std::string& label = prediction.tagging.labels[span.label];
    const std::optional<double> probability =
        prediction.probabilities.empty() ? std::nullopt : std::optional<double>(prediction.probabilities[i]);
    if (span.fitsTokens() && levels[i] == 0) {  // One flat layer, from which the views spell tags.
      sql::repeat(insert, id, span.begin, span.end, label, probability);
    } else {
      sql::insertSpan(insertPartial, id, span, prediction.tagging.labels, probability);
    }
  }
}

void Store::setProbabilities(std::int64_t run, SplitName split, const Prediction& prediction) {
  writeSpans(predictionOf(run, split), prediction);
}

void Store::addPrediction(std::int64_t run, SplitName split, const Prediction& prediction) {
  sql::query(database_, R"(
    INSERT INTO predictions (run_id, split_id)
    VALUES (?1, (SELECT s.id FROM runs r JOIN splits s USING (corpus_id) WHERE r.id = ?1 AND s.name = ?2)))",
             run, nameOf(split))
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
  auto row = sql::query(
      database_, "SELECT p.id FROM predictions p JOIN splits s ON s.id = split_id WHERE run_id = ? AND s.name = ?", run,
      nameOf(split));
  if (!row.executeStep()) throw InputError("the run has no predictions for the " + nameOf(split) + " split");
  return row.getColumn(0).getInt64();
}

Prediction Store::loadSpans(std::int64_t run, SplitName split) const {
  const std::int64_t id = predictionOf(run, split);
  Prediction prediction;
  Tagging& tagging = prediction.tagging;
  const auto addProbability = [&](const SQLite::Statement& row, int column) {
    if (!row.isColumnNull(column))
      prediction.probabilities.push_back(static_cast<float>(row.getColumn(column).getDouble()));
  };
  for (auto rows = sql::query(
           database_, "SELECT start, stop, label, probability FROM predicted_spans WHERE prediction_id = ?", id);
       rows.executeStep();) {
    tagging.spans.push_back(
        {rows.getColumn(0).getInt(), rows.getColumn(1).getInt(), tagging.labels.add(rows.getColumn(2).getText())});
    addProbability(rows, 3);
  }
  for (auto rows = sql::query(
           database_,
           "SELECT start, stop, label, lead, trail, fragments, probability FROM partial_spans WHERE prediction_id = ?",
           id);
       rows.executeStep();) {
    tagging.spans.push_back(sql::spanIn(rows, tagging.labels));
    addProbability(rows, 6);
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
