#include "nn/pretrained/bert.h"

#include <algorithm>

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

BertTexts BertTexts::savedIn(const Parameters& parameters) {
  return {.config = parameters.extra("encoder.config"),
          .tokenizer = parameters.extra("encoder.tokenizer"),
          .vocabulary = parameters.extra("encoder.vocabulary"),
          .pipeline = parameters.extras().contains("encoder.pipeline") ? parameters.extra("encoder.pipeline") : ""};
}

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
      vocabulary_(parameters.table(fmt::format("{}embeddings.word_embeddings.weight", kEncoderPrefix),
                                   {config_.vocabulary, config_.embeddingSize}, 0)),
      stack_(config_.makeStack({.parameters = parameters, .config = config_, .precision = precision})) {}

Tensor Bert::embed(const Chunks& chunks, TableRows* read) const {
  if (!read) return stack_->embed(gatherRows(vocabulary_, chunks.pieces), chunks.sequences);
  std::vector<int> distinct = chunks.pieces, places = chunks.pieces;
  std::ranges::sort(distinct);
  distinct.erase(std::ranges::unique(distinct).begin(), distinct.end());
  for (int& piece : places) piece = static_cast<int>(std::ranges::lower_bound(distinct, piece) - distinct.begin());
  *read = {distinct, gatherRows(vocabulary_, distinct).requires_grad_()};
  return stack_->embed(gatherRows(read->values, places), chunks.sequences);
}

Tensor Bert::forward(const Batch& batch, Dropout& drop, const Readout& readout, TableRows* read) const {
  const Chunks chunks(batch, tokenizer_, config_.positions - config_.firstPosition);
  const Range layers = readout.layers.size() > 0 ? readout.layers : Range{config_.layers, config_.layers + 1};
  // The rows that are read, and how they add up to words.
  std::vector<int> rows;
  RowMix pooling;
  for (int word = 0; word < batch.size(); ++word) {
    const int pieces = readout.meanOfPieces ? chunks.words[word].size() : 1;
    for (int piece = 0; piece < pieces; ++piece) {
      pooling.add(static_cast<int>(rows.size()), word, 1.0F / static_cast<float>(pieces * layers.size()));
      rows.push_back(chunks.words[word].begin + piece);
    }
  }

  Tensor x = drop.atMost(Stack::kDropout, embed(chunks, read)), sum;
  for (int number = 0; number < layers.end; ++number) {
    const bool isLast = number > 0 && number + 1 == layers.end;  // Nothing reads its other rows.
    if (number > 0) x = stack_->layer(number - 1, x, chunks.sequences, isLast ? &rows : nullptr, drop);
    if (!layers.contains(number)) continue;
    const Tensor states = stack_->states(isLast ? x : gatherRows(x, rows));
    sum = sum.defined() ? sum.add(states) : states;
  }
  const Tensor words = mixRows(sum, std::move(pooling), batch.size());
  return readout.throughHead ? stack_->head(words) : words;
}

}  // namespace tagscope
