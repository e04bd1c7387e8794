#pragma once

#include "nn/compute/layers.h"
#include "nn/compute/ops/pretrained_linear.h"
#include "nn/pretrained/bert_config.h"

namespace tagscope {

/// The start of the names of a pretrained encoder's weights.
inline constexpr const char* kEncoderPrefix = "encoder.";

/// Takes an encoder's weights, by their names below `stem`.
struct StackParts {
  Parameters& parameters;
  const BertConfig& config;
  Precision precision;
  std::string stem = kEncoderPrefix;

  StackParts ofLayer(int index) const {
    return {parameters, config, precision, stem + "layer." + std::to_string(index) + "."};
  }
  Tensor matrix(const std::string& name, int rows, int columns) const {
    return parameters.uniform(stem + name + ".weight", {rows, columns}, 0);
  }
  PretrainedLinear linear(const std::string& name, int in, int out, bool withBias = true) const {
    return {matrix(name, out, in), withBias ? parameters.uniform(stem + name + ".bias", {out}, 0) : Tensor(),
            precision};
  }
  LayerNorm norm(const std::string& name, int size, bool withBias = true) const {
    return {parameters, stem + name, size, config.epsilon, withBias};
  }
};

/// What a family does with the embeddings of pieces. Chunks lie end to end, so nothing is padded.
class Stack {
 public:
  /// The rate at which all of these families were pretrained.
  static constexpr double kDropout = 0.1;

  virtual ~Stack() = default;

  virtual Tensor embed(const Tensor& pieces, const Sequences& chunks) const = 0;
  /// Gives only the rows that are `kept`, unless that is null.
  virtual Tensor layer(int index, Tensor x, const Sequences& chunks, const std::vector<int>* kept,
                       Dropout& drop) const = 0;
  /// A layer's output as it is read.
  virtual Tensor states(Tensor x) const { return x; }
  /// What stands between the last states and a token classifier's softmax.
  virtual Tensor head(Tensor x) const { return x; }
};

/// Of each row, within its chunk.
std::vector<int> positionsIn(const Sequences& chunks, int first = 0);
/// By its name in config.json.
Tensor activate(const std::string& activation, const Tensor& x);

}  // namespace tagscope
