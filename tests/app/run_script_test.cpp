#include <gmock/gmock.h>

#include "base/strings.h"
#include "tests/support/support.h"

namespace tagscope {

// How ./run chooses the program that creates its environment.

namespace {

/// The PATH holds only plain tools and stand-ins, so that no real installer or download can be reached.
class RunScript : public testing::Test {
 protected:
  void SetUp() override {
    addProgram("bin/curl", R"(case $2 in *.sha256) cat published ;; *) cat download >"$4" ;; esac)");
    addInstaller("download");
    ASSERT_TRUE(
        shell("sha256sum <download >published && touch calls && for tool in bash cat chmod cut dirname flock mkdir mv "
              "rm sha256sum touch uname; do ln -s $(command -v $tool) bin; done"));
  }

  void addProgram(const std::string& path, const std::string& script) {
    std::filesystem::permissions(scratch.write(path, "#!/bin/sh\n" + script + "\n"), std::filesystem::perms::owner_all);
  }

  /// It makes the folder that follows --prefix, and then ends with this status.
  void addInstaller(const std::string& path, int status = 0) {
    addProgram(path, fmt::format(R"(echo "${{0##*/}}" >>calls; mkdir "$6"; exit {})", status));
  }

  bool shell(const std::string& line) {
    const std::string inScratch = fmt::format("cd '{}' && {}", (scratch / "").string(), line);
    return std::system(inScratch.c_str()) == 0;  // NOLINT(bugprone-command-processor): the script is what is tested.
  }

  bool run() {
    return shell("PATH=\"$PWD/bin\" XDG_CACHE_HOME=\"$PWD\" '" TAGSCOPE_RUN "' with zlib touch ran 2>errors") &&
           std::filesystem::remove(scratch / "ran");
  }

  std::string calls() { return readFile(scratch / "calls"); }

  Scratch scratch;
};

TEST_F(RunScript, ACondaThatWorksCreatesTheEnvironmentOnce) {
  addInstaller("bin/conda");
  EXPECT_TRUE(run());
  EXPECT_TRUE(run());
  EXPECT_EQ(calls(), "conda\n");
}

TEST_F(RunScript, MicromambaTakesOverFromACondaThatFails) {
  addInstaller("bin/conda", 2);
  EXPECT_TRUE(run()) << readFile(scratch / "errors");
  EXPECT_EQ(calls(), "conda\nmicromamba\n");
}

TEST_F(RunScript, AnEnvironmentThatFailedHalfwayIsCreatedAgain) {
  addInstaller("bin/micromamba", 1);
  EXPECT_FALSE(run());
  addInstaller("bin/micromamba");
  EXPECT_TRUE(run());
  EXPECT_EQ(calls(), "micromamba\nmicromamba\n");
}

TEST_F(RunScript, ADownloadWithTheWrongChecksumIsNeverRun) {
  scratch.write("published", std::string(64, '0'));
  EXPECT_FALSE(run());
  EXPECT_THAT(readFile(scratch / "errors"), testing::HasSubstr("does not match its published checksum"));
  EXPECT_EQ(calls(), "");
}

}  // namespace
}  // namespace tagscope
