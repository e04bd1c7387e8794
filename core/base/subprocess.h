#pragma once

#include <memory>
#include <stdexcept>
#include <string>

#include "base/progress.h"

namespace reproc {
class process;  // NOLINT(readability-identifier-naming): the name is theirs.
}

namespace tagscope {

/// A shell command that answers each line with a line of JSON. Its other lines are messages. It ends with this object,
/// and so do the programs that it started.
class Subprocess {
 public:
  /// The program did not answer. The message is its cause, such as "ended with status 1".
  class Broken : public std::runtime_error {
   public:
    using std::runtime_error::runtime_error;
  };

  explicit Subprocess(const std::string& command);
  ~Subprocess();
  Subprocess(const Subprocess&) = delete;
  Subprocess& operator=(const Subprocess&) = delete;

  /// Neither has its line break. Throws Broken, or Cancelled.
  std::string ask(const std::string& line, double seconds, const Progress& progress);
  /// Answers that no question asked for. With `atEnd`, its input is closed and the rest is waited for.
  std::string surplus(bool atEnd);
  /// The last of its messages and of its standard error.
  std::string recentErrors();

 private:
  void send(std::string_view& rest);
  void setMessagesAside();
  /// False once the stream has closed.
  bool receive(bool isErrors);
  /// How it ended, in words. Empty if it has not within that time.
  std::string awaitEnd(double seconds) const;
  [[noreturn]] void explainEnd();

  std::unique_ptr<reproc::process> process_;
  std::string output_;
  std::string errors_;
};

}  // namespace tagscope
