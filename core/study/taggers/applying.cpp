#include "study/taggers/applying.h"

#include <algorithm>
#include <set>

#include "base/json.h"
#include "base/sha256.h"
#include "base/stopwatch.h"
#include "base/strings.h"
#include "corpus/train_share.h"
#include "study/runs/recording.h"

namespace tagscope {
namespace {

constexpr const char* kWeightsFile = kModelFileNames[2];

std::string identityOf(const ModelFiles& files) { return Sha256().add(files.at(kWeightsFile)).finish(); }

WorkingModel modelToApply(Study& study, const Contents& contents, const RunRecord& run, const ModelUse& use,
                          const Progress& progress) {
  if (use.corpus == run.corpus && usesFinalModel(contents, run, use.allData))
    throw InputError(
        fmt::format("a final model has learnt from all of {}, so it is never scored there", inQuotes(use.corpus)));
  // Before the minutes that it takes to train.
  if (!use.allowOverlap && lacksFinalModel(contents, run, use.allData) && contents.trainShareOf(run) >= 1)
    SeenText::of(withAllInTrain(*study.corpus(contents.corpus(run.corpus))))
        .checkApartFrom(*study.corpus(contents.corpus(use.corpus)));
  return workingModel(study, run, {use.allData, use.execution}, progress);
}

std::string noteOnApplied(const WorkingModel& model) {
  return model.isFinal ? "the final model" : model.note.empty() ? "the model" : "the first fold's model";
}

/// The seeds of a token classifier are checkpoints with names of their own. The `first` names the system.
System sharedSystem(const Model& model, std::optional<System>& first) {
  if (!first) first = model.system();
  return model.system().trained() || first->trained() ? model.system() : *first;
}

/// Tags for one command, and stores all its runs in one transaction.
class TaggedRuns {
 public:
  explicit TaggedRuns(Study& study) : study_(study), contents_(study.contents()) {}

  const Contents& contents() const { return contents_; }

  void addTagger(const Tagger& tagger, System system, RunRecord run, const ModelUse& use, const Progress& progress) {
    system.name = use.system;
    system.labelMap = use.labelMap;
    run.corpus = use.corpus;
    checkRun(contents_, system, run);
    TaggedSplits tagged = tagDevAndTest(tagger, *study_.corpus(contents_.corpus(use.corpus)),
                                        system.window()->rule(run.seed), use, progress);
    warn(use, tagged.warning);
    pending_.push_back({std::move(system), std::move(run), {std::move(tagged.test), std::move(tagged.dev)}});
  }

  void addModel(const Model& model, System system, RunRecord run, const ModelUse& use, const Progress& progress) {
    const CorpusRecord& corpus = contents_.corpus(use.corpus);
    if (corpus.task != model.task()) {
      throw InputError(fmt::format("the model is for {}, but the corpus {} is for {}", describe(model.task()).name,
                                   inQuotes(use.corpus), describe(corpus.task).name));
    }
    ModelFiles files = model.files();
    run.seed = model.seed();
    run.identity = identityOf(files);
    run.fingerprints.insert(model.fingerprints().begin(), model.fingerprints().end());
    for (const RunRecord& other : contents_.runs) {  // An old model has none of its own.
      if (other.identity == run.identity && model.fingerprints().empty())
        run.fingerprints.insert(other.fingerprints.begin(), other.fingerprints.end());
    }
    for (const Pending& other : pending_) {
      if (other.system.name == use.system && other.run.identity == run.identity &&
          other.run.fingerprints == run.fingerprints)
        throw InputError("two of the models are the same, and would count as two seeds");
    }
    if (!model.note().empty()) warn(use, model.note());
    if (const std::optional<SeenText> seen =
            model.seenText() ? *model.seenText() : findSeenText(study_, contents_, run)) {
      const std::shared_ptr<const Corpus> tagged = study_.corpus(corpus);
      if (!use.allowOverlap) seen->checkApartFrom(*tagged);
      warn(use, seen->warningFor(*tagged));
      files.try_emplace(SeenText::kFile, seen->toJson());
    }
    // A sweep holds the weights only once.
    weights_[run.identity] = std::move(files.extract(kWeightsFile).mapped());
    addTagger(model, std::move(system), std::move(run), use, progress);
    pending_.back().results.model = std::move(files);
  }

  std::vector<std::int64_t> store() {
    std::vector<std::int64_t> ids;
    study_.write([&](Store& store) {
      for (const Pending& pending : pending_) {
        Store::Results results = pending.results;
        if (!results.model.empty()) results.model[kWeightsFile] = weights_.at(pending.run.identity);
        ids.push_back(recordRun(store, pending.system, pending.run, &results));
      }
    });
    return ids;
  }

 private:
  struct Pending {
    System system;
    RunRecord run;
    Store::Results results;
  };

  /// Once, though seeds and sweeps repeat it.
  void warn(const ModelUse& use, const std::string& warning) {
    if (use.warn && !warning.empty() && warned_.insert(warning).second) use.warn(warning);
  }

  Study& study_;
  Contents contents_;
  std::vector<Pending> pending_;
  std::map<std::string, std::string> weights_;  ///< By identity.
  std::set<std::string> warned_;
};

}  // namespace

std::vector<ModelUse> sweepOf(const ModelUse& use) {
  if (!use.windows.contains("k") || use.windows.at("k").find(',') == std::string::npos) return {use};
  std::vector<ModelUse> uses;
  for (const std::string_view text : splitAt(use.windows.at("k"), ',')) {
    ModelUse one = use;
    const int k = Settings::from({{"k", std::string(trimBlanks(text))}}).window.k();
    one.windows["k"] = windowSizeText(k);
    one.system += " " + windowSizeName(k);
    // At these sizes every kind of window is a block.
    if (one.windows.contains("window") && (one.windows["k"] == "1" || one.windows["k"] == "all"))
      one.windows["window"] = "blocks";
    if (std::ranges::count(uses, one.system, &ModelUse::system) == 0) uses.push_back(std::move(one));
  }
  return uses;
}

TaggedSplits tagDevAndTest(const Tagger& tagger, const Corpus& corpus, const WindowRule& windows, const ModelUse& use,
                           const Progress& progress) {
  const auto tag = [&](const Text& text, const Progress& part) {
    const Stopwatch watch;
    Prediction prediction = tagger.tagWindows(text, windowsOf(text, windows), part);
    if (!prediction.effort.seconds) prediction.effort.seconds = watch.seconds();
    LabelMap(use.labelMap).apply(prediction, corpus.task);
    prediction.keepLayer(corpus.layer);
    return prediction;
  };
  const double testShare = static_cast<double>(corpus.test.text.tokenCount()) /
                           (corpus.test.text.tokenCount() + corpus.dev.text.tokenCount());
  TaggedSplits tagged{tag(corpus.test.text, progress.between(0, testShare))};
  if (!corpus.dev.empty()) tagged.dev = tag(corpus.dev.text, progress.between(testShare, 1));
  tagged.warning = tagged.dev ? foreignLabelsWarning(corpus.dev.gold, tagged.dev->tagging)
                              : foreignLabelsWarning(corpus.test.gold, tagged.test.tagging);
  if (!tagged.warning.empty()) tagged.warning.insert(0, use.system + " ");
  return tagged;
}

std::vector<RunRecord> loadModels(Study& study, const std::vector<std::filesystem::path>& folders,
                                  const std::vector<ModelUse>& uses, const Progress& progress) {
  TaggedRuns runs(study);
  std::size_t step = 0;
  for (const ModelUse& use : uses) {
    const std::shared_ptr<const Corpus> corpus = study.corpus(runs.contents().corpus(use.corpus));
    checkName("system", use.system);
    std::optional<System> first;
    for (int seed = 1; const std::filesystem::path& folder : folders) {
      const Progress part = progress.part(step++, uses.size() * folders.size());
      const ModelFiles files = savedModelIn(folder);
      const bool isOurs = !files.empty();
      const std::string name = isOurs ? (folder / "").parent_path().filename().string() : folder.string();
      const Model model = isOurs ? Model::fromFiles(files, folder.string(), use.execution, use.windows, part)
                                 : Model::fromTokenClassifier(name, *corpus, LabelMap(use.labelMap), use.windows,
                                                              use.execution, part, seed++);
      runs.addModel(model, sharedSystem(model, first), {.note = "loaded from " + name, .origin = Origin::Loaded}, use,
                    part);
    }
  }
  return study.runs(runs.store());
}

std::vector<RunRecord> applyModels(Study& study, const RunChoice& source, const std::vector<ModelUse>& uses,
                                   const Progress& progress) {
  TaggedRuns runs(study);
  const Contents& contents = runs.contents();
  std::vector<const RunRecord*> sources{&source.in(contents)};
  if (!source.seed) sources = contents.finishedRuns(source.corpus, source.system);

  std::vector<std::int64_t> ids;
  std::size_t step = 0;
  for (const ModelUse& use : uses) {
    std::optional<System> first;
    for (const RunRecord* run : sources) {
      const Progress part = progress.part(step++, uses.size() * sources.size());
      const double training = lacksFinalModel(contents, *run, use.allData) ? 0.9 : 0;
      const WorkingModel working = modelToApply(study, contents, *run, use, part.between(0, training));
      const Model model = Model::fromFiles(working.files, study.path().string(), use.execution, use.windows,
                                           part.between(training, training));
      const RunRecord* earlier = contents.findRun(use.corpus, use.system, run->seed);
      const System wanted{use.system, sharedSystem(model, first).kind, use.labelMap};
      if (earlier && earlier->source == run->id && earlier->identity == identityOf(working.files) &&
          contents.system(use.system).values() == wanted.values()) {
        ids.push_back(earlier->id);
      } else {
        runs.addModel(model, wanted,
                      {.note = noteOnApplied(working),
                       .origin = Origin::Applied,
                       .fingerprints = run->fingerprints,
                       .source = run->id},
                      use, part.between(training, 1));
      }
    }
  }
  std::ranges::copy(runs.store(), std::back_inserter(ids));
  return study.runs(ids);
}

}  // namespace tagscope
