#include "corpus/io/read_options.h"

#include "base/errors.h"
#include "base/strings.h"

namespace tagscope {

void addNamedValue(std::map<std::string, std::string>& values, std::string_view text, const char* setting) {
  const std::size_t equals = text.find('=');
  const std::string_view name = trimBlanks(text.substr(0, equals));
  if (equals == std::string_view::npos || name.empty() || equals + 1 == text.size() || !isValidUtf8(text))
    throw InputError(fmt::format("found {}, but expected a name, = and a value", inQuotes(text)),
                     {{"correct", setting}});
  values[std::string(name)] = trimBlanks(text.substr(equals + 1));
}

}  // namespace tagscope
