#pragma once

#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "base/json_fwd.h"
#include "settings/settings.h"

namespace tagscope {

/// A field of `Settings`, as text.
struct Option : OptionInfo {
  using Pointer = std::variant<int*, double*, bool*, std::string*>;

  std::string name;
  std::vector<std::string> choices;
  std::function<Pointer(Settings&)> fieldIn;

  template <class Value>
  bool holds() const {
    Settings any;
    return std::holds_alternative<Value*>(fieldIn(any));
  }
  bool appliesTo(const Settings& settings) const;
  std::string get(const Settings& settings) const;
  /// As a number, a truth value or a string.
  Json json(const Settings& settings) const;
  void set(Settings& settings, const std::string& text) const;
};

/// In the order in which forms show them.
const std::vector<Option>& modelOptions();
/// Throws an InputError if there is none.
const Option& optionNamed(const std::string& name);
void applyValues(Settings& settings, const OptionValues& values);

/// What the architecture, the recipe and the encoder of `chosen` want, for the options that the user leaves alone.
OptionValues impliedValues(const Settings& chosen);
/// A number, or "all".
Json windowSizeJson(int k);

}  // namespace tagscope
