#include "nn/pretrained/character_model.h"

#include "base/json.h"
#include "base/strings.h"

namespace tagscope {
namespace {

constexpr int kLanguageFormat = 1;
constexpr int kCharacterSize = 32;

}  // namespace

CharacterModel::Description CharacterModel::Description::parse(const std::string& text, const std::string& file) {
  return namingFile(file, [&] {
    const nlohmann::json json = parseJson(text);
    if (json.at("tagscope_language_model") > kLanguageFormat)
      throw InputError("was written by a newer version of Tagscope");
    return Description{json.at("units"), Vocabulary(json.at("characters").get<std::vector<std::string>>())};
  });
}

std::string CharacterModel::Description::toJson() const {
  return Json{{"tagscope_language_model", kLanguageFormat}, {"units", units}, {"characters", alphabet.strings()}}
             .dump() +
         "\n";
}

CharacterModel::CharacterModel(Description description, Parameters& parameters)
    : description_(std::move(description)),
      embeddings_(parameters.uniform("language.characters", {1 + description_.alphabet.size(), kCharacterSize},
                                     std::numbers::sqrt3)),
      lstm_(parameters, "language.lstm", kCharacterSize, units(), 2),
      next_(parameters, "language.next", units(), 1 + description_.alphabet.size()),
      previous_(parameters, "language.previous", units(), 1 + description_.alphabet.size()) {}

void CharacterModel::append(std::string_view text, std::vector<int>& numbers) const {
  for (const std::string_view character : characters(text))
    numbers.push_back(1 + description_.alphabet.find(character));
}

Tensor CharacterModel::states(std::span<const int> characters, const Sequences& sequences) const {
  return lstm_(gatherRows(embeddings_, characters), sequences);
}

Tensor CharacterModel::loss(std::span<const int> characters, const Sequences& sequences) const {
  const Tensor all = states(characters, sequences).view({-1, units()});
  const auto meanLoss = [&](const Linear& scores, int direction) {
    std::vector<int> rows, targets;
    for (int sequence = 0; sequence < sequences.count(); ++sequence) {
      for (int left = sequences[sequence].begin; left + 1 < sequences[sequence].end; ++left) {
        rows.push_back(2 * (left + direction) + direction);
        targets.push_back(characters[left + 1 - direction]);
      }
    }
    return scores(gatherRows(all, rows)).log_softmax(1).gather(1, indexTensor(targets, all).unsqueeze(1)).mean().neg();
  };
  return meanLoss(next_, 0).add(meanLoss(previous_, 1)).div(2);
}

}  // namespace tagscope
