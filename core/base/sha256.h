#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>

struct evp_md_ctx_st;

namespace tagscope {

class Sha256 {
 public:
  Sha256();
  Sha256& add(std::string_view bytes);
  /// In hexadecimal. Nothing can be added afterwards.
  std::string finish();

 private:
  std::shared_ptr<evp_md_ctx_st> context_;
};

/// Checksums of what a result was made from, by what each stands for, such as "vectors".
using Fingerprints = std::map<std::string, std::string>;

/// Of a file's bytes. It is read only once, unless it changes.
std::string sha256OfFile(const std::filesystem::path& file);

}  // namespace tagscope
