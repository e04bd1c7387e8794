#include "corpus/cutting.h"

#include <algorithm>
#include <limits>
#include <set>
#include <utility>

#include "base/strings.h"
#include "corpus/copies.h"

namespace tagscope {
namespace {

/// The sentences of so many documents, at even steps, since files are often sorted by genre or by date.
std::vector<Range> spreadDocuments(const Text& text, int count) {
  std::vector<Range> documents(count);
  for (int i = 0; i < count; ++i)
    documents[i] = text.sentencesOf(static_cast<int>((2L * i + 1) * text.documentCount() / (2L * count)));
  return documents;
}

/// Perhaps none.
std::vector<Range> documentsWithin(const Text& text, int limit) {
  if (text.tokenCount() <= limit) return spreadDocuments(text, text.documentCount());
  // More than twice its share of the documents would hardly fit, and trying them all takes quadratic time.
  const auto most = std::min<std::int64_t>(text.documentCount(), 2L * limit * text.documentCount() / text.tokenCount());
  for (auto count = static_cast<int>(most); count > 0; --count) {
    std::vector<Range> documents = spreadDocuments(text, count);
    int tokens = 0;
    for (const Range document : documents) tokens += text.tokensOf(document).size();
    if (tokens <= limit) return documents;
  }
  return {};
}

std::vector<Range> sentencesWithin(const Text& text, int limit) {
  if (std::vector<Range> documents = documentsWithin(text, limit); !documents.empty()) return documents;
  Range start = spreadDocuments(text, 1).front();
  while (start.size() > 1 && text.tokensOf(start).size() > limit) --start.end;
  return {start};
}

/// Those of which `kept` has no copy, each once.
Split spareDocuments(const Split& whole, const Corpus& kept) {
  std::set<std::uint64_t> taken;
  for (const SplitName name : kSplitNames) {
    const std::vector<std::uint64_t> hashes = DistinctDocuments(kept.split(name).text).hashes;
    taken.insert(hashes.begin(), hashes.end());
  }
  const DistinctDocuments distinct(whole.text);
  Split spare;
  for (int document = 0; document < whole.text.documentCount(); ++document) {
    if (taken.insert(distinct.hashes[distinct.numbers[document]]).second)
      spare.append(whole, whole.text.sentencesOf(document));
  }
  return spare;
}

}  // namespace

std::vector<std::string> cutToSize(Corpus& corpus, const Cut& cut) {
  std::vector<std::string> notes;
  std::vector<std::pair<SplitName, Split>> leftOut;
  for (const SplitName name : kSplitNames) {
    const int limit = cut.limitOf(name);
    Split& split = corpus.split(name);
    if (limit == 0 || split.text.tokenCount() <= limit) continue;
    const Split all = std::exchange(split, {});
    const std::vector<Range> kept = sentencesWithin(all.text, limit);
    for (const Range sentences : kept) split.append(all, sentences);
    notes.push_back(fmt::format("The {} split is cut to {} of its {}, in {}.", nameOf(name),
                                withCommas(split.text.tokenCount()), counted(all.text.tokenCount(), "token"),
                                counted(split.text.documentCount(), "document")));
    if (!cut.fillsTest || name == SplitName::Test) continue;
    // Dev comes first: its documents are further from those that the model learns from.
    Split& rest = leftOut.emplace(leftOut.begin(), name, Split())->second;
    for (int document = 0; document < all.text.documentCount(); ++document) {
      const Range sentences = all.text.sentencesOf(document);
      if (!std::ranges::binary_search(kept, sentences.begin, {}, &Range::begin)) rest.append(all, sentences);
    }
  }

  const int limit = cut.limitOf(SplitName::Test) > 0 ? cut.limitOf(SplitName::Test) : std::numeric_limits<int>::max();
  for (const auto& [name, rest] : leftOut) {
    const Split spare = spareDocuments(rest, corpus);
    const std::vector<Range> added = documentsWithin(spare.text, limit - corpus.test.text.tokenCount());
    for (const Range sentences : added) corpus.test.append(spare, sentences);
    if (!added.empty())
      notes.push_back(fmt::format("The test split takes {} that the cut leaves out of {}.",
                                  counted(std::ssize(added), "document"), nameOf(name)));
  }
  return notes;
}

}  // namespace tagscope
