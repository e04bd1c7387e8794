#include "base/conversation.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <reproc++/reproc.hpp>
#include <thread>

#include "base/stopwatch.h"
#include "base/strings.h"

namespace tagscope {
namespace {

constexpr reproc::milliseconds kMoment(50);
constexpr double kGraceSeconds = 2;
constexpr std::size_t kLongestAnswer = 64 << 20;
constexpr std::size_t kKeptErrors = 2000;

/// Writing to a program that has died must be an error of this thread, and not the end of the process.
class WithoutPipeSignal {
 public:
  WithoutPipeSignal() {
    sigemptyset(&pipe_);
    sigaddset(&pipe_, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &pipe_, &before_);
  }
  ~WithoutPipeSignal() {
    const timespec now{};
    sigtimedwait(&pipe_, nullptr, &now);
    pthread_sigmask(SIG_SETMASK, &before_, nullptr);
  }
  WithoutPipeSignal(const WithoutPipeSignal&) = delete;
  WithoutPipeSignal& operator=(const WithoutPipeSignal&) = delete;

 private:
  sigset_t pipe_{};
  sigset_t before_{};
};

}  // namespace

Conversation::Conversation(const std::string& command) : process_(std::make_unique<reproc::process>()) {
  reproc::options options;
  options.redirect.err.type = reproc::redirect::pipe;
  options.nonblocking = true;
  options.stop.first = {reproc::stop::kill, reproc::infinite};
  // Forked by hand, since reproc cannot give a program a group of its own, which is what reaches its children.
  const auto [isChild, error] = process_->fork(options);
  if (error) throw std::system_error(error, "the command could not be started");
  if (isChild) {
    setpgid(0, 0);
    // Should Tagscope itself be killed, the shell hears of it and takes the group along.
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    execl("/bin/sh", "sh", "-c",
          R"(trap 'kill -KILL 0' TERM; exec 3<&0; sh -c "$1" <&3 3<&- & exec <&- >&- 3<&-; wait $!)", "sh",
          command.c_str(), nullptr);
    _exit(127);
  }
  group_ = process_->pid().first;
  setpgid(group_, group_);
}

Conversation::~Conversation() {
  // A program that is well ends with its input, and may want to tidy up.
  const std::error_code unclosed = process_->close(reproc::stream::in);
  if (!unclosed && std::uncaught_exceptions() == 0) awaitEnd(kGraceSeconds);
  killpg(group_, SIGKILL);
}

void Conversation::send(std::string_view& rest) {
  const WithoutPipeSignal guard;
  const auto [count, error] = process_->write(reinterpret_cast<const std::uint8_t*>(rest.data()), rest.size());
  if (error && error != std::errc::operation_would_block) explainEnd();
  if (!error) rest.remove_prefix(count);
}

bool Conversation::receive(bool isErrors) {
  std::array<char, 1 << 16> buffer{};
  const auto [count, error] = process_->read(isErrors ? reproc::stream::err : reproc::stream::out,
                                             reinterpret_cast<std::uint8_t*>(buffer.data()), buffer.size());
  if (error) return error == std::errc::operation_would_block;
  (isErrors ? errors_ : output_).append(buffer.data(), count);
  if (errors_.size() > 2 * kKeptErrors) errors_.erase(0, errors_.size() - kKeptErrors);
  return true;
}

std::string Conversation::awaitEnd(double seconds) const {
  // reproc's own wait would block, since it cannot watch a process that was forked by hand.
  for (const Stopwatch watch;; std::this_thread::sleep_for(std::chrono::milliseconds(5))) {
    siginfo_t end{};
    if (waitid(P_PID, group_, &end, WEXITED | WNOHANG | WNOWAIT) == 0 && end.si_pid != 0) {
      constexpr int kSignalled = 128;  // The shell adds this to a signal's number.
      const int status = end.si_status + (end.si_code == CLD_EXITED ? 0 : kSignalled);
      return status > kSignalled ? fmt::format("was ended by signal {}", status - kSignalled)
                                 : fmt::format("ended with status {}", status);
    }
    if (watch.seconds() >= seconds) return {};
  }
}

void Conversation::explainEnd() {
  const std::string end = awaitEnd(kGraceSeconds);
  throw Broken(end.empty() ? "closed its input or output" : end);
}

std::string Conversation::ask(const std::string& line, double seconds, const Progress& progress) {
  const std::string whole = line + '\n';
  std::string_view rest = whole;
  for (const Stopwatch watch; !rest.empty() || output_.find('\n') == std::string::npos;) {
    progress.throwIfStopped();
    if (watch.seconds() > seconds)
      throw Broken(fmt::format(
          "gave no answer within {:g} s; does it flush each line? If it is just slow, allow a longer timeout",
          seconds));
    if (output_.size() > kLongestAnswer) throw Broken("answered with more than 64 MiB");
    const auto [events, error] =
        process_->poll(reproc::event::out | reproc::event::err | (rest.empty() ? 0 : reproc::event::in), kMoment);
    if (error && error != std::errc::interrupted) explainEnd();
    if (error) continue;
    if ((events & reproc::event::in) != 0) send(rest);
    if ((events & reproc::event::err) != 0) receive(true);
    if ((events & reproc::event::out) != 0 && !receive(false)) explainEnd();
    // Its children may keep the output open.
    if (events == 0 && !awaitEnd(0).empty()) explainEnd();
  }
  std::string answer = output_.substr(0, output_.find('\n'));
  output_.erase(0, answer.size() + 1);
  return answer;
}

std::string Conversation::surplus(bool atEnd) {
  const bool waits = atEnd && !process_->close(reproc::stream::in);
  for (const Stopwatch watch; output_.size() < kLongestAnswer;) {
    const bool hasMore = process_->poll(reproc::event::out, waits ? kMoment : reproc::milliseconds(0)).first != 0;
    if (hasMore ? !receive(false) : !waits || watch.seconds() > kGraceSeconds || !awaitEnd(0).empty()) break;
  }
  return output_.substr(std::min(output_.size(), output_.find_first_not_of(" \t\r\n")));
}

std::string Conversation::recentErrors() {
  constexpr std::size_t kLines = 5;
  for (const Stopwatch watch; watch.seconds() < 1 &&
                              process_->poll(reproc::event::err, kMoment).first == reproc::event::err &&
                              receive(true);) {
  }
  std::vector<std::string> lines;
  for (const std::string_view line : splitAt(errors_, '\n')) {
    if (!trimBlanks(line).empty() && isValidUtf8(line)) lines.emplace_back(line);
  }
  if (lines.size() > kLines) lines.erase(lines.begin(), lines.end() - kLines);
  return join(lines, "\n");
}

}  // namespace tagscope
