#pragma once

#include <cstdint>
#include <deque>
#include <exception>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "corpus/corpus.h"
#include "corpus/io/answers/known_documents.h"
#include "corpus/io/tagged_rows.h"

namespace tagscope {

/// What the caller wants from a file.
enum class Purpose : std::uint8_t {
  Tags,              ///< One set of tags.
  GoldAndPredicted,  ///< Two.
  Predicted,         ///< One, which may stand beside the gold.
  TokensOnly,
};

struct ReadRequest {
  ReadOptions options;
  Purpose purpose = Purpose::Tags;
  Vocabulary labels;                       ///< Of the corpus, for predictions.
  const KnownDocuments* corpus = nullptr;  ///< Likewise.
  /// If set, it gets each document that has a text and no tokens of its own, in place of the rows.
  std::function<void(Document)> takeText;
  /// Of the file at hand: the user's choices, and those that detectors have added so far.
  Layout layout = options.layout;

  bool wantsTags() const { return purpose != Purpose::TokensOnly; }
  /// Whether the file may have mentions alone, or a language model's answers.
  bool takesAnswers() const { return corpus && (options.task == Task::Ner || options.task == Task::Chunk); }
  /// The layout's fields that serve the purpose, with the gold before the predictions.
  FieldNames annotations() const;
};

using LineSample = std::deque<std::string>;

struct Format {
  /// What there is at least one token for each of, so that a file with too many is refused without being parsed.
  enum class Unit : std::uint8_t { Line, Word, Unknown };

  std::string name;
  bool (*recognises)(const LineSample& sample, const ReadRequest& request) = nullptr;
  /// Makes the layout's open choices from the reader's sample.
  void (*propose)(LineReader& reader, ReadRequest& request) = nullptr;
  /// Follows the layout. What only records or whole documents can show is proposed once they are at hand.
  std::function<TaggedRows(LineReader& reader, ReadRequest& request)> read;
  Unit unit = Unit::Line;
  bool hasColumns = false;
  /// If running text might be recognised as it: the stricter test for a file that is to be tagged.
  bool (*isNoProse)(const LineSample& sample, const ReadOptions& options) = nullptr;
  bool readsMarkup = false;
};

/// For a format that running text could always pass for.
inline bool mayBeProse(const LineSample& /*sample*/, const ReadOptions& /*options*/) { return false; }

/// "tokens in column 1, tags in column 4".
std::string describeColumns(const ReadRequest& request);

std::vector<std::string> formatNames();
const Format& formatOf(LineReader& reader, const ReadRequest& request);

/// Reads any format, from a file or from all those in a folder.
/// For CWS the tokens of the result are characters with tags, even if the file gave words.
TaggedRows readRows(const std::filesystem::path& path, ReadRequest request, const Progress& progress = {});
TaggedRows readRows(LineReader& reader, ReadRequest& request);
/// Leaves the layout in the request, as far as it came, even if it throws.
TaggedRows readOneFile(const std::filesystem::path& path, ReadRequest& request, const Progress& progress);
/// What every format's rows go through.
TaggedRows finished(TaggedRows rows, const std::string& file, const ReadRequest& request);

struct ProposedLayout {
  Layout layout;
  std::exception_ptr fault;  ///< Why the file cannot be read with it, if it cannot.
};

/// Reads the file as the purpose would. Of a folder, it has what holds for all files.
ProposedLayout proposeLayout(const std::filesystem::path& path, ReadRequest request, const Progress& progress = {});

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
Format twinsFormat();
Format webAnnoFormat();

// What is not read line by line.
/// Takes the .ann files.
TaggedRows readBratFolder(const std::filesystem::path& folder, const std::vector<std::filesystem::path>& files,
                          ReadRequest& request, const Progress& progress);
/// Parquet, Arrow, or a folder that `datasets` saved.
bool isParquet(const std::filesystem::path& path);
TaggedRows readParquet(const std::filesystem::path& path, ReadRequest& request, const Progress& progress);
/// `container` is what the report calls the file.
TaggedRows readJsonRecords(LineReader& reader, ReadRequest& request, const std::string& container);

}  // namespace tagscope
