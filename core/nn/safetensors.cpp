#include "nn/safetensors.h"

#include <ATen/ops/empty.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <nlohmann/json.hpp>

#include "corpus/errors.h"
#include "corpus/strings.h"

namespace tagscope {
namespace {

static_assert(std::endian::native == std::endian::little, "safetensors is little-endian");
constexpr std::size_t kLengthBytes = sizeof(std::uint64_t);

Tensor readTensor(const std::string& name, const nlohmann::json& entry, std::string_view data) {
  if (entry.at("dtype") != "F32") throw InputError(formatted("the weight {} is not of the type F32", inQuotes(name)));
  const auto shape = entry.at("shape").get<std::vector<std::int64_t>>();
  const auto [begin, end] = entry.at("data_offsets").get<std::pair<std::uint64_t, std::uint64_t>>();
  if (end > data.size())
    throw InputError(formatted("the file is cut short: it ends before the weight {} does", inQuotes(name)));
  double bytes = sizeof(float);
  for (const std::int64_t size : shape) bytes *= size > 0 ? static_cast<double>(size) : NAN;
  if (begin > end || bytes != static_cast<double>(end - begin))
    throw InputError(formatted("the weight {} has a size that does not fit its shape", inQuotes(name)));

  Tensor tensor = at::empty(shape);
  std::memcpy(tensor.data_ptr(), data.data() + begin, end - begin);
  if (!std::ranges::all_of(valuesOf(tensor), [](float value) { return std::isfinite(value); })) {
    throw InputError(formatted("the weight {} has values that are not finite", inQuotes(name)));
  }
  return tensor;
}

}  // namespace

std::string toSafetensors(const Weights& weights) {
  nlohmann::json entries = nlohmann::json::object();
  std::size_t size = 0;
  for (const auto& [name, tensor] : weights) {
    entries[name] = {
        {"dtype", "F32"}, {"shape", tensor.sizes().vec()}, {"data_offsets", {size, size + tensor.nbytes()}}};
    size += tensor.nbytes();
  }
  std::string header = entries.dump();
  header.resize((header.size() + kLengthBytes - 1) / kLengthBytes * kLengthBytes, ' ');
  const auto length = std::bit_cast<std::array<char, kLengthBytes>>(std::uint64_t{header.size()});

  std::string bytes;
  bytes.reserve(kLengthBytes + header.size() + size);
  bytes.append(length.data(), kLengthBytes).append(header);
  for (const auto& [name, tensor] : weights)
    bytes.append(static_cast<const char*>(tensor.detach().cpu().contiguous().data_ptr()), tensor.nbytes());
  return bytes;
}

Weights fromSafetensors(std::string_view bytes) {
  std::uint64_t length = 0;
  if (bytes.size() >= kLengthBytes) std::memcpy(&length, bytes.data(), kLengthBytes);
  if (length == 0 || length > bytes.size() - kLengthBytes)
    throw InputError("the file is cut short, or is not in the safetensors format");
  try {
    const nlohmann::json entries = nlohmann::json::parse(bytes.substr(kLengthBytes, length));
    Weights weights;
    for (const auto& [name, entry] : entries.items()) {
      if (name != "__metadata__") weights[name] = readTensor(name, entry, bytes.substr(kLengthBytes + length));
    }
    return weights;
  } catch (const nlohmann::json::exception&) {
    throw InputError("the safetensors header is damaged");
  }
}

}  // namespace tagscope
