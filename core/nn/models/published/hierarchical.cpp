#include <ATen/ops/cat.h>
#include <ATen/ops/zeros.h>
#include <c10/core/GradMode.h>

#include "nn/input/tag_set.h"
#include "nn/models/encoders/word_encoder.h"

namespace tagscope {
namespace {

Tensor unitRows(const Tensor& x) { return x.div(x.square().sum(1, true).add(1e-12).sqrt()); }

/// For a few training occurrences of each word: its vector as the key, and its state as the value.
class OccurrenceMemory {
 public:
  OccurrenceMemory(const Blueprint& blueprint, int keySize, int valueSize) {
    Parameters& parameters = blueprint.parameters;
    const Tensor counts = parameters.table("memory.counts", {blueprint.lexicon.rowCount()}, 0);
    std::vector<std::vector<int>> occurrences(blueprint.lexicon.rowCount());
    if (blueprint.training) {
      const EncodedText train = blueprint.lexicon.encode(blueprint.training->split.text);
      for (int token = 0; token < train.text->tokenCount(); ++token) {
        if (train.rowOf(token) >= Lexicon::kUnknownRows) occurrences[train.rowOf(token)].push_back(token);
      }
      slotOfToken_.assign(train.text->tokenCount(), -1);
    }
    const Tensor onCpu = counts.cpu();
    for (std::size_t word = 0; word < occurrences.size(); ++word) {
      const std::vector<int>& all = occurrences[word];
      float& count = valuesOf(onCpu)[word];
      count = std::clamp(blueprint.training ? static_cast<float>(all.size()) : count, 0.0F, kMostSlots);
      const auto slots = static_cast<int>(count);
      for (int slot = 0; slot < slots && !all.empty(); ++slot)
        slotOfToken_[all[slot * all.size() / slots]] = slots_.rows() + slot;
      slots_.add(slots);
    }
    counts.copy_(onCpu);
    written_ = parameters.table("memory.written", {slots_.rows() + 1}, 0);
    keys_ = parameters.table("memory.keys", {slots_.rows() + 1, keySize}, 0);
    values_ = parameters.table("memory.values", {slots_.rows() + 1, valueSize}, 0);
  }

  /// (1 − μ) h + μ Σ softmax(cos(w, key)) value, over the word's other occurrences. A word with none keeps h.
  Tensor mixInto(const Tensor& h, const Tensor& unitWords, const Batch& batch, bool training) const {
    const Tensor written = written_.cpu(), shares = at::zeros({batch.size(), 1});
    const std::span<float> isWritten = valuesOf(written), share = valuesOf(shares);
    Sequences found;
    std::vector<int> slots;
    for (int row = 0; row < batch.size(); ++row) {
      const int word = batch.source.rowOf(batch.tokens[row]), own = training ? slotOfToken_[batch.tokens[row]] : -1;
      const Range candidates = word < slots_.count() ? slots_[word] : Range();
      for (int slot = candidates.begin; slot < candidates.end; ++slot) {
        if (slot != own && isWritten[slot] > 0) slots.push_back(slot);
      }
      found.add(static_cast<int>(slots.size()) - found.rows());
      share[row] = found[row].size() > 0 ? kShare : 0;
    }
    if (slots.empty()) return h;
    const Tensor weights =
        softmaxWithin(gatherRows(unitWords, found.owners()).mul(gatherRows(keys_, slots)).sum(1, true), found);
    return h.lerp(sumWithin(gatherRows(values_, slots).mul(weights), found), shares.to(h.device()));
  }

  /// For batches of the train split only.
  void write(const Tensor& h, const Tensor& unitWords, const Batch& batch) const {
    const c10::NoGradGuard noGradients;
    std::vector<int> rows, slots;
    for (int row = 0; row < batch.size(); ++row) {
      if (slotOfToken_[batch.tokens[row]] < 0) continue;
      rows.push_back(row);
      slots.push_back(slotOfToken_[batch.tokens[row]]);
    }
    const Tensor places = indexTensor(slots, h);
    keys_.index_copy_(0, places, gatherRows(unitWords, rows));
    values_.index_copy_(0, places, gatherRows(h, rows));
    written_.index_fill_(0, places, 1);
  }

 private:
  static constexpr float kMostSlots = 5;
  static constexpr float kShare = 0.3F;

  Sequences slots_;  ///< By row of the lookup.
  std::vector<int> slotOfToken_;
  Tensor written_, keys_, values_;
};

/// Luo et al. 2020. A second BiLSTM reads each sentence, and its states v are summed to s = Σ β v, where
/// β = softmax(max over tags of a convolution of cos(w, tag's embedding)). The main BiLSTM reads [e; s], and the memory
/// is mixed into its state.
class Hierarchical : public Encoder {
 public:
  explicit Hierarchical(const Blueprint& blueprint)
      : words_(blueprint),
        vectorSize_(blueprint.lookupSize),
        tags_(blueprint.parameters.uniform("sentence.tags", {blueprint.tags.size(), vectorSize_}, 0.1)),
        filter_(blueprint.parameters.constant("sentence.filter", {3, 1}, 1)),
        tagBias_(blueprint.parameters.constant("sentence.bias", {blueprint.tags.size()}, 0)),
        sentenceLstm_(blueprint.parameters, "sentence.lstm", words_.size(), (blueprint.settings.model.hidden() + 1) / 2,
                      2),
        lstm_(blueprint.parameters, "context.lstm", words_.size() + (blueprint.settings.model.hidden() + 1) / 2 * 2,
              blueprint.settings.model.hidden(), 2),
        memory_(blueprint, vectorSize_, 2 * blueprint.settings.model.hidden()) {
    if (blueprint.training) startTagsAtTheirWords(blueprint);
  }

  int wordSize() const override { return words_.size(); }

  Features forward(const Batch& batch, Pass& pass) const override {
    const Tensor words = words_.forward(batch, pass), e = pass.drop(words),
                 w = unitRows(words.slice(1, 0, vectorSize_));
    const Tensor likeness =
        withNeighbours(affine(w, unitRows(tags_).t(), {}), batch.sentences, 1).view({batch.size(), 3, -1});
    const Tensor beta = softmaxWithin(likeness.mul(filter_).sum(1).add(tagBias_).amax(1, true), batch.sentences);
    const Tensor s = sumWithin(sentenceLstm_(e, batch.sentences).mul(beta), batch.sentences);

    const Tensor h = lstm_(at::cat({e, pass.drop(gatherRows(s, batch.sentences.owners()))}, 1), batch.windows);
    const Tensor mixed = memory_.mixInto(h, w, batch, pass.training);
    if (pass.training) memory_.write(h, w, batch);
    return {e, pass.drop(mixed)};
  }

 private:
  void startTagsAtTheirWords(const Blueprint& blueprint) const {
    const EncodedText train = blueprint.lexicon.encode(blueprint.training->split.text);
    const std::vector<int> tags = blueprint.tags.encode(blueprint.training->split);
    RowMix sum;
    for (int token = 0; token < std::ssize(tags); ++token) sum.add(train.rowOf(token), tags[token]);
    tags_.detach().copy_(unitRows(mixRows(words_.table(), std::move(sum), blueprint.tags.size()).add(tags_.detach())));
  }

  WordEncoder words_;
  int vectorSize_;
  Tensor tags_, filter_, tagBias_;
  LstmLayer sentenceLstm_, lstm_;
  OccurrenceMemory memory_;
};

}  // namespace

std::unique_ptr<Encoder> makeHierarchical(const Blueprint& blueprint) {
  return std::make_unique<Hierarchical>(blueprint);
}

}  // namespace tagscope
