#include "corpus/io/proposal/field_sample.h"

#include <algorithm>
#include <map>

#include "corpus/io/tag_spelling.h"

namespace tagscope {

namespace {

bool isListOfScalars(const JsonValue& value) {
  return value.is_array() &&
         std::ranges::all_of(value, [](const JsonValue& item) { return item.is_primitive() || isListOfScalars(item); });
}

void observe(const JsonValue& value, FieldProfile& field) {
  using enum FieldProfile::Kind;
  if (value.empty() || (value.is_string() && scalarText(value).empty())) return;
  field.kind = std::max(field.kind, value.is_primitive() ? Scalar : isListOfScalars(value) ? List : Other);
  ++field.values;
  for (const std::string& item : itemsOf(value)) {
    field.items.add(item);
    field.bytes += item.size();
  }
}

}  // namespace

Tally tallyOf(const TagColumn& items, const std::function<bool(const std::string&)>& fits) {
  std::vector<std::int64_t> counts(items.tags.size());
  for (const int id : items.tokens) ++counts[id];
  Tally tally;
  for (int id = 0; id < items.tags.size(); ++id) tally.add(fits(items.tags[id]), counts[id]);
  return tally;
}

FieldSample::FieldSample(const std::vector<JsonValue>& records) : records_(&records) {
  std::map<std::string, FieldProfile> byName;
  for (const JsonValue& record : records) {
    for (const auto& [name, value] : record.items()) observe(value, byName.try_emplace(name, name).first->second);
  }
  for (auto& [name, field] : byName) fields_.push_back(std::move(field));
}

FieldSample::FieldSample(int columns, FieldNames header) : header_(std::move(header)) {
  for (const std::string& name : columnNames(columns)) fields_.push_back({name, FieldProfile::Kind::Scalar});
  if (header_.size() != fields_.size()) header_.clear();
}

void FieldSample::addRow(std::span<const std::string_view> cells) {
  if (cells.empty() || (!isSentenceOpen_ && cells[0] == "#")) return;
  const bool startsSentence = !std::exchange(isSentenceOpen_, true);
  if (cells.size() != fields_.size()) return;
  sentenceStarts_.push_back(startsSentence);
  for (std::size_t i = 0; i < cells.size(); ++i) {
    fields_[i].items.add(trimTag(cells[i]));
    ++fields_[i].values;
  }
}

const FieldProfile& FieldSample::operator[](const std::string& name) const {
  static const FieldProfile none;
  const auto found = std::ranges::find(fields_, name, &FieldProfile::name);
  return found == fields_.end() ? none : *found;
}

FieldNames FieldSample::where(const std::function<bool(const FieldProfile&)>& holds) const {
  FieldNames names;
  for (const FieldProfile& field : fields_) {
    if (holds(field)) names.push_back(field.name);
  }
  return names;
}

FieldNames FieldSample::ofKind(FieldProfile::Kind kind) const {
  return where([&](const FieldProfile& field) { return field.kind == kind; });
}

FieldNames FieldSample::bestNamed(const FieldNames& names, const NameTiers& tiers) const {
  if (!isOfColumns()) return tagscope::bestNamed(names, tiers);
  if (header_.empty()) return {};
  const auto headingOf = [&](const std::string& name) { return header_[columnOf(name) - 1]; };
  const FieldNames best = tagscope::bestNamed(mapped<std::string>(names, headingOf), tiers);
  FieldNames named = names;
  std::erase_if(named, [&](const std::string& name) { return std::ranges::count(best, headingOf(name)) == 0; });
  return named;
}

std::string FieldSample::firstNamed(const FieldNames& names, const NameTiers& tiers) const {
  const FieldNames best = bestNamed(names, tiers);
  return best.empty() ? "" : best.front();
}

bool FieldSample::areEqual(const std::string& one, const std::string& other) const {
  return std::ranges::all_of(records(),
                             [&](const JsonValue& record) { return memberOf(record, one) == memberOf(record, other); });
}

}  // namespace tagscope
