// The file is a line with its identity, a line of JSON, the tensors as safetensors, and a CRC-32 of all three.

#include "nn/training/checkpoint.h"

#include <zlib.h>

#include "base/files.h"
#include "base/json.h"
#include "base/strings.h"
#include "nn/pretrained/safetensors.h"

namespace tagscope {
namespace {

constexpr std::size_t kCheckDigits = 8;

uLong extendCheck(uLong check, std::string_view bytes) {
  return crc32_z(check, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

}  // namespace

void Checkpoint::save(const nlohmann::json& state) const {
  if (file_.empty()) return;
  NewFile out(file_);
  uLong check = 0;
  const auto write = [&](std::string_view bytes) {
    out.write(bytes);
    check = extendCheck(check, bytes);
  };
  write(fmt::format("{}\n{}\n", identity_, state.dump()));
  writeSafetensors(tensors_, write);
  out.write(fmt::format("{:08x}", check));
  out.commit();
}

std::optional<nlohmann::json> Checkpoint::restore() const {
  if (!std::filesystem::exists(file_)) return std::nullopt;
  const MappedFile file(file_);
  std::string_view bytes = file.bytes();
  if (bytes.size() < kCheckDigits) return std::nullopt;
  bytes.remove_suffix(kCheckDigits);
  if (!bytes.starts_with(identity_ + "\n") || !file.bytes().ends_with(fmt::format("{:08x}", extendCheck(0, bytes))))
    return std::nullopt;
  bytes.remove_prefix(identity_.size() + 1);
  const std::size_t end = bytes.find('\n');
  copyWeights(fromSafetensors(bytes.substr(end + 1)), tensors_);
  return parseJson(bytes.substr(0, end));
}

}  // namespace tagscope
