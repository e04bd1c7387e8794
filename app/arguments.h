#pragma once

// Arguments that several commands share.

#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <memory>
#include <string>

#include "analysis/gates.h"
#include "base/strings.h"
#include "corpus/io/format.h"
#include "settings/execution.h"
#include "study/compare/comparing.h"
#include "study/taggers/tagging.h"

namespace tagscope::cli {

struct JsonArguments {
  bool json = false;
};
struct StudyArguments : JsonArguments {
  std::string study;
  bool originalGold = false;

  std::shared_ptr<Study> open() const {
    return originalGold ? Study::open(study)->against(Gold::Original) : Study::open(study);
  }
};

/// A subcommand, with the struct that its arguments are parsed into. `run` gets that struct.
template <class Arguments>
struct Command {
  Command(CLI::App& parent, const std::string& name, const std::string& description, const std::string& example,
          void (*run)(Arguments&))
      : app(*parent.add_subcommand(name, description)) {
    app.footer("Example: tagscope " + example);
    app.callback([run, parsed = arguments] { run(*parsed); });
    if constexpr (std::derived_from<Arguments, StudyArguments>)
      app.add_option("study", arguments->study, "The study file")->required();
    if constexpr (std::derived_from<Arguments, JsonArguments>)
      app.add_flag("--json", arguments->json, "Print one JSON object");
  }

  Arguments* operator->() const { return arguments.get(); }

  CLI::App& app;
  std::shared_ptr<Arguments> arguments = std::make_shared<Arguments>();
};

/// Takes a hyphen for a space.
template <class Enum, std::size_t Size>
Enum parseKind(std::string_view what, std::string name, const std::array<const char*, Size>& names) {
  std::ranges::replace(name, '-', ' ');
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) throw InputError(unknownName(what, name, {names.begin(), names.end()}));
  return static_cast<Enum>(found - names.begin());
}

CLI::Option* addTask(CLI::App& app, const std::function<void(Task)>& take);
/// All of them, or `only` those of these names.
void addReadOptions(CLI::App& app, ReadOptions& options, const std::vector<std::string>& only = {});
/// --command, --timeout and --parallel.
CLI::Option* addCommand(CLI::App& app, GivenCommand& command, const std::string& help);
void addLabelMap(CLI::App& app, std::string& map);
/// An option that takes NAME=VALUE.
void addNamedValues(CLI::App& app, const char* setting, std::map<std::string, std::string>& values,
                    const std::string& help);
void addAllowOverlap(CLI::App& app, bool& allowed, const std::string& what);
void addDevice(CLI::App& app, Execution& execution);
void addThreads(CLI::App& app, int& threads);
void addRunChoice(CLI::App& app, RunChoice& choice);
void addAllData(CLI::App& app, bool& allData);
/// --baseline and --candidate.
void addSystems(CLI::App& app, CompareRequest& request, bool required);
/// --corpus and --task.
void addScope(CLI::App& app, CompareRequest& request);
void addMirror(CLI::App& app, std::string& mirror);
void addBuckets(CLI::App& app, BucketOptions& options);
void addAttributes(CLI::App& app, CompareOptions& options);
/// For a command that only reads.
void addOriginalGold(CLI::App& app, StudyArguments& arguments);
void addFixed(CLI::App& app, CompareOptions& options);
void addGateFilter(CLI::App& app, GateFilter& filter);

}  // namespace tagscope::cli
