#include "corpus/io/records/records.h"

#include <algorithm>
#include <set>

#include "base/literal.h"
#include "base/strings.h"
#include "corpus/io/records/span_shapes.h"

namespace tagscope {
namespace {

/// The sample is as large as this many records of a sentence each, and grows while it has no spans.
constexpr std::size_t kRecordSize = 200, kFirstSample = 2'000 * kRecordSize, kLargestSample = 256 * kFirstSample;

/// Language models put a fence of backticks around their JSON, and tables may have tags between commas.
std::optional<JsonValue> literalIn(const JsonValue& value) {
  if (!value.is_string()) return std::nullopt;
  std::string_view text = trimBlanks(value.get_ref<const std::string&>());
  if (text.find(',') != std::string_view::npos && parseTag(text.substr(0, text.find(',')))) {
    const std::vector<std::string_view> tags = splitAt(text, ',');
    if (std::ranges::all_of(tags, [](std::string_view tag) { return parseTag(trimBlanks(tag)).has_value(); }))
      return JsonValue(tags);
  }
  if (const std::size_t fence = text.find("```"); fence < text.rfind("```") && !parseLiteral(text))
    text = text.substr(0, text.rfind("```")).substr(std::min(text.find('\n', fence), text.rfind("```")));
  return parseLiteral(text);
}

/// Whether a list has an item for each token, as opposed to one for each mention.
bool holdsTokenItems(const std::string& name, const JsonValue& list, const JsonValue& record, Task task) {
  if (!list.is_array() || list.empty() || list[0].is_primitive() || list[0].empty()) return false;
  if (list[0].is_object() && (list[0].contains("start") || list[0].contains("start_char")) && record.contains("text"))
    return false;
  const auto isTuple = [&](const JsonValue& item) {
    return item.is_array() && item.size() > 1 && item.size() <= 4 && item.size() == list[0].size() &&
           item[0].is_string();
  };
  const auto hasOutside = [](const JsonValue& item) { return std::ranges::find(item, "O") != item.end(); };
  const bool isNamed = isAmong(name, kTokenNames);
  if (list[0].is_object()) return isNamed || std::ranges::any_of(list, hasOutside);
  const auto endsInTag = [](const JsonValue& item) { return parseTag(scalarText(item.back())).has_value(); };
  const auto isWord = [](const JsonValue& item) { return !parseTag(scalarText(item[0])); };
  return std::ranges::all_of(list, isTuple) && std::ranges::any_of(list, isWord) &&
         (std::ranges::all_of(list, endsInTag) || std::ranges::any_of(list, hasOutside) ||
          (task == Task::Pos && std::ranges::count_if(record, &JsonValue::is_array) == 1));
}

/// The fields of a span in the record's own text, as a table with a row for each mention has them. Otherwise none.
FieldNames ownSpanFields(const JsonValue& record) {
  const FieldNames keys = keysInOrder(record), fields = SpanFinder::spanFieldsOf(record);
  const std::string text = scalarText(memberOf(record, firstNamed(keys, kTextNames)));
  const auto isOtherList = [&](const std::string& key) {
    return record[key].is_array() && std::ranges::count(fields, key) == 0 && isAmong(key, kSpanNames);
  };
  const auto isBeyond = [&](const std::string& end) { return parseNumber<double>(end) > std::ssize(text); };
  const bool isSpan = !fields.empty() && !text.empty() && record[fields[2]] != "O" &&
                      std::ranges::none_of(keys, isOtherList) &&
                      std::ranges::none_of(itemsOf(record[fields[1]]), isBeyond);
  return isSpan ? fields : FieldNames();
}

/// Of a tuple such as (word, part of speech, tag).
std::string nameOfItem(std::size_t index, std::size_t size, ReadRequest::Columns columns) {
  if (index == 0) return "tokens";
  if (index + 1 == size) return columns == ReadRequest::Columns::Tags ? "tags" : "predicted";
  if (index + 2 == size && columns == ReadRequest::Columns::GoldAndPredicted) return "gold";
  return index == 1 ? "pos" : "chunk";
}

}  // namespace

RecordReader::RecordReader(std::string file, const ReadRequest& request)
    : request_(request), place_{std::move(file)}, tools_(request, rows_), enough_(kFirstSample) {}

void RecordReader::add(const JsonValue& record, int line) {
  place_.line = line;
  records_ += record.is_null() ? 0 : 1;
  if (isLabelStudioTask(record)) return add((--records_, tools_.flattened(record, place_)), line);
  if (sink_) return pass(record, line, records_);
  held_.push_back({record, line, records_});
  heldSize_ += std::max(record.dump(-1, ' ', false, JsonValue::error_handler_t::ignore).size(), kRecordSize);
  if (heldSize_ >= enough_) settle(enough_ < kLargestSample);
}

void RecordReader::findEncodedFields() {
  std::map<std::string, int> literals;
  for (const Held& held : held_) {
    for (const auto& [name, value] : held.record.items()) {
      if (value.is_string() && !scalarText(value).empty()) literals[name] += literalIn(value) ? 2 : -1;
    }
  }
  encoded_.clear();
  for (const auto& [name, balance] : literals) {
    if (balance > 0) encoded_.push_back(name);
  }
}

void RecordReader::findPackedFields() {
  tokenItems_.clear();
  groups_.clear();
  spanFields_.clear();
  FieldNames spanFields;
  constexpr int kEnoughMisfits = 50;
  int spanBalance = 0;
  SpanFinder finder;
  std::string tokenItems;
  std::map<std::string, std::set<std::string>> groups;
  for (const Held& held : held_) {
    const JsonValue record = unpacked(held.record);
    if (record.is_null()) continue;
    // A token's own offsets mostly lie beyond its length.
    const FieldNames own = spanBalance > -kEnoughMisfits ? ownSpanFields(record) : FieldNames();
    spanBalance += own.empty() ? -1 : 1;
    if (!own.empty()) spanFields = own;
    for (const auto& [name, value] : record.items()) {
      if (holdsTokenItems(name, value, record, request_.options.task)) tokenItems = name;
      if (!value.is_object() || name == "meta") continue;
      for (const auto& [key, member] : value.items()) {
        const FoundSpans found = finder.spansIn(member, {});
        if (member.is_array() && !found.marks.empty() && found.hasOwnLabels && !found.marks[0].label.empty())
          groups[name].insert(key);
      }
    }
  }
  tokenItems_ = tokenItems;
  if (spanBalance > 0) spanFields_ = spanFields;
  for (const auto& [name, keys] : groups) groups_[name].assign(keys.begin(), keys.end());
}

JsonValue RecordReader::unpacked(JsonValue record) const {
  if (record.is_null()) return record;
  for (const std::string& name : encoded_) {
    if (std::optional<JsonValue> value = literalIn(memberOf(record, name))) record[name] = std::move(*value);
  }
  for (const std::string& name : spanFields_) {
    if (const JsonValue value = memberOf(record, name); value.is_array() || !scalarText(value).empty())
      record[kOwnSpan][name] = value;
    record.erase(name);
  }
  for (const auto& [name, keys] : groups_) {
    const JsonValue group = std::exchange(record[name], {});
    for (const std::string& key : keys)
      record[key == request_.options.tagField ? key
             : keys.size() == 1               ? name
                                              : fmt::format("{}.{}", name, key)] = memberOf(group, key);
  }
  if (tokenItems_.empty() || !memberOf(record, tokenItems_).is_array()) return record;
  const JsonValue items = std::move(record[tokenItems_]);
  record.erase(tokenItems_);
  JsonValue columns = JsonValue::object();
  for (std::size_t i = 0; i < items.size(); ++i) {
    std::size_t index = 0;
    for (const auto& [key, value] : items[i].items())
      columns[items[i].is_object() ? key : nameOfItem(index++, items[i].size(), request_.columns)][i] = value;
  }
  record.update(columns);
  return items.empty() ? JsonValue() : record;
}

void RecordReader::settle(bool mayGrow) {
  enough_ *= 4;
  findEncodedFields();
  findPackedFields();
  std::vector<JsonValue> sample;
  Place first{place_.file};
  for (const Held& held : held_) {
    if (sample.empty()) first.line = held.line;
    if (JsonValue record = unpacked(held.record); !record.is_null()) sample.push_back(std::move(record));
  }
  if (sample.empty()) return;
  const RecordFields fields = atPlace(first, [&] { return chooseFields(sample, request_, mayGrow); });
  if (fields.needsMore) return;
  const bool ofSpans = fields.layout == RecordFields::Layout::Standoff;
  tools_.recognise(sample);
  rows_.layout = (ofSpans ? " (" + tools_.name() + ")" : "") + fields.describe();
  rows_.likelyFields = fields.likely;
  sink_ =
      ofSpans ? makeSpanRecords(fields, tools_.unit(), request_, rows_) : makeTaggedRecords(fields, request_, rows_);
  for (const Held& held : std::exchange(held_, {})) pass(held.record, held.line, held.number);
}

void RecordReader::pass(const JsonValue& record, int line, int number) {
  place_.line = line;
  if (!record.is_null() && !tools_.keeps(record, place_)) return;
  if (encoded_.empty() && groups_.empty() && tokenItems_.empty() && spanFields_.empty())
    return sink_->add(record, place_, number);
  sink_->add(unpacked(record), place_, number);
}

TaggedRows RecordReader::finish(const std::string& container) {
  if (!sink_) settle(/*mayGrow=*/false);
  if (sink_) sink_->finish();
  if (rows_.text.tokenCount() == 0 && !request_.takeText && !rows_.allWarnings().empty())
    throw InputError({place_.file}, "has no record to take: " + join(rows_.allWarnings(), "; "));
  rows_.layout = container + rows_.layout;
  return std::move(rows_);
}

}  // namespace tagscope
