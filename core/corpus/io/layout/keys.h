#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "base/errors.h"
#include "corpus/io/layout/layout.h"

namespace tagscope {

/// A choice of `Layout`, by its name in a TOML file. Flags, plans and the window's drop-downs are made from these.
struct LayoutKey {
  enum class Kind : std::uint8_t { Text, Number, Flag, List };
  /// One for each item of a list, and else one.
  using Values = std::vector<std::string>;

  std::string name;
  std::string help;
  Kind kind = Kind::Text;
  std::vector<std::string> choices;  ///< Empty if it can be anything.
  bool isOption = false;             ///< It is a flag and a key of plans too.
  bool isMain = false;               ///< The window always shows it.
  bool namesFields = false;

  std::function<bool(const Layout&)> isOpen;
  std::function<Values(const Layout&)> get;
  /// Throws an InputError for a value that it cannot have.
  std::function<void(Layout&, const Values&)> set;
  std::function<void(Layout&)> reopen;
};

const std::vector<LayoutKey>& layoutKeys();

/// Takes the other's choices for those that are open.
void fillFrom(Layout& layout, const Layout& other);
/// Reopens the choices in which the other differs, so that what is left holds for both.
void keepCommon(Layout& layout, const Layout& other);

/// The choices that have been made, each with its explanation.
std::string toToml(const Layout& layout);
/// Throws an InputError that names the line.
Layout parseLayout(std::string_view toml, const std::string& file);
Layout loadLayout(const std::filesystem::path& file);

/// The error, followed by the layout with each of the values that fit one of its keys equally well.
InputError withRivalLayouts(const InputError& error, const Layout& layout, std::string_view key,
                            const std::vector<LayoutKey::Values>& values);

}  // namespace tagscope
