#include "base/sha256.h"

#include <openssl/evp.h>

#include <array>
#include <fstream>
#include <mutex>
#include <tuple>

#include "base/errors.h"
#include "base/strings.h"

namespace tagscope {

Sha256::Sha256() : context_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
  if (!context_ || EVP_DigestInit_ex(context_.get(), EVP_sha256(), nullptr) != 1)
    throw std::runtime_error("OpenSSL has no SHA-256");
}

Sha256& Sha256::add(std::string_view bytes) {
  EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size());
  return *this;
}

std::string Sha256::finish() {
  std::array<unsigned char, 32> digest{};
  EVP_DigestFinal_ex(context_.get(), digest.data(), nullptr);
  std::string text;
  for (const unsigned char byte : digest) text += fmt::format("{:02x}", byte);
  return text;
}

std::string sha256OfFile(const std::filesystem::path& file) {
  static std::mutex mutex;
  static std::map<std::tuple<std::filesystem::path, std::uintmax_t, std::filesystem::file_time_type>, std::string>
      known;
  std::ifstream in(file, std::ios::binary);
  if (!in || !std::filesystem::is_regular_file(file)) throw InputError({file.string()}, "cannot be read");

  const std::scoped_lock lock(mutex);
  std::string& checksum = known[{std::filesystem::canonical(file), std::filesystem::file_size(file),
                                 std::filesystem::last_write_time(file)}];
  if (!checksum.empty()) return checksum;
  Sha256 digest;
  for (std::string part(1 << 20, 0); in.read(part.data(), std::ssize(part)).gcount() > 0;)
    digest.add(std::string_view(part).substr(0, in.gcount()));
  return checksum = digest.finish();
}

}  // namespace tagscope
