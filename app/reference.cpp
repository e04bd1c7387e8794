#include "app/reference.h"

#include <algorithm>
#include <map>

#include "base/strings.h"
#include "corpus/io/layout/keys.h"

namespace tagscope::cli {
namespace {

constexpr std::string_view kExample = "Example: ", kTableHead = "| Option | Meaning |\n| --- | --- |\n";

std::string escaped(std::string_view text, std::string_view special) {
  std::string safe;
  for (const char c : text) safe += special.find(c) == std::string_view::npos ? std::string{c} : std::string{'\\', c};
  return safe;
}

std::string rowOf(const CLI::Option& option) {
  std::string name = upperCase(option.get_name(/*positional=*/true));
  if (option.nonpositional()) {
    name = "--" + join(option.get_lnames(), ", --");
    // What follows a colon is a range, which the message for a bad value gives.
    if (const std::string type = option.get_type_name(); option.get_items_expected_max() > 0)
      name += " " + type.substr(0, type.find(':'));
  }
  std::string meaning = option.get_description();
  if (!meaning.empty() && !meaning.ends_with('.') && !meaning.ends_with('?')) meaning += '.';
  if (option.get_required()) meaning += " Required.";
  if (!option.get_default_str().empty()) meaning += fmt::format(" Default: {}.", option.get_default_str());
  return fmt::format("| `{}` | {} |\n", escaped(name, "|"), trimBlanks(escaped(meaning, "|*<")));
}

std::string rowsOf(const CLI::App& command) {
  std::string rows;
  std::vector<const CLI::Option*> options = command.get_options();
  std::ranges::stable_partition(options, &CLI::Option::get_positional);
  for (const CLI::Option* option : options) {
    if (option != command.get_help_ptr()) rows += rowOf(*option);
  }
  return rows;
}

/// A group of options that an earlier command has too becomes a link. `groups` has those commands, by the group's rows.
std::string sectionOf(const CLI::App& command, const std::string& name, std::map<std::string, std::string>& groups) {
  const std::string& about = command.get_description();
  std::string own = fmt::format("\n## {}\n\n{}{}\n", name, about, about.ends_with('?') ? "" : "."), inner;
  if (const std::string footer = command.get_footer(); footer.starts_with(kExample))
    own += fmt::format("\n```sh\n{}\n```\n", footer.substr(kExample.size()));
  own += fmt::format("\n{}{}", kTableHead, rowsOf(command));
  for (const CLI::App* part : command.get_subcommands({})) {
    if (part->get_group().empty()) continue;  // --help hides it too.
    if (!part->get_name().empty()) {
      inner += sectionOf(*part, name + " " + part->get_name(), groups);
    } else if (const auto [first, isNew] = groups.try_emplace(rowsOf(*part), name); isNew) {
      own += fmt::format("\n**{}.**{}\n\n{}{}", part->get_group(),
                         part->get_description().empty() ? "" : " " + part->get_description() + ".", kTableHead,
                         first->first);
    } else {
      std::string anchor = first->second;
      std::ranges::replace(anchor, ' ', '-');
      own += fmt::format("\n**{}.** As for [{}](#{}).\n", part->get_group(), first->second, anchor);
    }
  }
  return inner.empty() ? own : inner;
}

}  // namespace

std::string referenceOf(const CLI::App& program) {
  std::string page =
      "# Commands\n\n"
      "`tagscope --reference` prints this page, from what each command's `--help` says. With no command, `tagscope` "
      "opens the\n"
      "window. [Output](output.md) describes what the commands print.\n";
  std::map<std::string, std::string> groups;
  for (const CLI::App* command : program.get_subcommands({})) page += sectionOf(*command, command->get_name(), groups);
  page +=
      "\n## Keys of a layout\n\nThe file of `--layout` has these keys.\n\n| Key | Meaning | Values |\n| --- | --- | "
      "--- |\n";
  for (const LayoutKey& key : layoutKeys())
    page += fmt::format("| `{}` | {} | {} |\n", key.name, key.help, join(key.choices, "; "));
  return page;
}

}  // namespace tagscope::cli
