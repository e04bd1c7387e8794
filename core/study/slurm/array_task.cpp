#include "study/slurm/array_task.h"

#include <unistd.h>

#include "base/file_lock.h"
#include "base/json.h"
#include "base/strings.h"
#include "study/runs/recording.h"

namespace tagscope {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SlurmOptions, partition, account, time, memory, cpus, gpus, more)

namespace slurm {

ArrayTask ArrayTask::load(const std::filesystem::path& folder) {
  const std::string file = folder / "task.json", text = readFile(file);
  return namingFile(file, [&] {
    const nlohmann::json json = parseJson(text);
    const SlurmOptions options = json.at("slurm");
    const Execution execution{options.gpus > 0 ? "cuda" : "cpu", false, options.cpus};
    return ArrayTask{folder,
                     {json.at("corpus"), json.at("system"),
                      std::get<Settings>(System::fromJson({}, json.at("settings")).kind), json.at("seed"), execution},
                     json.at("corpus_fingerprint"),
                     options,
                     json.at("id"),
                     {json.at("cluster"), json.at("user")},
                     json.value("held", false)};
  });
}

void ArrayTask::save() const {
  const nlohmann::json json{{"corpus", run.corpus},
                            {"system", run.system},
                            {"seed", run.seed},
                            {"settings", System{.kind = run.settings}.toJson()},
                            {"corpus_fingerprint", corpusFingerprint},
                            {"slurm", options},
                            {"id", id},
                            {"cluster", queue.cluster},
                            {"user", queue.user},
                            {"held", isHeld}};
  makeFolder(folder);
  writeFile(folder / "task.json", json.dump(2) + "\n");
}

void ArrayTask::carryOut(const std::function<void(const std::shared_ptr<Study>&, const RunPlan&)>& train) const {
  const FileLock lock(folder / "lock");  // Slurm may start a task twice.
  if (std::filesystem::exists(resultFile())) return;
  const std::filesystem::path work = folder / "work.tagscope";
  if (!std::filesystem::exists(work)) writeFile(work, MappedFile(inputFile()).bytes());
  const std::shared_ptr<Study> study = Study::open(work);
  if (!study->contents().hasResults(run.system)) train(study, run);
  study->contents().chosenRun(run.corpus, run.system, run.seed);
  std::filesystem::rename(work, resultFile());
}

bool ArrayTask::mergeInto(Study& study, const std::string& fingerprintNow) const {
  const std::shared_ptr<Study> source = Study::open(resultFile());
  RunRecord record = source->contents().chosenRun(run.corpus, run.system, run.seed);
  Store::Results results{source->prediction(record, SplitName::Test)};
  if (record.hasDev) results.dev = source->prediction(record, SplitName::Dev);
  source->read([&](const Store& store) { results.model = store.loadModel(record.id); });

  if (fingerprintNow != corpusFingerprint)
    throw InputError(fmt::format("the corpus {} is no longer the one that was submitted", inQuotes(run.corpus)));
  bool added = false;
  study.write([&](Store& store) {
    const Contents contents = Contents::of(store.records());
    checkSystem(contents, {run.system, run.settings});
    const RunRecord* other = currentRun(contents, run);
    if (other && other->finished()) return;
    if (other)
      throw InputError(InputError::Kind::RunTaken, "it is training here too; collect again when that has ended");
    recordRun(store, {run.system, run.settings}, record, &results);
    added = true;
  });
  return added;
}

}  // namespace slurm
}  // namespace tagscope
