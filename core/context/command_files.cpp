#include "context/command_files.h"

#include <regex>

#include "base/files.h"

namespace tagscope {
namespace {

/// Without their quotes. An option's value after "=" is a word of its own.
std::vector<std::string> wordsOfCommand(const std::string& command) {
  static const std::regex word(R"re('([^']*)'|"([^"]*)"|((?:\\.|[^\s'"=;&|<>()\\])+))re"), escape(R"(\\(.))");
  std::vector<std::string> words;
  for (std::sregex_iterator match(command.begin(), command.end(), word), end; match != end; ++match) {
    const std::string quoted = match->str(1) + match->str(2);
    words.push_back(quoted + std::regex_replace(match->str(3), escape, "$1"));
    if (quoted.find(' ') != std::string::npos)  // As in: sh -c 'python tagger.py'
      std::ranges::move(wordsOfCommand(quoted), std::back_inserter(words));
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
    if (std::exchange(previous, word) == "cd") folder = path;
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
