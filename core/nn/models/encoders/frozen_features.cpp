#include "nn/models/encoders/frozen_features.h"

#include <ATen/ops/empty.h>

#include <cstring>
#include <map>
#include <utility>

#include "base/file_lock.h"
#include "base/sha256.h"
#include "base/strings.h"
#include "nn/compute/compute_scope.h"

namespace tagscope {
namespace {

/// The windows of one cache file. A job that is killed loses only the one that it was working on.
struct Shard {
  Windows windows;
  std::size_t tokens = 0;
  std::filesystem::path lock;
};

/// None has windows of two folds, so each serves whichever split its fold is part of.
std::vector<Shard> shardsOf(const Text& text, const Windows& windows) {
  constexpr std::size_t kShardTokens = 8000;
  std::vector<Shard> shards;
  int fold = -1;
  for (const Window& window : windows) {
    const int own = text.foldOf(window.sentences.front());
    if (std::exchange(fold, own) != own || shards.back().tokens >= kShardTokens) shards.emplace_back();
    shards.back().windows.push_back(window);
    shards.back().tokens += window.tokens;
  }
  return shards;
}

std::string cacheKey(const std::string& identity, const Text& text, const Windows& windows) {
  Sha256 key;
  key.add(TAGSCOPE_VERSION).add(identity);
  for (const Window& window : windows) {
    for (const int sentence : window.sentences) key.add(text.joined(text.tokensOf(sentence), "\t")).add("\n");
    key.add("\n");
  }
  return key.finish();
}

/// Drops the files that have gone unused the longest, until a new one fits. A run that has one open can still read it.
void makeRoom(const std::filesystem::path& folder, std::uintmax_t needed) {
  constexpr double kUsualGigabytes = 20;
  const std::string given = environmentVariable("TAGSCOPE_CACHE_GB");
  const std::optional<double> gigabytes = given.empty() ? kUsualGigabytes : parseNumber<double>(given);
  if (!gigabytes || !(*gigabytes >= 0))
    throw InputError(fmt::format("found {} in TAGSCOPE_CACHE_GB, but expected a number", inQuotes(given)));
  std::error_code gone;  // Other processes tidy too.
  std::multimap<std::filesystem::file_time_type, std::filesystem::path, std::greater<>> newestFirst;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (!entry.path().has_extension()) newestFirst.emplace(entry.last_write_time(gone), entry.path());
  }
  for (const auto& [time, file] : newestFirst) {
    const std::uintmax_t size = std::filesystem::file_size(file, gone);
    needed += gone ? 0 : size;
    if (static_cast<double>(needed) > *gigabytes * 1e9 && !FileLock::isHeld(file.string() + ".lock"))
      std::filesystem::remove(file, gone);
  }
}

}  // namespace

void FrozenFeatures::write(const std::filesystem::path& file, const EncodedText& encoded, const Windows& windows,
                           const Progress& progress, const std::string& step) const {
  const std::vector<std::span<const Window>> groups = groupsForThreads(windows, kBatchTokens, ComputeScope::threads());
  std::vector<Tensor> parts(groups.size());
  const auto encode = [&](int group) {
    parts[group] = compute(Batch(encoded, groups[group])).to(at::kCPU, type).contiguous();
  };
  ComputeScope::share(static_cast<int>(groups.size()), encode, progress, step);

  NewFile out(file);
  for (const Tensor& part : parts) out.write({static_cast<const char*>(part.data_ptr()), part.nbytes()});
  out.commit();
}

void FrozenFeatures::prepare(EncodedText& encoded, const Windows& windows, const Progress& progress) const {
  const Text& text = *encoded.text;
  std::vector<Shard> shards = shardsOf(text, windows);
  for (Shard& shard : shards)
    shard.lock = cacheFolder("features") / (cacheKey(identity, text, shard.windows) + ".lock");
  std::int64_t tokens = 0;
  for (const Window& window : windows) tokens += window.tokens;

  FrozenRows rows;
  for (std::size_t done = 0; done < shards.size(); ++done) {
    // Runs that need the same features share the work, by passing over what another is at.
    const auto free = std::find_if(shards.begin() + static_cast<std::ptrdiff_t>(done), shards.end(),
                                   [&](const Shard& shard) { return !FileLock::isHeld(shard.lock); });
    if (free != shards.end()) std::swap(shards[done], *free);
    const Shard& shard = shards[done];
    const FileLock lock(shard.lock, progress);
    const std::filesystem::path file = std::filesystem::path(shard.lock).replace_extension();
    std::error_code missing;
    if (std::filesystem::file_size(file, missing) != shard.tokens * rowBytes()) {
      makeRoom(file.parent_path(), shard.tokens * rowBytes());
      write(file, encoded, shard.windows, progress.part(done, shards.size()), "encoding " + counted(tokens, "token"));
    }
    std::filesystem::last_write_time(file, std::filesystem::file_time_type::clock::now(), missing);

    const char* next = rows.files.emplace_back(file).bytes().data();
    for (const Window& window : shard.windows)
      rows.windows[text.tokensOf(window.targetSentences().front()).begin] =
          std::exchange(next, next + window.tokens * rowBytes());
  }
  encoded.frozenRows = std::move(rows);
}

Tensor FrozenFeatures::of(const Batch& batch) const {
  if (!batch.source.frozenRows) return compute(batch).to(type).to(at::kFloat);
  const Tensor features = at::empty({batch.size(), size}, type);
  for (int window = 0; window < batch.windows.count(); ++window) {
    const Range part = batch.windows[window];
    std::memcpy(static_cast<char*>(features.data_ptr()) + part.begin * rowBytes(),
                batch.source.frozenRows->windows.at(batch.targets.tokens[batch.targets.windows[window].begin]),
                part.size() * rowBytes());
  }
  return features.to(device, at::kFloat);
}

}  // namespace tagscope
