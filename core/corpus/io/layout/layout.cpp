#include "corpus/io/layout/layout.h"

#include <algorithm>

#include "base/strings.h"

namespace tagscope {

namespace {

constexpr std::string_view kColumnPrefix = "column ";

}  // namespace

bool Layout::uses(const std::string& field) const {
  return std::ranges::any_of(std::array{&text, &tokens, &tags, &gold, &sentence, &document},
                             [&](const Choice<std::string>* role) { return **role == field; });
}

std::string columnName(int column) { return column > 0 ? std::string(kColumnPrefix) + std::to_string(column) : ""; }

int columnOf(std::string_view field) {
  return field.starts_with(kColumnPrefix)
             ? std::max(0, parseNumber<int>(field.substr(kColumnPrefix.size())).value_or(0))
             : 0;
}

FieldNames columnNames(int count) {
  FieldNames names;
  for (int column = 1; column <= count; ++column) names.push_back(columnName(column));
  return names;
}

}  // namespace tagscope
