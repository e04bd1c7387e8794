#include "store/migrations.h"

#include <SQLiteCpp/Transaction.h>

#include <array>
#include <utility>

#include "base/errors.h"
#include "base/strings.h"
#include "store/sql.h"
#include "store/store.h"

namespace tagscope {
namespace {

void copyStudy(const std::filesystem::path& study, const std::string& copy) {
  sql::connect(study, false, [&](SQLite::Database& reader) { sql::query(reader, "VACUUM INTO ?", copy).exec(); });
}

}  // namespace

std::span<const Migration> migrations() {
  // Only ever add to the end. When a format is released, record it with tests/released/record.py.
  static constexpr std::array<Migration, 5> kAll{sql::toFormat2, sql::toFormat3, sql::toFormat4, sql::toFormat5,
                                                 sql::toFormat6};
  return kAll;
}

void sql::applyMigrations(SQLite::Database& database, std::span<const Migration> steps,
                          const AfterMigration& afterwards) {
  const int oldFormat = formatOf(database);
  dropViews(database);
  for (const Migration step : steps.subspan(oldFormat - 1)) step(database);
  if (steps.size() >= migrations().size()) {
    Store::completeMigration(database, oldFormat, afterwards);
    createViews(database);
  }
  database.exec(fmt::format("PRAGMA user_version = {}", steps.size() + 1));
}

void sql::rebuildTable(SQLite::Database& database, std::string_view table, std::string_view definition,
                       std::string_view values) {
  // The order is the one that SQLite's manual gives for ALTER TABLE. The counter keeps old ids from being used again.
  database.exec(fmt::format(R"(
    CREATE TABLE rebuilt {1};
    INSERT INTO rebuilt SELECT {2} FROM {0};
    DELETE FROM sqlite_sequence WHERE name = 'rebuilt';
    UPDATE sqlite_sequence SET name = 'rebuilt' WHERE name = '{0}';
    DROP TABLE {0};
    ALTER TABLE rebuilt RENAME TO {0})",
                            table, definition, values));
}

bool needsMigrating(const std::filesystem::path& study) {
  bool isOld = false;
  sql::connect(study, false, [&](SQLite::Database& database) {
    const SQLite::Transaction reading(database);
    isOld = sql::formatOf(database) <= std::ssize(migrations());
    // SQLite fills a last page that is cut short with zeros, and says nothing.
    const std::int64_t bytes =
        database.execAndGet("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size");
    if (std::cmp_less(std::filesystem::file_size(study), bytes))
      throw InputError({study.string()}, "is damaged or cut short");
  });
  return isOld;
}

void migrateCopy(const std::filesystem::path& study, const std::filesystem::path& copy,
                 const AfterMigration& afterwards) {
  copyStudy(study, copy.string());
  sql::connect(copy, false, [&](SQLite::Database& database) {
    SQLite::Transaction transaction(database);
    sql::applyMigrations(database, migrations(), afterwards);
    transaction.commit();
  });
}

void migrate(const std::filesystem::path& study, const AfterMigration& afterwards, std::span<const Migration> steps) {
  sql::connect(study, false, [&](SQLite::Database& database) {
    const auto isOld = [&] { return sql::formatOf(database) <= std::ssize(steps); };
    if (!isOld()) return;
    SQLite::Transaction transaction(database, SQLite::TransactionBehavior::IMMEDIATE);
    if (!isOld()) return;  // Another process has just done it.

    const std::string backup = fmt::format("{}.format-{}.backup", study.string(), sql::formatOf(database));
    std::filesystem::remove(backup + ".part");
    copyStudy(study, backup + ".part");
    std::filesystem::rename(backup + ".part", backup);

    sql::applyMigrations(database, steps, afterwards);
    if (sql::query(database, "PRAGMA foreign_key_check").executeStep())
      throw std::runtime_error(study.string() + ": could not be brought up to date, and is unchanged");
    transaction.commit();
  });
}

}  // namespace tagscope
