#include "nn/pretrained/bert.h"

#include <ATen/ops/gelu.h>

#include "base/json.h"
#include "base/strings.h"

namespace tagscope {
namespace {

Tokenizer tokenizerOf(const BertTexts& texts, const std::string& origin, const BertConfig& config) {
  const Tokenizer::ListOptions options = parseTokenizerOptions(texts.tokenizer, origin + "/tokenizer_config.json");
  return namingFile(origin + (texts.pipeline.empty() ? "/vocab.txt" : "/tokenizer.json"), [&] {
    Tokenizer tokenizer =
        texts.pipeline.empty() ? Tokenizer::fromList(texts.vocabulary, options) : Tokenizer(parseJson(texts.pipeline));
    if (tokenizer.size() > config.vocabulary)
      throw InputError(
          fmt::format("has {} pieces, but config.json allows for {}", tokenizer.size(), config.vocabulary));
    return tokenizer;
  });
}

}  // namespace

Readout Readout::parse(const std::string& layers, const std::string& pooling, const BertConfig& config) {
  const bool mean = pooling == "mean";
  if (layers == "last") return {{config.layers, config.layers + 1}, mean};
  // The top third has specialised in the pretraining task.
  if (layers == "auto") return {{1, (2 * config.layers + 2) / 3 + 1}, mean};
  const std::vector<std::string_view> ends = splitAt(layers, '-');
  const int first = parseNumber<int>(ends.front()).value_or(-1), last = parseNumber<int>(ends.back()).value_or(-1);
  if (ends.size() > 2 || first < 0 || last < first || last > config.layers) {
    throw InputError(fmt::format("found {} for layers, but expected auto, last, or numbers from 0 to {}, such as 1-{}",
                                 inQuotes(layers), config.layers, config.layers));
  }
  return {{first, last + 1}, mean};
}

Bert::Bert(const BertTexts& texts, const std::string& origin, Parameters& parameters, Precision precision)
    : config_(BertConfig::parse(texts.config, origin + "/config.json")),
      tokenizer_(tokenizerOf(texts, origin, config_)),
      embeddingNorm_(parameters, fmt::format("{}embeddings.LayerNorm", kPrefix), config_.size, config_.epsilon) {
  const int size = config_.size, inner = config_.innerSize;
  const auto embeddings = [&](const char* name, int rows) {
    return parameters.uniform(fmt::format("{}embeddings.{}_embeddings.weight", kPrefix, name), {rows, size}, 0);
  };
  pieces_ = embeddings("word", config_.vocabulary);
  positions_ = embeddings("position", config_.positions);
  if (config_.segments > 0) segments_ = embeddings("token_type", config_.segments);
  for (int layer = 0; layer < config_.layers; ++layer) {
    const std::string stem = fmt::format("{}layer.{}.", kPrefix, layer);
    const auto linear = [&](const std::string& name, int in, int out) {
      Tensor weight = parameters.uniform(stem + name + ".weight", {out, in}, 0);
      return PretrainedLinear(std::move(weight), parameters.uniform(stem + name + ".bias", {out}, 0), precision);
    };
    const auto norm = [&](const std::string& name) {
      return LayerNorm(parameters, stem + name, size, config_.epsilon);
    };
    layers_.push_back({.attention = {.query = linear("attention.self.query", size, size),
                                     .key = linear("attention.self.key", size, size),
                                     .value = linear("attention.self.value", size, size),
                                     .output = linear("attention.output.dense", size, size),
                                     .norm = norm("attention.output.LayerNorm")},
                       .feedForward = {.intermediate = linear("intermediate.dense", size, inner),
                                       .output = linear("output.dense", inner, size),
                                       .norm = norm("output.LayerNorm")}});
  }
}

Tensor Bert::embed(const Chunks& chunks) const {
  std::vector<int> places = chunks.sequences.owners();
  for (int row = 0; row < std::ssize(places); ++row)
    places[row] = config_.firstPosition + row - chunks.sequences[places[row]].begin;
  Tensor sum = gatherRows(pieces_, chunks.pieces);
  if (segments_.defined()) sum = sum.add(segments_[0]);
  return embeddingNorm_(sum.add(gatherRows(positions_, places)));
}

Tensor Bert::activate(const Tensor& x) const {
  return config_.activation == "gelu"   ? tagscope::gelu(x)
         : config_.activation == "relu" ? x.relu()
                                        : at::gelu(x, "tanh");
}

Tensor Bert::forward(const Batch& batch, Dropout& drop, const Readout& readout) const {
  constexpr double kRate = 0.1;
  const Chunks chunks(batch, tokenizer_, config_.positions - config_.firstPosition);
  const Range read = readout.layers.size() > 0 ? readout.layers : Range{config_.layers, config_.layers + 1};
  // The rows that are read, and how they add up to words.
  std::vector<int> rows;
  RowMix pooling;
  for (int word = 0; word < batch.size(); ++word) {
    const int pieces = readout.meanOfPieces ? chunks.words[word].size() : 1;
    for (int piece = 0; piece < pieces; ++piece) {
      pooling.add(static_cast<int>(rows.size()), word, 1.0F / static_cast<float>(pieces * read.size()));
      rows.push_back(chunks.words[word].begin + piece);
    }
  }

  Tensor x = drop.atMost(kRate, embed(chunks)), sum = read.begin == 0 ? gatherRows(x, rows) : Tensor();
  for (int number = 1; number < read.end; ++number) {
    const auto& [attention, feedForward] = layers_[number - 1];
    const bool isLast = number + 1 == read.end;
    Tensor attended =
        selfAttention(attention.query(x), attention.key(x), attention.value(x), chunks.sequences, config_.heads);
    if (isLast) {  // Nothing reads the other rows any more.
      x = gatherRows(x, rows);
      attended = gatherRows(attended, rows);
    }
    x = attention.norm(x.add(drop.atMost(kRate, attention.output(attended))));
    x = feedForward.norm(x.add(drop.atMost(kRate, feedForward.output(activate(feedForward.intermediate(x))))));
    if (!read.contains(number)) continue;
    const Tensor states = isLast ? x : gatherRows(x, rows);
    sum = sum.defined() ? sum.add(states) : states;
  }
  return mixRows(sum, std::move(pooling), batch.size());
}

}  // namespace tagscope
