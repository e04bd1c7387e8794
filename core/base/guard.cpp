// command-guard COMMAND runs a shell command in a process group of its own, and ends that whole group when the command
// ends, when it is told to, or when Tagscope dies. reproc alone would reach only the shell.

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <initializer_list>

int main(int /*argc*/, char** argv) {
  constexpr int kNotStarted = 127, kSignalled = 128, kMostFiles = 1 << 16;
  sigset_t awaited, before;
  sigemptyset(&awaited);
  for (const int signal : {SIGCHLD, SIGTERM, SIGHUP}) sigaddset(&awaited, signal);
  sigprocmask(SIG_BLOCK, &awaited, &before);
  setpgid(0, 0);  // Ctrl-C is for Tagscope to answer.
  prctl(PR_SET_PDEATHSIG, SIGTERM);

  const pid_t shell = fork();
  if (shell < 0) return kNotStarted;
  setpgid(shell, 0);
  if (shell == 0) {
    sigprocmask(SIG_SETMASK, &before, nullptr);
    // One of these tells reproc, by closing, that the guard has ended.
    for (int file = STDERR_FILENO + 1; file < kMostFiles && file < sysconf(_SC_OPEN_MAX); ++file) close(file);
    execl("/bin/sh", "sh", "-c", argv[1], nullptr);
    _exit(kNotStarted);
  }
  close(STDIN_FILENO);
  close(STDOUT_FILENO);

  siginfo_t event{};
  while (sigwaitinfo(&awaited, &event) < 0 || event.si_code == CLD_STOPPED || event.si_code == CLD_CONTINUED) {
  }
  killpg(shell, SIGKILL);
  int status = 0;
  waitpid(shell, &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : kSignalled + WTERMSIG(status);
}
