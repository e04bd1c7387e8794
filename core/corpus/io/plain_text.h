#pragma once

#include <filesystem>

#include "corpus/corpus.h"
#include "corpus/io/format.h"
#include "corpus/tokenising.h"

namespace tagscope {

/// Reads a corpus file's tokens, or else plain text. The format "text" asks for the latter.
Text readTextToTag(const std::filesystem::path& path, const ReadOptions& options, const TokenHabits& habits = {});

}  // namespace tagscope
