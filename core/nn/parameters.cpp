#include "nn/parameters.h"

#include <ATen/ops/empty.h>

#include "corpus/errors.h"
#include "corpus/strings.h"

namespace tagscope {

Tensor Parameters::uniform(const std::string& name, at::IntArrayRef shape, double bound) {
  return table(name, shape, bound).requires_grad_();
}

Tensor Parameters::table(const std::string& name, at::IntArrayRef shape, double bound) {
  Tensor values;
  if (loading_) {
    auto saved = saved_.extract(name);
    if (!saved) throw InputError(formatted("the weight {} is missing", inQuotes(name)));
    values = saved.mapped();
    if (values.sizes() != shape) {
      throw InputError(formatted("the weight {} has the shape {}, but the model's other files call for {}",
                                 inQuotes(name), c10::str(values.sizes()), c10::str(shape)));
    }
  } else {
    values = at::empty(shape);
    for (float& value : valuesOf(values)) value = static_cast<float>((2 * random_.uniform() - 1) * bound);
  }
  return all_[name] = values.to(device_);
}

void Parameters::checkAllUsed() const {
  if (!saved_.empty())
    throw InputError(
        formatted("the weight {} has no place in a model with these settings", inQuotes(saved_.begin()->first)));
}

}  // namespace tagscope
