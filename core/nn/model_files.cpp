// A model as files: docs/models.md describes the format.

#include <nlohmann/json.hpp>

#include "corpus/strings.h"
#include "nn/compute_scope.h"
#include "nn/network.h"
#include "nn/safetensors.h"
#include "nn/tagger.h"

namespace tagscope {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kModelFormat = 1;
constexpr int kDeepestJson = 64;
constexpr const char* kConfigFile = kModelFileNames[0];
constexpr const char* kVocabularyFile = kModelFileNames[1];
constexpr const char* kWeightsFile = kModelFileNames[2];

Json parseShallow(const std::string& text) {
  return Json::parse(text, [](int depth, Json::parse_event_t, Json&) {
    if (depth > kDeepestJson) throw InputError("the JSON is nested more than 64 levels deep");
    return true;
  });
}

/// Runs `read` on a file's bytes, and names the file in any error.
template <class Read>
auto readPart(const ModelFiles& files, const std::string& folder, const std::string& name, Read read) {
  const std::string place = (std::filesystem::path(folder) / name).string() + ": ";
  if (!files.contains(name)) throw InputError(place + "is missing");
  try {
    return read(files.at(name));
  } catch (const InputError& error) {
    throw InputError(place + error.what());
  } catch (const Json::exception& error) {
    const std::string_view cause = error.what();
    throw InputError(formatted("{}is damaged: {}", place, cause.substr(cause.find(']') + 2)));
  }
}

NetworkSpec readConfig(const std::string& text) {
  const Json config = parseShallow(text);
  if (!config.contains("tagscope_model")) throw InputError("does not describe a Tagscope model");
  if (config.at("tagscope_model").get<int>() > kModelFormat)
    throw InputError("was written by a newer version of Tagscope");
  const Task task = parseTask(config.at("task").get<std::string>());
  NetworkSpec spec{task,
                   Settings::fromJson(config.at("settings").dump()),
                   config.at("seed"),
                   config.at("labels"),
                   config.at("lookup_size"),
                   {task, {}, {}}};
  if (spec.labels.empty()) throw InputError("lists no labels");
  return spec;
}

}  // namespace

ModelFiles Tagger::files() const {
  const NetworkSpec& spec = network_->spec();
  const Json config{{"tagscope_model", kModelFormat},
                    {"version", TAGSCOPE_VERSION},
                    {"task", describe(spec.task).name},
                    {"labels", spec.labels},
                    {"seed", spec.seed},
                    {"lookup_size", spec.lookupSize},
                    {"settings", Json::parse(spec.settings.toJson())}};
  const Json vocabulary{{"words", spec.lexicon.words().strings()}, {"characters", spec.lexicon.alphabet().strings()}};
  ModelFiles files{{kConfigFile, config.dump(2) + "\n"}, {kVocabularyFile, vocabulary.dump() + "\n"}};
  files[kWeightsFile] = toSafetensors(network_->weights());
  return files;
}

Tagger Tagger::fromFiles(const ModelFiles& files, const std::string& folder, const Execution& execution, int k) {
  const c10::Device device = deviceOf(execution);
  NetworkSpec spec = readPart(files, folder, kConfigFile, readConfig);
  if (k != 0) {
    OptionValues values = spec.settings.values();
    values["k"] = std::to_string(k);
    if (k > 1 && spec.settings.context == "sentence") values["context"] = "seq";
    spec.settings = Settings::from(values);
  }
  spec.lexicon = readPart(files, folder, kVocabularyFile, [&](const std::string& text) {
    const Json vocabulary = parseShallow(text);
    const auto strings = [&](const char* key) {
      return Vocabulary(vocabulary.at(key).get<std::vector<std::string>>());
    };
    return Lexicon(spec.task, strings("words"), strings("characters"));
  });
  return readPart(files, folder, kWeightsFile, [&](const std::string& bytes) {
    return Tagger(std::make_shared<Network>(std::move(spec), Parameters(fromSafetensors(bytes), device)), execution);
  });
}

}  // namespace tagscope
