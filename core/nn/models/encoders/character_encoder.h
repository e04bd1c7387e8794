#pragma once

#include <cmath>
#include <memory>

#include "nn/compute/layers.h"
#include "nn/input/batch.h"
#include "nn/models/modules.h"

namespace tagscope {

/// The characters of a batch's distinct words.
struct Spellings {
  explicit Spellings(const Batch& batch) {
    std::vector<int> all;
    for (const int type : batch.types.values) {
      const std::vector<int>& spelling = batch.source.spellings[type];
      words.add(static_cast<int>(spelling.size()));
      all.insert(all.end(), spelling.begin(), spelling.end());
    }
    characters = Distinct(all);
  }

  Sequences words;
  Distinct characters;
};

/// Reads the spelling of each distinct word of a batch.
class CharacterEncoder {
 public:
  explicit CharacterEncoder(const Blueprint& blueprint)
      : embeddings_(blueprint.parameters.uniform(
            "chars.embeddings", {blueprint.lexicon.characterCount(), blueprint.settings.model.charDim()},
            std::numbers::sqrt3)) {}
  virtual ~CharacterEncoder() = default;

  virtual int size() const = 0;
  /// [distinct words, size]
  virtual Tensor forward(const Spellings& spellings) const = 0;

 protected:
  Tensor distinctCharacters(const Spellings& spellings) const {
    return gatherRows(embeddings_, spellings.characters.values);
  }

 private:
  Tensor embeddings_;
};

std::unique_ptr<CharacterEncoder> makeCharacterCnn(const Blueprint& blueprint);
std::unique_ptr<CharacterEncoder> makeCharacterLstm(const Blueprint& blueprint);

}  // namespace tagscope
