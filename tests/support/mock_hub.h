#pragma once

#include <map>

#include "base/sha256.h"
#include "base/strings.h"
#include "tests/support/loopback_server.h"
#include "tests/support/support.h"

namespace tagscope {

/// A hub that has these files for every model, and an empty cache. While it lives, it is the hub.
struct MockHub {
  LoopbackServer::Response answer(const LoopbackServer::Request& request) {
    const std::size_t slash = request.path.rfind('/');
    const std::string ofRevision = request.path.substr(request.path.rfind('/', slash - 1) + 1);
    const std::string name = files.contains(ofRevision) ? ofRevision : request.path.substr(slash + 1);
    const std::string commit = "X-Repo-Commit: c0ffee\r\n";
    if (!failures.empty()) {
      const int status = failures.back();
      failures.pop_back();
      if (status != 200) return {status, "", "Retry-After: 0\r\n"};
    }
    if (name == blocked) return {404};
    if (!files.contains(name)) return {404, "", commit + "X-Error-Code: EntryNotFound\r\n"};
    const std::string& bytes = files.at(name);
    const std::string headers = fmt::format("{}ETag: \"{}\"\r\n", commit, Sha256().add(bytes).finish());
    const std::size_t range = request.text.find("Range: bytes=");
    if (range == std::string::npos) return {200, bytes, headers, cutsShort};
    const std::size_t from = std::stoul(request.text.substr(range + std::string_view("Range: bytes=").size()));
    return {206, bytes.substr(from),
            fmt::format("{}Content-Range: bytes {}-{}/{}\r\n", headers, from, bytes.size() - 1, bytes.size())};
  }

  std::map<std::string, std::string> files;  ///< By name, or by REVISION/name for one revision alone.
  std::string blocked;                       ///< A proxy answers for this file itself.
  std::vector<int> failures;                 ///< The next statuses, from the back. 200 is no failure.
  bool cutsShort = false;                    ///< Whether a transfer breaks off unless it was resumed.
  Scratch scratch;
  std::filesystem::path repository = scratch / "home/hub/models--team--model";
  LoopbackServer server{[this](const auto& request) { return answer(request); }};
  ScopedVariable home{"HF_HOME", scratch / "home"}, cache{"HF_HUB_CACHE", ""}, endpoint{"HF_ENDPOINT", server.url()},
      online{"HF_HUB_OFFLINE", ""}, direct{"no_proxy", "127.0.0.1"};
};

}  // namespace tagscope
