#include "nn/modules.h"

#include "nn/aggregators/aggregator.h"
#include "nn/decoders/decoder.h"
#include "nn/encoders/character_encoder.h"

namespace tagscope {

const std::vector<ModuleEntry<CharacterEncoder>>& characterEncoders() {
  static const std::vector<ModuleEntry<CharacterEncoder>> all{
      {"cnn", makeCharacterCnn}, {"lstm", makeCharacterLstm}, {"none", nullptr}};
  return all;
}

const std::vector<ModuleEntry<Aggregator>>& aggregators() {
  static const std::vector<ModuleEntry<Aggregator>> all{
      {"sentence", makeSeq}, {"seq", makeSeq}, {"bow", makeBow}, {"graph", makeGraph}};
  return all;
}

const std::vector<ModuleEntry<Decoder>>& decoders() {
  static const std::vector<ModuleEntry<Decoder>> all{
      {"crf", makeCrf}, {"mlp", makeMlp}, {"shared", makeShared}, {"fip", makeFip}, {"jtd", makeJtd}};
  return all;
}

}  // namespace tagscope
