#pragma once

#include <filesystem>
#include <functional>

#include "corpus/io/format.h"
#include "corpus/token_habits.h"

namespace tagscope {

/// Some documents of the input to a tagger. The first may go on from the part before. A part without tokens stands for
/// one empty document, which is still `text.document(0)`.
struct TextPart {
  Text text;
  std::int64_t offset = 0;  ///< Of the first, in code points from its start.
};

/// Streams files and folders, as text unless they plainly are corpora or tables. The format "text" asks for the former.
/// Returns how each was read, and what was left out of it.
std::vector<std::string> readPartsToTag(const std::vector<std::filesystem::path>& paths, const ReadOptions& options,
                                        const TokenHabits& habits, const std::function<void(const TextPart&)>& take,
                                        const Progress& progress = {});
/// All the parts at once.
Text readTextToTag(const std::filesystem::path& path, const ReadOptions& options, const TokenHabits& habits = {});
/// One line of JSON Lines by itself, in one part whatever its length: a record, or just a string.
TextPart readRecordToTag(std::string_view line, const Place& place, const ReadOptions& options,
                         const TokenHabits& habits);

}  // namespace tagscope
