#pragma once

#include <memory>
#include <string>
#include <vector>

#include "nn/aggregators/aggregator.h"
#include "nn/decoders/decoder.h"
#include "nn/encoders/word_encoder.h"

namespace tagscope {

/// All that defines a network, apart from its weights.
struct NetworkSpec {
  Task task = Task::Ner;
  Settings settings;
  int seed = 0;
  std::vector<std::string> labels;
  int lookupSize = 0;
  Lexicon lexicon;
};

/// A word encoder, an aggregator and a decoder, in a row.
class Network {
 public:
  Network(NetworkSpec spec, Parameters parameters);
  Network(const Network&) = delete;
  Network& operator=(const Network&) = delete;

  const NetworkSpec& spec() const { return spec_; }
  const TagSet& tags() const { return tags_; }
  const Weights& weights() const { return parameters_.all(); }
  const Tensor& table() const { return words_.table(); }

  /// `rows` are the lookup's rows for the batch, and `tags` has one tag a token of the batch.
  Tensor loss(const Batch& batch, const Tensor& rows, std::span<const int> tags, Dropout& drop) const;
  /// `table` is the lookup, perhaps with rows for new words after its own.
  Prediction predict(const EncodedText& encoded, const Tensor& table, const Progress& progress,
                     int batchTokens = 500) const;

 private:
  Blueprint blueprint(int wordSize);
  Features features(const Batch& batch, const Tensor& rows, Dropout& drop) const;

  NetworkSpec spec_;
  TagSet tags_;
  Parameters parameters_;
  WordEncoder words_;
  std::unique_ptr<Aggregator> aggregator_;
  std::unique_ptr<Decoder> decoder_;
};

}  // namespace tagscope
