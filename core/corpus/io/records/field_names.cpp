#include "corpus/io/records/field_names.h"

#include <algorithm>

#include "base/strings.h"

namespace tagscope {
namespace {

/// What may follow a name that ends in a star.
constexpr std::string_view kAnnotationNouns =
    "tag tags label labels ner nertag nertags nerlabels pos bio iob ids entities ents spans mentions annotations";

bool fits(std::string_view name, std::string_view wanted) {
  if (!wanted.ends_with('*')) return name == wanted;
  wanted.remove_suffix(1);
  return name.starts_with(wanted) && std::ranges::count(splitAt(kAnnotationNouns, ' '), name.substr(wanted.size())) > 0;
}

constexpr std::string_view kGoldNames =
    "tag tags label labels gold gold* true* ytrue truth groundtruth reference references actual";

}  // namespace

const NameTiers kTokenNames{"token tokens word words form orth tokenizedtext", "char chars character characters",
                            "text"};
const NameTiers kTextNames{"text", "data content fulltext rawtext sentence sentences input"};
const NameTiers kSentenceNames{"sentenceid sentid sentenceidx sentenceindex sentenceno sentencenumber sentno sid",
                               "sentence sent"};
const NameTiers kDocumentNames{"documentid docid docidx docno documentnumber dockey", "document doc"};
const NameTiers kPredictedNames{"predicted prediction predictions pred preds",
                                "predicted* pred* prediction* predictions* ypred yhat",
                                "hyp hypothesis guess output modeloutput system response completion generation"};
const NameTiers kSpanNames{"entities ents spans annotations mentions entitymentions ner", kGoldNames};

NameTiers tagNames(Task task) {
  constexpr std::string_view kRare = "bio iob biotag iobtag biotags iobtags annotation wordlabels";
  switch (task) {
    case Task::Ner:
      return {"ner nertag nertags nerlabel nerlabels ne entity entitytag namedentities", kGoldNames, kRare};
    case Task::Chunk: return {"chunk chunks chunktag chunktags", kGoldNames, kRare};
    case Task::Pos: return {"pos postag postags upos", "xpos", kGoldNames, "annotation"};
    case Task::Cws: return {"bmes segtag segtags cwstags", kGoldNames};
  }
  return {};
}

std::size_t tierOf(std::string_view name, const NameTiers& tiers) {
  std::string plain = lowerCase(name);
  std::erase_if(plain, [](char c) { return std::string_view(" _-#.:").find(c) != std::string_view::npos; });
  const auto has = [&](std::string_view tier) {
    return std::ranges::any_of(splitAt(tier, ' '), [&](std::string_view wanted) { return fits(plain, wanted); });
  };
  return std::ranges::find_if(tiers, has) - tiers.begin();
}

FieldNames bestNamed(const FieldNames& names, const NameTiers& tiers) {
  std::vector<FieldNames> byTier(tiers.size() + 1);
  for (const std::string& name : names) byTier[tierOf(name, tiers)].push_back(name);
  byTier.back().clear();
  return *std::find_if_not(byTier.begin(), byTier.end() - 1, [](const FieldNames& tier) { return tier.empty(); });
}

std::string firstNamed(const FieldNames& names, const NameTiers& tiers) {
  const FieldNames best = bestNamed(names, tiers);
  return best.empty() ? "" : best.front();
}

bool couldBeHeader(const FieldNames& names, const Layout& given) {
  const auto has = [&](const NameTiers& tiers) { return !bestNamed(names, tiers).empty(); };
  const auto hasGiven = [&](const std::string& name) { return !name.empty() && std::ranges::count(names, name) > 0; };
  const bool tags = std::ranges::any_of(kTasks, [&](Task task) { return has(tagNames(task)); }) ||
                    has(kPredictedNames) || has(kSpanNames) || hasGiven(*given.tags);
  const bool tokens = has(kTokenNames) || hasGiven(*given.tokens);
  const bool ids = has(kSentenceNames) || has(kDocumentNames) || has({"id"});
  const bool offsets = has({"start begin startchar startoffset"}) && has({"end endchar endoffset"});
  return offsets || (tokens && (tags || ids)) || (tags && (ids || has(kTextNames)));
}

bool isBookkeeping(std::string_view name) {
  static const std::vector<std::string_view> names = splitAt(
      "id doc_id document_id offset answer annotator annotation_id annotation_approver created_at updated_at "
      "lead_time score user",
      ' ');
  return name.empty() || name[0] == '_' || std::ranges::count(names, name) > 0;
}

const JsonValue& memberOf(const JsonValue& object, std::string_view name) {
  static const JsonValue none;
  const auto found = object.find(name);
  return found == object.end() ? none : *found;
}

std::string scalarText(const JsonValue& value) {
  if (value.is_string()) return value.get<std::string>();
  return value.is_number() || value.is_boolean() ? value.dump() : "";
}

std::string firstText(const JsonValue& object, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (std::string text = scalarText(memberOf(object, name)); !text.empty()) return text;
  }
  return {};
}

std::vector<std::string> itemsOf(const JsonValue& value) {
  if (!value.is_array()) {
    const std::string text = scalarText(value);
    std::vector<std::string_view> words;
    splitAtBlanks(text, words);
    return {words.begin(), words.end()};
  }
  std::vector<std::string> items;
  for (const JsonValue& item : value) {
    if (item.is_array()) {
      std::ranges::move(itemsOf(item), std::back_inserter(items));
    } else {
      items.push_back(scalarText(item));
    }
  }
  return items;
}

FieldNames keysInOrder(const JsonValue& object) {
  FieldNames keys;
  for (const auto& [key, member] : object.items()) keys.push_back(key);
  std::ranges::stable_sort(keys, {}, &std::string::size);
  return keys;
}

JsonValue rowsOfColumns(const JsonValue& columns) {
  JsonValue rows = JsonValue::array();
  const FieldNames keys = columns.front().is_object() ? keysInOrder(columns.front()) : FieldNames();
  for (const auto& [name, column] : columns.items()) {
    for (std::size_t i = 0; i < keys.size(); ++i) rows[i][name] = memberOf(column, keys[i]);
    for (std::size_t i = 0; column.is_array() && i < column.size(); ++i) rows[i][name] = column[i];
  }
  return rows;
}

std::string textOfRecord(const JsonValue& record, const std::string& textField, const std::string& tokenField) {
  return textField.empty() ? join(itemsOf(memberOf(record, tokenField)), " ") : scalarText(memberOf(record, textField));
}

}  // namespace tagscope
