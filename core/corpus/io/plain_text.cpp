#include "corpus/io/plain_text.h"

#include <algorithm>
#include <map>
#include <utility>

#include "base/strings.h"
#include "corpus/io/folders.h"
#include "corpus/io/foreign_formats.h"
#include "corpus/io/records/csv_cells.h"
#include "corpus/io/records/records.h"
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

/// A table whose header has no name that corpora use shows only by its extension, or by the column that was asked for.
bool isTableOfTexts(LineReader& reader, const ReadRequest& request) {
  const Layout& layout = request.options.layout;
  if (reader.sample().empty() || (!layout.format.isOpen() && *layout.format != "csv")) return false;
  const std::string& header = reader.sample().front();
  const std::filesystem::path file(lowerCase(reader.name()));
  const std::filesystem::path extension = (file.extension() == ".gz" ? file.stem() : file).extension();
  const ReadRequest unaided{.options = {.task = request.options.task}, .purpose = request.purpose};
  const Format& format = formatOf(reader, unaided);
  if (!format.isNoProse || format.isNoProse(reader.sample(), request.options)) {
    if (format.name != "conll" || extension != ".csv") return false;
  }
  const auto namesColumn = [&](char delimiter) {
    return std::ranges::count(trimmedCells(header, delimiter), *layout.tokens) > 0;
  };
  if (!layout.tokens->empty() && std::ranges::any_of(std::string_view(",\t;|"), namesColumn)) return true;
  return extension == ".csv" || extension == ".tsv" || !layout.format.isOpen();
}

TextPart tokenisedPart(Document document, std::string_view text, const TokenHabits& habits) {
  TextPart part{tokenise(text, habits)};
  document.text = text;
  part.text.documents()[0] = std::move(document);
  return part;
}

TokenHabits habitsFor(Task task, TokenHabits habits) {
  habits.splitsCharacters = task == Task::Cws;
  return habits;
}

TaggedRows readCorpusToTag(LineReader& reader, ReadRequest request) {
  try {
    return readRows(reader, request);
  } catch (const InputError& error) {
    if (!request.options.layout.format.isOpen() || error.place().file != reader.name()) throw;
    throw error.withRemedy({"to tag all its characters as prose, use", "format", "text"});
  }
}

/// What brat keeps there, and the file that a shell has opened for our own output.
bool isBesideTexts(const std::filesystem::path& file) {
  std::error_code ignored;
  return file.extension() == ".ann" || file.extension() == ".conf" ||
         std::filesystem::equivalent(file, "/dev/stdout", ignored);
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
    int number = 1;
    for (std::string_view line; reader.next(line); number = reader.lineNumber()) {
      if (reader.lineNumber() > number && reader.lineHadMark()) addText("\uFEFF");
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
    const TextPart next = tokenisedPart({.id = open_.id, .metadata = open_.metadata},
                                        std::string_view(open_.text).substr(0, bytes), habits_);
    if (next.text.tokenCount() == 0) {
      if (offset_ > 0 || bytes < open_.text.size()) return;
      flush();
      return take_(next);
    }
    if (part_.text.tokenCount() == 0) part_.offset = offset_;
    part_.text.append(next.text, {0, next.text.sentenceCount()});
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

/// Says how the file was read.
std::string readFileToTag(const std::filesystem::path& file, const std::string& id, const ReadRequest& request,
                          PartMaker& parts, const std::function<std::string(TaggedRows)>& addRows) {
  if (isParquet(file)) return addRows(readRows(file, request));
  refuseForeignBytes(file);
  LineReader reader(file, *request.options.layout.encoding);
  reader.allowLongLines();
  if (isTableOfTexts(reader, request)) {
    ReadRequest table = request;
    table.layout.format = "csv";
    table.layout.row.propose(RowKind::Standoff);
    reader.allowLongLines(false);
    return addRows(readCorpusToTag(reader, table));
  }
  const bool isCorpus = isPlainlyCorpus(reader, request);
  reader.allowLongLines(!isCorpus);
  if (isCorpus) return addRows(readCorpusToTag(reader, request));
  parts.addLines(reader, id);
  return "plain text";
}

}  // namespace

std::vector<std::string> readPartsToTag(const std::vector<std::filesystem::path>& paths, const ReadOptions& options,
                                        const TokenHabits& habits, const std::function<void(const TextPart&)>& take,
                                        const Progress& progress) {
  PartMaker parts(habitsFor(options.task, habits), take);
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
  const auto addFile = [&](const std::filesystem::path& file, const std::string& id) {
    return readFileToTag(file, id, request, parts, addRows);
  };

  // All are listed first, since the output may be written into one of them.
  std::map<std::filesystem::path, FolderFiles> folders;
  for (const std::filesystem::path& path : paths) {
    if (std::error_code ignored; std::filesystem::is_directory(path, ignored) && !isParquet(path))
      folders.try_emplace(path, path);
  }
  for (const std::filesystem::path& path : paths) {
    if (!folders.contains(path)) {
      const std::string layout = addFile(path, paths.size() > 1 ? path.string() : "");
      notes.push_back(path.string() + ": " + layout);
      continue;
    }
    std::map<std::string, int> layouts;
    FolderFiles& files = folders.at(path);
    for (double done = 0; const std::filesystem::path& file : files.all()) {
      progress.report(done++ / static_cast<double>(files.all().size()), files.nameOf(file));
      if (isBesideTexts(file)) {
        files.passOver(file);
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

TextPart readRecordToTag(std::string_view line, const Place& place, const ReadOptions& options,
                         const TokenHabits& habits) {
  JsonValue record = atPlace(place, [&] { return parseJson(line); });
  if (record.is_string()) record = {{"text", record}};
  if (!record.is_object())
    throw InputError(place, fmt::format("found a JSON {}, but expected an object with a text", record.type_name()));
  std::optional<Document> found;
  ReadRequest request{.options = options, .purpose = Purpose::TokensOnly, .takeText = [&](Document document) {
                        found = std::move(document);
                      }};
  RecordReader records(place.file, request);
  records.add(record, static_cast<int>(place.line));
  TaggedRows rows = finished(records.finish("JSON Lines"), place.file, request);
  if (found) return tokenisedPart(*found, found->text, habits);
  if (rows.text.tokenCount() == 0) throw InputError(place, "found no text in this record");
  return {std::move(rows.text)};
}

}  // namespace tagscope
