#include "corpus/io/output/for_tools.h"

#include <algorithm>
#include <set>

#include "base/files.h"
#include "base/json.h"
#include "base/strings.h"
#include "corpus/io/output/standoff.h"

namespace tagscope {
namespace {

constexpr std::array kOutputFormatNames{"conll", "jsonl", "offsets", "csv", "brat", "label-studio", "doccano"};

/// Both tools keep further fields, and give them back in their exports.
Json fieldsOf(const Document& document) {
  Json fields{{"text", document.text}};
  if (!document.id.empty()) fields["doc_id"] = document.id;
  for (const auto& [key, value] : document.metadata) fields.emplace(key, value);
  return fields;
}

/// The names "label" and "text" are those of Label Studio's template for named entities.
Json labelStudioTask(const MarkedDocument& document, const std::string& system) {
  const std::string& text = document.about.text;
  const OffsetMap map(text);
  Json regions = Json::array();
  std::optional<float> leastSure;
  for (const Mention& mention : document.mentions) {
    for (const Range bytes : mention.fragments) {
      const Json value{{"start", map.offsetAt(bytes.begin)},
                       {"end", map.offsetAt(bytes.end)},
                       {"text", partOf(text, bytes)},
                       {"labels", Json::array({mention.label})}};
      regions.push_back({{"id", fmt::format("m{}", regions.size() + 1)},
                         {"from_name", "label"},
                         {"to_name", "text"},
                         {"type", "labels"},
                         {"value", value}});
      if (mention.probability) regions.back()["score"] = *mention.probability;
    }
    if (mention.probability) leastSure = std::min(*mention.probability, leastSure.value_or(1));
  }
  Json work{{"result", regions}};
  if (!system.empty()) work["model_version"] = system;
  if (leastSure) work["score"] = *leastSure;
  return {{"data", fieldsOf(document.about)}, {system.empty() ? "annotations" : "predictions", Json::array({work})}};
}

/// doccano counts as the browser does.
Json doccanoRecord(const MarkedDocument& document, std::size_t number) {
  const OffsetMap map(document.about.text, {OffsetUnit::Kind::Utf16});
  Json record = fieldsOf(document.about);
  record.update({{"id", number}, {"label", Json::array()}});
  for (const Mention& mention : document.mentions) {
    for (const Range bytes : mention.fragments)
      record["label"].push_back({map.offsetAt(bytes.begin), map.offsetAt(bytes.end), mention.label});
  }
  return record;
}

/// An id is the user's text, so it must not lead out of the folder.
std::string bratNameOf(std::string_view id, std::size_t number) {
  constexpr std::size_t kLongestName = 200;
  if (id.ends_with(".txt")) id.remove_suffix(4);
  std::vector<std::string> parts;
  for (const std::string_view given : splitAt(id, '/')) {
    std::string part(given.substr(std::min(given.find_first_not_of('.'), given.size())));
    std::ranges::replace_if(part, [](unsigned char c) { return c < ' ' || c == '\\'; }, '_');
    if (!part.empty() && part.size() <= kLongestName) parts.push_back(std::move(part));
  }
  return parts.empty() ? fmt::format("document-{:04}", number) : join(parts, "/");
}

std::vector<std::string> writeForBrat(const std::vector<MarkedDocument>& documents,
                                      const std::filesystem::path& folder) {
  std::map<std::string, std::string> files;
  std::set<std::string> labels;
  int dropped = 0, renamed = 0;
  for (std::size_t number = 0; const MarkedDocument& document : documents) {
    std::string name = bratNameOf(document.about.id, ++number);
    renamed += files.contains(name + ".txt") ? 1 : 0;
    while (files.contains(name + ".txt")) name += fmt::format("-{}", number);
    Standoff standoff = standoffOf(document);
    dropped += standoff.dropped;
    files[name + ".txt"] = document.about.text;
    files[name + ".ann"] = std::move(standoff.lines);
    for (Mention mention : document.mentions) {
      std::ranges::replace(mention.label, ' ', '_');
      labels.insert(mention.label);
    }
  }
  // A corpus that came from brat has a configuration of its own, which knows more than the labels.
  if (std::ranges::all_of(documents, [](const MarkedDocument& each) { return each.about.standoff.empty(); }) &&
      !std::filesystem::exists(folder / "annotation.conf"))
    files["annotation.conf"] = fmt::format(
        "[entities]\n{}\n\n[relations]\n<OVERLAP>\tArg1:<ANY>, Arg2:<ANY>, "
        "<OVL-TYPE>:<ANY>\n\n[events]\n\n[attributes]\n",
        join({labels.begin(), labels.end()}, "\n"));
  writeFolder(folder, files);
  std::vector<std::string> notes;
  if (dropped > 0)
    notes.push_back(fmt::format("left out {} that referred to removed mentions", counted(dropped, "line")));
  if (renamed > 0)
    notes.push_back(fmt::format("{} the name of an earlier one, and got a number",
                                counted(renamed, "document had", "documents had")));
  return notes;
}

}  // namespace

std::vector<std::string> outputFormatNames(bool ofTools) {
  return {kOutputFormatNames.begin() + (ofTools ? static_cast<int>(OutputFormat::Brat) : 0), kOutputFormatNames.end()};
}

OutputFormat parseOutputFormat(std::string_view name, bool ofTools) {
  if (std::ranges::count(outputFormatNames(ofTools), lowerCase(name)) == 0)
    throw InputError(unknownName("format", name, outputFormatNames(ofTools)));
  return static_cast<OutputFormat>(std::ranges::find(kOutputFormatNames, lowerCase(name)) - kOutputFormatNames.begin());
}

std::string toolFile(OutputFormat format, const std::vector<MarkedDocument>& documents, const std::string& system) {
  std::vector<std::string> lines;
  for (const MarkedDocument& document : documents) {
    const Json record =
        format == OutputFormat::Doccano ? doccanoRecord(document, lines.size() + 1) : labelStudioTask(document, system);
    lines.push_back(record.dump(-1, ' ', false, Json::error_handler_t::replace));
  }
  return format == OutputFormat::Doccano ? join(lines, "\n") + "\n" : "[\n" + join(lines, ",\n") + "\n]\n";
}

std::vector<std::string> writeForTool(OutputFormat format, const std::vector<MarkedDocument>& documents,
                                      const std::string& system, const std::filesystem::path& out) {
  if (format == OutputFormat::Brat) return writeForBrat(documents, out);
  writeFile(out, toolFile(format, documents, system));
  std::int64_t withGaps = 0;
  for (const MarkedDocument& document : documents)
    withGaps += std::ranges::count_if(document.mentions, [](const Mention& each) { return each.fragments.size() > 1; });
  if (withGaps == 0) return {};
  return {fmt::format("{} gaps, which this tool cannot hold, so each fragment is a mention; brat keeps them whole",
                      counted(withGaps, "mention has", "mentions have"))};
}

}  // namespace tagscope
