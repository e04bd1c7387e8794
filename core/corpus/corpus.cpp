#include "corpus/corpus.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/errors.h"
#include "base/strings.h"

namespace tagscope {
namespace {

int partHolding(const std::vector<int>& starts, int index) {
  return static_cast<int>(std::ranges::upper_bound(starts, index) - starts.begin()) - 1;
}

}  // namespace

const TaskInfo& describe(Task task) {
  static const std::array<TaskInfo, kTasks.size()> tasks{{
      {"ner", "Named entities", "F1", "span", "token"},
      {"chunk", "Chunks", "F1", "span", "token"},
      {"pos", "Parts of speech", "accuracy", "token", "token"},
      {"cws", "Word segmentation", "F1", "word", "character"},
  }};
  return tasks[static_cast<std::size_t>(task)];
}

Task parseTask(std::string_view name) {
  std::vector<std::string> known;
  for (const Task task : kTasks) {
    if (describe(task).name == lowerCase(name)) return task;
    known.push_back(describe(task).name);
  }
  throw InputError(unknownName("task", name, known));
}

void Text::addToken(std::string_view token, Range offsets) {
  offsets_.resize(tokenCount());
  offsets_.push_back(offsets);
  addToken(token);
}

void Text::endSentence() {
  if (openTokenCount() > 0) sentenceStarts_.push_back(tokenCount());
}

void Text::endDocument() {
  endSentence();
  if (sentenceCount() > documentStarts_.back()) documentStarts_.push_back(sentenceCount());
}

void Text::fillColumn(const std::string& name, std::string_view value, int end) {
  TagColumn& column = columns_[name];
  if (end > std::ssize(column.tokens)) column.tokens.resize(end, column.tags.add(value));
}

void Text::append(const Text& other, Range sentences) {
  endDocument();
  for (const auto& [name, column] : other.columns_) fillColumn(name, "", tokenCount());
  for (int begin = sentences.begin; begin < sentences.end;) {
    const int index = other.documentOf(begin), end = std::min(sentences.end, other.sentencesOf(index).end);
    const Range tokens = other.tokensOf(Range{begin, end}), whole = other.tokensOf(other.sentencesOf(index));
    Document about = other.document(index);
    const int cut = tokens.begin == whole.begin ? 0 : other.offsetsOf(tokens.begin).begin;
    if (tokens.end != whole.end) about.text.resize(other.offsetsOf(tokens.end - 1).end);
    about.text.erase(0, cut);
    if (tokens != whole) about.standoff.clear();
    for (; begin < end; ++begin) {
      for (int i = other.tokensOf(begin).begin; i < other.tokensOf(begin).end; ++i) {
        if (about.text.empty()) {
          addToken(other.token(i));
        } else {
          addToken(other.token(i), {other.offsetsOf(i).begin - cut, other.offsetsOf(i).end - cut});
        }
        for (const auto& [name, column] : other.columns_) fillColumn(name, column[i], tokenCount());
      }
      endSentence();
    }
    if (about != Document()) openDocument() = std::move(about);
    endDocument();
  }
  for (const auto& [name, column] : columns_) fillColumn(name, "", tokenCount());
}

int Text::foldCount() const {
  int count = 0;
  for (const auto& [index, about] : documents_) count = std::max(count, about.fold);
  return count;
}

void Text::respell(const std::function<std::string(std::string_view)>& spelling) {
  const Vocabulary before = std::exchange(types_, {});
  const auto types = mapped<int>(before.strings(), [&](const std::string& type) { return types_.add(spelling(type)); });
  for (int& token : tokens_) token = types[token];
}

void Text::respell(Range tokens, const std::function<std::string(std::string_view)>& spelling) {
  for (int i = tokens.begin; i < tokens.end; ++i) tokens_[i] = types_.add(spelling(token(i)));
}

void Text::startSentencesAt(const std::vector<int>& tokens) {
  std::vector<int> starts;
  std::ranges::set_union(sentenceStarts_, tokens, std::back_inserter(starts));
  for (int& sentence : documentStarts_) sentence = partHolding(starts, sentenceStarts_[sentence]);
  sentenceStarts_ = std::move(starts);
}

const Document& Text::document(int index) const {
  static const Document unknown;
  const auto found = documents_.find(index);
  return found == documents_.end() ? unknown : found->second;
}

int Text::sentenceOf(int token) const { return partHolding(sentenceStarts_, token); }

int Text::documentOf(int sentence) const { return partHolding(documentStarts_, sentence); }

std::string Text::joined(Range tokens, std::string_view separator) const {
  std::string text;
  for (int i = tokens.begin; i < tokens.end; ++i) {
    if (i > tokens.begin) text += separator;
    text += token(i);
  }
  return text;
}

std::vector<int> foldedWords(const Text& text, Vocabulary& folded) {
  auto ofType =
      mapped<int>(text.types().strings(), [&](const std::string& type) { return folded.add(foldCase(type)); });
  std::vector<int> words(text.tokenCount());
  for (int i = 0; i < text.tokenCount(); ++i) words[i] = ofType[text.typeOf(i)];
  return words;
}

Spans overlapping(const Text& text, const Spans& spans, Range tokens) {
  Spans found;
  for (const Span& span : spansWithin(spans, {text.tokensOf(text.sentenceOf(tokens.begin)).begin, tokens.end})) {
    if (span.end > tokens.begin) found.push_back(span);
  }
  return found;
}

Spans Tagging::spansIn(Vocabulary& other) const {
  std::vector<int> ids(labels.size(), Vocabulary::kMissing);
  Spans result = spans;
  for (Span& span : result) {
    int& id = ids[span.label];
    if (id == Vocabulary::kMissing) id = other.add(labels[span.label]);
    span.label = id;
  }
  if (!std::ranges::is_sorted(result))
    std::ranges::sort(result);  // Those with the same tokens are in their labels' order.
  return result;
}

Split Split::slice(Range sentences) const {
  Split part;
  part.append(*this, sentences);
  return part;
}

void Split::append(const Split& other, Range sentences) {
  const Range tokens = other.text.tokensOf(sentences);
  const int shift = text.tokenCount() - tokens.begin;
  text.append(other.text, sentences);
  for (const Span& span : spansWithin(other.gold.spans, tokens))
    gold.spans.push_back(span.shifted(shift, gold.labels.add(other.gold.labels[span.label])));
  std::sort(gold.spans.end() - std::ssize(spansWithin(other.gold.spans, tokens)), gold.spans.end());
}

Split withoutAdditions(const Split& train) {
  int documents = train.text.documentCount();
  while (documents > 0 && train.text.document(documents - 1).addition > 0) --documents;
  return documents == 0 ? Split() : train.slice({0, train.text.sentencesOf(documents - 1).end});
}

std::string nameOf(SplitName split) {
  return split == SplitName::Train ? "train" : split == SplitName::Dev ? "dev" : "test";
}

SplitName parseSplitName(std::string_view name) {
  for (const SplitName split : kSplitNames) {
    if (nameOf(split) == name) return split;
  }
  throw InputError(unknownName("split", name, {"train", "dev", "test"}));
}

const Split& Corpus::split(SplitName which) const {
  return which == SplitName::Train ? train : which == SplitName::Dev ? dev : test;
}

Split& Corpus::split(SplitName which) {
  return which == SplitName::Train ? train : which == SplitName::Dev ? dev : test;
}

std::vector<std::string> Corpus::labels() const {
  std::set<std::string> all;
  for (const SplitName which : kSplitNames) {
    const std::vector<std::string>& some = split(which).gold.labels.strings();
    all.insert(some.begin(), some.end());
  }
  all.erase("");
  return {all.begin(), all.end()};
}

Effort& Effort::operator+=(const Effort& other) {
  if (other.seconds) seconds = seconds.value_or(0) + *other.seconds;
  if (other.cost) cost = cost.value_or(0) + *other.cost;
  flaws += other.flaws;
  return *this;
}

void Prediction::sortSpans() {
  Spans& spans = tagging.spans;
  if (probabilities.size() != spans.size()) probabilities.clear();
  if (std::ranges::adjacent_find(spans, std::greater_equal()) == spans.end()) return;
  std::map<Span, float> surest;
  for (std::size_t i = 0; i < spans.size(); ++i)
    surest[spans[i]] = std::max(surest[spans[i]], probabilities.empty() ? 0 : probabilities[i]);
  spans.clear();
  for (const auto& [span, probability] : surest) {
    if (!probabilities.empty()) probabilities[spans.size()] = probability;
    spans.push_back(span);
  }
  if (!probabilities.empty()) probabilities.resize(spans.size());
}

int Prediction::keepLayer(SpanLayer layer) {
  if (layer == SpanLayer::All || isFlat(tagging.spans)) return 0;
  Prediction parts;
  for (std::size_t i = 0; i < tagging.spans.size(); ++i) {
    std::ranges::copy(tagging.spans[i].parts(), std::back_inserter(parts.tagging.spans));
    if (!probabilities.empty()) parts.probabilities.resize(parts.tagging.spans.size(), probabilities[i]);
  }
  parts.sortSpans();
  tagging.spans.clear();
  probabilities.clear();
  const std::vector<int> levels = levelsOf(parts.tagging.spans, layer);
  for (std::size_t i = 0; i < levels.size(); ++i) {
    if (levels[i] > 0) continue;
    tagging.spans.push_back(parts.tagging.spans[i]);
    if (!parts.probabilities.empty()) probabilities.push_back(parts.probabilities[i]);
  }
  Vocabulary used;
  renumber(used);
  return static_cast<int>(levels.size() - tagging.spans.size());
}

void Prediction::renumber(Vocabulary& other) {
  std::vector<int> ids(tagging.labels.size(), Vocabulary::kMissing);
  for (Span& span : tagging.spans) {
    if (ids[span.label] == Vocabulary::kMissing) ids[span.label] = other.add(tagging.labels[span.label]);
    span.label = ids[span.label];
  }
  tagging.labels = other;
  sortSpans();
}

void Prediction::append(const Prediction& other, Range tokens, int shift) {
  for (const Span& span : spansWithin(other.tagging.spans, tokens)) {
    tagging.spans.push_back(span.shifted(shift, tagging.labels.add(other.tagging.labels[span.label])));
    if (!other.probabilities.empty()) probabilities.push_back(other.probabilities[&span - other.tagging.spans.data()]);
  }
}

}  // namespace tagscope
