#pragma once

#include <functional>
#include <ranges>
#include <vector>

namespace tagscope {

/// The numbers in [begin, end).
struct Range {
  int begin = 0;
  int end = 0;

  int size() const { return end - begin; }
  bool contains(int index) const { return begin <= index && index < end; }
  bool operator==(const Range&) const = default;
};

/// What the function, or the member, gives for each item.
template <class Value, class Items, class Function>
std::vector<Value> mapped(Items&& items, const Function& function) {
  std::vector<Value> values;
  values.reserve(std::ranges::size(items));
  for (auto&& item : items) values.push_back(std::invoke(function, item));
  return values;
}

}  // namespace tagscope
