#pragma once

#include <filesystem>
#include <string_view>

#include "corpus/corpus.h"
#include "corpus/formats/format.h"

namespace tagscope {

/// Splits running text at Unicode's sentence and word breaks, or into characters for CWS. It is one document.
Text tokenise(std::string_view text, Task task);

/// Reads a corpus file's tokens, or else plain text. The format "text" asks for the latter.
Text readTextToTag(const std::filesystem::path& path, const ReadOptions& options);

}  // namespace tagscope
