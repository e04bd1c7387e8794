#include "base/subprocess.h"

#include <array>
#include <csignal>
#include <reproc++/reproc.hpp>

#include "base/json.h"
#include "base/process.h"
#include "base/stopwatch.h"
#include "base/strings.h"

namespace tagscope {
namespace {

constexpr reproc::milliseconds kMoment(50);
constexpr double kGraceSeconds = 2;
constexpr std::size_t kLongestAnswer = 64 << 20;
constexpr std::size_t kKeptErrors = 2000;

/// A broken object counts, so that it is explained at once and not waited out.
bool isAnswer(std::string_view line) {
  line = trimBlanks(line);
  return line.starts_with('{') || (line.starts_with('[') && nlohmann::json::accept(line));
}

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

Subprocess::Subprocess(const std::string& command) : process_(std::make_unique<reproc::process>()) {
  reproc::options options;
  options.redirect.err.type = reproc::redirect::pipe;
  options.nonblocking = true;
  options.stop.first = {reproc::stop::terminate, reproc::infinite};
  if (const std::error_code error =
          process_->start(std::vector{helperProgram("command-guard").string(), command}, options))
    throw std::system_error(error, "the command could not be started");
}

Subprocess::~Subprocess() {
  // A program that is well ends with its input, and may want to tidy up.
  const std::error_code unclosed = process_->close(reproc::stream::in);
  if (!unclosed && std::uncaught_exceptions() == 0) awaitEnd(kGraceSeconds);
}

void Subprocess::send(std::string_view& rest) {
  const WithoutPipeSignal guard;
  const auto [count, error] = process_->write(reinterpret_cast<const std::uint8_t*>(rest.data()), rest.size());
  if (error && error != std::errc::operation_would_block) explainEnd();
  if (!error) rest.remove_prefix(count);
}

void Subprocess::setMessagesAside() {
  std::size_t begin = 0;
  for (std::size_t end = 0; (end = output_.find('\n', begin)) != std::string::npos; begin = end + 1) {
    if (isAnswer(std::string_view(output_).substr(begin, end - begin))) break;
  }
  errors_.append(output_, 0, begin);
  output_.erase(0, begin);
}

bool Subprocess::receive(bool isErrors) {
  std::array<char, 1 << 16> buffer{};
  const auto [count, error] = process_->read(isErrors ? reproc::stream::err : reproc::stream::out,
                                             reinterpret_cast<std::uint8_t*>(buffer.data()), buffer.size());
  if (error) return error == std::errc::operation_would_block;
  (isErrors ? errors_ : output_).append(buffer.data(), count);
  setMessagesAside();
  if (errors_.size() > 2 * kKeptErrors) errors_.erase(0, errors_.size() - kKeptErrors);
  return true;
}

std::string Subprocess::awaitEnd(double seconds) const {
  constexpr int kSignalled = 128;  // A shell adds this to a signal's number.
  const auto [status, running] = process_->wait(reproc::milliseconds(static_cast<int>(1000 * seconds)));
  if (running) return {};
  return status > kSignalled ? fmt::format("was ended by signal {}", status - kSignalled)
                             : fmt::format("ended with status {}", status);
}

void Subprocess::explainEnd() {
  const std::string end = awaitEnd(kGraceSeconds);
  throw Broken(end.empty() ? "closed its input or output" : end);
}

std::string Subprocess::ask(const std::string& line, double seconds, const Progress& progress) {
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
  }
  std::string answer = output_.substr(0, output_.find('\n'));
  output_.erase(0, answer.size() + 1);
  setMessagesAside();
  return answer;
}

std::string Subprocess::surplus(bool atEnd) {
  const bool waits = atEnd && !process_->close(reproc::stream::in);
  for (const Stopwatch watch; output_.size() < kLongestAnswer;) {
    const bool hasMore = process_->poll(reproc::event::out, waits ? kMoment : reproc::milliseconds(0)).first != 0;
    if (hasMore ? !receive(false) : !waits || watch.seconds() > kGraceSeconds) break;
  }
  return isAnswer(std::string_view(output_).substr(0, output_.find('\n'))) ? output_ : "";
}

std::string Subprocess::recentErrors() {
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
