#include "app/console.h"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <iostream>
#include <map>
#include <utility>

#include "base/stopwatch.h"
#include "base/strings.h"
#include "report/result_tables.h"
#include "report/study_tables.h"
#include "wording/verdict.h"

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

void tell(const std::vector<ReadCorpus>& corpora) {
  Vocabulary lines;
  for (const auto& [corpus, report] : corpora) {
    const auto add = [&](const std::vector<std::string> ReadReport::* kind, const std::string& prefix) {
      for (const std::string& text : report.*kind) {
        const auto says = [&](const ReadCorpus& other) { return std::ranges::count(other.report.*kind, text) > 0; };
        lines.add(fmt::format("{}{}{}", prefix, std::ranges::all_of(corpora, says) ? "" : corpus.name + ": ", text));
      }
    };
    add(&ReadReport::notes, "");
    add(&ReadReport::warnings, "warning: ");
  }
  for (const std::string& line : lines.strings()) tell(line);
}

void tellProvenance(const Study& study, const ShownRuns& shown) {
  for (const std::string& note : provenanceNotes(study.contents(), shown)) tell(note);
}

bool wasInterrupted() { return interrupted.test(); }

void waitFor(JobQueue& queue, bool tellEpochs, const std::function<std::string(const JobStatus&)>& describe) {
  constexpr double kSecondsBetweenSteps = 3, kLongEpoch = 30;
  constexpr int kAllJobs = -1;
  std::map<int, std::pair<std::string, Stopwatch>> told;
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, onInterrupt);
  while (!queue.waitUntilIdle(std::chrono::milliseconds(50))) {
    if (interrupted.test()) queue.cancelAll();
    for (const JobStatus& status : queue.statuses()) {
      if (!status.running) break;
      const bool isEpoch = status.step.starts_with("epoch");
      // Where epochs go untold, all runs share one sign of life.
      auto& [step, watch] = told[isEpoch && !tellEpochs ? kAllJobs : status.id];
      if (isEpoch && tellEpochs && std::exchange(step, status.step) != status.step) watch.lap();
      if (status.step.empty() || watch.seconds() < (isEpoch ? kLongEpoch : kSecondsBetweenSteps)) continue;
      tell(describe(status));
      watch.lap();
    }
  }
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, SIG_DFL);
}

void withProgress(const std::string& title, const std::function<void(const Progress&)>& work) {
  std::exception_ptr failure;
  JobQueue queue(1);
  queue.submit(title, work, [&](const std::exception_ptr& error) { failure = error; });
  waitFor(queue, true);
  if (failure) std::rethrow_exception(failure);
}

void printRuns(const Study& study, const std::vector<RunRecord>& runs, bool json) {
  if (json) return print(Json{{"runs", toJson(runs)}});
  print(runsTable(study.contents(), runs));
}

void printComparison(const Comparison& comparison, bool json) {
  if (json) return print(toJson(comparison));
  for (const Task task : comparison.tasks()) {
    const Comparison part = comparison.only(task);
    const Verdict verdict = verdictOf(part);
    std::string text = verdict.headline;
    for (const std::string& detail : verdict.details) text += "\n" + detail;
    printParagraph(verdict.needsSeeds ? text + "\nIf the question is about these finished models only, give --fixed."
                                      : text);
    print(overallTable(part));
    for (const CorpusComparison& row : part.corpora) print(bucketGainsTable(row.corpus().name, row.panels));
    if (!part.bucketMeans().empty()) print(bucketGainsTable("Mean", part.bucketMeans()));
    printParagraph("Method. " + verdict.method);
  }
  std::string notes =
      "* q < 0.05. ! stands out from the other buckets. A gain in brackets rests on fewer than 20 gold units.";
  for (const std::string& note : comparison.notes) {
    // The verdict has said that.
    if (std::ranges::count(comparison.corpora, note, &CorpusComparison::outdated) == 0) notes += "\n" + note;
  }
  printParagraph(notes);
}

}  // namespace tagscope::cli
