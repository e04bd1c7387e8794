#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/json_fwd.h"
#include "settings/settings.h"

namespace tagscope {

/// A setting that two systems do not share. Without values it is what they learnt from, such as "training gold".
struct Difference {
  std::string setting;
  std::string before;
  std::string after;

  /// Whether it only says which sentences are read, and how.
  bool isContext() const;
  bool isOfData() const { return before.empty(); }
  /// "hidden (from 100 to 24)".
  std::string text() const;
};

/// A way of tagging, under the name that its runs have in a study.
struct System {
  /// Predictions from elsewhere. With a window, they are part of the sweep that has this name.
  struct Imported {
    std::optional<WindowConfig> window;
    std::string sweep;
  };
  /// An outside checkpoint that is run as it is: a frozen encoder with a softmax.
  struct Classifier {
    Settings settings;
  };
  /// The user's own program, which a study never runs by itself.
  struct Command {
    std::string line;
    WindowConfig window;
  };
  /// The document vote over another system.
  struct Vote {
    std::string source;
  };

  std::string name;
  std::variant<Imported, Settings, Classifier, Command, Vote> kind;
  std::string labelMap;  ///< For a loaded tagger whose labels are not its corpus's.

  /// Takes what any release has stored, and null for predictions without a window.
  static System fromJson(std::string name, const nlohmann::json& stored);
  /// Complete, so that it means the same whatever the defaults become.
  Json toJson() const;

  /// Null unless it can be trained here.
  const Settings* trained() const { return std::get_if<Settings>(&kind); }
  /// The same, or a classifier's.
  const Settings* settings() const;
  /// Null if it is not known.
  const WindowConfig* window() const;
  /// Both are empty for the other kinds.
  std::string command() const;
  std::string voteOver() const;
  bool isControl() const { return window() && window()->shuffled(); }
  /// Its name as it is shown, with a control marked as one.
  std::string title() const { return titleOf(name, isControl()); }
  static std::string titleOf(const std::string& name, bool isControl);

  /// Runs that are trained again move to "NAME (earlier)", which is generation 1, and on to "NAME (earlier 2)".
  static std::string earlierName(const std::string& name, int generation = 1);
  int generation() const;
  /// The name of generation 0.
  std::string latestName() const;

  /// All that defines it: two systems with equal values tag alike.
  OptionValues values() const;
  /// What systems that differ in k alone have in common.
  OptionValues family() const;
  /// Such as "seq jtd".
  std::string familyName() const;
  std::vector<Difference> differencesTo(const System& other) const;
  /// In words, or as the options that differ from the defaults would be typed.
  std::string description() const;
};

/// "k is 5, not 10", for each setting that differs.
std::string describeDifferences(const System& one, const System& other);

}  // namespace tagscope
