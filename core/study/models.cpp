#include "study/models.h"

#include "corpus/strings.h"
#include "corpus/writers.h"
#include "nn/tagger.h"
#include "store/store.h"
#include "study/systems.h"

namespace tagscope {
namespace {

ModelFiles modelOf(const Study& study, const RunRecord& run) {
  if (!run.hasModel) throw InputError(formatted("{} holds outside predictions, and no model", inQuotes(run.system)));
  ModelFiles files;
  study.read([&](const Store& store) { files = store.loadModel(run.id); });
  return files;
}

RunRecord addRunOf(Study& study, const Tagger& tagger, const ModelUse& use, const std::string& origin,
                   const Progress& progress) {
  const auto check = [&](const Contents& contents) {
    const Task task = contents.corpus(use.corpus).task;
    if (task != tagger.task()) {
      throw InputError(formatted("the model is for {}, but the corpus {} is for {}", describe(tagger.task()).name,
                                 inQuotes(use.corpus), describe(task).name));
    }
    checkSystem(contents, use.system, tagger.settings());
    const RunRecord* other = contents.findRun(use.corpus, use.system, tagger.seed());
    if (other && (other->finished() || other->state == RunState::Running)) {
      throw InputError(formatted("{} already has a run with seed {} on {}; choose another name", inQuotes(use.system),
                                 tagger.seed(), inQuotes(use.corpus)));
    }
  };
  const Contents before = study.contents();
  check(before);

  const std::shared_ptr<const Corpus> corpus = study.corpus(before.corpus(use.corpus));
  const Prediction test = tagger.tag(corpus->test.text, progress), dev = tagger.tag(corpus->dev.text, progress);
  RunRecord run{.corpus = use.corpus,
                .system = use.system,
                .seed = tagger.seed(),
                .note = origin,
                .test = score(corpus->test.gold, test.tagging).overall.f1(),
                .hasModel = true,
                .hasGates = !test.gates.tokens.empty()};
  if (!corpus->dev.empty()) run.dev = score(corpus->dev.gold, dev.tagging).overall.f1();
  const ModelFiles files = tagger.files();
  study.write([&](Store& store) {
    check(store.contents());
    claimSystem(store, use.system, tagger.settings());
    run.id = store.addRun(run);
    if (run.dev) store.addPrediction(run.id, SplitName::Dev, dev);
    store.addPrediction(run.id, SplitName::Test, test);
    store.addModel(run.id, files);
  });
  return run;
}

}  // namespace

void saveModel(const Study& study, const RunRecord& run, const std::filesystem::path& folder) {
  const ModelFiles files = modelOf(study, run);
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw InputError(folder.string() + ": cannot be made: " + error.message());
  for (const auto& [name, bytes] : files) {
    if (std::filesystem::exists(folder / name))
      throw InputError((folder / name).string() + ": exists already; choose a new folder");
  }
  for (const auto& [name, bytes] : files) writeFile(folder / name, bytes);
}

RunRecord loadModel(Study& study, const std::filesystem::path& folder, const ModelUse& use, const Progress& progress) {
  if (!std::filesystem::is_directory(folder)) throw InputError(folder.string() + ": there is no such folder");
  ModelFiles files;
  for (const char* name : kModelFileNames) {
    if (std::filesystem::exists(folder / name)) files[name] = readFile(folder / name);
  }
  const std::string name = (folder.has_filename() ? folder : folder.parent_path()).filename().string();
  return addRunOf(study, Tagger::fromFiles(files, folder.string(), use.execution, use.k), use, "loaded from " + name,
                  progress);
}

RunRecord applyModel(Study& study, const RunRecord& source, const ModelUse& use, const Progress& progress) {
  const Tagger tagger = Tagger::fromFiles(modelOf(study, source), study.path().string(), use.execution, use.k);
  return addRunOf(study, tagger, use, formatted("the model of {} on {}", source.system, source.corpus), progress);
}

Prediction tagText(const Study& study, const RunRecord& run, const Text& text, const Execution& execution,
                   const Progress& progress) {
  return Tagger::fromFiles(modelOf(study, run), study.path().string(), execution).tag(text, progress);
}

}  // namespace tagscope
