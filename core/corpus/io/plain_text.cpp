#include "corpus/io/plain_text.h"

#include <algorithm>
#include <map>
#include <utility>

#include "base/strings.h"
#include "corpus/io/folders.h"
#include "corpus/io/foreign_formats.h"
#include "corpus/offsets.h"
#include "corpus/tokenising.h"

namespace tagscope {
namespace {

bool isPlainlyCorpus(LineReader& reader, const ReadRequest& request) {
  const ReadOptions& options = request.options;
  if (!options.layout.format.isOpen() || options.tokenColumn > 0 || !options.layout.tokens->empty())
    return *options.layout.format != "text";
  const Format& format = formatOf(reader, request);
  return !format.isNoProse || format.isNoProse(reader.sample(), options);
}

TaggedRows readCorpusToTag(LineReader& reader, ReadRequest request) {
  try {
    return readRows(reader, request);
  } catch (const InputError& error) {
    if (!request.options.layout.format.isOpen() || error.place().file != reader.name()) throw;
    throw error.withRemedy({"to tag all its characters as prose, use", "format", "text"});
  }
}

/// Gathers short documents into parts, and cuts long ones where a paragraph or a sentence ends.
class PartMaker {
 public:
  PartMaker(TokenHabits habits, const std::function<void(const TextPart&)>& take)
      : habits_(std::move(habits)), take_(take) {}

  void add(Document document) {
    const std::string text = std::exchange(document.text, {});
    open_ = std::move(document);
    for (std::size_t at = 0; at < text.size(); at += kPartBytes) addText(std::string_view(text).substr(at, kPartBytes));
    endDocument();
  }

  void addLines(LineReader& reader, std::string id) {
    open_ = {.id = std::move(id)};
    for (std::string_view line; reader.next(line);) {
      addText(line);
      addText(reader.lineEnd());
    }
    endDocument();
  }

  void flush() {
    if (part_.text.tokenCount() > 0) take_(part_);
    part_ = {};
    bytes_ = 0;
  }

 private:
  static constexpr std::size_t kPartBytes = 1 << 17;

  void addText(std::string_view text) {
    for (open_.text += text; open_.text.size() > 2 * kPartBytes;) {
      const std::size_t end = endOfPart();
      addPart(end);
      offset_ += OffsetMap(std::string_view(open_.text).substr(0, end)).length();
      open_.text.erase(0, end);
      flush();
    }
  }

  std::size_t endOfPart() const {
    const std::string_view text = std::string_view(open_.text).substr(0, 2 * kPartBytes);
    for (const std::string_view end : {"\n\n", "\n\r\n", ".\n", ".\r\n", "\n", ". ", "。", " "}) {
      if (const std::size_t at = text.find(end, kPartBytes); at != std::string_view::npos) return at + end.size();
    }
    std::size_t end = kPartBytes;
    while ((static_cast<unsigned char>(text[end]) & 0xC0) == 0x80) ++end;
    return end;
  }

  void addPart(std::size_t bytes) {
    Text text = tokenise(std::string_view(open_.text).substr(0, bytes), habits_);
    if (text.tokenCount() == 0) return;
    text.documents()[0].id = open_.id;
    text.documents()[0].metadata = open_.metadata;
    if (part_.text.tokenCount() == 0) part_.offset = offset_;
    part_.text.append(text, {0, text.sentenceCount()});
    bytes_ += bytes;
  }

  void endDocument() {
    addPart(open_.text.size());
    offset_ = 0;
    if (bytes_ >= kPartBytes) flush();
  }

  TokenHabits habits_;
  const std::function<void(const TextPart&)>& take_;
  Document open_;            ///< With the text that is in no part yet.
  std::int64_t offset_ = 0;  ///< Of that text.
  TextPart part_;
  std::size_t bytes_ = 0;
};

}  // namespace

std::vector<std::string> readPartsToTag(const std::vector<std::filesystem::path>& paths, const ReadOptions& options,
                                        const TokenHabits& habits, const std::function<void(const TextPart&)>& take) {
  TokenHabits chosen = habits;
  chosen.splitsCharacters = options.task == Task::Cws;
  PartMaker parts(std::move(chosen), take);
  const ReadRequest request{.options = options, .purpose = Purpose::TokensOnly, .takeText = [&](Document document) {
                              parts.add(std::move(document));
                            }};
  std::vector<std::string> notes;
  const auto addRows = [&](TaggedRows rows) {
    std::ranges::move(rows.allWarnings(), std::back_inserter(notes));
    if (rows.text.tokenCount() > 0) parts.flush();
    if (rows.text.tokenCount() > 0) take({std::move(rows.text)});
    return rows.description;
  };
  const auto addFile = [&](const std::filesystem::path& file, const std::string& id) -> std::string {
    if (isParquet(file)) return addRows(readRows(file, request));
    refuseForeignBytes(file);
    LineReader reader(file, *options.layout.encoding);
    reader.allowLongLines();
    const bool isCorpus = isPlainlyCorpus(reader, request);
    reader.allowLongLines(!isCorpus);
    if (isCorpus) return addRows(readCorpusToTag(reader, request));
    parts.addLines(reader, id);
    return "plain text";
  };

  for (const std::filesystem::path& path : paths) {
    std::map<std::string, int> layouts;
    if (std::error_code ignored; !std::filesystem::is_directory(path, ignored) || isParquet(path)) {
      const std::string layout = addFile(path, paths.size() > 1 ? path.string() : "");
      notes.push_back(path.string() + ": " + layout);
      continue;
    }
    FolderFiles files(path);
    for (const std::filesystem::path& file : files.all()) {
      if (file.extension() == ".ann" || file.extension() == ".conf") {
        files.passOver(file);  // brat keeps these beside its texts.
      } else {
        ++layouts[addFile(file, paths.size() > 1 ? file.generic_string() : files.nameOf(file))];
      }
    }
    for (const auto& [layout, count] : layouts)
      notes.push_back(fmt::format("{}: {}, {}", path.string(), counted(count, "file"), layout));
    if (layouts.empty()) notes.push_back(path.string() + ": no files");
    notes.back() += files.describePassedOver();
  }

  parts.flush();
  return notes;
}

Text readTextToTag(const std::filesystem::path& path, const ReadOptions& options, const TokenHabits& habits) {
  Text all;
  readPartsToTag({path}, options, habits,
                 [&](const TextPart& part) { all.append(part.text, {0, part.text.sentenceCount()}); });
  return all;
}

}  // namespace tagscope
