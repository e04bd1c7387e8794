// What other programs may read. Their columns are released: add to them, but never change them.

#include "base/strings.h"
#include "store/sql.h"

namespace tagscope::sql {
namespace {

/// Of the span x, whose first token is t.
constexpr const char* kPlaceAndText =
    R"(t.document, t.sentence, t.position - 1 AS start, t.position - 1 + x.stop - x.start AS "end",
    (SELECT group_concat(token, CASE WHEN c.task = 'cws' THEN '' ELSE ' ' END) FROM (
      SELECT token FROM tokens WHERE split_id = s.id AND item >= x.start AND item < x.stop ORDER BY item)) AS text)";
constexpr const char* kSameMention =
    "(g.start, g.stop, g.label, g.lead, g.trail, g.fragments) = (x.start, x.stop, x.label, x.lead, x.trail, "
    "x.fragments)";

/// Unmatched spans start a new error where no earlier one of their layer reaches them, as in `errorsBetween`.
constexpr const char* kErrorsView = R"(CREATE VIEW errors AS
  WITH spans AS (
    SELECT p.id, start, stop, label, lead, trail, fragments, 1 AS is_gold FROM predictions p JOIN gold USING (split_id)
    UNION ALL SELECT prediction_id, start, stop, label, lead, trail, fragments, 0 FROM predicted_spans),
  unmatched AS (
    SELECT id, start, stop, label, is_gold, start || ' ' || stop || ' ' || lead || ' ' || trail || ' ' || fragments AS bounds
    FROM spans GROUP BY id, start, stop, label, lead, trail, fragments HAVING count(*) = 1),
  placed AS (
    SELECT u.*, t.sentence, min(is_gold) OVER same < max(is_gold) OVER same AS has_twin
    FROM unmatched u JOIN predictions p ON p.id = u.id CROSS JOIN tokens t ON t.split_id = p.split_id AND t.item = u.start
    WINDOW same AS (PARTITION BY u.id, bounds)),
  layered AS (
    SELECT s.*, CASE WHEN s.has_twin THEN s.bounds ELSE count(o.id) END AS layer
    FROM placed s LEFT JOIN placed o ON o.id = s.id AND o.sentence = s.sentence AND o.is_gold = s.is_gold
      AND NOT o.has_twin AND o.start <= s.start AND o.stop >= s.stop AND o.stop - o.start > s.stop - s.start
    GROUP BY s.id, s.start, s.stop, s.bounds, s.label),
  marked AS (
    SELECT *, start >= coalesce(max(stop) OVER (
      PARTITION BY id, layer ORDER BY start GROUPS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0) AS opens FROM layered),
  grouped AS (SELECT *, sum(opens) OVER (PARTITION BY id, layer ORDER BY start) AS number FROM marked),
  x AS (
    SELECT id, min(start) AS start, max(stop) AS stop,
      group_concat(CASE WHEN is_gold THEN label END, ' ') AS gold,
      group_concat(CASE WHEN NOT is_gold THEN label END, ' ') AS predicted,
      CASE WHEN min(is_gold) THEN 'missed' WHEN NOT max(is_gold) THEN 'spurious'
        WHEN count(DISTINCT CASE WHEN is_gold THEN bounds END) = count(DISTINCT bounds)
          AND count(DISTINCT CASE WHEN NOT is_gold THEN bounds END) = count(DISTINCT bounds) THEN 'wrong label'
        WHEN count(DISTINCT label) = 1 THEN 'wrong boundary' ELSE 'both' END AS kind
    FROM grouped GROUP BY id, layer, number)
  SELECT c.name AS corpus, y.name AS system, r.seed, s.name AS split, {0}, x.kind, x.gold, x.predicted
  FROM x JOIN predictions p ON p.id = x.id JOIN runs r ON r.id = p.run_id JOIN corpora c ON c.id = r.corpus_id
    JOIN systems y ON y.id = r.system_id JOIN splits s ON s.id = p.split_id AND s.name = p.role
    CROSS JOIN tokens t ON t.split_id = s.id AND t.item = x.start;)";

/// Token t's tag, from the last span of `table` that starts at or before it. Plain SQL, so that any client can run it.
std::string tagExpression(std::string_view table, std::string_view owner) {
  return fmt::format(R"(coalesce((
    SELECT CASE WHEN x.stop <= t.item THEN 'O' WHEN c.task = 'pos' THEN x.label ELSE
      CASE WHEN c.task <> 'cws' THEN CASE WHEN x.start = t.item THEN 'B' ELSE 'I' END
        WHEN x.stop = x.start + 1 THEN 'S' WHEN x.start = t.item THEN 'B' WHEN x.stop = t.item + 1 THEN 'E' ELSE 'M'
      END || CASE WHEN x.label = '' THEN '' ELSE '-' || x.label END END
    FROM {} x WHERE x.{} AND x.start <= t.item ORDER BY x.start DESC LIMIT 1), 'O'))",
                     table, owner);
}

std::string tokenView(std::string_view name, std::string_view moreColumns, std::string_view moreJoins) {
  return fmt::format(R"(CREATE VIEW {} AS
  SELECT c.name AS corpus, y.name AS system, r.seed, s.name AS split, t.document, t.sentence, t.position, t.token,
    {} AS gold,
    {} AS predicted{}
  FROM runs r JOIN corpora c ON c.id = r.corpus_id JOIN systems y ON y.id = r.system_id
    JOIN predictions p ON p.run_id = r.id JOIN splits s ON s.id = p.split_id AND s.name = p.role
    CROSS JOIN tokens t ON t.split_id = s.id{};)",
                     name, tagExpression("gold", "split_id = s.id AND x.outermost"),
                     tagExpression("predicted_spans", "prediction_id = p.id AND x.outermost"), moreColumns, moreJoins);
}

}  // namespace

void dropViews(SQLite::Database& database) {
  for (const char* view : {"run_scores", "token_predictions", "token_gates", "span_predictions", "errors"})
    database.exec(fmt::format("DROP VIEW IF EXISTS {}", view));
  // Up to format 3, a table had this name.
  if (query(database, "SELECT 1 FROM sqlite_master WHERE type = 'view' AND name = 'gold_spans'").executeStep())
    database.exec("DROP VIEW gold_spans");
}

void createViews(SQLite::Database& database) {
  database.exec(R"(CREATE VIEW run_scores AS
  SELECT c.name AS corpus, y.name AS system, r.seed, r.dev, r.test
  FROM runs r JOIN corpora c ON c.id = r.corpus_id JOIN systems y ON y.id = r.system_id
  WHERE r.state = 'finished';)");
  database.exec(fmt::format(R"(CREATE VIEW span_predictions AS
  SELECT c.name AS corpus, y.name AS system, r.seed, s.name AS split, {0}, x.label, x.probability,
    EXISTS (SELECT 1 FROM gold g WHERE g.split_id = s.id AND {1}) AS correct
  FROM runs r JOIN corpora c ON c.id = r.corpus_id JOIN systems y ON y.id = r.system_id
    JOIN predictions p ON p.run_id = r.id JOIN splits s ON s.id = p.split_id AND s.name = p.role
    JOIN predicted_spans x ON x.prediction_id = p.id
    CROSS JOIN tokens t ON t.split_id = s.id AND t.item = x.start;)",
                            kPlaceAndText, kSameMention));
  database.exec(fmt::format(R"(CREATE VIEW gold_spans AS
  SELECT c.name AS corpus, s.name AS split, {}, x.label, x.stop - x.start AS length, x.consistency, x.frequency,
    x.sentence_length, x.density, x.unknown_share
  FROM corpora c JOIN splits s ON s.corpus_id = c.id JOIN gold x ON x.split_id = s.id
    CROSS JOIN tokens t ON t.split_id = s.id AND t.item = x.start;)",
                            kPlaceAndText));
  database.exec(fmt::format(kErrorsView, kPlaceAndText));
  database.exec(tokenView("token_predictions", "", ""));
  database.exec(tokenView("token_gates", ", g.lambda", " JOIN gates g ON g.prediction_id = p.id AND g.item = t.item"));
}

}  // namespace tagscope::sql
