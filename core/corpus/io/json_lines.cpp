// JSON, with one sentence a line or as one array. A sentence is an object of lists, or a list of objects.
// Records with offsets go on to JsonDocuments.

#include <algorithm>

#include "base/json.h"
#include "base/strings.h"
#include "corpus/io/json_documents.h"
#include "corpus/io/json_elements.h"
#include "corpus/io/named_fields.h"
#include "corpus/io/tag_spelling.h"

namespace tagscope {
namespace {

/// The first few characters other than blanks.
std::string startOf(const LineSample& sample) {
  constexpr std::size_t kEnough = 4;
  std::string start;
  for (std::size_t i = 0; i < sample.size() && start.size() < kEnough; ++i) {
    for (const char c : sample[i]) {
      if (c != ' ' && c != '\t' && start.size() < kEnough) start += c;
    }
  }
  return start;
}

bool looksLikeJsonLines(const LineSample& sample, const ReadRequest& /*request*/) {
  const std::string start = startOf(sample);
  // So that a stray line above the objects gets the blame.
  if (sample.size() > 1 && sample[1].starts_with("{\"") && sample[1].find("\":") != std::string::npos) return true;
  const auto namesEntities = [](const std::string& line) { return line.find("\"entities\"") != std::string::npos; };
  if ((start.starts_with("[\"") || start.starts_with("[[\"")) && std::ranges::any_of(sample, namesEntities))
    return true;
  // A CoNLL file can start with the token "{", but a quote does not follow it.
  return start.starts_with("{\"") || start.starts_with("{'") || start.starts_with("[{\"") || start == "[[{\"";
}

class JsonLinesReader {
 public:
  JsonLinesReader(LineReader& reader, const ReadRequest& request, std::string kind)
      : reader_(reader), request_(request), kind_(std::move(kind)) {}

  TaggedRows read() {
    const LineSample& sample = reader_.sample();
    const std::string start = startOf(sample);
    const bool isArray = start.starts_with('[') && !start.starts_with("[\"");
    if (isArray || (!sample.empty() && (trimBlanks(sample.front()) == "{" || trimBlanks(sample.front()) == "["))) {
      kind_ = isArray ? "a JSON array" : "JSON";
      forEachJsonElement(
          reader_, isArray ? 2 : 1, [&](const nlohmann::json& record) { readRecord(record, isArray); },
          [&] { rows_.text.endSentence(); });
    } else {
      forEachJsonLine(reader_, [&](std::string_view line) { readRecord(parsed(line), false); });
    }
    return documents_ ? documents_->finish(kind_) : std::move(rows_);
  }

 private:
  nlohmann::json parsed(std::string_view text) const {
    try {
      return parseJson(text);
    } catch (const InputError& error) {
      reader_.fail(fmt::format("{}; expected one whole object on each line", error.what()));
    }
  }

  void readRecord(const nlohmann::json& record, bool inArray) {
    if (!documents_ && fields_.token < 0 && JsonDocuments::takes(record, request_.options))
      documents_.emplace(reader_, request_);
    if (documents_) return documents_->add(record);
    return inArray ? readElement(record) : readSentence(record);
  }

  void readElement(const nlohmann::json& element) {
    if (element.is_array()) {
      for (const nlohmann::json& token : element) readToken(token);
      rows_.text.endSentence();
    } else if (std::ranges::any_of(element, &nlohmann::json::is_array)) {
      readSentence(element);
    } else {
      readToken(element);
    }
  }

  void enter(const nlohmann::json& object) {
    if (!object.is_object()) reader_.fail(fmt::format("found a JSON {}, but expected an object", object.type_name()));
    if (fields_.token < 0) {
      for (const auto& [key, value] : object.items()) names_.push_back(key);
      fields_ = NamedFields::choose(names_, request_, reader_);
      refuseOtherPredictions(object);
      rows_.layout = kind_ + ", " + fields_.describe(names_);
    }
    if (fields_.document >= 0 && object.contains(names_[fields_.document])) {
      const nlohmann::json& id = object[names_[fields_.document]];
      if (!id.is_null()) rows_.enterDocument(id.is_string() ? id.get<std::string>() : id.dump());
    }
  }

  /// Beside a field with a name for gold tags, a list of the corpus's tags under any other name may be the predictions.
  void refuseOtherPredictions(const nlohmann::json& object) const {
    if (request_.columns != ReadRequest::Columns::Predicted || fields_.tags.size() != 1 ||
        !request_.options.tagField.empty())
      return;
    const auto isKnown = [&](const nlohmann::json& value) {
      if (!value.is_string()) return false;
      const auto& tag = value.get_ref<const std::string&>();
      return tag == "O" || request_.labels.contains(isLabelledTag(tag) ? tag.substr(2) : tag);
    };
    for (const auto& [name, list] : object.items()) {
      if (name == names_[fields_.token] || name == names_[fields_.tags[0]]) continue;
      if (list.is_array() && !list.empty() && std::ranges::all_of(list, isKnown)) {
        reader_.fail(
            fmt::format("the predictions could be in {} or in {}", inQuotes(names_[fields_.tags[0]]), inQuotes(name)),
            {{"choose one with", "tag-field"}});
      }
    }
  }

  std::string textOf(const nlohmann::json& value, int field) const {
    const std::string& name = names_[field];
    if (value.is_string()) return std::string(trimBlanks(value.get_ref<const std::string&>()));
    if (!value.is_number())
      reader_.fail(fmt::format("found a JSON {} in {}, but expected a string", value.type_name(), inQuotes(name)));
    if (field != fields_.token && request_.options.labels.empty())
      reader_.fail(fmt::format("found the number {} in {}", value.dump(), inQuotes(name)),
                   {{"say what the numbers stand for, as with", "labels", "O,B-PER,I-PER"}});
    return value.dump();
  }

  std::vector<std::string> listIn(const nlohmann::json& object, int field) const {
    const std::string& name = names_[field];
    if (!object.contains(name) || !object[name].is_array())
      reader_.fail(fmt::format("found no list {}", inQuotes(name)));
    std::vector<std::string> values;
    for (const nlohmann::json& value : object[name]) values.push_back(textOf(value, field));
    return values;
  }

  void readSentence(const nlohmann::json& object) {
    enter(object);
    const std::vector<std::string> tokens = listIn(object, fields_.token);
    auto columns = mapped<std::vector<std::string>>(fields_.tags, [&](int field) { return listIn(object, field); });
    const int first = rows_.text.tokenCount();
    addNamedSentence(rows_, reader_, names_, fields_, tokens, columns, request_.options);
    addOwnFields(object, first);
  }

  void readToken(const nlohmann::json& object) {
    enter(object);
    const auto valueOf = [&](int field) {
      if (!object.contains(names_[field])) reader_.fail(fmt::format("found no {}", inQuotes(names_[field])));
      return textOf(object[names_[field]], field);
    };
    auto values = mapped<std::string>(fields_.tags, valueOf);
    const std::vector<std::string_view> tags(values.begin(), values.end());
    const int first = rows_.text.tokenCount();
    addNamedToken(rows_, reader_, names_, fields_, valueOf(fields_.token), tags, request_.options);
    addOwnFields(object, first);
  }

  void addOwnFields(const nlohmann::json& object, int first) {
    for (int field = 0; fields_.document >= 0 && field < std::ssize(names_); ++field) {
      const std::string& name = names_[field];
      if (!fields_.leaves(field) || name == "id" || name == "text" || !object.contains(name)) continue;
      rows_.describeDocument(name, scalarText(object[name]).value_or(""));
      if (!object[name].is_object()) continue;
      for (const auto& [key, value] : object[name].items()) rows_.describeDocument(key, scalarText(value).value_or(""));
    }
    if (fields_.confidence >= 0) {
      std::vector<std::string> values;
      for (const nlohmann::json& value : object.value(names_[fields_.confidence], nlohmann::json()))
        values.push_back(scalarText(value).value_or(""));
      addConfidences(rows_, values, first);
    }
    for (const auto& [name, field] : request_.options.attributeColumns) {
      if (!object.contains(field)) reader_.fail(unknownName("field", field, names_));
      std::vector<std::string> values;
      for (const nlohmann::json& value : object[field]) values.push_back(scalarText(value).value_or(""));
      if (object[field].is_null()) values = {""};
      addNamedAttribute(rows_, reader_, name, values, first);
    }
  }

  LineReader& reader_;
  const ReadRequest& request_;
  std::string kind_;
  std::optional<JsonDocuments> documents_;
  std::vector<std::string> names_;
  NamedFields fields_;
  TaggedRows rows_;
};

}  // namespace

TaggedRows readJsonRecords(LineReader& reader, const ReadRequest& request, std::string container) {
  return JsonLinesReader(reader, request, std::move(container)).read();
}

Format jsonLinesFormat() {
  return {"jsonl", looksLikeJsonLines,
          [](LineReader& reader, const ReadRequest& request) { return readJsonRecords(reader, request, "JSON Lines"); },
          Format::Unit::Unknown};
}

}  // namespace tagscope
