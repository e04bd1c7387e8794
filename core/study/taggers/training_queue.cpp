#include "study/taggers/training_queue.h"

#include <algorithm>

namespace tagscope {

void TrainingQueue::submit(const std::shared_ptr<Study>& study, std::vector<RunPlan> plans, bool keepsThreads,
                           const std::function<void()>& afterEach) {
  const std::scoped_lock lock(mutex_);
  for (const auto& [job, queued] : planned(*study))
    std::erase_if(plans, [&title = queued](const RunPlan& plan) { return plan.title() == title.title(); });
  const int spare = threads_ - static_cast<int>(jobs_.statuses().size());

  for (RunPlan plan : plans) {
    // More threads only if the run can use them, and if that leaves no run waiting for one.
    const int useful = plan.settings.model.hasEncoder() ? threads_ : 2;
    if (!keepsThreads) plan.execution.threads = std::clamp(spare / static_cast<int>(plans.size()), 1, useful);
    const auto work = [=, this](const Progress& progress) {
      trainRun(*study, plan, listener_.listenerFor(plan), progress);
      afterEach();
    };
    plans_[jobs_.submit(plan.title(), work, std::bind_front(listener_.onEnd, plan))] = {study->path(), plan};
  }
}

void TrainingQueue::train(const std::shared_ptr<Study>& study, std::vector<RunPlan> plans, bool keepsThreads) {
  submit(study, std::move(plans), keepsThreads, [] {});
}

void TrainingQueue::advance(const std::shared_ptr<Study>& study, const Schedule& schedule,
                            const std::shared_ptr<Untried>& untried) {
  const std::vector<RunPlan> ready = schedule(study->contents());
  const std::scoped_lock lock(mutex_);
  submit(study, untried->among(ready), false, [=, this] { advance(study, schedule, untried); });
}

void TrainingQueue::follow(const std::shared_ptr<Study>& study, const Schedule& schedule) {
  advance(study, schedule, std::make_shared<Untried>());
}

std::map<int, RunPlan> TrainingQueue::planned(const Study& study) const {
  const std::scoped_lock lock(mutex_);
  std::map<int, RunPlan> found;
  for (const JobStatus& job : jobs_.statuses()) {
    if (const auto& [path, plan] = plans_.at(job.id); path == study.path()) found[job.id] = plan;
  }
  return found;
}

}  // namespace tagscope
