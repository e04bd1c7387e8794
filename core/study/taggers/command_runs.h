#pragma once

#include "study/taggers/applying.h"

namespace tagscope {

struct CommandSweep {
  GivenCommand command;
  std::vector<ModelUse> uses;  ///< All on one corpus.
  bool replace = false;        ///< Asks anew, and replaces the runs that the same command made under these names.
  std::function<void(const std::string&)> tell = [](const std::string&) {};
};

/// Runs the user's own program, started once for all the uses, and adds all the results as runs, or none. It asks only
/// for what neither the study nor an earlier try has. Runs from before a change of the command's files are set aside.
std::vector<RunRecord> runCommand(Study& study, const CommandSweep& sweep, const Progress& progress = {});

}  // namespace tagscope
