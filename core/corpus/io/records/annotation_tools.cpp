#include "corpus/io/records/annotation_tools.h"

#include <algorithm>

#include "base/strings.h"

namespace tagscope {
namespace {

[[noreturn]] void refuseSeveral(const Place& place, const std::vector<std::string>& annotators) {
  throw InputError(
      place, "the text has several annotations, by " + listed(mapped<std::string>(annotators, inQuotes)),
      {{"choose whose to take with", "annotator"}, {"take the first of each text with", "annotator", "first"}});
}

/// All that names who made one of Label Studio's annotations or predictions.
std::vector<std::string> makersOf(const JsonValue& annotation) {
  const JsonValue& user = memberOf(annotation, "completed_by");
  if (user.is_object()) return {firstText(user, {"id"}), firstText(user, {"email"})};
  return {firstText(annotation, {"completed_by", "model_version"})};
}

/// `control` is the name of the one that is wanted, if any is.
JsonValue spansOfResults(const JsonValue& annotation, const std::string& control, const Place& place) {
  JsonValue spans = JsonValue::array();
  for (const JsonValue& result : memberOf(annotation, "result")) {
    // Choices, relations and notes are results too.
    const JsonValue& value = memberOf(result, "value");
    if (!value.contains("start") || (!control.empty() && firstText(result, {"from_name"}) != control)) continue;
    if (value.contains("startOffset"))
      throw InputError(place, fmt::format("found spans of the type {}, which count within parts of HTML or of a "
                                          "dialogue; export spans over a plain Text",
                                          inQuotes(firstText(result, {"type"}))));
    if (value.contains("labels") || value.contains("taxonomy")) spans.push_back(value);
  }
  return spans;
}

}  // namespace

const JsonValue* AnnotationTools::chosenAmong(const JsonValue& annotations, const Place& place) const {
  const std::string& wanted = request_.options.annotator;
  const JsonValue* first = nullptr;
  std::vector<std::string> makers;
  for (const JsonValue& annotation : annotations) {
    if (!annotation.is_object() || firstText(annotation, {"was_cancelled"}) == "true") continue;
    if (!wanted.empty() && wanted != "first" && std::ranges::count(makersOf(annotation), wanted) == 0) continue;
    if (!first) first = &annotation;
    makers.push_back(makersOf(annotation).front());
  }
  if (makers.size() > 1 && wanted.empty()) refuseSeveral(place, makers);
  return first;
}

JsonValue AnnotationTools::flattened(const JsonValue& task, const Place& place) {
  using Columns = ReadRequest::Columns;
  JsonValue record = task["data"];
  record.erase("data");
  record.update({{"id", memberOf(task, "id")}, {"meta", memberOf(task, "meta")}, {"annotation_id", true}});
  if (request_.columns == Columns::TokensOnly) return record;
  const std::string& control = request_.options.tagField;
  const JsonValue* predicted =
      request_.columns == Columns::Tags ? nullptr : chosenAmong(memberOf(task, "predictions"), place);
  if (predicted) record[control.empty() ? "predictions" : control] = spansOfResults(*predicted, control, place);
  if (predicted && request_.columns == Columns::Predicted) return record;
  const JsonValue* gold =
      chosenAmong(memberOf(task, task.contains("completions") ? "completions" : "annotations"), place);
  if (gold) {
    record[control.empty() || request_.columns == Columns::GoldAndPredicted ? "annotations" : control] =
        spansOfResults(*gold, control, place);
  } else if (request_.columns != Columns::Predicted) {
    leaveOut(place, request_.options.annotator.empty() ? "had no annotation that was not cancelled"
                                                       : "had no annotation by that annotator");
    return nullptr;
  }
  return record;
}

void AnnotationTools::recognise(const std::vector<JsonValue>& sample) {
  const auto has = [&](const char* name) {
    return std::ranges::any_of(sample, [&](const JsonValue& record) { return record.contains(name); });
  };
  const auto isVerdict = [](const JsonValue& record) {
    return isAmong(firstText(record, {"answer"}), {"accept reject ignore"});
  };
  hasAnnotators_ = has("_annotator_id") || has("_session_id") || has("annotator");
  if (has("annotation_id")) {
    name_ = "Label Studio";
    workField_ = "annotation_id";
  } else if (std::ranges::any_of(sample, isVerdict)) {
    name_ = "Prodigy";
    workField_ = "answer";
  } else if (has("ents")) {
    name_ = "spaCy";
  } else if (has("Comments") || (has("id") && (has("label") || has("labels") || has("relations")))) {
    name_ = "doccano";
  }
}

bool AnnotationTools::leaveOut(const Place& place, std::string_view why) {
  rows_.count(place, "record", fmt::format("{}, and had to be left out", why));
  return false;
}

bool AnnotationTools::keeps(const JsonValue& record, const Place& place) {
  if (request_.columns == ReadRequest::Columns::TokensOnly) return true;
  if (!workField_.empty()) {
    const std::string work = lowerCase(scalarText(memberOf(record, workField_)));
    if (work.empty() && request_.columns != ReadRequest::Columns::Predicted)
      return leaveOut(place, "had not been annotated");
    if (workField_ == "answer" && !work.empty() && work != "accept")
      return leaveOut(place, "had an answer other than accept");
  }
  const std::string annotator = hasAnnotators_ ? firstText(record, {"_annotator_id", "_session_id", "annotator"}) : "";
  const std::string& wanted = request_.options.annotator;
  if (annotator.empty()) return true;
  if (!wanted.empty() && wanted != "first") return annotator == wanted || leaveOut(place, "had another annotator");
  const std::string text = firstText(record, {"_input_hash", "id"});
  const std::string& first = annotatorOf_.try_emplace(text, annotator).first->second;
  if (text.empty() || first == annotator) return true;
  if (wanted.empty()) refuseSeveral(place, {first, annotator});
  return false;
}

}  // namespace tagscope
