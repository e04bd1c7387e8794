// Votes, and the copies of runs on a corrected corpus. They go with their sources by foreign key, and every write ends
// by making those that are missing, so no command can leave one stale.

#include <algorithm>

#include "analysis/recurrence.h"
#include "store/sql.h"
#include "store/store.h"

namespace tagscope {

void Store::derive(const SystemOnCorpus& derived, const SystemOnCorpus& source) {
  sql::query(database_, R"(
    INSERT OR REPLACE INTO derivations SELECT c.id, y.id, sc.id, sy.id FROM corpora c, systems y, corpora sc, systems sy
    WHERE c.name = ? AND y.name = ? AND sc.name = ? AND sy.name = ?)",
             derived.corpus, derived.system, source.corpus, source.system)
      .exec();
}

Store::Results Store::derivedResults(const RunRecord& source, const Corpus& corpus) const {
  const bool isVote = source.corpus == corpus.name;
  const auto derivedOn = [&](SplitName split) {
    Prediction prediction = loadSpans(source.id, split);
    if (isVote) return Prediction{voted(corpus.split(split).text, std::move(prediction.tagging))};
    prediction.gates = loadGates(source.id, split);
    return prediction;
  };
  const bool hasDev = source.dev && !corpus.dev.empty() && (!isVote || corpus.dev.text.hasDocumentMarks());
  return {.test = derivedOn(SplitName::Test), .dev = hasDev ? std::optional(derivedOn(SplitName::Dev)) : std::nullopt};
}

bool Store::addMissingDerivedRuns() {
  std::vector<std::pair<std::int64_t, SystemOnCorpus>> missing;
  for (auto rows = sql::query(database_, R"(
    SELECT s.id, c.name, y.name
    FROM derivations d JOIN runs s ON s.corpus_id = source_corpus_id AND s.system_id = source_system_id
      JOIN corpora c ON c.id = d.corpus_id JOIN systems y ON y.id = d.system_id
    WHERE s.state = 'finished' AND NOT EXISTS (
      SELECT 1 FROM runs WHERE corpus_id = d.corpus_id AND system_id = d.system_id AND seed = s.seed)
    ORDER BY c.id, y.id, s.seed)");
       rows.executeStep();)
    missing.push_back({rows.getColumn(0).getInt64(), {rows.getColumn(1).getString(), rows.getColumn(2).getString()}});
  if (missing.empty()) return false;

  const Records all = records();
  Corpus corpus;
  for (const auto& [id, derived] : missing) {
    if (corpus.name != derived.corpus)
      corpus = loadCorpus(*std::ranges::find(all.corpora, derived.corpus, &CorpusRecord::name));
    const RunRecord& source = *std::ranges::find(all.runs, id, &RunRecord::id);
    finishRun({.corpus = derived.corpus,
               .system = derived.system,
               .seed = source.seed,
               .note = source.corpus == derived.corpus ? "the document vote" : "the predictions",
               .dev = source.corpus == derived.corpus ? std::nullopt : source.dev,
               .origin = source.origin,
               .fingerprints = source.fingerprints,
               .source = id},
              derivedResults(source, corpus));
  }
  return true;
}

void Store::settle() {
  while (addMissingDerivedRuns()) {
  }
  database_.exec(R"(
    DELETE FROM derivations WHERE (corpus_id, system_id) NOT IN (SELECT corpus_id, system_id FROM runs WHERE source_id);
    DELETE FROM systems WHERE id NOT IN (SELECT system_id FROM runs))");
}

}  // namespace tagscope
