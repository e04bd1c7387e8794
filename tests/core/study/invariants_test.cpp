// Whatever is done to a study, its scores are true, no model is scored on text that it learnt from, and no system mixes
// inputs. The test keeps its own account of what each run learnt from. Every feature that changes a study gets a step.

#include <gmock/gmock.h>

#include <set>

#include "analysis/scores.h"
#include "base/strings.h"
#include "corpus/folds.h"
#include "corpus/train_share.h"
#include "study/runs/archive.h"
#include "study/runs/correcting.h"
#include "study/runs/editing.h"
#include "study/runs/extending.h"
#include "study/runs/reviewing.h"
#include "study/taggers/command_runs.h"
#include "tests/support/studies.h"

namespace tagscope {
namespace {

using Sentences = std::set<std::string>;

Sentences sentencesOf(const Text& text) {
  Sentences all;
  for (int sentence = 0; sentence < text.sentenceCount(); ++sentence) all.insert(text.joined(text.tokensOf(sentence)));
  return all;
}

/// All that decides what training on it gives.
std::string inputsOf(const Corpus& corpus) {
  return (corpus.train.empty() ? "" : spell(corpus.train)) + " and " + spell(corpus.scored(SplitName::Dev));
}

/// What the test knows of a run.
struct Account {
  std::string model;   ///< Equal for runs that come from one training or one imported file.
  std::string inputs;  ///< Empty if it was not trained.
  Sentences seen;      ///< By the model that would be applied.
};

/// Documents whose sentences no other number has.
Split documentsNumbered(int number, int count) {
  Random random(number);
  Split split = randomSplit(random, count, 2), marked{.gold = {split.gold.labels}};
  for (int sentence = 0; sentence < split.text.sentenceCount(); ++sentence) {
    const Range tokens = split.text.tokensOf(sentence);
    for (const Span& span : spansWithin(split.gold.spans, tokens))
      marked.gold.spans.push_back(span.shifted(marked.text.tokenCount() - tokens.begin, span.label));
    for (int token = tokens.begin; token < tokens.end; ++token) marked.text.addToken(split.text.token(token));
    for (const std::string& word :
         {std::string("in"), std::to_string(number), std::string("at"), std::to_string(sentence)})
      marked.text.addToken(word);
    sentence % 2 == 1 ? marked.text.endDocument() : marked.text.endSentence();
  }
  return marked;
}

class StudyInvariants : public testing::TestWithParam<int> {
 protected:
  std::string anyCorpusName() { return random.pick(std::array{"a", "b", "c"}); }
  std::string anySystemName(char letter) { return fmt::format("{}{}", letter, random.below(2)); }
  Corpus corpusNamed(const std::string& name) const { return *study->corpus(study->contents().corpus(name)); }
  Corpus anyCorpus() { return corpusNamed(anyCorpusName()); }

  RunRecord anyRun(bool needsModel = false) {
    std::vector<RunRecord> runs = study->contents().runs;
    std::erase_if(runs, [&](const RunRecord& run) { return needsModel && !run.hasModel; });
    if (runs.empty()) throw InputError("there is no run");
    return random.pick(runs);
  }

  /// The corpora draw on few texts, so one's test split is often another's train split.
  void add() {
    const int text = random.below(3);
    Corpus corpus{anyCorpusName(),
                  Task::Ner,
                  "",
                  documentsNumbered(text, 3),
                  documentsNumbered(9, 2),
                  documentsNumbered((text + 1) % 3, 3)};
    if (random.chance(0.4)) dealIntoFolds(corpus, 3);
    addCorpus(*study, corpus);
  }

  void extend() {
    const Split more = documentsNumbered(random.chance(0.3) ? random.below(3) : 10 + random.below(5), 3);
    extendCorpus(*study, {anyCorpusName(), {scratch.write("more", toConllDocuments(more, Task::Ner))}});
  }

  /// Often where a suspect is.
  void edit() {
    const Corpus corpus = anyCorpus();
    const SplitName split = random.pick(kSplitNames);
    if (corpus.split(split).empty()) throw InputError("there is no such split");
    const std::vector<Suspect> suspects =
        split == SplitName::Test ? review(*study, corpus.name).suspects : std::vector<Suspect>();
    const int token =
        suspects.empty() ? random.below(corpus.split(split).text.tokenCount()) : suspects.front().suggestion.begin;
    correctGold(*study, corpus.name, split, {{token, token + 1, random.pick(std::array{"A", "B-b"})}});
  }

  void decideOnSuspect(const std::string& copy = {}) {
    const std::string corpus = anyCorpusName();
    const std::vector<Suspect> suspects = review(*study, corpus).suspects;
    if (suspects.empty()) throw InputError("there is no suspect");
    const Split before = corpusNamed(corpus).test;
    std::vector<Correction> byHand;
    for (const GoldEdit& each : goldEdits(*study, corpus)) {
      for (const Span& span : each.change.added.spans) {
        const Correction correction{span.begin, span.end, each.change.added.labels[span.label]};
        if (each.split == SplitName::Test && !each.suggestion && holds(before, correction))
          byHand.push_back(correction);
      }
    }
    const Suspect& suspect = random.chance(0.5) ? suspects.front() : random.pick(suspects);
    decide(*study, corpus,
           {{suspect.suggestion,
             random.pick(std::array{Decision::Accepted, Decision::Accepted, Decision::Rejected, Decision::Open})}},
           copy);
    for (const Correction& correction : byHand)
      EXPECT_TRUE(holds(corpusNamed(corpus).test, correction)) << "A hand edit is lost.";
  }

  void trainAll(Study& where, const std::vector<RunPlan>& plans, std::map<std::int64_t, Account>& into) {
    for (const RunPlan& plan : plans) {
      const Corpus corpus = *where.corpus(where.contents().corpus(plan.corpus));
      const std::string inputs = inputsOf(corpus);
      into[trainRun(where, plan).id] = {fmt::format("{} {}", plan.seed, inputs), inputs,
                                        sentencesOf((corpus.hasFolds() ? corpusOfFold(corpus, 1) : corpus).train.text)};
    }
  }

  void train() {
    const Corpus corpus = anyCorpus();
    const TrainingRequest request{
        {corpus.name}, anySystemName('t'), tinySettings({{"epochs", "1"}}), {random.between(1, 2)}};
    const Contents before = study->contents();
    trainAll(*study, planTraining(before, request), accounts);
    const Contents after = study->contents();
    const RunRecord& run = after.chosenRun(corpus.name, request.system, request.seeds.front());
    EXPECT_EQ(accounts.at(after.originalOf(run).id).inputs, inputsOf(corpus))
        << "It has kept a run that learnt from something else.";
    for (const RunRecord& old : before.runs)
      EXPECT_TRUE(!old.hasModel || after.findRun(old.id)) << "Training has lost a model.";
  }

  void trainAgain() {
    const std::vector<RunPlan> plans = planAgain(study->contents());
    if (plans.empty()) throw InputError("all are current");
    trainAll(*study, plans, accounts);
  }

  void trainFinalModel(const RunRecord& run, bool allData) {
    if (!lacksFinalModel(study->contents(), run, allData)) throw InputError("there is none to train");
    const WorkingModel model = workingModel(*study, run, {allData});
    const Corpus corpus = corpusNamed(run.corpus), all = withAllInTrain(corpus);
    EXPECT_EQ(model.files.at(SeenText::kFile), SeenText::of(all).toJson()) << "It has not learnt from every document.";
    EXPECT_EQ(workingModel(*study, run, {allData}).files, model.files);
    if (corpus.hasFolds()) accounts.at(run.id).seen = sentencesOf(all.train.text);
  }

  void apply() {
    const RunRecord run = anyRun(true);
    // A final model is kept even if it then cannot be applied.
    const Contents contents = study->contents();
    for (const RunRecord* seed : contents.finishedRuns(run.corpus, run.system)) {
      if (lacksFinalModel(contents, *seed)) return trainFinalModel(*seed, false);
    }
    applyModels(*study, {run.corpus, run.system}, {{anyCorpusName(), anySystemName('a'), {{"k", "2"}}}});
  }

  /// The script may have changed since it last ran, and may fail half-way.
  void runScript() {
    const std::string script = fmt::format(R"(while read -r line; do echo '{{"A": ["{}"]}}'; {} done)",
                                           random.pick(std::array{"in", "at"}), random.chance(0.2) ? "exit 1;" : "");
    const CommandSweep sweep{
        {"sh " + shellQuoted(scratch.write("script", script).string())},
        sweepOf({anyCorpusName(), anySystemName('c'), {{"k", random.pick(std::array{"1,all", "all,9 words"})}}}),
        random.chance(0.3)};
    for (const RunRecord& run : runCommand(*study, sweep)) {
      EXPECT_EQ(accounts.try_emplace(run.id, Account{script}).first->second.model, script)
          << "It has kept old answers.";
    }
  }

  void vote() {
    const RunRecord run = anyRun();
    addVote(*study, run.corpus, run.system, anySystemName('v'));
  }

  void import(Study& where, const Corpus& corpus, std::map<std::int64_t, Account>& into) {
    Tagging tagging = corpus.test.gold;
    for (Span& span : tagging.spans) span.label = random.chance(0.4) ? tagging.labels.add("A") : span.label;
    ReadReport report;
    const auto file = scratch.write("found", toConll(corpus.test.text, nullptr, tagging, Task::Ner));
    into[importPredictions(where, {corpus.name, anySystemName('i'), {file}}, report).front().id] = {
        std::to_string(random.next())};
  }

  /// From another study, whose runs are numbered from 1 as well, and whose training gold may differ.
  void loadArchive() {
    const Scratch folder;
    const std::shared_ptr<Study> theirs = Study::openOrCreate(folder / "theirs");
    Corpus corpus = anyCorpus();
    if (random.chance(0.5) && !corpus.train.gold.spans.empty()) corpus.train.gold.spans.pop_back();
    addCorpus(*theirs, corpus);
    std::map<std::int64_t, Account> theirAccounts;
    import(*theirs, corpus, theirAccounts);
    trainAll(*theirs, {{corpus.name, anySystemName('t'), tinySettings({{"epochs", "1"}}), 3}}, theirAccounts);
    const Contents archived = theirs->contents();
    RestoreRequest request{folder.write("runs", archiveOf(*theirs))};
    if (random.chance(0.7)) request.newNames[archived.runs.front().system] = anySystemName('x');
    restoreRuns(*study, request);
    const Contents now = study->contents();
    for (const RunRecord& run : archived.runs) {
      const std::string system = request.newNames.contains(run.system) ? request.newNames.at(run.system) : run.system;
      accounts.try_emplace(now.chosenRun(run.corpus, system, run.seed).id, theirAccounts.at(run.id));
    }
  }

  /// Votes, copies and applied models have their source's.
  const Account& accountOf(const Contents& contents, const RunRecord& run) {
    if (!accounts.contains(run.id)) accounts[run.id] = accountOf(contents, *contents.findRun(run.source));
    return accounts[run.id];
  }

  void checkRun(const Contents& contents, const RunRecord& run) {
    SCOPED_TRACE(run.system + " on " + run.corpus);
    const Corpus corpus = *study->corpus(contents.corpus(run.corpus));
    const auto scoreOn = [&](SplitName split) {
      return score(corpus.scored(split).gold, study->prediction(run, split).tagging).overall.f1();
    };
    EXPECT_EQ(run.test, scoreOn(SplitName::Test));
    EXPECT_EQ(run.dev, run.hasDev ? std::optional(scoreOn(SplitName::Dev)) : std::nullopt);

    const Account& account = accountOf(contents, run);
    if (contents.wasTrainedThere(run)) {
      EXPECT_EQ(run.current(), account.inputs == inputsOf(corpus));
    }
    if (contents.originalOf(run).origin == Origin::Applied) {
      const Sentences tested = sentencesOf(corpus.test.text);
      const auto seen =
          std::ranges::count_if(tested, [&](const std::string& sentence) { return account.seen.contains(sentence); });
      EXPECT_EQ(seen, 0) << "It is scored on its training text.";
    }
    for (const RunRecord& other : contents.runs) {
      const Account& others = accountOf(contents, other);
      if (SystemOnCorpus::of(other) == SystemOnCorpus::of(run)) {
        EXPECT_EQ(account.inputs, others.inputs) << "Its seeds mix inputs.";
      }
      if (account.inputs.empty()) {
        EXPECT_EQ(run.identity == other.identity, account.model == others.model) << "It passes for " << other.system;
      }
    }
  }

  Scratch scratch;
  Random random{static_cast<std::uint64_t>(GetParam())};
  std::shared_ptr<Study> study = Study::openOrCreate(scratch / "study");
  std::map<std::int64_t, Account> accounts;  ///< By the run's id.
};

TEST_P(StudyInvariants, HoldAfterEveryStep) {
  struct Step {
    std::string name;
    double chance;
    std::function<void()> take;
  };
  const std::vector<Step> steps{
      {"add", 1, [&] { add(); }},
      {"extend", 0.6, [&] { extend(); }},
      {"edit", 1, [&] { edit(); }},
      {"undo", 0.4, [&] { undoGold(*study, anyCorpusName()); }},
      {"decide", 1, [&] { decideOnSuspect(); }},
      {"copy", 1, [&] { decideOnSuspect(anyCorpusName()); }},
      {"import", 0.5, [&] { import(*study, anyCorpus(), accounts); }},
      {"train", 1, [&] { train(); }},
      {"train again", 0.3, [&] { trainAgain(); }},
      {"apply", 1, [&] { apply(); }},
      {"final model", 0.5, [&] { trainFinalModel(anyRun(true), true); }},
      {"command", 0.4, [&] { runScript(); }},
      {"vote", 0.4, [&] { vote(); }},
      {"archive", 0.5, [&] { loadArchive(); }},
      {"fold", 0.5, [&] { addFoldedCopy(*study, anyCorpusName(), anyCorpusName(), 3); }},
      {"rename a corpus", 0.5, [&] { renameCorpus(*study, anyCorpusName(), anyCorpusName()); }},
      {"rename a system", 0.3, [&] { renameSystem(*study, anyRun().system, anySystemName('r')); }},
      {"delete a run", 0.3, [&] { deleteRuns(*study, {anyRun().id}); }},
      {"delete a corpus", 0.2, [&] { deleteCorpus(*study, anyCorpusName()); }}};

  std::string history;
  std::set<std::string> worked;
  for (int done = 0; done < 100 || worked.size() < steps.size();) {
    const Step& step = random.pick(steps);
    if (!random.chance(step.chance)) continue;
    const std::string before = readFile(study->path());
    try {
      step.take();
    } catch (const InputError& error) {
      ASSERT_TRUE(readFile(study->path()) == before) << history << step.name << " failed: " << error.what();
      continue;
    }
    history += step.name + ", ";
    worked.insert(step.name);
    const Contents contents = study->contents();
    for (const RunRecord& run : contents.runs) checkRun(contents, run);
    ASSERT_FALSE(HasFailure()) << history;
    ASSERT_LT(++done, 600) << "some kind of step never works";
  }
}

INSTANTIATE_TEST_SUITE_P(Seeded, StudyInvariants, testing::Range(1, 5));

}  // namespace
}  // namespace tagscope
