#include "nn/pretrained/safetensors.h"

#include <ATen/ops/empty.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "base/errors.h"
#include "base/json.h"
#include "base/strings.h"

namespace tagscope {
namespace {

static_assert(std::endian::native == std::endian::little, "safetensors is little-endian");
constexpr std::size_t kLengthBytes = sizeof(std::uint64_t);

Tensor readTensor(const std::string& name, const nlohmann::json& entry, std::string_view data) {
  const std::string kind = entry.at("dtype");
  if (kind != "F32" && kind != "F16" && kind != "BF16")
    throw InputError(
        fmt::format("the weight {} has the type {}, but expected F32, F16 or BF16", inQuotes(name), inQuotes(kind)));
  const at::ScalarType type = kind == "F32" ? at::kFloat : kind == "F16" ? at::kHalf : at::kBFloat16;
  const auto shape = entry.at("shape").get<std::vector<std::int64_t>>();
  const auto [begin, end] = entry.at("data_offsets").get<std::pair<std::uint64_t, std::uint64_t>>();
  if (end > data.size())
    throw InputError(fmt::format("the file is cut short: it ends before the weight {} does", inQuotes(name)));
  auto bytes = static_cast<double>(at::elementSize(type));
  for (const std::int64_t size : shape) bytes *= size > 0 ? static_cast<double>(size) : NAN;
  if (begin > end || bytes != static_cast<double>(end - begin))
    throw InputError(fmt::format("the weight {} has a size that does not fit its shape", inQuotes(name)));

  Tensor tensor = at::empty(shape, type);
  std::memcpy(tensor.data_ptr(), data.data() + begin, end - begin);
  tensor = tensor.to(at::kFloat);
  if (!std::ranges::all_of(valuesOf(tensor), [](float value) { return std::isfinite(value); })) {
    throw InputError(fmt::format("the weight {} has values that are not finite", inQuotes(name)));
  }
  return tensor;
}

}  // namespace

void writeSafetensors(const Weights& weights, const std::function<void(std::string_view)>& write,
                      const Extras& metadata) {
  nlohmann::json entries = nlohmann::json::object();
  std::size_t size = 0;
  for (const auto& [name, tensor] : weights) {
    entries[name] = {
        {"dtype", "F32"}, {"shape", tensor.sizes().vec()}, {"data_offsets", {size, size + tensor.nbytes()}}};
    size += tensor.nbytes();
  }
  if (!metadata.empty()) entries["__metadata__"] = metadata;
  std::string header = entries.dump();
  header.resize((header.size() + kLengthBytes - 1) / kLengthBytes * kLengthBytes, ' ');
  const auto length = std::bit_cast<std::array<char, kLengthBytes>>(std::uint64_t{header.size()});

  write({length.data(), kLengthBytes});
  write(header);
  for (const auto& [name, tensor] : weights)
    write({static_cast<const char*>(tensor.detach().cpu().contiguous().data_ptr()), tensor.nbytes()});
}

std::string toSafetensors(const Weights& weights, const Extras& metadata) {
  std::string bytes;
  writeSafetensors(weights, [&](std::string_view part) { bytes += part; }, metadata);
  return bytes;
}

Weights fromSafetensors(std::string_view bytes, const std::function<std::string(const std::string&)>& rename) {
  std::uint64_t length = 0;
  if (bytes.size() >= kLengthBytes) std::memcpy(&length, bytes.data(), kLengthBytes);
  if (length == 0 || length > bytes.size() - kLengthBytes)
    throw InputError("the file is cut short, or is not in the safetensors format");
  try {
    const nlohmann::json entries = parseJson(bytes.substr(kLengthBytes, length));
    Weights weights;
    for (const auto& [name, entry] : entries.items()) {
      const std::string key = name == "__metadata__" ? "" : rename ? rename(name) : name;
      if (!key.empty()) weights[key] = readTensor(name, entry, bytes.substr(kLengthBytes + length));
    }
    return weights;
  } catch (const nlohmann::json::exception&) {
    throw InputError("the safetensors header is damaged");
  }
}

}  // namespace tagscope
