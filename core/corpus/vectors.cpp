#include "corpus/vectors.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "corpus/line_reader.h"
#include "corpus/strings.h"

namespace tagscope {
namespace {

/// The most common number of fields, less the key. Some keys hold spaces and some are blank.
int commonDimensions(const std::deque<std::string>& sample) {
  constexpr std::size_t kLines = 100;
  std::map<int, int> counts;
  int common = 0;
  std::vector<std::string_view> fields;
  for (std::size_t i = 0; i < std::min(sample.size(), kLines); ++i) {
    splitAtBlanks(sample[i], fields);
    if (fields.empty()) continue;
    const int dimensions = static_cast<int>(fields.size()) - 1, count = ++counts[dimensions];
    if (count > counts[common]) common = dimensions;
  }
  return common;
}

/// Zero unless the first line is word2vec's "WORDS DIMENSIONS".
int declaredDimensions(const std::deque<std::string>& sample) {
  if (sample.empty()) return 0;
  std::vector<std::string_view> fields;
  splitAtBlanks(sample.front(), fields);
  return fields.size() == 2 && parseNumber<long>(fields[0]) ? parseNumber<int>(fields[1]).value_or(0) : 0;
}

}  // namespace

WordVectors readVectors(const std::filesystem::path& path, const Vocabulary& wanted, const Progress& progress) {
  LineReader reader(path, {}, progress);
  const int declared = declaredDimensions(reader.sample());
  WordVectors vectors{.dimensions = declared > 0 ? declared : commonDimensions(reader.sample())};
  if (vectors.dimensions < 1) throw InputError(reader.name(), 1, "expected a word and its numbers on each line");

  std::string_view line;
  if (declared > 0) reader.next(line);
  std::vector<std::string_view> fields;
  for (bool first = true; reader.next(line);) {
    splitAtBlanks(line, fields);
    if (fields.empty()) continue;
    const auto keyFields = std::ssize(fields) - vectors.dimensions;
    if (keyFields < 0 || (keyFields == 0 && !parseNumber<float>(fields[0]))) {
      reader.fail(formatted("found {} after {}, but expected {}", counted(std::ssize(fields) - 1, "number"),
                            inQuotes(fields[0]), vectors.dimensions));
    }
    const std::span<const std::string_view> numbers = std::span(fields).subspan(keyFields);
    const std::string_view key = trimBlanks(line.substr(0, numbers.front().data() - line.data()));
    const bool keep = wanted.contains(key) && !vectors.words.contains(key);
    // The first row is always parsed, so that a file of something else is refused even if it has no wanted word.
    if (!std::exchange(first, false) && !keep) continue;
    for (const std::string_view field : numbers) {
      const auto value = static_cast<float>(parseNumber<double>(field).value_or(NAN));
      if (!std::isfinite(value))
        reader.fail(formatted("found {} in the vector of {}, but expected a number", inQuotes(field), inQuotes(key)));
      if (keep) vectors.values.push_back(value);
    }
    if (keep) vectors.words.add(key);
  }
  return vectors;
}

}  // namespace tagscope
