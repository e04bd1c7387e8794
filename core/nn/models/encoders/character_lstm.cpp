#include "nn/models/encoders/character_encoder.h"

namespace tagscope {
namespace {

/// The last state of each direction of a BiLSTM over the word.
class CharacterLstm : public CharacterEncoder {
 public:
  explicit CharacterLstm(const Blueprint& blueprint)
      : CharacterEncoder(blueprint),
        units_(blueprint.settings.model.charUnits()),
        lstm_(blueprint.parameters, "chars.lstm", blueprint.settings.model.charDim(), units_, 2) {}

  int size() const override { return 2 * units_; }

  Tensor forward(const Spellings& spellings) const override {
    const Tensor states =
        lstm_(gatherRows(distinctCharacters(spellings), spellings.characters.indexOf), spellings.words);
    std::vector<int> ends;  // With a row for each direction: forwards at the last character, backwards at the first.
    for (int word = 0; word < spellings.words.count(); ++word) {
      ends.push_back(2 * (spellings.words[word].end - 1));
      ends.push_back(2 * spellings.words[word].begin + 1);
    }
    return gatherRows(states.view({-1, units_}), ends).view({-1, size()});
  }

 private:
  int units_;
  LstmLayer lstm_;
};

}  // namespace

std::unique_ptr<CharacterEncoder> makeCharacterLstm(const Blueprint& blueprint) {
  return std::make_unique<CharacterLstm>(blueprint);
}

}  // namespace tagscope
