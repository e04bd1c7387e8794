#include "app/training.h"

#include <mutex>
#include <thread>
#include <utility>

#include "app/console.h"
#include "base/strings.h"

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

  const auto onEnd = [&](const RunPlan& plan, const std::exception_ptr& failure) {
    const std::scoped_lock lock(mutex);
    const auto tellEnd = [&](const std::string& text) {
      tell(fmt::format("[{}/{}] {}: {}", ++ended, count, plan.title(), text));
    };
    try {
      if (failure) std::rethrow_exception(failure);
      const RunRecord run = study->contents().chosenRun(plan.corpus, plan.system, plan.seed);
      tellEnd(fmt::format("dev {:.2f} at epoch {}", run.dev.value_or(0), run.bestEpoch.value_or(0)));
      if (output.afterRun) output.afterRun();
    } catch (const std::exception& error) {
      const auto* input = dynamic_cast<const InputError*>(&error);
      if (output.skipTaken && input && input->kind() == InputError::Kind::RunTaken)
        return tellEnd("left to another process");
      if (count > 1 && !wasInterrupted()) tellEnd(messageOf(error, asFlag));
      if (!firstError) firstError = std::current_exception();
    }
  };
  TrainingQueue queue(threads,
                      {[&](const RunPlan& plan) { return tellingListener(plan, queue.jobs(), output.epochs); }, onEnd});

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

void trainOrAwait(const std::shared_ptr<Study>& study, const std::vector<RunPlan>& plans, int threads,
                  TrainingOutput output) {
  const auto without = [&](bool (RunRecord::*holds)() const) {
    std::vector<RunPlan> left = plans;
    std::erase_if(left, [&, contents = study->contents()](const RunPlan& plan) {
      const RunRecord* run = contents.findRun(plan.corpus, plan.system, plan.seed);
      return run && (run->*holds)();
    });
    return left;
  };
  output.skipTaken = true;
  for (bool told = false;; std::this_thread::sleep_for(std::chrono::milliseconds(200))) {
    if (const std::vector<RunPlan> free = without(&RunRecord::standing); !free.empty())
      trainAll(study, free, threads, output);
    if (without(&RunRecord::finished).empty()) return;
    if (wasInterrupted()) throw Cancelled();
    if (!std::exchange(told, true)) tell("waiting for the runs that another process is training");
  }
}

}  // namespace tagscope::cli
