#include "corpus/hold_out.h"

#include <algorithm>
#include <utility>

#include "base/errors.h"
#include "base/strings.h"
#include "corpus/copies.h"

namespace tagscope {
namespace {

constexpr int kFewestWholeDocuments = 3;

int tenthOf(int count) { return std::max(1, (count + 5) / 10); }

/// Whole documents at even steps, since files are often sorted by genre or by date. Copies go together.
std::string takeDocuments(Corpus& corpus, SplitName name, int wanted) {
  const Split all = std::exchange(corpus.train, {});
  const DistinctDocuments distinct(all.text);
  std::vector<int> copies(distinct.hashes.size());
  for (const int number : distinct.numbers) ++copies[number];
  std::vector<bool> isHeld(copies.size());
  const int documents = all.text.documentCount(), most = std::max(wanted, std::ranges::min(copies));
  auto textsLeft = std::max(1L, std::ssize(copies) / kFewestWholeDocuments);
  for (int step = 0, taken = 0; step < wanted && textsLeft > 0; ++step) {
    // One that has too many copies gives way to the next.
    auto document = (2L * step + 1) * documents / (2L * wanted);
    while (copies[distinct.numbers[document]] > most) document = (document + 1) % documents;
    if (const int number = distinct.numbers[document]; taken <= step && !isHeld[number]) {
      isHeld[number] = true;
      taken += copies[number];
      --textsLeft;
    }
  }
  for (int document = 0; document < all.text.documentCount(); ++document)
    (isHeld[distinct.numbers[document]] ? corpus.split(name) : corpus.train)
        .append(all, all.text.sentencesOf(document));
  return fmt::format("The {} split is {} of train, spread evenly through it.", nameOf(name),
                     counted(corpus.split(name).text.documentCount(), "whole document"));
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
    throw InputError(
        fmt::format("has too few different documents, and too few sentences in them, to take a {} split from",
                    nameOf(name)),
        {{"give one with", nameOf(name)}});
  return fmt::format("Train has fewer than three different documents, so {} cut: the {} split is {} from {}.",
                     wanted.size() == 1 ? "its one document is" : "each is", nameOf(name),
                     counted(corpus.split(name).text.sentenceCount(), "sentence"),
                     wanted.size() == 1 ? "its end" : "their ends");
}

}  // namespace

std::vector<std::string> holdOutMissingSplits(Corpus& corpus) {
  const bool byDocument = std::ssize(DistinctDocuments(corpus.train.text).hashes) >= kFewestWholeDocuments;
  const int documents = corpus.train.text.documentCount();
  std::vector<int> sentences(documents);
  for (int i = 0; i < documents; ++i) sentences[i] = tenthOf(corpus.train.text.sentencesOf(i).size());

  std::vector<std::string> notes;
  for (const SplitName name : {SplitName::Test, SplitName::Dev}) {
    if (!corpus.split(name).empty()) continue;
    notes.push_back(byDocument ? takeDocuments(corpus, name, tenthOf(documents))
                               : takeSentences(corpus, name, sentences));
  }
  return notes;
}

}  // namespace tagscope
