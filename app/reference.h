#pragma once

#include <CLI/CLI.hpp>

namespace tagscope::cli {

/// What every command's --help says, as the manual's page of Markdown.
std::string referenceOf(const CLI::App& program);

}  // namespace tagscope::cli
