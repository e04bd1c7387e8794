#pragma once

// Whole files and folders.

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <map>
#include <memory>
#include <string_view>

#include "base/progress.h"

namespace tagscope {

/// Writes beside the target and renames, so that the file is never seen half written.
class NewFile {
 public:
  /// The only writer of a file replaces what a killed one left. Writers that may meet each need a name of their own.
  enum class Writers : std::uint8_t { One, Several };

  explicit NewFile(std::filesystem::path path, Writers writers = Writers::One);
  /// Removes what was written, unless it was committed.
  ~NewFile();
  NewFile(const NewFile&) = delete;
  NewFile& operator=(const NewFile&) = delete;

  void write(std::string_view bytes);
  void seek(std::size_t offset);
  void commit();

 private:
  void check() const;

  std::filesystem::path path_;
  std::filesystem::path written_;
  std::ofstream out_;
};

std::string gzipped(std::string bytes);

/// Any number of writers may meet.
void writeFile(const std::filesystem::path& path, std::string_view bytes);
std::string readFile(const std::filesystem::path& path);
/// With its parents.
void makeFolder(const std::filesystem::path& folder);
/// Writes all the files, by name, or none. Throws an InputError if one exists already.
void writeFolder(const std::filesystem::path& folder, const std::map<std::string, std::string>& files);

/// A new folder, which goes again with all that it holds.
class TemporaryFolder {
 public:
  explicit TemporaryFolder(const std::string& stem = "tagscope");
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  std::filesystem::path operator/(const std::string& name) const { return folder_ / name; }

 private:
  std::filesystem::path folder_;
};

/// A large file's bytes, which the system reads as they are used.
class MappedFile {
 public:
  explicit MappedFile(const std::filesystem::path& path);
  std::string_view bytes() const { return {data_.get(), size_}; }
  /// Lets the system drop what has been read so far from this process's memory. It can still be read.
  void release() const;

 private:
  std::shared_ptr<char> data_;
  std::size_t size_ = 0;
};

/// Empty if it is not set.
std::string environmentVariable(const char* name);
/// The user's folder for all programs' caches.
std::filesystem::path userCacheFolder();
/// Tagscope's own, or a folder within it. It is made if need be.
std::filesystem::path cacheFolder(const std::string& part = {});

}  // namespace tagscope
