#pragma once

#include <fstream>
#include <optional>

#include "base/json_fwd.h"
#include "context/command_files.h"

namespace tagscope {

struct TimedLine {
  std::string line;
  double seconds = 0;
  bool includesStart = false;  ///< Of the program, which may have loaded a model.
};

/// A command's answers, each written to a file as it comes, so that none is paid for twice.
class AnswerLog {
 public:
  /// Takes over what an earlier try left in the file, unless it is to ask `anew` or one of the command's files has
  /// changed.
  AnswerLog(std::filesystem::path file, CommandFiles files, bool anew);

  const Fingerprints& inputs() const { return files_.inputs(); }
  /// Whether this try, or the one that it goes on with, was told to ask anew.
  bool replaces() const { return replaces_; }
  /// The files for which an earlier try's answers were passed over.
  const std::vector<std::string>& changed() const { return changed_; }
  std::size_t size() const { return answers_.size(); }

  std::optional<TimedLine> find(const std::string& request);
  void add(const std::string& request, const TimedLine& answer);
  /// Call it once the program has ended.
  void noteEnd() { noteOutputs(true); }
  /// Forgets all, for answers that cannot be trusted.
  void discard();
  /// Forgets those that were used, once they are in the study. The file goes if it has no others.
  void release();
  /// The same, but all stay.
  void keep();

 private:
  struct Entry {
    TimedLine answer;
    bool isUsed = false;
  };

  void load();
  /// Leaves just the head and the present answers in the file.
  void rewrite();
  void append(const Json& line);
  void noteOutputs(bool asItStartedOrEnded);

  std::filesystem::path file_;
  CommandFiles files_;
  bool replaces_;
  std::vector<std::string> changed_;
  std::map<std::string, Entry> answers_;  ///< By the checksum of the request.
  std::ofstream out_;
};

}  // namespace tagscope
