#include "study/runs/contents.h"

#include <algorithm>

#include "base/errors.h"
#include "base/json.h"
#include "base/strings.h"
#include "study/runs/provenance.h"
#include "study/runs/sweeps.h"

namespace tagscope {
namespace {

template <class Record>
const Record* findNamed(const std::vector<Record>& records, std::string_view name) {
  const auto found = std::ranges::find(records, name, &Record::name);
  return found == records.end() ? nullptr : &*found;
}

template <class Record>
const Record& requireNamed(const std::vector<Record>& records, std::string_view what, std::string_view name) {
  if (const Record* record = findNamed(records, name)) return *record;
  throw InputError(unknownName(what, name, namesIn(records)) + (records.empty() ? "; the study has none yet" : ""));
}

}  // namespace

Contents Contents::of(Records records) {
  Contents contents{.corpora = std::move(records.corpora), .runs = std::move(records.runs)};
  for (const SystemRecord& row : records.systems) {
    contents.systems.push_back(row.voteOver.empty() ? System::fromJson(row.name, parseJson(row.settings))
                                                    : System{row.name, System::Vote{row.voteOver}});
  }
  markOutdatedRuns(contents);
  contents.sweeps = findSweeps(contents);
  return contents;
}

const CorpusRecord* Contents::findCorpus(std::string_view name) const { return findNamed(corpora, name); }
const System* Contents::findSystem(std::string_view name) const { return findNamed(systems, name); }
const CorpusRecord& Contents::corpus(std::string_view name) const { return requireNamed(corpora, "corpus", name); }
const System& Contents::system(std::string_view name) const { return requireNamed(systems, "system", name); }

const RunRecord* Contents::findRun(std::string_view corpus, std::string_view system, int seed) const {
  const auto found = std::ranges::find_if(
      runs, [&](const RunRecord& run) { return run.seed == seed && run.corpus == corpus && run.system == system; });
  return found == runs.end() ? nullptr : &*found;
}

const RunRecord* Contents::findRun(std::optional<std::int64_t> id) const {
  const auto found = std::ranges::find(runs, id, &RunRecord::id);
  return found == runs.end() ? nullptr : &*found;
}

std::vector<const RunRecord*> Contents::runsOf(const SystemOnCorpus& place) const {
  std::vector<const RunRecord*> found;
  for (const RunRecord& run : runs) {
    if (run.system == place.system && run.corpus == place.corpus) found.push_back(&run);
  }
  return found;
}

const RunRecord& Contents::originalOf(const RunRecord& run) const {
  const RunRecord* original = &run;
  while (const RunRecord* source = original->origin == Origin::Copied ? findRun(original->source) : nullptr)
    original = source;
  return *original;
}

double Contents::trainShareOf(const RunRecord& run) const {
  const RunRecord& original = originalOf(run);
  if (const RunRecord* source = findRun(original.source); source && original.origin == Origin::Voted)
    return trainShareOf(*source);
  const Settings* settings = system(original.system).trained();
  return settings && original.origin == Origin::Trained ? settings->training.trainShare() : 1;
}

const Sweep* Contents::findSweep(std::string_view name) const { return findNamed(sweeps, name); }

std::vector<std::string> Contents::comparables() const {
  std::vector<std::string> names = namesIn(systems);
  for (const Sweep& each : sweeps) names.push_back(each.name);
  return names;
}

int Contents::numberOf(std::string_view name) const {
  const std::vector<std::string> names = comparables();
  return static_cast<int>(std::ranges::find(names, name) - names.begin());
}

void Contents::checkComparable(std::string_view name) const {
  if (findSystem(name) || findSweep(name)) return;
  throw InputError(unknownName("system", name, comparables()) + (systems.empty() ? "; the study has none yet" : ""));
}

const System* Contents::systemOn(std::string_view corpus, std::string_view name) const {
  const Sweep* sweep = findSweep(name);
  if (!sweep) return findSystem(name);
  const auto choice = sweep->choices.find(corpus);
  return choice == sweep->choices.end() ? nullptr : findSystem(choice->second.system);
}

bool Contents::isControl(std::string_view name) const {
  const Sweep* sweep = findSweep(name);
  const System* record = findSystem(sweep ? std::string_view(sweep->choices.begin()->second.system) : name);
  return record != nullptr && record->isControl();
}

std::string Contents::titleOf(const std::string& name) const { return System::titleOf(name, isControl(name)); }

bool Contents::hasResults(std::string_view system) const {
  return findSweep(system) ||
         std::ranges::any_of(runs, [&](const RunRecord& run) { return run.finished() && run.system == system; });
}

std::vector<const RunRecord*> Contents::finishedRuns(std::string_view corpus, std::string_view system) const {
  std::vector<const RunRecord*> found;
  const System* chosen = systemOn(corpus, system);
  for (const RunRecord& run : runs) {
    if (chosen && run.finished() && run.corpus == corpus && run.system == chosen->name) found.push_back(&run);
  }
  return found;
}

const RunRecord& Contents::chosenRun(std::string_view corpusName, std::string_view systemName,
                                     std::optional<int> seed) const {
  checkComparable(systemName);
  std::vector<const RunRecord*> found = finishedRuns(corpus(corpusName).name, systemName);
  std::erase_if(found, [&](const RunRecord* run) { return seed && run->seed != seed; });
  if (found.empty()) {
    throw InputError(fmt::format("{} has no finished run on {}{}", inQuotes(systemName), inQuotes(corpusName),
                                 seed ? fmt::format(" with seed {}", *seed) : ""));
  }
  return **std::ranges::max_element(found, {}, &RunRecord::dev);
}

}  // namespace tagscope
