#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tagscope {

struct ProgramResult {
  int status = 0;
  std::string output;
  std::string errors;
};

/// One of the programs that are installed with Tagscope, and are not on the PATH.
std::filesystem::path helperProgram(const std::string& name);
/// A data file that comes with the program.
std::filesystem::path sharedFile(const std::string& name);

/// Runs a program from the PATH to its end. No shell sees the arguments. Nothing if there is no such program.
/// It gets no environment variable whose name starts with `hiddenPrefix`, if there is one.
std::optional<ProgramResult> runProgram(const std::vector<std::string>& arguments, std::string_view hiddenPrefix = {});

}  // namespace tagscope
