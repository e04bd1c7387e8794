#include "study/plans/grid.h"

#include <algorithm>
#include <set>

#include "base/strings.h"
#include "corpus/io/fingerprints.h"
#include "study/runs/catalog.h"
#include "study/runs/recording.h"
#include "study/runs/sweeps.h"

namespace tagscope {
namespace {

const PlannedSystem& windowSource(const Plan& plan, const PlannedSystem& system) {
  return *std::ranges::find_if(plan.systems, [&](const PlannedSystem& other) {
    return !other.windows.empty() && other.label() == system.windowFrom;
  });
}

/// All that it might get.
std::vector<int> possibleWindows(const Plan& plan, const PlannedSystem& system) {
  if (system.windowFrom.empty()) return system.ownWindows();
  std::vector<int> windows = windowSource(plan, system).windows;
  std::erase(windows, 1);
  return windows;
}

/// The settings of each name.
std::map<std::string, Settings> checkedSystems(const Contents& contents, const Plan& plan) {
  std::map<std::string, Settings> all;
  for (const PlannedSystem& system : plan.systems) {
    atPlace(system.place, [&] {
      for (const int k : possibleWindows(plan, system)) {
        const Settings settings = checkedSettings(settingsNamed(contents, system.nameAt(k), system.optionsAt(k)));
        checkSystem(contents, {system.nameAt(k), settings});
        if (const Settings& first = all.emplace(system.nameAt(k), settings).first->second; first != settings) {
          throw InputError(fmt::format("the name {} is also that of an earlier system, whose {}; give this one a name",
                                       inQuotes(system.nameAt(k)),
                                       describeDifferences({.kind = first}, {.kind = settings})));
        }
      }
      for (const PlacedName& corpus : system.corpora) {
        if (!system.windowFrom.empty() &&
            std::ranges::count(windowSource(plan, system).corpora, corpus.name, &PlacedName::name) == 0)
          throw InputError(
              fmt::format("{} has no runs on {} to take a k from", inQuotes(system.windowFrom), inQuotes(corpus.name)));
      }
    });
  }
  return all;
}

/// Nothing until all its runs on the corpus have finished. Seeds beyond the plan's do not count.
std::optional<int> chosenWindow(const Contents& contents, const Plan& plan, const PlannedSystem& source,
                                const std::string& corpus) {
  Contents planned{.systems = contents.systems};
  std::vector<Sweep::Choice> members;
  for (const int k : source.windows) {
    members.push_back({source.nameAt(k), k});
    for (const int seed : plan.seeds) {
      const RunRecord* run = contents.findRun(corpus, members.back().system, seed);
      if (!run || !run->finished() || !run->current()) return std::nullopt;
      planned.runs.push_back(*run);
    }
  }
  const std::optional<Sweep::Choice> best = bestWindow(planned, corpus, members);
  return best ? std::optional(best->k) : std::nullopt;
}

std::vector<RunPlan>& listFor(Grid& grid, const RunRecord* run) {
  if (!run) return grid.ready;
  return run->finished() ? grid.finished : grid.elsewhere;
}

/// Null if the plan has no table for it. A table with `split-by` gives the corpora NAME-GROUP.
const CorpusSource* sourceOf(const Plan& plan, const std::string& corpus) {
  const auto found = std::ranges::find_if(plan.sources, [&](const CorpusSource& source) {
    return source.name == corpus || (!source.splitBy.empty() && corpus.starts_with(source.name + "-"));
  });
  return found == plan.sources.end() ? nullptr : &*found;
}

/// Each sentence with its gold, in an order of their own.
std::vector<std::string> sentencesIn(const Corpus& corpus, const std::vector<SplitName>& splits) {
  std::vector<std::string> sentences;
  for (const SplitName name : splits) {
    const auto& [text, gold] = corpus.split(name);
    for (int sentence = 0; sentence < text.sentenceCount(); ++sentence) {
      const Range tokens = text.tokensOf(sentence);
      std::multiset<std::string> spans;
      for (const Span& span : spansWithin(gold.spans, tokens))
        spans.insert(fmt::format("{} {} {}", span.begin - tokens.begin, span.size(), gold.labels[span.label]));
      sentences.push_back(text.joined(tokens, "\t") + "\n" + join({spans.begin(), spans.end()}, "\n"));
    }
  }
  std::ranges::sort(sentences);
  return sentences;
}

/// Whether the study's corpus was made from these files. Edits and added documents do not count, and nor does the way
/// in which Tagscope dealt the documents.
bool isMadeFrom(const Study& study, const CorpusRecord& record, const CorpusSource& source, const Corpus& read) {
  if (fingerprintsOf(read) == record.fingerprints) return true;
  Corpus stored = *study.against(Gold::Original)->corpus(study.against(Gold::Original)->contents().corpus(record.name));
  stored.train = withoutAdditions(stored.train);
  std::vector<SplitName> dealt{SplitName::Train};
  for (const SplitName split : {SplitName::Dev, SplitName::Test}) {
    if (source.folds > 0 || source.fileOf(split).empty()) {
      dealt.push_back(split);
    } else if (fingerprintOf(read.split(split), read.task) != fingerprintOf(stored.split(split), read.task)) {
      return false;
    }
  }
  return record.folds == source.folds && sentencesIn(stored, dealt) == sentencesIn(read, dealt);
}

/// A study has its own copy of each corpus, so files that have gone since are no fault.
void checkUnchanged(const Study& study, const CorpusRecord& stored, const PlacedName& name, CorpusSource source,
                    const Progress& progress) {
  const auto isThere = [&](SplitName split) {
    return source.fileOf(split).empty() || std::filesystem::exists(source.fileOf(split));
  };
  const auto refuse = [&](const std::string& cause) {
    throw InputError(name.place, fmt::format("the study's corpus {} {}; give the plan's corpus another name, or delete "
                                             "the study's first",
                                             inQuotes(name.name), cause));
  };
  if (stored.task != source.options.task)
    refuse(fmt::format("is for {}, but the plan's is for {}", describe(stored.task).name,
                       describe(source.options.task).name));
  if (!std::ranges::all_of(kSplitNames, isThere)) return;

  source.allowOverlap = true;
  for (const ReadCorpus& read : readCorpora(source, {progress.stop})) {
    if (read.corpus.name == name.name && isMadeFrom(study, stored, source, read.corpus)) return;
  }
  refuse("is not what the plan's files and reading options give now");
}

/// A plan cuts only what it reads, and must not pass off a whole corpus as a cut one.
void checkWithin(const Study& study, CorpusRecord stored, const Place& place, const Cut& cut) {
  if (const int limit = cut.limitOf(SplitName::Train);
      limit > 0 && stored.sizeForModel(SplitName::Train).tokens > limit)
    stored.sizes.front() = SplitSize::of(withoutAdditions(study.corpus(stored)->train));
  for (const SplitName split : kSplitNames) {
    const int limit = cut.limitOf(split), tokens = stored.sizeForModel(split).tokens;
    if (limit > 0 && tokens > limit)
      throw InputError(place,
                       fmt::format("the study's corpus {} has {} in {}, but the plan cuts that to {}; use another "
                                   "study, or leave out [cut]",
                                   inQuotes(stored.name), counted(tokens, "token"), nameOf(split), withCommas(limit)));
  }
}

/// About what it will be once it has been downloaded and cut.
CorpusRecord estimatedRecord(const PublicSource& source) {
  CorpusRecord record{.name = source.name, .sizes = source.entry->sizes};
  int spare = 0;
  for (const SplitName split : kSplitNames) {
    SplitSize& size = record.sizes[static_cast<std::size_t>(split)];
    const int offered = size.tokens + (split == SplitName::Test && source.cut.fillsTest ? spare : 0);
    const int limit = source.cut.limitOf(split), kept = limit > 0 ? std::min(limit, offered) : offered;
    spare += size.tokens - kept;
    const double share = static_cast<double>(kept) / size.tokens;
    for (int* count : {&size.documents, &size.sentences, &size.tokens, &size.spans})
      *count = std::max(1, static_cast<int>(*count * share));
  }
  if (source.folds == 0) return record;
  SplitSize all;
  for (const SplitSize& size : record.sizes)
    all = {all.documents + size.documents, all.sentences + size.sentences, all.tokens + size.tokens,
           all.spans + size.spans};
  record.folds = source.folds;
  record.sizes = {SplitSize(), SplitSize(), all};
  return record;
}

std::vector<PlacedName> checkedMissing(const Contents& contents, const Plan& plan) {
  std::vector<PlacedName> missing = plan.corpora();
  std::erase_if(missing, [&](const PlacedName& corpus) { return contents.findCorpus(corpus.name); });
  Vocabulary known;
  for (const CorpusRecord& corpus : contents.corpora) known.add(corpus.name);
  for (const CorpusSource& source : plan.sources) known.add(source.name);
  for (const PublicSource& source : plan.publicSources) known.add(source.name);
  for (const std::string& name : namesIn(publicCorpora())) known.add(name);
  for (const PlacedName& corpus : missing) {
    if (!known.contains(corpus.name) && !sourceOf(plan, corpus.name))
      throw InputError(corpus.place, unknownName("corpus", corpus.name, known.strings()));
  }
  checkedSystems(contents, plan);
  return missing;
}

}  // namespace

PreparedPlan preparePlan(const Study* study, const Plan& plan, const std::optional<std::string>& mirror,
                         const Progress& progress) {
  Contents contents = study ? study->contents() : Contents();
  const std::vector<PlacedName> missing = checkedMissing(contents, plan);
  for (const PlacedName& corpus : plan.corpora()) {
    const CorpusSource* source = sourceOf(plan, corpus.name);
    const CorpusRecord* stored = contents.findCorpus(corpus.name);
    if (stored && source) checkUnchanged(*study, *stored, corpus, *source, progress);
    if (stored && !source) checkWithin(*study, *stored, corpus.place, plan.publicSourceOf(corpus.name).cut);
  }

  std::vector<ReadCorpus> read;
  std::map<std::string, std::vector<ReadCorpus>> bySource;
  for (const PlacedName& corpus : missing) {
    const Progress part = progress.part(read.size(), missing.size());
    if (const CorpusSource* source = sourceOf(plan, corpus.name)) {
      std::vector<ReadCorpus>& groups = bySource[source->name];
      if (groups.empty()) groups = readCorpora(*source, part);
      Vocabulary names;
      for (const ReadCorpus& group : groups) names.add(group.corpus.name);
      if (!names.contains(corpus.name))
        throw InputError(corpus.place, unknownName("corpus", corpus.name, names.strings()));
      read.push_back(groups[names.find(corpus.name)]);
    } else if (mirror) {
      read.push_back(fetchCorpus(plan.publicSourceOf(corpus.name), *mirror, part));
    } else {
      contents.corpora.push_back(estimatedRecord(plan.publicSourceOf(corpus.name)));
    }
  }

  for (const ReadCorpus& each : read) {
    CorpusRecord& record = contents.corpora.emplace_back(0, each.corpus.name);
    record.folds = each.corpus.test.text.foldCount();
    for (const SplitName split : kSplitNames)
      record.sizes[static_cast<std::size_t>(split)] = SplitSize::of(each.corpus.split(split));
  }
  Grid grid = gridOf(contents, plan);
  return {std::move(read), std::move(contents), std::move(grid)};
}

std::string Grid::summary() const {
  std::vector<std::string> parts;
  const auto add = [&](std::size_t count, const char* what) {
    if (count > 0) parts.push_back(fmt::format("{} {}", withCommas(static_cast<std::int64_t>(count)), what));
  };
  add(finished.size(), "finished");
  add(elsewhere.size(), "running");
  add(ready.size(), "to train");
  add(waiting.size(), "to train once their k is known");
  return counted(size(), "run") + (std::ssize(ready) == size() ? " to train" : ": " + join(parts, ", "));
}

std::vector<RunPlan> Grid::missing() const {
  std::vector<RunPlan> all = ready;
  all.insert(all.end(), waiting.begin(), waiting.end());
  return all;
}

Grid gridOf(const Contents& contents, const Plan& plan, const Execution& execution) {
  const std::map<std::string, Settings> settings = checkedSystems(contents, plan);
  Grid grid;
  std::set<std::pair<std::string, std::string>> seen;
  const auto add = [&](const std::string& corpus, const std::string& name, bool waits) {
    if (!waits && !seen.emplace(corpus, name).second) return;
    checkSuitsTask(settings.at(name), contents.corpus(corpus));
    checkOwnRuns(contents, {corpus, name});
    for (const int seed : plan.seeds) {
      RunPlan run{corpus, name, settings.at(name), seed, execution};
      (waits ? grid.waiting : listFor(grid, currentRun(contents, run))).push_back(std::move(run));
    }
  };
  for (const PlacedName& corpus : plan.corpora()) {
    atPlace(corpus.place, [&] { checkTrainable(contents.corpus(corpus.name)); });
    for (const PlannedSystem& system : plan.systems) {
      if (std::ranges::count(system.corpora, corpus.name, &PlacedName::name) == 0) continue;
      if (system.windowFrom.empty()) {
        for (const int k : possibleWindows(plan, system)) add(corpus.name, system.nameAt(k), false);
        continue;
      }
      if (contents.corpus(corpus.name).folds > 0)
        throw InputError(
            corpus.place,
            fmt::format("{} has folds, so k-from would choose k on the documents that it tests; give k a number",
                        inQuotes(corpus.name)));
      const std::optional<int> k = chosenWindow(contents, plan, windowSource(plan, system), corpus.name);
      add(corpus.name, system.nameAt(k.value_or(std::ranges::max(possibleWindows(plan, system)))), !k);
    }
  }
  std::ranges::stable_sort(grid.ready, {}, &RunPlan::seed);
  return grid;
}

}  // namespace tagscope
