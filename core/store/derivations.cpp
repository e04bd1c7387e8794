#include "store/sql.h"
#include "store/store.h"

namespace tagscope {

std::vector<Derivation> Store::derivations() const {
  std::vector<Derivation> all;
  for (auto rows = sql::query(database_, R"(
    SELECT c.name, y.name, sc.name, sy.name FROM derivations
      JOIN corpora c ON c.id = corpus_id JOIN systems y ON y.id = system_id
      JOIN corpora sc ON sc.id = source_corpus_id JOIN systems sy ON sy.id = source_system_id
    ORDER BY c.id, y.id)");
       rows.executeStep();) {
    const auto name = [&](int column) { return rows.getColumn(column).getString(); };
    all.push_back({{name(0), name(1)}, {name(2), name(3)}});
  }
  return all;
}

void Store::putDerivation(const Derivation& derivation) {
  const auto& [derived, source] = derivation;
  sql::query(database_, R"(
    INSERT OR REPLACE INTO derivations SELECT c.id, y.id, sc.id, sy.id FROM corpora c, systems y, corpora sc, systems sy
    WHERE c.name = ? AND y.name = ? AND sc.name = ? AND sy.name = ?)",
             derived.corpus, derived.system, source.corpus, source.system)
      .exec();
}

void Store::deleteDerivation(const SystemOnCorpus& derived) {
  sql::query(database_, R"(
    DELETE FROM derivations WHERE (corpus_id, system_id) IN (
      SELECT c.id, y.id FROM corpora c, systems y WHERE c.name = ? AND y.name = ?))",
             derived.corpus, derived.system)
      .exec();
}

}  // namespace tagscope
