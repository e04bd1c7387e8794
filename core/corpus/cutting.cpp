#include "corpus/cutting.h"

#include <algorithm>
#include <utility>

#include "base/strings.h"

namespace tagscope {
namespace {

/// The sentences of so many documents, at even steps, since files are often sorted by genre or by date.
std::vector<Range> spreadDocuments(const Text& text, int count) {
  std::vector<Range> documents(count);
  for (int i = 0; i < count; ++i)
    documents[i] = text.sentencesOf(static_cast<int>((2L * i + 1) * text.documentCount() / (2L * count)));
  return documents;
}

std::vector<Range> sentencesWithin(const Text& text, int limit) {
  const auto fits = [&](const std::vector<Range>& parts) {
    int tokens = 0;
    for (const Range part : parts) tokens += text.tokensOf(part).size();
    return tokens <= limit;
  };
  // More than twice its share of the documents would hardly fit, and trying them all takes quadratic time.
  const auto most = std::min<std::int64_t>(text.documentCount(), 2L * limit * text.documentCount() / text.tokenCount());
  for (auto count = static_cast<int>(most); count > 1; --count) {
    if (std::vector<Range> documents = spreadDocuments(text, count); fits(documents)) return documents;
  }
  std::vector<Range> one = spreadDocuments(text, 1);
  while (one.front().size() > 1 && !fits(one)) --one.front().end;
  return one;
}

}  // namespace

std::vector<std::string> cutToSize(Corpus& corpus, const TokenLimits& limits) {
  std::vector<std::string> notes;
  for (const SplitName name : kSplitNames) {
    const int limit = limits[static_cast<std::size_t>(name)];
    Split& split = corpus.split(name);
    if (limit == 0 || split.text.tokenCount() <= limit) continue;
    const Split all = std::exchange(split, {});
    for (const Range sentences : sentencesWithin(all.text, limit)) split.append(all, sentences);
    notes.push_back(fmt::format("The {} split is cut to {} of its {}, in {}.", nameOf(name),
                                withCommas(split.text.tokenCount()), counted(all.text.tokenCount(), "token"),
                                counted(split.text.documentCount(), "document")));
  }
  return notes;
}

}  // namespace tagscope
