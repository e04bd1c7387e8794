#include "settings/system.h"

#include <algorithm>

#include "base/errors.h"
#include "base/json.h"
#include "base/strings.h"
#include "base/vocabulary.h"
#include "settings/options.h"

namespace tagscope {
namespace {

constexpr int kSettingsVersion = 3;

/// The one place that knows what earlier releases stored.
OptionValues upgrade(const nlohmann::json& stored) {
  if (!stored.is_object()) throw InputError("the settings are not a JSON object");
  const nlohmann::json version = stored.value("version", nlohmann::json(1));  // Version 1 did not name itself.
  if (!version.is_number_integer() || version < 1 || version > kSettingsVersion)
    throw InputError("the settings were written by a newer version of Tagscope");

  OptionValues values;
  for (const auto& [name, value] : stored.items())
    values[name] = value.is_string() ? value.get<std::string>() : value.dump();
  values.erase("version");
  // Among these are gate-rate, stem and casing, whose present defaults would change an old model's tags.
  for (const Option& option : modelOptions()) {
    if (option.formerly) values.try_emplace(option.name, option.formerly);
  }
  if (version == 1 && stored.value("recipe", "default") == "default") values["recipe"] = "classic";
  if (values["token-classifier"] == "true") values["context"] = "sentence";  // It said seq at a larger k.
  return values;
}

/// Whether the option is part of what defines the system.
bool defines(const Option& option, const System& system) {
  const bool isOfWindow = option.name == "k" || option.name == "window" || option.name == "shuffle-context";
  if (system.trained()) return option.appliesTo(*system.trained());
  return system.window() &&
         (isOfWindow || (system.settings() && (option.name == "encoder" || option.name == "precision")));
}

/// What says which kind of system it is.
OptionValues marksOf(const System& system) {
  const auto* imported = std::get_if<System::Imported>(&system.kind);
  OptionValues marks{{"token-classifier", std::holds_alternative<System::Classifier>(system.kind) ? "true" : ""},
                     {"command", system.command()},
                     {"imported", imported ? imported->sweep : ""},
                     {"vote", system.voteOver()},
                     {"map", system.labelMap}};
  std::erase_if(marks, [](const auto& mark) { return mark.second.empty(); });
  return marks;
}

Settings settingsOrWindow(const System& system) {
  return system.settings() ? *system.settings()
                           : Settings{.window = system.window() ? *system.window() : WindowConfig()};
}

}  // namespace

bool Difference::isContext() const {
  return Vocabulary({"context", "k", "window", "shuffle-context", "train-window", "residual"}).contains(setting);
}

std::string Difference::text() const {
  return isOfData() ? setting : fmt::format("{} (from {} to {})", setting, before, after);
}

System System::fromJson(std::string name, const nlohmann::json& stored) {
  if (stored.is_null()) return {std::move(name)};
  OptionValues values = upgrade(stored);
  const auto take = [&](const char* key) { return values.contains(key) ? values.extract(key).mapped() : ""; };
  const std::string command = take("command"), sweep = take("imported"), labelMap = take("map");
  const bool isClassifier = take("token-classifier") == "true";
  if (!command.empty() || !sweep.empty()) values["context"] = "seq";

  const Settings settings = Settings::from(values);
  System system{std::move(name), settings, labelMap};
  if (isClassifier) system.kind = Classifier{settings};
  if (!command.empty()) system.kind = Command{command, settings.window};
  if (!sweep.empty()) system.kind = Imported{settings.window, sweep};
  return system;
}

Json System::toJson() const {
  if (!window()) return {};
  const Settings all = settingsOrWindow(*this);
  Json object;
  for (const Option& option : modelOptions()) {
    if (settings() || defines(option, *this)) object[option.name] = option.json(all);
  }
  for (const auto& [key, text] : marksOf(*this)) object[key] = key == "token-classifier" ? Json(true) : Json(text);
  object["version"] = kSettingsVersion;
  return object;
}

const Settings* System::settings() const {
  const auto* classifier = std::get_if<Classifier>(&kind);
  return classifier ? &classifier->settings : trained();
}

const WindowConfig* System::window() const {
  if (const auto* imported = std::get_if<Imported>(&kind)) return imported->window ? &*imported->window : nullptr;
  if (const auto* program = std::get_if<Command>(&kind)) return &program->window;
  return settings() ? &settings()->window : nullptr;
}

std::string System::command() const {
  return std::holds_alternative<Command>(kind) ? std::get<Command>(kind).line : "";
}

std::string System::voteOver() const { return std::holds_alternative<Vote>(kind) ? std::get<Vote>(kind).source : ""; }

std::string System::titleOf(const std::string& name, bool isControl) {
  return isControl && name.find("control") == std::string::npos ? name + " (control)" : name;
}

std::string System::earlierName(const std::string& name, int generation) {
  return generation == 0 ? name
                         : fmt::format("{} (earlier{})", name, generation == 1 ? "" : fmt::format(" {}", generation));
}

int System::generation() const {
  constexpr std::string_view kMark = " (earlier";
  const std::size_t mark = name.rfind(kMark);
  if (mark == std::string::npos || !name.ends_with(')')) return 0;
  const std::size_t after = mark + kMark.size();
  const int number =
      parseNumber<int>(trimBlanks(std::string_view(name).substr(after, name.size() - 1 - after))).value_or(1);
  return number > 0 && name == earlierName(name.substr(0, mark), number) ? number : 0;
}

std::string System::latestName() const { return name.substr(0, name.size() - earlierName("", generation()).size()); }

OptionValues System::values() const {
  const Settings all = settingsOrWindow(*this);
  OptionValues found = marksOf(*this);
  for (const Option& option : modelOptions()) {
    if (defines(option, *this)) found[option.name] = option.get(all);
  }
  return found;
}

OptionValues System::family() const {
  System wide = *this;
  if (trained()) wide.kind = trained()->withWindows({{"k", "2"}});  // `sentence` is `seq` at k = 1.
  OptionValues all = wide.values();
  all.erase("k");
  if (generation() > 0) all["generation"] = std::to_string(generation());
  return all;
}

std::string System::familyName() const {
  if (const auto* imported = std::get_if<Imported>(&kind)) return imported->sweep;
  if (!settings()) return isControl() ? "command shuffled" : "command";
  std::string suggested = settings()->withWindows({{"k", "2"}}).suggestedName();
  if (!trained()) suggested = suggested.substr(0, suggested.rfind(" mlp"));
  const std::string_view size = settings()->model.hasAggregator() ? " k=2" : " sentence k=2";
  return suggested.erase(suggested.rfind(size), size.size());
}

std::vector<Difference> System::differencesTo(const System& other) const {
  OptionValues before = values(), after = other.values();
  // An option that only one has follows from another difference, unless it names a file or a kind.
  for (const auto& [side, marks] : {std::pair(&after, marksOf(*this)), {&before, marksOf(other)}}) {
    for (const auto& [key, text] : marks) side->try_emplace(key);
    for (const Option& option : modelOptions()) {
      if (option.path != Option::Path::None) side->try_emplace(option.name);
    }
  }
  const auto shown = [](const std::string& value) { return value.empty() ? "none" : value; };
  std::vector<Difference> differences;
  for (const auto& [key, value] : before) {
    if (after.contains(key) && after[key] != value) differences.push_back({key, shown(value), shown(after[key])});
  }
  return differences;
}

std::string System::description() const {
  if (!window()) return voteOver().empty() ? "outside predictions" : "the document vote over " + voteOver();
  std::vector<std::string> parts;
  if (trained()) {
    const OptionValues chosen = trained()->chosenValues();
    for (const Option& option : modelOptions()) {
      if (!chosen.contains(option.name)) continue;
      const std::string& value = chosen.at(option.name);
      parts.push_back(option.holds<bool>() ? (value == "true" ? "--" : "--no-") + option.name
                                           : fmt::format("--{} {}", option.name, value));
    }
    if (!labelMap.empty()) parts.push_back("--map " + labelMap);
    return parts.empty() ? "the default model" : join(parts, " ");
  }

  parts = {settings()          ? fmt::format("the token classifier {} as it is", settings()->model.encoder())
           : command().empty() ? "outside predictions"
                               : "the command " + command(),
           "at " + windowSizeLabel(window()->k())};
  if (window()->rule().overlaps()) parts.push_back(window()->kind());
  if (isControl()) parts.emplace_back("shuffled");
  if (settings() && settings()->model.precision() == "int8") parts.emplace_back("int8");
  if (!labelMap.empty()) parts.push_back("with the map " + labelMap);
  return join(parts, ", ");
}

std::string describeDifferences(const System& one, const System& other) {
  std::vector<std::string> parts;
  for (const auto& [setting, before, after] : one.differencesTo(other))
    parts.push_back(fmt::format("{} is {}, not {}", setting, before, after));
  return listed(parts);
}

}  // namespace tagscope
