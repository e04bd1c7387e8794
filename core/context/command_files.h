#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "base/sha256.h"

namespace tagscope {

/// Before the name of each among a run's fingerprints.
inline constexpr std::string_view kCommandFile = "file ";

/// The files that a command names, such as its script and its prompt. It learns which of them the command itself writes
/// to, such as a log, since a change in those says nothing about its answers.
class CommandFiles {
 public:
  /// `own` is never one of them.
  CommandFiles(const std::string& command, const std::filesystem::path& own);

  /// As they were at the start, without those that are known to be written to.
  const Fingerprints& inputs() const { return inputs_; }
  void drop(const std::string& key) { inputs_.erase(key); }
  /// The keys of those that now turn out to be written to: they changed `asItStartedOrEnded`, or for a second time. One
  /// change in between may be the user's.
  std::vector<std::string> newOutputs(bool asItStartedOrEnded);

 private:
  struct Watched {
    std::filesystem::path path;
    std::filesystem::file_time_type changed;
    int changes = 0;
  };

  Fingerprints inputs_;
  std::map<std::string, Watched> watched_;
};

/// The names of the files that both have, with different contents.
std::vector<std::string> changedFiles(const Fingerprints& one, const Fingerprints& other);

}  // namespace tagscope
