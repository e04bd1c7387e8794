// BioC, in XML or JSON: documents, passages, and annotations whose offsets count through the whole document.

#include "corpus/io/records/bioc.h"

#include <algorithm>

#include "base/strings.h"
#include "corpus/io/markup.h"
#include "corpus/io/records/records.h"

namespace tagscope {
namespace {

std::int64_t numberAt(const JsonValue& object, const char* key) {
  return parseNumber<std::int32_t>(trimBlanks(firstText(object, {key}))).value_or(0);
}

void addPassage(const JsonValue& passage, const std::string& id, const std::function<void(const JsonValue&)>& take) {
  for (const JsonValue& sentence : memberOf(passage, "sentences")) addPassage(sentence, id, take);
  if (firstText(passage, {"text"}).empty()) return;
  const std::int64_t offset = numberAt(passage, "offset");
  JsonValue record{{"doc_id", id}, {"offset", offset}, {"text", passage["text"]}, {"annotations", JsonValue::array()}};
  for (const JsonValue& annotation : memberOf(passage, "annotations")) {
    JsonValue span{{"type", firstText(memberOf(annotation, "infons"), {"type", "Type", "label"})}};
    for (const JsonValue& location : memberOf(annotation, "locations"))
      span["locations"].push_back(
          {{"offset", numberAt(location, "offset") - offset}, {"length", numberAt(location, "length")}});
    // One without a location is about the whole passage. The quote of one with gaps has no fixed form.
    if (!span.contains("locations")) continue;
    span[span["locations"].size() == 1 ? "text" : "mention"] = memberOf(annotation, "text");
    record["annotations"].push_back(std::move(span));
  }
  take(record);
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
TaggedRows readBioCXml(LineReader& reader, const ReadRequest& request) {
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
  for (const JsonValue& passage : memberOf(document, "passages"))
    addPassage(passage, std::string(trimBlanks(firstText(document, {"id"}))), take);
}

Format bioCFormat() { return {"bioc", looksLikeBioC, readBioCXml, Format::Unit::Unknown}; }

}  // namespace tagscope
