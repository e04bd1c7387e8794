#include <nlohmann/json.hpp>

#include "base/json.h"
#include "corpus/io/fingerprints.h"
#include "corpus/io/layout/keys.h"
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

void writeText(const SQLite::Database& database, std::int64_t split, const Text& text, int firstDocument) {
  const int firstSentence = text.sentencesOf(firstDocument).begin;
  SQLite::Statement insert(database, "INSERT INTO tokens VALUES (?, ?, ?, ?, ?, ?, ?, ?)");
  for (int sentence = firstSentence; sentence < text.sentenceCount(); ++sentence) {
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
  SQLite::Statement insertDocument(database, "INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?, ?, ?)");
  for (const auto& [index, document] : text.documents()) {
    if (index >= firstDocument && index < text.documentCount())
      sql::repeat(insertDocument, split, index + 1, document.id, document.text, toJsonText(document.metadata),
                  document.fold, document.addition, document.standoff);
  }
  // A column may be new, and then the earlier tokens get its empty value.
  SQLite::Statement insertValue(database, "INSERT OR IGNORE INTO token_attributes VALUES (?, ?, ?, ?)");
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
  for (auto row = sql::query(
           database,
           "SELECT document, name, text, metadata, fold, addition, standoff FROM documents WHERE split_id = ?", split);
       row.executeStep();) {
    text.documents()[row.getColumn(0).getInt() - 1] = {
        row.getColumn(1).getString(), row.getColumn(2).getString(), nlohmann::json::parse(row.getColumn(3).getString()),
        row.getColumn(4).getInt(),    row.getColumn(5).getInt(),    row.getColumn(6).getString()};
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
  for (auto rows = sql::query(
           database_, "SELECT id, name, task, description, labels, notes, layer, inputs FROM corpora ORDER BY id");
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
      record.folds = std::max(record.folds, splits.getColumn(6).getInt());
    }
    record.layer = parseSpanLayer(rows.getColumn(6).getString());
    record.inputs = parseJson(rows.getColumn(7).getString());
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
    if (!corpus.split(name).empty()) appendToSplit(corpusId, name, corpus.split(name), 0);
  }
  fingerprintSplits(corpusId, corpus);
  followGold(corpusId, corpus, {SplitName::Train});
}

void Store::extendTrain(const CorpusRecord& record, Corpus before, const Split& added,
                        const std::vector<std::string>& notes) {
  Corpus& original = before;
  for (const SplitName name : kSplitNames) original.split(name).gold = loadGold(record.id, name, 0);
  const int firstDocument = original.train.text.documentCount();
  original.train.append(added, {0, added.text.sentenceCount()});
  appendToSplit(record.id, SplitName::Train, original.train, firstDocument);
  fingerprintSplits(record.id, {.task = original.task, .train = original.train});

  std::vector<std::string> allNotes = record.notes;
  allNotes.insert(allNotes.end(), notes.begin(), notes.end());
  sql::query(database_, "UPDATE corpora SET labels = ?, notes = ? WHERE id = ?", toJsonText(original.labels()),
             toJsonText(allNotes), record.id)
      .exec();
  followGold(record.id, original, {SplitName::Train});
}

void Store::appendToSplit(std::int64_t corpus, SplitName name, const Split& split, int firstDocument) {
  const SplitSize size = SplitSize::of(split);
  sql::query(database_, R"(
    INSERT INTO splits (corpus_id, name, documents, sentences, tokens, spans, flat_spans) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
    ON CONFLICT (corpus_id, name) DO UPDATE SET documents = ?3, sentences = ?4, tokens = ?5, spans = ?6, flat_spans = ?7)",
             corpus, nameOf(name), size.documents, size.sentences, size.tokens, size.spans, size.flatSpans)
      .exec();
  const std::int64_t id = splitId(corpus, name);
  writeText(database_, id, split.text, firstDocument);
  SQLite::Statement insert(database_, "INSERT INTO mentions VALUES (?, ?, ?, ?, ?, ?, ?)");
  const int firstToken = split.text.tokensOf(split.text.sentencesOf(firstDocument)).begin;
  for (const Span& span : spansWithin(split.gold.spans, {firstToken, size.tokens}))
    sql::insertSpan(insert, id, span, split.gold.labels);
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
  sql::query(database_, "DELETE FROM corpora WHERE name = ?", name).exec();
}

void Store::addLayouts(std::int64_t corpus, const std::vector<FileLayout>& layouts) {
  SQLite::Statement insert(database_, "INSERT INTO layouts VALUES (?, ?, ?, ?)");
  for (const FileLayout& each : layouts)
    sql::repeat(insert, corpus, nameOf(each.split), each.file, toToml(each.layout));
}

std::vector<FileLayout> Store::layouts(std::int64_t corpus) const {
  std::vector<FileLayout> all;
  for (auto row =
           sql::query(database_, "SELECT split, file, toml FROM layouts WHERE corpus_id = ? ORDER BY rowid", corpus);
       row.executeStep();) {
    const std::string file = row.getColumn(1).getString();
    all.push_back(
        {parseSplitName(row.getColumn(0).getString()), file, parseLayout(row.getColumn(2).getString(), file)});
  }
  return all;
}

}  // namespace tagscope
