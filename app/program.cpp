#include "app/program.h"

#include <csignal>
#include <iostream>

#include "base/errors.h"

namespace tagscope::cli {

void describeProgram(CLI::App& app) {
  app.name("tagscope");
  app.description("Does more context help my tagger, where, and why?");
  app.set_version_flag("--version", "tagscope " TAGSCOPE_VERSION);
  app.require_subcommand(0, 1);
}

int exitStatusOf(const std::function<int()>& run) {
  constexpr int kFailure = 1;
  std::signal(SIGXFSZ, SIG_IGN);  // A write beyond the file size limit then fails like one to a full disk.
  try {
    const int status = run();
    if (!std::cout.flush()) throw std::runtime_error("the output could not be written");
    return status;
  } catch (const InputError& error) {
    std::cerr << "tagscope: " << error.worded(asFlag) << '\n' << error.appendix();
    return kBadInput;
  } catch (const std::bad_alloc&) {
    std::cerr << "tagscope: the memory ran out\n";
  } catch (const std::exception& error) {
    std::cerr << "tagscope: " << error.what() << '\n';
  }
  return kFailure;
}

}  // namespace tagscope::cli
