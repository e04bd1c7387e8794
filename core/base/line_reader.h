#pragma once

#include <deque>
#include <filesystem>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "base/input_file.h"
#include "base/progress.h"

struct UConverter;

namespace tagscope {

/// Streams a text file as valid UTF-8 lines, whatever its compression, encoding, byte order mark and line ends.
class LineReader {
 public:
  static constexpr std::size_t kLongestLine = 1 << 20;
  static constexpr std::size_t kLongestRecord = 16 << 20;  ///< What is held at once: a JSON record, or a document.

  /// With no encoding, the file is UTF-8, or UTF-16 with a byte order mark.
  explicit LineReader(const std::filesystem::path& path, const std::string& encoding = {}, Progress progress = {});

  /// The line stays valid until the next call.
  bool next(std::string_view& line);
  /// The same with all the pieces of a long line, up to the longest record.
  bool nextWhole(std::string& line);
  /// What ended the last line in the file, if anything did.
  std::string_view lineEnd() const { return lineEnd_.value_or(""); }
  /// Whether the last line lost a byte order mark at its start, as joined files have them.
  bool lineHadMark() const { return markedLines_.contains(lineNumber_); }
  /// The first lines, for detecting a layout. `next` still returns them.
  const std::deque<std::string>& sample();
  /// From now on a line that is not valid text comes back empty, and is counted, instead of being refused.
  void skipInvalidLines() { skipsInvalid_ = true; }
  int skippedLines() const { return skippedLines_; }
  /// JSON, XML and prose may be one line of any length. From now on such a line comes in pieces, instead of being
  /// refused.
  void allowLongLines(bool allowed = true) { allowsLongLines_ = allowed; }
  /// Whether the next piece belongs to the same line.
  bool lineGoesOn() const { return !lineEnd_; }
  /// In place of lines: all of the text, with its line ends and any byte order mark.
  std::string wholeText();
  /// For a file that was converted from another, which messages then name.
  void rename(std::string name) { name_ = std::move(name); }

  int lineNumber() const { return lineNumber_; }
  Place place() const { return {name_, lineNumber_}; }
  const std::string& name() const { return name_; }
  const std::string& encoding() const { return encoding_; }
  [[noreturn]] void fail(const std::string& cause, std::vector<Remedy> remedies = {}) const;

 private:
  /// Nothing where a line goes on in another piece.
  using LineEnd = std::optional<std::string_view>;

  bool readLine(std::string& line);
  std::size_t findLineEnd();
  void append(std::string_view bytes);
  [[noreturn]] void refuseInvalidText() const;
  [[noreturn]] void refuseLongLine(int line) const;

  InputFile file_;
  std::string name_;
  Progress progress_;
  std::string encoding_;
  std::unique_ptr<UConverter, void (*)(UConverter*)> converter_;
  std::u16string highSurrogate_;
  std::string buffer_;
  std::size_t position_ = 0;
  bool exhausted_ = false;
  std::deque<std::string> sample_;
  std::string current_;
  int linesRead_ = 0;
  int lineNumber_ = 0;
  bool skipsInvalid_ = false;
  int skippedLines_ = 0;
  bool mayHaveLongLines_ = false;  ///< By the way it starts.
  bool allowsLongLines_ = false;
  LineEnd lineEnd_ = "";  ///< Of what `next` gave.
  LineEnd readEnd_ = "";  ///< Of what `readLine` gave.
  std::deque<LineEnd> sampleEnds_;
  std::set<int> markedLines_;
};

}  // namespace tagscope
