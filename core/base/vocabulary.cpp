#include "base/vocabulary.h"

#include <algorithm>
#include <utility>

namespace tagscope {
namespace {

std::uint32_t shortHashOf(std::string_view text) {
  return static_cast<std::uint32_t>(std::hash<std::string_view>()(text));
}

}  // namespace

std::size_t Vocabulary::slotOf(std::string_view text, std::uint32_t hash) const {
  const std::size_t mask = slots_.size() - 1;
  std::size_t at = hash & mask;
  while (slots_[at].id != kMissing && (slots_[at].hash != hash || strings_[slots_[at].id] != text))
    at = (at + 1) & mask;
  return at;
}

int Vocabulary::find(std::string_view text) const {
  return slots_.empty() ? kMissing : slots_[slotOf(text, shortHashOf(text))].id;
}

int Vocabulary::add(std::string_view text) {
  constexpr std::size_t kFewestSlots = 16;
  if (2 * strings_.size() >= slots_.size()) {
    for (const Slot old : std::exchange(slots_, std::vector<Slot>(std::max(kFewestSlots, 2 * slots_.size())))) {
      if (old.id != kMissing) slots_[slotOf(strings_[old.id], old.hash)] = old;
    }
  }
  const std::uint32_t hash = shortHashOf(text);
  Slot& slot = slots_[slotOf(text, hash)];
  if (slot.id != kMissing) return slot.id;
  strings_.emplace_back(text);
  slot = {hash, size() - 1};
  return slot.id;
}

}  // namespace tagscope
