// Records that have a text or its tokens, and spans in them.

#include <algorithm>
#include <map>

#include "base/strings.h"
#include "corpus/io/answers/answer.h"
#include "corpus/io/numbered_tags.h"
#include "corpus/io/records/packed_fields.h"
#include "corpus/io/records/records.h"
#include "corpus/io/records/span_shapes.h"
#include "corpus/io/tag_spelling.h"

namespace tagscope {
namespace {

class SpanRecords : public RecordSink {
 public:
  SpanRecords(ReadRequest& request, OffsetUnit documented, TaggedRows& rows)
      : layout_(request.layout),
        annotations_(request.annotations()),
        documented_(documented),
        request_(request),
        names_(request.options.labels),
        rows_(rows) {}

  void add(const JsonValue& record, const Place& place, int number) override {
    if (record.is_null()) return;
    open_ = {.place = place, .record = number};
    if (request_.takeText) {
      addText(record);
      if (open_.tokens.empty()) return request_.takeText(std::move(open_.about));
    } else if (!rows_.unlessFlawed(request_.options, [&] {
                 addText(record);
                 for (int column = 0; column < std::ssize(annotations_); ++column) addMentions(record, column);
               })) {
      return;
    }
    ++rows_.answers;
    if (annotations_ == FieldNames{kOwnSpan} && joinsEarlierRow(layout_.document->empty() ? "" : open_.about.id))
      return;
    // Prodigy has a record for each pass over a text, and merges those that share this hash.
    if (const std::string hash = *layout_.tool == Tool::Prodigy ? firstText(record, {"_input_hash"}) : "";
        !hash.empty() && joinsEarlierRow(hash, /*isFlat=*/firstText(record, {"_view_id"}) != "spans_manual"))
      return;
    parts_.push_back({parseNumber<std::int64_t>(firstText(record, {"offset"})).value_or(-1), isOneSentence(record)});
    open_.order = documents_.size();
    documents_.add(std::move(open_));
  }

  void finish() override {
    layout_.spanUnit.proposeBy([&] { return chooseSpanUnit(documents_, documented_, layout_); });
    const SpanUnit unit = *layout_.spanUnit;
    const OffsetUnit characters = resolveOffsets(documents_, documented_, request_, rows_);

    rows_.description += ", offsets in " + (unit.countsTokens ? "tokens" : characters.describe());
    if (unit.includesEnd) rows_.description += ", with the end included";
    for (AnnotatedDocument& document : documents_) {
      if (hasTagsForLabels_ && request_.options.task != Task::Pos)
        joinTaggedMarks(document.mentions, document.about.text);
    }
    const bool hasDocuments = !layout_.document->empty() || !std::ranges::all_of(parts_, &Part::isSentence);
    if (annotations_.size() > 1) rows_.mentionsOf(1);
    rows_ = toRows(joinedParts(), request_, std::move(rows_));
    rows_.hasDocumentMarks = hasDocuments;
    rows_.hasNamedTags = true;
  }

 private:
  /// Where a record may be a part of a document.
  struct Part {
    std::int64_t offset = -1;
    bool isSentence = false;
  };

  void addText(const JsonValue& record) {
    open_.about = {
        .id = layout_.document->empty() ? firstText(record, {"id"}) : scalarText(memberOf(record, *layout_.document)),
        .text = textOfRecord(record, *layout_.text, *layout_.tokens)};
    if (const JsonValue& text = memberOf(record, *layout_.text); !layout_.text->empty() && !text.is_string()) {
      // The record of a request that failed often has only its id.
      const std::optional<int> known =
          request_.corpus && text.is_null() ? request_.corpus->find(open_.about.id) : std::nullopt;
      if (known) open_.about.text = request_.corpus->written(*known);
      if (!known && (!request_.takeText || text.is_structured()))
        open_.fail({}, "found no text in " + inQuotes(*layout_.text));
      if (!known && text.is_null()) rows_.count(open_.place, "record", "had no text in " + inQuotes(*layout_.text));
    }
    for (const JsonValue* holder : {&record, &memberOf(record, "meta"), &memberOf(record, "metadata")})
      addMetadata(*holder);
    addTokens(record);
  }

  /// Moves the mentions to the first row that has the same id and text, if there is one.
  bool joinsEarlierRow(const std::string& id, bool isFlat = false) {
    const auto [first, isNew] = rowOfText_.try_emplace({id, open_.about.text}, documents_.size());
    const auto hasId = [&](auto row) { return row != rowOfText_.end() && row->first.first == id; };
    if (isNew && *layout_.tool == Tool::Prodigy &&
        (hasId(std::next(first)) || (first != rowOfText_.begin() && hasId(std::prev(first)))))
      open_.fail({},
                 "the text differs from that of an earlier pass with the same _input_hash, so they cannot be merged");
    if (isNew) return false;
    std::vector<Mark>& earlier = documents_[first->second].mentions;
    if (isFlat) dropConflicts(earlier, open_.mentions);
    for (Mark& mark : open_.mentions) {
      mark.line = static_cast<int>(open_.place.line);
      earlier.push_back(std::move(mark));
    }
    return true;
  }

  /// Where mentions of two passes overlap the longer one stays, and among equals the earlier.
  void dropConflicts(std::vector<Mark>& earlier, std::vector<Mark>& later) {
    const auto dropBeaten = [&](std::vector<Mark>& marks, const std::vector<Mark>& rivals, auto beats) {
      std::erase_if(marks, [&](const Mark& mark) {
        const auto rival = std::ranges::find_if(rivals, [&](const Mark& other) {
          return other.column == mark.column && other.begin < mark.end && mark.begin < other.end &&
                 beats(other.end - other.begin, mark.end - mark.begin);
        });
        if (rival != rivals.end() &&
            std::tie(rival->begin, rival->end, rival->label) != std::tie(mark.begin, mark.end, mark.label))
          rows_.count(open_.place, "mention", "overlapped one of another pass, and gave way to it");
        return rival != rivals.end();
      });
    };
    dropBeaten(later, earlier, std::greater_equal());
    dropBeaten(earlier, later, std::greater());
  }

  bool isOneSentence(const JsonValue& record) const {
    const JsonValue& tokens = memberOf(record, *layout_.tokens);
    return layout_.text->empty() && tokens.is_array() && std::ranges::none_of(tokens, &JsonValue::is_structured);
  }

  void addMetadata(const JsonValue& holder) {
    if (!holder.is_object()) return;
    for (const auto& [key, value] : holder.items()) {
      if (std::string text = scalarText(value); !text.empty() && !layout_.uses(key) && !isBookkeeping(key))
        open_.about.metadata[key] = std::move(text);
    }
  }

  std::vector<Mark> marksIn(const JsonValue& value, bool needsLabel) {
    FoundSpans found = finder_.spansIn(value, open_.about.text);
    for (const Mark& mark : found.marks) {
      if (needsLabel && mark.label.empty())
        open_.fail({}, fmt::format("the span {} to {} has no label", mark.begin, mark.end));
    }
    if (!found.misfits.empty())
      open_.fail({}, fmt::format("found {}, but expected a start, an end{}", inQuotes(found.misfits.front()),
                                 needsLabel ? " and a label" : ""));
    return std::move(found.marks);
  }

  void addTokens(const JsonValue& record) {
    if (record.contains("sents") && !layout_.uses("sents")) open_.sentences = marksIn(record["sents"], false);
    const JsonValue& tokens = memberOf(record, *layout_.tokens);
    if (!tokens.is_array() || tokens.empty()) return;
    if (!tokens[0].is_object()) return findWords(tokens, isOneSentence(record));
    open_.tokens = marksIn(tokens, false);
    const std::string& given = *request_.options.layout.tags;
    for (std::size_t i = 0; request_.options.task == Task::Pos && i < std::min(tokens.size(), open_.tokens.size());
         ++i) {
      Mark mark = open_.tokens[i];
      mark.label = given.empty() ? firstText(tokens[i], {"pos", "tag"}) : firstText(tokens[i], {given.c_str()});
      if (!mark.label.empty() && mark.label != "SPACE" && mark.label != "_SP")
        open_.mentions.push_back(std::move(mark));
    }
  }

  /// Tokens that are strings, alone or by sentence. If the text does not have them, it is cut anew.
  void findWords(const JsonValue& tokens, bool isSentence) {
    std::int64_t end = 0;
    if (isSentence) open_.sentences.push_back({.origin = Mark::Origin::Bytes});
    for (const JsonValue& item : tokens) {
      if (item.is_array()) open_.sentences.push_back({.begin = end, .end = end, .origin = Mark::Origin::Bytes});
      for (const std::string& word : item.is_array() ? itemsOf(item) : std::vector{scalarText(item)}) {
        const std::size_t begin = open_.about.text.find(word, end);
        if (begin == std::string::npos) {
          open_.tokens = open_.sentences = {};
          return rows_.count(open_.place, "record", "had tokens that its text lacks, and was cut anew");
        }
        end = static_cast<std::int64_t>(begin + word.size());
        open_.tokens.push_back({.begin = static_cast<std::int64_t>(begin), .end = end, .origin = Mark::Origin::Bytes});
      }
    }
  }

  std::vector<Mark> goldIn(const JsonValue& value) {
    std::vector<Mark> marks = marksIn(value, request_.options.task != Task::Cws);
    placeStrings(marks, open_.about.text, nullptr);
    if (const auto stray = std::ranges::find(marks, Mark::Origin::Nowhere, &Mark::origin); stray != marks.end())
      open_.fail(*stray, fmt::format("the text does not have the mention {}", inQuotes(stray->quote.value_or(""))));
    return marks;
  }

  std::vector<Mark> predictedIn(const JsonValue& record, const std::string& field) {
    const JsonValue& answer = memberOf(record, field);
    if (answer.is_primitive() && trimBlanks(scalarText(answer)).empty()) {
      // Tables and tools leave a list of spans empty where there are none. A model's response is never empty by design.
      const bool hasFailed = isAmong(field, {"response completion answer"}) || memberOf(record, "error").is_object() ||
                             !firstText(record, {"error"}).empty();
      if (hasFailed) rows_.count(open_.place, Flaw::NoList);
      return {};
    }
    Flaws flaws;
    std::vector<Mark> marks =
        mentionsInAnswer(answer, open_.about.text, finder_, request_.options.task != Task::Cws, flaws);
    rows_.count(open_.place, flaws);
    return marks;
  }

  void addMentions(const JsonValue& record, int column) {
    const JsonValue& value = memberOf(record, annotations_[column]);
    for (Mark& mark : column == 1 || request_.purpose == Purpose::Predicted ? predictedIn(record, annotations_[column])
                                                                            : goldIn(value)) {
      mark.column = column;
      mark.label = atPlace(open_.place, [&] { return names_.nameOf(mark.label); });
      hasTagsForLabels_ = hasTagsForLabels_ && (mark.label == "O" || isLabelledTag(mark.label));
      open_.mentions.push_back(std::move(mark));
    }
    const JsonValue& sentences = memberOf(record, *layout_.tokens);
    if (open_.sentences.size() > 1 && sentences.is_array() && value.is_array() && value.size() == sentences.size())
      refuseCountingBySentence(value, sentences);
  }

  /// Lists of spans by sentence count through the whole document, as DyGIE's do.
  void refuseCountingBySentence(const JsonValue& spans, const JsonValue& sentences) {
    std::int64_t first = 0;
    for (std::size_t i = 0; i < spans.size() && spans[i].is_array(); first += std::ssize(sentences[i++])) {
      if (spans[i].empty() || spans[i][0].is_primitive()) continue;
      for (const Mark& mark : marksIn(spans[i], false)) {
        if (mark.begin >= 0 && mark.begin < first)
          open_.fail(mark, "the spans count from the start of their sentence; give each sentence a record of its own");
      }
    }
  }

  /// Records in a row are one document if they share a document's id, or go on at an offset, or are bare sentences.
  std::vector<AnnotatedDocument> joinedParts() {
    constexpr std::int64_t kWidestGap = 100;
    std::vector<AnnotatedDocument> whole;
    std::int64_t end = 0;
    for (AnnotatedDocument& part : documents_) {
      const std::size_t i = part.order;
      const std::int64_t offset = parts_[i].offset, length = offset < 0 ? 0 : OffsetMap(part.about.text).length();
      const bool isBare = layout_.document->empty() && parts_[i].isSentence;
      if (isBare) part.about = {.text = std::move(part.about.text)};
      const bool sharesId = !whole.empty() && whole.back().about.id == part.about.id;
      if (sharesId && (isBare || offset > 0 || (!layout_.document->empty() && !part.about.id.empty()))) {
        whole.back().append(std::move(part), offset < end || offset < 0 ? 1 : std::min(offset - end, kWidestGap));
      } else {
        whole.push_back(std::move(part));
      }
      end = offset + length;
    }
    return whole;
  }

  Layout& layout_;
  FieldNames annotations_;
  OffsetUnit documented_;
  ReadRequest& request_;
  NumberedTags names_;
  TaggedRows& rows_;
  SpanFinder finder_;
  AnnotatedDocuments documents_;
  std::vector<Part> parts_;                                               ///< One for each of those.
  std::map<std::pair<std::string, std::string>, std::size_t> rowOfText_;  ///< By document id and text.
  AnnotatedDocument open_;
  bool hasTagsForLabels_ = true;
};

}  // namespace

std::unique_ptr<RecordSink> makeSpanRecords(ReadRequest& request, OffsetUnit documented, TaggedRows& rows) {
  return std::make_unique<SpanRecords>(request, documented, rows);
}

}  // namespace tagscope
