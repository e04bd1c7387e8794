// brat's standoff format: a text in NAME.txt, and its annotations in NAME.ann. Offsets count code points.

#include <algorithm>
#include <utility>

#include "base/strings.h"
#include "corpus/io/annotated.h"
#include "corpus/io/output/standoff.h"

namespace tagscope {
namespace {

/// T1, R2, #3 and *.
bool isBratId(std::string_view word) {
  return word == "*" || (word.size() > 1 && std::string_view("TREAMN#").find(word[0]) != std::string_view::npos &&
                         word[1] >= '0' && word[1] <= '9');
}

/// From "T1 LABEL 0 5;10 15 the quote".
void addFragments(const LineReader& reader, std::string_view line, const std::vector<std::string_view>& words,
                  std::vector<Mark>& mentions) {
  const auto refuse = [&] {
    reader.fail(fmt::format("found {}, but expected an id, a label, two offsets and the mention", inQuotes(line)));
  };
  const auto numberIn = [&](std::string_view word) {
    const std::optional<std::int64_t> number = parseNumber<std::int64_t>(word);
    if (!number) refuse();
    return number.value();
  };
  if (words.size() < 4) refuse();
  auto word = std::find_if(words.begin() + 2, words.end() - 1,
                           [](auto each) { return parseNumber<std::int64_t>(each).has_value(); });
  const std::string label(trimBlanks({words[1].begin(), word->begin()}));
  for (std::int64_t begin = numberIn(*word);;) {
    if (++word == words.end()) refuse();
    const std::vector<std::string_view> parts = splitAt(*word, ';');
    mentions.push_back({begin, numberIn(parts.front()), label, {}, reader.lineNumber(), parts.size() > 1});
    if (parts.size() == 1) break;
    begin = numberIn(parts.back());
  }
  if (++word != words.end()) mentions.back().quote = std::string(line.substr(word->data() - line.data()));
}

/// Predictions may do without it, since the corpus has it.
std::string textBeside(const std::string& annotations, const std::string& id, const ReadRequest& request) {
  const std::filesystem::path file = std::filesystem::path(annotations).replace_extension(".txt");
  if (std::error_code ignored; std::filesystem::exists(file, ignored))
    return LineReader(file, *request.options.layout.encoding).wholeText();
  if (const std::optional<int> known = request.corpus ? request.corpus->find(id) : std::nullopt)
    return request.corpus->written(*known);
  throw InputError({annotations},
                   fmt::format("has no text beside it, in {}{}", file.filename().string(),
                               request.corpus ? ", and the corpus has no document " + inQuotes(id) : ""));
}

/// Its `standoff` has only the id of each mention, until `toBratRows` knows what the offsets count.
AnnotatedDocument readBratDocument(LineReader& reader, const std::string& id, const ReadRequest& request) {
  AnnotatedDocument document{{id, textBeside(reader.name(), id, request)}, {reader.name(), 1}};
  std::vector<std::string_view> words;
  for (std::string_view line; reader.next(line);) {
    splitAtBlanks(line, words);
    if (words.empty()) continue;
    if (words[0][0] == '#') {
      (document.about.standoff += trimBlanks(line)) += '\n';
      continue;
    }
    Mark* last = document.mentions.empty() ? nullptr : &document.mentions.back();
    if (!isBratId(words[0]) && last && last->quote && std::ssize(characters(*last->quote)) < last->end - last->begin) {
      (*last->quote += '\n') += line;  // Some tools leave a line break in the quote.
      continue;
    }
    if (!isBratId(words[0]))
      reader.fail(fmt::format("found {}, but expected a line that starts with an id such as T1", inQuotes(line)));
    const bool isMention = words[0][0] == 'T';
    (document.about.standoff += isMention ? words[0] : line.substr(words[0].data() - line.data())) += '\n';
    if (isMention) addFragments(reader, line, words, document.mentions);
  }
  return document;
}

void completeStandoff(AnnotatedDocument& document) {
  const OffsetMap map(document.about.text);
  const std::string outline = std::exchange(document.about.standoff, {});
  auto mark = document.mentions.begin();
  for (const std::string_view line : splitAt(outline, '\n')) {
    if (!line.starts_with('T')) {
      if (!line.empty()) (document.about.standoff += line) += '\n';
      continue;
    }
    Mention mention{.label = mark->label};
    for (bool goesOn = true; goesOn; goesOn = mark++->goesOn) mention.fragments.push_back(mark->bytes());
    document.about.standoff += standoffLine(line, mention, document.about.text, map);
  }
}

TaggedRows toBratRows(std::vector<AnnotatedDocument> documents, ReadRequest& request, TaggedRows rows) {
  rows.description += ", offsets in " + resolveOffsets(documents, {}, request, rows).describe();
  if (request.purpose != Purpose::Predicted) std::ranges::for_each(documents, completeStandoff);
  return toRows(std::move(documents), request, std::move(rows));
}

bool looksLikeBrat(const LineSample& sample, const ReadRequest& /*request*/) {
  // "T1 O" could be a token with its tag.
  std::vector<std::string_view> words;
  bool hasMention = false;
  for (const std::string& line : sample) {
    splitAtBlanks(line, words);
    if (!words.empty() && !isBratId(words[0])) return false;
    hasMention = hasMention || (words.size() > 4 && words[0][0] == 'T' && parseNumber<int>(words[2]));
  }
  return hasMention;
}

TaggedRows readOneBratFile(LineReader& reader, ReadRequest& request) {
  TaggedRows rows;
  rows.description = "brat";
  AnnotatedDocuments documents;
  documents.add(readBratDocument(reader, std::filesystem::path(reader.name()).stem().string(), request));
  return toBratRows(std::move(documents), request, std::move(rows));
}

}  // namespace

TaggedRows readBratFolder(const std::filesystem::path& folder, const std::vector<std::filesystem::path>& files,
                          ReadRequest& request, const Progress& progress) {
  request.layout.format = "brat";
  TaggedRows rows;
  AnnotatedDocuments documents;
  for (std::size_t i = 0; i < files.size(); ++i) {
    const std::filesystem::path& file = files[i];
    progress.report(static_cast<double>(i) / static_cast<double>(files.size()), "Reading " + file.filename().string());
    LineReader reader(file, *request.layout.encoding);
    documents.add(
        readBratDocument(reader, file.lexically_proximate(folder).replace_extension().generic_string(), request));
  }

  rows.description = "brat, " + counted(std::ssize(documents), "document");
  return toBratRows(std::move(documents), request, std::move(rows));
}

Format bratFormat() {
  return {.name = "brat", .recognises = looksLikeBrat, .read = readOneBratFile, .unit = Format::Unit::Unknown};
}

}  // namespace tagscope
