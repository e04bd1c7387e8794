#include "nn/models/encoders/frozen_features.h"

#include <ATen/ops/empty.h>

#include <cstring>
#include <utility>

#include "base/file_lock.h"
#include "base/strings.h"
#include "nn/compute/compute_scope.h"
#include "nn/compute/kernels/kernels.h"
#include "nn/compute/ops/vnni_product.h"
#include "nn/models/encoders/feature_cache.h"

namespace tagscope {
namespace {

/// Windows that are encoded together, into one file. A job that is killed loses only those that it was working on.
struct Shard {
  Windows windows;
  std::vector<std::string> keys;
  std::size_t tokens = 0;
};

/// None has windows of two folds, so that runs on different folds wait for the same shards.
std::vector<Shard> shardsOf(const Text& text, const Windows& windows) {
  constexpr std::size_t kShardTokens = 8000;
  std::vector<Shard> shards;
  int fold = -1;
  for (const Window& window : windows) {
    const int own = text.foldOf(window.sentences.front());
    if (std::exchange(fold, own) != own || shards.back().tokens >= kShardTokens) shards.emplace_back();
    std::string read;
    for (const int sentence : window.sentences) (read += text.joined(text.tokensOf(sentence), "\t")) += '\n';
    shards.back().windows.push_back(window);
    shards.back().keys.push_back(FeatureCache::keyOf(read));
    shards.back().tokens += window.tokens;
  }
  return shards;
}

/// Each of these rounds in its own way, and plain operations stay in fp32 whatever the precision.
std::string kernelsOn(c10::Device device) {
  if (!device.is_cpu() || !ComputeScope::fused(at::empty({1}))) return "plain " + c10::DeviceTypeName(device.type());
  return fmt::format("{} {}", kernels::instructionSet(), VnniProduct::isFast());
}

}  // namespace

void FrozenFeatures::encode(FeatureCache& cache, const EncodedText& encoded, const Windows& windows,
                            const std::vector<std::string>& keys, const Progress& progress,
                            const std::string& step) const {
  const std::vector<std::span<const Window>> groups = groupsForThreads(windows, kBatchTokens, ComputeScope::threads());
  std::vector<Tensor> parts(groups.size());
  const auto encodeGroup = [&](int group) {
    parts[group] = compute(Batch(encoded, groups[group])).to(at::kCPU, type).contiguous();
  };
  ComputeScope::share(static_cast<int>(groups.size()), encodeGroup, progress, step);

  std::vector<std::pair<std::string, std::string_view>> rows;
  for (std::size_t group = 0; group < groups.size(); ++group) {
    for (const char* next = static_cast<const char*>(parts[group].data_ptr()); const Window& window : groups[group]) {
      rows.emplace_back(keys[rows.size()], std::string_view(next, window.tokens * rowBytes()));
      next += window.tokens * rowBytes();
    }
  }
  cache.add(rows);
}

void FrozenFeatures::prepare(EncodedText& encoded, const Windows& windows, const Progress& progress) const {
  const Text& text = *encoded.text;
  FeatureCache cache(identity + " " + kernelsOn(device));
  FrozenRows rows;
  const auto missingOf = [&](const Shard& shard) {
    Shard missing;
    for (std::size_t i = 0; i < shard.windows.size(); ++i) {
      const Window& window = shard.windows[i];
      const char*& first = rows.windows[text.tokensOf(window.targetSentences().front()).begin];
      if (!first) first = cache.find(shard.keys[i], window.tokens * rowBytes());
      if (first || std::ranges::count(missing.keys, shard.keys[i]) > 0) continue;
      missing.windows.push_back(window);
      missing.keys.push_back(shard.keys[i]);
      missing.tokens += window.tokens;
    }
    return missing;
  };
  std::vector<Shard> shards = shardsOf(text, windows);
  std::int64_t tokens = 0;
  std::erase_if(shards, [&](const Shard& shard) {
    const std::size_t missing = missingOf(shard).tokens;
    tokens += static_cast<std::int64_t>(missing);
    return missing == 0;
  });

  for (std::size_t done = 0; done < shards.size(); ++done) {
    // Runs that need the same features share the work, by passing over what another is at.
    const auto free = std::find_if(shards.begin() + static_cast<std::ptrdiff_t>(done), shards.end(),
                                   [&](const Shard& shard) { return !FileLock::isHeld(cache.lockFor(shard.keys)); });
    if (free != shards.end()) std::swap(shards[done], *free);
    const FileLock lock(cache.lockFor(shards[done].keys), progress);
    cache.refresh();
    // It goes round again only if another run drops the new file before this one has mapped it.
    for (Shard missing = missingOf(shards[done]); missing.tokens > 0; missing = missingOf(shards[done]))
      encode(cache, encoded, missing.windows, missing.keys, progress.part(done, shards.size()),
             "encoding " + counted(tokens, "token"));
  }
  rows.files = cache.files();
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
