#include "corpus/io/proposal/layer.h"

#include <algorithm>
#include <set>

namespace tagscope {

int Layer::coverage() const { return static_cast<int>(std::ssize(labels) - std::ranges::count(labels, "")); }

bool Layer::isDense() const { return 10L * coverage() > 7 * std::ssize(labels); }

bool Layer::goesWith(const Layer& inner) const {
  const std::set<std::string> own(labels.begin(), labels.end());
  bool encloses = !isDense();
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (inner.labels[i].empty()) continue;
    if (own.contains(inner.labels[i])) return true;
    encloses = encloses && !labels[i].empty();
  }
  return encloses;
}

bool Layer::rivals(const Layer& other) const {
  int agreeing = 0;
  for (std::size_t i = 0; i < labels.size(); ++i)
    agreeing += !labels[i].empty() && labels[i] == other.labels[i] ? 1 : 0;
  return labels != other.labels && 2 * agreeing > coverage();
}

}  // namespace tagscope
