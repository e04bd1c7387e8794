#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "corpus/corpus.h"

namespace tagscope {

/// What a file's offsets count.
struct OffsetUnit {
  enum class Kind : std::uint8_t { CodePoint, Utf16, Byte, Grapheme };

  Kind kind = Kind::CodePoint;
  bool joinsCrLf = false;  ///< As in a text that was opened with its line ends translated.
  bool skipsMark = false;  ///< The byte order mark.

  std::string describe() const;
  bool operator==(const OffsetUnit&) const = default;
};

/// Turns offsets in some unit into bytes of a text, and back.
class OffsetMap {
 public:
  explicit OffsetMap(std::string_view text, OffsetUnit unit = {});

  int length() const { return static_cast<int>(bytes_.size()) - 1; }
  /// Nothing if the offset lies outside the text, or within a code point.
  std::optional<int> byteAt(std::int64_t offset) const;
  std::optional<Range> bytesAt(std::int64_t begin, std::int64_t end) const;
  int offsetAt(int byte) const;

 private:
  std::vector<int> bytes_;  ///< Rising. Offsets within a code point repeat its first byte.
};

/// White space and control characters, which belong to no token.
bool isBlank(int codePoint);
Range withoutBlankEnds(std::string_view text, Range bytes);
inline std::string_view partOf(std::string_view text, Range bytes) { return text.substr(bytes.begin, bytes.size()); }

/// Sentences as running text: as they were written or, where that is not known, with spaces between their tokens.
struct Passage {
  std::string text;
  std::vector<Range> tokens;  ///< In bytes.
};

/// A whole document keeps the blanks at its ends. `sentenceBreak` goes where the text has none of its own.
Passage passageOf(const Text& text, const std::vector<int>& sentences, Task task, char sentenceBreak);

}  // namespace tagscope
