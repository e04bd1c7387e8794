#pragma once

#include <mutex>

#include "base/subprocess.h"
#include "context/answer_log.h"
#include "context/tagger.h"

namespace tagscope {

/// A program that the user has given, or confirmed, just now. A command that is stored in a study never becomes one.
struct GivenCommand {
  static constexpr int kMostCopies = 64;

  std::string line;
  double timeout = 300;  ///< The most seconds for one answer. The first includes the program's start.
  int parallel = 1;      ///< How many copies of it may run, each with one window at a time.
};

/// The user's own program as a tagger. It starts at the first window, and serves all that follow.
class CommandTagger : public Tagger {
 public:
  /// A log, which must outlive it, is for the answers of a run. Those are scored, so invented mentions count as wrong.
  CommandTagger(GivenCommand command, Task task, AnswerLog* log = nullptr)
      : command_(std::move(command)), task_(task), log_(log) {}

  /// Throws an InputError with the window's place if the program dies, hangs, or does not keep to the protocol.
  Prediction tagWindows(const Text& text, const Windows& windows, const Progress& progress) const override;
  void finish() const override;

 private:
  struct Copy {
    std::unique_ptr<Subprocess> program;
    bool hasAnswered = false;
  };
  class Round;

  GivenCommand command_;
  Task task_;
  AnswerLog* log_;
  mutable std::mutex mutex_;
  mutable std::vector<Copy> copies_;
  mutable bool keepsProtocol_ = false;  ///< Whether any answer has, so that later faults are flaws of single answers.
};

}  // namespace tagscope
