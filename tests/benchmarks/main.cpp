#include <hwy/targets.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <map>

#include "base/files.h"
#include "base/strings.h"
#include "tests/benchmarks/benchmarks.h"

namespace tagscope::benchmarks {
namespace {

constexpr const char* kUsage =
    R"(Usage: ./run benchmark training|encoding|analysis|calibration|raw-text|seeds|window [--rounds N] [--epochs N] [--isa avx2|avx2_vnni] [-- BASELINE PROGRAM...]
TAGSCOPE_DATA must name the folder of corpora. docs/speed.md says what a baseline program must do.
)";

/// For this process and those that it starts. ONNX Runtime has no such switch.
void holdToAvx2(bool withVnni) {
  hwy::DisableTargets(HWY_AVX2 - 1);  // Wider ones have lower bits.
  setenv("ONEDNN_MAX_CPU_ISA", withVnni ? "AVX2_VNNI" : "AVX2", 1);
  setenv("MKL_ENABLE_INSTRUCTIONS", withVnni ? "AVX2_E1" : "AVX2", 1);
  setenv("CT2_FORCE_CPU_ISA", "AVX2", 1);
  setenv("ATEN_CPU_CAPABILITY", "avx2", 1);
}

int run(const std::vector<std::string>& arguments) {
  const std::string data = environmentVariable("TAGSCOPE_DATA");
  const TemporaryFolder scratch("tagscope-benchmark");
  const auto dashes = std::ranges::find(arguments, "--");
  Setup setup{data, scratch / ""};
  if (dashes != arguments.end()) setup.baseline.assign(dashes + 1, arguments.end());
  const std::map<std::string, void (*)(const Setup&)> benchmarks{
      {"training", training}, {"encoding", encoding}, {"analysis", analysis}, {"calibration", calibration},
      {"raw-text", rawText},  {"seeds", seeds},       {"window", window}};
  bool valid = !data.empty() && !arguments.empty() && benchmarks.contains(arguments[0]);
  for (std::ptrdiff_t i = 1; valid && i < dashes - arguments.begin(); i += 2) {
    const std::string given = i + 1 < std::ssize(arguments) ? arguments[i + 1] : "";
    if (arguments[i] == "--isa" && (given == "avx2" || given == "avx2_vnni")) {
      holdToAvx2(given == "avx2_vnni");
      setup.isHeldToAvx2 = true;
      continue;
    }
    const int value = parseNumber<int>(given).value_or(0);
    valid = value > 0 && (arguments[i] == "--rounds" || arguments[i] == "--epochs");
    (arguments[i] == "--rounds" ? setup.rounds : setup.epochs) = value;
  }
  if (!valid) {
    std::cerr << kUsage;
    return 2;
  }

  benchmarks.at(arguments[0])(setup);

  return 0;
}

}  // namespace
}  // namespace tagscope::benchmarks

int main(int argc, char** argv) {
  try {
    return tagscope::benchmarks::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
