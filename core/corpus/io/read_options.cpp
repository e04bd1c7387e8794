#include "corpus/io/read_options.h"

#include <algorithm>

#include "base/errors.h"
#include "base/strings.h"

namespace tagscope {

SpanUnit SpanUnit::parse(std::string_view name) {
  if (std::ranges::count(kNames, name) == 0)
    throw InputError(unknownName("span unit", name, {kNames.begin(), kNames.end()}));
  return {.countsTokens = name.starts_with("tokens"), .includesEnd = name.ends_with("inclusive")};
}

void addNamedValue(std::map<std::string, std::string>& values, std::string_view text, const char* setting) {
  const std::size_t equals = text.find('=');
  const std::string_view name = trimBlanks(text.substr(0, equals));
  if (equals == std::string_view::npos || name.empty() || equals + 1 == text.size() || !isValidUtf8(text))
    throw InputError(fmt::format("found {}, but expected a name, = and a value", inQuotes(text)),
                     {{"correct", setting}});
  values[std::string(name)] = trimBlanks(text.substr(equals + 1));
}

}  // namespace tagscope
