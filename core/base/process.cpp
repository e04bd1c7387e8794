#include "base/process.h"

#include <unistd.h>

#include <map>
#include <reproc++/run.hpp>

namespace tagscope {

namespace {

std::filesystem::path installPrefix() {
  return std::filesystem::canonical("/proc/self/exe").parent_path().parent_path();
}

}  // namespace

std::filesystem::path helperProgram(const std::string& name) { return installPrefix() / "libexec/tagscope" / name; }
std::filesystem::path sharedFile(const std::string& name) { return installPrefix() / "share/tagscope" / name; }

std::optional<ProgramResult> runProgram(const std::vector<std::string>& arguments, std::string_view hiddenPrefix) {
  reproc::options options;
  options.redirect.in.type = reproc::redirect::discard;
  options.redirect.err.type = reproc::redirect::pipe;
  options.stop.first = {reproc::stop::wait, reproc::infinite};
  if (!hiddenPrefix.empty()) {
    std::map<std::string, std::string> kept;
    for (char** entry = environ; *entry; ++entry) {
      const std::string_view text(*entry);
      if (!text.starts_with(hiddenPrefix))
        kept.emplace(text.substr(0, text.find('=')), text.substr(text.find('=') + 1));
    }
    options.env.behavior = reproc::env::empty;
    options.env.extra = kept;
  }
  ProgramResult result;
  const auto [status, error] =
      reproc::run(arguments, options, reproc::sink::string(result.output), reproc::sink::string(result.errors));
  if (error == std::errc::no_such_file_or_directory) return std::nullopt;
  if (error) throw std::system_error(error, arguments.front() + " could not be run");
  result.status = status;
  return result;
}

}  // namespace tagscope
