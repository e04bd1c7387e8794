#pragma once

#include <mutex>

#include "base/subprocess.h"
#include "context/tagger.h"

namespace tagscope {

/// The user's own program as a tagger. It starts at the first window, and serves all that follow.
class CommandTagger : public Tagger {
 public:
  static constexpr double kUsualTimeout = 300;

  /// `timeout` is the most seconds for one answer. The first includes the program's start.
  CommandTagger(std::string command, Task task, double timeout = kUsualTimeout)
      : command_(std::move(command)), task_(task), timeout_(timeout) {}

  /// Throws an InputError with the window's place if the program dies, hangs or answers wrongly.
  Prediction tagWindows(const Text& text, const Windows& windows, const Progress& progress) const override;
  void finish() const override;

 private:
  std::string command_;
  Task task_;
  double timeout_;
  mutable std::mutex mutex_;
  mutable std::unique_ptr<Subprocess> program_;
};

/// The line that asks a program to tag a window. It numbers the window by its first target sentence, from 1.
std::string requestFor(const Text& text, const Window& window, Task task);
/// Adds the spans that an answer has for the window's targets. Throws an InputError if it is no such answer.
void addAnswer(std::string_view line, const Text& text, const Window& window, Task task, Prediction& prediction);

}  // namespace tagscope
