#include "study/slurm/cluster.h"

#include <algorithm>
#include <chrono>
#include <set>
#include <thread>
#include <utility>

#include "base/json.h"
#include "base/sha256.h"
#include "base/strings.h"
#include "corpus/io/fingerprints.h"
#include "nn/models/model.h"
#include "study/runs/editing.h"
#include "study/slurm/commands.h"

namespace tagscope::slurm {
namespace {

std::string lastLineIn(const std::filesystem::path& file) {
  return std::filesystem::exists(file) ? lastLineOf(readFile(file)) : "";
}

void writeInput(const Corpus& corpus, const std::filesystem::path& file) {
  if (std::filesystem::exists(file)) return;
  const TemporaryFolder local;
  addCorpus(*Study::openOrCreate(local / "input"), corpus);
  makeFolder(file.parent_path());
  writeFile(file, MappedFile(local / "input").bytes());
}

bool isQueued(const TaskStatus& status) { return status.active() && !status.held(); }

std::string scriptFor(std::span<const ArrayTask> tasks) {
  const std::filesystem::path program = std::filesystem::canonical("/proc/self/exe").parent_path() / "tagscope";
  std::string script = "#!/bin/sh\ncase $SLURM_ARRAY_TASK_ID in\n";
  for (std::size_t i = 0; i < tasks.size(); ++i)
    script += fmt::format("  {}) folder={} ;;\n", i, shellQuoted(tasks[i].folder.string()));
  return script + fmt::format("esac\nexec {} slurm task \"$folder\" >>\"$folder/log.txt\" 2>&1\n",
                              shellQuoted(program.string()));
}

}  // namespace

Cluster::Cluster(Study& study) : study_(study), folder_(std::filesystem::canonical(study.path()) += "-slurm") {
  if (std::filesystem::exists(folder_)) lock_.emplace(folder_ / "lock");
}

std::vector<ArrayTask> Cluster::tasks() const {
  std::vector<ArrayTask> all;
  std::error_code missing;
  for (const std::filesystem::path& folder : std::filesystem::directory_iterator(folder_ / "tasks", missing)) {
    if (std::filesystem::exists(folder / "task.json")) all.push_back(ArrayTask::load(folder));
  }
  std::ranges::sort(all, {},
                    [](const ArrayTask& task) { return std::tie(task.run.corpus, task.run.system, task.run.seed); });
  return all;
}

const std::string& Cluster::fingerprintNow(const std::string& corpus) {
  std::string& fingerprint = fingerprints_[corpus];
  if (fingerprint.empty()) fingerprint = fingerprintOf(*study_.corpus(study_.contents().corpus(corpus)));
  return fingerprint;
}

std::map<std::string, std::string> Cluster::askFor(const Queue& queue) const {
  constexpr std::chrono::seconds kLongestPause(512);
  for (std::chrono::seconds pause(1);; pause *= 2) {
    try {
      return activeTasks(queue);
    } catch (const InputError&) {
      throw;
    } catch (const std::runtime_error& error) {
      if (!onFailure_ || pause > kLongestPause) throw;
      onFailure_(error.what());
    }
    std::this_thread::sleep_for(pause);
  }
}

std::vector<TaskStatus> Cluster::statuses() const {
  const std::vector<ArrayTask> all = tasks();
  // Slurm is asked first: a task that it no longer lists has left its result by then, or never will.
  std::map<Queue, std::map<std::string, std::string>> byQueue;
  for (const ArrayTask& task : all) {
    if (!byQueue.contains(task.queue)) byQueue[task.queue] = askFor(task.queue);
  }
  std::vector<TaskStatus> result;
  for (const ArrayTask& task : all) {
    const std::map<std::string, std::string>& active = byQueue.at(task.queue);
    const std::string state = std::filesystem::exists(task.resultFile()) ? "done"
                              : task.isHeld                              ? "held"
                              : active.contains(task.id)                 ? active.at(task.id)
                                                                         : "failed";
    TaskStatus& status = result.emplace_back(task, state, lastLineIn(task.logFile()));
    if (status.held()) status.note = "it waits for room within the limit of jobs";
    if (!status.failed()) continue;
    if (const std::string slurms = lastLineIn(folder_ / "arrays" / (task.id + ".log")); !slurms.empty())
      status.note = slurms;
    if (status.note.empty()) status.note = "it never started";
  }
  return result;
}

int Cluster::submit(const std::vector<RunPlan>& runs, const SlurmOptions& options, const Progress& progress) {
  if (runs.empty() && std::ranges::none_of(tasks(), &ArrayTask::isHeld)) return 0;
  if (options.gpus > 0 && !isBuiltWithCuda())
    throw InputError(
        "the plan asks for gpus, but this build of Tagscope has no CUDA, so every task would fail; leave gpus out, or "
        "build with a LibTorch that has CUDA");
  const int largest = largestArray();  // Asked first, so that nothing is written on a machine without Slurm.
  makeFolder(folder_);
  if (!lock_) lock_.emplace(folder_ / "lock");
  std::set<std::string> taken;
  std::vector<ArrayTask> tasks;
  const std::vector<TaskStatus> before = statuses();
  for (const TaskStatus& status : before) {
    if (status.held()) tasks.emplace_back(status.task).options = options;
    if (!status.failed())
      taken.insert(status.task.run.title() + status.task.corpusFingerprint +
                   Json(status.task.run.settings.values()).dump());
  }

  const Contents contents = study_.contents();

  std::set<std::string> systems;
  for (const RunPlan& run : runs) {
    const std::shared_ptr<const Corpus> corpus = study_.corpus(contents.corpus(run.corpus));
    const std::string& fingerprint = fingerprintNow(run.corpus);
    const std::string identity = run.title() + fingerprint + Json(run.settings.values()).dump();
    if (taken.contains(identity)) continue;
    const std::string key = Sha256().add(identity).finish().substr(0, 20);
    writeInput(*corpus, tasks.emplace_back(folder_ / "tasks" / key, run, fingerprint, options).inputFile());
    // This downloads its encoder, since the nodes may have no network.
    if (systems.insert(run.system).second) fingerprintsOf(run.settings, progress);
  }
  return submitTasks(tasks, largest, std::ranges::any_of(before, isQueued));
}

void Cluster::submitAsArray(std::span<ArrayTask> array) const {
  for (const ArrayTask& task : array) task.save();
  const std::filesystem::path script = folder_ / "arrays" / (array[0].folder.filename().string() + ".sh");
  writeFile(script, scriptFor(array));
  const auto [job, queue] = submitArray(script, static_cast<int>(array.size()), array[0].options);
  for (std::size_t i = 0; i < array.size(); ++i) {
    array[i].id = fmt::format("{}_{}", job, i);
    array[i].queue = queue;
    array[i].isHeld = false;
    array[i].save();
  }
}

/// `hasOthers` says that tasks of this study are queued, whose end will make room.
int Cluster::submitTasks(std::vector<ArrayTask> tasks, std::size_t largest, bool hasOthers) const {
  makeFolder(folder_ / "arrays");
  std::span rest(tasks);
  // Users cannot always read their limits, so arrays are halved until not even one task is taken.
  while (!rest.empty() && largest > 0) {
    std::size_t count = 1;
    while (count < std::min(largest, rest.size()) && rest[count].options == rest[0].options) ++count;
    try {
      submitAsArray(rest.first(count));
      rest = rest.subspan(count);
    } catch (const OverLimit&) {
      largest = count / 2;
      if (largest == 0 && !hasOthers && rest.size() == tasks.size()) throw;
    }
  }
  for (ArrayTask& task : rest) {
    task.isHeld = true;
    task.save();
  }
  return static_cast<int>(tasks.size() - rest.size());
}

int Cluster::resubmitFailed() {
  std::vector<ArrayTask> wanted;
  const std::vector<TaskStatus> before = statuses();
  for (const TaskStatus& status : before) {
    if (status.failed() || status.held()) wanted.push_back(status.task);
  }
  return wanted.empty() ? 0 : submitTasks(wanted, largestArray(), std::ranges::any_of(before, isQueued));
}

int Cluster::cancel() const {
  std::map<Queue, std::vector<std::string>> ids;
  int count = 0;
  for (TaskStatus& status : statuses()) {
    if (!status.active()) continue;
    ++count;
    if (isQueued(status)) ids[status.task.queue].push_back(status.task.id);
    if (std::exchange(status.task.isHeld, false)) status.task.save();
  }
  for (const auto& [queue, some] : ids) cancelTasks(queue, some);
  return count;
}

Cluster::Collected Cluster::collect() {
  Collected collected;
  for (const ArrayTask& task : tasks()) {
    if (!std::filesystem::exists(task.resultFile())) continue;
    try {
      collected.merged += task.mergeInto(study_, fingerprintNow(task.run.corpus)) ? 1 : 0;
      std::filesystem::remove(task.folder / "task.json");
      std::error_code stillOpen;
      std::filesystem::remove_all(task.folder, stillOpen);
    } catch (const InputError& error) {
      collected.problems.push_back(
          fmt::format("{} stays in {}: {}", task.run.title(), task.folder.string(), error.what()));
    }
  }
  if (tasks().empty() && lock_) {
    std::error_code stillOpen;
    for (const char* part : {"arrays", "corpora", "tasks"}) std::filesystem::remove_all(folder_ / part, stillOpen);
  }
  return collected;
}

}  // namespace tagscope::slurm
