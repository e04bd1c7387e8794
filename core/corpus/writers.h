#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "corpus/corpus.h"

namespace tagscope {

/// `token tag`, or `token gold predicted` as conlleval reads it if `gold` is given.
std::string toConll(const Text& text, const Tagging* gold, const Tagging& predicted, Task task);
/// One object a sentence, with its tokens, tags, spans and any gates.
std::string toJsonLines(const Text& text, const Prediction& prediction, Task task);

/// Writes beside the target and renames, so that the file is never seen half written.
void writeFile(const std::filesystem::path& path, std::string_view bytes);
std::string readFile(const std::filesystem::path& path);

}  // namespace tagscope
