// Mentions that are marked in the text: <ENAMEX TYPE="PER">Ann</ENAMEX>, <PER>Ann</PER> or <START:PER> Ann <END>.

#include "corpus/io/inline_tags.h"

#include <algorithm>

#include "base/strings.h"
#include "corpus/io/answers/marked_copies.h"
#include "corpus/io/markup.h"
#include "corpus/io/records/field_names.h"

namespace tagscope {
namespace {

const NameTiers kDocumentElements{"doc document article"};
const NameTiers kIdElements{"docno docid"};
const NameTiers kSentenceElements{"s sent sentence p paragraph headline hl title turn"};
const NameTiers kOtherElements{"text body root corpus documents docs sentences div header dateline trailer html br"};

std::string typeOf(const MarkupTag& tag) {
  for (const char* name : {"type", "label", "category", "class"}) {
    if (tag.attributes.contains(name)) return tag.attributes.at(name);
  }
  return tag.name.starts_with("START:") ? tag.name.substr(tag.name.find(':') + 1) : "";
}

bool isStructure(const MarkupTag& tag) {
  return isAmong(tag.name, {kDocumentElements[0], kIdElements[0], kSentenceElements[0], kOtherElements[0]});
}

/// The tags that open a mention and close it within their line, if words stand around them.
std::vector<MarkupTag> mentionTagsIn(const LineSample& sample) {
  std::vector<MarkupTag> tags;
  for (const std::string_view line : sample) {
    std::vector<MarkupTag> own;
    const std::vector<std::string_view> parts = splitAt(line, '<');
    bool hasWords = !trimBlanks(parts[0]).empty();
    for (std::size_t i = 1; i < parts.size(); ++i) {
      const std::size_t end = parts[i].find('>') + 1;
      const MarkupTag tag = parseMarkupTag(fmt::format("<{}", parts[i].substr(0, end))).value_or(MarkupTag());
      const bool isClosed =
          i + 1 < parts.size() && (parts[i + 1].starts_with("/" + tag.name) || parts[i + 1].starts_with("END>"));
      if (tag.opens && isClosed && !isStructure(tag)) own.push_back(tag);
      hasWords = hasWords || ((tag.closes || tag.name == "END") &&
                              parts[i].substr(end).find(' ') < trimBlanks(parts[i].substr(end)).size());
    }
    if (hasWords && line.find('\t') == std::string::npos) tags.insert(tags.end(), own.begin(), own.end());
  }
  return tags;
}

bool looksLikeInlineTags(const LineSample& sample, const ReadRequest& request) {
  constexpr std::ptrdiff_t kMostLinesForOne = 50;
  return request.options.task != Task::Pos && sampleHas(sample, ">") &&
         std::ssize(mentionTagsIn(sample)) * kMostLinesForOne >= std::ssize(sample) &&
         std::ranges::count_if(sample, [](const std::string& line) { return line.ends_with(" O"); }) < 2;
}

bool hasTypes(const std::vector<MarkupTag>& tags) {
  return std::ranges::any_of(tags, [](const MarkupTag& tag) { return !typeOf(tag).empty(); });
}

class InlineReader {
 public:
  /// With types, only the elements that have one are mentions. With `flaws`, a mention that stays open is counted
  /// there.
  InlineReader(bool withTypes, Flaws* flaws) : hasTypes_(withTypes), flaws_(flaws) {}

  /// Documents without an id of their own get this one.
  void read(LineReader& reader, const std::string& id = {}) {
    reader_ = &reader;
    fileId_ = id;
    document_ = {.place = {reader.name(), 1}};
    scanMarkup(reader, std::bind_front(&InlineReader::addText, this), std::bind_front(&InlineReader::addTag, this));
    endDocument();
  }

  AnnotatedDocument read(std::string_view marked) {
    scanMarkup(std::string(marked), std::bind_front(&InlineReader::addText, this), [&](const MarkupTag& tag) {
      if (!isStructure(tag)) addTag(tag);
    });
    closeAll();
    return std::move(document_);
  }

  AnnotatedDocuments documents;

 private:
  void addText(std::string_view text) {
    std::string& whole = isInId_ ? document_.about.id : document_.about.text;
    whole += text;
    if (whole.size() > LineReader::kLongestRecord && reader_) reader_->fail("this document is longer than 16 MiB");
  }

  void closeAll() {
    if (!open_.empty() && !flaws_)
      document_.fail(open_.back().second, fmt::format("<{}> opens here, and is never closed", open_.back().first));
    if (flaws_) (*flaws_)[Flaw::Incomplete] += static_cast<int>(std::exchange(open_, {}).size());
  }

  void endDocument() {
    closeAll();
    document_.about.id = trimBlanks(document_.about.id);
    if (document_.about.id.empty()) document_.about.id = fileId_;
    if (document_.about.text.find_first_not_of(" \t\n") != std::string::npos) documents.add(std::move(document_));
    document_ = {.place = reader_->place()};
  }

  void addTag(const MarkupTag& tag) {
    if (tag.opens == tag.closes) return;
    const std::int64_t here = std::ssize(document_.about.text);
    if (isAmong(tag.name, kDocumentElements)) {
      endDocument();
      for (const auto& [name, value] : tag.attributes)
        (name == "id" || name == "docno" ? document_.about.id : document_.about.metadata[name]) = value;
    } else if (isStructure(tag)) {
      isInId_ = tag.opens && isAmong(tag.name, kIdElements);
      if (!isAmong(tag.name, kSentenceElements)) return;
      document_.breaks.push_back(static_cast<int>(here));
      if (here > 0 && document_.about.text.back() != '\n') document_.about.text += '\n';
    } else if (!open_.empty() && (tag.name == "END" || (tag.closes && tag.name == open_.back().first))) {
      closeMention(here);
    } else if (tag.opens && (!hasTypes_ || !typeOf(tag).empty())) {
      open_.emplace_back(tag.name, Mark{.begin = here,
                                        .label = hasTypes_ ? typeOf(tag) : tag.name,
                                        .line = reader_ ? reader_->lineNumber() : 0});
    }
  }

  void closeMention(std::int64_t end) {
    Mark& mention = document_.mentions.emplace_back(std::move(open_.back().second));
    open_.pop_back();
    const Range bytes = withoutBlankEnds(document_.about.text, {mention.bytes().begin, static_cast<int>(end)});
    mention.begin = bytes.begin;
    mention.end = bytes.end;
  }

  bool hasTypes_;
  Flaws* flaws_;
  LineReader* reader_ = nullptr;
  std::string fileId_;
  bool isInId_ = false;
  AnnotatedDocument document_;
  std::vector<std::pair<std::string, Mark>> open_;  ///< With their elements' names.
};

/// `readAll` gives the reader each file.
TaggedRows readMarkedTexts(const LineSample& sample, const std::string& file, ReadRequest& request,
                           const std::function<void(InlineReader&)>& readAll) {
  TaggedRows rows;
  rows.description = "text with inline tags";
  Flaws flaws;
  InlineReader texts(hasTypes(mentionTagsIn(sample)), request.takesAnswers() ? &flaws : nullptr);
  readAll(texts);
  rows.count({file}, flaws);
  if (request.takesAnswers()) restoreWording(texts.documents, *request.corpus, rows);
  return toRows(std::move(texts.documents), request, std::move(rows));
}

TaggedRows readInlineTags(LineReader& reader, ReadRequest& request) {
  return readMarkedTexts(LineSample(reader.sample()), reader.name(), request,
                         [&](InlineReader& texts) { texts.read(reader); });
}

LineSample sampleOfFiles(const std::vector<std::filesystem::path>& files, const ReadRequest& request) {
  constexpr std::size_t kTellingFiles = 50;
  LineSample lines;
  for (const std::filesystem::path& file : std::span(files).first(std::min(kTellingFiles, files.size()))) {
    LineReader reader(file, *request.layout.encoding);
    lines.insert(lines.end(), reader.sample().begin(), reader.sample().end());
  }
  return lines;
}

}  // namespace

AnnotatedDocument parseInlineTags(std::string_view marked, Flaws& flaws) {
  std::vector<MarkupTag> tags;
  scanMarkup(std::string(marked), [](std::string_view) {}, [&](const MarkupTag& tag) { tags.push_back(tag); });
  return InlineReader(hasTypes(tags), &flaws).read(marked);
}

bool haveInlineTags(const std::vector<std::filesystem::path>& files, const ReadRequest& request) {
  constexpr std::size_t kTellingFiles = 20;
  try {
    return std::ranges::any_of(std::span(files).first(std::min(kTellingFiles, files.size())), [&](const auto& file) {
      LineReader reader(file, *request.layout.encoding);
      return formatOf(reader, request).name == "inline";
    });
  } catch (const InputError&) {
    return false;  // They are no text, and their own reader will say what they are.
  }
}

TaggedRows readInlineFolder(const std::vector<std::filesystem::path>& files, const std::vector<std::string>& ids,
                            ReadRequest& request, const Progress& progress) {
  request.layout.format = "inline";
  return readMarkedTexts(sampleOfFiles(files, request), files.front().parent_path().string(), request,
                         [&](InlineReader& texts) {
                           for (std::size_t i = 0; i < files.size(); ++i) {
                             progress.report(static_cast<double>(i) / static_cast<double>(files.size()),
                                             "Reading " + files[i].filename().string());
                             LineReader reader(files[i], *request.layout.encoding);
                             texts.read(reader, ids[i]);
                           }
                         });
}

Format inlineTagsFormat() {
  return {.name = "inline",
          .recognises = looksLikeInlineTags,
          .read = readInlineTags,
          .unit = Format::Unit::Unknown,
          .isNoProse = mayBeProse,
          .readsMarkup = true};
}

}  // namespace tagscope
