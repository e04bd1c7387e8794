#include "corpus/io/answers/document_pairs.h"

#include <algorithm>

#include "base/strings.h"
#include "corpus/quotes.h"

namespace tagscope {
namespace {

/// Counts the documents that have no answer or, where the answers are for single sentences, the sentences.
void countLeftOut(TaggedRows& rows, const Text& text, const Tagging& gold, const std::vector<bool>& isAnswered) {
  int annotated = 0, missed = 0;
  const auto weigh = [&](Range sentences) {
    const bool hasMentions = !spansWithin(gold.spans, text.tokensOf(sentences)).empty();
    annotated += hasMentions ? 1 : 0;
    if (isAnswered[sentences.begin]) return;
    missed += hasMentions ? 1 : 0;
    rows.count({rows.file}, Flaw::LeftOut);
  };
  for (int document = 0; document < text.documentCount(); ++document) {
    const Range all = text.sentencesOf(document);
    const auto answered = std::count(isAnswered.begin() + all.begin, isAnswered.begin() + all.end, true);
    if (answered == 0 || answered == all.size()) weigh(all);
    for (int i = all.begin; answered > 0 && answered < all.size() && i < all.end; ++i) weigh({i, i + 1});
  }
  if (isMost(missed, annotated))
    throw InputError({rows.file},
                     fmt::format("has no answer for {} of the {} that have mentions; if it is complete, give each of "
                                 "them an empty list",
                                 withCommas(missed), counted(annotated, "document")));
}

}  // namespace

std::optional<CharacterAlignment> pairDocuments(TaggedRows& rows, const KnownDocuments& corpus, const Tagging& gold,
                                                bool mayHaveMore) {
  const Text &own = rows.text, &text = corpus.text();
  const auto lettersOf = [](const Text& of, int document) {
    return LooseText(of.joined(of.tokensOf(of.sentencesOf(document)))).letters();
  };
  std::vector<Range> ownSentences, sentences;
  std::vector<bool> isAnswered(text.sentenceCount());
  const auto take = [&](int document, Range paired) {
    const auto begin = isAnswered.begin() + paired.begin, end = isAnswered.begin() + paired.end;
    if (std::find(begin, end, true) != end) return false;
    std::fill(begin, end, true);
    ownSentences.push_back(own.sentencesOf(document));
    sentences.push_back(paired);
    return true;
  };
  std::vector<int> unnamed;
  for (int document = 0; document < own.documentCount(); ++document) {
    const std::optional<int> named = corpus.find(own.document(document).id);
    if (!named || lettersOf(own, document) != lettersOf(text, *named) || !take(document, text.sentencesOf(*named)))
      unnamed.push_back(document);
  }
  const bool goesByIds = 2 * std::ssize(unnamed) < own.documentCount();
  std::multimap<std::string, Range> passages = unnamed.empty() ? decltype(passages)() : corpus.passages();
  std::vector<int> foreign;
  for (const int document : unnamed) {
    auto [same, end] = passages.equal_range(lettersOf(own, document));
    const bool isKnownText = same != end;
    while (same != end && !take(document, same->second)) same = passages.erase(same);
    if (same != end) continue;
    const bool isForeign = mayHaveMore || (goesByIds && !corpus.find(own.document(document).id));
    if (isKnownText || !isForeign) return std::nullopt;
    foreign.push_back(document);
  }
  CharacterAlignment alignment(own, ownSentences, text, sentences);
  if (alignment.difference() || 2 * std::ssize(foreign) > own.documentCount()) return std::nullopt;
  for (const int document : foreign)
    rows.count(rows.placeOf(own.tokensOf(own.sentencesOf(document)).begin), Flaw::Foreign);
  countLeftOut(rows, text, gold, isAnswered);
  return alignment;
}

void refuseIfMostlyFlawed(const TaggedRows& rows, std::size_t mentions) {
  if (const int failed = rows.flaws[Flaw::NoList]; isMost(failed, rows.answers))
    throw InputError(
        {rows.file},
        fmt::format("{} of its {} hold no list of mentions", withCommas(failed), counted(rows.answers, "answer")),
        {{"if they are in another field, name it with", "tag-field"}});
  if (const int invented = rows.flaws[Flaw::Invented]; isMost(invented, static_cast<std::int64_t>(mentions)))
    throw InputError({rows.file}, fmt::format("{} of its mentions, which is most, have no place in their texts; is it "
                                              "for another corpus or split?",
                                              withCommas(invented)));
}

}  // namespace tagscope
