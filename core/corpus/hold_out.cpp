#include "corpus/hold_out.h"

#include <algorithm>
#include <utility>

#include "base/errors.h"
#include "base/strings.h"

namespace tagscope {
namespace {

constexpr int kFewestWholeDocuments = 3;

int tenthOf(int count) { return std::max(1, (count + 5) / 10); }

/// Whole documents at even steps, since files are often sorted by genre or by date.
std::string takeDocuments(Corpus& corpus, SplitName name, int wanted) {
  const Split all = std::exchange(corpus.train, {});
  const int documents = all.text.documentCount();
  for (int document = 0, taken = 0; document < documents; ++document) {
    const bool isHeld = taken < wanted && document == (2L * taken + 1) * documents / (2L * wanted);
    taken += isHeld ? 1 : 0;
    (isHeld ? corpus.split(name) : corpus.train).append(all, all.text.sentencesOf(document));
  }
  return fmt::format("The {} split is {} of train, spread evenly through it.", nameOf(name),
                     counted(wanted, "whole document"));
}

/// The end of each document, so that sentences keep their context.
std::string takeSentences(Corpus& corpus, SplitName name, const std::vector<int>& wanted) {
  const Split all = std::exchange(corpus.train, {});
  for (int document = 0; document < all.text.documentCount(); ++document) {
    const Range sentences = all.text.sentencesOf(document);
    const int cut = std::max(sentences.begin + 1, sentences.end - wanted[document]);
    corpus.train.append(all, {sentences.begin, cut});
    if (cut < sentences.end) corpus.split(name).append(all, {cut, sentences.end});
  }
  if (corpus.split(name).empty())
    throw InputError(fmt::format("has too few sentences to take a {} split from", nameOf(name)),
                     {{"give one with", nameOf(name)}});
  return fmt::format("Train has fewer than three documents, so {} cut: the {} split is {} from {}.",
                     wanted.size() == 1 ? "its one document is" : "both are", nameOf(name),
                     counted(corpus.split(name).text.sentenceCount(), "sentence"),
                     wanted.size() == 1 ? "its end" : "their ends");
}

}  // namespace

std::vector<std::string> holdOutMissingSplits(Corpus& corpus) {
  const int documents = corpus.train.text.documentCount();
  std::vector<int> sentences(documents);
  for (int i = 0; i < documents; ++i) sentences[i] = tenthOf(corpus.train.text.sentencesOf(i).size());

  std::vector<std::string> notes;
  for (const SplitName name : {SplitName::Test, SplitName::Dev}) {
    if (!corpus.split(name).empty()) continue;
    notes.push_back(documents >= kFewestWholeDocuments ? takeDocuments(corpus, name, tenthOf(documents))
                                                       : takeSentences(corpus, name, sentences));
  }
  return notes;
}

std::vector<std::string> holdOutFromEnd(Corpus& corpus) {
  const Split all = corpus.train;
  const bool byDocument = all.text.documentCount() >= 10;
  int remaining = byDocument ? all.text.documentCount() : all.text.sentenceCount(), end = all.text.sentenceCount();
  const int tenth = tenthOf(remaining);
  for (const SplitName name : {SplitName::Test, SplitName::Dev}) {
    if (!corpus.split(name).empty() || remaining <= tenth) continue;
    remaining -= tenth;
    const int begin = byDocument ? all.text.sentencesOf(remaining).begin : remaining;
    corpus.split(name) = all.slice({begin, std::exchange(end, begin)});
  }
  corpus.train = all.slice({0, end});
  return {};
}

}  // namespace tagscope
