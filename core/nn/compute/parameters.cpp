#include "nn/compute/parameters.h"

#include <ATen/ops/empty.h>

#include "base/errors.h"
#include "base/strings.h"

namespace tagscope {

void Parameters::startFrom(const std::string& prefix, Weights pretrained, std::string file) {
  pretrained_ = prefix;
  saved_ = std::move(pretrained);
  file_ = std::move(file);
}

Tensor Parameters::uniform(const std::string& name, at::IntArrayRef shape, double bound) {
  return table(name, shape, bound).requires_grad_(frozen_.empty() || !name.starts_with(frozen_));
}

Tensor Parameters::constant(const std::string& name, at::IntArrayRef shape, double value) {
  Tensor values = uniform(name, shape, 0);
  if (isFresh(name)) values.detach().fill_(value);
  return values;
}

Tensor Parameters::table(const std::string& name, at::IntArrayRef shape, double bound) {
  Tensor values;
  if (isFresh(name)) {
    values = at::empty(shape);
    for (float& value : valuesOf(values)) value = static_cast<float>((2 * random_.uniform() - 1) * bound);
  } else {
    auto saved = saved_.extract(name);
    if (!saved) throw InputError({file_}, fmt::format("the weight {} is missing", inQuotes(name)));
    values = saved.mapped();
    if (values.sizes() != shape) {
      throw InputError({file_}, fmt::format("the weight {} has the shape {}, but the model's other files call for {}",
                                            inQuotes(name), c10::str(values.sizes()), c10::str(shape)));
    }
  }
  return all_[name] = values.to(device_);
}

void Parameters::checkAllUsed() const {
  if (saved_.empty() || !loading_) return;
  throw InputError({file_}, fmt::format("the weight {} has no place in a model with these settings",
                                        inQuotes(saved_.begin()->first)));
}

const std::string& Parameters::extra(const std::string& name) const {
  if (extras_.contains(name)) return extras_.at(name);
  throw InputError({file_}, fmt::format("needs {} from extras.json, which is missing", inQuotes(name)));
}

void addWithPrefix(const Weights& from, const std::string& prefix, Weights& to) {
  for (const auto& [name, tensor] : from) to[prefix + name] = tensor;
}

void copyWeights(const Weights& from, const Weights& to) {
  for (const auto& [name, tensor] : to) tensor.detach().copy_(from.at(name).detach());
}

}  // namespace tagscope
