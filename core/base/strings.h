#pragma once

#include <fmt/format.h>

#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tagscope {

// All strings are UTF-8.

std::string foldCase(std::string_view text);
/// In the normal form NFC, which has an accent and its letter as one character.
std::string composed(std::string_view text);
/// In the normal form NFKC, which also has full-width letters and digits as plain ones.
std::string compatibilityForm(std::string_view text);
std::string lowerCase(std::string_view text);
std::string upperCase(std::string_view text);
/// The first letter in upper case and the rest in lower case.
std::string capitalised(std::string_view text);
/// Lower case, with every digit replaced by 0.
std::string normalisedWord(std::string_view text);
std::vector<std::string_view> characters(std::string_view text);
/// Moves the position past the character. Negative if that is not valid UTF-8.
int nextCodePoint(std::string_view text, std::size_t& position);
/// 0 for an empty text.
int firstCodePoint(std::string_view text);
int lastCodePoint(std::string_view text);
bool isValidUtf8(std::string_view text);
/// Columns that the text takes in a terminal.
int displayWidth(std::string_view text);

/// Only ASCII spaces and tabs are blanks: U+00A0 and U+3000 can be tokens.
std::string_view trimBlanks(std::string_view text);
void splitAtBlanks(std::string_view text, std::vector<std::string_view>& fields);
std::vector<std::string_view> splitAt(std::string_view text, char separator);
/// Line breaks at the end do not count.
std::string lastLineOf(std::string_view text);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
/// "a", "a and b", "a, b and c".
std::string listed(const std::vector<std::string>& parts, std::string_view conjunction = "and");

/// In quotes for a message, shortened if it is long.
std::string inQuotes(std::string_view text);
/// As one word of a shell's command.
std::string shellQuoted(const std::string& text);
/// As a cell of a CSV file. Text that a spreadsheet would take for a formula gets an apostrophe before it.
std::string csvCell(std::string text);
/// "12,345".
std::string withCommas(std::int64_t number);
/// "1 span", "2,000 spans".
std::string counted(std::int64_t number, std::string_view noun, std::string_view plural = {});
/// "40 s", "3 min", "1.5 h".
std::string roughDuration(double seconds);
/// With a fixed number of decimals, and never a negative zero.
std::string decimal(double value, int decimals);
/// The same, with a plus sign before a positive number.
std::string signedDecimal(double value, int decimals);

/// "there is no WHAT "name"", followed by the nearest of the known names and all of them.
std::string unknownName(std::string_view what, std::string_view name, const std::vector<std::string>& known);

template <class Named>
std::vector<std::string> namesIn(const Named& all) {
  std::vector<std::string> names;
  names.reserve(std::size(all));
  for (const auto& each : all) names.emplace_back(each.name);
  return names;
}

/// Independent of the locale. The whole text must be the number.
template <class Number>
std::optional<Number> parseNumber(std::string_view text) {
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

}  // namespace tagscope
