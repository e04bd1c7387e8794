// Whatever commands led to a study, its figures are those of one that was built straight to the same state. Every
// feature that changes a study gets a step here.

#include <algorithm>
#include <map>
#include <set>

#include "base/strings.h"
#include "corpus/io/fingerprints.h"
#include "study/compare/comparing.h"
#include "study/runs/correcting.h"
#include "study/runs/reviewing.h"
#include "study/taggers/applying.h"
#include "tests/support/studies.h"
#include "wording/verdict.h"

namespace tagscope {
namespace {

/// A corpus's name and a system's.
using Key = std::pair<std::string, std::string>;

/// What a user expects a system to have on a corpus.
struct Expected {
  enum class Kind : std::uint8_t { Imported, Trained, Applied, Vote };

  Kind kind = Kind::Imported;
  /// By seed: for an import how it drops spans, and for a model the number of the text that it was trained on.
  std::map<int, int> runs;
  std::optional<Key> source;
  bool isCopy = false;
};

struct ExpectedCorpus {
  Corpus corpus;
  int text = 0;
  std::vector<Tagging> earlier;  ///< The test gold before each edit.
};

constexpr int kTexts = 2, kSeeds = 2;

Corpus textNumbered(int text, const std::string& name) {
  Random random(text);
  return {name, Task::Ner, "", randomSplit(random, 4, 3), randomSplit(random, 2, 3), randomSplit(random, 6, 4)};
}

Settings quickSettings() { return tinySettings({{"epochs", "1"}}); }

/// All runs' scores, and each comparison's figures and words.
std::map<std::string, std::string> figuresOf(const Study& study) {
  const Contents contents = study.contents();
  std::map<std::string, std::string> figures;
  for (const CorpusRecord& corpus : contents.corpora)
    figures[corpus.name] = fingerprintOf(study.corpus(corpus)->test, corpus.task);
  for (const RunRecord& run : contents.runs) {
    figures[fmt::format("{} on {}, seed {}", run.system, run.corpus, run.seed)] = fmt::format(
        "{} {} {}", run.dev.value_or(-1), run.test.value_or(-1),
        spell(study.corpus(contents.corpus(run.corpus))->test.text, study.prediction(run, SplitName::Test).tagging));
  }
  for (const System& baseline : contents.systems) {
    figures[baseline.name] = baseline.voteOver();
    for (const System& candidate : contents.systems) {
      if (baseline.name >= candidate.name) continue;
      const Comparison comparison =
          compare(study, {baseline.name, candidate.name, {}, {}, CompareOptions().overallOnly()});
      std::string& text = figures[baseline.name + " against " + candidate.name];
      for (const CorpusComparison& row : comparison.corpora)
        text += fmt::format("{} {} {:.6f}; ", nameOf(row.basis), row.overall.gainText(6), row.overall.q);
      if (!comparison.corpora.empty()) text += comparison.mean().starredText();
    }
  }
  return figures;
}

class CommandSequence : public testing::TestWithParam<int> {
 protected:
  using Kind = Expected::Kind;

  CommandSequence() {
    const std::shared_ptr<Study> source = Study::openOrCreate(scratch / "models");
    for (int text = 0; text < kTexts; ++text) {
      const std::string name = addCorpus(*source, textNumbered(text, std::to_string(text))).name;
      for (int seed = 1; seed <= kSeeds; ++seed)
        saveModel(*source, trainRun(*source, {name, "s", quickSettings(), seed}), modelFolder(text, seed));
    }
  }

  std::filesystem::path modelFolder(int text, int seed) const {
    return scratch / fmt::format("model-{}-{}", text, seed);
  }

  std::string anyCorpus() { return random.pick(std::array{"a", "b", "c"}); }
  /// Names have a letter for each kind of system, and at times clash all the same.
  std::string anySystem(char letter) { return fmt::format("{}{}", random.chance(0.1) ? 'i' : letter, random.below(2)); }
  /// Mostly one that exists, and is of this kind.
  Key anyKey(std::optional<Kind> kind = {}) {
    std::vector<Key> keys;
    for (const auto& [key, expected] : systems) {
      if (!kind || expected.kind == kind) keys.push_back(key);
    }
    return keys.empty() || random.chance(0.1) ? Key(anyCorpus(), anySystem('i')) : random.pick(keys);
  }
  ExpectedCorpus& corpusNamed(const std::string& name) {
    return *std::ranges::find(corpora, name, [](const ExpectedCorpus& each) { return each.corpus.name; });
  }

  void import(Study& into, const Key& key, const std::vector<int>& drops, ImportRequest::IfPresent ifPresent) const {
    const Corpus& corpus = *into.corpus(into.contents().corpus(key.first));
    ImportRequest request{.corpus = key.first, .system = key.second, .ifPresent = ifPresent};
    for (const int drop : drops) {
      // The gold of the original text, so that a corrected corpus gets the same predictions.
      Tagging tagging =
          textNumbered(corpus.train.text.joined({0, 9}) == textNumbered(0, "").train.text.joined({0, 9}) ? 0 : 1, "")
              .test.gold;
      Random errors(drop);
      std::erase_if(tagging.spans, [&](const Span&) { return errors.chance(0.2); });
      for (Span& span : tagging.spans) span.label ^= errors.chance(0.3) ? 1 : 0;
      request.files.push_back(
          scratch.write(fmt::format("run-{}", drop), toConll(corpus.test.text, nullptr, tagging, Task::Ner)));
    }
    ReadReport report;
    importPredictions(into, request, report);
  }

  // Each step changes the study first, and what is expected only if that worked.

  void add() {
    const int text = random.below(kTexts);
    const Corpus corpus = textNumbered(text, anyCorpus());
    addCorpus(*study, corpus);
    corpora.push_back({corpus, text});
  }

  void importRuns(ImportRequest::IfPresent ifPresent) {
    const Key key =
        ifPresent == ImportRequest::IfPresent::Refuse ? Key(anyCorpus(), anySystem('i')) : anyKey(Kind::Imported);
    const bool appends = ifPresent == ImportRequest::IfPresent::Append;
    if (appends && systems.contains(key) && systems[key].isCopy) throw InputError("copies and own runs would mix");
    std::vector<int> drops(random.between(1, 2));
    for (int& drop : drops) drop = ++imports;
    import(*study, key, drops, ifPresent);

    Expected& expected = systems[key];
    if (!appends) expected = {};
    for (const int drop : drops) expected.runs[expected.runs.empty() ? 1 : expected.runs.rbegin()->first + 1] = drop;
  }

  void train() {
    const Key key = random.chance(0.5) ? anyKey(Kind::Trained) : Key(anyCorpus(), anySystem('t'));
    const int seed = random.between(1, kSeeds);
    if (systems.contains(key) && systems[key].isCopy) throw InputError("copies and own runs would mix");
    trainRun(*study, {key.first, key.second, quickSettings(), seed});
    systems[key].kind = Kind::Trained;
    systems[key].runs[seed] = corpusNamed(key.first).text;
  }

  void vote() {
    const Key source = anyKey(), key{source.first, anySystem('v')};
    addVote(*study, source.first, source.second, key.second);
    systems[key] = {.kind = Kind::Vote, .source = source};
  }

  void apply() {
    const Key source = anyKey(Kind::Trained), key{anyCorpus(), anySystem('a')};
    if (systems.contains(key) && (systems[key].source != source || systems[key].isCopy))
      throw InputError("runs of several sources would mix");
    applyModels(*study, {source.first, source.second}, {{key.first, key.second, {{"k", "2"}}}});
    systems[key] = {.kind = Kind::Applied, .runs = systems.at(source).runs, .source = source};
  }

  void expectEdit(const std::string& name, const Correction& correction) {
    auto& [corpus, text, earlier] = corpusNamed(name);
    Tagging gold = corrected(corpus.test.text, corpus.test.gold, Task::Ner, false, {correction});
    const auto equals = [&](const Tagging& other) { return GoldChange::between(other, gold).empty(); };
    if (equals(corpus.test.gold)) return;
    if (!earlier.empty() && equals(earlier.back())) {
      earlier.pop_back();
    } else {
      earlier.push_back(corpus.test.gold);
    }
    corpus.test.gold = std::move(gold);
  }

  void edit() {
    const std::string name = anyKey().first;
    const int token = random.below(40);
    const Correction correction{token, token + random.between(1, 2), random.pick(std::array{"A", "B", "O"})};
    correctGold(*study, name, SplitName::Test, {correction});
    expectEdit(name, correction);
  }

  void undo() {
    const std::string name = anyKey().first;
    undoGold(*study, name);
    auto& [corpus, text, earlier] = corpusNamed(name);
    ASSERT_FALSE(earlier.empty());
    corpus.test.gold = earlier.back();
    earlier.pop_back();
  }

  void correct() {
    const std::string original = anyKey().first, name = anyCorpus();
    const int token = random.below(40);
    const Correction correction{token, token + 1, "A"};
    decide(*study, original, {{correction, Decision::Accepted}}, name);

    expectEdit(original, correction);
    ExpectedCorpus copy = corpusNamed(original);
    copy.corpus.name = name;
    copy.earlier.clear();
    corpora.push_back(copy);
    for (const auto& [key, expected] : std::map(systems)) {
      if (key.first != original) continue;
      const bool isVote = expected.kind == Kind::Vote;
      systems[{name, key.second}] = {
          .kind = expected.kind, .source = isVote ? Key(name, expected.source.value().second) : key, .isCopy = !isVote};
    }
  }

  void rename(std::string Key::* part) {
    const bool ofCorpus = part == &Key::first;
    const std::string old = anyKey().*part, name = ofCorpus ? anyCorpus() : anySystem('r');
    (ofCorpus ? renameCorpus : renameSystem)(*study, old, name);

    if (ofCorpus) corpusNamed(old).corpus.name = name;
    const auto renamed = [&](Key key) {
      if (key.*part == old) key.*part = name;
      return key;
    };
    for (auto [key, expected] : std::exchange(systems, {})) {
      if (expected.source) expected.source = renamed(*expected.source);
      systems[renamed(key)] = expected;
    }
  }

  void deleteRun() {
    const Key key = anyKey();
    const Contents contents = study->contents();
    const RunRecord& run = contents.chosenRun(key.first, key.second, random.between(1, kSeeds));
    deleteRuns(*study, {run.id});

    Expected& expected = systems.at(key);
    expected.runs.erase(run.seed);
    if (expected.kind == Kind::Vote || (expected.isCopy && expected.source)) systems.erase(key);
  }

  void removeCorpus() {
    const std::string name = anyCorpus();
    deleteCorpus(*study, name);
    std::erase_if(corpora, [&](const ExpectedCorpus& each) { return each.corpus.name == name; });
    std::erase_if(systems, [&](const auto& each) { return each.first.first == name; });
    for (auto& [key, expected] : systems) {
      if (expected.isCopy && expected.source && expected.source->first == name) expected.source.reset();
    }
  }

  /// What is derived follows its source. An applied model only goes with it.
  void followSources() {
    for (std::size_t round = 0, rounds = systems.size(); round < rounds; ++round) {
      for (auto& [key, expected] : systems) {
        if (!expected.source) continue;
        const std::map<int, int> source =
            systems.contains(*expected.source) ? systems[*expected.source].runs : std::map<int, int>();
        if (expected.kind == Kind::Vote || expected.isCopy) expected.runs = source;
        std::erase_if(expected.runs, [&](const auto& run) { return !source.contains(run.first); });
      }
    }
    std::erase_if(systems, [](const auto& each) { return each.second.runs.empty(); });
  }

  void buildSystem(Study& fresh, const Key& key) const {
    const Expected& expected = systems.at(key);
    if (!fresh.contents().finishedRuns(key.first, key.second).empty()) return;
    if (expected.kind == Kind::Vote) {
      buildSystem(fresh, expected.source.value());
      addVote(fresh, key.first, expected.source.value().second, key.second);
    } else if (expected.kind == Kind::Imported) {
      std::vector<int> drops(expected.runs.rbegin()->first);
      for (const auto& [seed, drop] : expected.runs) drops[seed - 1] = drop;
      import(fresh, key, drops, ImportRequest::IfPresent::Refuse);
      const Contents contents = fresh.contents();
      for (const RunRecord* run : contents.finishedRuns(key.first, key.second)) {
        if (!expected.runs.contains(run->seed)) deleteRuns(fresh, {run->id});
      }
    } else {
      const OptionValues windows = expected.kind == Kind::Applied ? OptionValues{{"k", "2"}} : OptionValues();
      for (const auto& [seed, text] : expected.runs)
        loadModels(fresh, {modelFolder(text, seed)}, {{key.first, key.second, windows}});
    }
  }

  std::map<std::string, std::string> expectedFigures() const {
    const Scratch folder;
    const std::shared_ptr<Study> fresh = Study::openOrCreate(folder / "fresh");
    for (const ExpectedCorpus& each : corpora) addCorpus(*fresh, each.corpus);
    for (const auto& [key, expected] : systems) buildSystem(*fresh, key);
    return figuresOf(*fresh);
  }

  Scratch scratch;
  Random random{static_cast<std::uint64_t>(GetParam())};
  std::shared_ptr<Study> study = Study::openOrCreate(scratch / "study");
  std::vector<ExpectedCorpus> corpora;
  std::map<Key, Expected> systems;
  int imports = 0;
};

TEST_P(CommandSequence, LeavesTheFiguresOfAFreshStudy) {
  using IfPresent = ImportRequest::IfPresent;
  const std::vector<std::pair<std::string, std::function<void()>>> steps{
      {"add", [&] { add(); }},
      {"import", [&] { importRuns(IfPresent::Refuse); }},
      {"append", [&] { importRuns(IfPresent::Append); }},
      {"replace", [&] { importRuns(IfPresent::Replace); }},
      {"train", [&] { train(); }},
      {"vote", [&] { vote(); }},
      {"apply", [&] { apply(); }},
      {"correct", [&] { correct(); }},
      {"edit", [&] { edit(); }},
      {"undo", [&] { undo(); }},
      {"rename a corpus", [&] { rename(&Key::first); }},
      {"rename a system", [&] { rename(&Key::second); }},
      {"delete a run", [&] { deleteRun(); }},
      {"delete a corpus", [&] { removeCorpus(); }}};

  std::string history;
  std::set<std::string> worked;
  int refused = 0;
  for (int done = 0; done < 40 || worked.size() < steps.size();) {
    const auto& [name, step] = random.pick(steps);
    if (name == "delete a corpus" && random.chance(0.6)) continue;  // Or studies would stay small.
    const std::string before = readFile(study->path());
    try {
      step();
    } catch (const InputError& error) {
      ASSERT_TRUE(readFile(study->path()) == before) << history << name << " failed: " << error.what();
      ++refused;
      continue;
    }
    history += name + ", ";
    worked.insert(name);
    followSources();
    ASSERT_EQ(figuresOf(*study), expectedFigures()) << history;
    ASSERT_LT(++done, 150) << "some kind of step never works";
  }
  EXPECT_GT(refused, 0);
}

INSTANTIATE_TEST_SUITE_P(Seeded, CommandSequence, testing::Range(1, 4));

}  // namespace
}  // namespace tagscope
