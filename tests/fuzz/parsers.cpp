// One libFuzzer target for each of our parsers. TAGSCOPE_FUZZ picks it.

#include <algorithm>
#include <cstdlib>

#include "base/files.h"
#include "base/json.h"
#include "base/strings.h"
#include "context/command_protocol.h"
#include "corpus/flowing_text.h"
#include "corpus/io/corpus_reader.h"
#include "corpus/io/plain_text.h"
#include "corpus/io/predictions.h"
#include "corpus/io/vectors.h"
#include "corpus/io/writers.h"
#include "corpus/offsets.h"
#include "corpus/tokenising.h"
#include "nn/pretrained/bert_config.h"
#include "nn/pretrained/safetensors.h"
#include "study/plans/plan.h"

namespace tagscope {
namespace {

/// A refusal is a right answer. Any other exception ends the program, as a crash does.
template <class Work>
bool accepts(Work work) {
  try {
    work();
    return true;
  } catch (const InputError&) {
    return false;
  }
}

std::filesystem::path fileWith(const std::string& bytes) {
  static const TemporaryFolder folder;
  writeFile(folder / "input", bytes);
  return folder / "input";
}

void checkSpans(const Text& text, const Tagging& tagging) {
  if (!std::ranges::is_sorted(tagging.spans)) std::abort();
  for (const Span& span : tagging.spans) {
    if (span.end <= span.begin || span.end > text.tokensOf(text.sentenceOf(span.begin)).end) std::abort();
  }
}

void fuzzCorpus(const std::string& format, const std::string& bytes) {
  std::filesystem::path file = fileWith(bytes);
  if (format == "brat") {  // The annotations, a form feed, and the text.
    writeFile(file.replace_extension(".txt"), bytes.substr(bytes.find('\f') + 1));
    writeFile(file.replace_extension(".ann"), bytes.substr(0, bytes.find('\f')));
  }
  for (const Task task : {Task::Ner, Task::Pos, Task::Cws}) {
    accepts([&] {
      ReadReport report;
      const Split split =
          readCorpus(
              {.test = file,
               .options = {.task = task, .layout = {.format = format}, .labels = task == Task::Pos ? "O,B-X" : ""}},
              report)
              .test;
      checkSpans(split.text, split.gold);
      toOffsetLines(split.text, {split.gold}, task);
    });
  }
}

void fuzzPredictions(const std::string& bytes) {
  ReadReport report;
  const std::filesystem::path file = fileWith(bytes);
  accepts([&] { readScoredText(file, {}, {}, report); });
  accepts([&] {  // The gold file, a form feed, and the predictions.
    const std::filesystem::path other = std::filesystem::path(file).replace_extension(".gold");
    writeFile(other, bytes.substr(0, bytes.find('\f')));
    const ScoredText scored = readScoredText(other, fileWith(bytes.substr(bytes.find('\f') + 1)), {}, report);
    toOffsetLines(scored.split.text, {scored.predicted}, Task::Ner);
  });
  fileWith(bytes);
  for (const Task task : {Task::Ner, Task::Cws}) accepts([&] { readScoredText(file, file, {task}, report); });
}

void fuzzText(const std::string& bytes) {
  const Text text = readTextToTag(fileWith(bytes), {});
  if (text.tokenCount() == 0 || !isValidUtf8(bytes)) return;
  const Text again = tokenise(bytes, TokenHabits::of({.train = {text}}));
  std::string words;
  const FlowingText flowing(bytes, /*linesAreSentences=*/false);
  for (const Range word : wordsBetweenBlanks(flowing.text())) words += partOf(flowing.text(), word);
  std::string tokens = again.joined({0, again.tokenCount()}, "");
  // Whether lines are sentences decides which hyphens and marks of quotation go.
  for (std::string* each : {&words, &tokens}) {
    for (const std::string_view mark : {"-", "\u2010", ">"}) {
      for (std::size_t at = 0; (at = each->find(mark, at)) != std::string::npos;) each->erase(at, mark.size());
    }
  }
  if (tokens != words) std::abort();
}

void fuzzEncoderFiles(const std::string& bytes) {
  accepts([&] { BertConfig::parse(bytes, "config"); });
  accepts([&] { parseTokenizerOptions(bytes, "tokenizer"); });
  accepts([&] { vocabularyFromJson(bytes, "tokenizer"); });
  accepts([&] {
    namingFile("tokenizer", [&] {
      const Tokenizer tokenizer(parseJson(withListOptions(bytes, R"({"do_lower_case": true})")));
      for (const int id : tokenizer.split("Ab é's 北京 cc")) {
        if (id < 0 || id >= std::max(tokenizer.size(), 1)) std::abort();
      }
    });
  });
  if (isValidUtf8(bytes) && Tokenizer::fromList("[UNK]\n[CLS]\n[SEP]\n" + bytes, {}).split(bytes).empty()) std::abort();
}

void fuzzAnswer(const std::string& bytes) {
  const Text text = tokenise("Zoë won. It is 😀.");
  Prediction prediction;
  for (const Task task : {Task::Ner, Task::Pos, Task::Cws})
    accepts([&] { prediction = readAnswer(bytes, text, Window(text, Range{0, 2}), task, true).prediction; });
}

std::function<void(const std::string&)> targetNamed(const std::string& name) {
  const std::map<std::string, std::function<void(const std::string&)>> others{
      {"detected", std::bind_front(fuzzCorpus, "")},
      {"predictions", fuzzPredictions},
      {"answer", fuzzAnswer},
      {"vectors", [](const std::string& bytes) { readVectors(fileWith(bytes), Vocabulary({"a", "b"})); }},
      {"text", fuzzText},
      {"safetensors", [](const std::string& bytes) { fromSafetensors(bytes); }},
      {"encoder", fuzzEncoderFiles},
      {"plan", [](const std::string& bytes) { Plan::parse(bytes, "plan"); }}};
  if (others.contains(name)) return others.at(name);
  if (std::ranges::count(formatNames(), name) == 0) throw std::runtime_error("TAGSCOPE_FUZZ names no parser");
  return std::bind_front(fuzzCorpus, name);
}

}  // namespace
}  // namespace tagscope

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const auto target = tagscope::targetNamed(tagscope::environmentVariable("TAGSCOPE_FUZZ"));
  const std::string input(reinterpret_cast<const char*>(data), size);
  // Parquet and Arrow files are parsed in another process.
  const auto has = [&](const char* signature) { return input.find(signature) != std::string::npos; };
  if (!has("PAR1") && !has("ARROW1") && !has("\xFF\xFF\xFF\xFF")) tagscope::accepts([&] { target(input); });
  return 0;
}
