#include "net/download.h"

#include <curl/curl.h>

#include <algorithm>
#include <array>
#include <regex>
#include <thread>

#include "base/files.h"
#include "base/sha256.h"
#include "base/stopwatch.h"
#include "base/strings.h"

namespace tagscope {
namespace {

constexpr int kMostAttempts = 5;

void checkDigest(const std::string& source, const std::string& found, const std::string& expected) {
  if (expected.empty() || found == expected) return;
  throw InputError({source},
                   fmt::format("found the SHA-256 checksum {}, but expected {}; nothing was kept", found, expected));
}

class Transfer {
 public:
  using Sink = std::function<void(std::string_view)>;

  /// Without a sink, it asks for the headers only.
  Transfer(const Address& address, Sink sink, const Progress& progress)
      : url_(address.url), sink_(std::move(sink)), progress_(progress) {
    set(CURLOPT_URL, url_.c_str());
    set(CURLOPT_PROTOCOLS_STR, "http,https");
    set(CURLOPT_FOLLOWLOCATION, 1L);
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_NOBODY, sink_ ? 0L : 1L);
    set(CURLOPT_FAILONERROR, sink_ ? 1L : 0L);
    set(CURLOPT_USERAGENT, "tagscope/" TAGSCOPE_VERSION);
    set(CURLOPT_ERRORBUFFER, cause_.data());
    set(CURLOPT_CONNECTTIMEOUT, 20L);
    set(CURLOPT_LOW_SPEED_LIMIT, 1L);
    set(CURLOPT_LOW_SPEED_TIME,
        std::max(60L, parseNumber<long>(environmentVariable("HF_HUB_DOWNLOAD_TIMEOUT")).value_or(0)));
    set(CURLOPT_NOPROGRESS, 0L);
    for (const CURLoption option : {CURLOPT_HEADERDATA, CURLOPT_WRITEDATA, CURLOPT_XFERINFODATA}) set(option, this);
    set(CURLOPT_HEADERFUNCTION, onHeader);
    set(CURLOPT_WRITEFUNCTION, onBytes);
    set(CURLOPT_XFERINFOFUNCTION, onProgress);
    if (!address.token.empty()) {
      set(CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
      set(CURLOPT_XOAUTH2_BEARER, address.token.c_str());
    }
    // libcurl reads the proxy variables itself, but none of these. The last that is set wins.
    for (const auto& [name, option] : {std::pair("SSL_CERT_DIR", CURLOPT_CAPATH),
                                       {"SSL_CERT_FILE", CURLOPT_CAINFO},
                                       {"CURL_CA_BUNDLE", CURLOPT_CAINFO},
                                       {"REQUESTS_CA_BUNDLE", CURLOPT_CAINFO}}) {
      if (const std::string path = environmentVariable(name); !path.empty()) set(option, path.c_str());
    }
  }

  void resumeFrom(std::uintmax_t offset) { set(CURLOPT_RESUME_FROM_LARGE, static_cast<curl_off_t>(offset_ = offset)); }

  CURLcode run() {
    code_ = curl_easy_perform(handle_.get());
    if (error_) std::rethrow_exception(error_);
    curl_easy_getinfo(handle_.get(), CURLINFO_RESPONSE_CODE, &headers_.status);
    return code_;
  }

  const Headers& headers() const { return headers_; }

  void throwIfFailed() const {
    if (code_ != CURLE_OK)
      throw NetworkError(fmt::format("{}: {}", url_, cause_[0] != 0 ? cause_.data() : curl_easy_strerror(code_)));
  }

  bool serverIsBusy() const { return headers_.status == 408 || headers_.status == 429 || headers_.status >= 500; }

  /// For as long as the server asks, or else twice as long at each attempt.
  void waitToRetry(int attempt) const {
    constexpr double kLongestWait = 300;
    const double seconds = std::min<double>(secondsAsked().value_or(1 << (attempt - 1)), kLongestWait);
    for (const Stopwatch watch; watch.seconds() < seconds; std::this_thread::sleep_for(std::chrono::milliseconds(50)))
      progress_.report(0, fmt::format("waiting to try again after HTTP {}", headers_.status));
  }

 private:
  std::optional<int> secondsAsked() const {
    const auto& values = headers_.values;
    // Such as "api";r=0;t=55, where t counts whole seconds to the end of the window.
    static const std::regex kReset(R"(;\s*t\s*=\s*(\d{1,6}))");
    if (std::smatch match; headers_.status == 429 && values.contains("ratelimit") &&
                           std::regex_search(values.at("ratelimit"), match, kReset))
      return std::stoi(match.str(1)) + 1;
    return values.contains("retry-after") ? parseNumber<int>(values.at("retry-after")) : std::nullopt;
  }

  template <class Value>
  void set(CURLoption option, Value value) {
    curl_easy_setopt(handle_.get(), option, value);
  }

  /// An exception must not pass through libcurl. False if there was one.
  template <class Work>
  static bool guarded(void* self, Work work) {
    Transfer& transfer = *static_cast<Transfer*>(self);
    try {
      work(transfer);
    } catch (...) {
      transfer.error_ = std::current_exception();
    }
    return !transfer.error_;
  }

  static std::size_t onHeader(char* bytes, std::size_t, std::size_t count, void* self) {
    const std::string_view line(bytes, count);
    const std::size_t colon = line.find(':');
    const auto keep = [&](Transfer& transfer) {
      const std::string name = lowerCase(line.substr(0, colon));
      if (!name.starts_with("x-") || !transfer.headers_.values.contains(name))
        transfer.headers_.values[name] = trimBlanks(line.substr(colon + 1, line.find_first_of("\r\n") - colon - 1));
    };
    return colon == std::string_view::npos || guarded(self, keep) ? count : 0;
  }

  static std::size_t onBytes(char* bytes, std::size_t, std::size_t count, void* self) {
    return guarded(self, [&](Transfer& transfer) { transfer.sink_({bytes, count}); }) ? count : 0;
  }

  static int onProgress(void* self, curl_off_t total, curl_off_t done, curl_off_t, curl_off_t) {
    const auto report = [&](Transfer& transfer) {
      const std::string step = "downloading " + transfer.url_.substr(transfer.url_.rfind('/') + 1);
      const auto before = static_cast<double>(transfer.offset_);
      const double megabytes = (before + static_cast<double>(total)) / 1e6;
      if (total == 0) return transfer.progress_.report(0, step);
      const double share = (before + static_cast<double>(done)) / (before + static_cast<double>(total));
      transfer.progress_.report(share, fmt::format("{}, {:.1f} of {:.1f} MB", step, share * megabytes, megabytes));
    };
    return guarded(self, report) ? 0 : 1;
  }

  std::string url_;
  Sink sink_;
  const Progress& progress_;
  Headers headers_;
  std::uintmax_t offset_ = 0;
  CURLcode code_ = CURLE_OK;
  std::exception_ptr error_;
  std::array<char, CURL_ERROR_SIZE> cause_{};
  std::unique_ptr<CURL, void (*)(CURL*)> handle_{curl_easy_init(), curl_easy_cleanup};
};

}  // namespace

Headers fetchHeaders(const Address& address, const Progress& progress) {
  for (int attempt = 1;; ++attempt) {
    Transfer transfer(address, {}, progress);
    transfer.run();
    transfer.throwIfFailed();
    if (!transfer.serverIsBusy() || attempt == kMostAttempts) return transfer.headers();
    transfer.waitToRetry(attempt);
  }
}

std::string fetchText(const Address& address, const Progress& progress) {
  constexpr std::size_t kLongestText = 16 << 20;
  for (int attempt = 1;; ++attempt) {
    std::string text;
    const auto keep = [&](std::string_view bytes) {
      text += bytes;
      if (text.size() > kLongestText) throw NetworkError(address.url + ": the answer is too long");
    };
    Transfer transfer(address, keep, progress);
    if (transfer.run() == CURLE_OK) return text;
    if (!transfer.serverIsBusy() || attempt == kMostAttempts) transfer.throwIfFailed();
    transfer.waitToRetry(attempt);
  }
}

void download(const Address& address, const std::filesystem::path& file, const std::string& sha256,
              const Progress& progress) {
  const std::filesystem::path partial = file.string() + ".incomplete";
  std::uintmax_t furthest = 0;
  for (int attempt = 1;; ++attempt) {
    std::ofstream out(partial, std::ios::binary | std::ios::app);
    const auto check = [&] {
      if (!out) throw std::runtime_error(partial.string() + ": could not be written");
    };
    check();
    Transfer transfer(
        address,
        [&](std::string_view bytes) {
          out << bytes;
          check();
        },
        progress);
    transfer.resumeFrom(std::filesystem::file_size(partial));
    const CURLcode code = transfer.run();
    out.close();
    check();
    const bool cannotResume = code == CURLE_RANGE_ERROR || transfer.headers().status == 416;
    if (code == CURLE_OK && !cannotResume) break;
    if (std::filesystem::file_size(partial) > furthest) {  // Only attempts that get no further count.
      furthest = std::filesystem::file_size(partial);
      attempt = 1;
    }
    if (cannotResume || std::filesystem::is_empty(partial)) std::filesystem::remove(partial);
    const bool brokeOff = transfer.headers().status / 100 == 2;
    if (attempt >= kMostAttempts || !(cannotResume || brokeOff || transfer.serverIsBusy())) transfer.throwIfFailed();
    if (attempt > kMostAttempts) throw NetworkError(address.url + ": the server refuses to send the file");
    if (transfer.serverIsBusy()) transfer.waitToRetry(attempt);
  }
  const std::string digest = Sha256().add(MappedFile(partial).bytes()).finish();
  if (!sha256.empty() && digest != sha256) std::filesystem::remove(partial);
  checkDigest(address.url, digest, sha256);
  std::filesystem::rename(partial, file);
}

void copyChecked(const std::filesystem::path& source, const std::filesystem::path& file, const std::string& sha256) {
  const MappedFile in(source);
  checkDigest(source.string(), Sha256().add(in.bytes()).finish(), sha256);
  writeFile(file, in.bytes());
}

}  // namespace tagscope
