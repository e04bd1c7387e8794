#include "app/training.h"

#include <mutex>
#include <thread>
#include <utility>

#include "app/console.h"
#include "base/strings.h"
#include "study/compare/comparing.h"

namespace tagscope::cli {
namespace {

RunListener tellingListener(const RunPlan& plan, const JobQueue& jobs, bool epochs) {
  const auto teller = [&](const char* kind) {
    return [title = plan.title(), kind](const std::string& text) { tell(title + ": " + kind + text); };
  };
  const auto onEpoch = [&jobs, epochs, title = plan.title()](const Epoch& epoch) {
    for (const JobStatus& status : jobs.statuses()) {
      if (epochs && status.title == title)
        tell(fmt::format("{}: loss {:.4f}, dev {:.2f}", status.text(), epoch.loss, epoch.dev));
    }
  };
  return {.onNote = teller(""), .onWarning = teller("warning: "), .onEpoch = onEpoch};
}

}  // namespace

std::exception_ptr follow(const std::shared_ptr<Study>& study, const TrainingQueue::Schedule& schedule,
                          std::size_t count, int threads, const TrainingOutput& output) {
  std::mutex mutex;
  std::exception_ptr firstError;
  int ended = 0;
  std::map<std::string, RunRecord> finished;  // Their corpora and systems may be renamed meanwhile.

  const auto onEnd = [&](const RunPlan& plan, const std::exception_ptr& failure) {
    const std::scoped_lock lock(mutex);
    const auto tellEnd = [&](const std::string& text) {
      tell(fmt::format("[{}/{}] {}: {}", ++ended, count, plan.title(), text));
    };
    try {
      if (failure) std::rethrow_exception(failure);
      const RunRecord& run = finished.at(plan.title());
      tellEnd(fmt::format("dev {:.2f} at epoch {}", run.dev.value_or(0), run.bestEpoch.value_or(0)));
      if (output.afterRun) output.afterRun(plan, run);
    } catch (const std::exception& error) {
      const auto* input = dynamic_cast<const InputError*>(&error);
      if (output.skipTaken && input && input->kind() == InputError::Kind::RunTaken)
        return tellEnd("left to another process");
      if (count > 1 && !wasInterrupted()) tellEnd(messageOf(error, asFlag));
      if (!firstError) firstError = std::current_exception();
    }
  };
  TrainingQueue queue(threads, {[&](const RunPlan& plan) {
                                  RunListener listener = tellingListener(plan, queue.jobs(), output.epochs);
                                  listener.onFinished = [&, title = plan.title()](const RunRecord& run) {
                                    const std::scoped_lock lock(mutex);
                                    finished[title] = run;
                                  };
                                  return listener;
                                },
                                onEnd});
  queue.follow(study, schedule);
  waitFor(queue.jobs(), output.epochs, [&](const JobStatus& job) {
    const JobStatus whole = queue.whole();
    return count > 1 && whole.secondsLeft
               ? fmt::format("{}, {}: {:.0f}%; {}", job.title, job.step, 100 * job.fraction, whole.progressText())
               : job.text();
  });
  if (wasInterrupted() && firstError) throw Cancelled();
  return firstError;
}

void trainAll(const std::shared_ptr<Study>& study, const std::vector<RunPlan>& plans, int threads,
              const TrainingOutput& output) {
  if (const auto error = follow(study, [&](const Contents&) { return plans; }, plans.size(), threads, output))
    std::rethrow_exception(error);
}

std::map<std::string, RunRecord> trainOrAwait(const std::shared_ptr<Study>& study, const std::vector<RunPlan>& plans,
                                              int threads, const TrainingOutput& output) {
  std::map<std::string, RunRecord> finished;
  const auto afterRun = [&](const RunPlan& plan, const RunRecord& run) {
    finished[plan.title()] = run;
    if (output.afterRun) output.afterRun(plan, run);
  };
  const std::vector<SystemOnCorpus> retrained = retrainedBy(study->contents(), plans);
  for (bool told = false;;) {
    const Contents contents = study->contents();
    std::vector<RunPlan> free;
    bool waits = false;
    for (const RunPlan& plan : plans) {
      if (finished.contains(plan.title())) continue;
      const RunRecord* run = currentRun(contents, plan);
      if (!run) free.push_back(plan);
      if (run && run->finished()) finished[plan.title()] = *run;
      waits = waits || (run && !run->finished());
    }
    if (free.empty() && !waits) break;
    if (wasInterrupted()) throw Cancelled();
    if (free.empty() && !std::exchange(told, true)) tell("waiting for the runs that another process is training");
    if (!free.empty())
      trainAll(study, free, threads, {.epochs = output.epochs, .skipTaken = true, .afterRun = afterRun});
    if (waits) std::this_thread::sleep_for(std::chrono::milliseconds(200));
  }
  tellWhatTrainingAgainGave(*study, retrained);
  return finished;
}

std::vector<SystemOnCorpus> retrainedBy(const Contents& contents, const std::vector<RunPlan>& plans) {
  std::vector<SystemOnCorpus> retrained;
  for (const RunPlan& plan : plans) {
    const SystemOnCorpus place{plan.corpus, plan.system};
    if (!std::ranges::all_of(contents.runsOf(place), &RunRecord::current) && std::ranges::count(retrained, place) == 0)
      retrained.push_back(place);
  }
  return retrained;
}

void tellWhatTrainingAgainGave(const Study& study, const std::vector<SystemOnCorpus>& retrained) {
  for (const std::string& finding : compareWithEarlier(study, retrained)) tell("Trained again. " + finding);
}

}  // namespace tagscope::cli
