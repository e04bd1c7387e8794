#include "corpus/corpus_reader.h"

#include <algorithm>

#include "corpus/strings.h"

namespace tagscope {
namespace {

Split readSplit(const std::filesystem::path& path, const ReadOptions& options, ReadReport& report,
                const Progress& progress) {
  if (path.empty()) return {};
  TaggedRows rows = readRows(path, {.options = options}, progress);
  const Scheme scheme = schemeOf(rows, rows.text, rows.columns.front(), options);
  Tagging gold = spansOf(rows, rows.text, rows.columns.front(), scheme, options.strict);
  if (!rows.hasDocumentMarks) {
    rows.warnings.push_back(rows.file +
                            ": has no document marks, so it is one document; context helps only if its sentences are "
                            "in their natural order");
  }
  report.add(rows, scheme);
  return {std::move(rows.text), std::move(gold)};
}

/// Never shuffles, so that sentences keep their context.
void holdOutMissingSplits(Corpus& corpus, const std::filesystem::path& file, ReadReport& report) {
  constexpr int kShare = 10;
  const Text& text = corpus.train.text;
  const bool byDocument = text.documentCount() >= kShare;
  int remaining = byDocument ? text.documentCount() : text.sentenceCount();
  const int tenth = std::max(1, (remaining + kShare / 2) / kShare);
  int end = text.sentenceCount();
  for (const SplitName name : {SplitName::Test, SplitName::Dev}) {
    if (!corpus.split(name).empty()) continue;
    remaining -= tenth;
    if (remaining < 1) {
      throw InputError(formatted("{}: has only {}, too few to take a {} split from; give one with --{}", file.string(),
                                 counted(text.sentenceCount(), "sentence"), nameOf(name), nameOf(name)));
    }
    const int begin = byDocument ? text.sentencesOf(remaining).begin : remaining;
    corpus.split(name) = corpus.train.slice({begin, end});
    report.notes.push_back(formatted("The {} split is {} from the end of train.", nameOf(name),
                                     counted(tenth, byDocument ? "document" : "sentence")));
    end = begin;
  }
  if (end < text.sentenceCount()) corpus.train = corpus.train.slice({0, end});
}

void warnOfUntrainedLabels(const Corpus& corpus, ReadReport& report) {
  std::vector<std::string> missing = corpus.labels();
  std::erase_if(missing, [&](const std::string& label) { return corpus.train.gold.labels.contains(label); });
  if (!missing.empty())
    report.warnings.push_back("train has no example of " + listed(missing, "or") +
                              ", so no trained system can find one");
}

}  // namespace

void ReadReport::add(const TaggedRows& rows, Scheme scheme) {
  notes.push_back(formatted("{}: {}{}", std::filesystem::path(rows.file).filename().string(), rows.layout,
                            scheme == Scheme::Plain ? "" : ", scheme " + nameOf(scheme)));
  warnings.insert(warnings.end(), rows.warnings.begin(), rows.warnings.end());
}

Corpus readCorpus(const CorpusSource& source, ReadReport& report, const Progress& progress) {
  if (source.train.empty() && source.test.empty()) throw InputError("a corpus needs a train file, a test file or both");
  Corpus corpus{.name = source.name, .task = source.options.task};
  corpus.train = readSplit(source.train, source.options, report, progress);
  corpus.dev = readSplit(source.dev, source.options, report, progress);
  corpus.test = readSplit(source.test, source.options, report, progress);
  if (corpus.train.empty()) {
    report.notes.emplace_back("Without a train split, this corpus takes outside predictions only.");
  } else {
    holdOutMissingSplits(corpus, source.train, report);
    warnOfUntrainedLabels(corpus, report);
  }
  return corpus;
}

}  // namespace tagscope
