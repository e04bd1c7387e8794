#include "corpus/io/split_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>

#include "base/strings.h"

namespace tagscope {

namespace {

std::optional<SplitName> splitNamedBy(const std::filesystem::path& path) {
  const std::string name = lowerCase((path.has_filename() ? path : path.parent_path()).filename().string());
  const auto has = [&](const char* word) { return name.find(word) != std::string::npos; };
  if (has("dev") || has("valid") || has("testa")) return SplitName::Dev;
  if (has("test")) return SplitName::Test;
  return has("train") ? std::optional(SplitName::Train) : std::nullopt;
}

/// Empty unless it has one entry for each of two or three.
std::vector<std::filesystem::path> splitsWithin(const std::filesystem::path& folder, std::vector<std::string>& others) {
  std::map<SplitName, std::filesystem::path> splits;
  std::error_code notFolder;
  for (const auto& entry : std::filesystem::directory_iterator(folder, notFolder)) {
    const std::string name = entry.path().filename().string();
    const std::optional<SplitName> split = name.starts_with('.') ? std::nullopt : splitNamedBy(name);
    if (!split) others.push_back(name);
    if (split && !splits.emplace(*split, entry.path()).second) return {};
  }
  return splits.size() < 2 ? std::vector<std::filesystem::path>()
                           : mapped<std::filesystem::path>(splits, [](const auto& each) { return each.second; });
}

}  // namespace

std::vector<std::string> sortIntoSplits(const std::vector<std::filesystem::path>& paths, CorpusSource& source) {
  std::vector<std::string> others;
  const std::vector<std::filesystem::path> within =
      paths.size() == 1 ? splitsWithin(paths[0], others) : std::vector<std::filesystem::path>();
  std::vector<std::filesystem::path> unnamed;
  for (const std::filesystem::path& path : within.empty() ? paths : within) {
    const std::optional<SplitName> split = splitNamedBy(path);
    if (split && source.fileOf(*split).empty()) {
      source.fileOf(*split) = path;
    } else {
      unnamed.push_back(path);
    }
  }
  for (const std::filesystem::path& path : unnamed) {
    const auto* free = std::ranges::find_if(kSplitNames, [&](SplitName split) { return source.fileOf(split).empty(); });
    if (free == kSplitNames.end())
      throw InputError({path.string()}, "each split has a file already; put the files of one split into a folder");
    source.fileOf(*free) = path;
  }
  if (within.empty() || others.empty()) return {};
  std::ranges::sort(others);
  return {fmt::format("{}: passed over {}, since no split has such a name", paths[0].string(), listed(others))};
}

void findSplitsBesideTrain(CorpusSource& source) {
  constexpr std::string_view kTrain = "train";
  const std::string name = source.train.filename().string();
  const std::size_t place = name.find(kTrain);
  std::error_code ignored;
  if (place == std::string::npos || !source.dev.empty() || !source.test.empty() ||
      !std::filesystem::exists(source.train, ignored))
    return;
  for (const char* word : {"dev", "development", "valid", "validation", "testa", "test", "testb"}) {
    const std::filesystem::path other =
        source.train.parent_path() / std::string(name).replace(place, kTrain.size(), word);
    std::filesystem::path& file = source.fileOf(splitNamedBy(word).value());
    if (file.empty() && std::filesystem::exists(other, ignored)) file = other;
  }
}

}  // namespace tagscope
