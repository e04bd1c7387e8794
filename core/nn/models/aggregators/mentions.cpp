#include <ATen/ops/cat.h>

#include <unordered_map>

#include "nn/models/aggregators/aggregator.h"

namespace tagscope {
namespace {

/// Groups each window's rows by their keys. It keeps the groups of two or more that hold a row which is `wanted`.
RowGroups groupsBy(const std::vector<int>& keys, const Sequences& windows, const std::vector<bool>& wanted) {
  RowGroups result;
  for (int window = 0; window < windows.count(); ++window) {
    const Range rows = windows[window];
    const Distinct distinct({keys.begin() + rows.begin, keys.begin() + rows.end});
    std::vector<int> counts(distinct.values.size()), next(counts.size(), -1);
    for (const int key : distinct.indexOf) ++counts[key];
    for (int i = 0; i < rows.size(); ++i) {
      const int key = distinct.indexOf[i];
      if (counts[key] < 2 || next[key] >= 0 || !wanted[rows.begin + i]) continue;
      next[key] = result.groups.rows();
      result.groups.add(counts[key]);
    }
    result.rows.resize(result.groups.rows());
    for (int i = 0; i < rows.size(); ++i) {
      if (int& place = next[distinct.indexOf[i]]; place >= 0) result.rows[place++] = rows.begin + i;
    }
  }
  return result;
}

/// The BiLSTM reads each sentence alone and gives h. r is the mean of h over the word's other mentions in the window,
/// weighted by exp(3 tanh(W h)), and the result is h + W ReLU(W [h; r; it has other mentions]). A word with none takes
/// the words with its stem instead, through a map of their own, since "German" says less about "Germany".
class Mentions : public Aggregator {
 public:
  explicit Mentions(const Blueprint& blueprint)
      : lstm_(makeBiLstm(blueprint)),
        units_(blueprint.settings.model.hidden()),
        fromSelf_(blueprint.parameters, "context.self", 2 * units_, units_ + 1),
        fromMentions_(blueprint.parameters, "context.mentions", 2 * units_, units_),
        fromRelatives_(blueprint.parameters, "context.relatives", 2 * units_, units_),
        correction_(blueprint.parameters, "context.correction", units_, 2 * units_) {}

  Tensor forward(const Tensor& e, const Batch& batch, Dropout& drop) const override {
    const Tensor h = drop(statesOf(e, batch));
    const std::vector<Tensor> own = fromSelf_(h).split_with_sizes({units_, 1}, 1);
    const Tensor trust = own[1].tanh().mul(kTrustRange).exp();

    // Only the tokens that find something get a term, so its bias is the weight of having found anything.
    std::vector<bool> lacking(batch.size(), true);
    std::vector<Tensor> terms;
    RowMix back;
    for (const auto& [keys, map] : {std::pair(&batch.foldedTypes, &fromMentions_), {&batch.stems, &fromRelatives_}}) {
      const RowGroups members = groupsBy(*keys, batch.windows, lacking);
      if (members.rows.empty()) continue;
      std::vector<int> takers;
      for (int i = 0; i < std::ssize(members.rows); ++i) {
        if (!lacking[members.rows[i]]) continue;
        lacking[members.rows[i]] = false;
        takers.push_back(i);
        back.add(static_cast<int>(back.to.size()), members.rows[i]);
      }
      const Tensor r = meanOfOthers(h, trust, members);
      terms.push_back((*map)(takers.size() == members.rows.size() ? r : gatherRows(r, takers)));
    }
    const Tensor hidden =
        terms.empty() ? own[0].relu() : mixRows(at::cat(terms), std::move(back), batch.size()).add_(own[0]).relu_();
    return correction_(hidden).add_(h);
  }

 private:
  static constexpr double kTrustRange = 3;

  /// Windows that overlap, as those of an explanation do, hold the same sentences. Each is read once, unless dropout or
  /// an encoder that reads the window has made its copies differ.
  Tensor statesOf(const Tensor& e, const Batch& batch) const {
    Sequences distinct;
    std::vector<int> firstRows, places;
    std::unordered_map<int, int> startOf;
    for (int sentence = 0; sentence < batch.sentences.count(); ++sentence) {
      const Range rows = batch.sentences[sentence];
      const auto [start, isNew] = startOf.try_emplace(batch.tokens[rows.begin], distinct.rows());
      if (isNew) distinct.add(rows.size());
      for (int i = 0; i < rows.size(); ++i) {
        if (isNew) firstRows.push_back(rows.begin + i);
        places.push_back(start->second + i);
      }
    }
    if (distinct.rows() == batch.size()) return lstm_(e, batch.sentences);
    const Tensor once = gatherRows(e, firstRows);
    return gatherRows(once, places).equal(e) ? gatherRows(lstm_(once, distinct), places) : lstm_(e, batch.sentences);
  }

  LstmLayer lstm_;
  int units_;
  Linear fromSelf_;  ///< To the hidden layer, and in its last column to the mention's weight.
  Linear fromMentions_, fromRelatives_, correction_;
};

}  // namespace

std::unique_ptr<Aggregator> makeMentions(const Blueprint& blueprint) { return std::make_unique<Mentions>(blueprint); }

}  // namespace tagscope
