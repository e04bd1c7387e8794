#include "corpus/flaws.h"

#include "base/strings.h"

namespace tagscope {

Flaws Flaws::fromNames(const ByName& counts) {
  Flaws flaws;
  for (std::size_t i = 0; i < kFlaws.size(); ++i) {
    if (const auto count = counts.find(kFlaws[i].name); count != counts.end()) flaws.counts_[i] = count->second;
  }
  return flaws;
}

Flaws::ByName Flaws::byName() const {
  ByName counts;
  for (std::size_t i = 0; i < kFlaws.size(); ++i) {
    if (counts_[i] > 0) counts[kFlaws[i].name] = counts_[i];
  }
  return counts;
}

std::vector<std::string> Flaws::phrases() const {
  std::vector<std::string> all;
  for (std::size_t i = 0; i < kFlaws.size(); ++i) {
    if (counts_[i] > 0) all.push_back(counted(counts_[i], kFlaws[i].noun) + " " + kFlaws[i].what);
  }
  return all;
}

Flaws& Flaws::operator+=(const Flaws& other) {
  for (std::size_t i = 0; i < kFlaws.size(); ++i) counts_[i] += other.counts_[i];
  return *this;
}

}  // namespace tagscope
