#include "corpus/io/proposal/roles.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/strings.h"
#include "corpus/io/layout/keys.h"
#include "corpus/io/proposal/column_order.h"
#include "corpus/io/proposal/record_kinds.h"

namespace tagscope {

namespace {

class RoleProposer {
 public:
  RoleProposer(FieldSample& sample, ReadRequest& request)
      : sample_(sample),
        request_(request),
        layout_(request.layout),
        task_(request.options.task),
        order_(sample, request) {}

  void proposeForColumns() {
    const bool tagsWereOpen = layout_.tags.isOpen();
    layout_.tokens.proposeBy([&] {
      const std::string named = sample_.firstNamed(all(), {kTokenNames[0]});
      return named.empty() ? order_.tokens() : named;
    });
    layout_.sentence.proposeBy([&] { return order_.sentences(); });
    if (!request_.wantsTags()) return;
    const FieldNames candidates = tagsWereOpen ? order_.tagCandidates() : all();
    proposeAnnotations(candidates, candidates, tagNames(task_));
    if (request_.purpose == Purpose::Predicted) layout_.confidence.proposeBy([&] { return order_.confidence(); });
    if (request_.purpose == Purpose::Tags)
      layout_.innerTags.proposeBy([&] { return tagsWereOpen ? order_.innerTags() : FieldNames(); });
  }

  ProposedRoles proposeForRecords(bool mayGrow) {
    const bool tagsWereOpen = layout_.tags.isOpen();
    layout_.fields = all();
    const RecordKinds kinds(sample_, request_);
    const bool ofSpans = layout_.row.isOpen() ? kinds.areOfSpans() : *layout_.row == RowKind::Standoff;
    if (ofSpans && mayGrow && request_.wantsTags() && sample_.ofKind(Kind::Marks).empty()) return {.needsMore = true};
    checkGivenFields();
    ofSpans ? proposeForSpans(kinds) : proposeForTags();
    layout_.document.propose(firstNamed(spareScalars(), kDocumentNames));
    if (request_.purpose != Purpose::Predicted || !tagsWereOpen || request_.annotations().size() != 1 ||
        isAmong(*layout_.tags, kPredictedNames))
      return {};
    FieldNames likely = sample_.where([&](const FieldProfile& each) {
      return !layout_.uses(each.name) && (each.kind == Kind::Marks || holdsTags(each, request_));
    });
    likely.insert(likely.begin(), *layout_.tags);
    return {likely};
  }

 private:
  using Kind = FieldProfile::Kind;

  FieldNames all() const { return namesIn(sample_.fields()); }

  FieldNames spareScalars() const {
    return sample_.where(
        [&](const FieldProfile& each) { return each.kind == Kind::Scalar && !layout_.uses(each.name); });
  }

  void checkGivenFields() const {
    for (const LayoutKey& key : layoutKeys()) {
      for (const std::string& name : key.namesFields ? key.get(layout_) : FieldNames()) {
        if (!name.empty() && !sample_.has(name))
          throw InputError(unknownName("field", name, all()), {{"correct", key.name}});
      }
    }
  }

  [[noreturn]] void refuseMissing(const std::string& what, const char* setting) const {
    throw InputError(fmt::format("found the fields {}, but none for the {}", inQuotes(join(all(), ", ")), what),
                     {{"name it with", setting}});
  }

  /// Empty if there is none. Copies of one field count once.
  std::string theOnly(FieldNames names, const char* what, const std::string& key = "tag-field") const {
    const bool ofColumns = sample_.isOfColumns();
    if (names.size() > 1 && ofColumns) names = order_.preferred(std::move(names));
    if (names.size() > 1 && !ofColumns)
      names.erase(std::remove_if(names.begin() + 1, names.end(),
                                 [&](auto& name) { return sample_.areEqual(name, names.front()); }),
                  names.end());
    if (names.size() < 2) return names.empty() ? "" : names.front();
    const InputError tie(fmt::format("the {} could be in {}", what,
                                     listed(ofColumns ? names : mapped<std::string>(names, inQuotes), "or in")),
                         {{"choose one with", ofColumns             ? "tag-column"
                                              : key == "gold-field" ? "layout"
                                                                    : key}});
    throw withRivalLayouts(tie, layout_, key,
                           mapped<FieldNames>(names, [](const std::string& name) { return FieldNames{name}; }));
  }

  /// `usable` fields are taken by their names, and `shaped` ones also when no name tells.
  void proposeAnnotations(const FieldNames& usable, FieldNames shaped, const NameTiers& goldNames) {
    const bool ofSpans = *layout_.row == RowKind::Standoff;
    const FieldNames& namedAmong = ofSpans && !shaped.empty() ? shaped : usable;
    if (request_.purpose == Purpose::Tags) {
      layout_.tags.proposeBy([&] {
        std::erase_if(shaped, [&](auto& name) { return !sample_.isOfColumns() && isAmong(name, kPredictedNames); });
        const FieldNames named = sample_.bestNamed(usable, goldNames);
        return theOnly(named.empty() || (ofSpans && !shaped.empty()) ? shaped : named, ofSpans ? "spans" : "tags");
      });
    } else {
      const std::string gold = sample_.firstNamed(namedAmong, goldNames);
      layout_.tags.proposeBy([&] { return predictedAmong(usable, shaped, gold, goldNames); });
      layout_.gold.proposeBy([&] { return goldAmong(shaped, gold); });
    }
    if (layout_.tags->empty() || *layout_.tags != *layout_.tokens) return;
    throw InputError((sample_.isOfColumns() ? *layout_.tokens : inQuotes(*layout_.tokens)) +
                     " cannot hold both the tokens and the tags");
  }

  /// `gold` is the field that has the gold's name, if one has.
  std::string predictedAmong(const FieldNames& usable, FieldNames shaped, const std::string& gold,
                             const NameTiers& goldNames) const {
    if (const FieldNames named = sample_.bestNamed(usable, kPredictedNames); !named.empty())
      return theOnly(named, "predictions");
    if (sample_.isOfColumns()) return theOnly(shaped, "predictions");
    std::erase(shaped, gold);
    if (shaped.empty() && *layout_.row != RowKind::Standoff)
      return theOnly(bestNamed(usable, goldNames), "predictions");
    // A system may have written its output under any name, even that of the gold.
    if (!gold.empty() && (shaped.empty() || request_.purpose == Purpose::Predicted))
      shaped.insert(shaped.begin(), gold);
    return theOnly(shaped, "predictions");
  }

  std::string goldAmong(FieldNames shaped, const std::string& named) const {
    const bool isNeeded = request_.purpose == Purpose::GoldAndPredicted;
    if (!isNeeded && *layout_.row == RowKind::Standoff) return "";
    const bool isNamed = !named.empty() && named != *layout_.tags;
    if (sample_.isOfColumns()) return isNamed && isNeeded ? named : order_.gold();
    std::erase(shaped, *layout_.tags);
    return isNamed ? named : isNeeded ? theOnly(shaped, "gold", "gold-field") : "";
  }

  void proposeForSpans(const RecordKinds& kinds) {
    layout_.row = RowKind::Standoff;
    layout_.text = kinds.text();
    layout_.tokens = kinds.tokens();
    if (kinds.text().empty() && kinds.tokens().empty()) refuseMissing("text", "token-field");
    const bool tokensHaveTags = task_ == Task::Pos && sample_[kinds.tokens()].kind == Kind::Other;
    if (!request_.wantsTags() || tokensHaveTags) return;
    const FieldNames usable = sample_.where([](const FieldProfile& each) {
      return each.kind == Kind::Marks || each.kind == Kind::Empty || tierOf(each.name, kPredictedNames) < 2;
    });
    proposeAnnotations(usable, sample_.ofKind(Kind::Marks), kSpanNames);
    // Tools leave the field out where a text has no spans.
    const bool wasAnnotated = sample_.has("answer") || sample_.has("annotation_id");
    if (layout_.tags->empty() && !wasAnnotated && (task_ != Task::Cws || kinds.tokens().empty()))
      refuseMissing("spans", "tag-field");
  }

  void proposeForTags() {
    const FieldNames plain = sample_.where([](const FieldProfile& each) { return each.kind <= Kind::List; });
    if (const FieldNames named = bestNamed(plain, kTokenNames); !named.empty())
      layout_.tokens.proposeBy([&] { return theOnly(named, "tokens", "token-field"); });
    const bool hasLists = sample_[*layout_.tokens].kind == Kind::List;
    const FieldNames usable = sample_.where([&](const FieldProfile& each) {
      const bool showsTags = holdsTags(each, request_);
      if (task_ == Task::Cws && !showsTags && tierOf(each.name, tagNames(Task::Cws)) > 0) return false;
      return each.kind <= Kind::List && each.name != *layout_.tokens &&
             (!hasLists || each.kind != Kind::Scalar || showsTags || each.isProse());
    });
    FieldNames shaped = usable;
    std::erase_if(shaped, [&](const std::string& name) { return !holdsTags(sample_[name], request_); });
    if (request_.wantsTags()) proposeAnnotations(usable, shaped, tagNames(task_));

    const FieldProfile& tags = sample_[request_.wantsTags() ? *layout_.tags : ""];
    const bool hasNumbers = numbersIn(tags).fitting > 0;
    const bool hasSentences = hasLists || tags.kind == Kind::List ||
                              (tags.itemCount() > tags.values && (holdsTags(tags, request_) || hasNumbers)) ||
                              (task_ == Task::Pos && tags.isProse());
    layout_.row.propose(hasSentences ? RowKind::Sentence : RowKind::Token);
    layout_.tokens.proposeBy([&] { return unnamedTokens(tags); });
    // Predictions may do without tokens.
    if (layout_.tokens->empty() && (request_.purpose == Purpose::Tags || request_.annotations().empty()))
      refuseMissing("tokens", "token-field");
    if (layout_.tags->empty() && request_.wantsTags() && task_ != Task::Cws) refuseMissing("tags", "tag-field");
    layout_.blankIsOutside.propose(task_ != Task::Pos && !tags.items.tags.contains("O") && tags.values > 0 &&
                                   !hasNumbers);
    if (request_.purpose == Purpose::Predicted)
      layout_.confidence.propose(
          firstNamed(all(), {"probability probabilities prob probs confidence confidences conf", "score scores"}));
    layout_.sentence.proposeBy([&] { return sentenceIds(); });
  }

  /// They are as many as the tags.
  std::string unnamedTokens(const FieldProfile& tags) const {
    const FieldNames fitting = sample_.where([&](const FieldProfile& each) {
      return *layout_.row == RowKind::Sentence && !layout_.uses(each.name) && each.isPlain() &&
             each.itemCount() == tags.itemCount() && numbersIn(each).faults() > 0 && !holdsTags(each, request_);
    });
    const FieldNames named = bestNamed(fitting, kTextNames);
    return theOnly(named.empty() ? fitting : named, "tokens", "token-field");
  }

  /// A field "id" numbers the sentences, and not the rows or the words, if it often stays the same or is left empty.
  std::string sentenceIds() const {
    constexpr double kLeastRepeated = 0.25;
    if (std::string named = firstNamed(spareScalars(), kSentenceNames); !named.empty()) return named;
    const std::string name = firstNamed(all(), {"id"});
    Tally repeated;
    for (std::string previous; const JsonValue& record : sample_.records()) {
      std::string id = scalarText(memberOf(record, name));
      repeated.add(id.empty() || id == previous);
      previous = std::move(id);
    }
    return repeated.share() > kLeastRepeated ? name : "";
  }

  FieldSample& sample_;
  const ReadRequest& request_;
  Layout& layout_;
  Task task_;
  ColumnOrder order_;
};

}  // namespace

ProposedRoles proposeRoles(FieldSample& sample, ReadRequest& request, bool mayGrow) {
  RoleProposer proposer(sample, request);
  if (!sample.isOfColumns()) return proposer.proposeForRecords(mayGrow);
  proposer.proposeForColumns();
  return {};
}

void numberColumns(ReadRequest& request, int columns, const FieldNames& header) {
  Layout& layout = request.layout;
  layout.fields = columnNames(columns);
  for (const LayoutKey& key : layoutKeys()) {
    if (!key.namesFields || key.isOpen(layout)) continue;
    FieldNames names = key.get(layout);
    bool isForAnother = false;
    for (std::string& name : names) {
      if (const auto named = std::ranges::find(header, name); named != header.end() && !name.empty())
        name = columnName(static_cast<int>(named - header.begin()) + 1);
      const bool isUnknown = !name.empty() && columnOf(name) == 0;
      if (columnOf(name) > columns || (isUnknown && !request.options.layout.format.isOpen()))
        throw InputError(fmt::format("found {}, but {} was asked for as the {}", counted(columns, "column"),
                                     isUnknown ? inQuotes(name) : name, key.name));
      isForAnother = isForAnother || isUnknown;
    }
    isForAnother ? key.reopen(layout) : key.set(layout, names);
  }
}

}  // namespace tagscope
