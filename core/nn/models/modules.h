#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "base/progress.h"
#include "corpus/corpus.h"
#include "settings/settings.h"

namespace tagscope {

class Aggregator;
class CharacterEncoder;
class Decoder;
class Encoder;
class Lexicon;
class Parameters;
class TagSet;
struct WordVectors;

/// What a fresh model may learn from before its first update.
struct TrainingData {
  const Split& split;
  const WordVectors& vectors;
};

/// What a module is built from.
struct Blueprint {
  const Settings& settings;
  const std::vector<std::string>& labels;
  const TagSet& tags;
  const Lexicon& lexicon;
  Parameters& parameters;
  int lookupSize;
  const TrainingData* training;  ///< Null when a saved model is loaded.
  const Progress& progress;
  int wordSize = 0;   ///< Of e, once it is known.
  int stateSize = 0;  ///< Of h, likewise.
};

template <class Module>
struct ModuleEntry {
  std::string name;
  std::unique_ptr<Module> (*make)(const Blueprint& blueprint);
  double cost = 1;  ///< Its training time against the table's first entry, for estimates.
};

// The options in settings/settings.h offer the same names.
const std::vector<ModuleEntry<Encoder>>& architectures();

const std::vector<ModuleEntry<CharacterEncoder>>& characterEncoders();
const std::vector<ModuleEntry<Aggregator>>& aggregators();
const std::vector<ModuleEntry<Decoder>>& decoders();

/// The name has been checked by Settings.
template <class Module>
const ModuleEntry<Module>& entryNamed(const std::vector<ModuleEntry<Module>>& table, const std::string& name) {
  return *std::ranges::find(table, name, &ModuleEntry<Module>::name);
}

/// Null for an entry that stands for no module.
template <class Module>
std::unique_ptr<Module> makeModule(const std::vector<ModuleEntry<Module>>& table, const std::string& name,
                                   const Blueprint& blueprint) {
  const auto make = entryNamed(table, name).make;
  return make ? make(blueprint) : nullptr;
}

}  // namespace tagscope
