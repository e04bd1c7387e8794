#include <ATen/ops/cat.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/zeros.h>

#include "nn/models/encoders/word_encoder.h"

namespace tagscope {
namespace {

/// Lin et al. 2019. Signals r of how often a word was seen gate its vector w against its characters c:
/// e = g_w ⊙ w + g_c ⊙ c, with each g = σ(W [w; c; r]). Then they gate each direction's state s against
/// o = tanh(W s'), where s' is the state before the word: h = g_s ⊙ s + g_o ⊙ o, with each g = σ(W [s; o; r; r']).
class Reliability : public Encoder {
 public:
  explicit Reliability(const Blueprint& blueprint)
      : words_(blueprint),
        size_(words_.lookupSize()),
        units_(blueprint.settings.model.hidden()),
        facts_(blueprint.parameters.table("reliability.facts", {blueprint.lexicon.rowCount(), 2}, 0)),
        wordGates_(blueprint.parameters, "reliability.words", parts() * size_ + kSignals, parts() * size_),
        lstm_(blueprint.parameters, "context.lstm", size_, units_, 2) {
    if (parts() == 2) characters_.emplace(blueprint.parameters, "reliability.chars", words_.size() - size_, size_);
    for (const std::string name : {"reliability.forward", "reliability.backward"}) {
      directions_.push_back({{blueprint.parameters, name + ".context", units_, units_},
                             {blueprint.parameters, name + ".gates", 2 * units_ + 2 * kSignals, 2 * units_}});
    }
    if (blueprint.training) facts_.copy_(factsOf(*blueprint.training, blueprint.lexicon));
  }

  int wordSize() const override { return size_; }

  Features forward(const Batch& batch, Pass& pass) const override {
    const Tensor r = signals(batch);
    Tensor both = words_.forward(batch, pass);
    if (characters_) both = at::cat({both.slice(1, 0, size_), (*characters_)(both.slice(1, size_)).tanh()}, 1);
    both = pass.drop(both);
    const Tensor e = sumOfParts(wordGates_(at::cat({both, r}, 1)).sigmoid().mul(both), size_);

    const std::vector<Tensor> states = lstm_(e, batch.windows).chunk(2, 1);
    std::vector<Tensor> h;
    for (const int direction : {0, 1}) {
      const auto before = [&](const Tensor& x) { return shifted(x, batch.windows, direction == 0 ? -1 : 1); };
      const Direction& layers = directions_[direction];
      const Tensor choices = at::cat({states[direction], layers.context(before(states[direction])).tanh()}, 1);
      h.push_back(sumOfParts(layers.gates(at::cat({choices, r, before(r)}, 1)).sigmoid().mul(choices), units_));
    }
    return {e, pass.drop(at::cat(h, 1))};
  }

 private:
  static constexpr int kSignals = 5;

  struct Direction {
    Linear context, gates;
  };

  /// For each row of the lookup, its count in train and whether it had a vector.
  static Tensor factsOf(const TrainingData& training, const Lexicon& lexicon) {
    Tensor facts = at::zeros({lexicon.rowCount(), 2});
    const Rows rows(facts);
    const EncodedText encoded = lexicon.encode(training.split.text);
    for (int token = 0; token < training.split.text.tokenCount(); ++token)
      rows[encoded.rowOf(token)][0] += encoded.rowOf(token) >= Lexicon::kUnknownRows ? 1 : 0;
    for (int word = 0; word < lexicon.words().size(); ++word)
      rows[Lexicon::kUnknownRows + word][1] = training.vectors.words.contains(lexicon.words()[word]) ? 1 : 0;
    return facts;
  }

  static Tensor shifted(const Tensor& x, const Sequences& windows, int offset) {
    return withNeighbours(x, windows, 1).narrow(1, (1 + offset) * x.size(1), x.size(1));
  }

  static Tensor sumOfParts(const Tensor& x, int size) {
    return x.size(1) == size ? x : x.slice(1, 0, size).add(x.slice(1, size));
  }

  /// In CWS, and with no character encoder, there is only w.
  int parts() const { return words_.size() > size_ ? 2 : 1; }

  Tensor signals(const Batch& batch) const {
    const Tensor facts = facts_.cpu(), result = at::empty({batch.size(), kSignals});
    const Rows known(facts), out(result);
    for (int token = 0; token < batch.size(); ++token) {
      const int row = batch.source.rowOf(batch.tokens[token]);
      const bool isNew = row >= facts.size(0);  // It came from the vector file after training.
      const float count = isNew ? 0 : known[row][0];
      const auto below = [&](float limit) { return count < limit ? 1.0F : 0.0F; };
      std::ranges::copy(std::array{std::tanh(count / 100), below(5), below(10), below(100), isNew ? 1 : known[row][1]},
                        out[token]);
    }
    return result.to(facts_.device());
  }

  WordEncoder words_;
  int size_;
  int units_;
  Tensor facts_;
  Linear wordGates_;
  LstmLayer lstm_;
  std::optional<Linear> characters_;
  std::vector<Direction> directions_;
};

}  // namespace

std::unique_ptr<Encoder> makeReliability(const Blueprint& blueprint) {
  return std::make_unique<Reliability>(blueprint);
}

}  // namespace tagscope
