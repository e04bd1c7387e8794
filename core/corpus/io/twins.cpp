#include "corpus/io/twins.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/strings.h"
#include "corpus/io/proposal/field_sample.h"
#include "corpus/io/sentence_lines.h"
#include "corpus/io/tag_spelling.h"
#include "corpus/label_map.h"

namespace tagscope {

namespace {

struct FirstLines {
  std::vector<std::size_t> lengths;  ///< In words.
  TagColumn words;

  /// Empty if the file is no text.
  FirstLines(const std::filesystem::path& file, const ReadOptions& options) {
    constexpr std::size_t kEnough = 200;
    try {
      LineReader reader(file, *options.layout.encoding);
      for (std::string_view line; lengths.size() < kEnough && reader.next(line);) {
        const std::vector<std::string_view> own = wordsOfLine(line);
        lengths.push_back(own.size());
        for (const std::string_view word : own) words.add(word);
      }
    } catch (const InputError&) {
      lengths.clear();
    }
    while (!lengths.empty() && lengths.back() == 0) lengths.pop_back();
  }

  bool holdsSpanTags(const ReadOptions& options) const {
    const TagColumn tags = respellSpanTags(words, LabelMap(options.labelMap)).column;
    const auto isTag = [&](const std::string& tag) {
      return parseTag(tag) || (!options.labels.empty() && numberOfTag(tag));
    };
    return tallyOf(tags, isTag).nearlyAll() || (hasBareLabels(tags.tags) && tallyOf(tags, isTag).most());
  }
};

bool areTagsOf(const FirstLines& tags, const FirstLines& words, const ReadOptions& options) {
  Tally equal;
  for (std::size_t i = 0; i < std::max(tags.lengths.size(), words.lengths.size()); ++i)
    equal.add(i < std::min(tags.lengths.size(), words.lengths.size()) && tags.lengths[i] == words.lengths[i]);
  // Most is enough, so that a line with a tag too few gets the blame.
  if (!equal.most()) return false;
  if (options.task != Task::Pos) return tags.holdsSpanTags(options) && !words.holdsSpanTags(options);
  // Any two files in as many columns have mostly equal lines.
  const std::set<std::size_t> lengths(tags.lengths.begin(), tags.lengths.end());
  const bool mayBeColumns = lengths.size() - lengths.count(0) == 1 && *lengths.rbegin() > 1;
  return !mayBeColumns && equal.nearlyAll() && tags.words.tags.size() < words.words.tags.size() &&
         !tallyOf(tags.words, [&](const std::string& tag) { return words.words.tags.contains(tag); }).most();
}

std::vector<std::filesystem::path> relativesOf(const std::filesystem::path& file) {
  constexpr std::size_t kMost = 50;
  std::vector<std::filesystem::path> byStem, byExtension;
  std::error_code ignored;
  for (const auto& entry :
       std::filesystem::directory_iterator(file.has_parent_path() ? file.parent_path() : ".", ignored)) {
    const std::filesystem::path other = file.parent_path() / entry.path().filename();
    if (other == file || !entry.is_regular_file(ignored)) continue;
    if (other.stem() == file.stem()) byStem.push_back(other);
    if (other.extension() == file.extension()) byExtension.push_back(other);
  }
  if (byExtension.size() <= kMost) std::ranges::copy(byExtension, std::back_inserter(byStem));
  std::ranges::sort(byStem);
  return byStem;
}

TaggedRows readTwins(LineReader& given, const ReadRequest& request) {
  const std::optional<Twins> twins = twinsOf(given.name(), request);
  if (!twins) throw InputError({given.name()}, "has no twin beside it, with a tag for each word of each line");
  LineReader words(twins->words, given.encoding()), tags(twins->tags, given.encoding());
  const bool wraps = hasOneWordALine(words.sample());
  TaggedRows rows;
  rows.description =
      fmt::format("words in {} and tags in {}", twins->words.filename().string(), twins->tags.filename().string());
  rows.enterFile(tags.name());
  for (std::string_view wordLine, tagLine;; wordLine = tagLine = {}) {
    const bool hasWords = words.next(wordLine), hasTags = tags.next(tagLine);
    if (!hasWords && !hasTags) return rows;
    const std::vector<std::string_view> ownWords = wordsOfLine(wordLine), ownTags = wordsOfLine(tagLine);
    if (rows.takesDocumentMark(ownWords)) continue;
    if (ownWords.size() != ownTags.size())
      throw InputError({tags.name(), std::max(tags.lineNumber(), words.lineNumber())},
                       fmt::format("found {}, but that line of {} has {}", counted(std::ssize(ownTags), "tag"),
                                   twins->words.filename().string(), counted(std::ssize(ownWords), "word")));
    for (std::size_t i = 0; i < ownWords.size(); ++i)
      rows.add(tags, ownWords[i], {&ownTags[i], request.wantsTags() ? 1UL : 0UL}, request.options);
    if (!wraps || ownWords.empty()) rows.text.endSentence();
  }
}

}  // namespace

std::optional<Twins> twinsOf(const std::filesystem::path& file, const ReadRequest& request) {
  const ReadOptions& options = request.options;
  if (std::error_code ignored; request.purpose != Purpose::Tags || !std::filesystem::is_regular_file(file, ignored))
    return std::nullopt;
  const FirstLines own(file, options);
  std::vector<Twins> found;
  std::vector<std::string> names;
  for (const std::filesystem::path& other : relativesOf(file)) {
    const FirstLines theirs(other, options);
    const bool hasTags = areTagsOf(theirs, own, options);
    const Twins twins{hasTags ? file : other, hasTags ? other : file};
    if ((!hasTags && !areTagsOf(own, theirs, options)) ||
        twins.tags.filename().string().find(*options.layout.tags) == std::string::npos)
      continue;
    found.push_back(twins);
    names.push_back(inQuotes(other.filename().string()));
  }
  if (found.size() < 2) return found.empty() ? std::nullopt : std::optional(found.front());
  throw InputError({file.string()}, "its twin could be " + listed(names, "or"),
                   {{"give a part of the name of the file with the tags as", "tag-field"}});
}

Format twinsFormat() { return {.name = "twins", .read = readTwins, .unit = Format::Unit::Word}; }

}  // namespace tagscope
