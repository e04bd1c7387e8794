#include "base/literal.h"

#include <unicode/unistr.h>

#include <algorithm>
#include <cmath>

#include "base/json.h"
#include "base/strings.h"

namespace tagscope {
namespace {

class LiteralParser {
 public:
  explicit LiteralParser(std::string_view text) : rest_(text) {}

  std::optional<nlohmann::json> parse() {
    nlohmann::json whole;
    return read(whole, 0) && whole.is_structured() && peek() == '\0' ? std::optional(std::move(whole)) : std::nullopt;
  }

 private:
  /// NumPy writes no commas, so they count as blanks.
  char peek() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(", \t\r\n"), rest_.size()));
    return rest_.empty() ? '\0' : rest_.front();
  }

  bool take(char c) {
    if (peek() != c) return false;
    rest_.remove_prefix(1);
    return true;
  }

  bool read(nlohmann::json& value, int depth) {
    constexpr int kDeepest = 32;
    if (depth > kDeepest) return false;
    if (take('[')) return readItems(value, ']', depth);
    if (take('(')) return readItems(value, ')', depth);
    if (take('{')) return readMembers(value, depth);
    return peek() == '"' || peek() == '\'' ? readString(value) : readWord(value, depth);
  }

  bool readItems(nlohmann::json& list, char close, int depth) {
    list = nlohmann::json::array();
    while (!take(close)) {
      if (!read(list.emplace_back(), depth + 1)) return false;
    }
    return true;
  }

  bool readMembers(nlohmann::json& object, int depth) {
    object = nlohmann::json::object();
    while (!take('}')) {
      nlohmann::json key;
      if (!read(key, depth + 1) || !take(':') ||
          !read(object[key.is_string() ? key.get<std::string>() : key.dump()], depth + 1))
        return false;
    }
    return true;
  }

  bool readString(nlohmann::json& value) {
    std::size_t end = 1;
    while (end < rest_.size() && rest_[end] != rest_[0]) end += rest_[end] == '\\' ? 2 : 1;
    if (end >= rest_.size()) return false;
    std::string text;
    value = icu::UnicodeString::fromUTF8(rest_.substr(1, end - 1)).unescape().toUTF8String(text);
    rest_.remove_prefix(end + 1);
    return end == 1 || !text.empty();
  }

  bool readWord(nlohmann::json& value, int depth) {
    const std::string_view word = rest_.substr(0, rest_.find_first_of(",:()[]{} \t\r\n"));
    rest_.remove_prefix(word.size());
    if ((word == "array" || word.starts_with("np.")) && take('(')) {
      // As in array([1, 2], dtype=int32) and np.float32(0.9).
      if (!read(value, depth + 1)) return false;
      rest_.remove_prefix(std::min(rest_.find(')'), rest_.size()));
      return take(')');
    }
    if (const std::optional<std::int64_t> whole = parseNumber<std::int64_t>(word)) {
      value = *whole;
    } else if (const std::optional<double> number = parseNumber<double>(word)) {
      if (std::isfinite(*number)) value = *number;
    } else if (word == "True" || word == "true" || word == "False" || word == "false") {
      value = word.ends_with("rue");
    } else {
      return word == "None" || word == "null";
    }
    return true;
  }

  std::string_view rest_;
};

}  // namespace

std::optional<nlohmann::json> parseLiteral(std::string_view text) { return LiteralParser(text).parse(); }

}  // namespace tagscope
