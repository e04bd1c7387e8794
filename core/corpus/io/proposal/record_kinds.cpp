#include "corpus/io/proposal/record_kinds.h"

#include <algorithm>

#include "base/strings.h"
#include "corpus/io/annotated.h"
#include "corpus/io/answers/answer.h"
#include "corpus/io/tag_spelling.h"
#include "corpus/offsets.h"

namespace tagscope {

using FieldKind = FieldProfile::Kind;

RecordKinds::RecordKinds(FieldSample& sample, const ReadRequest& request) : sample_(sample), request_(request) {
  findText();
  for (FieldProfile& field : sample.fields()) {
    if (field.kind >= FieldKind::List && holdsSpans(field.name)) field.kind = FieldKind::Marks;
    if (field.kind != FieldKind::Marks && holdsAnswers(field.name)) field.kind = FieldKind::Marks;
  }
}

void RecordKinds::findText() {
  const FieldNames strings = sample_.where([](const FieldProfile& each) { return each.kind <= FieldKind::Scalar; });
  const FieldNames lists = sample_.where([](const FieldProfile& each) { return each.kind >= FieldKind::List; });
  tokens_ = firstNamed(lists, kTokenNames);
  if (tokens_.empty()) tokens_ = firstNamed(sample_.ofKind(FieldKind::List), kTextNames);
  const FieldNames named = bestNamed(strings, kTextNames);
  const FieldNames& texts = named.empty() && tokens_.empty() ? strings : named;
  const auto rankOf = [&](const std::string& name) {
    return std::pair(texts.size() > 1 ? spansThatFit(name) : 0, isBookkeeping(name) ? 0 : sample_[name].bytes);
  };
  if (!texts.empty()) text_ = std::ranges::max(texts, {}, rankOf);
  // One option names the text or the tokens, whichever the field is.
  const Layout& layout = request_.layout;
  if (!layout.tokens.isOpen()) (sample_[*layout.tokens].kind == FieldKind::Scalar ? text_ : tokens_) = *layout.tokens;
  if (!layout.text.isOpen() && sample_[*layout.tokens].kind != FieldKind::Scalar) text_ = *layout.text;
}

int RecordKinds::spansThatFit(const std::string& name) {
  if (!sample_[name].isProse()) return 0;
  int fitting = 0;
  for (const JsonValue& record : sample_.records()) {
    const std::string text = scalarText(memberOf(record, name));
    const OffsetMap map(text);
    for (const JsonValue& value : record) {
      for (const Mark& mark : value.is_structured() ? finder_.spansIn(value, text).marks : std::vector<Mark>()) {
        const std::optional<int> begin = map.byteAt(mark.begin), end = map.byteAt(mark.end);
        if (!begin || !end) continue;
        fitting += mark.quote && text.compare(*begin, mark.quote->size(), *mark.quote) == 0 ? 1 : 0;
        fitting += isWithinWord(text, *begin) || isWithinWord(text, *end) ? 0 : 1;
      }
    }
  }
  return fitting;
}

bool RecordKinds::holdsSpans(const std::string& name) {
  if (name == tokens_ || name == "sents" || name == "meta" || name == "metadata") return false;
  const bool isNamed = name == *request_.layout.tags || isAmong(name, kSpanNames),
             needsLabels = request_.options.task != Task::Cws && !isNamed;
  Tally spans;
  for (const JsonValue& record : sample_.records()) {
    const std::string text = textOfRecord(record, text_, tokens_);
    const FoundSpans found = finder_.spansIn(memberOf(record, name), text, request_.purpose == Purpose::Predicted);
    spans.add(false, std::ssize(found.misfits));
    for (const Mark& mark : found.marks) {
      spans.add(mark.end != FoundSpans::kNoOffset
                    ? !needsLabels || !mark.label.empty()
                    : !parseTag(mark.label) && (isNamed || text.find(mark.quote.value_or("\n")) != std::string::npos));
    }
  }
  return spans.share() >= 0.5;
}

bool RecordKinds::holdsAnswers(const std::string& name) {
  constexpr std::size_t kTelling = 200;
  const bool ofPredictions = request_.purpose == Purpose::Predicted || request_.purpose == Purpose::GoldAndPredicted;
  if (!ofPredictions || name == text_ || name == tokens_ || text_.empty() ||
      isAmong(name, {"prompt instruction meta metadata"}))
    return false;
  const std::span records = std::span(sample_.records()).first(std::min(kTelling, sample_.records().size()));
  const bool isNamed = name == *request_.layout.tags || isAmong(name, kPredictedNames) || name == "answer";
  return std::ranges::any_of(records, [&](const JsonValue& record) {
    const JsonValue& value = memberOf(record, name);
    const std::string said = scalarText(value);
    if (isNamed ? value.is_primitive() && said.find_first_of("<[{") == std::string::npos
                : said.find("</") == std::string::npos)
      return false;
    Flaws ignored;
    return std::ranges::any_of(
        mentionsInAnswer(value, textOfRecord(record, text_, tokens_), finder_, true, ignored), [](const Mark& mark) {
          return mark.quote != "O" && mark.origin != Mark::Origin::Nowhere && !parseTag(mark.label);
        });
  });
}

bool RecordKinds::areOfSpans() const {
  const Task task = request_.options.task;
  const bool hasSpans = !sample_.ofKind(FieldKind::Marks).empty(), hasProse = sample_[text_].isProse(),
             hasTokenList = sample_[tokens_].kind == FieldKind::List;
  // Beside spans or prose, a field named "label" may hold the class of the whole text.
  const auto couldBeTags = [&](const FieldProfile& each) {
    if (!each.isPlain() || holdsTags(each, request_)) return each.isPlain();
    if (hasSpans)
      return each.kind == FieldKind::List && hasTokenList && (task == Task::Pos || numbersIn(each).fitting > 0);
    return !hasProse || each.kind == FieldKind::List || each.isProse();
  };
  std::string lead = *request_.layout.tags;
  if (lead.empty() && request_.purpose != Purpose::Tags)
    lead = firstNamed(namesIn(sample_.fields()), {kPredictedNames[0], kPredictedNames[1]});
  if (sample_[lead].kind != FieldKind::Empty) return !couldBeTags(sample_[lead]);
  if (!bestNamed(sample_.where(couldBeTags), tagNames(task)).empty()) return false;
  if (hasSpans) return true;
  if (!sample_.where([&](const FieldProfile& each) { return holdsTags(each, request_); }).empty()) return false;
  const auto isEmptyList = [&](const std::string& name) {
    return memberOf(sample_.records().front(), name).is_structured();
  };
  if (request_.wantsTags() && std::ranges::any_of(bestNamed(sample_.ofKind(FieldKind::Empty), kSpanNames), isEmptyList))
    return true;
  return !hasTokenList && !text_.empty() &&
         bestNamed(sample_.ofKind(FieldKind::Scalar), {kTokenNames[0], kTokenNames[1]}).empty() &&
         (hasProse || isAmong(text_, kTextNames));
}

bool holdsTags(const FieldProfile& field, const ReadRequest& request) {
  if (!field.isPlain() || field.itemCount() == 0) return false;
  const bool knowsLabels = request.labels.size() > 0;
  const auto isTag = [&](const std::string& item) {
    if (request.options.task == Task::Cws) return parseTag(item).value_or(Tag()).mark != 'O';
    return item == "O" ||
           (knowsLabels ? request.labels.contains(isLabelledTag(item) ? item.substr(2) : item) : isLabelledTag(item));
  };
  // Bare labels show only by most tokens being outside.
  return std::ranges::all_of(field.items.tags.strings(), isTag) ||
         (request.options.task != Task::Cws && !knowsLabels &&
          tallyOf(field.items, [](const std::string& item) { return item == "O"; }).share() >= 0.5);
}

Tally numbersIn(const FieldProfile& field) {
  return tallyOf(field.items, [](const std::string& item) { return wholeNumberIn(item).has_value(); });
}

}  // namespace tagscope
