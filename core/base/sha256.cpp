#include "base/sha256.h"

#include <openssl/evp.h>
#include <sys/stat.h>

#include <array>
#include <fstream>
#include <mutex>

#include "base/errors.h"
#include "base/files.h"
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

namespace {

std::string checksumOfStream(std::istream& in) {
  Sha256 digest;
  for (std::string part(1 << 20, 0); in.read(part.data(), std::ssize(part)).gcount() > 0;)
    digest.add(std::string_view(part).substr(0, in.gcount()));
  return digest.finish();
}

/// Through the cache folder, so that no command has to read gigabytes of vectors only to see that they are the same.
std::string rememberedChecksum(std::istream& in, const std::string& stamp) {
  constexpr std::size_t kDigits = 64;
  const std::filesystem::path memo = userCacheFolder() / "tagscope" / "checksums" / Sha256().add(stamp).finish();
  std::string checksum;
  if (std::ifstream(memo) >> checksum && checksum.size() == kDigits) return checksum;
  checksum = checksumOfStream(in);
  std::error_code readOnly;
  std::filesystem::create_directories(memo.parent_path(), readOnly);
  std::ofstream(memo) << checksum;
  return checksum;
}

}  // namespace

std::string sha256OfFile(const std::filesystem::path& file) {
  constexpr off_t kLargeBytes = 16 << 20;
  static std::mutex mutex;
  static std::map<std::string, std::string> byStamp;
  std::ifstream in(file, std::ios::binary);
  struct stat status{};
  if (!in || stat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode))
    throw InputError({file.string()}, "cannot be read");
  // Unlike the time of the last write, that of the last change cannot be set back.
  const std::string stamp = fmt::format("{} {} {} {} {}", std::filesystem::canonical(file).string(), status.st_ino,
                                        status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
  const std::scoped_lock lock(mutex);
  std::string& checksum = byStamp[stamp];
  if (checksum.empty()) checksum = status.st_size < kLargeBytes ? checksumOfStream(in) : rememberedChecksum(in, stamp);
  return checksum;
}

}  // namespace tagscope
