#pragma once

#include <filesystem>
#include <functional>
#include <span>

namespace SQLite {
class Database;
}

namespace tagscope {

class Store;

/// Takes a study from one format to the next. The views are dropped before and made again after, and foreign keys are
/// off, so a step is free to rebuild any table.
using Migration = void (*)(SQLite::Database& database);

/// What the caller has to bring up to date too, within the same transaction. It may be empty.
using AfterMigration = std::function<void(Store&)>;

/// From format 1 on. A new study is made the same way.
std::span<const Migration> migrations();

bool needsMigrating(const std::filesystem::path& study);
/// Brings an older study up to date in one transaction, after copying it to STUDY.format-N.backup.
void migrate(const std::filesystem::path& study, const AfterMigration& afterwards,
             std::span<const Migration> steps = migrations());
/// For a study that cannot be written: makes an up-to-date copy of it.
void migrateCopy(const std::filesystem::path& study, const std::filesystem::path& copy,
                 const AfterMigration& afterwards);

}  // namespace tagscope
