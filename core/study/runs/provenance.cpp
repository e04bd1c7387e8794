#include "study/runs/provenance.h"

#include <algorithm>

#include "analysis/scores.h"
#include "base/strings.h"
#include "context/command_files.h"
#include "net/hub.h"

namespace tagscope {

namespace {

class OutdatedRuns {
 public:
  explicit OutdatedRuns(const Contents& contents) : contents_(contents) {}

  std::vector<std::string> changedFor(const RunRecord& run) {
    const RunRecord& original = contents_.originalOf(run);
    if (original.origin != Origin::Trained) {
      const RunRecord* source = contents_.findRun(original.source);
      return source ? changedFor(*source) : std::vector<std::string>();
    }
    Fingerprints today = contents_.corpus(run.corpus).inputs;
    const auto [files, isNew] = filesBySystem_.try_emplace(run.system);
    if (const Settings* settings = contents_.system(run.system).settings(); isNew && settings)
      files->second = filesAtHand(*settings);
    today.insert(files->second.begin(), files->second.end());
    return differingInputs(run.fingerprints, today);
  }

 private:
  const Contents& contents_;
  std::map<std::string, Fingerprints> filesBySystem_;
};

}  // namespace

Fingerprints filesAtHand(const Settings& settings) {
  const ModelConfig& model = settings.model;
  Fingerprints found;
  const auto add = [&](const char* input, const std::string& name, const auto& checksum) {
    try {
      if (!name.empty()) found[input] = checksum(name);
    } catch (const InputError&) {
      found.erase(input);  // It is not there.
    }
  };
  add("vectors", model.vectors(), sha256OfFile);
  add("language-model", model.languageModel(),
      [](const std::filesystem::path& folder) { return sha256OfFile(folder / "language-model.safetensors"); });
  add("encoder-files", model.encoder(), [](const std::string& name) { return ModelSource(name).checksum(); });
  std::erase_if(found, [](const auto& entry) { return entry.second.empty(); });
  return found;
}

std::vector<std::string> differingInputs(const Fingerprints& one, const Fingerprints& other) {
  const auto differs = [&](const char* input) {
    return one.contains(input) && other.contains(input) && one.at(input) != other.at(input);
  };
  std::vector<std::string> inputs;
  if (differs("train")) inputs.emplace_back(differs("train-text") ? "training documents" : "training gold");
  if (differs("dev")) inputs.emplace_back("dev gold");
  if (differs("vectors")) inputs.emplace_back("vectors");
  if (differs("encoder") || differs("encoder-files")) inputs.emplace_back("encoder");
  if (differs("language-model")) inputs.emplace_back("language model");
  for (const std::string& file : changedFiles(one, other)) inputs.push_back("file " + file);
  return inputs;
}

void markOutdatedRuns(Contents& contents) {
  OutdatedRuns outdated(contents);
  for (RunRecord& run : contents.runs) {
    if (run.standing()) run.outdated = listed(outdated.changedFor(run));
  }
}

std::vector<std::string> latestSystems(const Contents& contents) {
  std::vector<std::string> names = namesIn(contents.systems);
  std::erase_if(names, [&](const std::string& name) { return contents.system(name).generation() > 0; });
  return names;
}

std::string outdatedNote(const Contents& contents, const std::string& corpus, const std::vector<std::string>& names) {
  constexpr int kMostNamed = 6;
  std::vector<const RunRecord*> runs;
  for (const std::string& name : names)
    std::ranges::copy(contents.finishedRuns(corpus, name), std::back_inserter(runs));
  Vocabulary systems, changes;
  bool canTrain = false;
  for (const RunRecord* run : runs) {
    if (run->current()) continue;
    systems.add(run->system);
    changes.add(run->outdated);
    canTrain = canTrain || (contents.wasTrainedThere(*run) && contents.system(run->system).generation() == 0);
  }
  if (systems.size() == 0) return {};
  const bool isOne = systems.size() == 1;
  return fmt::format("On {}, {} not current: {} trained before a change of the {}.{}", corpus,
                     (systems.size() > kMostNamed ? counted(systems.size(), "system") : listed(systems.strings())) +
                         (isOne ? " is" : " are"),
                     isOne ? "it was" : "they were", listed(changes.strings(), "or"),
                     !canTrain ? ""
                     : isOne   ? " Train it again."
                               : " Train them again.");
}

std::string noteOn(const RunRecord& run) {
  return run.current() ? run.note
                       : fmt::format("not current: trained before a change of the {}{}{}", run.outdated,
                                     run.note.empty() ? "" : "; ", run.note);
}

std::string goldNote(const CorpusRecord& corpus) {
  const int edits = corpus.inheritedEdits + (corpus.revision > 0 ? corpus.edits : 0);
  if (edits == 0)
    return corpus.edits == 0 ? ""
                             : fmt::format("Figures on {} are against the original gold, without its {}.", corpus.name,
                                           counted(corpus.edits, "edit"));
  const std::string proposed = corpus.suggestions == 0 ? ""
                               : edits == 1            ? " It accepts a system's suggestion."
                                                       : fmt::format(" Of those, {} a system's suggestion.",
                                                                     counted(corpus.suggestions, "accepts", "accept"));
  return fmt::format("Figures on {} are against the corrected gold, with its {}.{}", corpus.name,
                     counted(edits, "edit"), proposed);
}

std::vector<std::string> goldNotes(const CorpusRecord& corpus) {
  std::vector<std::string> notes;
  if (const SplitSize& test = corpus.size(SplitName::Test); test.flatSpans < test.spans)
    notes.push_back(fmt::format("On {}, {}", corpus.name, flatRecallNote(test.flatSpans, test.spans)));
  if (std::string note = goldNote(corpus); !note.empty()) notes.push_back(std::move(note));
  return notes;
}

std::vector<std::string> goldNotes(const Contents& contents, const std::string& corpus,
                                   const std::vector<std::string>& names) {
  const auto mayBeFlat = [&](const RunRecord* run) {
    const Settings* settings = contents.system(contents.originalOf(*run).system).settings();
    return !settings || !settings->model.findsNested();
  };
  if (std::ranges::any_of(names, [&](const std::string& name) {
        return std::ranges::any_of(contents.finishedRuns(corpus, name), mayBeFlat);
      }))
    return goldNotes(contents.corpus(corpus));
  const std::string note = goldNote(contents.corpus(corpus));
  return note.empty() ? std::vector<std::string>() : std::vector{note};
}

std::vector<std::string> provenanceNotes(const Contents& contents, const ShownRuns& shown) {
  std::vector<std::string> notes;
  for (const std::string& corpus : shown.corpora.empty() ? namesIn(contents.corpora) : shown.corpora) {
    if (!contents.findCorpus(corpus)) continue;
    notes.push_back(goldNote(contents.corpus(corpus)));
    notes.push_back(outdatedNote(contents, corpus, shown.systems.empty() ? namesIn(contents.systems) : shown.systems));
  }
  std::erase(notes, "");
  return notes;
}

}  // namespace tagscope
