#include "store/records.h"

#include "base/strings.h"
#include "corpus/io/writers.h"

namespace tagscope {

SplitSize SplitSize::of(const Split& split) {
  return {split.text.documentCount(), split.text.sentenceCount(), split.text.tokenCount(),
          static_cast<int>(split.gold.spans.size()), mostFlatSpans(split.gold.spans)};
}

std::vector<std::string> goldNotes(const CorpusRecord& corpus) {
  std::vector<std::string> notes;
  if (const SplitSize& test = corpus.size(SplitName::Test); test.flatSpans < test.spans)
    notes.push_back(fmt::format("On {}, {}", corpus.name, flatRecallNote(test.flatSpans, test.spans)));
  if (corpus.edits > 0)
    notes.push_back(fmt::format("Figures on {} are against the {} its {}.", corpus.name,
                                corpus.revision > 0 ? "corrected gold, with" : "original gold, without",
                                counted(corpus.edits, "edit")));
  return notes;
}

Fingerprints fingerprintsOf(const Corpus& corpus) {
  Fingerprints all;
  for (const SplitName name : kSplitNames) {
    if (!corpus.split(name).empty()) all[nameOf(name)] = fingerprintOf(corpus.split(name), corpus.task);
  }
  return all;
}

SplitSize CorpusRecord::sizeForModel(SplitName split) const {
  if (folds == 0) return size(split);
  SplitSize part = size(SplitName::Test);
  for (int* count : {&part.documents, &part.sentences, &part.tokens, &part.spans})
    *count = (*count + folds - 1) / folds * (split == SplitName::Train ? folds - 2 : 1);
  return part;
}

std::string CorpusRecord::fingerprint() const {
  Sha256 digest;
  digest.add(describe(task).name);
  for (const auto& [split, own] : fingerprints) digest.add(split).add(own);
  return digest.finish();
}

}  // namespace tagscope
