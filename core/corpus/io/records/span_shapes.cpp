#include "corpus/io/records/span_shapes.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/strings.h"

namespace tagscope {
namespace {

/// In the order of the roles. Where a span has two kinds of offsets, those that count characters come first.
const std::vector<NameTiers> kRoleNames{
    {"startchar charstart startoffset beginoffset offsetstart beginchar entitystartchars charstartindex", "start begin",
     "startpos startposition startidx startindex spanstart beginindex from offset",
     "starttoken tokenstart startword wordstartindex"},
    {"endchar charend endoffset offsetend entityendchars charendindex", "end",
     "endpos endposition endidx endindex spanend stop to", "endtoken tokenend endword wordendindex"},
    {"length len"},
    {"label labels entitygroup entitytype entitytypes entitylabel",
     "type tag ner category class kind taxonomy extractionclass", "entity", "name value obj displayname"},
    {"text", "word mention entity entitytext entityvalue entityname span surface string phrase quote extractiontext",
     "name value"},
    {"fragments locations location offsets offset span spans pos position range indices index points charinterval"},
    {"probability confidence score"}};

/// Tables turn whole numbers into 5.0, and some tools quote them.
std::optional<std::int64_t> offsetIn(const JsonValue& value) {
  constexpr double kFarOutside = 1e15;
  const double number = value.is_number() ? value.get<double>() : parseNumber<double>(scalarText(value)).value_or(NAN);
  if (number != std::floor(number) || std::abs(number) > kFarOutside) return std::nullopt;
  return static_cast<std::int64_t>(number);
}

/// Label Studio gives a list of labels, or of paths through a taxonomy, and Flair a list of objects.
std::string labelIn(const JsonValue& value) {
  if (value.is_object()) return firstText(value, {"value", "name"});
  if (value.is_array() && !value.empty())
    return labelIn(value[0].is_array() && !value[0].empty() ? value[0].back() : value[0]);
  return std::string(trimBlanks(scalarText(value)));
}

/// A list with the number of each token of a mention, as the first and last of each run. Two numbers under another
/// name than "index" are those already.
JsonValue partsIn(const JsonValue& span, const JsonValue& parts) {
  const bool listsTokens =
      &parts == &memberOf(span, "index") || (&parts == &memberOf(span, "offset") && parts.size() != 2);
  if (!listsTokens || !std::ranges::all_of(parts, &JsonValue::is_number_unsigned)) return parts;
  JsonValue runs = JsonValue::array();
  for (const JsonValue& token : parts) {
    if (runs.empty() || token != runs.back()[1].get<std::uint64_t>() + 1) runs.push_back({token, token});
    runs.back()[1] = token;
  }
  return runs;
}

Mark stringMark(std::string quote, std::string label) {
  return {FoundSpans::kNoOffset, FoundSpans::kNoOffset, std::move(label), std::move(quote)};
}

}  // namespace

FoundSpans SpanFinder::spansIn(const JsonValue& value, std::string_view text, bool quotesSuffice) {
  text_ = text;
  quotesSuffice_ = quotesSuffice;
  add(value, "", /*isItem=*/false);
  return std::exchange(found_, {});
}

FieldNames SpanFinder::spanFieldsOf(const JsonValue& record) {
  FieldNames fields;
  for (const Role role : {Begin, End, Label}) fields.push_back(firstNamed(keysInOrder(record), kRoleNames[role]));
  return std::ranges::count(fields, "") == 0 ? fields : FieldNames();
}

/// `label` is a key above the value, and `isItem` says that it stands in a list.
void SpanFinder::add(const JsonValue& value, const std::string& label, bool isItem) {
  if (value.is_null() || (value.is_string() && trimBlanks(scalarText(value)).empty())) return;
  if (value.is_string() && !label.empty()) {
    found_.marks.push_back(stringMark(value, label));
  } else if (value.is_object()) {
    if (!addObject(value, label, isItem)) addMap(value, label);
  } else if (value.is_primitive()) {
    found_.misfits.push_back(value.dump());
  } else if ((!isItem && label.empty()) || !addTuple(value, label)) {
    for (const JsonValue& item : value) add(item, label, /*isItem=*/true);
  }
}

bool SpanFinder::addTuple(const JsonValue& tuple, const std::string& label) {
  std::vector<std::int64_t> numbers;
  std::vector<std::string> strings;
  Mark mark;
  const bool hasNumbers = std::ranges::any_of(tuple, &JsonValue::is_number);
  const bool isPair = tuple.size() == 2 && offsetIn(tuple[0]) && offsetIn(tuple[1]) && !occurs(scalarText(tuple[1]));
  const bool hasScalars = std::ranges::any_of(tuple, &JsonValue::is_primitive);
  for (const JsonValue& item : tuple) {
    if (item.is_array() && hasScalars && item.size() == 2 && offsetIn(item[0]) && offsetIn(item[1])) {
      numbers.insert(numbers.end(), {offsetIn(item[0]).value_or(0), offsetIn(item[1]).value_or(0)});
    } else if (item.is_structured()) {
      return false;
    } else if (item.is_number_float() && numbers.size() >= 2) {
      mark.confidence = item.dump();
    } else if (item.is_string() && !isPair && (hasNumbers || tuple.size() < 3 || !label.empty() || !offsetIn(item))) {
      strings.emplace_back(trimBlanks(item.get_ref<const std::string&>()));
    } else if (const std::optional<std::int64_t> number = offsetIn(item)) {
      numbers.push_back(*number);
    }
  }
  if (numbers.empty() && (strings.empty() || !label.empty())) return false;
  if (numbers.size() == 3 && strings.empty()) strings.push_back(std::to_string(numbers.back()));
  if (numbers.size() > 3 || numbers.size() == 1 || strings.size() > 2 || (numbers.empty() && strings.size() < 2)) {
    found_.misfits.push_back(tuple.dump());
    return true;
  }
  if (strings.size() == 2) {
    if (occurs(strings[1]) && !occurs(strings[0])) std::swap(strings[0], strings[1]);
    mark.quote = strings[0];
    mark.quoteBinds = false;
  }
  mark.label = strings.empty() ? label : strings.back();
  mark.begin = numbers.empty() ? FoundSpans::kNoOffset : numbers[0];
  mark.end = numbers.empty() ? FoundSpans::kNoOffset : numbers[1];
  found_.marks.push_back(std::move(mark));
  return true;
}

const std::array<std::size_t, SpanFinder::kRoles>& SpanFinder::tiersOf(const std::string& key) {
  const auto [place, isNew] = tiers_.try_emplace(key);
  for (int role = 0; isNew && role < kRoles; ++role) place->second[role] = tierOf(key, kRoleNames[role]);
  return place->second;
}

SpanFinder::Members SpanFinder::membersOf(const JsonValue& object) {
  Members members{};
  for (int role = 0; role < kRoles; ++role) {
    std::size_t best = kRoleNames[role].size();
    for (const auto& [key, value] : object.get_ref<const JsonValue::object_t&>()) {
      const std::size_t tier = tiersOf(key)[role];
      if (tier >= best || &value == members[Label]) continue;
      if (role <= Length  ? !offsetIn(value)
          : role == Parts ? value.is_primitive() || value.empty()
                          : labelIn(value).empty())
        continue;
      best = tier;
      members[role] = &value;
    }
  }
  if (members[Begin] && members[Label] && !members[Quote]) tellQuoteFromLabel(object, members);
  return members;
}

/// "entity", "name" and "value" can be either. If the text has it at the span, the one other string is the label.
void SpanFinder::tellQuoteFromLabel(const JsonValue& object, Members& members) const {
  std::vector<const JsonValue*> others;
  for (const auto& [key, value] : object.get_ref<const JsonValue::object_t&>()) {
    if (&value == members[Label] && key != "entity" && key != "name" && key != "value") return;
    if (value.is_string() && std::ranges::count(members, &value) == 0 && !isBookkeeping(key)) others.push_back(&value);
  }
  const std::string given = scalarText(*members[Label]);
  if (others.size() != 1 || !occurs(given)) return;
  const std::optional<int> byte = OffsetMap(text_).byteAt(offsetIn(*members[Begin]).value_or(-1));
  if (byte && text_.substr(*byte).starts_with(given)) members[Quote] = std::exchange(members[Label], others[0]);
}

bool SpanFinder::addObject(const JsonValue& object, const std::string& label, bool isItem) {
  const Members members = membersOf(object);
  const auto number = [&](Role role) { return offsetIn(*members[role]).value_or(0); };
  const bool hasOffsets = members[Begin] && (members[End] || members[Length]);
  if (!hasOffsets && !(isItem && (members[Label] || members[Quote] || members[Parts]))) return false;
  Mark whole = stringMark({}, members[Label] ? labelIn(*members[Label]) : label);
  if (hasOffsets) {
    whole.begin = number(Begin);
    whole.end = members[End] ? number(End) : whole.begin + number(Length);
  }
  whole.quote = members[Quote] ? std::optional(join(itemsOf(*members[Quote]), " ")) : std::nullopt;
  if (members[Quote] && members[Quote]->is_string()) whole.quote = *members[Quote];
  whole.quoteBinds = members[Quote] == &memberOf(object, "text");
  if (members[Confidence]) whole.confidence = scalarText(*members[Confidence]);

  const std::size_t first = found_.marks.size();
  if (members[Parts] && (!hasOffsets || object.contains("fragments")))
    add(partsIn(object, *members[Parts]), whole.label, true);
  for (Mark& part : std::span(found_.marks).subspan(first))
    part = {.begin = part.begin, .end = part.end, .label = whole.label, .goesOn = true, .confidence = whole.confidence};
  if (found_.marks.size() > first) {
    whole.begin = found_.marks.back().begin;
    whole.end = found_.marks.back().end;
    found_.marks.back() = std::move(whole);
  } else if (hasOffsets ||
             (whole.quote && !whole.label.empty() && (quotesSuffice_ || (!members[Begin] && !members[End])))) {
    found_.marks.push_back(std::move(whole));
  } else {
    found_.misfits.push_back(object.dump());
  }
  if (members[Label]) addFurtherLabels(*members[Label], first);
  return true;
}

/// A region of Label Studio may have several. Its marks are those from `first` on.
void SpanFinder::addFurtherLabels(const JsonValue& labels, std::size_t first) {
  if (!labels.is_array() || labels.size() < 2 || labels[0].is_object()) return;
  const std::vector<Mark> region(found_.marks.begin() + static_cast<std::ptrdiff_t>(first), found_.marks.end());
  for (std::size_t i = 1; i < labels.size(); ++i) {
    for (const Mark& mark : region) found_.marks.emplace_back(mark).label = labelIn(JsonValue::array({labels[i]}));
  }
}

/// Columns of starts and ends, or labels as keys, which may have the quotes as keys below them.
void SpanFinder::addMap(const JsonValue& map, const std::string& label) {
  if (!label.empty() && memberOf(map, "entities").is_array()) return add(map["entities"], "", /*isItem=*/false);
  for (const auto& [key, value] : map.items()) {
    if (value.is_array() && label.empty() && tiersOf(key)[Begin] < kRoleNames[Begin].size() &&
        std::ranges::all_of(map, &JsonValue::is_array))
      return add(rowsOfColumns(map), label, /*isItem=*/false);
  }
  for (const auto& [key, value] : map.items()) {
    const std::size_t first = found_.marks.size();
    found_.hasOwnLabels = false;
    if (label.empty() && value.is_string() && occurs(key) && !occurs(value)) {
      found_.marks.push_back(stringMark(key, value));
    } else {
      add(value, label.empty() ? key : label, /*isItem=*/false);
    }
    for (std::size_t i = first; i < found_.marks.size() && !label.empty(); ++i) {
      if (found_.marks[i].quote) continue;
      found_.marks[i].quote = key;
      found_.marks[i].quoteBinds = false;
    }
  }
}

}  // namespace tagscope
