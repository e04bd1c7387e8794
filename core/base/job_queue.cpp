#include "base/job_queue.h"

#include <algorithm>

#include "base/stopwatch.h"
#include "base/strings.h"

namespace tagscope {
std::string JobStatus::progressText() const {
  return secondsLeft ? fmt::format("{}, about {} left", step, roughDuration(*secondsLeft)) : step;
}

std::string JobStatus::text() const { return step.empty() ? title : title + ", " + progressText(); }

JobQueue::JobQueue(int workers) {
  for (int i = 0; i < workers; ++i) workers_.emplace_back([this](const std::stop_token& stop) { serve(stop); });
}

JobQueue::~JobQueue() { cancelAll(); }

int JobQueue::submit(std::string title, Work work, Done done) {
  const std::scoped_lock lock(mutex_);
  jobs_.push_back({{++lastId_, std::move(title)}, std::move(work), std::move(done), std::stop_source()});
  changed_.notify_all();
  return lastId_;
}

void JobQueue::cancel(int id) {
  cancelIf([id](int other) { return other == id; });
}

void JobQueue::cancelAll() {
  cancelIf([](int) { return true; });
}

void JobQueue::cancelIf(const std::function<bool(int)>& chosen) {
  std::list<Job> dropped;
  {
    const std::scoped_lock lock(mutex_);
    for (auto next = jobs_.begin(); next != jobs_.end();) {
      const auto job = next++;
      if (!chosen(job->status.id)) continue;
      job->stop.request_stop();
      if (!job->status.running) dropped.splice(dropped.end(), jobs_, job);
    }
  }
  for (const Job& job : dropped) {
    if (job.done) job.done(std::make_exception_ptr(Cancelled()));
  }
  changed_.notify_all();
}

std::vector<JobStatus> JobQueue::statuses() const {
  const std::scoped_lock lock(mutex_);
  std::vector<JobStatus> all(jobs_.size());
  std::ranges::transform(jobs_, all.begin(), &Job::status);
  return all;
}

bool JobQueue::waitUntilIdle(std::chrono::milliseconds limit) const {
  std::unique_lock lock(mutex_);
  return changed_.wait_for(lock, limit, [&] { return jobs_.empty(); });
}

void JobQueue::serve(const std::stop_token& stop) {
  const auto firstWaiting = [&] {
    return std::ranges::find_if(jobs_, [](const Job& job) { return !job.status.running; });
  };
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [&] { return firstWaiting() != jobs_.end(); })) {
    const auto job = firstWaiting();
    job->status.running = true;
    lock.unlock();
    run(*job);
    lock.lock();
    jobs_.erase(job);
    changed_.notify_all();
  }
}

void JobQueue::run(Job& job) {
  Stopwatch watch;
  const auto listener = [&](double fraction, const std::string& step) {
    if (fraction == 0) watch.lap();  // Time spent on preparing says nothing about the rest.
    const double elapsed = watch.seconds();
    const std::scoped_lock lock(mutex_);
    job.status.fraction = fraction;
    job.status.step = step;
    job.status.secondsLeft =
        elapsed > 0.5 && fraction > 0 ? std::optional(elapsed * (1 - fraction) / fraction) : std::nullopt;
  };
  std::exception_ptr error;
  try {
    job.work({job.stop.get_token(), listener});
  } catch (...) {
    error = std::current_exception();
  }
  if (job.done) job.done(error);
}

}  // namespace tagscope
