#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "corpus/io/format.h"

namespace tagscope {

/// The files of a folder and of those within it.
class FolderFiles {
 public:
  /// It passes over hidden files, and over those that brat and OntoNotes keep beside their data.
  explicit FolderFiles(std::filesystem::path folder);

  /// In the order of their paths.
  const std::vector<std::filesystem::path>& all() const { return files_; }
  std::string nameOf(const std::filesystem::path& file) const {
    return file.lexically_relative(folder_).generic_string();
  }
  void passOver(const std::filesystem::path& file) { passedOver_.push_back(nameOf(file)); }
  /// Names those that were passed over, to end a description with. Empty if none were.
  std::string describePassedOver() const;

 private:
  std::filesystem::path folder_;
  std::vector<std::filesystem::path> files_;
  std::vector<std::string> passedOver_;
};

/// Each file starts a document. Beside brat, OntoNotes or twin files, one that cannot be read as they are is named and
/// left out; in any other folder it is an error.
TaggedRows readFolder(const std::filesystem::path& folder, ReadRequest& request, const Progress& progress);

}  // namespace tagscope
