#pragma once

// HTTP and HTTPS, with the usual variables for proxies and certificates.

#include <filesystem>
#include <map>
#include <stdexcept>

#include "base/progress.h"

namespace tagscope {

/// The server could not be reached, refused, or broke off.
class NetworkError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Address {
  std::string url;
  std::string token;  ///< Sent to the URL's own host and port only, wherever that redirects to.
};

struct Headers {
  long status = 0;
  /// By name in lower case. Of a chain of redirects, the `x-` headers are the first and the others the last.
  std::map<std::string, std::string> values;
};

/// All three try again, up to five times, while the server answers 408, 429 or 5xx.
Headers fetchHeaders(const Address& address, const Progress& progress);
std::string fetchText(const Address& address, const Progress& progress);

/// The file appears whole or not at all. Until then it is FILE.incomplete, from which a broken transfer, or a later
/// call, goes on. Throws an InputError if `sha256` is given and does not match.
void download(const Address& address, const std::filesystem::path& file, const std::string& sha256,
              const Progress& progress);

/// The same from a local file.
void copyChecked(const std::filesystem::path& source, const std::filesystem::path& file, const std::string& sha256);

}  // namespace tagscope
