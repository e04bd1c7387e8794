#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "analysis/statistics.h"

namespace tagscope::benchmarks {

struct Setup {
  std::filesystem::path data;
  std::filesystem::path scratch;
  std::vector<std::string> baseline;  ///< A program and its first arguments. Empty for none.
  int rounds = 3;
  int epochs = 2;
  bool isHeldToAvx2 = false;

  std::string conll(const std::string& split) const { return (data / "conll03" / (split + ".txt")).string(); }
  /// A file that holds another's text several times.
  std::string repeated(const std::filesystem::path& file, int times) const;
};

struct Finished {
  std::string output;
  double seconds = 0;
  double peakMegabytes = 0;
};

/// Throws if the program fails.
Finished measureProgram(const std::vector<std::string>& arguments);
Finished runTagscope(std::vector<std::string> arguments);

void training(const Setup& setup);
void encoding(const Setup& setup);
void analysis(const Setup& setup);
void calibration(const Setup& setup);
void rawText(const Setup& setup);
void seeds(const Setup& setup);
void window(const Setup& setup);

/// With the corpus c, which is CoNLL-2003 so many times over, and the two published outputs as elmo and flair.
std::string makeComparisonStudy(const Setup& setup, int times);

}  // namespace tagscope::benchmarks
