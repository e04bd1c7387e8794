#include "corpus/io/format.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/strings.h"
#include "corpus/alignment.h"
#include "corpus/io/folders.h"
#include "corpus/io/foreign_formats.h"
#include "corpus/io/nested_columns.h"
#include "corpus/io/numbered_tags.h"
#include "corpus/io/row_spans.h"
#include "corpus/io/twins.h"
#include "corpus/io/word_pieces.h"

namespace tagscope {
namespace {

/// In the order in which they are tried.
const std::vector<Format>& formats() {
  static const std::vector<Format> all{jsonFormat(),      webAnnoFormat(),    pubTatorFormat(), bratFormat(),
                                       parquetFormat(),   bioCFormat(),       conlluFormat(),   ontoNotesFormat(),
                                       csvFormat(),       inlineTagsFormat(), tagLinesFormat(), slashedFormat(),
                                       segmentedFormat(), twinsFormat(),      conllFormat()};
  return all;
}

/// Counting is twenty times as quick as parsing, and takes no memory.
void refuseIfHuge(const std::filesystem::path& path, Format::Unit unit, const Progress& progress) {
  constexpr std::uintmax_t kBestGzipRatio = 1032;
  std::error_code notRegular;
  const std::uintmax_t size = std::filesystem::file_size(path, notRegular);
  if (notRegular || unit == Format::Unit::Unknown) return;
  InputFile file(path);
  if (size * (file.isGzipped() ? kBestGzipRatio : 1) < 2ULL * TaggedRows::kMostTokens) return;
  const auto setOf = [](std::string_view characters) {
    std::array<bool, 256> set{};
    for (const unsigned char c : characters) set[c] = true;
    return set;
  };
  const auto ends = setOf(unit == Format::Unit::Line ? "\n\r" : "\n\r \t"), startsNoToken = setOf("\n\r \t#-,;");
  std::int64_t tokens = 0, lines = 1;
  unsigned char previous = '\n';
  for (std::string bytes; !(bytes = file.read(1 << 18)).empty();) {
    progress.throwIfStopped();
    for (const unsigned char c : bytes) {
      tokens += ends[previous] && !startsNoToken[c] ? 1 : 0;
      if (tokens > TaggedRows::kMostTokens) throw InputError({path.string(), lines}, TaggedRows::kTooManyTokens);
      lines += c == '\n' ? 1 : 0;
      previous = c;
    }
  }
}

const char* bmesTag(std::size_t position, std::size_t length) {
  if (length == 1) return "S";
  return position == 0 ? "B" : position + 1 == length ? "E" : "M";
}

void splitIntoCharacters(TaggedRows& rows, const ReadOptions& options) {
  TagColumn tags;
  rows.recut([&](Range words) {
    std::vector<NewToken> tokens;
    for (int word = words.begin; word < words.end; ++word) {
      std::vector<std::string_view> parts = characters(rows.text.token(word));
      std::erase(parts, " ");
      for (std::size_t i = 0; i < parts.size(); ++i) {
        tokens.push_back({word, std::string(parts[i])});
        tags.add(bmesTag(i, parts.size()));
      }
      if (std::ssize(tokens) > Text::kLongestSentence && !options.splitSentences)
        throw InputError(rows.placeOf(word),
                         "this sentence has more than 10,000 characters; are the breaks between sentences missing?");
    }
    return tokens;
  });
  rows.columns.push_back(std::move(tags));
}

TaggedRows readLines(const std::filesystem::path& path, ReadRequest& request, const Progress& progress) {
  refuseForeignBytes(path);
  LineReader reader(path, *request.layout.encoding, progress);
  if (!reader.encoding().starts_with("UTF-16")) refuseIfHuge(path, formatOf(reader, request).unit, progress);
  return readRows(reader, request);
}

TaggedRows readPath(const std::filesystem::path& path, ReadRequest& request, const Progress& progress) {
  try {
    std::error_code ignored;
    return (std::filesystem::is_directory(path, ignored) && !isParquet(path) ? readFolder : readOneFile)(path, request,
                                                                                                         progress);
  } catch (const std::bad_alloc&) {
    throw InputError({path.string()}, "the memory ran out while it was read; use a part of it, or a larger machine");
  }
}

}  // namespace

FieldNames ReadRequest::annotations() const {
  FieldNames fields{*layout.gold, *layout.tags};
  std::erase(fields, "");
  fields.resize(std::min<std::size_t>(fields.size(), !wantsTags() ? 0 : purpose == Purpose::Tags ? 1 : 2));
  return fields;
}

std::string describeColumns(const ReadRequest& request) {
  const FieldNames tags = request.annotations();
  const std::string& tokens = *request.layout.tokens;
  if (tags.empty()) return "words in " + tokens;
  if (tags.size() == 1) return fmt::format("tokens in {}, tags in {}", tokens, tags[0]);
  return fmt::format("tokens in {}, gold tags in {}, predicted in {}", tokens, tags[0], tags[1]);
}

const Format& formatOf(LineReader& reader, const ReadRequest& request) {
  const Choice<std::string>& chosen = request.layout.format;
  for (const Format& format : formats()) {
    if (chosen.isOpen() ? format.recognises && format.recognises(reader.sample(), request) : format.name == *chosen)
      return format;
  }
  throw InputError(unknownName("format", *chosen, formatNames()));
}

std::vector<std::string> formatNames() { return namesIn(formats()); }

TaggedRows readRows(const std::filesystem::path& path, ReadRequest request, const Progress& progress) {
  return readPath(path, request, progress);
}

TaggedRows readRows(LineReader& reader, ReadRequest& request) {
  Layout& layout = request.layout;
  const Format& format = formatOf(reader, request);
  if (layout.format.isOpen() && format.isNoProse && !format.readsMarkup) refuseForeignXml(reader);
  layout.format = format.name;
  layout.encoding = reader.encoding();
  if (format.hasColumns && request.options.tokenColumn > 0) layout.tokens = columnName(request.options.tokenColumn);
  if (format.hasColumns && request.options.tagColumn > 0) layout.tags = columnName(request.options.tagColumn);
  if (format.propose) format.propose(reader, request);
  TaggedRows rows = format.read(reader, request);
  rows.description += ", " + reader.encoding();
  return finished(std::move(rows), reader.name(), request);
}

TaggedRows readOneFile(const std::filesystem::path& path, ReadRequest& request, const Progress& progress) {
  Choice<std::string>& format = request.layout.format;
  const bool isDetected = format.isOpen();
  if ((isDetected || *format == "parquet") && isParquet(path)) {
    format = "parquet";
    return finished(readParquet(path, request, progress), path.string(), request);
  }
  const std::filesystem::path annotations = std::filesystem::path(path).replace_extension(".ann");
  if (std::error_code ignored; (isDetected || *format == "brat") &&
                               (path.extension() == ".txt" || path == annotations) &&
                               std::filesystem::exists(annotations, ignored))
    return finished(readBratFolder(path.parent_path(), {annotations}, request, progress), path.string(), request);
  try {
    return readLines(path, request, progress);
  } catch (const InputError&) {
    // Neither of two twin files can be read alone.
    if (!isDetected || !twinsOf(path, request)) throw;
  }
  request.layout = request.options.layout;
  request.layout.format = "twins";
  return readLines(path, request, progress);
}

TaggedRows finished(TaggedRows rows, const std::string& file, const ReadRequest& request) {
  const ReadOptions& options = request.options;
  rows.text.endDocument();
  rows.file = file;
  rows.layout = request.layout;
  if (rows.text.tokenCount() == 0 && request.takeText) return rows;
  if (rows.text.tokenCount() > 0) joinWordPieces(rows, request);
  if (rows.text.tokenCount() == 0) throw InputError({file}, "has no tokens");
  if (request.wantsTags() && rows.columns.empty() && options.task != Task::Cws)
    throw InputError({file}, "has no tags in its layout", {{"name them with", "tag-field"}});
  if (request.purpose == Purpose::GoldAndPredicted && rows.columns.size() != 2)
    throw InputError({file}, "holds one set of tags; give the gold file and the predicted file");
  if (rows.text.columns().size() < options.attributeColumns.size())
    throw InputError({file}, fmt::format("was read as {}, which has no further columns", rows.description),
                     {{"leave out", "attribute-column"}});
  NumberedTags(options.labels).name(rows);
  if (options.task != Task::Pos && !rows.hasOffsets) readSpanColumns(rows, options);
  if (options.task == Task::Cws && rows.columns.empty()) splitIntoCharacters(rows, options);
  return rows;
}

ProposedLayout proposeLayout(const std::filesystem::path& path, ReadRequest request, const Progress& progress) {
  const ReadOptions options = request.options;
  try {
    TaggedRows rows = readPath(path, request, progress);
    std::set<Scheme> schemes;
    for (const TagColumn& column : rows.columns) schemes.insert(schemeOf(rows, rows.text, column, options));
    if (schemes.size() == 1) rows.noteScheme(*schemes.begin());
    return {rows.layout};
  } catch (const InputError&) {
    return {request.layout, std::current_exception()};
  }
}

}  // namespace tagscope
