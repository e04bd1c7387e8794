#pragma once

// Files that annotation tools import.

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "corpus/io/output/marked_document.h"

namespace tagscope {

enum class OutputFormat : std::uint8_t { Conll, Sentences, Offsets, SpanTable, Brat, LabelStudio, Doccano };

/// All of them, or only those of tools.
std::vector<std::string> outputFormatNames(bool ofTools = false);
OutputFormat parseOutputFormat(std::string_view name, bool ofTools = false);
inline bool isForTool(OutputFormat format) { return format >= OutputFormat::Brat; }

/// The content of a file for Label Studio or doccano. `system` made the mentions, and is empty for gold.
std::string toolFile(OutputFormat format, const std::vector<MarkedDocument>& documents, const std::string& system);
/// brat's `out` is a folder, in which no file is ever replaced. Returns notes on what the format could not hold.
std::vector<std::string> writeForTool(OutputFormat format, const std::vector<MarkedDocument>& documents,
                                      const std::string& system, const std::filesystem::path& out);

}  // namespace tagscope
