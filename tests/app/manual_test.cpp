#include <regex>
#include <set>

#include "tests/support/program.h"

namespace tagscope {
namespace {

class Manual : public ProgramTest {
 protected:
  /// As GitHub makes anchors of headings.
  static std::string slugOf(const std::string& heading) {
    return std::regex_replace(std::regex_replace(lowerCase(heading), std::regex("[^\\w -]"), ""), std::regex(" "), "-");
  }

  static std::vector<std::string> matchesIn(const std::filesystem::path& page, const std::regex& pattern) {
    std::vector<std::string> found;
    const std::string text = readFile(page);
    for (const std::string_view line : splitAt(text, '\n')) {
      for (std::cregex_iterator match(line.data(), line.data() + line.size(), pattern), end; match != end; ++match)
        found.push_back(match->str(1));
    }
    return found;
  }

  std::vector<std::filesystem::path> pages() const {
    std::vector<std::filesystem::path> all;
    for (const std::filesystem::path& file : std::filesystem::directory_iterator(docs)) {
      if (file.extension() == ".md" && file.stem() != "README") all.push_back(file);
    }
    return all;
  }

  const std::filesystem::path docs = std::filesystem::path(TAGSCOPE_FIXTURES).parent_path().parent_path() / "docs";
  const std::regex heading{"^#+ (.+)"}, link{R"(\]\(([^):]+)\))"};
};

TEST_F(Manual, ItsReferenceIsWhatTheProgramSays) {
  ASSERT_EQ(run("--reference"), 0) << errors;
  EXPECT_TRUE(out == readFile(docs / "commands.md")) << "Write it anew: ./run --reference > docs/commands.md";
}

TEST_F(Manual, EachPageIsListedAndNamedAfterItsTitle) {
  const std::vector<std::string> contents = matchesIn(docs / "README.md", link);
  ASSERT_FALSE(pages().empty());
  for (const std::filesystem::path& page : pages()) {
    EXPECT_EQ(slugOf(matchesIn(page, heading).at(0)), page.stem());
    EXPECT_THAT(contents, testing::Contains(page.filename().string()));
  }
}

TEST_F(Manual, EveryLinkLeadsSomewhere) {
  std::vector<std::filesystem::path> all = pages();
  all.insert(all.end(), {docs / "README.md", docs / "../README.md", docs / "../CHANGELOG.md"});
  for (const std::filesystem::path& page : all) {
    for (const std::string& target : matchesIn(page, link)) {
      const std::vector<std::string_view> parts = splitAt(target, '#');
      const std::filesystem::path file = parts[0].empty() ? page : page.parent_path() / parts[0];
      ASSERT_TRUE(std::filesystem::exists(file)) << page << " links to " << target;
      if (parts.size() == 1) continue;
      EXPECT_THAT(mapped<std::string>(matchesIn(file, heading), slugOf), testing::Contains(parts[1]))
          << page << " links to " << target;
    }
  }
}

}  // namespace
}  // namespace tagscope
