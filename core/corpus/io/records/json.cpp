// JSON as a source of records: one a line, in an array, or in any of the layouts that pandas writes.

#include "base/json.h"

#include <algorithm>
#include <istream>
#include <regex>

#include "base/literal.h"
#include "base/strings.h"
#include "corpus/io/layout/keys.h"
#include "corpus/io/records/bioc.h"
#include "corpus/io/records/records.h"
#include "corpus/io/records/span_shapes.h"

namespace tagscope {
namespace {

/// A fence of backticks, as language models write, or a comment. No line of JSON starts so.
bool isAside(std::string_view line) {
  return trimBlanks(line).starts_with("```") || trimBlanks(line).starts_with("// ");
}

/// Hands the parser one line at a time, so that the reader knows where it is.
struct LineBuffer : std::streambuf {
  explicit LineBuffer(LineReader& from) : reader(from) {}

  int_type underflow() override {
    std::string_view next;
    if (!reader.next(next)) return traits_type::eof();
    if (!inString && isAside(next)) next = "";
    line.clear();
    for (std::size_t i = 0; i < next.size(); ++i) {
      // Python writes these, which JSON does not have.
      for (const std::string_view odd : {"NaN", "Infinity", "-Infinity"}) {
        if (inString || i >= next.size() || next[i] != odd[0] || !next.substr(i).starts_with(odd)) continue;
        line += "null";
        i += odd.size();
      }
      if (i < next.size()) line += next[i];
      inString = inString != (line.back() == '"' && !isEscaped);
      isEscaped = line.back() == '\\' && !isEscaped;
    }
    if (!reader.lineGoesOn()) line += '\n';
    sinceRecord += line.size();
    if (sinceRecord > LineReader::kLongestRecord) reader.fail("this JSON record is longer than 16 MiB");
    setg(line.data(), line.data(), line.data() + line.size());
    return traits_type::to_int_type(line.front());
  }

  LineReader& reader;
  std::string line;
  std::size_t sinceRecord = 0;
  bool inString = false;
  bool isEscaped = false;
};

std::vector<std::string_view> filledLines(const LineSample& sample) {
  std::vector<std::string_view> lines;
  for (const std::string& line : sample) {
    if (!trimBlanks(line).empty() && !isAside(line)) lines.push_back(trimBlanks(line));
  }
  return lines;
}

/// The first few characters other than blanks.
std::string startOf(const std::vector<std::string_view>& lines) {
  constexpr std::size_t kEnough = 4;
  std::string start;
  for (std::size_t i = 0; i < lines.size() && start.size() < kEnough; ++i) {
    for (std::size_t at = 0; at < lines[i].size() && start.size() < kEnough; ++at) {
      if (lines[i][at] != ' ' && lines[i][at] != '\t') start += lines[i][at];
    }
  }
  return start;
}

bool looksLikeJson(const LineSample& sample, const ReadRequest& request) {
  const std::vector<std::string_view> lines = filledLines(sample);
  const std::string start = startOf(lines);
  // So that a stray line above the objects gets the blame.
  const auto isObject = [](std::string_view line) {
    return line.starts_with("{\"") && line.find("\":") != std::string::npos;
  };
  if (lines.size() > 1 && isObject(lines[1]) && 2 * std::ranges::count_if(lines, isObject) >= std::ssize(lines))
    return true;
  // A CoNLL file can start with the token "{", but a quote does not follow it.
  if (std::regex_search(start, std::regex(R"(^(\[{0,2}\{["']|\[\[\[?"))"))) return true;
  if (request.takesAnswers() && (start.starts_with("[][") || start.starts_with("[[],"))) return true;
  if (start.size() < 2 || start[0] != '[') return false;
  return parseLiteral(lines[0]).value_or(JsonValue()).size() > 1 ||
         (start[1] == '[' && (lines[0].size() <= 2 || lines[0].size() > LineReader::kLongestLine / 2));
}

/// spaCy's ["The text", {"entities": […]}].
bool isTrainingPair(const JsonValue& value) {
  return value.is_array() && value.size() == 2 && value[0].is_string() && value[1].is_object();
}

/// What a pipeline of transformers gives for one text. A list of all tokens has some that are outside.
bool isListOfMentions(const JsonValue& list) {
  return std::ranges::all_of(list, [](const JsonValue& item) {
    return item.is_object() && !SpanFinder::spanFieldsOf(item).empty() && std::ranges::find(item, "O") == item.end();
  });
}

bool namesWords(const std::string& key) { return isAmong(key, kTokenNames) || isAmong(key, kTextNames); }

/// Whether it has a text or a list of tokens of its own.
bool isRecord(const JsonValue& value) {
  if (!value.is_object()) return isTrainingPair(value);
  // Most have one of these, and are known without a look at every name.
  if (memberOf(value, "text").is_string() || memberOf(value, "tokens").is_array() || isLabelStudioTask(value))
    return true;
  return std::ranges::any_of(value.items(), [](const auto& member) {
    const JsonValue& words = member.value();
    return (words.is_string() || (words.is_array() && !words.empty() && words[0].is_string())) &&
           namesWords(member.key());
  });
}

/// Whether it is a record with annotations, or has one at any depth.
bool holdsRecords(const JsonValue& value) {
  if (!value.is_structured()) return false;
  if (value.contains("passages")) return true;
  if (isRecord(value)) return std::ranges::any_of(value, &JsonValue::is_structured);
  return std::ranges::any_of(
      value.items(), [](const auto& member) { return member.key() != "entities" && holdsRecords(member.value()); });
}

FieldNames followedBy(FieldNames path, const std::string& key) {
  if (std::ranges::count(path, key) == 0) path.push_back(key);
  return path;
}

class JsonSource {
 public:
  JsonSource(LineReader& reader, ReadRequest& request)
      : reader_(reader), request_(request), records_(reader.name(), request) {}

  TaggedRows read(const std::string& ofLines) {
    const std::vector<std::string_view> lines = filledLines(reader_.sample());
    const std::string start = startOf(lines);
    const bool isArray = start.starts_with('[') && !start.starts_with("[\"");
    const bool startsWhole = !lines.empty() && parseLiteral(lines[0]);
    const bool isIndented = lines.size() > 1 && start.starts_with('{') && !lines[1].starts_with("{\"");
    isAlone_ = lines.size() == 1 || (!startsWhole && isIndented);
    reader_.allowLongLines();
    if (start.starts_with('[') ? (startsWhole && (lines.size() > 1 || !isArray)) : startsWhole || !isIndented) {
      for (std::string line; reader_.nextWhole(line);) {
        if (!trimBlanks(line).empty() && !isAside(line)) add(parsed(line));
      }
      return records_.finish(ofLines);
    }
    isAlone_ = isAlone_ && !isArray;
    stream(isArray ? 2 : 1);
    return records_.finish(isArray ? "a JSON array" : "JSON");
  }

 private:
  JsonValue parsed(std::string_view text) const {
    try {
      return parseJson(text);
    } catch (const InputError& error) {
      if (std::optional<JsonValue> printed = parseLiteral(text)) return *std::move(printed);
      reader_.fail(fmt::format("{}; expected one whole object on each line", error.what()));
    }
  }

  void stream(int depth) {
    LineBuffer lines(reader_);
    std::istream in(&lines);
    in.exceptions(std::ios::badbit);
    const auto take = [&](const JsonValue& value) {
      lines.sinceRecord = 0;
      add(value);
    };
    try {
      while (!(in >> std::ws).eof()) streamJson(in, depth, take, [&] { pass(nullptr); });
    } catch (const InputError& error) {
      if (!error.place().file.empty()) throw;
      reader_.fail(
          in.eof() ? fmt::format("the file ends here, but its JSON {} is not closed", depth == 1 ? "object" : "array")
                   : std::regex_replace(error.what(), std::regex("parse error at line [^:]*: "), ""));
    }
  }

  void pass(const JsonValue& record) { records_.add(record, reader_.lineNumber()); }

  void add(const JsonValue& value) {
    if (value.is_array()) return addList(value);
    if (!value.is_object()) reader_.fail(fmt::format("found a JSON {}, but expected an object", value.type_name()));
    if (value.empty()) return request_.takeText ? pass(value) : void();
    if (std::exchange(isAlone_, false) && request_.layout.records->empty() && addTable(value)) return;
    if (isRecord(value) || !addWrapped(value)) pass(value);
  }

  void addList(const JsonValue& list) {
    const auto holdsLists = [](const JsonValue& item) {
      return item.is_structured() && std::ranges::any_of(item, &JsonValue::is_structured);
    };
    const auto isSentence = [](const JsonValue& item) { return item.is_string() && itemsOf(item).size() > 1; };
    if (!listsMentions_ && !list.empty()) listsMentions_ = request_.takesAnswers() && isListOfMentions(list);
    if (listsMentions_.value_or(request_.takesAnswers())) {
      pass({{"predicted", list}});
    } else if (isTrainingPair(list)) {
      JsonValue record = list[1];
      record["text"] = list[0];
      pass(record);
    } else if (std::ranges::any_of(list, holdsLists) && (list[0].is_array() || !list[0].contains("start"))) {
      for (const JsonValue& item : list) add(item);
    } else if (request_.takeText && 2 * std::ranges::count_if(list, isSentence) > std::ssize(list)) {
      for (const JsonValue& text : list) pass({{"text", text}});
    } else if (!list.empty()) {
      const bool isTags = list[0].is_primitive() && request_.purpose == Purpose::Predicted;
      pass({{isTags ? "predicted" : "tokens", list}});
    }
  }

  /// A whole table as one object: by column, by index, or as a header and rows.
  bool addTable(const JsonValue& table) {
    const std::string words = firstNamed(keysInOrder(table), kTokenNames);
    const JsonValue &column = memberOf(table, words), &header = memberOf(table, "columns");
    const auto isAlike = [&](const JsonValue& other) {
      return other.type() == column.type() && other.size() == column.size();
    };
    const auto isLong = [](const JsonValue& item) { return itemsOf(item).size() > 3; };
    if (header.is_array() && memberOf(table, "data").is_array()) {
      for (const JsonValue& row : table["data"]) {
        JsonValue record = JsonValue::object();
        for (std::size_t i = 0; row.is_array() && i < std::min(row.size(), header.size()); ++i)
          record[scalarText(header[i])] = row[i];
        pass(record);
      }
    } else if ((column.is_object() || (column.is_array() && std::ranges::any_of(column, isLong))) &&
               std::ranges::all_of(table, isAlike)) {
      for (const JsonValue& row : rowsOfColumns(table)) pass(row);
    } else if (request_.takesAnswers() && std::ranges::none_of(table, isRecord) &&
               std::ranges::any_of(table.items(),
                                   [&](const auto& each) { return request_.corpus->find(each.key()).has_value(); })) {
      for (const auto& [id, answer] : table.items()) pass({{"id", id}, {"predicted", answer}});
    } else if (!isLabelStudioTask(table) && std::ranges::all_of(table, isRecord)) {
      for (const std::string& key : keysInOrder(table)) add(table[key]);
    } else {
      return false;
    }
    return true;
  }

  /// The key of an object's records, if it has any: the one that the user gave, or else the one that seems to.
  std::string keyOfRecords(const JsonValue& wrapper) {
    const Layout& given = request_.options.layout;
    const bool hasProse = std::ranges::any_of(
        wrapper, [](const JsonValue& member) { return member.is_string() && itemsOf(member).size() > 3; });
    FieldNames keys, path = *request_.layout.records;
    for (const auto& [key, member] : wrapper.items()) {
      const bool annotates = key == "entities" || (hasProse && (member.is_object() || isAmong(key, kSpanNames)));
      if (given.records.isOpen() ? !annotates && holdsRecords(member)
                                 : member.is_structured() && std::ranges::count(path, key) > 0)
        keys.push_back(key);
    }
    if (keys.size() > 1) {
      const InputError tie(reader_.place(),
                           "the records could be in " + listed(mapped<std::string>(keys, inQuotes), "or in"),
                           {{"choose one with", "layout"}});
      throw withRivalLayouts(tie, request_.layout, "records",
                             mapped<FieldNames>(keys, [&](const std::string& key) { return followedBy(path, key); }));
    }
    if (keys.empty() || (given.records.isOpen() && wrapper.contains(*given.tokens))) return "";
    request_.layout.records = followedBy(path, keys.front());
    return keys.front();
  }

  /// An object around records. If it has an id it is their document, unless they are called documents themselves.
  bool addWrapped(const JsonValue& wrapper) {
    if (wrapper.contains("passages"))
      return (forEachBioCPassage(wrapper, [&](const JsonValue& each) { pass(each); }), true);
    const std::string key = keyOfRecords(wrapper);
    if (key.empty()) return false;

    const bool ofDocuments = isAmong(key, {"documents docs examples projects tasks"});
    const std::string id = ofDocuments ? "" : firstText(wrapper, {"doc_id", "document_id", "id"});
    const JsonValue& inner = wrapper[key];
    for (JsonValue record : inner.is_array() ? inner : JsonValue::array({inner})) {
      if (!id.empty() && record.is_object() && !record.contains("passages")) record["doc_id"] = id;
      if (!record.is_null()) add(record);
    }
    return true;
  }

  LineReader& reader_;
  ReadRequest& request_;
  RecordReader records_;
  std::optional<bool> listsMentions_;  ///< The first list that is not empty says so for all.
  bool isAlone_ = false;               ///< The file is one object, which has not been seen yet.
};

}  // namespace

TaggedRows readJsonRecords(LineReader& reader, ReadRequest& request, const std::string& container) {
  return JsonSource(reader, request).read(container);
}

Format jsonFormat() {
  return {
      .name = "jsonl",
      .recognises = looksLikeJson,
      .read = [](LineReader& reader, ReadRequest& request) { return readJsonRecords(reader, request, "JSON Lines"); },
      .unit = Format::Unit::Unknown};
}

}  // namespace tagscope
