#include "corpus/alignment.h"

#include <unicode/uchar.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "base/strings.h"

namespace tagscope {
namespace {

/// The documents of `text` in the order in which `model` has their ids, or else in their own.
std::vector<Range> documentsOrderedAs(const Text& text, const Text& model) {
  std::vector<Range> own, order;
  std::multimap<std::string_view, Range> byId;
  for (int document = 0; document < text.documentCount(); ++document)
    byId.emplace(text.document(document).id, own.emplace_back(text.sentencesOf(document)));
  for (int document = 0; document < model.documentCount(); ++document) {
    const auto found = byId.lower_bound(model.document(document).id);
    if (found == byId.end() || found->first != model.document(document).id) return own;
    order.push_back(found->second);
    byId.erase(found);
  }
  return byId.empty() ? order : own;
}

std::vector<Range> visibleIn(std::string_view text, Range bytes) {
  std::vector<Range> visible;
  for (std::size_t position = bytes.begin; std::cmp_less(position, bytes.end);) {
    const auto begin = static_cast<int>(position);
    const int character = nextCodePoint(text, position);
    if (!isBlank(character) && !u_iscntrl(character)) visible.push_back({begin, static_cast<int>(position)});
  }
  return visible;
}

std::int16_t clamped(int count) {
  return static_cast<std::int16_t>(std::min<int>(count, std::numeric_limits<std::int16_t>::max()));
}

}  // namespace

CharacterAlignment::Stream::Stream(const Text& text, const std::vector<Range>& stretches) : ofToken(text.tokenCount()) {
  for (const Range sentences : stretches) {
    const Range tokens = text.tokensOf(sentences);
    for (int token = tokens.begin; token < tokens.end; ++token) {
      const auto begin = static_cast<int>(characters.size());
      for (std::size_t position = 0; position < text.token(token).size();) {
        const int character = nextCodePoint(text.token(token), position);
        if (!isBlank(character) && !u_iscntrl(character)) characters += static_cast<char32_t>(u_foldCase(character, 0));
      }
      ofToken[token] = {begin, static_cast<int>(characters.size())};
      tokenAt.resize(characters.size(), token);
    }
  }
  tokenAt.push_back(text.tokenCount());
}

CharacterAlignment::CharacterAlignment(const Text& from, const Text& to)
    : CharacterAlignment(from, documentsOrderedAs(from, to), to, documentsOrderedAs(to, to)) {}

CharacterAlignment::CharacterAlignment(const Text& from, const std::vector<Range>& ofFrom, const Text& to,
                                       const std::vector<Range>& ofTo)
    : target_(to), from_(from, ofFrom), to_(to, ofTo) {}

std::optional<CharacterAlignment::Difference> CharacterAlignment::difference() const {
  if (from_.characters == to_.characters) return std::nullopt;
  const auto same = std::ranges::mismatch(from_.characters, to_.characters).in1 - from_.characters.begin();
  return Difference{from_.tokenAt[same], to_.tokenAt[same]};
}

Prediction CharacterAlignment::project(const Prediction& prediction) const {
  const Tagging& tagging = prediction.tagging;
  Prediction projected{{tagging.labels}};
  for (const Span& span : tagging.spans) {
    Spans parts;
    for (const Span& part : span.parts()) {
      const int begin = from_.ofToken[part.begin].begin + part.lead,
                end = from_.ofToken[part.end - 1].end - std::max<int>(part.trail, 0);
      if (begin >= end) continue;
      const int first = to_.tokenAt[begin], last = to_.tokenAt[end - 1];
      parts.push_back({first, last + 1, span.label, clamped(begin - to_.ofToken[first].begin),
                       part.trail < 0 ? part.trail : clamped(to_.ofToken[last].end - end)});
    }
    if (parts.empty()) continue;
    if (!prediction.probabilities.empty())
      projected.probabilities.push_back(prediction.probabilities[&span - tagging.spans.data()]);
    projected.tagging.spans.push_back(withinItsSentence(target_, Span::joining(parts)));
  }
  projected.sortSpans();
  return projected;
}

Span withinItsSentence(const Text& text, const Span& span) {
  const int end = text.tokensOf(text.sentenceOf(span.begin)).end;
  return span.end <= end ? span : Span{span.begin, end, span.label, span.lead, -1};
}

std::optional<Span> spanAt(Range bytes, const Passage& passage) {
  const auto first = std::ranges::upper_bound(passage.tokens, bytes.begin, {}, &Range::end),
             after = std::ranges::lower_bound(passage.tokens, bytes.end, {}, &Range::begin);
  if (first >= after || visibleIn(passage.text, bytes).empty()) return std::nullopt;
  const auto countIn = [&](Range part) { return clamped(static_cast<int>(visibleIn(passage.text, part).size())); };
  return Span{static_cast<int>(first - passage.tokens.begin()), static_cast<int>(after - passage.tokens.begin()), 0,
              countIn({first->begin, bytes.begin}), countIn({bytes.end, std::prev(after)->end})};
}

std::optional<Span> spanOfFragments(std::vector<Range> fragments, const Passage& passage) {
  std::ranges::sort(fragments, {}, &Range::begin);
  Spans parts;
  for (auto fragment = fragments.begin(); fragment != fragments.end();) {
    Range whole = *fragment;
    for (++fragment; fragment != fragments.end() && visibleIn(passage.text, {whole.end, fragment->begin}).empty();
         ++fragment)
      whole.end = std::max(whole.end, fragment->end);
    if (const std::optional<Span> part = spanAt(whole, passage)) parts.push_back(*part);
  }
  return parts.empty() ? std::nullopt : std::optional(Span::joining(parts));
}

Range bytesOf(const Span& span, const Passage& passage, int firstToken) {
  const auto charactersOf = [&](int token) { return visibleIn(passage.text, passage.tokens[token - firstToken]); };
  // One that ran on takes the next token too, so that it stays wrong.
  const int last =
      std::min<int>(span.trail < 0 ? span.end : span.end - 1, firstToken + static_cast<int>(passage.tokens.size()) - 1);
  return {span.lead > 0 ? charactersOf(span.begin).at(span.lead).begin : passage.tokens[span.begin - firstToken].begin,
          span.trail > 0 ? charactersOf(last).rbegin()[span.trail].end : passage.tokens[last - firstToken].end};
}

}  // namespace tagscope
