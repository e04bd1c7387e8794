#include <nlohmann/json.hpp>

#include "store/sql.h"
#include "store/store.h"

namespace tagscope {
namespace {

std::string toJsonList(const std::vector<std::string>& strings) {
  // Notes hold file names, which need not be UTF-8.
  return nlohmann::json(strings).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::vector<std::string> fromJsonList(const SQLite::Column& column) {
  return nlohmann::json::parse(column.getString());
}

void writeTokens(const SQLite::Database& database, std::int64_t split, const Text& text) {
  SQLite::Statement insert(database, "INSERT INTO tokens VALUES (?, ?, ?, ?, ?, ?)");
  for (int sentence = 0; sentence < text.sentenceCount(); ++sentence) {
    const Range tokens = text.tokensOf(sentence);
    const int document = text.documentOf(sentence);
    for (int i = tokens.begin; i < tokens.end; ++i)
      sql::repeat(insert, split, i, document + 1, sentence + 1, i - tokens.begin + 1, text.token(i));
  }
}

Text readTokens(const SQLite::Database& database, std::int64_t split) {
  Text text;
  auto rows = sql::query(
      database,
      "SELECT token, CASE WHEN position = 1 THEN document ELSE 0 END FROM tokens WHERE split_id = ? ORDER BY item",
      split);
  while (rows.executeStep()) {
    if (const int document = rows.getColumn(1).getInt(); document > text.documentCount() + 1) {
      text.endDocument();
    } else if (document > 0) {
      text.endSentence();
    }
    text.addToken(rows.getColumn(0).getText());
  }
  text.endDocument();
  return text;
}

}  // namespace

std::vector<CorpusRecord> Store::corpora() const {
  std::vector<CorpusRecord> records;
  for (auto rows = sql::query(database_, "SELECT id, name, task, description, labels, notes FROM corpora ORDER BY id");
       rows.executeStep();) {
    CorpusRecord& record = records.emplace_back(rows.getColumn(0).getInt64(), rows.getColumn(1).getString(),
                                                parseTask(rows.getColumn(2).getString()), rows.getColumn(3).getString(),
                                                fromJsonList(rows.getColumn(4)), fromJsonList(rows.getColumn(5)));
    auto splits = sql::query(
        database_, "SELECT name, documents, sentences, tokens, spans FROM splits WHERE corpus_id = ?", record.id);
    while (splits.executeStep()) {
      record.sizes[static_cast<std::size_t>(parseSplitName(splits.getColumn(0).getString()))] = {
          splits.getColumn(1).getInt(), splits.getColumn(2).getInt(), splits.getColumn(3).getInt(),
          splits.getColumn(4).getInt()};
    }
  }
  return records;
}

Corpus Store::loadCorpus(const CorpusRecord& record) const {
  Corpus corpus{record.name, record.task, record.description};
  for (auto splits = sql::query(database_, "SELECT id, name FROM splits WHERE corpus_id = ?", record.id);
       splits.executeStep();) {
    const std::int64_t id = splits.getColumn(0).getInt64();
    corpus.split(parseSplitName(splits.getColumn(1).getString())) = {
        readTokens(database_, id),
        sql::readSpans(
            sql::query(database_, "SELECT start, stop, label FROM gold_spans WHERE split_id = ? ORDER BY start", id))};
  }
  return corpus;
}

void Store::addCorpus(const Corpus& corpus, const std::vector<std::string>& notes) {
  sql::query(database_, "INSERT INTO corpora (name, task, description, labels, notes) VALUES (?, ?, ?, ?, ?)",
             corpus.name, describe(corpus.task).name, corpus.description, toJsonList(corpus.labels()),
             toJsonList(notes))
      .exec();
  const std::int64_t corpusId = database_.getLastInsertRowid();
  for (const SplitName name : kSplitNames) {
    const Split& split = corpus.split(name);
    if (split.empty()) continue;
    const SplitSize size = SplitSize::of(split);
    sql::query(database_, "INSERT INTO splits VALUES (NULL, ?, ?, ?, ?, ?, ?)", corpusId, nameOf(name), size.documents,
               size.sentences, size.tokens, size.spans)
        .exec();
    const std::int64_t splitId = database_.getLastInsertRowid();
    writeTokens(database_, splitId, split.text);
    SQLite::Statement insert(database_, "INSERT INTO gold_spans VALUES (?4, ?1, ?2, ?3)");
    insert.bind(4, splitId);
    sql::writeSpans(insert, split.gold);
  }
}

void Store::renameCorpus(const std::string& name, const std::string& newName) {
  sql::query(database_, "UPDATE corpora SET name = ? WHERE name = ?", newName, name).exec();
}

void Store::deleteCorpus(const std::string& name) {
  sql::query(database_, "DELETE FROM corpora WHERE name = ?", name).exec();
  deleteUnusedSystems();
}

}  // namespace tagscope
