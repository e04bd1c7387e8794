#include "nn/pretrained/pretrained_files.h"

#include <ATen/ops/empty.h>

#include <mutex>
#include <set>

#include "base/json.h"
#include "base/strings.h"
#include "nn/compute/compute_scope.h"
#include "nn/pretrained/families/family.h"
#include "nn/pretrained/safetensors.h"
#include "nn/pretrained/tokenizers/descriptions.h"

namespace tagscope {
namespace {

constexpr const char* kPretrainedWeights = "model.safetensors";
constexpr const char* kShardIndex = "model.safetensors.index.json";

std::string textOf(const std::optional<std::filesystem::path>& file) { return file ? readFile(*file) : ""; }

/// One file, or its shards. Empty if the source has neither.
std::vector<std::filesystem::path> safetensorsOf(ModelSource& source, const Progress& progress) {
  if (source.cached(kPretrainedWeights) || !source.cached(kShardIndex)) {
    if (const auto whole = source.findIfServed(kPretrainedWeights, progress)) return {*whole};
  }
  const std::optional<std::filesystem::path> index = source.findIfServed(kShardIndex, progress);
  if (!index) return {};
  const std::set<std::string> shards = namingFile(source.placeOf(kShardIndex), [&] {
    std::set<std::string> names;
    const nlohmann::json files = parseJson(readFile(*index)).at("weight_map");
    for (const nlohmann::json& file : files) names.insert(file.get<std::string>());
    return names;
  });
  std::vector<std::filesystem::path> files;
  for (const std::string& shard : shards) {
    const std::optional<std::filesystem::path> file = source.find(shard, progress);
    if (!file) throw InputError({source.placeOf(shard)}, "is missing");
    files.push_back(*file);
  }
  return files;
}

}  // namespace

std::string configText(ModelSource& source, const Progress& progress) {
  const std::optional<std::filesystem::path> file = source.find("config.json", progress);
  if (!file) throw InputError({source.placeOf("config.json")}, "is missing");
  return readFile(*file);
}

BertConfig readBertConfig(ModelSource& source, const Progress& progress) {
  return BertConfig::parse(configText(source, progress), source.placeOf("config.json"));
}

PretrainedFiles::PretrainedFiles(ModelSource source, const Progress& progress, bool fromList)
    : source_(std::move(source)) {
  texts_.config = configText(source_, progress);
  // Whatever cannot be run is refused before the long download.
  BertConfig::parse(texts_.config, source_.placeOf("config.json"));
  if (fromList) {
    readList(progress);
  } else {
    readTokenizer(source_.cached(kPretrainedWeights) || source_.cached(kShardIndex), progress);
  }
  findWeights(progress);
}

void PretrainedFiles::readTokenizer(bool isCached, const Progress& progress) {
  // Each client leaves other files in the cache, and any complete set must do without the network.
  const auto ifAtHand = [&](const char* file) {
    return textOf(isCached ? source_.cached(file) : source_.findIfServed(file, progress));
  };
  std::string config = ifAtHand("tokenizer_config.json"), description = ifAtHand("tokenizer.json");
  if (description.empty() && config.empty()) config = textOf(source_.find("tokenizer_config.json", progress));
  const std::string place = source_.placeOf("tokenizer_config.json");
  const nlohmann::json options = namingFile(place, [&] { return parseJson(config.empty() ? "{}" : config); });
  if (const nlohmann::json adds = fieldOr(options, "add_prefix_space", nlohmann::json()); adds.is_boolean())
    addsSpace_ = adds.get<bool>();
  // A list of pieces does not say whether words are lower-cased.
  if (description.empty() && !options.contains("do_lower_case"))
    description = textOf(source_.find("tokenizer.json", progress));

  if (namingFile(place, [&] { return fieldOr<std::string>(options, "tokenizer_class", "").empty(); }))
    checkTokenizerClass(texts_.config, source_.placeOf("config.json"));
  checkTokenizerClass(config, place);
  if (description.empty() && !source_.findIfServed("vocab.txt", progress))
    description = textOf(source_.findIfServed("tokenizer.json", progress));
  if (description.empty()) return readOlderFiles(options, ifAtHand, progress);
  texts_.pipeline = namingFile(source_.placeOf("tokenizer.json"), [&] { return withListOptions(description, config); });
}

void PretrainedFiles::readOlderFiles(nlohmann::json options, const std::function<std::string(const char*)>& ifAtHand,
                                     const Progress& progress) {
  const auto jsonOf = [&](const char* file, const std::string& text) {
    return namingFile(source_.placeOf(file), [&] { return parseJson(text.empty() ? "{}" : text); });
  };
  const nlohmann::json added = jsonOf("added_tokens.json", ifAtHand("added_tokens.json"));
  if (!added.empty()) options.merge_patch(jsonOf("special_tokens_map.json", ifAtHand("special_tokens_map.json")));

  nlohmann::json description;
  if (source_.findIfServed("vocab.txt", progress)) {
    readList(progress);
    Tokenizer::ListOptions list = parseTokenizerOptions(texts_.tokenizer, source_.placeOf("tokenizer_config.json"));
    const bool isOpen = !fieldOr(options, "do_lower_case", nlohmann::json()).is_boolean();
    const bool keepsCase = isOpen && isCased(texts_.vocabulary);
    if (isOpen)
      note_ = fmt::format("no file of {} says whether to lower-case words; its vocabulary has {}", source_.name(),
                          keepsCase ? "capitals, so they keep their case" : "no capitals, so they are lower-cased");
    if (!keepsCase && added.empty()) return;
    list.lowerCase = list.lowerCase && !keepsCase;
    list.stripAccents = fieldOr(options, "strip_accents", list.lowerCase);
    description = namingFile(source_.placeOf("vocab.txt"), [&] { return describeWordPieces(texts_.vocabulary, list); });
  } else if (const auto pieces = source_.findIfServed("spm.model", progress)) {
    description =
        namingFile(source_.placeOf("spm.model"), [&] { return describeSentencePieces(readFile(*pieces), options); });
  } else if (const auto merges = source_.findIfServed("merges.txt", progress)) {
    const nlohmann::json vocabulary = jsonOf("vocab.json", textOf(source_.find("vocab.json", progress)));
    description =
        namingFile(source_.placeOf("vocab.json"), [&] { return describeBytePairs(vocabulary, readFile(*merges)); });
  } else {
    throw InputError({source_.placeOf("tokenizer.json")},
                     "is missing, and so are vocab.txt, merges.txt and spm.model; save the tokenizer beside the model, "
                     "with AutoTokenizer's save_pretrained");
  }
  namingFile(source_.placeOf("added_tokens.json"), [&] { addTokens(added, options, description); });
  texts_ = {.config = texts_.config, .pipeline = namingFile(source_.name(), [&] { return description.dump(); })};
}

void PretrainedFiles::readList(const Progress& progress) {
  if (const auto file = source_.find("tokenizer_config.json", progress)) texts_.tokenizer = readFile(*file);
  if (const auto list = source_.findIfServed("vocab.txt", progress)) {
    texts_.vocabulary = readFile(*list);
    if (!isValidUtf8(texts_.vocabulary)) throw InputError({source_.placeOf("vocab.txt")}, "is not valid UTF-8");
  } else if (const auto json = source_.findIfServed("tokenizer.json", progress)) {
    texts_.vocabulary = vocabularyFromJson(readFile(*json), source_.placeOf("tokenizer.json"));
  } else {
    throw InputError({source_.placeOf("tokenizer.json")},
                     "is missing, and so is vocab.txt; save the tokenizer beside the model");
  }
}

void PretrainedFiles::findWeights(const Progress& progress) {
  std::optional<ModelSource> converted = source_.knownConversion();
  weights_ = safetensorsOf(converted ? *converted : source_, progress);
  if (!weights_.empty()) return;
  if (!source_.has("pytorch_model.bin", progress) && !source_.has("pytorch_model.bin.index.json", progress))
    throw InputError({source_.placeOf(kPretrainedWeights)}, "is missing");
  converted = source_.findConversion(progress);
  if (converted) weights_ = safetensorsOf(*converted, progress);
  if (!weights_.empty()) return;
  throw InputError({source_.name()},
                   "has its weights as a pickle only, which could run code when it is loaded; load the model in "
                   "transformers, write it to a folder with save_pretrained, and name that folder");
}

bool PretrainedFiles::readWordsAsListed() {
  if (texts_.pipeline.empty() || !familyOf(texts_.config).classes.contains("modernbert")) return false;
  nlohmann::json description = parseJson(texts_.pipeline);
  nlohmann::json& step = description["pre_tokenizer"];
  if (fieldOr<std::string>(step, "type", "") != "ByteLevel" ||
      addsSpace_.value_or(fieldOr(step, "add_prefix_space", true)))
    return false;
  step[kBareWordsKey] = true;
  texts_.pipeline = description.dump();
  return true;
}

std::string PretrainedFiles::weightsPlace() const { return source_.placeOf(kPretrainedWeights); }

Weights PretrainedFiles::read(const std::function<std::string(const std::string&)>& rename) const {
  Weights all;
  for (const std::filesystem::path& path : weights_) {
    const MappedFile file(path);
    try {
      // Each weight is copied, so keeping those before it mapped would double the memory.
      const auto next = [&](const std::string& name) {
        file.release();
        return rename(name);
      };
      all.merge(fromSafetensors(file.bytes(), next));
    } catch (const InputError& error) {
      throw InputError({std::filesystem::canonical(path).string()},
                       fmt::format("{}; delete it and get it again", error.what()));
    }
  }
  return all;
}

Weights PretrainedFiles::encoderWeights() const {
  Weights weights = read(std::bind_front(&EncoderFamily::ourName, familyOf(texts_.config)));
  // Of two tied weights, safetensors keeps either.
  const std::string embeddings = fmt::format("{}embeddings.word_embeddings.weight", kEncoderPrefix);
  if (!weights.contains(embeddings) && fieldOr(parseJson(texts_.config), "tie_word_embeddings", true))
    weights.merge(read([&](const std::string& name) {
      return name == "decoder.weight" || name.ends_with(".decoder.weight") ? embeddings : "";
    }));
  return weights;
}

Weights PretrainedFiles::classifierWeights() const {
  return read(
      [](const std::string& name) { return name.starts_with("classifier.") ? name.substr(name.find('.') + 1) : ""; });
}

Sha256 PretrainedFiles::digestOfTexts() const {
  Sha256 digest;
  digest.add(texts_.config).add(texts_.tokenizer).add(texts_.vocabulary).add(texts_.pipeline);
  return digest;
}

std::string PretrainedFiles::fingerprint() const {
  static std::mutex mutex;
  static std::map<std::string, std::string> byStamp;
  const std::scoped_lock lock(mutex);
  std::string& known = byStamp[stamp()];
  if (!known.empty()) return known;
  Sha256 digest = digestOfTexts();
  for (const std::filesystem::path& file : weights_) digest.add(MappedFile(file).bytes());
  return known = digest.finish();
}

std::string PretrainedFiles::stamp() const {
  Sha256 digest = digestOfTexts();
  for (const std::filesystem::path& file : weights_) {
    digest.add(fmt::format("{} {} {}", std::filesystem::canonical(file).string(), std::filesystem::file_size(file),
                           std::filesystem::last_write_time(file).time_since_epoch().count()));
  }
  return digest.finish();
}

std::shared_ptr<const FrozenBert> frozenBert(const PretrainedFiles& files, c10::Device device, Precision precision) {
  static std::mutex mutex;
  static std::map<std::string, std::weak_ptr<const FrozenBert>> inUse;
  static std::shared_ptr<const FrozenBert> last;
  const std::scoped_lock lock(mutex);
  std::weak_ptr<const FrozenBert>& entry = inUse[fmt::format(
      "{} {} {} {}", files.stamp(), device.str(), static_cast<int>(precision), ComputeScope::fused(at::empty({1})))];
  last = entry.lock();
  if (!last) {
    Parameters parameters(files.encoderWeights(), files.weightsPlace(), device);
    parameters.freeze(kEncoderPrefix);
    entry = last = std::make_shared<FrozenBert>(Bert(files.texts(), files.source().name(), parameters, precision),
                                                files.fingerprint());
  }
  return last;
}

}  // namespace tagscope
