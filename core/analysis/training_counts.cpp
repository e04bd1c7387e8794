#include "analysis/training_counts.h"

#include <algorithm>
#include <functional>
#include <unordered_map>

namespace tagscope {
namespace {

std::uint64_t pairOf(int first, int second) {
  return static_cast<std::uint64_t>(first) << 32 | static_cast<std::uint32_t>(second);
}

int valueOrZero(const std::unordered_map<std::uint64_t, int>& map, int first, int second) {
  const auto found = map.find(pairOf(first, second));
  return found == map.end() ? 0 : found->second;
}

/// The count of the fifth most frequent item, or of the last if there are fewer.
int frequencyCap(std::vector<int> counts) {
  std::erase(counts, 0);
  if (counts.empty()) return 1;
  const auto fifth = counts.begin() + std::min<std::ptrdiff_t>(4, std::ssize(counts) - 1);
  std::ranges::nth_element(counts, fifth, std::greater());
  return *fifth;
}

double ratio(int part, int whole) { return static_cast<double>(part) / std::max(1, whole); }

}  // namespace

Spans tokensOfSpans(const Spans& spans, Task task) {
  Spans tokens;
  const auto add = [&](const Span& span) {
    for (int i = span.begin; i < span.end; ++i) {
      const int position = (i == span.begin ? 1 : 0) + (i + 1 == span.end ? 2 : 0);
      tokens.push_back({i, i + 1, task == Task::Cws ? position : span.label,
                        i == span.begin ? span.lead : std::int16_t(), i + 1 == span.end ? span.trail : std::int16_t()});
    }
  };
  for (const Span& span : spans) {
    if (span.fragments.empty()) {
      add(span);
    } else {
      std::ranges::for_each(span.parts(), add);
    }
  }
  if (isFlat(spans)) return tokens;
  std::ranges::sort(tokens);
  tokens.erase(std::ranges::unique(tokens).begin(), tokens.end());
  return tokens;
}

TrainingCounts::TrainingCounts(const Text& text, const std::vector<int>& words, const Spans& spans, Task task) {
  wordCounts_.resize(words.empty() ? 0 : std::ranges::max(words) + 1);
  for (const int word : words) ++wordCounts_[word];
  wordCap_ = frequencyCap(wordCounts_);

  Spans labels = tokensOfSpans(spans, task);
  for (Span& token : labels) token.lead = token.trail = 0;
  labels.erase(std::ranges::unique(labels).begin(), labels.end());
  for (const Span& token : labels) ++wordLabels_[pairOf(words[token.begin], token.label)];
  if (task == Task::Pos) return;

  for (const Span& span : spans) {
    int node = 0;
    for (int i = span.begin; i < span.end; ++i) {
      node = children_.try_emplace(pairOf(node, words[i]), phrases_.size()).first->second;
      if (node == std::ssize(phrases_)) phrases_.emplace_back();
    }
    ++phrases_[node].asSpan;
    if (task == Task::Cws) ++phraseLabels_[pairOf(node, span.label)];
  }
  auto spanCounts = mapped<int>(phrases_, &Phrase::asSpan);
  phraseCap_ = frequencyCap(std::move(spanCounts));
  countOccurrences(text, words, labels, task);
}

void TrainingCounts::countOccurrences(const Text& text, const std::vector<int>& words, const Spans& labels, Task task) {
  std::vector<int> firstNodes(wordCounts_.size());
  for (int word = 0; word < std::ssize(firstNodes); ++word) firstNodes[word] = valueOrZero(children_, 0, word);
  for (int sentence = 0; sentence < text.sentenceCount(); ++sentence) {
    const Range tokens = text.tokensOf(sentence);
    const std::span<const Span> own = spansWithin(labels, tokens);
    for (int begin = tokens.begin; begin < tokens.end; ++begin) {
      for (int i = begin, node = 0; i < tokens.end; ++i) {
        node = i == begin ? firstNodes[words[i]] : valueOrZero(children_, node, words[i]);
        if (node == 0) break;
        if (phrases_[node].asSpan == 0) continue;
        ++phrases_[node].anywhere;
        if (task != Task::Cws) countLabels(node, {begin, i + 1}, own);
      }
    }
  }
}

void TrainingCounts::countLabels(int node, Range tokens, std::span<const Span> labels) {
  const std::span<const Span> there(std::ranges::lower_bound(labels, tokens.begin, {}, &Span::begin),
                                    std::ranges::lower_bound(labels, tokens.end, {}, &Span::begin));
  for (const Span& first : there) {
    if (first.begin == tokens.begin && std::ranges::count(there, first.label, &Span::label) == tokens.size())
      ++phraseLabels_[pairOf(node, first.label)];
  }
}

int TrainingCounts::findPhrase(std::span<const int> phrase) const {
  int node = 0;
  for (const int word : phrase) {
    node = valueOrZero(children_, node, word);
    if (node == 0) break;
  }
  return node;
}

double TrainingCounts::wordFrequency(int word) const {
  return knows(word) ? std::min(1.0, ratio(wordCounts_[word], wordCap_)) : 0;
}

double TrainingCounts::wordConsistency(int word, int label) const {
  return knows(word) ? ratio(valueOrZero(wordLabels_, word, label), wordCounts_[word]) : 0;
}

double TrainingCounts::phraseFrequency(std::span<const int> phrase) const {
  return std::min(1.0, ratio(phrases_[findPhrase(phrase)].asSpan, phraseCap_));
}

double TrainingCounts::phraseConsistency(std::span<const int> phrase, int label) const {
  const int node = findPhrase(phrase);
  return ratio(valueOrZero(phraseLabels_, node, label), phrases_[node].anywhere);
}

}  // namespace tagscope
