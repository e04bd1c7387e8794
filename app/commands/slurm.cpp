#include "app/arguments.h"
#include "app/commands.h"
#include "app/console.h"
#include "app/training.h"
#include "base/strings.h"
#include "report/study_tables.h"

namespace tagscope::cli {
namespace {

void printCount(const char* verb, int count, const char* noun, bool json) {
  if (json) {
    print(Json{{verb, count}});
  } else {
    printParagraph(fmt::format("{} {}", verb, counted(count, noun)));
  }
}

void runSlurmStatus(StudyArguments& arguments) {
  const std::vector<slurm::TaskStatus> statuses = slurm::Cluster(*Study::open(arguments.study)).statuses();
  if (!arguments.json) {
    if (!statuses.empty()) print(tasksTable(statuses));
    return printParagraph(summaryOf(statuses));
  }
  Json list = Json::array();
  for (const auto& [task, state, note] : statuses)
    list.push_back({{"job", task.id},
                    {"corpus", task.run.corpus},
                    {"system", task.run.system},
                    {"seed", task.run.seed},
                    {"state", state},
                    {"note", note},
                    {"log", task.logFile().string()}});
  print(Json{{"tasks", list}});
}

void runSlurmCollect(StudyArguments& arguments) {
  const slurm::Cluster::Collected collected = slurm::Cluster(*Study::open(arguments.study)).collect();
  printCount("collected", collected.merged, "run", arguments.json);
  if (!collected.problems.empty()) throw std::runtime_error(join(collected.problems, "\n"));
}

void runSlurmCancel(StudyArguments& arguments) {
  printCount("cancelled", slurm::Cluster(*Study::open(arguments.study)).cancel(), "task", arguments.json);
}

void runSlurmResubmit(StudyArguments& arguments) {
  printCount("submitted", slurm::Cluster(*Study::open(arguments.study)).resubmitFailed(), "task", arguments.json);
}

struct TaskArguments {
  std::string folder;
};

void runSlurmTask(TaskArguments& arguments) {
  slurm::ArrayTask::load(arguments.folder).carryOut([](const std::shared_ptr<Study>& study, const RunPlan& run) {
    trainAll(study, {run}, run.execution.threads);
  });
}

}  // namespace

void addSlurmCommands(CLI::App& app) {
  CLI::App& group = *app.add_subcommand("slurm", "Follow the runs that grid --slurm submitted")->require_subcommand(1);
  group.footer("Example: tagscope slurm status my.tagscope");
  const auto add = [&](const std::string& name, const char* description, void (*run)(StudyArguments&)) {
    const Command command(group, name, description, "slurm " + name + " my.tagscope", run);
  };
  add("status", "List the tasks that have not been collected", runSlurmStatus);
  add("collect", "Merge finished tasks into the study", runSlurmCollect);
  add("cancel", "Cancel the tasks that are waiting or running", runSlurmCancel);
  add("resubmit", "Submit failed and cancelled tasks again; they go on from their checkpoints", runSlurmResubmit);

  const Command task(group, "task", "What each task runs on its node", "slurm task my.tagscope-slurm/tasks/ID",
                     runSlurmTask);
  task.app.add_option("folder", task->folder, "The task's folder")->required();
}

}  // namespace tagscope::cli
