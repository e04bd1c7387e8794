#include "study/taggers/training_queue.h"

#include <algorithm>

#include "base/strings.h"

namespace tagscope {

namespace {

/// Runs without an estimate count alike.
double weightOf(const RunPlan& plan) { return plan.seconds > 0 ? plan.seconds : 1; }

}  // namespace

void TrainingQueue::submit(const std::shared_ptr<Study>& study, std::vector<RunPlan> plans, bool keepsThreads,
                           const std::function<void()>& afterEach) {
  const std::scoped_lock lock(mutex_);
  for (const auto& job : planned(*study))
    std::erase_if(plans, [&](const RunPlan& plan) { return plan.title() == job.second.title(); });
  const int spare = threads_ - static_cast<int>(jobs_.statuses().size());

  if (spare == threads_) done_ = {};
  for (RunPlan plan : plans) {
    // More threads only if the run can use them, and if that leaves no run waiting for one.
    const int useful = plan.settings.model.hasEncoder() ? threads_ : 2;
    if (!keepsThreads) plan.execution.threads = std::clamp(spare / static_cast<int>(plans.size()), 1, useful);
    const auto work = [=, this](const Progress& progress) {
      std::unique_lock turn(mutex_);
      started_[plan.title()].lap();
      turn.unlock();
      trainRun(*study, plan, listener_.listenerFor(plan), progress);
      turn.lock();
      done_ = {done_.runs + 1, done_.estimated + weightOf(plan), done_.seconds + started_[plan.title()].seconds()};
      turn.unlock();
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

JobStatus TrainingQueue::whole() const {
  constexpr double kLeastLeft = 0.1;  // Of a run that has outlasted its estimate.
  const std::scoped_lock lock(mutex_);
  const std::vector<JobStatus> jobs = jobs_.statuses();
  const double pace = done_.runs == 0 ? 1 : done_.seconds / done_.estimated;
  double spent = done_.seconds, left = 0;
  bool isKnown = true;
  for (const JobStatus& job : jobs) {
    const RunPlan& plan = plans_.at(job.id).second;
    const double elapsed = job.running && started_.contains(job.title) ? started_.at(job.title).seconds() : 0,
                 expected = pace * weightOf(plan);
    spent += elapsed;
    left += std::max(expected - elapsed, kLeastLeft * expected);
    isKnown = isKnown && (plan.seconds > 0 || done_.runs > 0);
  }

  JobStatus status{.step = fmt::format("{} of {} done", done_.runs, counted(done_.runs + std::ssize(jobs), "run"))};
  if (!isKnown || jobs.empty()) return status;
  status.fraction = spent / (spent + left);
  status.secondsLeft = left / std::min<double>(threads_, static_cast<double>(jobs.size()));
  return status;
}

}  // namespace tagscope
