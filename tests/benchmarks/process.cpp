#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>

#include "analysis/statistics.h"
#include "corpus/strings.h"
#include "corpus/writers.h"
#include "tests/benchmarks/benchmarks.h"

namespace tagscope::benchmarks {

Finished runProgram(const std::vector<std::string>& arguments) {
  const std::string stem = (std::filesystem::temp_directory_path() / formatted("tagscope-benchmark-{}", getpid()))
                               .string(),
                    out = stem + ".out", errors = stem + ".err";
  // GNU time reports the memory. Asked directly, the kernel would count this process's own peak too.
  std::vector<std::string> line{"time", "--format=%M", "--output=" + stem};
  line.insert(line.end(), arguments.begin(), arguments.end());
  std::vector<char*> pointers(line.size() + 1);
  std::ranges::transform(line, pointers.begin(), [](std::string& text) { return text.data(); });
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, out.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, errors.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);

  const auto start = std::chrono::steady_clock::now();
  pid_t process = 0;
  int status = posix_spawnp(&process, pointers[0], &files, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  if (status != 0) throw std::runtime_error("GNU time is needed, and was not found");
  waitpid(process, &status, 0);
  const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  if (status != 0) throw std::runtime_error(join(arguments, " ") + " failed:\n" + readFile(errors));

  Finished finished{readFile(out), seconds, std::stod(readFile(stem)) / 1024};
  for (const std::string& file : {stem, out, errors}) std::filesystem::remove(file);
  return finished;
}

Finished runTagscope(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), TAGSCOPE_PROGRAM);
  return runProgram(arguments);
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return quantile(values, 0.5);
}

std::string Setup::repeated(const std::filesystem::path& file, int times) const {
  const std::string once = readFile(file) + "\n";
  std::string all;
  for (int i = 0; i < times; ++i) all += once;
  const std::filesystem::path copy = scratch / formatted("{}-{}", times, file.filename().string());
  writeFile(copy, all);
  return copy.string();
}

}  // namespace tagscope::benchmarks
