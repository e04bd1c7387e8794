#include "study/taggers/tag_files.h"

#include <algorithm>
#include <istream>
#include <limits>
#include <map>
#include <ostream>

#include "analysis/thresholds.h"
#include "base/json.h"
#include "base/strings.h"

namespace tagscope {
namespace {

/// Tags parts, and keeps count.
class PartTagger {
 public:
  PartTagger(const TextTagger& tagger, TagRequest& request)
      : tagger_(tagger), leastProbability_(request.leastProbability) {
    request.options.task = tagger.task;
    if (leastProbability_ > 0) checkTakesThreshold(tagger.task);
  }

  Prediction tag(const TextPart& part, const Progress& progress) {
    if (part.text.tokenCount() == 0) return {};
    const Text text = tagger_.habits.respelt(part.text);
    tokens_ += text.tokenCount();
    sentences_ += text.sentenceCount();
    spelling_.add(text);
    const Prediction prediction = tagger_.run.tagger->tagWindows(text, windowsOf(text, tagger_.run.windows), progress);
    flaws_ += prediction.effort.flaws;
    return leastProbability_ > 0 ? sureSpans(prediction, leastProbability_) : prediction;
  }

  std::int64_t tokens() const { return tokens_; }

  void finish(ReadReport& report) const {
    tagger_.run.tagger->finish();
    std::ranges::move(flaws_.phrases(), std::back_inserter(report.warnings));
    if (!tagger_.run.warning.empty()) report.warnings.push_back(tagger_.run.warning);
    if (std::string warning = spelling_.unlike(tagger_.habits.spelling); !warning.empty())
      report.warnings.push_back(std::move(warning));
    report.notes.push_back("tagged " + counted(tokens_, "token") + " in " + counted(sentences_, "sentence"));
  }

 private:
  const TextTagger& tagger_;
  double leastProbability_;
  std::int64_t tokens_ = 0;
  std::int64_t sentences_ = 0;
  Spelling spelling_;
  Flaws flaws_;
};

/// Holds the documents whose least likely mention is the least likely.
class LeastSureDocuments {
 public:
  explicit LeastSureDocuments(int count) : count_(count) {}

  void add(const TextPart& part, const Prediction& prediction) {
    if (prediction.probabilities.size() != prediction.tagging.spans.size())
      throw InputError("this tagger gives no probabilities", {{"leave out", "least-sure"}});
    if (part.text.tokenCount() == 0) ++number_;
    for (int index = 0; index < part.text.documentCount(); ++index) {
      const std::int64_t offset = index == 0 ? part.offset : 0;
      if (offset == 0) startDocument();
      const Range sentences = part.text.sentencesOf(index), tokens = part.text.tokensOf(sentences);
      auto& [own, spans] = open_.emplace_back(TextPart{.offset = offset}, Prediction());
      own.text.append(part.text, sentences);
      // Its place in the output no longer says which it is.
      if (own.text.document(0).id.empty()) own.text.documents()[0].id = std::to_string(number_);
      spans.tagging.labels = prediction.tagging.labels;
      spans.append(prediction, tokens, -tokens.begin);
      for (const float probability : spans.probabilities) sureness_ = std::min(sureness_, probability);
    }
  }

  void writeTo(TaggedOutput& output) {
    startDocument();
    for (const auto& [sureness, parts] : kept_) {
      for (const auto& [part, prediction] : parts) output.add(part, prediction);
    }
  }

 private:
  using Parts = std::vector<std::pair<TextPart, Prediction>>;

  void startDocument() {
    if (!open_.empty()) kept_.emplace(std::exchange(sureness_, 1.0F), std::exchange(open_, {}));
    if (std::ssize(kept_) > count_) kept_.erase(std::prev(kept_.end()));
    ++number_;
  }

  int count_;
  std::multimap<float, Parts> kept_;
  Parts open_;
  float sureness_ = 1;
  std::int64_t number_ = 0;
};

bool isOrHolds(const std::filesystem::path& input, const std::filesystem::path& file) {
  std::error_code ignored;
  if (std::filesystem::equivalent(input == kStandardInput ? "/dev/stdin" : input, file, ignored)) return true;
  if (!std::filesystem::is_directory(input, ignored)) return false;
  return std::ranges::any_of(
      std::filesystem::recursive_directory_iterator(input),
      [&](const std::filesystem::path& each) { return std::filesystem::equivalent(each, file, ignored); });
}

/// Past the longest record, the rest of the line is read but not kept.
bool readLine(std::istream& in, std::string& line) {
  line.clear();
  for (int c = in.rdbuf()->sbumpc(); c != '\n'; c = in.rdbuf()->sbumpc()) {
    if (c == std::istream::traits_type::eof()) return !line.empty();
    if (line.size() <= LineReader::kLongestRecord) line += static_cast<char>(c);
  }
  return true;
}

std::string errorLine(const InputError& error, std::int64_t number, OutputFormat format) {
  const Json answer{{"error", error.worded(asFlag)}, {"line", number}};
  const std::string line = answer.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
  return format == OutputFormat::Conll ? "# " + line + '\n' : line;
}

}  // namespace

void TagRequest::check() const {
  const std::filesystem::path file = output.settled().file;
  if (std::error_code ignored; !std::filesystem::is_regular_file(file, ignored)) return;
  for (const std::filesystem::path& path : paths) {
    if (isOrHolds(path, file))
      throw InputError({file.string()}, "is to be tagged, and would be overwritten",
                       {{"delete it first, or choose another", "out"}});
  }
}

bool TagRequest::isDialogue() const {
  const OutputChoice choice = output.settled();
  return paths == std::vector<std::filesystem::path>{kStandardInput} && *options.layout.format == "jsonl" &&
         options.layout.encoding.isOpen() && choice.file.empty() && !choice.asOneObject &&
         choice.format < OutputFormat::SpanTable && leastSure == 0;
}

ReadReport tagFiles(const TextTagger& tagger, TagRequest request, std::ostream& out, const Progress& progress) {
  request.check();
  PartTagger parts(tagger, request);
  TaggedOutput output(request.output, tagger.task, tagger.name, out);
  LeastSureDocuments leastSure(request.leastSure);
  double fraction = 0;
  const Progress reading{progress.stop, [&](double done, const std::string&) { fraction = done; }};
  const auto take = [&](const TextPart& part) {
    const bool isAlone = parts.tokens() == 0 && fraction == 0;
    if (!isAlone) progress.report(fraction, counted(parts.tokens(), "token") + " so far");
    const Prediction prediction = parts.tag(part, isAlone ? progress : Progress{progress.stop});
    request.leastSure > 0 ? leastSure.add(part, prediction) : output.add(part, prediction);
  };
  ReadReport report{.notes = readPartsToTag(request.paths, request.options, tagger.habits, take, reading)};
  if (parts.tokens() == 0) throw InputError({request.paths.front().string()}, "has no text to tag");
  leastSure.writeTo(output);
  parts.finish(report);
  std::ranges::move(output.finish(), std::back_inserter(report.warnings));
  return report;
}

ReadReport answerLines(const TextTagger& tagger, TagRequest request, std::istream& in, std::ostream& out) {
  PartTagger parts(tagger, request);
  const OutputFormat format = request.output.settled().format.value();
  std::int64_t number = 0, bad = 0;
  for (std::string line; readLine(in, line);) {
    const Place place{kStandardInput, ++number};
    if (line.find_first_not_of(" \t\r") == std::string::npos) continue;
    std::optional<TextPart> part;
    try {
      if (line.size() > LineReader::kLongestRecord) throw InputError(place, "this record is longer than 16 MiB");
      part = readRecordToTag(line, place, request.options, tagger.habits);
    } catch (const InputError& error) {
      out << errorLine(error, number, format);
      ++bad;
    }
    if (part) out << linesOf(*part, parts.tag(*part, {}), tagger.task, format, std::numeric_limits<int>::max());
    if (!out.flush()) throw std::runtime_error("the output could not be written");
  }
  ReadReport report;
  if (bad > 0) report.warnings.push_back(counted(bad, "line") + " got an error for an answer");
  parts.finish(report);
  return report;
}

}  // namespace tagscope
