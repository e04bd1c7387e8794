#include "corpus/io/records/record_fields.h"

#include <algorithm>
#include <functional>

#include "base/strings.h"
#include "corpus/io/records/span_shapes.h"
#include "corpus/io/tag_spelling.h"

namespace tagscope {
namespace {

using Columns = ReadRequest::Columns;

/// What one field holds, over the sample.
struct FieldValues {
  enum class Kind : std::uint8_t { Empty, Scalar, List, Other, Marks };

  Kind kind = Kind::Empty;
  std::size_t values = 0;  ///< Those that are not empty.
  std::size_t items = 0;   ///< Of lists, and the words of strings.
  std::size_t bytes = 0;
  std::size_t outside = 0;
  std::size_t tags = 0;  ///< Items that are O, or are marked as a span's, or are a label of the corpus.
  std::size_t numbers = 0;
  std::size_t positions = 0;

  bool isPlain() const { return kind == Kind::Scalar || kind == Kind::List; }
  /// Words in a row, or a run of Chinese.
  bool isProse() const { return kind == Kind::Scalar && (2 * items > 3 * values || bytes > 20 * values); }
};
using Kind = FieldValues::Kind;

bool isListOfScalars(const JsonValue& value) {
  return value.is_array() &&
         std::ranges::all_of(value, [](const JsonValue& item) { return item.is_primitive() || isListOfScalars(item); });
}

class FieldChooser {
 public:
  FieldChooser(const std::vector<JsonValue>& sample, const ReadRequest& request)
      : sample_(sample), request_(request), options_(request.options) {
    for (const JsonValue& record : sample) {
      for (const auto& [name, value] : record.items()) observe(value, profiles_[name]);
    }
  }

  RecordFields choose(bool mayGrow) {
    if (!options_.tokenField.empty()) checkHas(options_.tokenField);
    findText();
    for (auto& [name, profile] : profiles_) {
      if (profile.kind >= Kind::List && holdsSpans(name)) profile.kind = Kind::Marks;
    }
    if (isOfSpans()) {
      fields_.layout = RecordFields::Layout::Standoff;
      fields_.needsMore = mayGrow && wantsTags() && ofKind(Kind::Marks).empty();
      if (!fields_.needsMore) chooseSpans();
    } else {
      chooseTags();
    }
    fields_.document = firstNamed(spareScalars(), kDocumentNames);
    if (request_.columns == Columns::Predicted && options_.tagField.empty() && fields_.annotations.size() == 1 &&
        !isAmong(fields_.annotations[0], kPredictedNames)) {
      fields_.likely = where([&](const std::string& name, const FieldValues& each) {
        return fields_.leaves(name) && (each.kind == Kind::Marks || holdsTags(each));
      });
      fields_.likely.insert(fields_.likely.begin(), fields_.annotations[0]);
    }
    return fields_;
  }

 private:
  void observe(const JsonValue& value, FieldValues& profile) const {
    if (value.empty() || (value.is_string() && scalarText(value).empty())) return;
    const Kind kind = value.is_primitive() ? Kind::Scalar : isListOfScalars(value) ? Kind::List : Kind::Other;
    profile.kind = std::max(profile.kind, kind);
    ++profile.values;
    for (const std::string& item : itemsOf(value)) {
      const std::optional<Tag> tag = parseTag(item);
      const bool isKnown = request_.labels.contains(isLabelledTag(item) ? item.substr(2) : item);
      ++profile.items;
      profile.bytes += item.size();
      profile.outside += item == "O" ? 1 : 0;
      profile.tags += item == "O" || isKnown || (isLabelledTag(item) && request_.labels.size() == 0) ? 1 : 0;
      profile.numbers += wholeNumberIn(item) ? 1 : 0;
      profile.positions += tag && tag->mark != 'O' ? 1 : 0;
    }
  }

  FieldNames where(const std::function<bool(const std::string&, const FieldValues&)>& holds) const {
    FieldNames names;
    for (const auto& [name, profile] : profiles_) {
      if (holds(name, profile)) names.push_back(name);
    }
    return names;
  }
  FieldNames ofKind(Kind kind) const {
    return where([&](const auto&, const FieldValues& profile) { return profile.kind == kind; });
  }
  FieldNames all() const {
    return where([](const auto&, const auto&) { return true; });
  }
  FieldNames spareScalars() const {
    return where(
        [&](const auto& name, const FieldValues& each) { return each.kind == Kind::Scalar && fields_.leaves(name); });
  }
  bool wantsTags() const { return request_.columns != Columns::TokensOnly; }

  void checkHas(const std::string& given) const {
    if (!profiles_.contains(given)) throw InputError(unknownName("field", given, all()));
  }

  [[noreturn]] void refuseMissing(const std::string& what, const char* setting) const {
    throw InputError(fmt::format("found the fields {}, but none for the {}", inQuotes(join(all(), ", ")), what),
                     {{"name it with", setting}});
  }

  /// Empty if there is none. Copies of one field count once.
  std::string theOnly(FieldNames names, const char* what, const char* setting = "tag-field") const {
    const auto isCopy = [&](const std::string& name) {
      return std::ranges::all_of(
          sample_, [&](const JsonValue& record) { return memberOf(record, name) == memberOf(record, names.front()); });
    };
    if (!names.empty()) names.erase(std::remove_if(names.begin() + 1, names.end(), isCopy), names.end());
    if (names.size() < 2) return names.empty() ? "" : names.front();
    throw InputError(fmt::format("the {} could be in {}", what, listed(mapped<std::string>(names, inQuotes), "or in")),
                     {{"choose one with", setting}});
  }

  /// How many spans of any field have their quote, or else whole words, at their offsets in this one.
  int spansThatFit(const std::string& name) {
    int fitting = 0;
    for (std::size_t i = 0; i < sample_.size() && profiles_.at(name).isProse(); ++i) {
      const std::string text = scalarText(memberOf(sample_[i], name));
      const OffsetMap map(text);
      for (const JsonValue& value : sample_[i]) {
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

  /// As they would be beside spans.
  void findText() {
    const std::string& given = options_.tokenField;
    const FieldNames strings = where([](const auto&, const FieldValues& each) { return each.kind <= Kind::Scalar; });
    const FieldNames lists = where([](const auto&, const FieldValues& each) { return each.kind >= Kind::List; });
    fields_.tokens = firstNamed(lists, kTokenNames);
    if (fields_.tokens.empty()) fields_.tokens = firstNamed(ofKind(Kind::List), kTextNames);
    const FieldNames named = bestNamed(strings, kTextNames);
    const auto bytesOf = [&](const std::string& name) { return isBookkeeping(name) ? 0 : profiles_.at(name).bytes; };
    const FieldNames& texts = named.empty() && fields_.tokens.empty() ? strings : named;
    const auto rankOf = [&](const std::string& name) {
      return std::pair(texts.size() > 1 ? spansThatFit(name) : 0, bytesOf(name));
    };
    if (!texts.empty()) fields_.text = std::ranges::max(texts, {}, rankOf);
    if (!given.empty()) (std::ranges::count(lists, given) > 0 ? fields_.tokens : fields_.text) = given;
  }

  /// Whether most of its items are spans with labels. Strings without offsets count only if the text has them.
  bool holdsSpans(const std::string& name) {
    if (name == fields_.tokens || name == "sents" || name == "meta" || name == "metadata") return false;
    const bool isNamed = name == options_.tagField || isAmong(name, kSpanNames),
               needsLabels = options_.task != Task::Cws && !isNamed;
    std::ptrdiff_t balance = 0, spans = 0;
    for (const JsonValue& record : sample_) {
      const std::string text = textOfRecord(record, fields_);
      const FoundSpans found = finder_.spansIn(memberOf(record, name), text);
      const auto fitting = std::ranges::count_if(found.marks, [&](const Mark& mark) {
        if (mark.end != FoundSpans::kNoOffset) return !needsLabels || !mark.label.empty();
        return !parseTag(mark.label) && (isNamed || text.find(mark.quote.value_or("\n")) != std::string::npos);
      });
      spans += fitting;
      balance += 2 * fitting - std::ssize(found.marks) - std::ssize(found.misfits);
    }
    return spans > 0 && balance >= 0;
  }

  /// Whether its values alone show that it holds tags.
  bool holdsTags(const FieldValues& profile) const {
    if (!profile.isPlain() || profile.items == 0) return false;
    if (options_.task == Task::Cws) return profile.positions == profile.items;
    // Bare labels are not counted, and most tokens are outside.
    return profile.tags == profile.items || (request_.labels.size() == 0 && 2 * profile.outside >= profile.items);
  }

  bool isOfSpans() const {
    const bool hasSpans = !ofKind(Kind::Marks).empty();
    const bool hasProse = !fields_.text.empty() && profiles_.at(fields_.text).isProse();
    const bool hasTokenList = !fields_.tokens.empty() && profiles_.at(fields_.tokens).kind == Kind::List;
    // Beside spans or prose, a field named "label" may hold the class of the whole text.
    const auto couldBeTags = [&](const FieldValues& each) {
      if (!each.isPlain() || holdsTags(each)) return each.isPlain();
      if (hasSpans) return each.kind == Kind::List && hasTokenList && (options_.task == Task::Pos || each.numbers > 0);
      return !hasProse || each.kind == Kind::List || each.isProse();
    };
    std::string lead = options_.tagField;
    if (lead.empty() && request_.columns != Columns::Tags)
      lead = firstNamed(all(), {kPredictedNames[0], kPredictedNames[1]});
    if (profiles_.contains(lead) && profiles_.at(lead).kind != Kind::Empty) return !couldBeTags(profiles_.at(lead));
    if (!bestNamed(where([&](const auto&, const FieldValues& each) { return couldBeTags(each); }),
                   tagNames(options_.task))
             .empty())
      return false;
    if (hasSpans) return true;
    if (!where([&](const auto&, const FieldValues& each) { return holdsTags(each); }).empty()) return false;
    const auto isEmptyList = [&](const std::string& name) { return memberOf(sample_.front(), name).is_structured(); };
    if (wantsTags() && std::ranges::any_of(bestNamed(ofKind(Kind::Empty), kSpanNames), isEmptyList)) return true;
    return !hasTokenList && !fields_.text.empty() &&
           bestNamed(ofKind(Kind::Scalar), {kTokenNames[0], kTokenNames[1]}).empty() &&
           (hasProse || isAmong(fields_.text, kTextNames));
  }

  /// `usable` fields are taken by their names, and `shaped` ones also when no other is left.
  FieldNames chooseAnnotations(const FieldNames& usable, FieldNames shaped, const NameTiers& goldNames) const {
    const std::string& given = options_.tagField;
    if (!given.empty()) checkHas(given);
    const bool ofSpans = fields_.layout == RecordFields::Layout::Standoff;
    if (request_.columns == Columns::Tags) {
      if (!given.empty()) return {given};
      std::erase_if(shaped, [](const std::string& name) { return isAmong(name, kPredictedNames); });
      const FieldNames named = bestNamed(usable, goldNames);
      return {theOnly(named.empty() || (ofSpans && !shaped.empty()) ? shaped : named, ofSpans ? "spans" : "tags")};
    }
    std::string predicted = given.empty() ? theOnly(bestNamed(usable, kPredictedNames), "predictions") : given;
    std::string gold = firstNamed(ofSpans && !shaped.empty() ? shaped : usable, goldNames);
    if (gold == predicted) gold.clear();
    std::erase_if(shaped, [&](const std::string& name) { return name == gold || name == predicted; });
    if (predicted.empty() && (gold.empty() || request_.columns == Columns::Predicted)) {
      // A system may have written its output under any name, even that of the gold.
      if (!gold.empty()) shaped.insert(shaped.begin(), gold);
      if (gold.empty() || shaped.size() > 1 || ofSpans) return {theOnly(shaped, "predictions")};
      return {theOnly(bestNamed(usable, goldNames), "predictions")};
    }
    if (predicted.empty()) return {gold, theOnly(shaped, "predictions")};
    if (request_.columns == Columns::Predicted) return {ofSpans ? "" : gold, predicted};
    if (gold.empty() && shaped.size() > 1)
      throw InputError(fmt::format("the gold could be in {}; give it in a file of its own",
                                   listed(mapped<std::string>(shaped, inQuotes), "or in")));
    return {gold.empty() ? theOnly(shaped, "gold") : gold, predicted};
  }

  void chooseSpans() {
    if (fields_.text.empty() && fields_.tokens.empty()) refuseMissing("text", "token-field");
    const bool tokensHaveTags =
        options_.task == Task::Pos && !fields_.tokens.empty() && profiles_.at(fields_.tokens).kind == Kind::Other;
    if (!wantsTags() || tokensHaveTags) return;
    const FieldNames usable = where([](const std::string& name, const FieldValues& each) {
      return each.kind == Kind::Marks || each.kind == Kind::Empty || tierOf(name, kPredictedNames) < 2;
    });
    fields_.annotations = chooseAnnotations(usable, ofKind(Kind::Marks), kSpanNames);
    std::erase(fields_.annotations, "");
    // Tools leave the field out where a text has no spans.
    const bool wasAnnotated = profiles_.contains("answer") || profiles_.contains("annotation_id");
    if (fields_.annotations.empty() && !wasAnnotated && (options_.task != Task::Cws || fields_.tokens.empty()))
      refuseMissing("spans", "tag-field");
  }

  void chooseTags() {
    const FieldNames plain = where([](const auto&, const FieldValues& each) { return each.kind <= Kind::List; });
    const std::string& given = options_.tokenField;
    fields_.text.clear();
    fields_.tokens = given.empty() ? theOnly(bestNamed(plain, kTokenNames), "tokens", "token-field") : given;
    const bool hasLists = !fields_.tokens.empty() && profiles_.at(fields_.tokens).kind == Kind::List;
    const FieldNames usable = where([&](const std::string& name, const FieldValues& each) {
      if (options_.task == Task::Cws && !holdsTags(each) && tierOf(name, tagNames(Task::Cws)) > 0) return false;
      return each.kind <= Kind::List && name != fields_.tokens &&
             (!hasLists || each.kind != Kind::Scalar || holdsTags(each) || each.isProse());
    });
    FieldNames shaped = usable;
    std::erase_if(shaped, [&](const std::string& name) { return !holdsTags(profiles_.at(name)); });
    if (wantsTags()) fields_.annotations = chooseAnnotations(usable, shaped, tagNames(options_.task));
    std::erase(fields_.annotations, "");
    if (std::ranges::count(fields_.annotations, fields_.tokens) > 0)
      throw InputError(inQuotes(fields_.tokens) + " cannot hold both the tokens and the tags");

    const FieldValues tags = fields_.annotations.empty() ? FieldValues() : profiles_.at(fields_.annotations.back());
    if (hasLists || tags.kind == Kind::List || (tags.items > tags.values && (holdsTags(tags) || tags.numbers > 0)) ||
        (options_.task == Task::Pos && tags.isProse()))
      fields_.layout = RecordFields::Layout::Sentence;
    if (fields_.tokens.empty()) findUnnamedTokens(tags);
    if (fields_.annotations.empty() && wantsTags() && options_.task != Task::Cws) refuseMissing("tags", "tag-field");
    fields_.blankIsOutside = options_.task != Task::Pos && tags.outside == 0 && tags.values > 0 && tags.numbers == 0;
    if (request_.columns == Columns::Predicted)
      fields_.confidence =
          firstNamed(all(), {"probability probabilities prob probs confidence confidences conf", "score scores"});
    fields_.sentence = firstNamed(spareScalars(), kSentenceNames);
    if (const std::string id = firstNamed(all(), {"id"}); fields_.sentence.empty() && repeats(id))
      fields_.sentence = id;
  }

  /// They are as many as the tags. Predictions may do without.
  void findUnnamedTokens(const FieldValues& tags) {
    const FieldNames fitting = where([&](const std::string& name, const FieldValues& each) {
      return fields_.layout == RecordFields::Layout::Sentence && fields_.leaves(name) && each.isPlain() &&
             each.items == tags.items && each.numbers < each.items && !holdsTags(each);
    });
    const FieldNames named = bestNamed(fitting, kTextNames);
    fields_.tokens = theOnly(named.empty() ? fitting : named, "tokens", "token-field");
    if (fields_.tokens.empty() && (request_.columns == Columns::Tags || fields_.annotations.empty()))
      refuseMissing("tokens", "token-field");
  }

  /// A field "id" numbers the sentences, and not the rows or the words, if it often stays the same or is left empty.
  bool repeats(const std::string& name) const {
    std::string previous;
    int balance = 0;
    for (const JsonValue& record : sample_) {
      std::string id = scalarText(memberOf(record, name));
      balance += id.empty() || id == previous ? 3 : -1;
      previous = std::move(id);
    }
    return !name.empty() && balance > 0;
  }

  const std::vector<JsonValue>& sample_;
  const ReadRequest& request_;
  const ReadOptions& options_;
  std::map<std::string, FieldValues> profiles_;
  SpanFinder finder_;
  RecordFields fields_;
};

}  // namespace

bool RecordFields::leaves(const std::string& name) const {
  return name != text && name != tokens && name != sentence && name != document &&
         std::ranges::count(annotations, name) == 0;
}

std::string RecordFields::describe() const {
  const char* const what = layout == Layout::Standoff ? "spans" : "tags";
  std::string all;
  if (!text.empty() && text != "text") all += ", text in " + inQuotes(text);
  if (!tokens.empty() && text.empty()) all += ", tokens in " + inQuotes(tokens);
  if (annotations.size() == 2) all += fmt::format(", gold {} in {}", what, inQuotes(annotations[0]));
  if (!annotations.empty())
    all += fmt::format(", {} in {}", annotations.size() == 2 ? "predicted" : what, inQuotes(annotations.back()));
  if (!document.empty()) all += ", documents by " + inQuotes(document);
  if (!sentence.empty() && layout == Layout::Token) all += ", sentences by " + inQuotes(sentence);
  return all;
}

RecordFields chooseFields(const std::vector<JsonValue>& sample, const ReadRequest& request, bool mayGrow) {
  return FieldChooser(sample, request).choose(mayGrow);
}

std::string textOfRecord(const JsonValue& record, const RecordFields& fields) {
  if (!fields.text.empty()) return scalarText(memberOf(record, fields.text));
  return join(itemsOf(memberOf(record, fields.tokens)), " ");
}

}  // namespace tagscope
