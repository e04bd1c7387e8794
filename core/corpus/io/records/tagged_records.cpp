// Records that have a tag for each token.

#include <algorithm>

#include "base/strings.h"
#include "corpus/io/annotated.h"
#include "corpus/io/records/records.h"
#include "corpus/io/tag_spelling.h"

namespace tagscope {
namespace {

class TaggedRecords : public RecordSink {
 public:
  TaggedRecords(const ReadRequest& request, TaggedRows& rows)
      : layout_(request.layout),
        annotations_(request.annotations()),
        innerTags_(request.purpose == Purpose::Tags ? *request.layout.innerTags : FieldNames()),
        wantsConfidence_(request.purpose == Purpose::Predicted),
        options_(request.options),
        rows_(rows) {
    rows_.hasTokens = !layout_.tokens->empty();
  }

  void add(const JsonValue& record, const Place& place, int /*number*/) override {
    place_ = &place;
    if (record.is_null()) {
      if (sentence_.empty()) rows_.text.endSentence();
      return;
    }
    if (!layout_.document->empty()) rows_.enterDocument(trimBlanks(scalarText(memberOf(record, *layout_.document))));
    const int first = rows_.text.tokenCount();
    if (*layout_.row == RowKind::Token) {
      addTokenRecord(record);
    } else if (!addSentences(record)) {
      return;
    }
    addOwnFields(record, first);
  }

  void finish() override {
    if (sentence_.empty() && rows_.text.sentenceCount() == 0 && rows_.text.tokenCount() > 0)
      rows_.warnings.push_back(place_->file + ": has neither sentence ids nor empty rows, so it is one sentence");
  }

 private:
  [[noreturn]] void fail(const std::string& cause, std::vector<Remedy> remedies = {}) const {
    throw InputError(*place_, cause, std::move(remedies));
  }

  /// Refuses objects, and tags that are numbers without names.
  void checkKind(const JsonValue& value, const std::string& name) const {
    if (value.is_array()) {
      for (const JsonValue& item : value) checkKind(item, name);
    } else if (value.is_object()) {
      fail(fmt::format("found a JSON object in {}, but expected a string", inQuotes(name)));
    } else if (value.is_number() && name != *layout_.tokens && options_.labels.empty() && !isIgnoredTag(value.dump())) {
      fail(fmt::format("found the number {} in {}", value.dump(), inQuotes(name)),
           {{"say what the numbers stand for, as with", "labels", "O,B-PER,I-PER"}});
    }
  }

  /// It must be able to stand in a column of a CoNLL file.
  std::string_view checked(std::string_view value, const std::string& name) const {
    if (value.empty()) fail(fmt::format("found an empty value in {}", inQuotes(name)));
    if (!isValidLabel(value))
      fail(fmt::format("found {} in {}, but expected no tab, line break or zero byte there", inQuotes(value),
                       inQuotes(name)));
    return value;
  }

  /// With the tags at this place in `columns_`.
  void addToken(std::string_view token, std::size_t index) {
    token = trimBlanks(token);
    if (token == "-DOCSTART-") return rows_.startDocument();
    token = token.find_first_not_of(" \t\r\n") == std::string_view::npos ? "" : checked(token, *layout_.tokens);
    tags_.clear();
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const std::string_view tag = trimBlanks(columns_[i][index]);
      tags_.push_back(tag.empty() && *layout_.blankIsOutside ? "O" : checked(tag, annotations_[i]));
    }
    rows_.add(*place_, token, tags_, options_);
  }

  void addTokenRecord(const JsonValue& record) {
    const std::string id = layout_.sentence->empty() ? "" : scalarText(memberOf(record, *layout_.sentence));
    if (!trimBlanks(id).empty() && trimBlanks(id) != sentence_) {
      if (compatibilityForm(trimBlanks(id)) != compatibilityForm(sentence_)) rows_.text.endSentence();
      sentence_ = trimBlanks(id);
    }
    columns_.resize(annotations_.size(), {""});
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const JsonValue& tag = memberOf(record, annotations_[i]);
      checkKind(tag, annotations_[i]);
      columns_[i][0] = scalarText(tag);
    }
    if (rows_.hasTokens && !record.contains(*layout_.tokens)) fail("found no " + inQuotes(*layout_.tokens));
    const std::string token = rows_.hasTokens ? scalarText(memberOf(record, *layout_.tokens)) : "?";
    if (token.empty() && std::ranges::all_of(columns_, [](const auto& column) { return column[0].empty(); }))
      return rows_.count(*place_, "row", "had neither a token nor a tag, and had to be left out");
    addToken(token, 0);
    rows_.otherLayers.resize(innerTags_.size());
    for (std::size_t i = 0; i < innerTags_.size(); ++i) {
      const std::string tag = scalarText(memberOf(record, innerTags_[i]));
      if (std::ssize(rows_.otherLayers[i].tokens) < rows_.text.tokenCount())
        rows_.otherLayers[i].add(tag.empty() ? "O" : trimTag(tag));
    }
  }

  std::vector<std::string> listIn(const JsonValue& record, const std::string& name) const {
    if (memberOf(record, name).is_null()) fail("found no list " + inQuotes(name));
    checkKind(record[name], name);
    return itemsOf(record[name]);
  }

  /// Also takes their tags.
  std::vector<std::string> tokensIn(const JsonValue& record) {
    columns_ = mapped<std::vector<std::string>>(annotations_, [&](auto& name) { return listIn(record, name); });
    std::vector<std::string> tokens =
        rows_.hasTokens ? listIn(record, *layout_.tokens) : std::vector<std::string>(columns_[0].size(), "?");
    const JsonValue& shape = shapeOf(record);
    if (shape.is_string() && !columns_.empty() && tokens.size() != columns_[0].size()) {
      // Chinese has a tag for each character.
      const std::vector<std::string_view> all = characters(shape.get_ref<const std::string&>());
      if (all.size() == columns_[0].size()) tokens.assign(all.begin(), all.end());
    }
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if (columns_[i].size() != tokens.size())
        fail(fmt::format("found {}, but {} in {}", counted(std::ssize(tokens), "token"),
                         counted(std::ssize(columns_[i]), "tag"), inQuotes(annotations_[i])));
    }
    return tokens;
  }

  const JsonValue& shapeOf(const JsonValue& record) const {
    return record[rows_.hasTokens ? *layout_.tokens : annotations_[0]];
  }

  /// A list of lists is a document. False if the record was left out.
  bool addSentences(const JsonValue& record) {
    std::vector<std::string> tokens;
    if (!rows_.unlessFlawed(options_, [&] { tokens = tokensIn(record); })) return false;
    const JsonValue& shape = shapeOf(record);
    const bool isDocument = shape.is_array() && !shape.empty() && std::ranges::all_of(shape, &JsonValue::is_array);
    if (isDocument && layout_.document->empty()) rows_.startDocument(firstText(record, {"id"}));
    for (std::size_t sentence = 0, i = 0; sentence < (isDocument ? shape.size() : 1); ++sentence) {
      for (const std::size_t end = isDocument ? i + itemsOf(shape[sentence]).size() : tokens.size(); i < end; ++i)
        addToken(tokens[i], i);
      rows_.text.endSentence();
    }
    return true;
  }

  void addOwnFields(const JsonValue& record, int first) {
    if (rows_.hasDocumentMarks) addMetadata(record);
    const int end = rows_.text.tokenCount();
    if (wantsConfidence_ && !layout_.confidence->empty()) {
      const std::vector<std::string> values = itemsOf(memberOf(record, *layout_.confidence));
      for (int token = first; token < end; ++token)
        rows_.text.fillColumn(TaggedRows::kConfidence, std::ssize(values) == end - first ? values[token - first] : "",
                              token + 1);
    }
    for (const auto& [name, field] : options_.attributeColumns) {
      if (!record.contains(field)) fail(unknownName("field", field, keysInOrder(record)));
      const JsonValue& given = record[field];
      const std::vector<std::string> values = given.is_array() ? itemsOf(given) : std::vector{scalarText(given)};
      if (values.size() != 1 && first < end && std::ssize(values) != end - first)
        fail(fmt::format("found {}, but {} for {}", counted(end - first, "token"), counted(std::ssize(values), "value"),
                         inQuotes(name)));
      for (int token = first; token < end; ++token)
        rows_.text.fillColumn(name, trimBlanks(values[values.size() == 1 ? 0 : token - first]), token + 1);
    }
  }

  void addMetadata(const JsonValue& record) {
    for (const auto& [name, value] : record.get_ref<const JsonValue::object_t&>()) {
      if (layout_.uses(name) || name == "id" || name == "text") continue;
      rows_.describeDocument(name, trimBlanks(scalarText(value)));
      if (!value.is_object()) continue;
      for (const auto& [key, member] : value.items()) rows_.describeDocument(key, scalarText(member));
    }
  }

  const Layout& layout_;
  FieldNames annotations_;
  FieldNames innerTags_;
  bool wantsConfidence_;
  const ReadOptions& options_;
  TaggedRows& rows_;
  const Place* place_ = nullptr;
  std::string sentence_;  ///< Its id.
  std::vector<std::vector<std::string>> columns_;
  std::vector<std::string_view> tags_;
};

}  // namespace

std::unique_ptr<RecordSink> makeTaggedRecords(const ReadRequest& request, TaggedRows& rows) {
  return std::make_unique<TaggedRecords>(request, rows);
}

}  // namespace tagscope
