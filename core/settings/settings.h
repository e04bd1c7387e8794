#pragma once

// The one list of model options. The command line, plans, the window's forms and stored settings all follow from it.

#include <cstdint>
#include <map>
#include <string>

#include "context/window_rules.h"

namespace tagscope {

/// Options as the user gave them, by name and in text.
using OptionValues = std::map<std::string, std::string>;

/// Which models an option has an effect on.
enum class Use : std::uint8_t {
  Always,
  Context,   ///< Reads more than a sentence.
  Standard,  ///< Not one of the published taggers.
  Lookup,    ///< Not on a pretrained encoder.
  Vectors,
  Encoder,
  FrozenEncoder,
  FineTuning,
  TunedSoftmax,  ///< A fine-tuned encoder with no aggregator.
  Flair,
  Graph,
  TagHistory,
  Gate,
};

struct OptionInfo {
  enum class Path : std::uint8_t { None, File, Folder, FolderOrHub };

  const char* name = "";
  const char* label = "";
  const char* help = "";
  double least = 0;
  double most = 0;
  const char* choices = "";  ///< With bars between them.
  Path path = Path::None;
  Use use = Use::Always;
  bool advanced = false;
  const char* formerly = nullptr;  ///< What a stored system that is older than the option did.
};

/// An option's value, which starts at its default for a new BiLSTM. recipes.cpp says where other models differ.
template <class Value>
struct Field {
  Value value;
  OptionInfo info;

  const Value& operator()() const { return value; }
};

// clang-format off
struct WindowConfig {
  Field<int> k{1, {.name = "k", .label = "Window size k",
      .help = "Sentences in a window, or all for the whole document: 1 for sentence, all for mentions, and otherwise 10",
      .least = 1, .most = kLargestWindow}};
  Field<std::string> kind{"blocks", {.name = "window", .label = "Window",
      .help = "Which sentences are read together: blocks of k, or each with its k − 1 nearest or best matching",
      .choices = "blocks|centred|retrieved", .use = Use::Context, .formerly = "blocks"}};
  Field<bool> shuffled{false, {.name = "shuffle-context", .label = "Shuffle context",
      .help = "A control: fill each window with random sentences of the split", .use = Use::Context, .advanced = true}};
  Field<bool> shuffleOnce{false, {.name = "shuffle-once", .label = "Shuffle once",
      .help = "Give all seeds of a control the same shuffle, so that a frozen encoder reads it once",
      .use = Use::FrozenEncoder, .advanced = true, .formerly = "false"}};

  WindowRule rule(int seed = 0) const {
    return {kind(), k(), shuffled(), static_cast<std::uint64_t>(shuffleOnce() ? 0 : seed)};
  }
};

struct ModelConfig {
  Field<std::string> architecture{"bilstm", {.name = "system", .label = "Tagger",
      .help = "The BiLSTM, or one of five published taggers",
      .choices = "bilstm|tener|grn|reliability|hierarchical|flair"}};
  Field<std::string> context{"sentence", {.name = "context", .label = "Context",
      .help = "How the tagger gathers context from a window", .choices = "sentence|seq|bow|graph|mentions"}};
  Field<std::string> decoder{"crf", {.name = "decoder", .label = "Decoder", .help = "How tags are chosen; spans also finds mentions that nest",
      .choices = "crf|mlp|shared|fip|jtd|spans"}};
  Field<std::string> chars{"cnn", {.name = "chars", .label = "Characters", .help = "How a word's spelling is read",
      .choices = "cnn|lstm|none", .use = Use::Lookup}};
  Field<std::string> vectors{"", {.name = "vectors", .label = "Word vectors",
      .help = "A file of GloVe, word2vec or fastText vectors, gzipped or not",
      .path = OptionInfo::Path::File, .use = Use::Lookup}};
  Field<std::string> encoder{"", {.name = "encoder", .label = "Encoder",
      .help = "A pretrained transformer in place of the word vectors: a folder, or a name on the Hugging Face hub",
      .path = OptionInfo::Path::FolderOrHub, .use = Use::Standard}};
  Field<bool> finetune{false, {.name = "finetune", .label = "Fine-tune",
      .help = "Train the encoder too, which takes far longer", .use = Use::Encoder}};
  Field<std::string> layers{"last", {.name = "layers", .label = "Layers",
      .help = "Of a frozen encoder, whose states are averaged: such as 1-8, last, or auto for the lower two thirds",
      .use = Use::FrozenEncoder, .advanced = true, .formerly = "last"}};
  Field<std::string> pooling{"first", {.name = "pooling", .label = "Pooling",
      .help = "What stands for a word in a frozen encoder: the mean of its pieces, or the first",
      .choices = "first|mean", .use = Use::FrozenEncoder, .advanced = true, .formerly = "first"}};
  Field<std::string> precision{"fp32", {.name = "precision", .label = "Precision",
      .help = "Of a frozen encoder's products: int16 is faster than fp32, and int8 faster still",
      .choices = "fp32|int16|int8", .use = Use::FrozenEncoder, .formerly = "fp32"}};
  Field<std::string> tags{"bioes", {.name = "tags", .label = "Tags",
      .help = "For a fine-tuned encoder with a softmax: bio takes each word's best tag, as transformers does; bioes the "
              "best valid sequence", .choices = "bioes|bio", .use = Use::TunedSoftmax, .advanced = true, .formerly = "bioes"}};
  Field<std::string> languageModel{"", {.name = "language-model", .label = "Language model",
      .help = "For flair: a folder that the pretrain command wrote", .path = OptionInfo::Path::Folder, .use = Use::Flair}};
  Field<bool> residual{true, {.name = "residual", .label = "Graph residual",
      .help = "Add the word itself to the graph aggregator's output", .use = Use::Graph, .advanced = true}};
  Field<int> graphLayers{2, {.name = "graph-layers", .label = "Graph layers",
      .help = "It takes two for a word to learn of the neighbours of an equal word",
      .least = 1, .most = 8, .use = Use::Graph, .advanced = true, .formerly = "1"}};
  Field<int> wordDim{100, {.name = "word-dim", .label = "Word size",
      .help = "Dimensions of the lookup, unless vectors set them; at most 100 in word segmentation",
      .least = 1, .most = 4096, .use = Use::Lookup, .advanced = true}};
  Field<int> charDim{30, {.name = "char-dim", .label = "Character size", .help = "Dimensions of a character",
      .least = 1, .most = 1024, .use = Use::Lookup, .advanced = true}};
  Field<int> charUnits{50, {.name = "char-units", .label = "Character units",
      .help = "Filters of the character CNN, or units each way of the character LSTM",
      .least = 1, .most = 1024, .use = Use::Lookup, .advanced = true}};
  Field<int> casing{10, {.name = "casing", .label = "Casing size",
      .help = "Dimensions of a word's pattern of capitals and digits; 0 for none",
      .most = 256, .use = Use::Lookup, .advanced = true, .formerly = "0"}};
  Field<int> stem{5, {.name = "stem", .label = "Stem length",
      .help = "Words that agree in this many first characters are masked together, and stand in for missing mentions; "
              "0 for none", .most = 100, .advanced = true, .formerly = "0"}};
  Field<int> hidden{100, {.name = "hidden", .label = "LSTM units",
      .help = "Units of the BiLSTM each way, and of the tag LSTM", .least = 1, .most = 2048, .advanced = true}};
  Field<int> tagDim{50, {.name = "tag-dim", .label = "Tag size", .help = "Dimensions of the previous tag in the tag LSTM",
      .least = 1, .most = 1024, .use = Use::TagHistory, .advanced = true}};
  Field<int> beam{20, {.name = "beam", .label = "Beam width", .help = "Hypotheses kept by the shared, fip and jtd decoders",
      .least = 1, .most = 4096, .use = Use::TagHistory, .advanced = true}};
  Field<double> gateRate{1, {.name = "gate-rate", .label = "Gate rate", .help = "For jtd: the scale of the gate's linear map",
      .least = 0.001, .most = 10, .use = Use::Gate, .advanced = true, .formerly = "0.1"}};

  bool findsNested() const { return decoder() == "spans"; }
  bool hasEncoder() const { return !encoder().empty(); }
  /// False where a softmax reads a pretrained encoder's states as they are.
  bool hasAggregator() const { return !hasEncoder() || context() != "sentence" || decoder() != "mlp"; }
};

struct TrainingConfig {
  Field<std::string> recipe{"default", {.name = "recipe", .label = "Recipe",
      .help = "A set of training settings, each of which can be overridden", .choices = "classic|default|fu2021|zhang2018"}};
  Field<int> epochs{50, {.name = "epochs", .label = "Most epochs", .help = "The most passes over the train split",
      .least = 1, .most = 10'000}};
  Field<int> patience{15, {.name = "patience", .label = "Patience",
      .help = "Stop after this many epochs without a better dev score", .least = 1, .most = 10'000}};
  Field<int> leastUpdates{0, {.name = "least-updates", .label = "Least updates",
      .help = "Training does not stop before so many updates, or four times the most epochs; "
              "0 if epochs or patience is given", .most = 10'000'000, .advanced = true, .formerly = "0"}};
  Field<double> trainShare{1, {.name = "train-share", .label = "Share of train",
      .help = "Learn from whole documents that make up this share of train",
      .least = 0.001, .most = 1, .advanced = true, .formerly = "1"}};
  Field<double> dropout{0.5, {.name = "dropout", .label = "Dropout",
      .help = "The share of words' and states' values dropped in training", .most = 0.95, .advanced = true}};
  Field<std::string> optimizer{"adam", {.name = "optimizer", .label = "Optimizer", .help = "How weights are updated",
      .choices = "adam|sgd", .advanced = true}};
  Field<double> learningRate{0.002, {.name = "lr", .label = "Learning rate", .help = "The learning rate",
      .least = 1e-6, .most = 10, .advanced = true}};
  Field<int> batchTokens{500, {.name = "batch-tokens", .label = "Batch tokens",
      .help = "Tokens between updates; 1 updates after every window", .least = 1, .most = 1'000'000, .advanced = true}};
  Field<double> clip{5, {.name = "clip", .label = "Clipping", .help = "The largest norm or element of the gradient",
      .least = 0.001, .most = 1'000'000, .advanced = true}};
  Field<std::string> clipBy{"norm", {.name = "clip-by", .label = "Clip by",
      .help = "Whether clipping limits the whole gradient's norm, or each of its elements",
      .choices = "norm|element", .advanced = true, .formerly = "norm"}};
  Field<double> averaging{0.999, {.name = "averaging", .label = "Averaging",
      .help = "The decay of the moving average of weights that is used for tagging; 0 for none",
      .most = 0.99999, .advanced = true}};
  Field<double> encoderLearningRate{3e-5, {.name = "encoder-lr", .label = "Encoder rate",
      .help = "The highest learning rate of a fine-tuned encoder",
      .least = 1e-8, .most = 1, .use = Use::FineTuning, .advanced = true}};
  Field<int> trainWindow{3000, {.name = "train-window", .label = "Training window",
      .help = "Training cuts a window of more tokens than this, to keep updates frequent; 0 for no limit",
      .most = 1'000'000, .use = Use::Context, .advanced = true, .formerly = "0"}};
  Field<double> maskNames{0.3, {.name = "mask-names", .label = "Mask names",
      .help = "The chance that a batch hides a word with a capital from the lookup",
      .most = 0.95, .use = Use::Lookup, .advanced = true, .formerly = "0"}};
  Field<double> maskWords{0.1, {.name = "mask-words", .label = "Mask words", .help = "The same for any other word",
      .most = 0.95, .use = Use::Lookup, .advanced = true, .formerly = "0"}};
  Field<double> recase{0, {.name = "recase", .label = "Recased sentences",
      .help = "The share of train's sentences that it learns from in lower case or in capitals",
      .most = 1, .advanced = true, .formerly = "0"}};
  Field<double> vectorRate{0.1, {.name = "vector-rate", .label = "Vector rate",
      .help = "The learning rate of pretrained word vectors, as a share of the usual one",
      .most = 1, .use = Use::Vectors, .advanced = true, .formerly = "1"}};
  Field<double> channelLoss{0.5, {.name = "channel-loss", .label = "Channel loss",
      .help = "For jtd: the weight of each channel's own loss",
      .most = 10, .use = Use::Gate, .advanced = true, .formerly = "0"}};
  Field<double> gateLoss{0.02, {.name = "gate-loss", .label = "Gate loss",
      .help = "For jtd: the weight of −log λ, which leans the gate towards the words",
      .most = 10, .use = Use::Gate, .advanced = true, .formerly = "0"}};

  /// What `leastUpdates` comes to.
  int fewestEpochs(double updatesInEpoch) const;
};
// clang-format on

/// Everything that defines a trained system.
struct Settings {
  ModelConfig model;
  WindowConfig window;
  TrainingConfig training;

  /// The defaults, then the recipe, then the given values. Throws an InputError for an unknown name or a bad value.
  static Settings from(const OptionValues& given);

  /// Whether each of these options has the given value here.
  bool agreesWith(const OptionValues& given) const;
  /// For running a trained model in other windows, or in another precision. Throws an InputError if it cannot be.
  Settings withWindows(const OptionValues& windows) const;
  /// So that they still lead to their files from another folder. A name on the hub stays as it is.
  void makePathsAbsolute();

  /// Of the options that have an effect.
  OptionValues values() const;
  /// Only those that differ from the recipe's.
  OptionValues chosenValues() const;
  /// Such as "seq k=10 jtd".
  std::string suggestedName() const;

  bool operator==(const Settings& other) const { return values() == other.values(); }
};

/// "wide share=0.5", or the name as it is for all of train.
std::string nameWithShare(const std::string& name, double share);

}  // namespace tagscope
