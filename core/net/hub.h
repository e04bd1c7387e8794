#pragma once

#include <filesystem>
#include <optional>

#include "base/progress.h"

namespace tagscope {

/// The files of a model: a folder, or else a repository of the Hugging Face hub, in the cache that its own clients use.
/// What the cache has is used without asking the hub.
class ModelSource {
 public:
  /// A name on the hub may end in @ and a branch, tag or commit. A `revision` is the commit that it meant earlier.
  /// Throws an InputError if the name can be neither.
  explicit ModelSource(std::string name, std::string revision = {});

  /// Downloads the file if need be. Nothing only if the model surely has no such file: where that cannot be known, as
  /// behind a proxy that answers 404 by itself, it throws.
  std::optional<std::filesystem::path> find(const std::string& file, const Progress& progress);
  /// For a file that another can stand in for: nothing wherever it cannot be had.
  std::optional<std::filesystem::path> findIfServed(const std::string& file, const Progress& progress);
  /// The same question, without the download.
  bool has(const std::string& file, const Progress& progress);
  /// Without asking the hub.
  std::optional<std::filesystem::path> cached(const std::string& file) const;

  /// The hub's bot converts pickled weights to safetensors in a pull request. This finds the one for our commit.
  std::optional<ModelSource> findConversion(const Progress& progress) const;
  /// The one that was found earlier.
  std::optional<ModelSource> knownConversion() const;

  /// Of the model's files that are at hand, without asking the hub or loading them. Empty unless its weights are there.
  std::string checksum() const;

  const std::string& name() const { return name_; }
  /// The hub's commit, once a file has been found. Empty for a folder.
  const std::string& revision() const { return revision_; }
  /// "name/file", for messages.
  std::string placeOf(const std::string& file) const { return (std::filesystem::path(name_) / file).string(); }

 private:
  std::filesystem::path localPath(const std::string& file) const;
  std::string urlOf(const std::string& file) const;
  /// The name of the file's content on the hub. Nothing if there is no such file or, unless one must be `sure`, if it
  /// is not served.
  std::optional<std::string> askHub(const std::string& file, bool sure, const Progress& progress);
  std::optional<std::filesystem::path> get(const std::string& file, bool sure, const Progress& progress);
  std::filesystem::path lockFile(const std::string& name) const;
  void fetch(const std::string& file, const std::string& blob, const Progress& progress) const;

  std::string conversionKey() const { return repository_.filename().string() + "@" + revision_; }

  std::string name_;
  std::string id_;  ///< The name without its reference.
  std::string reference_ = "main";
  std::string revision_;
  std::filesystem::path repository_;  ///< In the cache. Empty for a folder.
};

}  // namespace tagscope
