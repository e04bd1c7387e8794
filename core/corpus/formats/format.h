#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "corpus/corpus.h"
#include "corpus/line_reader.h"
#include "corpus/schemes.h"

namespace tagscope {

/// What the user says about a file. Whatever is empty or zero is detected. Columns count from 1.
struct ReadOptions {
  Task task = Task::Ner;
  std::string format;
  std::string encoding;
  std::string separator;  ///< "tab" or "space".
  int tokenColumn = 0;
  int tagColumn = 0;
  std::string scheme;
  bool strict = false;
};

/// What the caller wants from a file.
struct ReadRequest {
  enum class Columns : std::uint8_t {
    Tags,              ///< One column of tags.
    GoldAndPredicted,  ///< The last two columns.
    Predicted,         ///< The last column that fits `labels`, after a gold column if there is one.
    TokensOnly,
  };

  ReadOptions options;
  Columns columns = Columns::Tags;
  Vocabulary labels;
};

/// A file's tokens and tags as it spelled them. Every format produces this.
struct TaggedRows {
  static constexpr int kLongestSentence = 10'000;
  static constexpr int kMostLabels = 2'000;
  static constexpr int kMostTokens = 100'000'000;

  std::string file;
  std::string layout;  ///< How the file was read, in words.
  Text text;
  std::vector<TagColumn> columns;  ///< None where the tokens are words to be segmented, or no tags were wanted.
  std::vector<int> lines;          ///< Of each token.
  bool hasDocumentMarks = false;
  std::vector<std::string> warnings;

  /// Adds a token from the reader's current line, within the limits above.
  void add(const LineReader& reader, std::string_view token, std::span<const std::string_view> tags, Task task);
  void startDocument();
  /// "file:line".
  std::string placeOf(int token) const;

 private:
  Vocabulary labels_;
};

struct Format {
  std::string name;
  bool (*recognises)(const std::deque<std::string>& sample);
  TaggedRows (*read)(LineReader& reader, const ReadRequest& request);
};

std::vector<std::string> formatNames();

/// Reads any format. For CWS the tokens of the result are characters with tags, even if the file gave words.
TaggedRows readRows(const std::filesystem::path& path, const ReadRequest& request, const Progress& progress = {});
TaggedRows readRows(LineReader& reader, const ReadRequest& request);

/// Plain for POS; otherwise the user's choice or the detected one. Refuses tags that the scheme does not have.
Scheme schemeOf(const TaggedRows& rows, const Text& text, const TagColumn& column, const ReadOptions& options);

/// Decodes a column over the sentences of `text`, and adds a warning about invalid spans.
Tagging spansOf(TaggedRows& rows, const Text& text, const TagColumn& column, Scheme scheme, bool strict);

Format conllFormat();
Format conlluFormat();

}  // namespace tagscope
