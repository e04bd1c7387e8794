#include <unicode/unistr.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/strings.h"
#include "nn/pretrained/tokenizers/parts.h"
#include "nn/pretrained/tokenizers/pattern.h"

namespace tagscope {
namespace {

using Parts = std::vector<std::string>;

constexpr const char* kSpace = R"(\p{White_Space})";
/// With all of ASCII's symbols.
constexpr const char* kPunctuation = R"(\p{P}!-/\:-@\[-`\{-~)";

PreTokenizer matching(const std::string& expression) {
  return [pattern = Pattern(expression)](const std::string& text) { return pattern.matchesIn(text); };
}

/// Each word has a space before it, whatever the file says, since it is a word of running text.
PreTokenizer byteLevel(const nlohmann::json& entry) {
  const PreTokenizer split = matching(
      fieldOr(entry, "use_regex", true)
          ? fmt::format(R"('s|'t|'re|'ve|'m|'ll|'d| ?\p{{L}}+| ?\p{{N}}+| ?[^{0}\p{{L}}\p{{N}}]+|{0}+(?![^{0}])|{0}+)",
                        kSpace)
          : "(?s).+");
  return [split, isBare = fieldOr(entry, kBareWordsKey, false)](const std::string& text) {
    Parts parts = split(isBare || text.starts_with(' ') ? text : ' ' + text);
    for (std::string& part : parts) part = bytesAsCharacters(part);
    return parts;
  };
}

PreTokenizer metaspace(const nlohmann::json& entry) {
  const auto mark = fieldOr<std::string>(entry, "replacement", "▁");
  const bool prepends =
      fieldOr<std::string>(entry, "prepend_scheme", "always") != "never" && fieldOr(entry, "add_prefix_space", true);
  return [mark, prepends, splits = fieldOr(entry, "split", true)](const std::string& text) {
    Parts parts;
    for (std::string_view character : characters(text)) {
      if (character == " ") character = mark;
      if (parts.empty() || (splits && character == mark)) parts.push_back(prepends && character != mark ? mark : "");
      parts.back() += character;
    }
    return parts;
  };
}

PreTokenizer inTurn(std::vector<PreTokenizer> steps) {
  return [steps = std::move(steps)](const std::string& text) {
    Parts parts{text};
    for (const PreTokenizer& step : steps) {
      for (const std::string& part : std::exchange(parts, {})) std::ranges::move(step(part), std::back_inserter(parts));
    }
    return parts;
  };
}

}  // namespace

std::string bytesAsCharacters(std::string_view bytes) {
  // Printable bytes stand for themselves, and the others are numbered on from 256.
  static const auto table = [] {
    std::array<std::string, 256> all;
    for (UChar32 byte = 0, next = 256; byte < 256; ++byte) {
      const bool isPrintable = (byte > ' ' && byte < 0x7F) || (byte > 0xA0 && byte != 0xAD);
      icu::UnicodeString(isPrintable ? byte : next++).toUTF8String(all[byte]);
    }
    return all;
  }();
  std::string text;
  for (const unsigned char byte : bytes) text += table[byte];
  return text;
}

PreTokenizer makePreTokenizer(const nlohmann::json& entry) {
  if (entry.is_null()) return inTurn({});
  const std::string type = entry.at("type");
  if (type == "BertPreTokenizer") return matching(fmt::format("[{0}]|[^{0}{1}]+", kPunctuation, kSpace));
  if (type == "WhitespaceSplit") return matching(fmt::format("[^{}]+", kSpace));
  if (type == "Whitespace") return matching(fmt::format(R"(\w+|[^\w{}]+)", kSpace));
  if (type == "Digits")
    return matching(fieldOr(entry, "individual_digits", false) ? R"(\p{N}|\P{N}+)" : R"(\p{N}+|\P{N}+)");
  if (type == "Punctuation" && fieldOr<std::string>(entry, "behavior", "Isolated") == "Isolated")
    return matching(fmt::format("[{0}]|[^{0}]+", kPunctuation));
  if (type == "ByteLevel") return byteLevel(entry);
  if (type == "Metaspace") return metaspace(entry);
  if (type != "Sequence") refuseUnknownPart("the pre-tokenizer " + inQuotes(type));
  std::vector<PreTokenizer> steps;
  for (const nlohmann::json& step : entry.at("pretokenizers")) steps.push_back(makePreTokenizer(step));
  return inTurn(std::move(steps));
}

}  // namespace tagscope
