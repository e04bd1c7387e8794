// What a tagger loses when it is given a test split's raw text in place of its tokens.

#include <algorithm>
#include <iostream>
#include <regex>
#include <set>
#include <tuple>

#include "base/files.h"
#include "base/strings.h"
#include "corpus/flowing_text.h"
#include "corpus/io/corpus_reader.h"
#include "corpus/tokenising.h"
#include "report/table.h"
#include "tests/benchmarks/benchmarks.h"

namespace tagscope::benchmarks {
namespace {

/// Labelled stretches of the visible characters, so that two ways to cut a text can be compared.
using Stretches = std::set<std::tuple<int, int, std::string>>;

struct Tagged {
  Stretches tokens;
  Stretches spans;

  Tagged(const std::filesystem::path& file, Task task) {
    ReadReport report;
    const Split split = readCorpus({.test = file, .options = {task}}, report).test;
    std::vector<int> edges{0};
    for (int i = 0; i < split.text.tokenCount(); ++i) {
      int end = edges.back();
      const FlowingText visible(split.text.token(i), /*linesAreSentences=*/true);
      for (const Range word : wordsBetweenBlanks(visible.text())) end += word.size();
      tokens.emplace(edges.back(), end, "");
      edges.push_back(end);
    }
    for (const Span& span : split.gold.spans)
      spans.emplace(edges[span.begin], edges[span.end], split.gold.labels[span.label]);
  }
};

double shareFound(const Stretches& wanted, const Stretches& found) {
  const auto count = std::ranges::count_if(wanted, [&](const auto& each) { return found.contains(each); });
  return 100.0 * static_cast<double>(count) / static_cast<double>(wanted.size());
}

/// Accuracy over the gold's tokens for parts of speech, and otherwise F1.
double scoreOf(const Tagged& gold, const Tagged& predicted, Task task) {
  const double recall = shareFound(gold.spans, predicted.spans), precision = shareFound(predicted.spans, gold.spans);
  return task == Task::Pos ? recall : 2 * precision * recall / (precision + recall);
}

/// The sentences as they were written, in their paragraphs.
std::string textOfTreebank(const std::filesystem::path& file) {
  constexpr std::string_view kText = "# text = ";
  const std::string all = readFile(file);
  std::string text;
  for (const std::string_view line : splitAt(all, '\n')) {
    if (line.starts_with("# newdoc") || line.starts_with("# newpar")) text += "\n\n";
    if (line.starts_with(kText)) (text += line.substr(kText.size())) += ' ';
  }
  return text;
}

/// They are published as tokens, so the spaces before punctuation and 's are taken out.
std::string textOfTweets(const std::filesystem::path& file) {
  ReadReport report;
  const Text tweets = readCorpus({.test = file}, report).test.text;
  const std::regex spaced(" ([.,;:!?]+|'s)(?= |$)");
  std::string text;
  for (int i = 0; i < tweets.sentenceCount(); ++i)
    text += std::regex_replace(tweets.joined(tweets.tokensOf(i)), spaced, "$1") + "\n";
  return text;
}

}  // namespace

void rawText(const Setup& setup) {
  Table table{"One BiLSTM, trained for ten epochs", {"Corpus", "On its tokens", "On raw text", "Tokens found"}};
  for (const auto& [name, task, files, textOf] :
       {std::tuple("wnut16", Task::Ner, "{}.txt", &textOfTweets),
        std::tuple("ud-ewt", Task::Pos, "en_ewt-ud-{}.conllu", &textOfTreebank)}) {
    const auto fileOf = [&](const char* split) { return setup.data / name / fmt::format(fmt::runtime(files), split); };
    const std::filesystem::path study = setup.scratch / "raw.tagscope", raw = setup.scratch / "raw.txt",
                                out = setup.scratch / "tagged.txt";
    runTagscope({"corpus", "add", study, name, "--task", describe(task).name, "--train", fileOf("train"), "--dev",
                 fileOf("dev"), "--test", fileOf("test"), "--allow-overlap"});
    runTagscope({"train", study, "--corpus", name, "--name", "small", "--epochs", "10", "--vectors",
                 setup.data / "vectors/en-100d.txt.gz"});
    const auto tag = [&](const std::filesystem::path& input) {
      writeFile(out, runTagscope({"tag", study, "--corpus", name, "--system", "small", input}).output);
      return Tagged(out, task);
    };
    writeFile(raw, textOf(fileOf("test")));
    const Tagged gold(fileOf("test"), task), onTokens = tag(fileOf("test")), onText = tag(raw);
    table.rows.push_back({name, Table::Entry::number(scoreOf(gold, onTokens, task)),
                          Table::Entry::number(scoreOf(gold, onText, task)),
                          Table::Entry::number(shareFound(gold.tokens, onText.tokens))});
  }
  std::cout << table.toText();
}

}  // namespace tagscope::benchmarks
