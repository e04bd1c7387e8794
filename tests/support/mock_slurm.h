#pragma once

#include <filesystem>
#include <string>

#include "base/files.h"
#include "tests/support/support.h"

namespace tagscope {

/// Puts stand-ins for Slurm's programs on the PATH. Jobs go to the cluster "far" and stay pending. As the real one
/// does, its squeue lists them only when asked for that cluster, and with no SQUEUE_ variable that filters them out.
class MockSlurm {
 public:
  explicit MockSlurm(const Scratch& scratch)
      : folder_(scratch / "slurm"), path_("PATH", folder_.string() + ":" + environmentVariable("PATH")) {
    makeFolder(folder_);
    add("scontrol", "echo; echo 'MaxArraySize = 1001'");
    add("sbatch", "echo '101;far'");
    add("scancel", "");
    add("squeue", R"(if [ -e "$here/busy" ]; then rm "$here/busy"; echo 'Socket timed out' >&2; exit 1; fi
case "$*" in *--clusters=far*) echo 'CLUSTER: far'; [ -n "$SQUEUE_STATES" ] || echo '101_0 PENDING' ;; esac)");
  }

  /// From now on it takes so many tasks at a time, as under MaxSubmitJobs, and lists them until `finishAll`.
  void limitTo(int tasks) const {
    add("sbatch", "limit=" + std::to_string(tasks) + R"sh(
for word; do case $word in --array=0-*) last=${word#*0-} ;; esac; done
refuse() {
  echo "sbatch: error: $1" >&2
  echo "sbatch: error: Batch job submission failed: Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)" >&2
  exit 1
}
case "$*" in *--time=99:00:00*) refuse QOSMaxWallDurationPerJobLimit ;; esac
if [ $(($(wc -l <"$here/queue") + last)) -ge $limit ]; then refuse AssocMaxSubmitJobLimit; fi
job=$(wc -l <"$here/calls")
for i in $(seq 0 $last); do echo "${job}_$i PENDING" >>"$here/queue"; done
echo $job)sh");
    add("squeue", R"(cat "$here/queue")");
    finishAll();
  }
  void finishAll() const { writeFile(folder_ / "queue", ""); }

  /// Each call so far, a line each.
  std::string calls() const { return readFile(folder_ / "calls"); }
  void timeOutOnce() const { writeFile(folder_ / "busy", ""); }

 private:
  void add(const std::string& name, const std::string& script) const {
    writeFile(folder_ / name, "#!/bin/sh\nhere=${0%/*}\necho \"" + name + " $*\" >>\"$here/calls\"\n" + script + "\n");
    std::filesystem::permissions(folder_ / name, std::filesystem::perms::owner_all);
  }

  std::filesystem::path folder_;
  ScopedVariable path_;
};

}  // namespace tagscope
