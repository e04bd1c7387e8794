#include "net/hub.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <regex>
#include <set>

#include "base/file_lock.h"
#include "base/files.h"
#include "base/json.h"
#include "base/sha256.h"
#include "base/strings.h"
#include "net/download.h"

namespace tagscope {
namespace {

namespace fs = std::filesystem;

/// In our cache: for a commit with pickled weights, the commit that has them converted.
constexpr const char* kConversions = "conversions";

/// The first of these that is set.
std::string variableOr(std::initializer_list<const char*> names, const std::string& fallback) {
  for (const char* name : names) {
    if (std::string value = environmentVariable(name); !value.empty()) return value;
  }
  return fallback;
}

/// With ~ and $NAME expanded, as the hub's own client does, since a service file or a notebook sets them unexpanded.
fs::path pathOr(std::initializer_list<const char*> names, const fs::path& fallback) {
  std::string rest = variableOr(names, ""), path;
  if (rest.empty()) return fallback;
  if (rest == "~" || rest.starts_with("~/")) rest.replace(0, 1, "$HOME");
  static const std::regex kVariable(R"(\$(\w+)|\$\{(\w+)\})");
  for (std::smatch match; std::regex_search(rest, match, kVariable); rest = match.suffix())
    path += match.prefix().str() + variableOr({(match.str(1) + match.str(2)).c_str()}, match.str());
  return path + rest;
}

fs::path hubHome() { return pathOr({"HF_HOME"}, userCacheFolder() / "huggingface"); }

fs::path hubCache() {
  return pathOr({"HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "TRANSFORMERS_CACHE", "PYTORCH_TRANSFORMERS_CACHE"},
                hubHome() / "hub");
}

std::string hubEndpoint() {
  std::string endpoint = variableOr({"HF_ENDPOINT"}, "https://huggingface.co");
  while (endpoint.ends_with('/')) endpoint.pop_back();
  return endpoint;
}

std::string firstLineOf(const fs::path& file) {
  std::error_code ignored;
  const std::string text = fs::is_regular_file(file, ignored) ? readFile(file) : "";
  return text.substr(0, text.find_first_of("\r\n"));
}

bool isOn(std::initializer_list<const char*> names) {
  const std::string value = lowerCase(variableOr(names, ""));
  return value == "1" || value == "true" || value == "yes" || value == "on";
}

bool isOffline() { return isOn({"HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"}); }

std::string hubToken() {
  if (isOn({"HF_HUB_DISABLE_IMPLICIT_TOKEN"})) return {};
  return variableOr({"HF_TOKEN", "HUGGING_FACE_HUB_TOKEN"},
                    firstLineOf(pathOr({"HF_TOKEN_PATH"}, hubHome() / "token")));
}

/// `code` is the hub's X-Error-Code.
std::string whyRefused(const std::string& code, const std::string& id, const std::string& answer) {
  const std::string token = isOn({"HF_HUB_DISABLE_IMPLICIT_TOKEN"}) ? "unset HF_HUB_DISABLE_IMPLICIT_TOKEN"
                            : hubToken().empty()                    ? "set HF_TOKEN"
                                                                    : "see that the token that is set may read it";
  if (code == "GatedRepo")
    return fmt::format("is gated ({}); ask for access at {}/{}, and {}", answer, hubEndpoint(), id, token);
  if (code == "RevisionNotFound") return fmt::format("the model has no such revision ({})", answer);
  return fmt::format(
      "there is no such folder, and the hub has no such model for you ({}); check the name, or {} if the model is "
      "private",
      answer, token);
}

std::string inAddress(const std::string& reference) {
  return fmt::format("{}", fmt::join(splitAt(reference, '/'), "%2F"));
}

/// Such a word is safe in an address and in a path.
bool isPlainWord(std::string_view word) {
  const auto plain = [](unsigned char c) { return c < 0x80 && (std::isalnum(c) || c == '-' || c == '_' || c == '.'); };
  return !word.empty() && word.size() <= 100 && word[0] != '.' && std::ranges::all_of(word, plain);
}

std::string withoutQuotes(std::string tag) {
  if (tag.starts_with("W/")) tag.erase(0, 2);
  std::erase(tag, '"');
  return tag;
}

}  // namespace

ModelSource::ModelSource(std::string name, std::string revision) : name_(std::move(name)) {
  std::error_code ignored;
  if (fs::is_directory(name_, ignored)) return;
  if (fs::exists(name_, ignored)) throw InputError({name_}, "is a file; name the model's folder");
  id_ = name_.substr(0, name_.find('@'));
  if (id_ != name_) reference_ = name_.substr(id_.size() + 1);
  const std::vector<std::string_view> parts = splitAt(id_, '/');
  if (parts.size() > 2 || !std::ranges::all_of(parts, isPlainWord) ||
      !std::ranges::all_of(splitAt(reference_, '/'), isPlainWord))
    throw InputError({name_}, "there is no such folder, and it is no name on the hub, such as dslim/bert-base-NER");
  repository_ = hubCache() / fmt::format("models--{}", fmt::join(parts, "--"));
  const bool isCommit = std::regex_match(reference_, std::regex("[0-9a-f]{40}"));
  revision_ = !revision.empty() ? std::move(revision)
              : isCommit        ? reference_
                                : firstLineOf(repository_ / "refs" / reference_);
  if (!isPlainWord(revision_)) revision_.clear();
}

std::optional<ModelSource> ModelSource::knownConversion() const {
  if (revision_.empty()) return std::nullopt;
  const std::string commit = firstLineOf(userCacheFolder() / "tagscope" / kConversions / conversionKey());
  return isPlainWord(commit) ? std::optional(ModelSource(name_, commit)) : std::nullopt;
}

std::optional<ModelSource> ModelSource::findConversion(const Progress& progress) const {
  constexpr int kMostPages = 20;
  if (revision_.empty() || isOffline()) return std::nullopt;
  const auto ask = [&](const std::string& what) {
    return parseJson(fetchText({fmt::format("{}/api/models/{}/{}", hubEndpoint(), id_, what), hubToken()}, progress));
  };
  try {
    for (int page = 0; page < kMostPages; ++page) {
      const nlohmann::json list = ask(fmt::format("discussions?type=pull_request&status=open&p={}", page));
      for (const nlohmann::json& request : list.at("discussions")) {
        // Anyone can open a request with this title, so only the hub's own counts.
        if (request.at("title") != "Adding `safetensors` variant of this model" || request.at("status") != "open" ||
            request.at("isPullRequest") != true || request.value("/author/name"_json_pointer, "") != "SFconvertbot")
          continue;
        const nlohmann::json commits =
            ask("commits/" + inAddress(fmt::format("refs/pr/{}", request.at("num").get<int>())));
        if (commits.at(1).at("id") != nlohmann::json(revision_)) continue;
        writeFile(cacheFolder(kConversions) / conversionKey(), commits.at(0).at("id").get<std::string>());
        return knownConversion();
      }
      if (list.at("start").get<std::size_t>() + list.at("discussions").size() >= list.at("count").get<std::size_t>())
        break;
    }
  } catch (const NetworkError&) {
    return std::nullopt;  // A mirror may serve files alone.
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
  return std::nullopt;
}

fs::path ModelSource::localPath(const std::string& file) const {
  if (!isPlainWord(file))
    throw InputError({name_}, fmt::format("names the file {}, which is no plain name", inQuotes(file)));
  return repository_.empty() ? fs::path(name_) / file : repository_ / "snapshots" / revision_ / file;
}

std::string ModelSource::urlOf(const std::string& file) const {
  return fmt::format("{}/{}/resolve/{}/{}", hubEndpoint(), id_, revision_.empty() ? inAddress(reference_) : revision_,
                     file);
}

fs::path ModelSource::lockFile(const std::string& name) const {
  const fs::path folder = repository_.parent_path() / ".locks" / repository_.filename();
  makeFolder(folder);
  return folder / (name + ".lock");
}

std::optional<std::string> ModelSource::askHub(const std::string& file, bool sure, const Progress& progress) {
  if (repository_.empty() || fs::exists(repository_ / ".no_exist" / revision_ / file)) return std::nullopt;
  if (isOffline()) {
    if (!sure && !revision_.empty()) return std::nullopt;
    throw InputError(
        {name_},
        fmt::format(
            "is no folder, the hub's cache lacks its {}, and HF_HUB_OFFLINE is set; unset it to download the model",
            file));
  }
  Headers headers;
  try {
    headers = fetchHeaders({urlOf(file), hubToken()}, progress);
  } catch (const NetworkError& error) {
    throw NetworkError(fmt::format(
        "{}: the hub cannot be reached ({}); check the network and HTTPS_PROXY, or name a folder that holds the model",
        name_, error.what()));
  }
  auto& values = headers.values;
  // The hub's own answer counts, whatever the file server behind it makes of a request for headers.
  const bool linked = values.contains("x-linked-etag");
  if (headers.status == 404 && !linked && !revision_.empty() && values["x-error-code"] != "RevisionNotFound") {
    // Other programs trust the mark too, and only the hub itself can know that a file is absent.
    if (const std::string& commit = values["x-repo-commit"];
        values["x-error-code"] == "EntryNotFound" && isPlainWord(commit)) {
      makeFolder(repository_ / ".no_exist" / commit);
      writeFile(repository_ / ".no_exist" / commit / file, "");
    } else if (sure) {
      throw NetworkError(
          fmt::format("{}: found HTTP 404, but not from the hub, so it is unknown whether the model has that "
                      "file; check the proxy and HF_ENDPOINT, or name a folder that holds the model",
                      urlOf(file)));
    }
    return std::nullopt;
  }
  if (!linked && (headers.status == 401 || headers.status == 403 || headers.status == 404)) {
    throw InputError({name_},
                     whyRefused(values["x-error-code"], id_, fmt::format("HTTP {} for {}", headers.status, file)));
  }
  std::string blob = withoutQuotes(values[linked ? "x-linked-etag" : "etag"]), commit = values["x-repo-commit"];
  if ((headers.status != 200 && !linked) || !isPlainWord(blob) || !isPlainWord(commit)) {
    throw NetworkError(
        fmt::format("{}: found no answer of a model hub (HTTP {}); check HF_ENDPOINT, or try again later", urlOf(file),
                    headers.status));
  }
  if (revision_.empty()) {
    revision_ = commit;
    makeFolder((repository_ / "refs" / reference_).parent_path());
    const FileLock lock(lockFile("refs"), progress);
    writeFile(repository_ / "refs" / reference_, commit);
  }
  return blob;
}

void ModelSource::fetch(const std::string& file, const std::string& blob, const Progress& progress) const {
  const fs::path link = localPath(file);
  for (const fs::path& folder : {repository_ / "blobs", link.parent_path()}) makeFolder(folder);
  const FileLock lock(lockFile(blob), progress);
  // The hub names a large file by its SHA-256.
  if (!fs::exists(repository_ / "blobs" / blob))
    download({urlOf(file), hubToken()}, repository_ / "blobs" / blob, blob.size() == 64 ? blob : "", progress);
  if (fs::exists(link)) return;
  fs::remove(link);
  fs::create_symlink(fs::path("../../blobs") / blob, link);
}

bool ModelSource::has(const std::string& file, const Progress& progress) {
  return fs::exists(localPath(file)) || askHub(file, false, progress);
}

std::optional<fs::path> ModelSource::cached(const std::string& file) const {
  return fs::exists(localPath(file)) ? std::optional(localPath(file)) : std::nullopt;
}

std::string ModelSource::checksum() const {
  // Which of a tokenizer's files the hub's cache has depends on the programs that have used it.
  static const std::regex kOfHub(R"(config\.json|model(-.*)?\.safetensors)"),
      kOfFolder(
          R"((config|tokenizer.*|vocab|added_tokens|special_tokens_map)\.json|(vocab|merges)\.txt|spm\.model|model(-.*)?\.safetensors)");
  std::set<fs::path> files;
  std::error_code missing;
  for (const fs::path& file : fs::directory_iterator(localPath("config.json").parent_path(), missing)) {
    if (std::regex_match(file.filename().string(), repository_.empty() ? kOfFolder : kOfHub)) files.insert(file);
  }
  if (std::ranges::count(files, ".safetensors", &fs::path::extension) == 0) return {};
  Sha256 digest;
  for (const fs::path& file : files) digest.add(file.filename().string()).add(sha256OfFile(file));
  return digest.finish();
}

std::optional<fs::path> ModelSource::find(const std::string& file, const Progress& progress) {
  return get(file, true, progress);
}

std::optional<fs::path> ModelSource::findIfServed(const std::string& file, const Progress& progress) {
  return get(file, false, progress);
}

std::optional<fs::path> ModelSource::get(const std::string& file, bool sure, const Progress& progress) {
  if (fs::exists(localPath(file))) return localPath(file);
  const std::optional<std::string> blob = askHub(file, sure, progress);
  if (!blob) return std::nullopt;
  fetch(file, *blob, progress);
  return localPath(file);
}

}  // namespace tagscope
