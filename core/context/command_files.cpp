#include "context/command_files.h"

#include <utility>

#include "base/files.h"

namespace tagscope {
namespace {

/// Without their quotes. An option's value after "=" is a word of its own.
std::vector<std::string> wordsOfCommand(std::string_view command) {
  constexpr std::string_view kSeparators = " \t\n=;&|<>()";
  std::vector<std::string> words(1);
  for (std::size_t i = 0; i < command.size(); ++i) {
    if (command[i] == '\'' || command[i] == '"') {
      const std::string_view quoted = command.substr(i + 1, command.find(command[i], i + 1) - i - 1);
      words.back() += quoted;
      // As in: sh -c 'python tagger.py'
      const std::vector<std::string> inner = wordsOfCommand(quoted);
      words.insert(words.end() - 1, inner.begin(), inner.end());
      i += quoted.size() + 1;
    } else if (kSeparators.find(command[i]) == std::string_view::npos) {
      words.back() += command[i] == '\\' && i + 1 < command.size() ? command[++i] : command[i];
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  return words;
}

}  // namespace

CommandFiles::CommandFiles(const std::string& command, const std::filesystem::path& own) {
  std::error_code ignored;
  std::filesystem::path folder;
  std::string previous;
  for (const std::string& word : wordsOfCommand(command)) {
    const std::filesystem::path path =
        word.starts_with("~/") ? std::filesystem::path(environmentVariable("HOME")) / word.substr(2) : folder / word;
    if (previous == "cd" && std::filesystem::is_directory(path, ignored)) folder = path;
    if (previous != "cd" || folder == path) previous = word;
    if (!std::filesystem::is_regular_file(path, ignored) || std::filesystem::equivalent(path, own, ignored) ||
        !std::ifstream(path))
      continue;
    const std::string key = std::string(kCommandFile) + word;
    watched_[key] = {path, std::filesystem::last_write_time(path, ignored)};
    inputs_[key] = sha256OfFile(path);
  }
}

std::vector<std::string> CommandFiles::newOutputs(bool asItStartedOrEnded) {
  std::vector<std::string> outputs;
  for (auto& [key, file] : watched_) {
    std::error_code ignored;
    const std::filesystem::file_time_type now = std::filesystem::last_write_time(file.path, ignored);
    if (std::exchange(file.changed, now) != now && (++file.changes > 1 || asItStartedOrEnded) && inputs_.erase(key) > 0)
      outputs.push_back(key);
  }
  return outputs;
}

std::vector<std::string> changedFiles(const Fingerprints& one, const Fingerprints& other) {
  std::vector<std::string> names;
  for (const auto& [key, checksum] : one) {
    if (key.starts_with(kCommandFile) && other.contains(key) && other.at(key) != checksum)
      names.push_back(key.substr(kCommandFile.size()));
  }
  return names;
}

}  // namespace tagscope
