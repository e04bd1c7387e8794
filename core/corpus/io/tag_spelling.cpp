#include "corpus/io/tag_spelling.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/strings.h"

namespace tagscope {
namespace {

constexpr std::string_view kMarks = "BIESLUM", kSmallMarks = "bieslum", kJoiners = "-_.:/";

/// In upper case, or zero if the letter is no mark.
char markOf(char letter) {
  const std::size_t place = std::min(kMarks.find(letter), kSmallMarks.find(letter));
  return place < kMarks.size() ? kMarks[place] : '\0';
}

std::optional<Tag> withMarkFirst(std::string_view tag) {
  if (tag.size() < 3 || !markOf(tag[0]) || kJoiners.find(tag[1]) == std::string_view::npos) return std::nullopt;
  return Tag{markOf(tag[0]), tag.substr(2)};
}

std::optional<Tag> withMarkLast(std::string_view tag) {
  if (tag.size() < 3 || !markOf(tag.back()) || kJoiners.find(tag[tag.size() - 2]) == std::string_view::npos)
    return std::nullopt;
  return Tag{markOf(tag.back()), tag.substr(0, tag.size() - 2)};
}

std::optional<Tag> withMarkAlone(std::string_view tag) {
  return tag.size() == 1 && markOf(tag[0]) ? std::optional(Tag{markOf(tag[0])}) : std::nullopt;
}

/// "B-name" and "B-forename" of "B-name#B-forename".
std::vector<std::string_view> partsOfStack(std::string_view tag) {
  const std::size_t cut = tag.find_first_of("#|+,;");
  if (cut == std::string_view::npos || !parseTag(tag.substr(0, cut))) return {tag};
  const std::vector<std::string_view> parts = splitAt(tag, tag[cut]);
  return isLabelledTag(parts[1]) || parts[1] == "O" ? parts : std::vector{tag};
}

TagColumn levelOfStacks(const TagColumn& stacks, std::size_t level) {
  TagColumn column;
  const auto ids = mapped<int>(stacks.tags.strings(), [&](const std::string& stack) {
    const std::vector<std::string_view> parts = partsOfStack(stack);
    return column.tags.add(level < parts.size() ? parts[level] : "O");
  });
  for (const int id : stacks.tokens) column.tokens.push_back(ids[id]);
  return column;
}

/// "I" after "B-PER" is "I-PER".
TagColumn withBareMarksLabelled(TagColumn column) {
  const auto isBare = [](const std::string& tag) { return tag == "I" || tag == "M" || tag == "E" || tag == "L"; };
  const std::vector<std::string>& tags = column.tags.strings();
  if (std::ranges::none_of(tags, isBare) || std::ranges::none_of(tags, isLabelledTag)) return column;
  TagColumn labelled;
  for (int i = 0; i < std::ssize(column.tokens); ++i)
    labelled.add(isBare(column[i]) && i > 0 && isLabelledTag(labelled[i - 1]) ? column[i] + labelled[i - 1].substr(1)
                                                                              : column[i]);
  return labelled;
}

}  // namespace

std::optional<int> wholeNumberIn(std::string_view text) {
  constexpr double kLargest = 1e9;
  const double number = parseNumber<double>(text).value_or(NAN);
  return std::abs(number) <= kLargest && number == std::floor(number) ? std::optional(static_cast<int>(number))
                                                                      : std::nullopt;
}

std::optional<int> numberOfTag(std::string_view tag) {
  constexpr std::string_view kUnnamed = "LABEL_";
  return wholeNumberIn(tag.starts_with(kUnnamed) ? tag.substr(kUnnamed.size()) : tag);
}

std::vector<Remedy> remediesForTags(const TagColumn& column) {
  std::vector<std::size_t> counts(column.tags.size());
  for (const int id : column.tokens) ++counts[id];
  const auto most = std::ranges::max_element(counts);
  const std::string& commonest = column.tags[static_cast<int>(most - counts.begin())];
  if (numberOfTag(commonest)) return {{"say what the numbers stand for with", "labels"}};
  if (*most < 2 || 2 * *most < column.tokens.size() || parseTag(commonest)) return {};
  return {{fmt::format("if {} stands for O, use", inQuotes(commonest)), "map", commonest + "=O"}};
}

RespelledTags respellSpanTags(const TagColumn& column, const LabelMap& map) {
  const std::vector<std::string>& given = column.tags.strings();
  const bool numbered =
      std::ranges::any_of(given, [](const std::string& tag) { return parseNumber<int>(tag).value_or(0) != 0; });
  const auto isOutside = [&](std::string_view tag) {
    // Beside a plain O, "B-O" is a mention whose label is O.
    const bool isMarkedOutside = withMarkFirst(tag).value_or(Tag()).label == "O" && !column.tags.contains("O");
    return tag == "O" || map.drops(tag) || tag == "o" || tag == "-" || isSpecialSymbol(tag) ||
           (tag == "0" && !numbered) || isMarkedOutside;
  };
  const auto inside = std::ssize(given) - std::ranges::count_if(given, isOutside);
  const auto countOf = [&](auto parse) {
    return std::ranges::count_if(given,
                                 [&](const std::string& tag) { return !isOutside(tag) && parse(tag).has_value(); });
  };
  // A majority is enough for the usual order, so that a mistyped tag gets the blame.
  const auto first = countOf(withMarkFirst);
  auto* const parse = first < inside && countOf(withMarkLast) == inside ? withMarkLast
                      : 2 * first > inside                              ? withMarkFirst
                      : countOf(withMarkAlone) == inside                ? withMarkAlone
                                                                        : nullptr;

  RespelledTags result;
  std::vector<int> ids;
  for (const std::string& stack : given) {
    const std::string_view tag = partsOfStack(stack).front();
    const std::optional<Tag> parsed = parse ? parse(tag) : std::nullopt;
    for (std::size_t level = 1; level < partsOfStack(stack).size(); ++level) {
      if (result.inner.size() < level) result.inner.push_back(levelOfStacks(column, level));
    }
    ids.push_back(result.column.tags.add(
        isOutside(tag) ? "O"
        : parsed       ? fmt::format("{}{}{}", parsed->mark, parsed->label.empty() ? "" : "-", parsed->label)
                       : std::string(tag)));
  }
  result.column.tokens = column.tokens;
  for (int& id : result.column.tokens) id = ids[id];
  result.column = withBareMarksLabelled(std::move(result.column));
  return result;
}

std::string_view trimTag(std::string_view tag) {
  constexpr std::array<std::string_view, 5> kInvisible{" ", "\u00A0", "\u200B", "\u3000", "\uFEFF"};
  const std::string_view whole = tag;
  for (std::size_t before = 0; before != tag.size();) {
    before = tag.size();
    for (const std::string_view blank : kInvisible) {
      if (tag.starts_with(blank)) tag.remove_prefix(blank.size());
      if (tag.ends_with(blank)) tag.remove_suffix(blank.size());
    }
  }
  return tag.empty() ? whole : tag;
}

bool isLabelledTag(std::string_view tag) { return tag.size() > 2 && parseTag(tag); }

bool isPositionTag(std::string_view tag) { return withMarkAlone(tag) || withMarkFirst(tag); }

bool isSpecialSymbol(std::string_view text) {
  constexpr std::array<std::string_view, 8> kSymbols{"[cls]", "[sep]", "[pad]", "<s>",
                                                     "</s>",  "<pad>", "_pad_", "__pad__"};
  return text.size() > 2 && (text[0] == '[' || text[0] == '<' || text[0] == '_') &&
         std::ranges::count(kSymbols, lowerCase(text)) > 0;
}

}  // namespace tagscope
