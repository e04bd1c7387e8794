// A model as files: docs/models.md describes the format.

#include "base/json.h"
#include "base/strings.h"
#include "nn/compute/compute_scope.h"
#include "nn/models/model.h"
#include "nn/models/network.h"
#include "nn/pretrained/safetensors.h"

namespace tagscope {
namespace {

constexpr int kModelFormat = 2;

constexpr const char* kConfigFile = kModelFileNames[0];
constexpr const char* kVocabularyFile = kModelFileNames[1];
constexpr const char* kWeightsFile = kModelFileNames[2];

constexpr const char* kExtrasFile = kModelFileNames[3];

/// Runs `read` on a file's bytes, and names the file in any error.
template <class Read>
auto readPart(const ModelFiles& files, const std::string& folder, const std::string& name, Read read) {
  return namingFile((std::filesystem::path(folder) / name).string(), [&] {
    if (!files.contains(name)) throw InputError("is missing");
    return read(files.at(name));
  });
}

void checkWhole(const ModelFiles& files, const std::string& folder) {
  const auto readChecksums = [](const std::string& text) { return parseJson(text).value("checksums", Fingerprints()); };
  for (const auto& [name, checksum] : readPart(files, folder, kConfigFile, readChecksums)) {
    readPart(files, folder, name, [&expected = checksum](const std::string& bytes) {
      if (Sha256().add(bytes).finish() != expected)
        throw InputError("is damaged: it does not match its checksum in config.json; save or copy the model again");
    });
  }
}

NetworkSpec readConfig(const std::string& text) {
  const nlohmann::json config = parseJson(text);
  if (!config.contains("tagscope_model")) throw InputError("does not describe a Tagscope model");
  if (config.at("tagscope_model").get<int>() > kModelFormat)
    throw InputError("was written by a newer version of Tagscope");
  const Task task = parseTask(config.at("task").get<std::string>());
  const System system = System::fromJson({}, config.at("settings"));
  if (!system.settings()) throw InputError("has no settings of a model");
  NetworkSpec spec{task,
                   *system.settings(),
                   config.at("seed"),
                   config.at("labels"),
                   config.at("lookup_size"),
                   {task, {}, {}},
                   config.value("fingerprints", Fingerprints()),
                   !system.trained()};
  if (spec.labels.empty()) throw InputError("lists no labels");
  return spec;
}

}  // namespace

ModelFiles Model::files() const {
  const NetworkSpec& spec = network_->spec();
  const Json config{{"tagscope_model", kModelFormat},
                    {"version", TAGSCOPE_VERSION},
                    {"task", describe(spec.task).name},
                    {"labels", spec.labels},
                    {"seed", spec.seed},
                    {"lookup_size", spec.lookupSize},
                    {"settings", system().toJson()},
                    {"fingerprints", spec.fingerprints}};
  const Json vocabulary{{"words", spec.lexicon.words().strings()}, {"characters", spec.lexicon.alphabet().strings()}};
  ModelFiles files{{kVocabularyFile, vocabulary.dump() + "\n"}};
  files[kWeightsFile] = toSafetensors(network_->weights());
  if (!network_->extras().empty()) files[kExtrasFile] = Json(network_->extras()).dump() + "\n";
  if (spec.seen) files[SeenText::kFile] = spec.seen->toJson();
  files[kConfigFile] = config.dump();
  return withChecksums(std::move(files));
}

ModelFiles withChecksums(ModelFiles files) {
  Json config = Json::parse(files.at(kConfigFile));
  for (const auto& [name, bytes] : files) {
    if (name != kConfigFile && !config["checksums"].contains(name))
      config["checksums"][name] = Sha256().add(bytes).finish();
  }
  files[kConfigFile] = config.dump(2) + "\n";
  return files;
}

Model Model::fromFiles(const ModelFiles& files, const std::string& folder, const Execution& execution,
                       const OptionValues& windows, const Progress& progress) {
  const ComputeScope scope(execution);
  const c10::Device device = deviceOf(execution);
  NetworkSpec spec = readPart(files, folder, kConfigFile, readConfig);
  checkWhole(files, folder);
  spec.settings = spec.settings.withWindows(windows);
  spec.lexicon = readPart(files, folder, kVocabularyFile, [&](const std::string& text) {
    const nlohmann::json vocabulary = parseJson(text);
    const auto strings = [&](const char* key) {
      return Vocabulary(vocabulary.at(key).get<std::vector<std::string>>());
    };
    return Lexicon(spec.task, strings("words"), strings("characters"));
  });
  if (files.contains(SeenText::kFile))
    spec.seen = std::make_shared<SeenText>(
        SeenText::parse(files.at(SeenText::kFile), std::filesystem::path(folder) / SeenText::kFile));
  Extras extras;
  if (files.contains(kExtrasFile))
    extras =
        readPart(files, folder, kExtrasFile, [](const std::string& text) { return parseJson(text).get<Extras>(); });
  Parameters parameters(
      readPart(files, folder, kWeightsFile, [](const std::string& bytes) { return fromSafetensors(bytes); }),
      (std::filesystem::path(folder) / kWeightsFile).string(), device, std::move(extras));
  Model model{std::make_shared<Network>(std::move(spec), std::move(parameters), nullptr, progress), execution};
  const std::filesystem::path vectors = std::filesystem::path(folder) / kVectorsCopy;
  if (std::error_code ignored; std::filesystem::exists(vectors, ignored)) model.ownVectors_ = vectors.string();
  return model;
}

}  // namespace tagscope
