#include <cmath>

#include "nn/models/aggregators/aggregator.h"

namespace tagscope {
namespace {

/// h = BiLSTM(e + g), where g comes from e by layers of G ← ReLU(D^-½ (A + I) D^-½ G W).
class Graph : public Aggregator {
 public:
  explicit Graph(const Blueprint& blueprint)
      : layers_(makeLayers(blueprint)), lstm_(makeBiLstm(blueprint)), residual_(blueprint.settings.model.residual()) {}

  Tensor forward(const Tensor& e, const Batch& batch, Dropout& drop) const override {
    Tensor g = e;
    for (const Linear& layer : layers_) g = layer(propagate(g, batch)).relu_();
    return drop(lstm_(residual_ ? e.add(g) : g, batch.windows));
  }

 private:
  static std::vector<Linear> makeLayers(const Blueprint& blueprint) {
    std::vector<Linear> layers;
    for (int layer = 1; layer <= blueprint.settings.model.graphLayers(); ++layer)
      layers.emplace_back(blueprint.parameters, "context.graph" + (layer > 1 ? std::to_string(layer) : ""),
                          blueprint.wordSize, blueprint.wordSize);
    return layers;
  }

  std::vector<Linear> layers_;
  LstmLayer lstm_;
  bool residual_;
};

}  // namespace

Tensor propagate(const Tensor& x, const Batch& batch) {
  // Equal words form a clique. Summing each such group once keeps the time linear in the window's length.
  RowMix intoGroups, fromGroups, direct;
  int groupCount = 0;
  for (int window = 0; window < batch.windows.count(); ++window) {
    const Range rows = batch.windows[window];
    const Distinct groups({batch.foldedTypes.begin() + rows.begin, batch.foldedTypes.begin() + rows.end});
    const std::vector<int>& groupOf = groups.indexOf;
    std::vector<int> sizes(groups.values.size());
    for (const int group : groupOf) ++sizes[group];
    const auto joinedAsNeighbours = [&](int i, int j) { return j >= 0 && j < rows.size() && groupOf[i] != groupOf[j]; };

    std::vector<float> scales(rows.size());
    for (int i = 0; i < rows.size(); ++i) {
      const int degree =
          sizes[groupOf[i]] + (joinedAsNeighbours(i, i - 1) ? 1 : 0) + (joinedAsNeighbours(i, i + 1) ? 1 : 0);
      scales[i] = 1 / std::sqrt(static_cast<float>(degree));
    }
    for (int i = 0; i < rows.size(); ++i) {
      intoGroups.add(rows.begin + i, groupCount + groupOf[i], scales[i]);
      fromGroups.add(groupCount + groupOf[i], rows.begin + i, scales[i]);
      for (const int j : {i - 1, i + 1}) {
        if (joinedAsNeighbours(i, j)) direct.add(rows.begin + j, rows.begin + i, scales[i] * scales[j]);
      }
    }
    groupCount += static_cast<int>(sizes.size());
  }
  const Tensor fromEqualWords =
      mixRows(mixRows(x, std::move(intoGroups), groupCount), std::move(fromGroups), batch.size());
  return fromEqualWords.add_(mixRows(x, std::move(direct), batch.size()));
}

std::unique_ptr<Aggregator> makeGraph(const Blueprint& blueprint) { return std::make_unique<Graph>(blueprint); }

}  // namespace tagscope
