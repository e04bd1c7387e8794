#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "base/line_reader.h"
#include "corpus/io/read_options.h"
#include "corpus/schemes.h"

namespace tagscope {

/// A token that takes the tags, the line and the attributes of an old one.
struct NewToken {
  int source = 0;
  std::string text;
};

/// A file's tokens and tags as it spelled them. Every format produces this.
struct TaggedRows {
  static constexpr int kMostLabels = 2'000;
  static constexpr int kMostTokens = 100'000'000;
  static constexpr const char* kTooManyTokens = "a split can have at most 100 million tokens";
  static constexpr const char* kWasComment = "started with \"# \" or backticks, and counted as a comment";

  /// The column of `text` that holds how sure a system was of each tag, where a file of predictions says.
  static constexpr const char* kConfidence = "";

  std::string file;
  Layout layout;
  std::string description;  ///< How the file was read, in words.
  Text text;
  std::vector<TagColumn> columns;  ///< None where the tokens are words to be segmented, or no tags were wanted.
  /// For each column, the mentions that its tags do not spell: inner ones, or all where the file has no tags.
  std::vector<Prediction> mentions;
  std::vector<TagColumn> otherLayers;  ///< Further columns of spans, which may be nested in the first.
  std::vector<int> lines;              ///< Of each token.
  bool hasDocumentMarks = false;
  bool hasTokens = true;      ///< False if the file has tags alone, and `text` only their places.
  bool hasOffsets = false;    ///< Whether the file marked characters, so that the tags are ours and need no checks.
  bool hasNamedTags = false;  ///< Whether numbers have already been replaced by the labels that they stand for.
  bool lacksText = false;     ///< Whether the file has only offsets and quotes, so that `text` is the corpus's.
  int answers = 0;            ///< Of an outside system, each about one text.
  Flaws flaws;                ///< In those.
  std::vector<std::string> warnings;
  /// The field that predictions were taken from and then its rivals, where no name or option said which it is.
  std::vector<std::string> likelyFields;

  /// Adds a token from the reader's current line, within the limits above.
  void add(const LineReader& reader, std::string_view token, std::span<const std::string_view> tags,
           const ReadOptions& options);
  void add(const Place& place, std::string_view token, std::span<const std::string_view> tags,
           const ReadOptions& options) {
    add(place.file, static_cast<int>(place.line), token, tags, options);
  }
  /// Adds a token that has its place in the open document's text.
  void add(const Place& place, std::string_view token, Range offsets, std::span<const std::string_view> tags,
           const ReadOptions& options);
  Prediction& mentionsOf(std::size_t column) {
    mentions.resize(std::max(mentions.size(), column + 1));
    return mentions[column];
  }
  /// Gives the newest token the user's own attributes, from the columns of its row.
  void addAttributes(const LineReader& reader, std::span<const std::string_view> fields, const ReadOptions& options);
  void startDocument(std::string_view id = {});
  /// Takes a line split at blanks, and returns whether it marks a document. Some tools repeat "# newdoc id" for each
  /// of its sentences.
  bool takesDocumentMark(std::span<const std::string_view> words);
  /// For formats that repeat the id: starts a document if it is a new one.
  void enterDocument(std::string_view id);
  /// Metadata of the open document. A key that changes within one is about its sentences, and is dropped.
  void describeDocument(const std::string& key, std::string_view value);
  /// The same, from a line that starts with "#", if it is "# key = value".
  void describeDocument(std::string_view comment);
  /// Counts something that the user should know of, for one warning: "FILE:LINE: 3 mentions had …, the first here".
  void count(const Place& place, std::string_view noun, std::string_view what);
  void count(const Place& place, Flaw flaw, int times = 1);
  void count(const Place& place, const Flaws& found);
  /// Reads one record. If that throws an InputError, it either names the option that leaves such records out, or obeys
  /// it, counts the record and returns false.
  bool unlessFlawed(const ReadOptions& options, const std::function<void()>& readRecord);
  /// Those that were given, and then those that were counted.
  std::vector<std::string> allWarnings() const;
  /// Completes the layout, if the file has span tags.
  void noteScheme(Scheme scheme) {
    if (scheme != Scheme::Plain && !hasOffsets) layout.scheme.propose(scheme);
  }
  bool isLike(const TaggedRows& other) const {
    return other.columns.size() == columns.size() && other.hasOffsets == hasOffsets;
  }
  /// Adds another file of the same split.
  void append(const TaggedRows& other, const std::string& id, Task task);
  /// Where the tokens from here on come from another file.
  void enterFile(const std::string& name) { files_[text.tokenCount()] = name; }
  /// Replaces each sentence's tokens. The rows stay as they are until all have been asked for.
  void recut(const std::function<std::vector<NewToken>(Range sentence)>& tokensOf);
  Place placeOf(int token) const;

 private:
  struct Tally {
    Place first;
    std::int64_t count = 0;
  };

  void add(const std::string& name, int line, std::string_view token, std::span<const std::string_view> tags,
           const ReadOptions& options);
  void addTags(const std::string& name, int line, std::span<const std::string_view> tags, const ReadOptions& options);
  /// False if that makes too many labels.
  bool addTag(TagColumn& column, std::string_view tag, Task task);
  void dropMetadata(const std::string& key);

  Vocabulary labels_;
  std::set<std::string> changingKeys_;
  std::map<std::pair<std::string, std::string>, Tally> tallies_;
  std::map<int, std::string> files_;  ///< By first token, if there are several.
};

/// Takes a line split at blanks. If it starts a document, that document's id, which may be empty.
std::optional<std::string_view> documentMarkIn(std::span<const std::string_view> words);

}  // namespace tagscope
