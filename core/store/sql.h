#pragma once

// Helpers for the store's own files.

#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>

#include <filesystem>
#include <optional>

#include "corpus/corpus.h"
#include "store/migrations.h"

namespace tagscope::sql {

template <class Value>
void bindOne(SQLite::Statement& statement, int index, const Value& value) {
  statement.bind(index, value);
}

template <class Value>
void bindOne(SQLite::Statement& statement, int index, const std::optional<Value>& value) {
  if (value) {
    statement.bind(index, *value);
  } else {
    statement.bind(index);
  }
}

template <class... Values>
void bind(SQLite::Statement& statement, const Values&... values) {
  statement.reset();
  [[maybe_unused]] int index = 0;
  (bindOne(statement, ++index, values), ...);
}

template <class... Values>
SQLite::Statement query(const SQLite::Database& database, const char* text, const Values&... values) {
  SQLite::Statement statement(database, text);
  sql::bind(statement, values...);
  return statement;
}

/// Runs a prepared statement again, with new values.
template <class... Values>
void repeat(SQLite::Statement& statement, const Values&... values) {
  sql::bind(statement, values...);
  statement.exec();
}

template <class Value>
std::optional<Value> unlessNull(const SQLite::Column& column) {
  return column.isNull() ? std::nullopt : std::optional(static_cast<Value>(column.getDouble()));
}

/// Gives `work` a connection of its own, and explains any error of SQLite's.
void connect(const std::filesystem::path& path, bool mayCreate, const std::function<void(SQLite::Database&)>& work);

/// Throws an InputError if the file is no study.
int formatOf(SQLite::Database& database);
/// Those of the steps that the study has not had yet.
void applyMigrations(SQLite::Database& database, std::span<const Migration> steps,
                     const AfterMigration& afterwards = {});
/// For a change that ALTER TABLE cannot make. `values` are the new columns, in terms of the old ones.
void rebuildTable(SQLite::Database& database, std::string_view table, std::string_view definition,
                  std::string_view values);
void toFormat2(SQLite::Database& database);
void toFormat3(SQLite::Database& database);
void toFormat4(SQLite::Database& database);
void toFormat5(SQLite::Database& database);
void toFormat6(SQLite::Database& database);

/// From a row that starts with a prediction's seconds, cost and flaws.
Effort effortIn(SQLite::Statement& row);

/// From a row that starts with start, stop, label, lead, trail and fragments.
Span spanIn(const SQLite::Statement& row, Vocabulary& labels);
/// Inserts a row of the owner, those six and any more.
template <class... More>
void insertSpan(SQLite::Statement& insert, std::int64_t owner, const Span& span, const Vocabulary& labels,
                const More&... more) {
  repeat(insert, owner, span.begin, span.end, labels[span.label], span.lead, span.trail, span.fragments.text(),
         more...);
}

void dropViews(SQLite::Database& database);
void createViews(SQLite::Database& database);

std::string checksumOfWeights(const SQLite::Database& database, std::int64_t run);

/// Creates the tables in an empty file if `mayCreate`, and otherwise makes sure that the file is a study.
void prepareSchema(SQLite::Database& database, bool mayCreate);

}  // namespace tagscope::sql
