#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "corpus/corpus.h"
#include "corpus/io/tagged_rows.h"

namespace tagscope {

/// What the caller wants from a file.
struct ReadRequest {
  enum class Columns : std::uint8_t {
    Tags,              ///< One column of tags.
    GoldAndPredicted,  ///< The last two columns of tags.
    Predicted,         ///< The last column that fits `labels`, after a gold column if there is one.
    TokensOnly,
  };

  ReadOptions options;
  Columns columns = Columns::Tags;
  Vocabulary labels;
  int tokenCount = 0;  ///< Of the corpus, for predictions.
  /// If set, it gets each document that has a text and no tokens of its own, in place of the rows.
  std::function<void(Document)> takeText;
};

using LineSample = std::deque<std::string>;

struct Format {
  /// What there is at least one token for each of, so that a file with too many is refused without being parsed.
  enum class Unit : std::uint8_t { Line, Word, Unknown };

  std::string name;
  bool (*recognises)(const LineSample& sample, const ReadRequest& request);
  TaggedRows (*read)(LineReader& reader, const ReadRequest& request);
  Unit unit = Unit::Line;
  /// If running text might be recognised as it: the stricter test for a file that is to be tagged.
  bool (*isNoProse)(const LineSample& sample, const ReadOptions& options) = nullptr;
  bool readsMarkup = false;
};

/// For a format that running text could always pass for.
inline bool mayBeProse(const LineSample& /*sample*/, const ReadOptions& /*options*/) { return false; }

std::vector<std::string> formatNames();
const Format& formatOf(LineReader& reader, const ReadRequest& request);

/// In order, without hidden ones. Where there are OntoNotes files, only those.
std::vector<std::filesystem::path> filesIn(const std::filesystem::path& folder);

/// Reads any format, from a file or from all those in a folder.
/// For CWS the tokens of the result are characters with tags, even if the file gave words.
TaggedRows readRows(const std::filesystem::path& path, const ReadRequest& request, const Progress& progress = {});
TaggedRows readRows(LineReader& reader, const ReadRequest& request);

/// Plain for POS; otherwise the user's choice or the detected one. Refuses tags that the scheme does not have.
Scheme schemeOf(const TaggedRows& rows, const Text& text, const TagColumn& column, const ReadOptions& options);

/// All mentions of a column over the sentences of `text`, mapped and in the wanted layer. It warns of invalid spans.
Prediction spansOf(TaggedRows& rows, const Text& text, std::size_t index, Scheme scheme, const ReadOptions& options);

// Each lives in a file of its own.
Format bioCFormat();
Format bratFormat();
Format conllFormat();
Format conlluFormat();
Format csvFormat();
Format inlineTagsFormat();
Format jsonFormat();
Format ontoNotesFormat();
Format parquetFormat();
Format pubTatorFormat();
Format segmentedFormat();
Format slashedFormat();
Format tagLinesFormat();
Format webAnnoFormat();

// What is not read line by line.
TaggedRows readBratFolder(const std::filesystem::path& folder, const std::vector<std::filesystem::path>& files,
                          const ReadRequest& request, const Progress& progress);
/// Parquet, Arrow, or a folder that `datasets` saved.
bool isParquet(const std::filesystem::path& path);
TaggedRows readParquet(const std::filesystem::path& path, const ReadRequest& request, const Progress& progress);
/// `container` is what the report calls the file.
TaggedRows readJsonRecords(LineReader& reader, const ReadRequest& request, const std::string& container);

}  // namespace tagscope
