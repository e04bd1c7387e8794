#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tagscope {

/// Numbers distinct strings from zero, in order of first appearance.
class Vocabulary {
 public:
  static constexpr int kMissing = -1;

  Vocabulary() = default;
  explicit Vocabulary(const std::vector<std::string>& strings) {
    for (const std::string& text : strings) add(text);
  }

  int add(std::string_view text);
  int find(std::string_view text) const;

  bool contains(std::string_view text) const { return find(text) != kMissing; }
  const std::string& operator[](int id) const { return strings_[id]; }
  int size() const { return static_cast<int>(strings_.size()); }
  const std::vector<std::string>& strings() const { return strings_; }

 private:
  struct Slot {
    std::uint32_t hash = 0;
    int id = kMissing;
  };

  /// The one that has the text, or else the free one where it belongs.
  std::size_t slotOf(std::string_view text, std::uint32_t hash) const;

  std::vector<std::string> strings_;
  /// A flat table of ids, at most half full. A map would hold each string twice, and miss the cache three times as
  /// often.
  std::vector<Slot> slots_;
};

}  // namespace tagscope
