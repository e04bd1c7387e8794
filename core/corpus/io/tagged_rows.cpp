#include "corpus/io/tagged_rows.h"

#include <algorithm>
#include <tuple>

#include "base/strings.h"
#include "corpus/io/layout/keys.h"
#include "corpus/io/tag_spelling.h"

namespace tagscope {
namespace {

[[noreturn]] void refuseLabel(Place place, std::string_view tag) {
  throw InputError(std::move(place), inQuotes(tag) + " makes more than 2,000 labels",
                   {{"if this is the wrong column, choose one with", "tag-column"}});
}

}  // namespace

bool TaggedRows::addTag(TagColumn& column, std::string_view tag, Task task) {
  const int known = column.tags.size();
  tag = trimTag(tag);
  column.add(tag);
  if (column.tags.size() == known) return true;
  const std::optional<Tag> parsed = task == Task::Pos ? std::nullopt : parseTag(tag);
  if (!parsed || parsed->mark != 'O') labels_.add(parsed ? parsed->label : tag);
  return labels_.size() <= kMostLabels;
}

void TaggedRows::add(const LineReader& reader, std::string_view token, std::span<const std::string_view> tags,
                     const ReadOptions& options) {
  add(reader.name(), reader.lineNumber(), token, tags, options);
}

void TaggedRows::add(const std::string& name, int line, std::string_view token, std::span<const std::string_view> tags,
                     const ReadOptions& options) {
  if (token == "-X-") return text.endSentence();  // conlleval's boundary.
  if (!tags.empty() && isSpecialSymbol(token) && (isSpecialSymbol(tags.front()) || foldCase(tags.front()) == "pad"))
    return count({name, line}, "row", "had a symbol such as [CLS] as both token and tag, and had to be left out");
  if (token.empty()) {
    count({name, line}, "blank token", "became a no-break space");
    token = "\u00A0";
  }
  addTags(name, line, tags, options);
  text.addToken(token);
}

void TaggedRows::add(const Place& place, std::string_view token, Range offsets, std::span<const std::string_view> tags,
                     const ReadOptions& options) {
  addTags(place.file, static_cast<int>(place.line), tags, options);
  text.addToken(token, offsets);
}

void TaggedRows::addTags(const std::string& name, int line, std::span<const std::string_view> tags,
                         const ReadOptions& options) {
  if (text.openTokenCount() == Text::kLongestSentence && !options.splitSentences) {
    std::vector<Remedy> remedies;
    if (!hasOffsets) remedies.push_back({"if the breaks between sentences are missing, use", "split-sentences"});
    throw InputError({name, line}, "this sentence has more than 10,000 tokens", remedies);
  }
  if (text.tokenCount() == kMostTokens) throw InputError({name, line}, kTooManyTokens);
  columns.resize(tags.size());
  for (std::size_t i = 0; i < tags.size(); ++i) {
    if (!addTag(columns[i], tags[i], options.task)) refuseLabel({name, line}, tags[i]);
  }
  lines.push_back(line);
}

void TaggedRows::addAttributes(const LineReader& reader, std::span<const std::string_view> fields,
                               const ReadOptions& options) {
  for (const auto& [name, given] : options.attributeColumns) {
    const int column = parseNumber<int>(given).value_or(0);
    if (column < 1 || column > std::ssize(fields))
      reader.fail(fmt::format("found {}, but the column {} was asked for", counted(std::ssize(fields), "column"),
                              inQuotes(given)),
                  {{"correct", "attribute-column"}});
    text.fillColumn(name, fields[column - 1], text.tokenCount());
  }
}

void TaggedRows::startDocument(std::string_view id) {
  hasDocumentMarks = true;
  text.endDocument();
  if (!id.empty()) text.openDocument().id = id;
}

bool TaggedRows::takesDocumentMark(std::span<const std::string_view> words) {
  const std::optional<std::string_view> id = documentMarkIn(words);
  if (!id) return false;
  text.endSentence();
  id->empty() || words[0] == "#begin" ? startDocument(*id) : enterDocument(*id);
  return true;
}

void TaggedRows::enterDocument(std::string_view id) {
  if (!id.empty() && text.document(text.documentCount()).id != id) startDocument(id);
}

void TaggedRows::describeDocument(const std::string& key, std::string_view value) {
  if (!hasDocumentMarks || key.empty() || value.empty() || changingKeys_.contains(key)) return;
  if (text.openDocument().metadata.try_emplace(key, value).first->second == value) return;
  dropMetadata(key);
}

void TaggedRows::dropMetadata(const std::string& key) {
  if (!changingKeys_.insert(key).second) return;
  for (auto& [index, document] : text.documents()) document.metadata.erase(key);
}

void TaggedRows::describeDocument(std::string_view comment) {
  if (comment.find('=') == std::string_view::npos) return;
  comment = trimBlanks(comment);
  std::string_view key = trimBlanks(comment.substr(1, comment.find('=') - 1));
  if (key.starts_with("meta::")) key.remove_prefix(std::string_view("meta::").size());
  if (key != "sent_id" && !key.starts_with("text") && !key.starts_with("new") && !key.starts_with("global."))
    describeDocument(std::string(key), trimBlanks(comment.substr(comment.find('=') + 1)));
}

void TaggedRows::count(const Place& place, std::string_view noun, std::string_view what) {
  ++tallies_.try_emplace({std::string(noun), std::string(what)}, place).first->second.count;
}

void TaggedRows::count(const Place& place, Flaw flaw, int times) {
  flaws[flaw] += times;
  if (times > 0) tallies_.try_emplace({describe(flaw).noun, describe(flaw).what}, place).first->second.count += times;
}

void TaggedRows::count(const Place& place, const Flaws& found) {
  for (std::size_t i = 0; i < kFlaws.size(); ++i) count(place, static_cast<Flaw>(i), found[static_cast<Flaw>(i)]);
}

bool TaggedRows::unlessFlawed(const ReadOptions& options, const std::function<void()>& readRecord) {
  try {
    readRecord();
    return true;
  } catch (const InputError& error) {
    if (!options.skipFlawed) throw error.withRemedy({"leave out such records with", "skip-flawed"});
    count(error.place(), "record", "had a flaw, and had to be left out");
    return false;
  }
}

std::vector<std::string> TaggedRows::allWarnings() const {
  std::vector<std::string> all = warnings;
  for (const auto& [words, tally] : tallies_)
    all.push_back(fmt::format("{}: {} {}{}", tally.first.text(), counted(tally.count, words.first), words.second,
                              tally.first.line > 0 ? ", the first here" : ""));
  return all;
}

void TaggedRows::append(const TaggedRows& other, const std::string& id, Task task) {
  if (text.tokenCount() > 0 && !isLike(other))
    throw InputError({other.file},
                     fmt::format("was read as {}, but the files before it as {}", other.description, description));
  if (other.text.tokenCount() > kMostTokens - text.tokenCount()) throw InputError({other.file}, kTooManyTokens);
  if (description.empty())
    std::tie(layout, description, likelyFields) = std::tie(other.layout, other.description, other.likelyFields);
  keepCommon(layout, other.layout);
  enterFile(other.file);
  answers += other.answers;
  flaws += other.flaws;
  lacksText = lacksText || other.lacksText;
  columns.resize(other.columns.size());
  for (int i = 0; i < other.text.tokenCount(); ++i) {
    for (std::size_t column = 0; column < columns.size(); ++column) {
      if (!addTag(columns[column], other.columns[column][i], task))
        refuseLabel(other.placeOf(i), other.columns[column][i]);
    }
  }
  for (std::size_t column = 0; column < other.mentions.size(); ++column)
    mentionsOf(column).append(other.mentions[column], {0, other.text.tokenCount()}, text.tokenCount());
  const int first = text.documentCount();
  text.append(other.text, {0, other.text.sentenceCount()});
  for (int document = first; document < text.documentCount(); ++document) {
    if (text.document(document).id.empty()) text.documents()[document].id = id;
    for (const std::string& key : changingKeys_) text.documents()[document].metadata.erase(key);
  }
  for (const std::string& key : other.changingKeys_) dropMetadata(key);
  hasDocumentMarks = true;
  hasOffsets = other.hasOffsets;
  for (const auto& [words, tally] : other.tallies_)
    tallies_.try_emplace(words, tally.first).first->second.count += tally.count;
  lines.insert(lines.end(), other.lines.begin(), other.lines.end());
  warnings.insert(warnings.end(), other.warnings.begin(), other.warnings.end());
}

void TaggedRows::recut(const std::function<std::vector<NewToken>(Range sentence)>& tokensOf) {
  TaggedRows cut;
  cut.text.documents() = text.documents();
  for (auto& [index, document] : cut.text.documents()) document.text.clear();
  cut.columns.resize(columns.size());
  for (int sentence = 0; sentence < text.sentenceCount(); ++sentence) {
    if (text.sentencesOf(text.documentOf(sentence)).begin == sentence) cut.text.endDocument();
    for (const auto& [source, token] : tokensOf(text.tokensOf(sentence))) {
      cut.text.addToken(token);
      cut.lines.push_back(lines[source]);
      for (std::size_t i = 0; i < columns.size(); ++i) cut.columns[i].add(columns[i][source]);
      for (const auto& [name, column] : text.columns())
        cut.text.fillColumn(name, column[source], cut.text.tokenCount());
    }
    cut.text.endSentence();
  }
  cut.text.endDocument();
  text = std::move(cut.text);
  lines = std::move(cut.lines);
  columns = std::move(cut.columns);
  otherLayers.clear();
  hasOffsets = false;
}

Place TaggedRows::placeOf(int token) const {
  return {files_.empty() ? file : std::prev(files_.upper_bound(token))->second, lines[token]};
}

std::optional<std::string_view> documentMarkIn(std::span<const std::string_view> words) {
  if (words.empty()) return std::nullopt;
  if (words[0] == "-DOCSTART-" || (words.size() > 2 && words[1] == "-DOCSTART-")) return "";
  if (words.size() > 1 && words[0] == "#begin" && words[1] == "document") {
    std::string_view id = words.size() > 2 ? words[2] : "";
    if (id.starts_with('(')) id.remove_prefix(1);
    return id.substr(0, id.find_last_not_of(");") + 1);
  }
  if (words.size() == 1 && words[0].starts_with("###") && words[0].find_first_not_of('#') != std::string_view::npos)
    return words[0].substr(words[0].find_first_not_of('#'));
  const std::string_view key = words[0] == "#" && words.size() > 1 ? words[1]
                               : words[0][0] == '#'                ? words[0].substr(1)
                                                                   : "";
  // "#newdoc O" is a hashtag.
  const bool isToken = words[0] != "#" && words.size() > 1 && words[1] != "id" && words[1] != "=";
  if ((key != "newdoc" && key != "newdoc_id" && !key.ends_with(":document_id")) || isToken) return std::nullopt;
  const auto equals = std::ranges::find(words, "=");
  return words.end() - equals > 1 ? equals[1] : "";
}

}  // namespace tagscope
