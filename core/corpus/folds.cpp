#include "corpus/folds.h"

#include <algorithm>
#include <utility>

#include "base/errors.h"
#include "base/strings.h"
#include "corpus/copies.h"

namespace tagscope {

void dealIntoFolds(Corpus& corpus, int folds) {
  Split all;
  for (const SplitName name : kSplitNames) {
    const Split part = std::exchange(corpus.split(name), {});
    if (!part.empty()) all.append(part, {0, part.text.sentenceCount()});
  }
  const DistinctDocuments distinct(all.text);
  const auto documents = static_cast<int>(distinct.hashes.size());
  if (documents < folds) {
    throw InputError(fmt::format("{} folds need as many {}documents, but it has {}", folds,
                                 distinct.copies() > 0 ? "different " : "", documents),
                     {documents < kFewestFolds ? Remedy{"mark where its documents begin, or leave out", "folds"}
                                               : Remedy{"use at most", "folds", std::to_string(documents)}});
  }
  for (int document = 0; document < all.text.documentCount(); ++document) {
    Document& about = all.text.documents()[document];
    about.fold = distinct.numbers[document] % folds + 1;
    about.addition = 0;
  }
  corpus.test = std::move(all);
}

Corpus corpusOfFold(const Corpus& corpus, int fold) {
  const Text& text = corpus.test.text;
  const int dev = devFoldOf(fold, text.foldCount());
  Corpus part{corpus.name, corpus.task};
  for (int document = 0; document < text.documentCount(); ++document) {
    const int own = text.document(document).fold;
    (own == fold ? part.test : own == dev ? part.dev : part.train).append(corpus.test, text.sentencesOf(document));
  }
  if (!corpus.train.empty()) part.train.append(corpus.train, {0, corpus.train.text.sentenceCount()});
  return part;
}

Prediction joinFolds(const Text& text, const std::vector<Prediction>& byFold) {
  Prediction all;
  std::vector<int> done(byFold.size());  // In tokens.
  for (int document = 0; document < text.documentCount(); ++document) {
    const int fold = text.document(document).fold - 1;
    const Prediction& part = byFold[fold];
    const Range tokens = text.tokensOf(text.sentencesOf(document)), own{done[fold], done[fold] + tokens.size()};
    done[fold] = own.end;

    all.append(part, own, tokens.begin - own.begin);
    // A fold's model may lack a rare label, and so number its tags otherwise.
    for (int token = own.begin; !part.gates.tokens.empty() && token < own.end; ++token) {
      Gate& gate = all.gates.tokens.emplace_back(part.gates.tokens[token]);
      for (int* tag : {&gate.wordTag, &gate.historyTag}) *tag = all.gates.tags.add(part.gates.tags[*tag]);
    }
  }
  return all;
}

bool needsFolds(const Corpus& corpus) {
  constexpr std::size_t kEnoughSpans = 10'000;
  std::size_t spans = 0;
  int documents = 0;
  for (const SplitName name : kSplitNames) {
    spans += corpus.split(name).gold.spans.size();
    documents += corpus.split(name).text.documentCount();
  }
  const bool isScoredFile = corpus.train.empty() && corpus.test.text.foldCount() == 0;
  return !isScoredFile && spans < kEnoughSpans && documents >= 2 * kUsualFolds;
}

}  // namespace tagscope
