#include "corpus/train_share.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "base/random.h"
#include "base/strings.h"
#include "corpus/copies.h"
#include "corpus/folds.h"

namespace tagscope {

Split shareOf(const Split& train, double share) {
  if (share >= 1 || train.empty()) return train;
  const Text& text = train.text;
  const DistinctDocuments distinct(text);
  std::vector<int> drawn(text.documentCount());
  std::iota(drawn.begin(), drawn.end(), 0);
  std::ranges::stable_sort(drawn, {},
                           [&](int document) { return Random(distinct.hashes[distinct.numbers[document]]).next(); });
  std::set<int> taken;
  for (double tokens = 0; const int document : drawn) {
    const double own = text.tokensOf(text.sentencesOf(document)).size();
    if (!taken.empty() && tokens + own / 2 > share * text.tokenCount()) break;
    tokens += own;
    taken.insert(document);
  }
  Split part;
  for (const int document : taken) part.append(train, text.sentencesOf(document));
  return part;
}

Corpus withTrainShare(Corpus corpus, double share) {
  corpus.train = shareOf(corpus.train, share);
  return corpus;
}

std::string lostLabelsNote(const Corpus& corpus, double share) {
  if (share >= 1) return {};
  const auto labelsIn = [](const Tagging& gold) {
    std::set<std::string> labels;
    for (const Span& span : gold.spans) labels.insert(gold.labels[span.label]);
    return labels;
  };
  std::set<std::string> lost;
  for (int fold = 1; fold <= std::max(1, corpus.test.text.foldCount()); ++fold) {
    const Split train = corpus.hasFolds() ? corpusOfFold(corpus, fold).train : corpus.train;
    std::ranges::set_difference(labelsIn(train.gold), labelsIn(shareOf(train, share).gold),
                                std::inserter(lost, lost.end()));
  }
  return lost.empty()
             ? ""
             : fmt::format("a share of {} of train leaves {}no mention of {}", share,
                           corpus.hasFolds() ? "some fold's model " : "", listed({lost.begin(), lost.end()}, "or"));
}

Corpus withAllInTrain(const Corpus& corpus) {
  Corpus all{corpus.name, corpus.task};
  for (const SplitName name : kSplitNames) {
    if (const Split& split = corpus.split(name); !split.empty())
      all.train.append(split, {0, split.text.sentenceCount()});
  }
  return all;
}

}  // namespace tagscope
