#include "context/command_tagger.h"

#include <algorithm>
#include <thread>
#include <utility>

#include "base/stopwatch.h"
#include "base/strings.h"
#include "context/command_protocol.h"

namespace tagscope {
namespace {

std::string outOfStep(const std::string& surplus) {
  return fmt::format("printed more than one line for a window, so its answers are out of step; it went on with {}",
                     inQuotes(isValidUtf8(surplus) ? surplus.substr(0, surplus.find('\n')) : "…"));
}

}  // namespace

/// Gets the answers for some windows, from the log or from the program's copies.
class CommandTagger::Round {
 public:
  Round(const CommandTagger& tagger, const Text& text, const Windows& windows)
      : tagger_(tagger), text_(text), windows_(windows), lines_(windows.size()), answers_(windows.size()) {
    for (std::size_t i = 0; i < windows.size(); ++i) {
      const std::optional<TimedLine> kept = tagger.log_ ? tagger.log_->find(requestAt(i)) : std::nullopt;
      kept ? take(i, *kept) : open_.push_back(i);
    }
  }

  std::size_t openWindows() const { return open_.size(); }

  /// After a failure, the windows that are in flight still get their answers, since those are paid for.
  void askAll(std::vector<Copy>& copies, const Progress& progress) {
    {
      std::vector<std::jthread> others;
      for (std::size_t i = 1; i < copies.size(); ++i)
        others.emplace_back([&, i] { serve(copies[i], {progress.stop}); });
      if (!copies.empty()) serve(copies[0], progress);
    }
    if (failure_) std::rethrow_exception(failure_);
  }

  Prediction prediction() {
    Prediction all;
    for (WindowAnswer& answer : answers_) {
      Prediction& part = answer.prediction;
      part.sortSpans();
      all.append(part, {0, text_.tokenCount()}, 0);
      all.effort += part.effort;
    }
    all.effort.seconds = seconds();
    all.sortSpans();
    return all;
  }

 private:
  std::string requestAt(std::size_t i) const { return requestFor(text_, windows_[i], tagger_.task_); }

  void take(std::size_t i, const TimedLine& line) {
    lines_[i] = line;
    answers_[i] = readAnswer(line.line, text_, windows_[i], tagger_.task_, tagger_.log_ != nullptr);
    tagger_.keepsProtocol_ = tagger_.keepsProtocol_ || answers_[i].fault.empty();
  }

  /// A first answer counts with the pace of the others, or loading a model would be charged to the first size.
  double seconds() const {
    double all = 0, later = 0, tokens = 0, laterTokens = 0;
    for (std::size_t i = 0; i < lines_.size(); ++i) {
      all += lines_[i].seconds;
      tokens += windows_[i].tokens;
      later += lines_[i].includesStart ? 0 : lines_[i].seconds;
      laterTokens += lines_[i].includesStart ? 0 : windows_[i].tokens;
    }
    return laterTokens > 0 ? later * tokens / laterTokens : all;
  }

  std::optional<std::size_t> nextWindow() {
    const std::scoped_lock lock(mutex_);
    return failure_ || asked_ == open_.size() ? std::nullopt : std::optional(asked_++);
  }

  void serve(Copy& copy, const Progress& progress) {
    try {
      while (const std::optional<std::size_t> next = nextWindow()) {
        progress.report(static_cast<double>(*next) / static_cast<double>(open_.size()), "tagging");
        ask(copy, open_[*next], progress);
      }
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      if (!failure_) failure_ = std::current_exception();
    }
  }

  void ask(Copy& copy, std::size_t i, const Progress& progress) {
    const std::string request = requestAt(i);
    TimedLine answer{.includesStart = !std::exchange(copy.hasAnswered, true)};
    try {
      const Stopwatch watch;
      answer.line = copy.program->ask(request, tagger_.command_.timeout, progress);
      answer.seconds = watch.seconds();
      accept(i, request, answer, copy.program->surplus(false));
    } catch (const Subprocess::Broken& error) {
      fail(copy, i, error.what());
    } catch (const InputError& error) {
      fail(copy, i,
           fmt::format("gave the answer {}, which {}", inQuotes(isValidUtf8(answer.line) ? answer.line : "…"),
                       error.what()));
    }
  }

  void accept(std::size_t i, const std::string& request, const TimedLine& answer, const std::string& surplus) {
    constexpr std::size_t kMostFaultsAtFirst = 3;
    const std::scoped_lock lock(mutex_);
    AnswerLog* const log = tagger_.log_;
    if (!surplus.empty()) {
      if (log) log->discard();
      isOutOfStep_ = true;
      throw Subprocess::Broken(outOfStep(surplus));
    }
    take(i, answer);
    if (!tagger_.keepsProtocol_ && ++faults_ >= std::min(kMostFaultsAtFirst, open_.size()))
      throw InputError(answers_[i].fault);
    if (log && tagger_.keepsProtocol_ && !isOutOfStep_) log->add(request, answer);
  }

  [[noreturn]] void fail(Copy& copy, std::size_t i, const std::string& cause) const {
    const int sentence = windows_[i].targetSentences().front();
    const std::string errors = copy.program->recentErrors();
    throw InputError(fmt::format("at window {} of {}, from sentence {} ({}), the command {}{}", i + 1, windows_.size(),
                                 sentence + 1, inQuotes(text_.joined(text_.tokensOf(sentence))), cause,
                                 errors.empty() ? "" : "\nIts last messages were:\n" + errors));
  }

  const CommandTagger& tagger_;
  const Text& text_;
  const Windows& windows_;
  std::vector<TimedLine> lines_;
  std::vector<WindowAnswer> answers_;
  std::vector<std::size_t> open_;  ///< The windows that the log lacks.
  std::mutex mutex_;
  std::size_t asked_ = 0;
  std::size_t faults_ = 0;
  bool isOutOfStep_ = false;
  std::exception_ptr failure_;
};

Prediction CommandTagger::tagWindows(const Text& text, const Windows& windows, const Progress& progress) const {
  const std::scoped_lock lock(mutex_);
  Round round(*this, text, windows);
  // Any failure ends the copies, since their answers would no longer be in step. They start on this thread, because
  // each ends with the thread that started it.
  std::vector<Copy> copies = std::exchange(copies_, {});
  while (copies.size() < std::min<std::size_t>(command_.parallel, round.openWindows()))
    copies.push_back({std::make_unique<Subprocess>(command_.line)});
  round.askAll(copies, progress);
  copies_ = std::move(copies);
  return round.prediction();
}

void CommandTagger::finish() const {
  const std::scoped_lock lock(mutex_);
  for (const Copy& copy : std::exchange(copies_, {})) {
    const std::string more = copy.program->surplus(true);
    if (more.empty()) continue;
    if (log_) log_->discard();
    throw InputError("the command " + outOfStep(more));
  }
}

}  // namespace tagscope
