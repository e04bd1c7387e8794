#include "net/hub.h"

#include <algorithm>
#include <atomic>

#include "base/sha256.h"
#include "base/strings.h"
#include "net/download.h"
#include "tests/support/loopback_server.h"
#include "tests/support/mock_hub.h"
#include "tests/support/support.h"

namespace tagscope {
namespace {

using testing::HasSubstr;

/// A hub with one model, which sends large files from a second server as the real one does.
class Hub : public testing::Test {
 protected:
  LoopbackServer::Response answer(const LoopbackServer::Request& request) const {
    const std::string commit = "X-Repo-Commit: c0ffee\r\n";
    if (request.path.find("/team/model/resolve/") == std::string::npos) return {401};
    if (request.path.ends_with("/config.json")) return {200, "{}", commit + "ETag: W/\"abc1\"\r\n"};
    if (!request.path.ends_with("/weights")) return {404, "", commit + "X-Error-Code: EntryNotFound\r\n"};
    return {302, "",
            fmt::format("{}X-Linked-Etag: \"{}\"\r\nLocation: {}/blob\r\n", commit, Sha256().add(weights).finish(),
                        files.url())};
  }

  /// Those of content, whole or not.
  int blobCount() const {
    std::error_code missing;
    return static_cast<int>(std::ranges::distance(std::filesystem::directory_iterator(repository / "blobs", missing)));
  }

  const std::string weights = std::string(300'000, 'w');
  std::atomic<bool> cutShort = false, corrupt = false;
  Scratch scratch;
  std::filesystem::path repository = scratch / "home/hub/models--team--model";
  LoopbackServer files{
      [this](const auto&) { return LoopbackServer::Response{200, corrupt ? weights + "!" : weights, "", cutShort}; }};
  LoopbackServer hub{[this](const auto& request) { return answer(request); }};
  ScopedVariable home{"HF_HOME", scratch / "home"}, cache{"HF_HUB_CACHE", ""}, endpoint{"HF_ENDPOINT", hub.url() + "/"},
      token{"HF_TOKEN", "made-up"}, online{"HF_HUB_OFFLINE", ""}, direct{"no_proxy", "127.0.0.1"};
};

TEST(Sha256, GivesTheKnownDigest) {
  EXPECT_EQ(Sha256().add("a").add("bc").finish(), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

TEST_F(Hub, FilesGoIntoTheStandardCacheAndComeFromItAfterwards) {
  ModelSource source("team/model");
  EXPECT_EQ(source.find("config.json", {}), repository / "snapshots/c0ffee/config.json");
  std::vector<std::string> steps;
  EXPECT_EQ(
      readFile(source.find("weights", {{}, [&](double, const std::string& step) { steps.push_back(step); }}).value()),
      weights);
  EXPECT_EQ(steps.back(), "downloading weights, 0.3 of 0.3 MB");
  EXPECT_FALSE(source.find("absent", {}));
  EXPECT_EQ(readFile(repository / "refs/main"), "c0ffee");
  EXPECT_EQ(std::filesystem::read_symlink(repository / "snapshots/c0ffee/config.json"), "../../blobs/abc1");

  const std::size_t asked = hub.requests().size();
  ModelSource again("team/model");
  EXPECT_TRUE(again.find("weights", {}) && !again.find("absent", {}));
  EXPECT_EQ(hub.requests().size(), asked);
}

TEST_F(Hub, TheTokenGoesToTheHubAlone) {
  ASSERT_TRUE(ModelSource("team/model").find("weights", {}));
  ASSERT_FALSE(files.requests().empty());
  for (const auto& request : hub.requests()) EXPECT_THAT(request.text, HasSubstr("Authorization: Bearer made-up"));
  for (const auto& request : files.requests()) EXPECT_THAT(request.text, testing::Not(HasSubstr("made-up")));
}

TEST_F(Hub, ABrokenWrongOrCancelledDownloadIsNeverTakenForWhole) {
  ModelSource source("team/model");
  cutShort = true;
  EXPECT_THROW(source.find("weights", {}), NetworkError);
  cutShort = false;
  corrupt = true;
  EXPECT_THAT(refusalOf([&] { source.find("weights", {}); }), HasSubstr("checksum"));
  corrupt = false;
  std::stop_source stop;
  const auto stopMidway = [&](double, const std::string&) {
    if (!files.requests().empty() && blobCount() > 0) stop.request_stop();
  };
  EXPECT_THROW(source.find("weights", {stop.get_token(), stopMidway}), Cancelled);
  EXPECT_FALSE(source.cached("weights"));
  EXPECT_EQ(readFile(source.find("weights", {}).value()), weights);
}

TEST(Hubs, OnlyTheHubsOwnAnswerMarksAFileAsAbsent) {
  MockHub hub{{{"config.json", "{}"}, {"vocab.txt", "a"}}, "vocab.txt"};
  ModelSource source("team/model");
  ASSERT_TRUE(source.find("config.json", {}));
  EXPECT_THROW(source.find("vocab.txt", {}), NetworkError);
  EXPECT_FALSE(source.findIfServed("vocab.txt", {}));
  EXPECT_FALSE(source.find("absent", {}));
  EXPECT_TRUE(std::filesystem::exists(hub.repository / ".no_exist/c0ffee/absent"));
  hub.blocked.clear();
  EXPECT_TRUE(source.find("vocab.txt", {}));
}

TEST(Hubs, ABusyServerIsAskedAgainAndABrokenTransferResumed) {
  MockHub hub{
      {{"weights", std::string(100'000, 'a') + std::string(100'000, 'b')}}, "", {500, 408, 200, 429, 503}, true};
  EXPECT_EQ(readFile(ModelSource("team/model").find("weights", {}).value()), hub.files["weights"]);
  EXPECT_THAT(hub.server.requests().back().text, HasSubstr("Range: bytes=100000-"));
  hub.failures.assign(6, 502);
  EXPECT_THROW(ModelSource("team/model").find("other", {}), NetworkError);
  EXPECT_EQ(hub.failures.size(), 1);
}

TEST(Hubs, TheCacheIsWhereTheHubsOwnClientLooksAndHoldsNothingForeign) {
  const MockHub hub{{{"config.json", "{}"}}};
  const ScopedVariable home("HOME", hub.scratch / "me"), tilde("HF_HOME", "~/x");
  EXPECT_EQ(ModelSource("team/model").find("config.json", {}),
            hub.scratch / "me/x/hub/models--team--model/snapshots/c0ffee/config.json");
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(hub.scratch / "me/x/hub"))
    names.push_back(entry.path().filename());
  EXPECT_THAT(names, testing::UnorderedElementsAre(".locks", "models--team--model"));
  for (const char* older : {"HUGGINGFACE_HUB_CACHE", "TRANSFORMERS_CACHE"}) {
    const ScopedVariable cache(older, "${HOME}/old");
    EXPECT_THAT(ModelSource("team/model").find("config.json", {}).value().string(),
                HasSubstr("me/old/models--team--model"));
  }
}

TEST(Hubs, ANameMayEndInARevision) {
  const MockHub hub{{{"config.json", "{}"}}};
  EXPECT_TRUE(ModelSource("team/model@refs/pr/3").find("config.json", {}));
  EXPECT_EQ(hub.server.requests().front().path, "/team/model/resolve/refs%2Fpr%2F3/config.json");
  EXPECT_EQ(readFile(hub.repository / "refs/refs/pr/3"), "c0ffee");
  EXPECT_FALSE(std::filesystem::exists(hub.repository / "refs/main"));
  EXPECT_EQ(ModelSource("team/model@" + std::string(40, 'a')).revision(), std::string(40, 'a'));
  for (const char* name : {"team/model@", "team/model@../../x"})
    EXPECT_THAT(refusalOf([&] { ModelSource{name}.name(); }), HasSubstr("no name on the hub"));
}

TEST_F(Hub, ADownloadGoesOnWhileItGetsFurther) {
  const LoopbackServer flaky([&](const LoopbackServer::Request& request) {
    const std::size_t range = request.text.find("bytes="),
                      from = range == std::string::npos ? 0 : std::stoul(request.text.substr(range + 6));
    return LoopbackServer::Response{
        from == 0 ? 200 : 206, weights.substr(from),
        fmt::format("Content-Range: bytes {}-{}/{}\r\n", from, weights.size() - 1, weights.size()),
        weights.size() - from > 100};
  });
  download({flaky.url() + "/file"}, scratch / "file", Sha256().add(weights).finish(), {});
  EXPECT_GT(flaky.requests().size(), 10);
}

TEST_F(Hub, TheRateLimitIsWaitedOut) {
  const LoopbackServer limited([](const auto&) {
    return LoopbackServer::Response{429, "", "RateLimit: \"resolvers\";r=0;t=55\r\nRetry-After: 0\r\n"};
  });
  int pauses = 0;
  const auto giveUp = [&](double, const std::string& step) {
    if (step.starts_with("waiting") && ++pauses == 3) throw Cancelled();
  };
  EXPECT_THROW(fetchHeaders({limited.url()}, {{}, giveUp}), Cancelled);
  EXPECT_EQ(limited.requests().size(), 1);
}

TEST_F(Hub, AGatedModelIsNamedAndTheTokenCanBeWithheld) {
  const LoopbackServer gate(
      [](const auto&) { return LoopbackServer::Response{403, "", "X-Error-Code: GatedRepo\r\n"}; });
  const ScopedVariable there("HF_ENDPOINT", gate.url());
  const auto refusal = [] { return refusalOf([] { ModelSource("team/model").find("config.json", {}); }); };
  EXPECT_THAT(refusal(), testing::AllOf(HasSubstr("ask for access at " + gate.url() + "/team/model"),
                                        testing::Not(HasSubstr("set HF_TOKEN"))));
  const ScopedVariable withheld("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1");
  EXPECT_THAT(refusal(), HasSubstr("unset HF_HUB_DISABLE_IMPLICIT_TOKEN"));
  EXPECT_THAT(gate.requests().back().text, testing::Not(HasSubstr("made-up")));
}

TEST_F(Hub, AProxyIsUsed) {
  const LoopbackServer proxy([](const auto&) { return LoopbackServer::Response{401}; });
  const ScopedVariable through("http_proxy", proxy.url()), always("no_proxy", ""), upper("NO_PROXY", "");
  EXPECT_THAT(refusalOf([] { ModelSource("team/model").find("config.json", {}); }), HasSubstr("HTTP 401"));
  EXPECT_EQ(proxy.requests().size(), 1);
  EXPECT_TRUE(hub.requests().empty());
}

TEST_F(Hub, RefusalsSayWhatToDo) {
  const auto refusal = [](const char* name) { return refusalOf([&] { ModelSource(name).find("config.json", {}); }); };
  EXPECT_THAT(refusal("team/other"), HasSubstr("check the name, or see that the token"));
  EXPECT_THAT(refusal("../up"), HasSubstr("no name on the hub"));
  {
    const ScopedVariable offline("HF_HUB_OFFLINE", "1");
    EXPECT_THAT(refusal("team/model"), HasSubstr("HF_HUB_OFFLINE is set"));
  }
  const ScopedVariable gone("HF_ENDPOINT", LoopbackServer({}).url());
  EXPECT_THAT([] { ModelSource("team/model").find("config.json", {}); },
              testing::ThrowsMessage<NetworkError>(HasSubstr("check the network")));
}

}  // namespace
}  // namespace tagscope
