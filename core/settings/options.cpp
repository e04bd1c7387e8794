#include "settings/options.h"

#include <algorithm>
#include <boost/pfr/core.hpp>

#include "base/errors.h"
#include "base/json.h"
#include "base/strings.h"

namespace tagscope {
namespace {

template <class Config>
void addOptions(std::vector<Option>& options, Config Settings::* part) {
  boost::pfr::for_each_field(Config(), [&]<class Index>(const auto& field, Index) {
    Option& option = options.emplace_back(field.info, field.info.name);
    option.fieldIn = [part](Settings& settings) { return &boost::pfr::get<Index::value>(settings.*part).value; };
    for (const std::string_view choice : splitAt(field.info.choices, '|')) {
      if (!choice.empty()) option.choices.emplace_back(choice);
    }
  });
}

std::vector<Option> makeOptions() {
  std::vector<Option> options;
  addOptions(options, &Settings::window);
  const auto ofWindow = std::ssize(options);
  addOptions(options, &Settings::model);
  addOptions(options, &Settings::training);
  // The window goes with the context, after the first two of the model's.
  std::rotate(options.begin(), options.begin() + ofWindow, options.begin() + ofWindow + 2);
  std::ranges::stable_partition(options, std::logical_not(), &Option::advanced);
  return options;
}

/// "all" or "128 words".
std::optional<int> sizeNotInSentences(std::string_view text) {
  if (lowerCase(text) == "all") return kWholeDocument;
  if (!text.ends_with("words")) return std::nullopt;
  const std::string_view number = trimBlanks(text.substr(0, text.rfind("words")));
  const int words = parseNumber<int>(number).value_or(0);
  if (words < 1 || words > kMostWordsInWindow)
    throw InputError(fmt::format("found {} for words, but expected a whole number from 1 to {}", inQuotes(number),
                                 withCommas(kMostWordsInWindow)));
  return windowOfWords(words);
}

}  // namespace

const std::vector<Option>& modelOptions() {
  static const std::vector<Option> all = makeOptions();
  return all;
}

const Option& optionNamed(const std::string& name) {
  const auto option = std::ranges::find(modelOptions(), name, &Option::name);
  if (option == modelOptions().end()) throw InputError(unknownName("option", name, namesIn(modelOptions())));
  return *option;
}

void applyValues(Settings& settings, const OptionValues& values) {
  for (const auto& [name, text] : values) optionNamed(name).set(settings, text);
}

bool Option::appliesTo(const Settings& settings) const {
  const ModelConfig& model = settings.model;
  const bool isStandard = model.architecture() == "bilstm", hasEncoder = isStandard && model.hasEncoder();
  switch (use) {
    case Use::Context: return model.context() != "sentence" || !model.hasAggregator();
    case Use::Standard: return isStandard;
    case Use::Lookup: return !hasEncoder;
    case Use::Vectors: return !hasEncoder && !model.vectors().empty();
    case Use::Encoder: return hasEncoder;
    case Use::FrozenEncoder: return hasEncoder && !model.finetune();
    case Use::TunedSoftmax: return model.finetune() && !model.hasAggregator();
    case Use::FineTuning: return hasEncoder && model.finetune();
    case Use::Flair: return model.architecture() == "flair";
    case Use::Graph: return model.context() == "graph";
    case Use::TagHistory: return model.decoder() == "shared" || model.decoder() == "fip" || model.decoder() == "jtd";
    case Use::Gate: return model.decoder() == "jtd";
    default: return true;
  }
}

std::string Option::get(const Settings& settings) const {
  if (name == "k") return windowSizeText(settings.window.k());
  return std::visit([](auto* field) { return fmt::format("{}", *field); }, fieldIn(const_cast<Settings&>(settings)));
}

Json Option::json(const Settings& settings) const {
  if (name == "k" && settings.window.k() >= kWholeDocument) return get(settings);
  return std::visit([](auto* field) { return Json(*field); }, fieldIn(const_cast<Settings&>(settings)));
}

void Option::set(Settings& settings, const std::string& text) const {
  if (const std::optional<int> k = name == "k" ? sizeNotInSentences(text) : std::nullopt) {
    settings.window.k.value = *k;
    return;
  }
  const auto refuse = [&](const std::string& expected) {
    throw InputError(fmt::format("found {} for {}, but expected {}", inQuotes(text), name, expected));
  };
  std::visit(
      [&]<class Value>(Value* field) {
        if constexpr (std::is_same_v<Value, std::string>) {
          if (!choices.empty() && std::ranges::find(choices, text) == choices.end())
            throw InputError(unknownName(name, text, choices));
          *field = text;
        } else if constexpr (std::is_same_v<Value, bool>) {
          if (text != "true" && text != "false") refuse("true or false");
          *field = text == "true";
        } else {
          const Value value = parseNumber<Value>(text).value_or(-1);
          if (!(value >= least && value <= most)) {
            refuse(fmt::format("a {} from {:.7g} to {:.7g}{}", std::is_integral_v<Value> ? "whole number" : "number",
                               least, most, name == "k" ? ", or all" : ""));
          }
          *field = value;
        }
      },
      fieldIn(settings));
}

Json windowSizeJson(int k) { return k >= kWholeDocument ? Json(windowSizeText(k)) : Json(k); }

}  // namespace tagscope
