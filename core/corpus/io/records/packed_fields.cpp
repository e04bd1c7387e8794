#include "corpus/io/records/packed_fields.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/literal.h"
#include "base/strings.h"
#include "corpus/io/proposal/tally.h"
#include "corpus/io/records/span_shapes.h"

namespace tagscope {

namespace {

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
std::string nameOfItem(std::size_t index, std::size_t size, Purpose purpose) {
  if (index == 0) return "tokens";
  if (index + 1 == size) return purpose == Purpose::Tags ? "tags" : "predicted";
  if (index + 2 == size && purpose == Purpose::GoldAndPredicted) return "gold";
  return index == 1 ? "pos" : "chunk";
}

FieldNames literalFieldsIn(const std::vector<JsonValue>& sample) {
  constexpr double kFewestLiterals = 1.0 / 3;
  std::map<std::string, Tally> literals;
  for (const JsonValue& record : sample) {
    for (const auto& [name, value] : record.items()) {
      if (value.is_string() && !scalarText(value).empty()) literals[name].add(literalIn(value).has_value());
    }
  }
  FieldNames names;
  for (const auto& [name, tally] : literals) {
    if (tally.share() > kFewestLiterals) names.push_back(name);
  }
  return names;
}

FieldNames spanFieldsIn(const std::vector<JsonValue>& sample) {
  FieldNames fields;
  Tally spans;
  for (auto record = sample.begin(); record != sample.end() && !spans.isHopeless(); ++record) {
    const FieldNames own = ownSpanFields(*record);
    spans.add(!own.empty());
    if (!own.empty()) fields = own;
  }
  return spans.most() ? fields : FieldNames();
}

FieldNames spanListsIn(const std::vector<JsonValue>& sample) {
  SpanFinder finder;
  std::set<std::string> lists;
  for (const JsonValue& record : sample) {
    for (const auto& [name, value] : record.items()) {
      if (!value.is_object() || name == "meta") continue;
      for (const auto& [key, member] : value.items()) {
        const FoundSpans found = finder.spansIn(member, {});
        if (member.is_array() && !found.marks.empty() && found.hasOwnLabels && !found.marks[0].label.empty())
          lists.insert(fmt::format("{}/{}", name, key));
      }
    }
  }
  return {lists.begin(), lists.end()};
}

/// {"text": "…", "PER": ["Ann"], "LOC": []}. Beside other lists, only the corpus's labels can name such fields.
FieldNames labelFieldsIn(const std::vector<JsonValue>& sample, const ReadRequest& request) {
  std::map<std::string, Tally> quotes;
  for (const JsonValue& record : sample) {
    const std::string text = foldCase(scalarText(memberOf(record, firstNamed(keysInOrder(record), kTextNames))));
    for (const auto& [name, value] : record.items()) {
      if (!value.is_array()) continue;
      Tally& tally = quotes[name];
      for (const JsonValue& item : value)
        tally.add(item.is_string() && text.find(foldCase(scalarText(item))) != std::string::npos);
    }
  }
  FieldNames labels, others;
  for (const auto& [name, tally] : quotes) {
    const bool isReserved = std::ranges::any_of(std::array{&kTokenNames, &kTextNames, &kSpanNames, &kPredictedNames},
                                                [&](const NameTiers* names) { return isAmong(name, *names); });
    if (request.labels.contains(name) || request.labels.contains(upperCase(name))) labels.push_back(name);
    if (!isReserved && (tally.all == 0 || tally.share() >= 0.5 || std::ranges::count(labels, name) > 0))
      others.push_back(name);
  }
  return others.size() == quotes.size() && (others.size() > 1 || !labels.empty()) ? others : labels;
}

std::string tokenListIn(const std::vector<JsonValue>& sample, Task task) {
  std::string list;
  for (const JsonValue& record : sample) {
    for (const auto& [name, value] : record.items()) {
      if (holdsTokenItems(name, value, record, task)) list = name;
    }
  }
  return list;
}

void parseLiterals(JsonValue& record, const FieldNames& fields) {
  for (const std::string& name : fields) {
    if (std::optional<JsonValue> value = literalIn(memberOf(record, name))) record[name] = std::move(*value);
  }
}

/// An object's only list takes its place. Several become OBJECT.LIST, unless the user has named one by itself.
void liftSpanLists(JsonValue& record, const ReadRequest& request) {
  std::map<std::string, FieldNames> byObject;
  for (const std::string& path : *request.layout.spanLists)
    byObject[path.substr(0, path.rfind('/'))].push_back(path.substr(path.rfind('/') + 1));
  for (const auto& [name, keys] : byObject) {
    const JsonValue object = std::exchange(record[name], {});
    for (const std::string& key : keys) {
      const bool isNamed = key == *request.options.layout.tags && !record.contains(key);
      record[isNamed ? key : keys.size() == 1 ? name : fmt::format("{}.{}", name, key)] = memberOf(object, key);
    }
  }
}

}  // namespace

void proposePackedFields(const std::vector<JsonValue>& sample, ReadRequest& request) {
  Layout& layout = request.layout;
  layout.literalFields.proposeBy([&] { return literalFieldsIn(sample); });
  std::vector<JsonValue> parsed = layout.literalFields->empty() ? std::vector<JsonValue>() : sample;
  for (JsonValue& record : parsed) parseLiterals(record, *layout.literalFields);
  const std::vector<JsonValue>& records = parsed.empty() ? sample : parsed;
  layout.spanFields.proposeBy([&] { return spanFieldsIn(records); });
  layout.spanLists.proposeBy([&] { return spanListsIn(records); });
  if (request.purpose == Purpose::Predicted)
    layout.labelFields.proposeBy([&] { return labelFieldsIn(records, request); });
  layout.tokenList.proposeBy([&] { return tokenListIn(records, request.options.task); });
}

bool hasPackedFields(const Layout& layout) {
  return !layout.literalFields->empty() || !layout.spanFields->empty() || !layout.spanLists->empty() ||
         !layout.labelFields->empty() || !layout.tokenList->empty();
}

JsonValue unpacked(JsonValue record, const ReadRequest& request) {
  if (record.is_null()) return record;
  const Layout& layout = request.layout;
  parseLiterals(record, *layout.literalFields);
  constexpr std::array kRoles{"start", "end", "label"};
  for (std::size_t role = 0; role < std::min(kRoles.size(), layout.spanFields->size()); ++role) {
    const std::string& name = (*layout.spanFields)[role];
    if (const JsonValue value = memberOf(record, name); value.is_array() || !scalarText(value).empty())
      record[kOwnSpan][kRoles[role]] = value;
    record.erase(name);
  }
  liftSpanLists(record, request);
  for (const std::string& label : *layout.labelFields) {
    const JsonValue strings = memberOf(record, label);
    record.erase(label);
    record["predicted"][label] = strings;
  }
  const std::string& list = *layout.tokenList;
  if (list.empty() || !memberOf(record, list).is_array()) return record;
  const JsonValue items = std::move(record[list]);
  record.erase(list);
  JsonValue columns = JsonValue::object();
  for (std::size_t i = 0; i < items.size(); ++i) {
    std::size_t index = 0;
    for (const auto& [key, value] : items[i].items())
      columns[items[i].is_object() ? key : nameOfItem(index++, items[i].size(), request.purpose)][i] = value;
  }
  record.update(columns);
  return items.empty() ? JsonValue() : record;
}

}  // namespace tagscope
