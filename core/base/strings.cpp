#include "base/strings.h"

#include <unicode/locid.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace tagscope {
namespace {

bool isAscii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; });
}

std::string asciiLowerCase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

std::string toUtf8(const icu::UnicodeString& text) {
  std::string bytes;
  return text.toUTF8String(bytes);
}

/// Advances the position. Negative for an invalid sequence.
bool isBlank(char c) { return c == ' ' || c == '\t'; }

/// Swapping two neighbours counts as one slip.
std::size_t editDistance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1), previous = older, row = older;
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older = std::exchange(previous, row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) row[j] = std::min(row[j], older[j - 2] + 1);
    }
  }
  return row.back();
}

std::string inNormalForm(std::string_view text, const icu::Normalizer2* (*instance)(UErrorCode&)) {
  if (isAscii(text)) return std::string(text);
  UErrorCode status = U_ZERO_ERROR;
  return toUtf8(instance(status)->normalize(icu::UnicodeString::fromUTF8(text), status));
}

}  // namespace

int nextCodePoint(std::string_view text, std::size_t& position) {
  UChar32 code = 0;
  U8_NEXT(text, position, text.size(), code);  // NOLINT(bugprone-inc-dec-in-conditions): ICU's macro.
  return code;
}

std::string foldCase(std::string_view text) {
  return isAscii(text) ? asciiLowerCase(text) : toUtf8(icu::UnicodeString::fromUTF8(text).foldCase());
}

std::string composed(std::string_view text) { return inNormalForm(text, icu::Normalizer2::getNFCInstance); }

std::string compatibilityForm(std::string_view text) { return inNormalForm(text, icu::Normalizer2::getNFKCInstance); }

std::string lowerCase(std::string_view text) {
  if (isAscii(text)) return asciiLowerCase(text);
  return toUtf8(icu::UnicodeString::fromUTF8(text).toLower(icu::Locale::getRoot()));
}

std::string upperCase(std::string_view text) {
  return toUtf8(icu::UnicodeString::fromUTF8(text).toUpper(icu::Locale::getRoot()));
}

std::string capitalised(std::string_view text) {
  if (text.empty()) return {};
  std::size_t rest = 0;
  const UChar32 first = nextCodePoint(text, rest);
  return toUtf8(icu::UnicodeString(u_totitle(first))) + lowerCase(text.substr(rest));
}

std::string normalisedWord(std::string_view text) {
  const std::string lower = lowerCase(text);
  std::string normal;
  for (const std::string_view character : characters(lower))
    normal += u_isdigit(firstCodePoint(character)) ? "0" : character;
  return normal;
}

int firstCodePoint(std::string_view text) {
  std::size_t position = 0;
  return text.empty() ? 0 : nextCodePoint(text, position);
}

std::vector<std::string_view> characters(std::string_view text) {
  std::vector<std::string_view> result;
  for (std::size_t position = 0; position < text.size();) {
    const std::size_t start = position;
    nextCodePoint(text, position);
    result.push_back(text.substr(start, position - start));
  }
  return result;
}

int lastCodePoint(std::string_view text) {
  std::size_t begin = text.empty() ? 0 : text.size() - 1;
  while (begin > 0 && U8_IS_TRAIL(text[begin])) --begin;
  return firstCodePoint(text.substr(begin));
}

bool isValidUtf8(std::string_view text) {
  if (isAscii(text)) return true;
  for (std::size_t position = 0; position < text.size();) {
    if (nextCodePoint(text, position) < 0) return false;
  }
  return true;
}

int displayWidth(std::string_view text) {
  int width = 0;
  for (const std::string_view character : characters(text)) {
    const int kind = u_getIntPropertyValue(firstCodePoint(character), UCHAR_EAST_ASIAN_WIDTH);
    width += kind == U_EA_WIDE || kind == U_EA_FULLWIDTH ? 2 : 1;
  }
  return width;
}

std::string_view trimBlanks(std::string_view text) {
  while (!text.empty() && isBlank(text.front())) text.remove_prefix(1);
  while (!text.empty() && isBlank(text.back())) text.remove_suffix(1);
  return text;
}

void splitAtBlanks(std::string_view text, std::vector<std::string_view>& fields) {
  fields.clear();
  for (std::size_t start = 0; start < text.size();) {
    std::size_t end = start;
    while (end < text.size() && !isBlank(text[end])) ++end;
    if (end > start) fields.push_back(text.substr(start, end - start));
    start = end + 1;
  }
}

std::vector<std::string_view> splitAt(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    parts.push_back(text.substr(start, end - start));
    start = end + 1;
  }
  return parts;
}

std::string lastLineOf(std::string_view text) {
  text = text.substr(0, text.find_last_not_of('\n') + 1);
  return std::string(text.substr(text.rfind('\n') + 1));
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string joined;
  for (const std::string& part : parts) {
    if (&part != parts.data()) joined += separator;
    joined += part;
  }
  return joined;
}

std::string listed(const std::vector<std::string>& parts, std::string_view conjunction) {
  if (parts.size() < 2) return join(parts, "");
  return fmt::format("{} {} {}", join({parts.begin(), parts.end() - 1}, ", "), conjunction, parts.back());
}

std::string inQuotes(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  std::string shown = "\"";
  const std::vector<std::string_view> all = characters(text.substr(0, 4 * (kLongest + 1)));
  for (std::size_t i = 0; i < std::min(all.size(), kLongest); ++i) {
    const UChar32 code = firstCodePoint(all[i]);
    shown += code == '\t' ? "\\t" : code < ' ' ? "\uFFFD" : all[i];
  }
  return shown + (all.size() > kLongest ? "…\"" : "\"");
}

std::string csvCell(std::string text) {
  if (text.find_first_of("=+-@\t\r") == 0) text.insert(0, "'");
  if (text.find_first_of("\",;\n\r") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string withCommas(std::int64_t number) {
  std::string digits = std::to_string(number);
  for (auto i = std::ssize(digits) - 3; i > (number < 0 ? 1 : 0); i -= 3) digits.insert(i, ",");
  return digits;
}

std::string counted(std::int64_t number, std::string_view noun, std::string_view plural) {
  if (number != 1 && !plural.empty()) return fmt::format("{} {}", withCommas(number), plural);
  return fmt::format("{} {}{}", withCommas(number), noun, number == 1 ? "" : "s");
}

std::string roughDuration(double seconds) {
  if (seconds < 90) return fmt::format("{} s", seconds < 15 ? std::ceil(seconds) : 5 * std::round(seconds / 5));
  if (seconds < 90 * 60) return fmt::format("{:.0f} min", seconds / 60);
  return seconds < 72 * 3600 ? fmt::format("{:.1f} h", seconds / 3600)
                             : fmt::format("{:.0f} days", seconds / (24 * 3600));
}

std::string decimal(double value, int decimals) {
  const std::string text = fmt::format("{:.{}f}", value, decimals);
  return text[0] == '-' && text.find_first_not_of("-0.") == std::string::npos ? text.substr(1) : text;
}

std::string signedDecimal(double value, int decimals) {
  const std::string text = decimal(value, decimals);
  return value > 0 && text.find_first_not_of("0.") != std::string::npos ? "+" + text : text;
}

std::string unknownName(std::string_view what, std::string_view name, const std::vector<std::string>& known) {
  std::string message = fmt::format("there is no {} {}", what, inQuotes(name));
  if (known.empty()) return message;
  const auto distance = [&](const std::string& other) { return editDistance(foldCase(name), foldCase(other)); };
  const std::string& nearest = *std::ranges::min_element(known, {}, distance);
  std::vector<std::string> all;
  all.reserve(known.size());
  for (const std::string& other : known) all.push_back(inQuotes(other));
  if (known.size() > 1 && distance(nearest) <= 2) message += fmt::format(" (did you mean {}?)", inQuotes(nearest));
  return fmt::format("{}; choose {}", message, listed(all, "or"));
}

std::string shellQuoted(const std::string& text) {
  std::string quoted = "'";
  for (const char c : text) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

}  // namespace tagscope
