#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "nn/settings.h"

namespace tagscope {

class Aggregator;
class CharacterEncoder;
class Decoder;
class Parameters;
class TagSet;

/// What a module is built from.
struct Blueprint {
  const Settings& settings;
  const TagSet& tags;
  Parameters& parameters;
  int alphabetSize = 0;
  int wordSize = 0;  ///< Of e. Known once the word encoder is built.
};

template <class Module>
struct ModuleEntry {
  std::string name;
  std::unique_ptr<Module> (*make)(const Blueprint& blueprint);
};

const std::vector<ModuleEntry<CharacterEncoder>>& characterEncoders();
const std::vector<ModuleEntry<Aggregator>>& aggregators();
const std::vector<ModuleEntry<Decoder>>& decoders();

template <class Entry>
std::vector<std::string> namesIn(const std::vector<Entry>& table) {
  std::vector<std::string> names(table.size());
  std::ranges::transform(table, names.begin(), &Entry::name);
  return names;
}

/// The name has been checked by Settings. Null for an entry that stands for no module.
template <class Module>
std::unique_ptr<Module> makeModule(const std::vector<ModuleEntry<Module>>& table, const std::string& name,
                                   const Blueprint& blueprint) {
  const auto make = std::ranges::find(table, name, &ModuleEntry<Module>::name)->make;
  return make ? make(blueprint) : nullptr;
}

}  // namespace tagscope
