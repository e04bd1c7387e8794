#include "nn/pretrained/stack.h"

#include <ATen/ops/gelu.h>

namespace tagscope {

std::vector<int> positionsIn(const Sequences& chunks, int first) {
  std::vector<int> places = chunks.owners();
  for (int row = 0; row < std::ssize(places); ++row) places[row] = first + row - chunks[places[row]].begin;
  return places;
}

Tensor activate(const std::string& activation, const Tensor& x) {
  return activation == "gelu" ? tagscope::gelu(x) : activation == "relu" ? x.relu() : at::gelu(x, "tanh");
}

}  // namespace tagscope
