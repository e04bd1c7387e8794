#include "nn/models/modules.h"

#include "nn/models/aggregators/aggregator.h"
#include "nn/models/decoders/decoder.h"
#include "nn/models/encoders/character_encoder.h"

namespace tagscope {

// Each lives in a file of its own in published/.
std::unique_ptr<Encoder> makeTener(const Blueprint&), makeGrn(const Blueprint&), makeReliability(const Blueprint&),
    makeHierarchical(const Blueprint&), makeFlair(const Blueprint&);

const std::vector<ModuleEntry<Encoder>>& architectures() {
  static const std::vector<ModuleEntry<Encoder>> all{
      {"bilstm", makeStandardEncoder},
      {"tener", makeTener, 3.5},
      {"grn", makeGrn, 2.5},
      {"reliability", makeReliability, 2},
      {"hierarchical", makeHierarchical, 2.5},
      {"flair", makeFlair, 2.5},
  };
  return all;
}

const std::vector<ModuleEntry<CharacterEncoder>>& characterEncoders() {
  static const std::vector<ModuleEntry<CharacterEncoder>> all{
      {"cnn", makeCharacterCnn}, {"lstm", makeCharacterLstm, 1.5}, {"none", nullptr, 0.9}};
  return all;
}

const std::vector<ModuleEntry<Aggregator>>& aggregators() {
  static const std::vector<ModuleEntry<Aggregator>> all{{"sentence", makeSeq},
                                                        {"seq", makeSeq},
                                                        {"bow", makeBow, 1.2},
                                                        {"graph", makeGraph, 1.15},
                                                        {"mentions", makeMentions, 1.2}};
  return all;
}

const std::vector<ModuleEntry<Decoder>>& decoders() {
  static const std::vector<ModuleEntry<Decoder>> all{{"crf", makeCrf},          {"mlp", makeMlp},
                                                     {"shared", makeShared, 2}, {"fip", makeFip, 2.3},
                                                     {"jtd", makeJtd, 2.2},     {"spans", makeSpans, 1.5}};
  return all;
}

}  // namespace tagscope
