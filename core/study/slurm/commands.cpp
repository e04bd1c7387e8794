#include "study/slurm/commands.h"

#include <unistd.h>

#include <algorithm>

#include "base/process.h"
#include "base/strings.h"

namespace tagscope::slurm {
namespace {

/// Throws with what the program said if it fails.
std::string outputOf(const std::vector<std::string>& arguments, std::string_view hiddenPrefix = {}) {
  const std::optional<ProgramResult> result = runProgram(arguments, hiddenPrefix);
  if (!result) throw InputError(arguments[0] + " was not found; run this on a login node of a Slurm cluster");
  if (result->status == 0) return result->output;
  const std::string& said = result->errors;
  const std::string cause = fmt::format("{} failed: {}", arguments[0], said.substr(0, said.find_last_not_of('\n') + 1));
  // Slurm speaks of a "job submit limit" whichever rule of a QOS was broken, so only the name of the rule tells.
  if (said.find("SubmitJob") != std::string::npos) throw OverLimit(cause);
  throw std::runtime_error(cause);
}

/// The first whole number after `key`.
std::optional<int> numberAfter(const std::string& text, const std::string& key) {
  const std::size_t at = text.find(key), begin = text.find_first_of("0123456789", at);
  if (begin == std::string::npos) return std::nullopt;
  return parseNumber<int>(text.substr(begin, text.find_first_not_of("0123456789", begin) - begin));
}

}  // namespace

int largestArray() {
  constexpr int kSlurmsDefault = 1001;
  const std::string config = outputOf({"scontrol", "show", "config"});
  const int size = numberAfter(config, "\nMaxArraySize").value_or(kSlurmsDefault);
  if (size < 1) throw std::runtime_error("this cluster does not allow job arrays");
  return std::clamp(numberAfter(config, "max_array_tasks=").value_or(size), 1, size);
}

Submitted submitArray(const std::filesystem::path& script, int count, const SlurmOptions& options) {
  // The script sends each task's output to that task's folder, with Slurm's own messages in the array's log.
  std::vector<std::string> line{"sbatch", "--parsable", "--chdir=" + script.parent_path().string(),
                                "--output=%A_%a.log", fmt::format("--cpus-per-task={}", options.cpus)};
  for (const auto& [flag, value] : {std::pair("--partition=", options.partition),
                                    {"--account=", options.account},
                                    {"--time=", options.time},
                                    {"--mem=", options.memory}}) {
    if (!value.empty()) line.push_back(flag + value);
  }
  if (options.gpus > 0) line.push_back(fmt::format("--gres=gpu:{}", options.gpus));
  line.insert(line.end(), options.more.begin(), options.more.end());
  line.insert(line.end(), {"--job-name=tagscope", fmt::format("--array=0-{}", count - 1), script.string()});
  const std::string answer = lastLineOf(outputOf(line));
  const std::string id = answer.substr(0, answer.find(';'));
  if (!parseNumber<long>(id))
    throw std::runtime_error("sbatch answered " + inQuotes(answer) + ", but a job id was expected");
  return {id, {answer.substr(std::min(answer.size(), id.size() + 1)), getuid()}};
}

std::map<std::string, std::string> activeTasks(const Queue& queue) {
  std::vector<std::string> command{"squeue",
                                   "--noheader",
                                   "--all",
                                   "--array",
                                   "--name=tagscope",
                                   "--format=%i %T",
                                   fmt::format("--user={}", queue.user)};
  if (!queue.cluster.empty()) command.push_back("--clusters=" + queue.cluster);
  // These variables filter the list, and a task that is missing from it would be submitted again.
  const std::string listing = outputOf(command, "SQUEUE_");
  std::map<std::string, std::string> states;
  for (const std::string_view line : splitAt(listing, '\n')) {
    const std::vector<std::string_view> fields = splitAt(trimBlanks(line), ' ');
    if (fields.size() == 2) states[std::string(fields[0])] = lowerCase(fields[1]);
  }
  return states;
}

void cancelTasks(const Queue& queue, const std::vector<std::string>& ids) {
  if (ids.empty()) return;
  std::vector<std::string> line{"scancel"};
  if (!queue.cluster.empty()) line.push_back("--clusters=" + queue.cluster);
  line.insert(line.end(), ids.begin(), ids.end());
  outputOf(line, "SCANCEL_");
}

}  // namespace tagscope::slurm
