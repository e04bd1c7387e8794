#pragma once

#include "base/vocabulary.h"
#include "nn/compute/layers.h"

namespace tagscope {

/// Two LSTM language models over characters, one reading forwards and one backwards.
class CharacterModel {
 public:
  static constexpr const char* kPrefix = "language.";
  static constexpr const char* kDescriptionFile = "language-model.json";
  static constexpr const char* kWeightsFile = "language-model.safetensors";

  struct Description {
    int units = 0;
    Vocabulary alphabet;  ///< Numbered from 1, after the unknown character.

    static Description parse(const std::string& text, const std::string& file);
    std::string toJson() const;
  };

  CharacterModel(Description description, Parameters& parameters);

  const Description& description() const { return description_; }
  int units() const { return description_.units; }
  /// Adds the numbers of the text's characters.
  void append(std::string_view text, std::vector<int>& numbers) const;
  /// [characters, 2 × units], after each model has read the character.
  Tensor states(std::span<const int> characters, const Sequences& sequences) const;
  /// The mean negative log likelihood of a character, given those before it or those after it.
  Tensor loss(std::span<const int> characters, const Sequences& sequences) const;

 private:
  Description description_;
  Tensor embeddings_;
  LstmLayer lstm_;
  Linear next_, previous_;
};

}  // namespace tagscope
