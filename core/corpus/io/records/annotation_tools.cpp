#include "corpus/io/records/annotation_tools.h"

#include <algorithm>
#include <set>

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

std::string annotatorIn(const JsonValue& record) {
  return firstText(record, {"_annotator_id", "_session_id", "annotator"});
}

/// Prodigy's views "ner" and "spans" ask whether the marked span is right, and say nothing of the rest of the text.
bool isBinary(const JsonValue& record) {
  const std::string view = firstText(record, {"_view_id"});
  return view == "ner" || view == "spans" || std::ranges::any_of(memberOf(record, "spans"), [](const JsonValue& span) {
           return firstText(span, {"answer"}) == "reject";
         });
}

/// Prodigy names a session after its dataset, so one person's passes have several names. They show by each having
/// labels of its own, whereas annotators share theirs.
bool arePasses(const std::vector<JsonValue>& sample) {
  std::map<std::string, std::string> sessionOfLabel;
  std::set<std::string> sessions;
  for (const JsonValue& record : sample) {
    const std::string session = annotatorIn(record);
    for (const JsonValue& span : memberOf(record, "spans")) {
      if (sessionOfLabel.try_emplace(firstText(span, {"label"}), session).first->second != session) return false;
      sessions.insert(session);
    }
  }
  constexpr std::size_t kEnoughRecords = 10;
  return sessions.size() > 1 && sample.size() >= kEnoughRecords;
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
  JsonValue record = task["data"];
  record.erase("data");
  record.update({{"id", memberOf(task, "id")}, {"meta", memberOf(task, "meta")}, {"annotation_id", true}});
  if (request_.purpose == Purpose::TokensOnly) return record;
  const std::string& given = *request_.options.layout.tags;
  const std::string control = given == "annotations" || given == "predictions" ? "" : given;
  const JsonValue* predicted =
      request_.purpose == Purpose::Tags ? nullptr : chosenAmong(memberOf(task, "predictions"), place);
  if (predicted) record[control.empty() ? "predictions" : control] = spansOfResults(*predicted, control, place);
  if (predicted && request_.purpose == Purpose::Predicted) return record;
  const JsonValue* gold =
      chosenAmong(memberOf(task, task.contains("completions") ? "completions" : "annotations"), place);
  if (gold) {
    record[control.empty() || request_.purpose == Purpose::GoldAndPredicted ? "annotations" : control] =
        spansOfResults(*gold, control, place);
  } else if (request_.purpose != Purpose::Predicted) {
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
  const bool mayBeDoccano = has("Comments") || (has("id") && (has("label") || has("labels") || has("relations")));
  request_.layout.tool.propose(has("annotation_id")                     ? Tool::LabelStudio
                               : std::ranges::any_of(sample, isVerdict) ? Tool::Prodigy
                               : has("ents")                            ? Tool::Spacy
                               : mayBeDoccano                           ? Tool::Doccano
                                                                        : Tool::None);
  hasAnnotators_ = has("_annotator_id") || has("_session_id") || has("annotator");
  if (*request_.layout.tool == Tool::Prodigy && request_.options.annotator.empty() && arePasses(sample))
    hasAnnotators_ = false;
}

std::string AnnotationTools::name() const {
  constexpr std::array kNames{"offsets", "doccano", "Prodigy", "spaCy", "Label Studio"};
  return kNames[static_cast<std::size_t>(*request_.layout.tool)];
}

bool AnnotationTools::leaveOut(const Place& place, std::string_view why) {
  rows_.count(place, "record", fmt::format("{}, and had to be left out", why));
  return false;
}

bool AnnotationTools::keeps(const JsonValue& record, const Place& place) {
  if (request_.purpose == Purpose::TokensOnly) return true;
  const Tool tool = *request_.layout.tool;
  if (tool == Tool::Prodigy || tool == Tool::LabelStudio) {
    const bool isGold = request_.purpose != Purpose::Predicted;
    const std::string work = lowerCase(firstText(record, {tool == Tool::Prodigy ? "answer" : "annotation_id"}));
    if (work.empty() && isGold) return leaveOut(place, "had not been annotated");
    if (tool == Tool::Prodigy && isGold && isBinary(record))
      return leaveOut(place, "had a yes-or-no answer about single spans, which is no complete gold");
    if (tool == Tool::Prodigy && !work.empty() && work != "accept")
      return leaveOut(place, "had an answer other than accept");
  }

  const std::string annotator = hasAnnotators_ ? annotatorIn(record) : "";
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
