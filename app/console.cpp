#include "app/console.h"

#include <atomic>
#include <csignal>
#include <iostream>
#include <mutex>
#include <utility>

#include "corpus/strings.h"
#include "study/job_queue.h"

namespace tagscope::cli {
namespace {

std::atomic_flag interrupted;

void onInterrupt(int signal) {
  interrupted.test_and_set();
  std::signal(signal, SIG_DFL);  // A second one ends the process at once.
}

void printBlock(const std::string& lines) {
  static bool first = true;
  std::cout << (std::exchange(first, false) ? "" : "\n") << lines;
}

}  // namespace

void print(const Json& json) { std::cout << json.dump(2, ' ', false, Json::error_handler_t::replace) << '\n'; }
void print(const Table& table) { printBlock(table.toText()); }
void printParagraph(const std::string& text) { printBlock(text + "\n"); }

void tell(const std::string& text) { std::cerr << text + "\n"; }

void tell(const ReadReport& report) {
  for (const std::string& note : report.notes) tell(note);
  for (const std::string& warning : report.warnings) tell("warning: " + warning);
}

void trainAll(Study& study, std::vector<RunPlan> plans, int threads, bool tellEpochs) {
  shareThreads(plans, threads);
  std::mutex mutex;
  std::exception_ptr firstError;
  std::atomic<int> finished = 0;
  JobQueue queue(std::min(threads, static_cast<int>(plans.size())));
  for (const RunPlan& plan : plans) {
    const auto onEpoch = [&](const Epoch& epoch) {
      for (const JobStatus& status : queue.statuses()) {
        if (tellEpochs && status.title == plan.title())
          tell(formatted("{}: loss {:.4f}, dev {:.2f}", status.text(), epoch.loss, epoch.dev));
      }
    };
    const auto work = [&, onEpoch](const Progress& progress) {
      const RunRecord run = trainRun(
          study, plan, {[&](const std::string& note) { tell(plan.title() + ": " + note); }, onEpoch}, progress);
      tell(formatted("[{}/{}] {}: dev {:.2f} at epoch {}", ++finished, plans.size(), plan.title(), run.dev.value_or(0),
                     run.bestEpoch.value_or(0)));
    };
    queue.submit(plan.title(), work, [&](const std::exception_ptr& error) {
      const std::scoped_lock lock(mutex);
      if (!firstError) firstError = error;
    });
  }
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, onInterrupt);
  while (!queue.waitUntilIdle(std::chrono::milliseconds(50))) {
    if (interrupted.test()) queue.cancelAll();
  }
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, SIG_DFL);
  if (firstError) std::rethrow_exception(firstError);
}

}  // namespace tagscope::cli
