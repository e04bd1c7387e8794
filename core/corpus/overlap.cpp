#include "corpus/overlap.h"

#include <algorithm>
#include <boost/endian/conversion.hpp>

#include "base/errors.h"
#include "base/strings.h"
#include "corpus/copies.h"

namespace tagscope {

SentenceSet::SentenceSet(const Text& text, int shortest) {
  for (int sentence = 0; const std::uint64_t hash : sentenceHashes(text)) {
    if (const int tokens = text.tokensOf(sentence++).size(); tokens >= shortest) sentences_.push_back({hash, tokens});
  }
  std::ranges::sort(sentences_, {}, &Sentence::hash);
}

SentenceSet SentenceSet::fromBytes(std::string_view bytes) {
  if (bytes.size() % sizeof(std::uint64_t) != 0) throw InputError("is damaged: a hash is cut short");
  SentenceSet set;
  for (; !bytes.empty(); bytes.remove_prefix(sizeof(std::uint64_t)))
    set.sentences_.push_back({boost::endian::load_little_u64(reinterpret_cast<const unsigned char*>(bytes.data()))});
  std::ranges::sort(set.sentences_, {}, &Sentence::hash);
  return set;
}

void SentenceSet::add(const SentenceSet& other) {
  sentences_.insert(sentences_.end(), other.sentences_.begin(), other.sentences_.end());
  std::ranges::sort(sentences_, {}, &Sentence::hash);
}

std::string SentenceSet::bytes() const {
  auto hashes = mapped<std::uint64_t>(sentences_,
                                      [](const Sentence& each) { return boost::endian::native_to_little(each.hash); });
  hashes.erase(std::ranges::unique(hashes).begin(), hashes.end());
  return {reinterpret_cast<const char*>(hashes.data()), hashes.size() * sizeof(std::uint64_t)};
}

bool SentenceSet::contains(std::uint64_t hash) const {
  return std::ranges::binary_search(sentences_, hash, {}, &Sentence::hash);
}

double SentenceSet::shareIn(const std::vector<const SentenceSet*>& others) const {
  double all = 0, shared = 0;
  for (const Sentence& sentence : sentences_) {
    const auto hasIt = [&](const SentenceSet* other) { return other->contains(sentence.hash); };
    all += sentence.tokens;
    shared += std::ranges::any_of(others, hasIt) ? sentence.tokens : 0;
  }
  return all == 0 ? 0 : shared / all;
}

void checkApart(const std::string& name, const Text& held, const std::vector<NamedSentences>& others) {
  const SentenceSet own(held, kShortestCopiedSentence);
  std::vector<const SentenceSet*> sharing;
  std::vector<std::string> names;
  for (const NamedSentences& other : others) {
    if (own.shareIn({&other.sentences}) == 0) continue;
    sharing.push_back(&other.sentences);
    names.push_back(other.name);
  }
  const double share = own.shareIn(sharing);
  if (share <= kLargestOverlap) return;
  throw InputError(fmt::format("{:.0f}% of {} is also in {}, so scores on it would be too high; keep them apart",
                               100 * share, name, listed(names, "or")),
                   {{"if you mean it, use", "allow-overlap"}});
}

void checkSplitsApart(const Corpus& corpus) {
  const NamedSentences train{"the train split", SentenceSet(corpus.train.text)},
      dev{"the dev split", SentenceSet(corpus.dev.text)}, test{"the test split", SentenceSet(corpus.test.text)};
  checkApart(test.name, corpus.test.text, {train, dev});
  checkApart(dev.name, corpus.dev.text, {train, test});
}

std::string describeRepeats(const Text& test, Task task, const NamedSentences& other) {
  std::vector<int> repeated;
  for (int sentence = 0; const std::uint64_t hash : sentenceHashes(test)) {
    if (other.sentences.contains(hash)) repeated.push_back(sentence);
    ++sentence;
  }
  if (repeated.empty()) return {};
  const int longest = std::ranges::max(repeated, {}, [&](int sentence) { return test.tokensOf(sentence).size(); });
  return fmt::format("{} of {} {} also in {}; the longest is sentence {}, {}", withCommas(std::ssize(repeated)),
                     counted(test.sentenceCount(), "test sentence"), repeated.size() == 1 ? "is" : "are", other.name,
                     longest + 1, inQuotes(test.joined(test.tokensOf(longest), task == Task::Cws ? "" : " ")));
}

}  // namespace tagscope
