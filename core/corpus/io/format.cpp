#include "corpus/io/format.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/strings.h"
#include "corpus/alignment.h"
#include "corpus/io/foreign_formats.h"
#include "corpus/io/nested_columns.h"
#include "corpus/io/numbered_tags.h"
#include "corpus/io/tag_spelling.h"
#include "corpus/io/word_pieces.h"
#include "corpus/label_map.h"

namespace tagscope {
namespace {

/// In the order in which they are tried.
const std::vector<Format>& formats() {
  static const std::vector<Format> all{jsonFormat(),      webAnnoFormat(),    pubTatorFormat(), bratFormat(),
                                       parquetFormat(),   bioCFormat(),       conlluFormat(),   ontoNotesFormat(),
                                       csvFormat(),       inlineTagsFormat(), tagLinesFormat(), slashedFormat(),
                                       segmentedFormat(), conllFormat()};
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

/// Empty unless each token of each span has a number from 0 to 1.
std::vector<float> confidencesOf(const TaggedRows& rows, const Spans& spans) {
  const auto column = rows.text.columns().find(TaggedRows::kConfidence);
  if (column == rows.text.columns().end()) return {};
  std::vector<float> lowest(spans.size(), 1);
  for (std::size_t i = 0; i < spans.size(); ++i) {
    for (int token = spans[i].begin; token < spans[i].end; ++token) {
      const float confidence = parseNumber<float>(column->second[token]).value_or(-1);
      if (std::isnan(confidence) || confidence < 0 || confidence > 1) return {};
      lowest[i] = std::min(lowest[i], confidence);
    }
  }
  return lowest;
}

/// Results that nobody can have meant, and that a wrong column or separator gives.
void warnOfOddLabels(TaggedRows& rows, const Tagging& tagging) {
  if (tagging.spans.empty()) rows.warnings.push_back(rows.file + ": has no spans at all; was the right column read?");
  const auto odd = std::ranges::find_if(tagging.labels.strings(), [](const std::string& label) {
    const auto holdsTag = [&](char joiner) { return std::ranges::any_of(splitAt(label, joiner), isLabelledTag); };
    return parseNumber<double>(label) || isSpecialSymbol(label) || holdsTag(' ') || holdsTag('/');
  });
  if (odd != tagging.labels.strings().end())
    rows.warnings.push_back(
        fmt::format("{}: has the odd label {}; was the right column read?", rows.file, inQuotes(*odd)));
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

/// What every format's rows go through.
TaggedRows finished(TaggedRows rows, const std::string& file, const ReadRequest& request) {
  const ReadOptions& options = request.options;
  rows.text.endDocument();
  rows.file = file;
  if (rows.text.tokenCount() == 0 && request.takeText) return rows;
  if (rows.text.tokenCount() > 0) joinWordPieces(rows, request);
  if (rows.text.tokenCount() == 0) throw InputError({file}, "has no tokens");
  if (request.columns == ReadRequest::Columns::GoldAndPredicted && rows.columns.size() != 2)
    throw InputError({file}, "holds one set of tags; give the gold file and the predicted file");
  if (rows.text.columns().size() < options.attributeColumns.size())
    throw InputError({file}, fmt::format("was read as {}, which has no further columns", rows.layout),
                     {{"leave out", "attribute-column"}});
  NumberedTags(options.labels).name(rows);
  if (options.task != Task::Pos && !rows.hasOffsets) readSpanColumns(rows, options);
  if (options.task == Task::Cws && rows.columns.empty()) splitIntoCharacters(rows, options);
  return rows;
}

TaggedRows readOneFile(const std::filesystem::path& path, const ReadRequest& request, const Progress& progress) {
  const std::string& format = request.options.format;
  if ((format.empty() || format == "parquet") && isParquet(path))
    return finished(readParquet(path, request, progress), path.string(), request);
  const std::filesystem::path annotations = std::filesystem::path(path).replace_extension(".ann");
  if (std::error_code ignored; (format.empty() || format == "brat") &&
                               (path.extension() == ".txt" || path == annotations) &&
                               std::filesystem::exists(annotations, ignored)) {
    return finished(readBratFolder(path.parent_path(), {annotations}, request, progress), path.string(), request);
  }
  refuseForeignBytes(path);
  LineReader reader(path, request.options.encoding, progress);
  if (!reader.encoding().starts_with("UTF-16")) refuseIfHuge(path, formatOf(reader, request).unit, progress);
  return readRows(reader, request);
}

TaggedRows readFolder(const std::filesystem::path& path, const ReadRequest& request, const Progress& progress) {
  const std::vector<std::filesystem::path> files = filesIn(path);
  TaggedRows all;
  all.file = (path.has_filename() ? path : path.parent_path()).string();
  const std::string& format = request.options.format;
  if (format == "brat" || (format.empty() && std::ranges::count(files, ".ann", &std::filesystem::path::extension) > 0))
    return finished(readBratFolder(path, files, request, progress), all.file, request);
  for (std::size_t i = 0; i < files.size(); ++i) {
    progress.report(static_cast<double>(i) / static_cast<double>(files.size()),
                    "Reading " + files[i].filename().string());
    const TaggedRows rows = readOneFile(files[i], request, {progress.stop});
    all.hasTokens = all.hasTokens && rows.hasTokens;
    all.append(rows, files[i].lexically_relative(path).generic_string(), request.options.task);
  }
  all.layout = counted(std::ssize(files), "file") + ", " + all.layout;
  return all;
}

}  // namespace

const Format& formatOf(LineReader& reader, const ReadRequest& request) {
  const std::string& chosen = request.options.format;
  for (const Format& format : formats()) {
    if (chosen.empty() ? format.recognises(reader.sample(), request) : format.name == chosen) return format;
  }
  throw InputError(unknownName("format", chosen, formatNames()));
}

std::vector<std::string> formatNames() { return namesIn(formats()); }

std::vector<std::filesystem::path> filesIn(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    const std::string within = "/" + entry.path().lexically_relative(folder).generic_string();
    if (entry.is_regular_file() && within.find("/.") == std::string::npos) files.push_back(entry.path());
  }
  const auto isOther = [](const std::filesystem::path& file) {
    return file.filename().string().find("gold_conll") == std::string::npos;
  };
  if (!std::ranges::all_of(files, isOther)) std::erase_if(files, isOther);
  if (files.empty()) throw InputError({folder.string()}, "is a folder with no files");
  std::ranges::sort(files);
  return files;
}

TaggedRows readRows(const std::filesystem::path& path, const ReadRequest& request, const Progress& progress) {
  try {
    std::error_code ignored;
    return (std::filesystem::is_directory(path, ignored) && !isParquet(path) ? readFolder : readOneFile)(path, request,
                                                                                                         progress);
  } catch (const std::bad_alloc&) {
    throw InputError({path.string()}, "the memory ran out while it was read; use a part of it, or a larger machine");
  }
}

TaggedRows readRows(LineReader& reader, const ReadRequest& request) {
  const Format& format = formatOf(reader, request);
  if (request.options.format.empty() && format.isNoProse && !format.readsMarkup) refuseForeignXml(reader);
  TaggedRows rows = format.read(reader, request);
  rows.layout += ", " + reader.encoding();
  return finished(std::move(rows), reader.name(), request);
}

Scheme schemeOf(const TaggedRows& rows, const Text& text, const TagColumn& column, const ReadOptions& options) {
  if (options.task == Task::Pos) return Scheme::Plain;
  if (rows.hasOffsets) return Scheme::Bio;
  const bool chosen = !options.scheme.empty();
  const Scheme scheme = chosen ? parseScheme(options.scheme) : detectScheme(text, column);
  if (scheme == Scheme::Io && hasBareLabels(column.tags)) return scheme;
  const auto labelled = [](const std::string& tag) { return tag.size() > 1 && parseTag(tag); };
  const bool hasLabels = std::ranges::any_of(column.tags.strings(), labelled);
  for (int id = 0; id < column.tags.size(); ++id) {
    const std::optional<Tag> tag = parseTag(column.tags[id]);
    std::string expected;
    std::vector<Remedy> remedies;
    if (!tag || (hasLabels && tag->mark != 'O' && tag->label.empty())) {
      expected = "a tag such as O, B-PER or I-PER";
      remedies = remediesForTags(column);
    } else if (chosen && !schemeAllows(scheme, tag->mark)) {
      expected = "a tag of the scheme " + nameOf(scheme);
    } else {
      continue;
    }
    const auto token = static_cast<int>(std::ranges::find(column.tokens, id) - column.tokens.begin());
    throw InputError(rows.placeOf(token), fmt::format("found {}, but expected {}", inQuotes(column.tags[id]), expected),
                     remedies);
  }
  return scheme;
}

Prediction spansOf(TaggedRows& rows, const Text& text, std::size_t index, Scheme scheme, const ReadOptions& options) {
  const bool strict = options.strict;
  const TagColumn& column = rows.columns[index];
  DecodedTags decoded = decodeTags(text, column, scheme, strict);
  if (!decoded.invalid.empty()) {
    const int first = decoded.invalid.front();
    rows.warnings.push_back(fmt::format(
        "{}: {} invalid in the scheme {}, the first here ({}); {}", rows.placeOf(first).text(),
        counted(std::ssize(decoded.invalid), "span is", "spans are"), nameOf(scheme), inQuotes(column[first]),
        strict ? "dropped, since the reading is strict" : "read as conlleval would (a strict reading drops them)"));
  }
  Prediction all{std::move(decoded.tagging)};
  all.probabilities = confidencesOf(rows, all.tagging.spans);
  Prediction& mentions = rows.mentionsOf(index);
  const std::size_t given = all.tagging.spans.size() + mentions.tagging.spans.size();
  mentions.sortSpans();
  all.append(mentions, {0, text.tokenCount()}, 0);
  if (!mentions.tagging.spans.empty()) {
    for (Span& span : all.tagging.spans) span = withinItsSentence(text, span);
    all.sortSpans();
  }
  if (const auto twice = static_cast<std::int64_t>(given - all.tagging.spans.size()); twice > 0)
    rows.warnings.push_back(
        fmt::format("{}: {} given twice, and counted once", rows.file, counted(twice, "mention was", "mentions were")));
  LabelMap(options.labelMap).apply(all, options.task);
  if (const int dropped = all.keepLayer(options.layer); dropped > 0)
    rows.layout += fmt::format(", without {} outside the {} layer", counted(dropped, "mention"),
                               kSpanLayerNames[static_cast<std::size_t>(options.layer)]);
  warnOfOddLabels(rows, all.tagging);
  return all;
}

}  // namespace tagscope
