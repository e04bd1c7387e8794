#pragma once

#include <filesystem>

#include "corpus/io/annotated.h"

namespace tagscope {

/// The text without its tags, and the mentions that those mark. One that is never closed is counted, and left out.
AnnotatedDocument parseInlineTags(std::string_view marked, Flaws& flaws);

/// Whether the files have inline tags between them. Each by itself may have none.
bool haveInlineTags(const std::vector<std::filesystem::path>& files, const ReadRequest& request);
/// `ids` has one for each file.
TaggedRows readInlineFolder(const std::vector<std::filesystem::path>& files, const std::vector<std::string>& ids,
                            ReadRequest& request, const Progress& progress);

}  // namespace tagscope
