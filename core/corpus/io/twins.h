#pragma once

#include <filesystem>
#include <optional>

#include "corpus/io/format.h"

namespace tagscope {

/// Words in one file and their tags in another, line by line, as in seq.in and seq.out.
struct Twins {
  std::filesystem::path words;
  std::filesystem::path tags;
};

/// Takes either of the two, and looks beside it among the files with its stem or its extension. Throws an InputError
/// if several fit, unless the tag field is a part of one's name.
std::optional<Twins> twinsOf(const std::filesystem::path& file, const ReadRequest& request);

}  // namespace tagscope
