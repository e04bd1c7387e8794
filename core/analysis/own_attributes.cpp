#include "analysis/own_attributes.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "analysis/buckets.h"
#include "analysis/window_places.h"
#include "base/strings.h"

namespace tagscope {
namespace {

std::map<std::string, TagColumn> metadataByToken(const Text& text) {
  std::map<std::string, TagColumn> columns;
  for (const auto& [index, document] : text.documents()) {
    for (const auto& [key, value] : document.metadata) columns[key];
  }
  for (auto& [key, column] : columns) {
    for (int index = 0; index < text.documentCount(); ++index) {
      const auto& metadata = text.document(index).metadata;
      column.tokens.resize(text.tokensOf(text.sentencesOf(index)).end,
                           column.tags.add(metadata.contains(key) ? metadata.at(key) : ""));
    }
  }
  return columns;
}

/// Empty unless all are numbers.
std::vector<double> numbersOf(const Vocabulary& values) {
  std::vector<double> numbers;
  for (const std::string& value : values.strings()) {
    if (!std::isfinite(numbers.emplace_back(parseNumber<double>(value).value_or(NAN)))) return {};
  }
  return numbers;
}

/// As a title or an address does. A small test split cannot tell those from a genre, so all splits count.
bool namesDocuments(const Corpus& corpus, const std::string& key) {
  std::set<std::string_view> values;
  int documents = 0;
  for (const SplitName name : kSplitNames) {
    for (const auto& [index, document] : corpus.split(name).text.documents()) {
      if (!document.metadata.contains(key)) continue;
      values.insert(document.metadata.at(key));
      ++documents;
    }
  }
  return std::ssize(values) > BucketOptions::kMost && 2 * std::ssize(values) > documents;
}

/// Gives the commonest values a bucket each, in order, and the rest one together. Returns each value's bucket.
std::vector<double> categorise(const TagColumn& column, std::vector<std::string>& names) {
  std::vector<int> counts(column.tags.size()), order(column.tags.size());
  for (const int value : column.tokens) ++counts[value];
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int value) { return -counts[value]; });
  const bool hasRest = std::ssize(order) > BucketOptions::kMost;
  if (hasRest) order.resize(BucketOptions::kMost - 1);
  std::ranges::sort(order, {}, [&](int value) { return column.tags[value]; });
  std::vector<double> buckets(column.tags.size(), static_cast<double>(order.size()));
  for (const int value : order) {
    buckets[value] = static_cast<double>(names.size());
    names.push_back(column.tags[value].empty() ? "(none)" : column.tags[value]);
  }
  if (hasRest) names.emplace_back("(other)");
  return buckets;
}

SharedAttribute attributeOf(const std::string& name, const TagColumn& column, const char* meaning, Task task) {
  auto attribute = std::make_shared<Attribute>();
  const bool isTaken = findAttribute(task, name) || name == kWindowPlace || name == "all" || name == "none";
  attribute->name = isTaken ? "own-" + name : name;
  attribute->meaning = meaning;
  attribute->isOwn = true;
  std::vector<double> values =
      column.tags.size() > BucketOptions::kMost ? numbersOf(column.tags) : std::vector<double>();
  attribute->byLabel = values.empty();
  if (attribute->byLabel) values = categorise(column, attribute->categories);
  attribute->value = [values, tokens = column.tokens](const Profile&, const Span& unit) {
    return values[tokens[unit.begin]];
  };
  return attribute;
}

}  // namespace

std::vector<SharedAttribute> ownAttributesOf(const Corpus& corpus) {
  const Text& text = corpus.test.text;
  std::vector<SharedAttribute> attributes;
  for (const auto& [name, column] : metadataByToken(text)) {
    const bool groups = !numbersOf(column.tags).empty() || !namesDocuments(corpus, name);
    if (groups && !text.columns().contains(name))
      attributes.push_back(attributeOf(name, column, "of the document", corpus.task));
  }
  for (const auto& [name, column] : text.columns())
    attributes.push_back(attributeOf(name, column, "of the first token", corpus.task));
  return attributes;
}

}  // namespace tagscope
