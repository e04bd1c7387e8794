#include "analysis/window_places.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>
#include <utility>

#include "analysis/scores.h"
#include "corpus/offsets.h"
#include "corpus/tokenising.h"

namespace tagscope {
namespace {

double logLikelihood(double found, double all) {
  const auto term = [&](double count) { return count > 0 ? count * std::log(count / all) : 0; };
  return term(found) + term(all - found);
}

/// Where one recall before and a lower one after explain the mentions best.
struct ChangePoint {
  std::size_t before = 0;  ///< How many mentions lie before it.
  int place = 0;
  int foundBefore = 0;
  double gain = 0;  ///< In log-likelihood, over one recall for all.
};

/// Sorts the mentions by their place.
template <class Mention>
ChangePoint findChangePoint(std::vector<Mention>& mentions, int Mention::* place) {
  std::ranges::sort(mentions, {}, place);
  const auto all = static_cast<double>(mentions.size()),
             found = static_cast<double>(std::ranges::count(mentions, true, &Mention::isFound));
  ChangePoint best;
  int foundBefore = 0;
  for (std::size_t i = 1; i < mentions.size(); ++i) {
    foundBefore += mentions[i - 1].isFound ? 1 : 0;
    const auto before = static_cast<double>(i);
    if (mentions[i - 1].*place == mentions[i].*place || foundBefore / before <= found / all) continue;
    const double gain = logLikelihood(foundBefore, before) + logLikelihood(found - foundBefore, all - before) -
                        logLikelihood(found, all);
    if (gain > best.gain) best = {i, (mentions[i - 1].*place + mentions[i].*place) / 2, foundBefore, gain};
  }
  return best;
}

}  // namespace

SharedAttribute windowPlaceAttribute(const Text& text, const WindowRule& rule) {
  auto places = std::make_shared<std::vector<int>>(text.tokenCount());
  for (const Window& window : windowsOf(text, rule)) {
    for (int i = 0, place = 0; i < std::ssize(window.sentences); ++i) {
      const Range tokens = text.tokensOf(window.sentences[i]);
      for (int token = tokens.begin; token < tokens.end; ++token) {
        ++place;
        if (window.targets.contains(i)) (*places)[token] = place;
      }
    }
  }
  return std::make_shared<Attribute>(Attribute{
      .name = kWindowPlace, .meaning = "place in the window", .value = [places](const Profile&, const Span& unit) {
        return (*places)[unit.end - 1];
      }});
}

void RecallByPlace::add(const Split& split, const Tagging& predicted, const WindowRule& rule, Task task) {
  const Text& text = split.text;
  for (const Window& window : windowsOf(text, rule)) {
    const Passage passage = passageOf(text, window.sentences, task, ' ');
    const std::vector<Range> words = wordsBetweenBlanks(passage.text);
    int before = 0;
    for (int i = 0; i < std::ssize(window.sentences); before += text.tokensOf(window.sentences[i++]).size()) {
      const Range tokens = text.tokensOf(window.sentences[i]);
      for (const Span& span : spansWithin(split.gold.spans, window.targets.contains(i) ? tokens : Range())) {
        const int end = before + span.end - tokens.begin;
        const Range bytes{passage.tokens[end - span.size()].begin, passage.tokens[end - 1].end};
        // An answer without offsets finds a repeat that the tagger never read.
        if (std::cmp_less(passage.text.find(partOf(passage.text, bytes)), bytes.begin) && task != Task::Cws) continue;
        const auto isSame = [&](const Span& other) {
          return other.hasBoundsOf(span) &&
                 (task != Task::Pos || predicted.labels[other.label] == split.gold.labels[span.label]);
        };
        mentions_.push_back(
            {end, static_cast<int>(std::ranges::lower_bound(words, bytes.end, {}, &Range::begin) - words.begin()),
             windows_, std::ranges::any_of(spansAt(predicted.spans, span.tokens()), isSame)});
      }
    }
    ++windows_;
  }
}

std::optional<ReadingLimit> RecallByPlace::limit() const {
  // Chance gives so much at one place about once in a million times, which allows for all the places that were tried.
  constexpr double kLeastGain = 12, kMostRemaining = 0.2;
  constexpr std::size_t kFewestWindows = 2;
  std::vector<Mention> byWords = mentions_, byTokens = mentions_;
  const ChangePoint inWords = findChangePoint(byWords, &Mention::words),
                    inTokens = findChangePoint(byTokens, &Mention::tokens);
  // The cut is sharp only in the unit that the tagger counts.
  const ChangePoint& change = inWords.gain > inTokens.gain ? inWords : inTokens;
  const std::vector<Mention>& mentions = inWords.gain > inTokens.gain ? byWords : byTokens;
  if (change.gain < kLeastGain) return std::nullopt;
  const std::span after = std::span(mentions).subspan(change.before);
  std::set<int> windows;
  for (const Mention& mention : after) windows.insert(mention.window);
  const ReadingLimit limit{inTokens.place, inWords.place,
                           Counts::percent(change.foundBefore, static_cast<std::int64_t>(change.before)),
                           Counts::percent(std::ranges::count(after, true, &Mention::isFound), std::ssize(after))};
  if (windows.size() < kFewestWindows || limit.recallAfter > kMostRemaining * limit.recallBefore) return std::nullopt;
  return limit;
}

}  // namespace tagscope
