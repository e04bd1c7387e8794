#include "study/taggers/tagging.h"

#include "base/files.h"
#include "base/json.h"
#include "base/strings.h"
#include "context/mapped_tagger.h"
#include "corpus/folds.h"
#include "corpus/io/fingerprints.h"
#include "store/store.h"

namespace tagscope {
namespace {

constexpr const char* kHabitsFile = "tokenization.json";

/// For a model that leaves the study, which could otherwise tell what it has seen.
ModelFiles withSeenText(ModelFiles files, const Study& study, const RunRecord& run) {
  if (files.contains(SeenText::kFile)) return files;
  if (const std::optional<SeenText> seen = findSeenText(study, study.contents(), run))
    files[SeenText::kFile] = seen->toJson();
  return files;
}

RunTagger taggerWith(const ModelFiles& files, const Study& study, const RunRecord& run, const TaggerUse& use,
                     const Progress& progress) {
  const Contents contents = study.contents();
  const System& system = contents.system(run.system);
  const Task task = contents.corpus(run.corpus).task;
  std::shared_ptr<const Tagger> tagger;
  std::string warning;
  if (use.command.line.empty()) {
    const auto model =
        std::make_shared<Model>(Model::fromFiles(files, study.path().string(), use.execution, {}, progress));
    if (use.texts == TaggerUse::Texts::OwnCorpus && run.origin == Origin::Trained) {
      model->ignoreVectorFile();
    } else if (use.texts != TaggerUse::Texts::One) {
      model->indexVectors(progress);
    }
    tagger = model;
    warning = model->note();
  } else if (run.hasModel) {
    throw InputError(inQuotes(run.system) + " has a model of its own", {{"leave out", "command"}});
  } else {
    tagger = std::make_shared<CommandTagger>(use.command, task);
  }
  return {std::make_shared<MappedTagger>(std::move(tagger), LabelMap(system.labelMap), task),
          system.window() ? system.window()->rule(run.seed) : WindowRule(), warning};
}

}  // namespace

ModelFiles modelFilesIn(const std::string& folder, const Study& study, const RunRecord& run) {
  if (!run.hasModel) {
    const std::string command = study.contents().system(run.system).command();
    if (command.empty())
      throw InputError(fmt::format("{} holds predictions only, and no model", inQuotes(run.system)),
                       {{"load the tagger that made them, as a checkpoint or with", "command"}});
    throw InputError(
        fmt::format("{} came from a command, which is never run unasked: {}", inQuotes(run.system), command),
        {{"if you trust it, give it again with", "command"}});
  }
  ModelFiles files;
  study.read([&](const Store& store) { files = store.loadModel(run.id); });
  // A model that came from elsewhere has tested all folds.
  const std::string prefix = files.contains(folder + kModelFileNames[0]) ? folder : "";
  ModelFiles own;
  for (const char* name : kModelFileNames) {
    if (files.contains(prefix + name)) own[name] = std::move(files[prefix + name]);
  }
  return own;
}

std::optional<SeenText> findSeenText(const Study& study, const Contents& contents, const RunRecord& run) {
  for (const CorpusRecord& record : contents.corpora) {
    const auto isItsTraining = [&](const RunRecord& other) {
      return other.corpus == record.name && other.identity == run.identity && other.origin == Origin::Trained;
    };
    const bool isKnown = std::ranges::any_of(contents.runs, isItsTraining);
    if (!record.canTrain() || (!isKnown && !run.fingerprints.contains("train"))) continue;
    for (const std::int64_t revision : {std::int64_t{0}, record.revision}) {
      Corpus corpus = *study.corpus(record);
      study.read([&](const Store& store) {
        for (const SplitName split : kSplitNames) corpus.split(split).gold = store.loadGold(record.id, split, revision);
      });
      corpus.train = withoutAdditions(corpus.train);
      if (corpus.hasFolds()) corpus = corpusOfFold(corpus, 1);
      if (isKnown || fingerprintOf(corpus.train, corpus.task) == run.fingerprints.at("train"))
        return SeenText::of(corpus);
    }
  }
  return std::nullopt;
}

TokenHabits habitsOf(const Study& study, const Contents& contents, const RunRecord& run) {
  const auto source = std::ranges::find(contents.runs, run.source, &RunRecord::id);
  return study.tokenHabits(contents.corpus(source == contents.runs.end() ? run.corpus : source->corpus));
}

ModelFiles savedModelIn(const std::filesystem::path& folder) {
  const auto has = [&](const char* name) {
    std::error_code ignored;
    return std::filesystem::exists(folder / name, ignored);
  };
  const bool isOurs =
      has(kModelFileNames[1]) ||
      (has(kModelFileNames[0]) &&
       nlohmann::json::parse(readFile(folder / kModelFileNames[0]), nullptr, false).contains("tagscope_model"));
  ModelFiles files;
  for (const char* name : kModelFileNames) {
    if (isOurs && has(name)) files[name] = readFile(folder / name);
  }
  return files;
}

std::string saveModel(Study& study, const RunRecord& run, const std::filesystem::path& folder, const ModelWish& wish,
                      const Progress& progress) {
  WorkingModel model = workingModel(study, run, wish, progress);
  ModelFiles files = withChecksums(withSeenText(std::move(model.files), study, run));
  files[kHabitsFile] = habitsOf(study, study.contents(), run).toJson().dump() + '\n';
  writeFolder(folder, files);
  // New words need their vectors wherever the folder is taken.
  const Contents contents = study.contents();
  const Settings* settings = contents.system(run.system).settings();
  if (std::error_code ignored; settings && std::filesystem::is_regular_file(settings->model.vectors(), ignored))
    std::filesystem::copy_file(settings->model.vectors(), folder / kVectorsCopy,
                               std::filesystem::copy_options::overwrite_existing);
  return model.note;
}

TextTagger TextTagger::of(Study& study, const RunRecord& run, const ModelWish& wish, const GivenCommand& command,
                          const Progress& progress) {
  const Contents contents = study.contents();
  const TaggerUse use{.execution = wish.execution, .command = command, .texts = TaggerUse::Texts::Many};
  const WorkingModel model = command.line.empty() ? workingModel(study, run, wish, progress) : WorkingModel();
  return {.run = taggerWith(model.files, study, run, use, progress),
          .task = contents.corpus(run.corpus).task,
          .habits = habitsOf(study, contents, run),
          .note = model.note,
          .name = run.system};
}

TextTagger TextTagger::load(const std::filesystem::path& folder, std::optional<Task> task, const Execution& execution,
                            const Progress& progress) {
  const ModelFiles files = savedModelIn(folder);
  const auto model = std::make_shared<Model>(
      files.empty() ? Model::fromTokenClassifier(
                          folder.string(), {.task = task ? *task : Model::taskOfClassifier(folder.string(), progress)},
                          LabelMap(), {}, execution, progress)
                    : Model::fromFiles(files, folder.string(), execution, {}, progress));
  model->indexVectors(progress);
  TextTagger tagger{.run = {model, model->system().window()->rule(model->seed()), model->note()},
                    .task = model->task(),
                    .name = (folder / "").parent_path().filename().string()};
  const std::filesystem::path habits = folder / kHabitsFile;
  if (std::error_code ignored; std::filesystem::exists(habits, ignored))
    tagger.habits = namingFile(habits, [&] { return TokenHabits::fromJson(parseJson(readFile(habits))); });
  return tagger;
}

std::string saveForTransformers(Study& study, const RunRecord& run, const std::filesystem::path& folder,
                                const ModelWish& wish, const Progress& progress) {
  const WorkingModel model = workingModel(study, run, wish, progress);
  writeFolder(folder,
              Model::fromFiles(withSeenText(model.files, study, run), study.path().string()).filesForTransformers());
  return model.note;
}

RunTagger taggerOf(const Study& study, const RunRecord& run, const TaggerUse& use, const Progress& progress) {
  return taggerWith(use.command.line.empty() ? modelFilesOf(study, run, use.fold) : ModelFiles(), study, run, use,
                    progress);
}

}  // namespace tagscope
