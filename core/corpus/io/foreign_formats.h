#pragma once

// Formats that people try, and that are not read. Each is refused by name, with a way out.

#include "corpus/io/format.h"

namespace tagscope {

void refuseForeignBytes(const std::filesystem::path& path);
/// For a file that no format of markup has recognised.
void refuseForeignXml(LineReader& reader);

}  // namespace tagscope
