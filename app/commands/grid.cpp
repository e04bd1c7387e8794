#include "study/plans/grid.h"

#include <iostream>
#include <thread>
#include <utility>

#include "app/arguments.h"
#include "app/commands.h"
#include "app/console.h"
#include "app/training.h"
#include "base/cores.h"
#include "base/strings.h"
#include "report/study_tables.h"
#include "study/runs/editing.h"
#include "study/taggers/estimates.h"

namespace tagscope::cli {
namespace {

struct GridArguments : StudyArguments {
  std::string plan;
  std::string mirror;
  Execution execution;
  int jobs = availableCores();
  bool dryRun = false;
  bool slurm = false;
  bool wait = false;
};

slurm::Cluster::Collected collectResults(slurm::Cluster& cluster) {
  slurm::Cluster::Collected collected = cluster.collect();
  if (collected.merged > 0) tell("collected " + counted(collected.merged, "run"));
  for (const std::string& problem : collected.problems) tell("warning: " + problem);
  return collected;
}

void trainOnCluster(Study& study, const Plan& plan, bool wait) {
  Untried untried;
  // Controllers ask not to be polled often.
  constexpr std::chrono::seconds kShortestPause(5), kLongestPause(60);
  std::chrono::seconds pause = kShortestPause;
  for (std::string told;; std::this_thread::sleep_for(pause), pause = std::min(pause * 3 / 2, kLongestPause)) {
    slurm::Cluster cluster(study);
    if (wait) cluster.outlastFailures([](const std::string& cause) { tell(cause + "; asking again"); });
    collectResults(cluster);
    int submitted = 0;
    withProgress("Submitting", [&](const Progress& progress) {
      submitted = cluster.submit(untried.among(gridOf(study.contents(), plan).ready), plan.slurm, progress);
    });
    if (submitted > 0) tell("submitted " + counted(submitted, "task"));
    const std::vector<slurm::TaskStatus> statuses = cluster.statuses();
    if (const std::string summary = summaryOf(statuses); std::exchange(told, summary) != summary) tell(summary);
    if (!wait)
      return tell(
          "tagscope slurm status follows them, and this command again collects the results and submits what is still "
          "missing");
    if (std::ranges::any_of(statuses, &slurm::TaskStatus::active)) continue;
    if (collectResults(cluster).merged == 0) return;
  }
}

Json plansJson(const std::vector<RunPlan>& runs) {
  Json list = Json::array();
  for (const RunPlan& run : runs) list.push_back({{"corpus", run.corpus}, {"system", run.system}, {"seed", run.seed}});
  return list;
}

void runGrid(GridArguments& arguments) {
  const Plan plan = Plan::load(arguments.plan);
  checkExecution(arguments.execution);
  PreparedPlan prepared;
  withProgress("Corpora", [&](const Progress& progress) {
    const auto mirror = arguments.dryRun ? std::nullopt : std::optional(arguments.mirror);
    prepared = preparePlan(studyOrNull(arguments.study).get(), plan, mirror, progress);
  });
  auto& [corpora, contents, grid] = prepared;
  const int jobs = arguments.slurm ? 1 : arguments.jobs;
  const double seconds = estimateSeconds(contents, grid.missing(), jobs);
  const std::string summary =
      grid.summary() + (seconds == 0 ? ""
                                     : fmt::format("; roughly {} on {} like this machine's", roughDuration(seconds),
                                                   counted(jobs, "core")));
  for (const std::string& note : notesOn(contents, grid.missing())) tell(note);
  if (arguments.dryRun) {
    if (!arguments.json) return printParagraph(summary);
    return print(Json{{"total", grid.size()}, {"missing", plansJson(grid.missing())}, {"seconds", seconds}});
  }

  const std::shared_ptr<Study> study = Study::openOrCreate(arguments.study);
  addCorpora(*study, corpora, /*skipsTaken=*/true);
  tell(corpora);
  for (const ReadCorpus& read : corpora) {
    if (!read.corpus.description.empty()) tell(read.corpus.name + ": " + read.corpus.description);
  }
  tell(summary);
  const std::vector<SystemOnCorpus> retrained = retrainedBy(contents, grid.missing());
  if (arguments.slurm) {
    trainOnCluster(*study, plan, arguments.wait);
  } else {
    const std::size_t count = grid.missing().size();
    const auto error =
        follow(study, scheduleOf(plan, arguments.execution), count, jobs, {.epochs = false, .skipTaken = true});
    if (error && count == 1) std::rethrow_exception(error);
  }

  tellWhatTrainingAgainGave(*study, retrained);
  contents = study->contents();
  grid = gridOf(contents, plan);
  auto runs = mapped<RunRecord>(
      grid.finished, [&](const RunPlan& run) { return contents.chosenRun(run.corpus, run.system, run.seed); });
  if (arguments.json)
    print(Json{{"total", grid.size()}, {"missing", plansJson(grid.missing())}, {"runs", toJson(runs)}});
  if (!arguments.json && !runs.empty()) print(runsTable(contents, runs));
  if (!grid.ready.empty() && (!arguments.slurm || arguments.wait))
    throw std::runtime_error(
        fmt::format("{} of {} failed; the same command tries again", grid.ready.size(), counted(grid.size(), "run")));
}

struct PlanArguments {
  std::string name;
};

void runPlan(PlanArguments& arguments) { std::cout << shippedPlan(arguments.name); }

}  // namespace

void addGrid(CLI::App& app) {
  const Command command(app, "grid", "Train the runs of a plan that are missing or not current",
                        "grid my.tagscope plan.toml --jobs 4", runGrid);
  command.app.add_option("plan", command->plan, "A TOML file, or the name of a plan that ships, such as public")
      ->required();
  command.app.add_option("--jobs", command->jobs, "Runs side by side; by default one a core")
      ->check(CLI::Range(1, 1024));
  command.app.add_flag("--dry-run", command->dryRun, "Only check the plan, count its runs and estimate their time");
  command.app.add_flag("--slurm", command->slurm, "Submit the runs to Slurm as job arrays");
  command.app.add_flag("--wait", command->wait, "Stay until they have ended, and collect them")->needs("--slurm");
  addMirror(command.app, command->mirror);
  addDevice(command.app, command->execution);

  const Command plan(app, "plan", "Print a plan that ships, to start your own from", "plan fu2021 > plan.toml",
                     runPlan);
  plan.app.add_option("name", plan->name, "public, results, fu2021 or zhang2018")->required();
}

}  // namespace tagscope::cli
