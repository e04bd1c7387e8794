#include <nlohmann/json.hpp>

#include "store/sql.h"
#include "store/store.h"

namespace tagscope {
namespace {

std::string toJsonText(const nlohmann::json& value) {
  // Notes hold file names, which need not be UTF-8.
  return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::vector<std::string> fromJsonList(const SQLite::Column& column) {
  return nlohmann::json::parse(column.getString());
}

void writeText(const SQLite::Database& database, std::int64_t split, const Text& text) {
  SQLite::Statement insert(database, "INSERT INTO tokens VALUES (?, ?, ?, ?, ?, ?, ?, ?)");
  for (int sentence = 0; sentence < text.sentenceCount(); ++sentence) {
    const Range tokens = text.tokensOf(sentence);
    const int document = text.documentOf(sentence);
    const auto ifWritten = [&](int byte) {
      return text.document(document).text.empty() ? std::nullopt : std::optional(byte);
    };
    for (int i = tokens.begin; i < tokens.end; ++i) {
      sql::repeat(insert, split, i, document + 1, sentence + 1, i - tokens.begin + 1, text.token(i),
                  ifWritten(text.offsetsOf(i).begin), ifWritten(text.offsetsOf(i).end));
    }
  }
  SQLite::Statement insertDocument(database, "INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?)");
  for (const auto& [index, document] : text.documents()) {
    if (index < text.documentCount())
      sql::repeat(insertDocument, split, index + 1, document.id, document.text, toJsonText(document.metadata),
                  document.fold);
  }
  SQLite::Statement insertValue(database, "INSERT INTO token_attributes VALUES (?, ?, ?, ?)");
  for (const auto& [name, column] : text.columns()) {
    for (int i = 0; i < text.tokenCount(); ++i) sql::repeat(insertValue, split, name, i, column[i]);
  }
}

Text readText(const SQLite::Database& database, std::int64_t split) {
  Text text;
  // Each column costs a tenth of the time, and most corpora have no offsets.
  const bool hasOffsets =
      sql::query(database, "SELECT 1 FROM documents WHERE split_id = ? AND text <> ''", split).executeStep();
  const std::string select = std::string("SELECT token, CASE WHEN position = 1 THEN document ELSE 0 END") +
                             (hasOffsets ? ", start, stop" : "") + " FROM tokens WHERE split_id = ? ORDER BY item";
  auto rows = sql::query(database, select.c_str(), split);
  while (rows.executeStep()) {
    if (const int document = rows.getColumn(1).getInt(); document > text.documentCount() + 1) {
      text.endDocument();
    } else if (document > 0) {
      text.endSentence();
    }
    if (!hasOffsets || rows.isColumnNull(2)) {
      text.addToken(rows.getColumn(0).getText());
    } else {
      text.addToken(rows.getColumn(0).getText(), {rows.getColumn(2).getInt(), rows.getColumn(3).getInt()});
    }
  }
  text.endDocument();
  for (auto row =
           sql::query(database, "SELECT document, name, text, metadata, fold FROM documents WHERE split_id = ?", split);
       row.executeStep();) {
    text.documents()[row.getColumn(0).getInt() - 1] = {row.getColumn(1).getString(), row.getColumn(2).getString(),
                                                       nlohmann::json::parse(row.getColumn(3).getString()),
                                                       row.getColumn(4).getInt()};
  }
  for (auto row = sql::query(
           database, "SELECT name, value, item FROM token_attributes WHERE split_id = ? ORDER BY name, item", split);
       row.executeStep();)
    text.fillColumn(row.getColumn(0).getString(), row.getColumn(1).getText(), row.getColumn(2).getInt() + 1);
  return text;
}

}  // namespace

std::vector<CorpusRecord> Store::corpora(Gold gold) const {
  std::vector<CorpusRecord> records;
  for (auto rows =
           sql::query(database_, "SELECT id, name, task, description, labels, notes, layer FROM corpora ORDER BY id");
       rows.executeStep();) {
    CorpusRecord& record = records.emplace_back(rows.getColumn(0).getInt64(), rows.getColumn(1).getString(),
                                                parseTask(rows.getColumn(2).getString()), rows.getColumn(3).getString(),
                                                fromJsonList(rows.getColumn(4)), fromJsonList(rows.getColumn(5)));
    auto splits = sql::query(database_,
                             "SELECT name, documents, sentences, tokens, spans, fingerprint, (SELECT max(fold) FROM "
                             "documents WHERE split_id = splits.id), flat_spans FROM splits WHERE corpus_id = ?",
                             record.id);
    while (splits.executeStep()) {
      record.sizes[static_cast<std::size_t>(parseSplitName(splits.getColumn(0).getString()))] = {
          splits.getColumn(1).getInt(), splits.getColumn(2).getInt(), splits.getColumn(3).getInt(),
          splits.getColumn(4).getInt(), splits.getColumn(7).getInt()};
      record.fingerprints[splits.getColumn(0).getString()] = splits.getColumn(5).getString();
      record.folds = splits.getColumn(6).getInt();
    }
    record.layer = parseSpanLayer(rows.getColumn(6).getString());
    describeEdits(record, gold);
  }
  return records;
}

Corpus Store::loadCorpus(const CorpusRecord& record) const {
  Corpus corpus{.name = record.name, .task = record.task, .description = record.description, .layer = record.layer};
  for (auto splits = sql::query(database_, "SELECT id, name FROM splits WHERE corpus_id = ?", record.id);
       splits.executeStep();) {
    const SplitName name = parseSplitName(splits.getColumn(1).getString());
    corpus.split(name) = {readText(database_, splits.getColumn(0).getInt64()),
                          loadGold(record.id, name, record.revision)};
  }
  return corpus;
}

void Store::addCorpus(const Corpus& corpus, const std::vector<std::string>& notes) {
  sql::query(database_, "INSERT INTO corpora (name, task, description, labels, notes, layer) VALUES (?, ?, ?, ?, ?, ?)",
             corpus.name, describe(corpus.task).name, corpus.description, toJsonText(corpus.labels()),
             toJsonText(notes), std::string(kSpanLayerNames[static_cast<std::size_t>(corpus.layer)]))
      .exec();
  const std::int64_t corpusId = database_.getLastInsertRowid();
  for (const SplitName name : kSplitNames) {
    const Split& split = corpus.split(name);
    if (split.empty()) continue;
    const SplitSize size = SplitSize::of(split);
    sql::query(database_, "INSERT INTO splits VALUES (NULL, ?, ?, ?, ?, ?, ?, '', ?, NULL, NULL)", corpusId,
               nameOf(name), size.documents, size.sentences, size.tokens, size.spans, size.flatSpans)
        .exec();
    const std::int64_t id = database_.getLastInsertRowid();
    writeText(database_, id, split.text);
    SQLite::Statement insert(database_, "INSERT INTO mentions VALUES (?, ?, ?, ?, ?, ?, ?)");
    for (const Span& span : split.gold.spans) sql::insertSpan(insert, id, span, split.gold.labels);
    writeGold(corpusId, name, {std::shared_ptr<void>(), &corpus});
  }
  fingerprintSplits(corpusId, corpus);
}

void Store::fingerprintSplits(std::int64_t id, const Corpus& corpus) {
  for (const auto& [split, fingerprint] : fingerprintsOf(corpus))
    sql::query(database_, "UPDATE splits SET fingerprint = ? WHERE corpus_id = ? AND name = ?", fingerprint, id, split)
        .exec();
}

void Store::renameCorpus(const std::string& name, const std::string& newName) {
  sql::query(database_, "UPDATE corpora SET name = ? WHERE name = ?", newName, name).exec();
}

void Store::deleteCorpus(const std::string& name) {
  sql::query(database_, R"(
    UPDATE runs SET source_id = NULL, note = note || ' on ' || ?1 WHERE source_id AND (corpus_id, system_id) IN (
      SELECT d.corpus_id, system_id FROM derivations d JOIN corpora c ON c.id = source_corpus_id WHERE c.name = ?1))",
             name)
      .exec();
  sql::query(database_, "DELETE FROM corpora WHERE name = ?", name).exec();
}

}  // namespace tagscope
