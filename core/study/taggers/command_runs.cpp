#include "study/taggers/command_runs.h"

#include <algorithm>

#include "base/json.h"
#include "base/strings.h"
#include "study/runs/derived_runs.h"
#include "study/runs/recording.h"
#include "study/runs/sweeps.h"

namespace tagscope {
namespace {

class CommandRunner {
 public:
  CommandRunner(Study& study, const CommandSweep& sweep)
      : study_(study),
        sweep_(sweep),
        contents_(study.contents()),
        corpus_(contents_.corpus(sweep.uses.front().corpus)),
        log_(logFile(), CommandFiles(sweep.command.line, study.path()), sweep.replace) {}

  std::vector<RunRecord> run(const Progress& progress) {
    std::vector<const ModelUse*> open;
    for (const ModelUse& use : sweep_.uses) {
      if (isOpen(use)) open.push_back(&use);
    }
    tellWhatIsKept(open);
    if (!open.empty()) {
      study_.write([](Store&) {});  // It must fail now, if it is to fail, and not once all is paid for.
      std::vector<TaggedSplits> tagged = ask(open, progress);
      const bool needsMap = std::ranges::any_of(tagged, [](const TaggedSplits& each) { return !each.warning.empty(); });
      store(open, std::move(tagged));
      needsMap ? log_.keep() : log_.release();
      if (needsMap) sweep_.tell("The answers are kept, so the same command with a label map asks for nothing again.");
    }
    const Contents now = study_.contents();
    return mapped<RunRecord>(sweep_.uses, [&](const ModelUse& use) { return now.chosenRun(corpus_.name, use.system); });
  }

 private:
  /// The name is part of it, so that a second sample of a model's answers is no copy of the first.
  std::filesystem::path logFile() const {
    constexpr std::size_t kNameLength = 16;
    const Json key{sweep_.command.line, corpus_.id, stemOf(systemOf(sweep_.uses.front()))};
    return (std::filesystem::canonical(study_.path()) += "-answers") /
           (Sha256().add(key.dump(-1, ' ', false, Json::error_handler_t::replace)).finish().substr(0, kNameLength) +
            ".jsonl");
  }

  System systemOf(const ModelUse& use) const {
    const WindowConfig window = Settings::from({{"context", "seq"}, {"k", "1"}}).withWindows(use.windows).window;
    return {use.system, System::Command{sweep_.command.line, window}, use.labelMap};
  }

  bool isStale(const RunRecord& run) const { return !changedFiles(run.fingerprints, log_.inputs()).empty(); }

  /// Whether the study has this system here alone, with another label map, and its answers are still at hand.
  bool isRemapped(const ModelUse& use) const {
    const System* old = contents_.findSystem(use.system);
    if (!old || old->labelMap == use.labelMap || (log_.size() == 0 && !log_.replaces())) return false;
    const auto isElsewhere = [&](const RunRecord& run) {
      return run.system == use.system && run.corpus != corpus_.name;
    };
    return System{old->name, old->kind, use.labelMap}.values() == systemOf(use).values() &&
           std::ranges::none_of(contents_.runs, isElsewhere);
  }

  bool isOpen(const ModelUse& use) const {
    if (isRemapped(use)) return true;
    checkSystem(contents_, systemOf(use));
    const std::vector<const RunRecord*> runs = contents_.finishedRuns(corpus_.name, use.system);
    return runs.empty() || log_.replaces() || isStale(*runs.front());
  }

  void tellWhatIsKept(const std::vector<const ModelUse*>& open) const {
    Vocabulary changed(log_.changed());
    std::vector<std::string> present;
    for (const ModelUse& use : sweep_.uses) {
      if (std::ranges::count(open, &use) == 0) present.push_back(use.system);
      for (const RunRecord* run : contents_.finishedRuns(corpus_.name, use.system)) {
        for (const std::string& file : changedFiles(run->fingerprints, log_.inputs())) changed.add(file);
      }
    }
    if (changed.size() > 0 && log_.size() == 0)
      sweep_.tell(fmt::format("{} {} changed, so the command is asked anew.", listed(changed.strings()),
                              changed.size() == 1 ? "has" : "have"));
    if (!present.empty())
      sweep_.tell(fmt::format("The study already has {}, so the command is not asked again there.", listed(present)));
    if (log_.size() > 0 && !open.empty())
      sweep_.tell(fmt::format("Resuming with {} of an earlier try, and asking only for the rest.",
                              counted(static_cast<std::int64_t>(log_.size()), "stored answer")));
  }

  std::vector<TaggedSplits> ask(const std::vector<const ModelUse*>& open, const Progress& progress) {
    std::vector<TaggedSplits> all;
    try {
      const CommandTagger tagger(sweep_.command, corpus_.task, &log_);
      for (const ModelUse* use : open)
        all.push_back(tagDevAndTest(tagger, *study_.corpus(corpus_), systemOf(*use).window()->rule(1), *use,
                                    progress.part(all.size(), open.size())));
      tagger.finish();
    } catch (const InputError& error) {
      log_.noteEnd();
      if (log_.size() == 0) throw;
      throw InputError(fmt::format("{}\n{} kept, and the same command asks only for the rest.", error.what(),
                                   counted(static_cast<std::int64_t>(log_.size()), "answer is", "answers are")));
    }
    log_.noteEnd();
    for (std::size_t i = 0; i < open.size() && open[i]->warn; ++i) {
      Flaws flaws = all[i].test.effort.flaws;
      if (const std::optional<Prediction>& dev = all[i].dev) flaws += dev->effort.flaws;
      if (flaws != Flaws()) open[i]->warn(fmt::format("{}: {}", open[i]->system, join(flaws.phrases(), "; ")));
      if (!all[i].warning.empty()) open[i]->warn(all[i].warning);
    }
    return all;
  }

  /// Also at the sizes that were not asked for again, or the sweep would mix two versions of the program.
  void setAsideStaleRuns(Store& store) const {
    const Contents contents = Contents::of(store.records());
    for (const RunRecord& run : contents.runs) {
      const System& system = contents.system(run.system);
      const auto isOfSweep = [&](const ModelUse& use) {
        return systemOf(use).family() == system.family() && stemOf(systemOf(use)) == stemOf(system);
      };
      if (run.corpus != corpus_.name || !isStale(run) || std::ranges::none_of(sweep_.uses, isOfSweep)) continue;
      detachCopies(store, contents, SystemOnCorpus::of(run));
      setAside(store, system, {&run});
    }
  }

  void store(const std::vector<const ModelUse*>& open, std::vector<TaggedSplits> tagged) {
    Sha256 digest;
    digest.add(sweep_.command.line);
    for (const auto& [file, checksum] : log_.inputs()) digest.add(checksum);
    const RunRecord run{.corpus = corpus_.name,
                        .note = "tagged by a command",
                        .origin = Origin::Loaded,
                        .identity = digest.finish(),
                        .fingerprints = log_.inputs()};
    study_.write([&](Store& store) {
      const Contents contents = Contents::of(store.records());
      for (const ModelUse* use : open) {
        for (const RunRecord* old : contents.finishedRuns(corpus_.name, use->system)) {
          if (log_.replaces() || isRemapped(*use)) store.deleteRun(old->id);
        }
      }
      setAsideStaleRuns(store);
      for (std::size_t i = 0; i < open.size(); ++i) {
        const Store::Results results{std::move(tagged[i].test), std::move(tagged[i].dev)};
        recordRun(store, systemOf(*open[i]), run, &results);
      }
    });
  }

  Study& study_;
  const CommandSweep& sweep_;
  Contents contents_;
  const CorpusRecord& corpus_;
  AnswerLog log_;
};

}  // namespace

std::vector<RunRecord> runCommand(Study& study, const CommandSweep& sweep, const Progress& progress) {
  if (trimBlanks(sweep.command.line).empty() || !isValidUtf8(sweep.command.line))
    throw InputError("found no command to run");
  return CommandRunner(study, sweep).run(progress);
}

}  // namespace tagscope
