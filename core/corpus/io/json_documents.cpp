#include "corpus/io/json_documents.h"

#include <algorithm>
#include <cmath>

#include "base/strings.h"

namespace tagscope {
namespace {

using Value = nlohmann::json;
using Keys = std::initializer_list<const char*>;

const Keys kTextKeys{"text", "data", "content"};
const Keys kSpanKeys{"label", "labels", "entities", "ents", "spans", "annotations"};
const Keys kPredictedKeys{"predicted", "predictions", "prediction", "pred"};
/// What tools record about their own work, which says nothing about the text.
const Keys kBookkeeping{
    "id",         "doc_id",     "document_id", "answer", "annotator", "annotation_id", "annotation_approver",
    "created_at", "updated_at", "lead_time",   "score",  "user"};

const Value* findAny(const Value& object, Keys keys) {
  for (const char* key : keys) {
    if (const auto found = object.find(key); found != object.end() && !found->is_null()) return &*found;
  }
  return nullptr;
}

std::string textAt(const Value& object, Keys keys) {
  const Value* found = findAny(object, keys);
  return found ? scalarText(*found).value_or("") : "";
}

bool isSpanList(const Value& value) { return value.is_array() && std::ranges::all_of(value, &Value::is_structured); }

/// spaCy's ["The text", {"entities": […]}].
bool isTrainingPair(const Value& value) {
  return value.is_array() && value.size() == 2 && value[0].is_string() && value[1].is_object();
}

bool isLabelStudioTask(const Value& record) { return record.contains("data") && record["data"].is_object(); }

/// The key of the text: the user's, a usual one, or else that of the longest string.
std::string textKeyOf(const Value& holder, const std::string& given) {
  if (!given.empty()) return given;
  for (const char* key : kTextKeys) {
    if (holder.contains(key) && (holder[key].is_string() || holder[key].is_null())) return key;
  }
  std::string longest = "text";
  std::size_t most = 0;
  for (const auto& [key, value] : holder.items()) {
    if (!value.is_string() || value.get_ref<const std::string&>().size() <= most ||
        std::ranges::count(kBookkeeping, key) > 0)
      continue;
    most = value.get_ref<const std::string&>().size();
    longest = key;
  }
  return longest;
}

void addMetadata(const Value* holder, const std::string& textKey, Document& document) {
  if (!holder || !holder->is_object()) return;
  for (const auto& [key, value] : holder->items()) {
    const std::string text = scalarText(value).value_or("");
    if (!text.empty() && !key.empty() && key != textKey && key[0] != '_' && std::ranges::count(kBookkeeping, key) == 0)
      document.metadata[key] = text;
  }
}

/// All that names who made one of Label Studio's annotations or predictions.
std::vector<std::string> makersOf(const Value& annotation) {
  const Value* maker = findAny(annotation, {"completed_by", "model_version"});
  if (maker && maker->is_object()) return {textAt(*maker, {"id"}), textAt(*maker, {"email"})};
  return {maker ? scalarText(*maker).value_or("") : ""};
}

}  // namespace

std::optional<std::string> scalarText(const nlohmann::json& value) {
  if (value.is_string()) return value.get<std::string>();
  return value.is_number() || value.is_boolean() ? std::optional(value.dump()) : std::nullopt;
}

bool JsonDocuments::takes(const nlohmann::json& record, const ReadOptions& options) {
  if (!record.is_object()) return isTrainingPair(record);
  if (isLabelStudioTask(record) || record.contains("annotation_id") || record.contains("_input_hash")) return true;
  const Value *annotations = findAny(record, {"annotations"}), *tokens = findAny(record, {"tokens", "words"});
  if (annotations && annotations->is_array() && std::ranges::any_of(*annotations, isTrainingPair)) return true;
  const auto isTags = [&](const Value& list) {
    return tokens && &list != tokens && list.is_array() && !list.empty() && list.size() == tokens->size() &&
           list[0].is_primitive();
  };
  const std::string textKey = textKeyOf(record, options.tokenField);
  if (std::ranges::any_of(record, isTags) || !record.contains(textKey)) return false;
  if (!record[textKey].is_string() && !record[textKey].is_null()) return false;
  if (options.tokenField.empty() && std::ranges::count(kTextKeys, textKey) == 0 && tokens) return false;
  const auto holdsSpans = [&](const char* key) { return record.contains(key) && isSpanList(record[key]); };
  return std::ranges::any_of(kSpanKeys, holdsSpans) || std::ranges::any_of(kPredictedKeys, holdsSpans) ||
         holdsSpans("tokens") || holdsSpans(options.tagField.c_str()) || record.contains("answer");
}

void JsonDocuments::add(const nlohmann::json& record) {
  const Value* pairs = record.contains("text") ? nullptr : findAny(record, {"annotations"});
  if (pairs && pairs->is_array() && std::ranges::any_of(*pairs, isTrainingPair)) {
    for (const Value& pair : *pairs) {
      if (isTrainingPair(pair)) add(pair);
    }
    return;
  }
  open_ = {.place = {reader_.name(), reader_.lineNumber()}, .record = ++records_};
  if (isTrainingPair(record)) {
    tool_ = "spaCy's pairs";
    Value joined = record[1];
    joined["text"] = record[0];
    addRecord(joined);
  } else if (!record.is_object()) {
    open_.fail({}, fmt::format("found a JSON {}, but expected an object", record.type_name()));
  } else if (isLabelStudioTask(record)) {
    addLabelStudioTask(record);
  } else {
    addRecord(record);
  }
}

void JsonDocuments::leaveOut(std::string_view why) {
  rows_.count(open_.place, "record", fmt::format("{}, and had to be left out", why));
}

void JsonDocuments::addRecord(const Value& record) {
  if (record.contains("annotation_id")) {
    tool_ = "Label Studio";
  } else if (record.contains("answer") || record.contains("_input_hash")) {
    tool_ = "Prodigy";
  } else if (record.contains("ents")) {
    tool_ = "spaCy";
  } else if (record.contains("Comments") ||
             (record.contains("id") && findAny(record, {"label", "labels", "relations"}))) {
    tool_ = "doccano";
  }
  if (const std::string answer = textAt(record, {"answer"}); !answer.empty() && lowerCase(answer) != "accept")
    return leaveOut("had an answer other than accept");
  if (!isChosenRecord(record)) return;
  open_.about.id = textAt(record, {"doc_id", "document_id", "id"});
  takeText(record);
  addMetadata(findAny(record, {"meta", "metadata"}), {}, open_.about);
  takeTokens(record);
  if (const Value* spans = open_.mentions.empty() ? chosenSpans(record) : nullptr) {
    for (const Value& span : *spans) addMention(span);
  }
  documents_.add(std::move(open_));
}

void JsonDocuments::addMention(const Value& span) {
  const Mark whole = markOf(span, request_.options.task != Task::Cws);
  const Value* fragments = findAny(span, {"fragments"});
  if (!fragments || fragments->empty() || !isSpanList(*fragments)) return open_.mentions.push_back(whole);
  for (const Value& fragment : *fragments) {
    const Mark part = markOf(fragment, false);
    open_.mentions.push_back(
        {.begin = part.begin, .end = part.end, .label = whole.label, .goesOn = true, .confidence = whole.confidence});
  }
  open_.mentions.back().goesOn = false;
  open_.mentions.back().quote = whole.quote;
}

bool JsonDocuments::isChosenRecord(const Value& record) {
  const std::string annotator = textAt(record, {"_annotator_id", "_session_id", "annotator"});
  const std::string text = textAt(record, {"_input_hash", "id"}), &wanted = request_.options.annotator;
  if (annotator.empty()) return true;
  if (!wanted.empty() && wanted != "first") {
    if (annotator != wanted) leaveOut("had another annotator");
    return annotator == wanted;
  }
  const std::string& first = annotatorOf_.try_emplace(text, annotator).first->second;
  if (text.empty() || first == annotator) return true;
  if (wanted.empty()) refuseSeveral({first, annotator});
  return false;
}

void JsonDocuments::refuseSeveral(const std::vector<std::string>& annotators) const {
  open_.fail({}, fmt::format("the text has several annotations, by {}", listed(annotators)),
             {{"choose whose to take with", "annotator"}, {"take the first of each text with", "annotator", "first"}});
}

void JsonDocuments::addLabelStudioTask(const Value& task) {
  tool_ = "Label Studio";
  open_.about.id = textAt(task, {"id"});
  takeText(task["data"]);
  addMetadata(findAny(task, {"meta"}), {}, open_.about);
  if (request_.columns != ReadRequest::Columns::TokensOnly) {
    const Value* annotation = chosenAnnotation(task);
    if (!annotation) return;
    for (const Value& result : annotation->value("result", Value::array())) {
      const Value* value = findAny(result, {"value"});
      const std::string& wanted = request_.options.tagField;
      // Choices, relations and notes are results too.
      if (value && value->contains("labels") && (wanted.empty() || textAt(result, {"from_name"}) == wanted))
        open_.mentions.push_back(markOf(*value, true));
    }
  }
  documents_.add(std::move(open_));
}

const nlohmann::json* JsonDocuments::chosenAnnotation(const Value& task) {
  const Value *all = findAny(task, {"annotations", "completions"}), *predictions = findAny(task, {"predictions"});
  const bool hasPredictions = predictions && !predictions->empty() && isSpanList(*predictions);
  if (hasPredictions && request_.columns == ReadRequest::Columns::Predicted) all = predictions;
  const std::string& wanted = request_.options.annotator;
  std::vector<const Value*> fitting;
  std::vector<std::string> makers;
  for (std::size_t i = 0; all && all->is_array() && i < all->size(); ++i) {
    const Value& annotation = (*all)[i];
    if (!annotation.is_object() || textAt(annotation, {"was_cancelled"}) == "true") continue;
    if (!wanted.empty() && wanted != "first" && std::ranges::count(makersOf(annotation), wanted) == 0) continue;
    fitting.push_back(&annotation);
    makers.push_back(inQuotes(makersOf(annotation).front()));
  }
  if (fitting.size() > 1 && wanted.empty()) refuseSeveral(makers);
  if (fitting.empty())
    leaveOut(wanted.empty() ? "had no annotation that was not cancelled" : "had no annotation by that annotator");
  return fitting.empty() ? nullptr : fitting.front();
}

void JsonDocuments::takeText(const Value& holder) {
  const std::string key = textKeyOf(holder, request_.options.tokenField);
  if (!holder.contains(key) || !holder[key].is_string())
    open_.fail({}, fmt::format("found no text in {}", inQuotes(key)), {{"name its field with", "token-field"}});
  open_.about.text = holder[key];
  addMetadata(&holder, key, open_.about);
}

/// Null if the record has none.
const nlohmann::json* JsonDocuments::chosenSpans(const Value& record) {
  if (request_.columns == ReadRequest::Columns::TokensOnly) return nullptr;
  const std::string& given = request_.options.tagField;
  const Value* groups = findAny(record, {"spans"});  // spaCy keeps further spans by the name of their group.
  const Value& holder = !given.empty() && groups && groups->contains(given) ? *groups : record;
  const auto has = [&](const char* key) { return holder.contains(key) && isSpanList(holder[key]); };
  const bool predicted =
      request_.columns == ReadRequest::Columns::Predicted && std::ranges::any_of(kPredictedKeys, has);
  std::vector<std::string> keys(predicted ? kPredictedKeys.begin() : kSpanKeys.begin(),
                                predicted ? kPredictedKeys.end() : kSpanKeys.end());
  if (!given.empty()) keys = {given};
  std::erase_if(keys, [&](const std::string& key) { return !has(key.c_str()) || holder[key].empty(); });
  if (keys.size() > 1 && holder[keys[0]] != holder[keys[1]])
    open_.fail({}, fmt::format("the spans could be in {} or in {}", inQuotes(keys[0]), inQuotes(keys[1])),
               {{"choose one with", "tag-field"}});
  if (keys.empty()) return nullptr;
  spanField_ = keys[0];
  return &holder[keys[0]];
}

void JsonDocuments::takeTokens(const Value& record) {
  const ReadOptions& options = request_.options;
  const Value *tokens = findAny(record, {"tokens"}), *sentences = findAny(record, {"sents"});
  if (sentences && isSpanList(*sentences)) {
    for (const Value& sentence : *sentences) open_.sentences.push_back(markOf(sentence, false));
  }
  if (!tokens || !isSpanList(*tokens)) return;
  for (const Value& token : *tokens) {
    Mark mark = markOf(token, false);
    mark.label = options.tagField.empty() ? textAt(token, {"pos", "tag"}) : textAt(token, {options.tagField.c_str()});
    if (options.task == Task::Pos && !mark.label.empty() && mark.label != "SPACE" && mark.label != "_SP")
      open_.mentions.push_back(mark);
    open_.tokens.push_back(std::move(mark));
  }
}

Mark JsonDocuments::markOf(const Value& span, bool needsLabel) const {
  const auto part = [&](std::size_t index, Keys keys) {
    return !span.is_array() ? findAny(span, keys) : index < span.size() ? &span[index] : nullptr;
  };
  const Value* begin = part(0, {"start_offset", "start_char", "start", "begin"});
  const Value* end = part(1, {"end_offset", "end_char", "end"});
  const Value* label = part(2, {"label", "labels", "entity_group", "type", "tag", "entity"});
  if (label && label->is_array()) label = label->empty() ? nullptr : &label->front();
  const auto offsetIn = [](const Value* value) -> std::optional<std::int64_t> {
    // Tables turn whole numbers into 5.0, and some tools quote them.
    const std::optional<double> number = parseNumber<double>(value ? scalarText(*value).value_or("") : "");
    constexpr double kFarOutside = 1e15;
    if (!number || *number != std::floor(*number) || std::abs(*number) > kFarOutside) return std::nullopt;
    return static_cast<std::int64_t>(*number);
  };
  const std::optional<std::int64_t> first = offsetIn(begin), last = offsetIn(end);
  const std::optional<std::string> name = label ? scalarText(*label) : std::nullopt;
  if (!first || !last || (needsLabel && !name))
    open_.fail({}, fmt::format("found {}, but expected a start, an end{}", inQuotes(span.dump()),
                               needsLabel ? " and a label" : ""));
  Mark mark{*first, *last, std::string(trimBlanks(name.value_or("")))};
  if (const Value* quote = findAny(span, {"text"}); quote && quote->is_string()) mark.quote = *quote;
  mark.confidence = textAt(span, {"probability", "confidence", "score"});
  return mark;
}

TaggedRows JsonDocuments::finish(const std::string& container) {
  if (documents_.empty() && records_ > 0)
    throw InputError({reader_.name()}, "has no record to take: " + join(rows_.allWarnings(), "; "));
  rows_.layout =
      fmt::format("{} ({}){}", container, tool_, spanField_.empty() ? "" : ", spans in " + inQuotes(spanField_));
  // doccano takes its offsets from the browser as they are. The others count as Python does.
  const OffsetUnit unit{tool_ == "doccano" ? OffsetUnit::Kind::Utf16 : OffsetUnit::Kind::CodePoint};
  return toRows(std::move(documents_), unit, request_, std::move(rows_));
}

}  // namespace tagscope
