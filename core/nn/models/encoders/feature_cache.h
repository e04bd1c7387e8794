#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/files.h"

namespace tagscope {

/// The frozen features that the cache folder has from one source, by the checksum of their window's text. So a window
/// is encoded once, whatever corpus, split or study it is part of.
///
/// A file has the number of its windows, an `Entry` for each, and then their rows.
class FeatureCache {
 public:
  /// `identity` stands for all that decides the features but the text.
  explicit FeatureCache(const std::string& identity);

  /// Of a window's sentences.
  static std::string keyOf(std::string_view text);

  /// Takes in the files that have come since it last looked.
  void refresh();
  /// Null unless it has them, whole. They stay readable while `files` lives, even if another process drops the file.
  const char* find(const std::string& key, std::size_t bytes);
  /// Writes one file with these rows by key, and drops the files that have gone unused the longest to make room for it.
  void add(const std::vector<std::pair<std::string, std::string_view>>& windows);
  /// For jobs that want the same windows to take turns at.
  std::filesystem::path lockFor(const std::vector<std::string>& keys) const;

  std::vector<MappedFile> files() const;

 private:
  struct Entry {
    std::array<char, 32> key{};
    std::uint64_t offset = 0;
    std::uint64_t crc = 0;
  };

  void index(const std::filesystem::path& file);

  std::filesystem::path folder_;
  std::string prefix_;
  std::set<std::filesystem::path> indexed_;
  std::unordered_multimap<std::string, std::pair<const std::filesystem::path*, Entry>> entries_;
  std::map<std::filesystem::path, MappedFile> mapped_;
};

}  // namespace tagscope
