#include "nn/models/encoders/feature_cache.h"

#include <zlib.h>

#include <algorithm>
#include <fstream>
#include <utility>

#include "base/errors.h"
#include "base/range.h"
#include "base/sha256.h"
#include "base/strings.h"

namespace tagscope {

namespace {

std::uint64_t crcOf(std::string_view bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

template <class Value>
std::string_view bytesOf(const Value& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

/// Until a new file fits both the limit and the disk.
void makeRoom(const std::filesystem::path& folder, std::uintmax_t needed) {
  constexpr double kUsualGigabytes = 20;
  const std::string given = environmentVariable("TAGSCOPE_CACHE_GB");
  const std::optional<double> gigabytes = given.empty() ? kUsualGigabytes : parseNumber<double>(given);
  if (!gigabytes || !(*gigabytes >= 0))
    throw InputError(fmt::format("found {} in TAGSCOPE_CACHE_GB, but expected a number", inQuotes(given)));

  std::error_code gone;  // Other processes tidy too.
  std::multimap<std::filesystem::file_time_type, std::pair<std::filesystem::path, std::uintmax_t>> oldestFirst;
  std::uintmax_t used = 0;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const std::uintmax_t size = entry.file_size(gone);
    if (gone || entry.path().has_extension()) continue;
    oldestFirst.emplace(entry.last_write_time(gone), std::pair(entry.path(), size));
    used += size;
  }
  for (const auto& [time, file] : oldestFirst) {
    // Twice, since other runs may be writing too.
    if (static_cast<double>(used + needed) <= *gigabytes * 1e9 &&
        2 * needed <= std::filesystem::space(folder).available)
      break;
    std::filesystem::remove(file.first, gone);
    used -= file.second;
  }
}

}  // namespace

FeatureCache::FeatureCache(const std::string& identity)
    : folder_(cacheFolder("features")), prefix_(keyOf(TAGSCOPE_VERSION + identity) + "-") {
  refresh();
}

std::string FeatureCache::keyOf(std::string_view text) {
  return Sha256().add(text).finish().substr(0, sizeof(Entry::key));
}

void FeatureCache::refresh() {
  for (const std::filesystem::path& file : std::filesystem::directory_iterator(folder_)) {
    if (file.filename().string().starts_with(prefix_) && !file.has_extension() && !indexed_.contains(file)) index(file);
  }
}

void FeatureCache::index(const std::filesystem::path& file) {
  const std::filesystem::path* name = &*indexed_.insert(file).first;
  std::ifstream in(file, std::ios::binary);
  std::uint64_t count = 0;
  in.read(reinterpret_cast<char*>(&count), sizeof count);
  for (Entry entry; count > 0 && in.read(reinterpret_cast<char*>(&entry), sizeof entry); --count)
    entries_.emplace(std::string(entry.key.begin(), entry.key.end()), std::pair(name, entry));
}

const char* FeatureCache::find(const std::string& key, std::size_t bytes) {
  for (auto [found, end] = entries_.equal_range(key); found != end; ++found) {
    const auto& [file, entry] = found->second;
    try {
      const auto [mapping, isNew] = mapped_.try_emplace(*file, *file);
      if (std::error_code gone; isNew)
        std::filesystem::last_write_time(*file, std::filesystem::file_time_type::clock::now(), gone);
      const std::string_view all = mapping->second.bytes(),
                             rows = all.substr(std::min<std::size_t>(entry.offset, all.size()), bytes);
      if (rows.size() == bytes && crcOf(rows) == entry.crc) return rows.data();
    } catch (const std::runtime_error&) {
      continue;  // Another process has dropped it.
    }
  }
  return nullptr;
}

void FeatureCache::add(const std::vector<std::pair<std::string, std::string_view>>& windows) {
  std::string table(bytesOf(std::uint64_t{windows.size()}));
  std::uint64_t offset = table.size() + windows.size() * sizeof(Entry);
  for (const auto& [key, rows] : windows) {
    Entry entry{.offset = std::exchange(offset, offset + rows.size()), .crc = crcOf(rows)};
    std::ranges::copy(key, entry.key.begin());
    table += bytesOf(entry);
  }
  makeRoom(folder_, offset);
  // A name of its own, since it may stand in for a damaged file that others have mapped.
  std::filesystem::path file = folder_ / (prefix_ + keyOf(table));
  while (indexed_.contains(file)) file += "+";
  NewFile out(file, NewFile::Writers::Several);
  out.write(table);
  for (const auto& [key, rows] : windows) out.write(rows);
  out.commit();
  index(file);
}

std::filesystem::path FeatureCache::lockFor(const std::vector<std::string>& keys) const {
  return folder_ / (prefix_ + keyOf(join(keys, "")) + ".lock");
}

std::vector<MappedFile> FeatureCache::files() const {
  return mapped<MappedFile>(mapped_, [](const auto& entry) { return entry.second; });
}

}  // namespace tagscope
