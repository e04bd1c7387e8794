// BioC, in XML or JSON: documents, passages, and annotations whose offsets count through the whole document.

#include "corpus/io/records/bioc.h"

#include <algorithm>
#include <set>

#include "base/strings.h"
#include "corpus/io/markup.h"
#include "corpus/io/records/records.h"

namespace tagscope {
namespace {

std::int64_t numberAt(const JsonValue& object, const char* key) {
  return parseNumber<std::int32_t>(trimBlanks(firstText(object, {key}))).value_or(0);
}

/// An element's parts, which are passages or sentences.
const JsonValue& partsOf(const JsonValue& element) {
  return memberOf(element, element.contains("passages") ? "passages" : "sentences");
}

/// A record for each of the largest elements that have a text. Those within one only repeat it.
void addTexts(const JsonValue& element, const std::string& id, std::vector<JsonValue>& records) {
  if (element.contains("passages") || firstText(element, {"text"}).empty()) {
    for (const JsonValue& part : partsOf(element)) addTexts(part, id, records);
  } else {
    records.push_back({{"doc_id", id},
                       {"offset", numberAt(element, "offset")},
                       {"text", element["text"]},
                       {"annotations", JsonValue::array()}});
  }
}

/// An annotation may stand on the document, a passage or a sentence, or on several. It goes to the text that it is in.
void addAnnotations(const JsonValue& element, std::vector<JsonValue>& records, std::set<std::string>& seen) {
  for (const JsonValue& annotation : memberOf(element, "annotations")) {
    const JsonValue& locations = memberOf(annotation, "locations");
    // One without a location is about the whole passage.
    if (!locations.is_array() || locations.empty()) continue;
    const auto startsBefore = [&](const JsonValue& each) { return each["offset"] <= numberAt(locations[0], "offset"); };
    const auto isOwn = [&](const JsonValue& each) {
      return each["offset"] == numberAt(element, "offset") && each["text"] == memberOf(element, "text");
    };
    auto record = std::ranges::find_if(records.rbegin(), records.rend(), isOwn);
    if (record == records.rend()) record = std::ranges::find_if(records.rbegin(), records.rend() - 1, startsBefore);
    const std::int64_t offset = (*record)["offset"];
    JsonValue span{{"type", firstText(memberOf(annotation, "infons"), {"type", "Type", "label"})}};
    for (const JsonValue& location : locations)
      span["locations"].push_back(
          {{"offset", numberAt(location, "offset") - offset}, {"length", numberAt(location, "length")}});
    if (!seen.insert(fmt::format("{} {}", record - records.rbegin(), span.dump())).second) continue;
    // The quote of one with gaps has no fixed form.
    span[locations.size() == 1 ? "text" : "mention"] = memberOf(annotation, "text");
    (*record)["annotations"].push_back(std::move(span));
  }
  for (const JsonValue& part : partsOf(element)) addAnnotations(part, records, seen);
}

/// BigBio has BioC's passages, but keeps the entities beside them.
JsonValue bigBioRecord(const JsonValue& document) {
  constexpr int kWidestGap = 100;
  std::string text;
  int end = 0;
  for (const JsonValue& passage : memberOf(document, "passages")) {
    const std::vector<std::string> offsets = itemsOf(memberOf(passage, "offsets"));
    const int begin = std::clamp(offsets.empty() ? 0 : parseNumber<int>(offsets[0]).value_or(0), end, end + kWidestGap);
    const std::string own = join(itemsOf(memberOf(passage, "text")), " ");
    text += std::string(begin - end, '\n') + own;
    end = begin + OffsetMap(own).length();
  }
  return {{"id", firstText(document, {"document_id", "id"})}, {"text", text}, {"entities", document["entities"]}};
}

/// Builds each document as BioC JSON has it.
TaggedRows readBioCXml(LineReader& reader, ReadRequest& request) {
  constexpr std::size_t kDeepest = 8;
  RecordReader records(reader.name(), request);
  struct Element {
    MarkupTag tag;
    JsonValue members = JsonValue::object();
    std::string text;
    int line = 0;
  };
  std::vector<Element> open(1);
  const auto addText = [&](std::string_view text) {
    if (open.size() > 2) open.back().text += text;
    if (open.back().text.size() > LineReader::kLongestRecord) reader.fail("this document is longer than 16 MiB");
  };
  scanMarkup(reader, addText, [&](const MarkupTag& tag) {
    if (tag.opens) open.push_back({tag, tag.attributes, {}, reader.lineNumber()});
    if (open.size() > kDeepest) reader.fail("the XML is nested more deeply than BioC is");
    if (!tag.closes) return;
    if (open.size() == 1 || open.back().tag.name != tag.name)
      reader.fail(fmt::format("found </{}>, but {}", tag.name,
                              open.size() == 1 ? "nothing is open" : "<" + open.back().tag.name + "> is open"));
    Element element = std::move(open.back());
    open.pop_back();
    JsonValue& parent = open.back().members;
    const auto listOf = [&](const std::string& key, JsonValue::value_t type) -> JsonValue& {
      return parent[key].type() == type ? parent[key] : parent[key] = type;
    };
    if (tag.name == "document") {
      forEachBioCPassage(element.members, [&](const JsonValue& record) { records.add(record, element.line); });
    } else if (tag.name == "infon") {
      listOf("infons", JsonValue::value_t::object)[firstText(element.members, {"key"})] = trimBlanks(element.text);
    } else if (tag.name == "id" || tag.name == "offset" || tag.name == "text") {
      parent[tag.name] = std::move(element.text);
    } else {
      listOf(tag.name + "s", JsonValue::value_t::array).push_back(std::move(element.members));
    }
  });
  if (open.size() > 1) reader.fail(fmt::format("the file ends here, but <{}> is not closed", open.back().tag.name));
  return records.finish("BioC XML");
}

bool looksLikeBioC(const LineSample& sample, const ReadRequest& /*request*/) {
  return startsWithMarkup(sample) && sampleHas(sample, "<passage>") && sampleHas(sample, "<offset>");
}

}  // namespace

void forEachBioCPassage(const JsonValue& document, const std::function<void(const JsonValue&)>& take) {
  if (document.contains("entities")) return take(bigBioRecord(document));
  std::vector<JsonValue> records;
  addTexts(document, std::string(trimBlanks(firstText(document, {"id"}))), records);
  std::set<std::string> seen;
  if (!records.empty()) addAnnotations(document, records, seen);
  std::ranges::for_each(records, take);
}

Format bioCFormat() {
  return {.name = "bioc", .recognises = looksLikeBioC, .read = readBioCXml, .unit = Format::Unit::Unknown};
}

}  // namespace tagscope
