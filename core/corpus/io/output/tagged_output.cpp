#include "corpus/io/output/tagged_output.h"

#include <algorithm>
#include <ostream>
#include <utility>

#include "base/strings.h"
#include "corpus/io/writers.h"

namespace tagscope {

OutputChoice OutputChoice::settled() const {
  using enum OutputFormat;
  // The first is what the extension picks.
  static const std::map<std::string, std::vector<OutputFormat>> kFormats{{".bio", {Conll}},
                                                                         {".conll", {Conll}},
                                                                         {".csv", {SpanTable}},
                                                                         {".json", {Sentences, Offsets, LabelStudio}},
                                                                         {".jsonl", {Sentences, Offsets, Doccano}},
                                                                         {".txt", {Conll, Sentences, Offsets}}};
  OutputChoice choice = *this;
  if (format == Brat && file.empty()) throw InputError("brat's files need a folder", {{"name it with", "out"}});
  const std::string extension = lowerCase(file.extension().string());
  if (!extension.empty() && format != Brat) {
    const auto known = kFormats.find(extension);
    if (!format && known == kFormats.end())
      throw InputError({file.string()},
                       fmt::format("found the extension {}, but expected .conll, .txt, .bio, .jsonl, .json or .csv",
                                   inQuotes(extension)));
    if (format && known != kFormats.end() && std::ranges::count(known->second, *format) == 0)
      throw InputError({file.string()},
                       fmt::format("has the extension {}, which does not fit the format {}", inQuotes(extension),
                                   outputFormatNames()[static_cast<std::size_t>(*format)]));
    if (!format && !asOneObject) choice.format = known->second.front();
    if (!format && asOneObject && known->second.front() != Sentences && extension != ".txt")
      throw InputError({file.string()},
                       fmt::format("has the extension {}, which does not fit JSON", inQuotes(extension)));
    choice.asOneObject = asOneObject || (extension == ".json" && !format);
  }
  if (!choice.format) choice.format = asOneObject ? Sentences : Conll;
  if (choice.asOneObject && choice.format != Sentences && choice.format != Offsets)
    throw InputError("only sentences and documents with offsets come as one JSON object", {{"leave out", "json"}});
  return choice;
}

std::string linesOf(const TextPart& part, const Prediction& prediction, Task task, OutputFormat format,
                    int mostTokens) {
  const Text& text = part.text;
  if (format == OutputFormat::Offsets) return toOffsetLinesFrom(part.offset, text, prediction, task, mostTokens);
  if (format == OutputFormat::Sentences) return toJsonLines(text, prediction, task);
  const bool hasNamedTexts = !text.document(0).id.empty() && (!text.document(0).text.empty() || text.tokenCount() == 0);
  return hasNamedTexts ? toConllWithIds(text, prediction.tagging, task)
                       : toConll(text, nullptr, prediction.tagging, task);
}

void TaggedOutput::add(const TextPart& part, const Prediction& prediction) {
  if (format_ == OutputFormat::SpanTable) return addSpanRows(part, prediction);
  if (isForTool(format_)) {
    for (std::int64_t offset = part.offset; MarkedDocument& document : markedDocuments(part.text, prediction, task_)) {
      document.about.standoff.clear();
      const std::int64_t own = std::exchange(offset, 0);
      own > 0 && !documents_.empty() ? documents_.back().append(document, own)
                                     : documents_.push_back(std::move(document));
    }
    return;
  }
  std::string lines = linesOf(part, prediction, task_, format_, kMostTokensInLine);
  if (choice_.asOneObject) {
    lines.pop_back();
    std::ranges::replace(lines, '\n', ',');  // JSON never has a bare line break inside a value.
    write(hasStarted_ ? "," : fmt::format("{{\"{}\":[", format_ == OutputFormat::Offsets ? "documents" : "sentences"));
  }
  write(lines);
}

void TaggedOutput::addSpanRows(const TextPart& part, const Prediction& prediction) {
  std::string rows = hasStarted_ ? "" : "document,id,start,end,label,text,probability\n";
  for (std::int64_t offset = part.offset;
       const MarkedDocument& document : markedDocuments(part.text, prediction, task_)) {
    documentCount_ += offset == 0 ? 1 : 0;
    const OffsetMap map(document.about.text);
    for (const Mention& mention : document.mentions) {
      rows += fmt::format("{},{},{},{},{},{},{}\n", documentCount_, csvCell(document.about.id),
                          offset + map.offsetAt(mention.bytes().begin), offset + map.offsetAt(mention.bytes().end),
                          csvCell(mention.label), csvCell(mention.quoteIn(document.about.text)),
                          mention.probability ? fmt::format("{}", *mention.probability) : "");
    }
    offset = 0;
  }
  write(rows);
}

std::vector<std::string> TaggedOutput::finish() {
  if (isForTool(format_) && !choice_.file.empty()) return writeForTool(format_, documents_, system_, choice_.file);
  if (isForTool(format_)) write(toolFile(format_, documents_, system_));
  if (choice_.asOneObject) write("]}\n");
  if (file_) file_->commit();
  return {};
}

void TaggedOutput::write(std::string_view bytes) {
  hasStarted_ = true;
  // It is opened late, so that a folder which is being read does not list it.
  if (!file_ && !choice_.file.empty()) file_.emplace(choice_.file, NewFile::Writers::Several);
  if (file_) return file_->write(bytes);
  if (!(stream_ << bytes << std::flush)) throw std::runtime_error("the output could not be written");
}

}  // namespace tagscope
