#include "nn/input/batch.h"

#include <bit>
#include <unordered_map>

namespace tagscope {

Distinct::Distinct(const std::vector<int>& all) : indexOf(all.size()) {
  // Open addressing: std::unordered_map would allocate for every value of every batch.
  std::vector<int> slots(std::bit_ceil(2 * all.size() + 1), -1);
  const std::size_t mask = slots.size() - 1;
  for (std::size_t i = 0; i < all.size(); ++i) {
    std::size_t slot = (all[i] * 0x9e3779b97f4a7c15ULL >> 32) & mask;
    while (slots[slot] >= 0 && values[slots[slot]] != all[i]) slot = (slot + 1) & mask;
    if (slots[slot] < 0) {
      slots[slot] = static_cast<int>(values.size());
      values.push_back(all[i]);
    }
    indexOf[i] = slots[slot];
  }
}

void Targets::addSentence(int firstRow, Range sentence) {
  sentences.add(sentence.size());
  for (int i = 0; i < sentence.size(); ++i) {
    rows.push_back(firstRow + i);
    tokens.push_back(sentence.begin + i);
  }
}

Batch::Batch(const EncodedText& encoded, std::span<const Window> group) : source(encoded) {
  std::vector<int> allTypes;
  for (const Window& window : group) {
    windows.add(window.tokens);
    targets.windows.add(window.targetTokens);
    for (int position = 0; position < std::ssize(window.sentences); ++position) {
      const Range range = encoded.text->tokensOf(window.sentences[position]);
      if (window.targets.contains(position)) targets.addSentence(size(), range);
      sentences.add(range.size());
      for (int token = range.begin; token < range.end; ++token) {
        tokens.push_back(token);
        foldedTypes.push_back(encoded.foldedTypes[allTypes.emplace_back(encoded.text->typeOf(token))]);
        stems.push_back(encoded.stems[allTypes.back()]);
      }
    }
  }
  types = Distinct(allTypes);
}

}  // namespace tagscope
