#include "study/runs/catalog.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "base/files.h"
#include "base/toml_table.h"
#include "net/download.h"

namespace tagscope {
namespace {

constexpr const char* kPublicCorpora =
#include "catalog.toml.inc"
    ;

std::vector<PublicCorpus> readPublicCorpora() {
  const toml::table document = TomlTable::parse(kPublicCorpora, "catalog.toml");
  const TomlTable root(document, "catalog.toml");
  std::vector<PublicCorpus> all;
  for (const toml::node* node : root.list("corpora")) {
    const TomlTable table = root.tableAt(*node);
    // Another task on the files of an earlier corpus.
    const auto like = std::ranges::find(all, table.text("files-of"), &PublicCorpus::name);
    PublicCorpus corpus = like != all.end() ? *like
                                            : PublicCorpus{.credit = table.text("credit"),
                                                           .terms = table.text("terms"),
                                                           .folder = table.text("folder")};
    corpus.name = table.text("name");
    corpus.task = parseTask(table.text("task"));
    corpus.about = table.text("about");
    for (const SplitName split : kSplitNames) {
      const std::vector<const toml::node*> counts = root.tableAt(table.at("sizes")).list(nameOf(split));
      const auto count = [&](int i) { return counts.at(i)->value_or(0); };
      corpus.sizes[static_cast<std::size_t>(split)] = {count(0), count(1), count(2), count(3)};
      for (const toml::node* entry : table.list(nameOf(split))) {
        const TomlTable file = root.tableAt(*entry);
        corpus.files.push_back({split, join({table.text("repository"), table.text("commit"), file.text("path")}, "/"),
                                file.number("bytes", 1, std::numeric_limits<int>::max(), 0), file.text("sha256")});
      }
    }
    if (table.has("attribute-from-id"))
      addNamedValue(corpus.idAttributes, table.text("attribute-from-id"), "attribute-from-id");
    all.push_back(std::move(corpus));
  }
  return all;
}

void fetchFile(const PublicCorpus& entry, const PublicCorpus::File& file, std::string mirror, const std::string& name,
               const std::filesystem::path& target, const Progress& progress) {
  if (mirror.empty()) mirror = environmentVariable("TAGSCOPE_MIRROR");
  std::string base = mirror.empty() ? "https://raw.githubusercontent.com" : mirror;
  if (base.starts_with("file://")) base.erase(0, std::string_view("file://").size());
  if (!base.ends_with('/')) base += '/';
  const std::string pinned = base + file.path, flat = base + entry.folder + "/" + name;
  if (base.find("://") == std::string::npos) {
    if (!std::filesystem::exists(pinned) && !std::filesystem::exists(flat))
      throw InputError(fmt::format("the mirror has neither {} nor {}", flat, pinned));
    return copyChecked(std::filesystem::exists(pinned) ? pinned : flat, target, file.sha256);
  }
  try {
    const bool isFlat = !mirror.empty() && fetchHeaders({pinned}, progress).status == 404;
    download({isFlat ? flat : pinned}, target, file.sha256, progress);
  } catch (const NetworkError& error) {
    throw NetworkError(
        fmt::format("{} could not be downloaded ({}); check the network and HTTPS_PROXY, or use a mirror", entry.name,
                    error.what()));
  }
}

}  // namespace

std::string PublicCorpus::description() const {
  return fmt::format("{}. Credit: {}. Terms: {}.", about, credit, terms);
}

const std::vector<PublicCorpus>& publicCorpora() {
  static const std::vector<PublicCorpus> all = readPublicCorpora();
  return all;
}

const PublicCorpus* findPublicCorpus(const std::string& name) {
  const auto found = std::ranges::find(publicCorpora(), name, &PublicCorpus::name);
  return found == publicCorpora().end() ? nullptr : &*found;
}

ReadCorpus fetchCorpus(const PublicSource& wanted, const std::string& mirror, const Progress& progress) {
  const PublicCorpus& entry = *wanted.entry;
  const TemporaryFolder folder;
  CorpusSource source{.name = wanted.name.empty() ? entry.name : wanted.name,
                      .options = {entry.task},
                      .idAttributes = entry.idAttributes,
                      .folds = wanted.folds,
                      .cut = wanted.cut};
  for (std::size_t i = 0; i < entry.files.size(); ++i) {
    const PublicCorpus::File& file = entry.files[i];
    const bool inFolder = std::ranges::count(entry.files, file.split, &PublicCorpus::File::split) > 1;
    const std::string name =
        (inFolder ? nameOf(file.split) + "/" : "") + std::filesystem::path(file.path).filename().string();
    source.fileOf(file.split) = folder / (inFolder ? nameOf(file.split) : name);
    makeFolder((folder / name).parent_path());
    fetchFile(entry, file, mirror, name, folder / name, progress.part(i, entry.files.size()));
  }
  ReadCorpus read = std::move(readCorpora(source, {progress.stop}).front());
  read.corpus.description = entry.description();
  const std::string gone = (folder / "").string();
  for (std::string& warning : read.report.warnings) {
    if (warning.starts_with(gone)) warning.erase(0, gone.size());
  }
  return read;
}

}  // namespace tagscope
