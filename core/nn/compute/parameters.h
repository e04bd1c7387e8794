#pragma once

#include <map>
#include <string>

#include "base/random.h"
#include "nn/compute/ops/fused.h"

namespace tagscope {

using Weights = std::map<std::string, Tensor>;
/// What a module saves beside its weights, such as a vocabulary of its own.
using Extras = std::map<std::string, std::string>;

/// Among them, what the user should know of how the model was read.
inline constexpr const char* kNoteExtra = "note";

/// The weights that an encoder wants trained otherwise than the rest.
struct ParameterGroups {
  std::string fineTuned;             ///< The start of the names of a pretrained encoder's weights.
  Tensor sparseTable;                ///< Only the rows that a batch has read are updated.
  std::vector<bool> pretrainedRows;  ///< Of that table: they learn at the vector rate.
  std::vector<int> trainedRows;      ///< In order, if the table is a fine-tuned encoder's. No other row can change.
};

/// Rows of the sparse table, copied out so that they get a gradient.
struct TableRows {
  std::vector<int> numbers;
  Tensor values;
};

/// Makes and owns a model's weights. It draws from its own generator, since LibTorch's is shared by all runs.
class Parameters {
 public:
  /// Fresh weights.
  Parameters(std::uint64_t seed, c10::Device device) : random_(seed), device_(device) {}
  /// Saved weights. Asking for one that is missing or has another shape throws an InputError that names `file`.
  Parameters(Weights saved, std::string file, c10::Device device, Extras extras = {})
      : random_(0),
        device_(device),
        saved_(std::move(saved)),
        file_(std::move(file)),
        loading_(true),
        extras_(std::move(extras)) {}

  /// All weights whose names start with `prefix` will come from these.
  void startFrom(const std::string& prefix, Weights pretrained, std::string file);
  /// Weights whose names start with `prefix` will not be trained. It has to be said before they are made.
  void freeze(std::string prefix) { frozen_ = std::move(prefix); }

  /// Uniform in [-bound, bound].
  Tensor uniform(const std::string& name, at::IntArrayRef shape, double bound);
  Tensor constant(const std::string& name, at::IntArrayRef shape, double value);
  /// Outside autograd: for a table whose rows the optimizer updates, or for what a module fills in itself.
  Tensor table(const std::string& name, at::IntArrayRef shape, double bound);

  /// Whether this weight is, or would be, drawn at random.
  bool isFresh(const std::string& name) const {
    return !loading_ && (pretrained_.empty() || !name.starts_with(pretrained_));
  }
  /// Whether it is among the saved or pretrained weights that have not been asked for yet.
  bool has(const std::string& name) const { return saved_.contains(name); }
  bool loading() const { return loading_; }
  c10::Device device() const { return device_; }
  const Weights& all() const { return all_; }
  ParameterGroups& groups() { return groups_; }
  const ParameterGroups& groups() const { return groups_; }
  /// Throws an InputError if a saved weight was never asked for. A checkpoint may have pretrained ones to spare.
  void checkAllUsed() const;

  void setExtra(const std::string& name, std::string text) { extras_[name] = std::move(text); }
  /// Throws an InputError if it is missing.
  const std::string& extra(const std::string& name) const;
  const Extras& extras() const { return extras_; }

 private:
  Random random_;
  c10::Device device_;
  Weights saved_;
  std::string file_;
  bool loading_ = false;
  Extras extras_;
  std::string pretrained_;
  std::string frozen_;
  Weights all_;
  ParameterGroups groups_;
};

/// Adds the weights to `to`, with a prefix before their names.
void addWithPrefix(const Weights& from, const std::string& prefix, Weights& to);
/// Overwrites each tensor of `to` with its namesake in `from`.
void copyWeights(const Weights& from, const Weights& to);

}  // namespace tagscope
