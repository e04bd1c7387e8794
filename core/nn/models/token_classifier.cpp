// An outside token-classification checkpoint is a frozen encoder with a softmax decoder.

#include "base/files.h"
#include "base/json.h"
#include "base/strings.h"
#include "nn/compute/compute_scope.h"
#include "nn/models/model.h"
#include "nn/models/network.h"
#include "nn/pretrained/pretrained_files.h"

namespace tagscope {
namespace {

/// A map may name whole tags, as in LABEL_3=B-PER. Spans are mapped later, so nothing is mapped here that would be
/// mapped again.
std::vector<std::string> mappedTags(std::vector<std::string> tags, const LabelMap& map, Task task) {
  for (std::string& tag : tags) {
    const std::string mapped(map(tag));
    const std::optional<Tag> parts = parseTag(mapped);
    const std::string label(parts ? parts->label : mapped);
    if (task != Task::Pos && map(label) == label) tag = mapped;
  }
  return tags;
}

void checkTagsFit(const std::vector<std::string>& tags, const Corpus& corpus, const LabelMap& map,
                  const std::string& file) {
  if (tags.empty()) {
    throw InputError({file}, "describes no token classifier", {{"to train a tagger on it, give it as", "encoder"}});
  }
  const Vocabulary labels(corpus.labels());
  const auto fits = [&](const std::string& name) {
    const std::optional<Tag> tag = corpus.task == Task::Pos ? std::nullopt : parseTag(name);
    return corpus.task == Task::Cws ? tag && tag->mark != 'O' && tag->label.empty()
                                    : labels.size() == 0 || labels.contains(map(tag ? tag->label : name));
  };
  if (std::ranges::any_of(tags, fits)) return;
  throw InputError(
      {file},
      fmt::format(
          "has the tags {}, but the corpus {} has {}", inQuotes(join(tags, " ")), inQuotes(corpus.name),
          corpus.task == Task::Cws ? "words to segment" : "the labels " + inQuotes(join(labels.strings(), " "))),
      {{"choose another corpus, or rename its labels with", "map"}});
}

}  // namespace

Task Model::taskOfClassifier(const std::string& name, const Progress& progress) {
  ModelSource source(name);
  const std::vector<std::string> tags = readBertConfig(source, progress).tags;
  const auto marksWords = [](const std::string& tag) {
    return tag.size() == 1 && std::string_view("BIMES").find(tag) != std::string_view::npos;
  };
  if (std::ranges::all_of(tags, marksWords)) return Task::Cws;
  const auto marksSpans = [](const std::string& tag) {
    return tag == "O" || tag.starts_with("B-") || tag.starts_with("I-") || tag.starts_with("LABEL_");
  };
  return std::ranges::any_of(tags, marksSpans) ? Task::Ner : Task::Pos;
}

std::shared_ptr<const SeenText> seenTextOfCheckpoint(const std::string& name, const Progress& progress) {
  ModelSource source(name);
  if (!parseJson(configText(source, progress)).contains(kSeenTextKey)) return nullptr;
  const auto file = source.find(SeenText::kFile, progress);
  return file ? std::make_shared<SeenText>(SeenText::parse(readFile(*file), source.placeOf(SeenText::kFile))) : nullptr;
}

Model Model::fromTokenClassifier(const std::string& name, const Corpus& corpus, const LabelMap& map,
                                 const OptionValues& windows, const Execution& execution, const Progress& progress,
                                 int seed) {
  const ComputeScope scope(execution);
  const c10::Device device = deviceOf(execution);
  ModelSource source(name);
  const std::vector<std::string> tags = mappedTags(readBertConfig(source, progress).tags, map, corpus.task);
  checkTagsFit(tags, corpus, map, source.placeOf("config.json"));
  PretrainedFiles files(source, progress);
  Extras extras;
  if (files.readWordsAsListed()) extras[kBareWordsExtra] = "true";
  Weights head = files.classifierWeights(), weights;
  if (head.contains("weight") && head["weight"].dim() == 2) head["weight"] = head["weight"].t().contiguous();
  addWithPrefix(head, "decoder.scores.", weights);

  Settings settings =
      Settings::from({{"encoder", name}, {"decoder", "mlp"}, {"recipe", "classic"}}).withWindows(windows);
  settings.makePathsAbsolute();
  NetworkSpec spec{
      corpus.task, std::move(settings), seed, tags, 0, {corpus.task, {}, {}}, {{"encoder", files.fingerprint()}}, true};
  spec.seen = seenTextOfCheckpoint(name, progress);
  return {std::make_shared<Network>(std::move(spec),
                                    Parameters(std::move(weights), files.weightsPlace(), device, std::move(extras)),
                                    nullptr, progress),
          execution};
}

}  // namespace tagscope
