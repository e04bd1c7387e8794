#include "analysis/examples.h"

#include <algorithm>
#include <functional>

#include "analysis/scores.h"
#include "base/errors.h"
#include "base/strings.h"

namespace tagscope {
namespace {

/// How the spans of the other side fail to match this one.
ErrorKind mismatch(const Text& text, const Span& span, const Spans& own, const Spans& others,
                   ErrorKind ifNothingThere) {
  Spans there = overlapping(text, others, span.tokens());
  // What both sides have, such as a mention around this one, is no attempt at it.
  std::erase_if(there, [&](const Span& other) { return other != span && containsSpan(own, other); });
  if (there.empty()) return ifNothingThere;
  if (std::ranges::any_of(there, std::bind_front(&Span::hasBoundsOf, span))) return ErrorKind::WrongLabel;
  return std::ranges::find(there, span.label, &Span::label) != there.end() ? ErrorKind::WrongBoundary : ErrorKind::Both;
}

struct SeedOutcome {
  int right = 0;
  int firstRight = 0;
  int firstWrong = 0;
};

SeedOutcome outcomeOn(const Span& unit, bool isGold, const std::vector<Spans>& seeds) {
  SeedOutcome outcome;
  for (int seed = static_cast<int>(seeds.size()) - 1; seed >= 0; --seed) {
    const bool right = containsSpan(seeds[seed], unit) == isGold;
    outcome.right += right ? 1 : 0;
    (right ? outcome.firstRight : outcome.firstWrong) = seed;
  }
  return outcome;
}

std::optional<double> probabilityOf(const Span& span, const std::vector<Spans>& seeds,
                                    const std::vector<std::vector<float>>& probabilities) {
  double sum = 0, count = 0;
  for (std::size_t seed = 0; seed < seeds.size(); ++seed) {
    if (probabilities[seed].empty() || !containsSpan(seeds[seed], span)) continue;
    sum += probabilities[seed][std::ranges::lower_bound(seeds[seed], span) - seeds[seed].begin()];
    ++count;
  }
  return count > 0 ? std::optional(sum / count) : std::nullopt;
}

bool shows(const Pairing& pairing, const Example& example, const Confusion& confusion) {
  const int none = pairing.labels.size();
  const auto labelIn = [&](const Spans& spans) { return labelOver(spans, example.span, none); };
  if (labelIn(pairing.profile->gold()) != confusion.gold) return false;
  // A wrong label is also a false positive, and is listed once, under its gold span.
  if (example.span.label != (confusion.gold == none ? confusion.predicted : confusion.gold)) return false;
  const auto makesIt = [&](const Spans& spans) { return labelIn(spans) == confusion.predicted; };
  return std::ranges::any_of(pairing.baseline, makesIt) || std::ranges::any_of(pairing.candidate, makesIt);
}

/// The span that a token unit came from.
Span holderOf(const Profile& profile, const Spans& spans, const Span& token) {
  const Spans there = overlapping(profile.text(), spans, token.tokens());
  const auto own = std::ranges::find(there, token.label, &Span::label);
  return own == there.end() ? there.front() : *own;
}

Change changeOf(bool isGold, bool better) {
  if (isGold) return better ? Change::Fixed : Change::Broken;
  return better ? Change::RemovedFalsePositive : Change::AddedFalsePositive;
}

std::vector<Example> allExamples(const Pairing& pairing, const Attribute& kindOfUnit, bool withShared) {
  const Profile& profile = *pairing.profile;
  const Spans gold = kindOfUnit.unitsOf(profile.gold(), profile.task());
  Spans disputed;  // Only where some seed errs can the systems differ.
  const auto unitsOfSeeds = [&](std::vector<Spans> seeds) {
    for (Spans& spans : seeds) {
      spans = kindOfUnit.unitsOf(spans, profile.task());
      // A wrong POS tag is one error, and not a false positive as well.
      if (profile.task() != Task::Pos) std::ranges::set_difference(spans, gold, std::back_inserter(disputed));
      std::ranges::set_difference(gold, spans, std::back_inserter(disputed));
    }
    return seeds;
  };
  const std::vector<Spans> baseline = unitsOfSeeds(pairing.baseline), candidate = unitsOfSeeds(pairing.candidate);
  std::ranges::sort(disputed);
  disputed.erase(std::ranges::unique(disputed).begin(), disputed.end());

  std::vector<Example> examples;
  for (const Span& unit : disputed) {
    const bool isGold = containsSpan(gold, unit);
    const SeedOutcome before = outcomeOn(unit, isGold, baseline), after = outcomeOn(unit, isGold, candidate);
    const auto lead = after.right * std::ssize(baseline) - before.right * std::ssize(candidate);
    if (lead == 0 && !withShared) continue;
    const bool better = lead > 0;
    const Spans& wrong = better ? pairing.baseline[before.firstWrong] : pairing.candidate[after.firstWrong];
    const Span span =
        kindOfUnit.scope != Attribute::Scope::Token ? unit : holderOf(profile, isGold ? profile.gold() : wrong, unit);
    examples.push_back({
        .change = lead == 0 ? Change::Shared : changeOf(isGold, better),
        .error = isGold ? mismatch(profile.text(), span, profile.gold(), wrong, ErrorKind::Missed)
                        : mismatch(profile.text(), span, wrong, profile.gold(), ErrorKind::Spurious),
        .unit = unit,
        .span = span,
        .baselineRight = before.right,
        .candidateRight = after.right,
        .baselineSeed = lead >= 0 ? before.firstWrong : before.firstRight,
        .candidateSeed = better ? after.firstRight : after.firstWrong,
        .probability = better == isGold ? probabilityOf(span, pairing.candidate, pairing.candidateProbabilities)
                                        : probabilityOf(span, pairing.baseline, pairing.baselineProbabilities),
    });
  }
  std::ranges::stable_sort(examples, {}, [&](const Example& example) {
    return std::tuple(
        example.change,
        -std::abs(example.candidateRight * std::ssize(baseline) - example.baselineRight * std::ssize(candidate)),
        example.change == Change::Shared ? example.baselineRight : 0, -example.probability.value_or(0));
  });
  return examples;
}

}  // namespace

std::vector<Example> examplesOf(const Pairing& pairing, const Attribute* attribute, const std::string& bucket,
                                const BucketOptions& options, bool withShared) {
  if (!attribute) return allExamples(pairing, Attribute(), withShared);
  const Profile& profile = *pairing.profile;
  const Attribute& chosen = *attribute;
  if (!chosen.availableFor(profile))
    throw InputError(chosen.name + " needs a train split, which " + inQuotes(profile.corpus().name) + " lacks");

  const Bucketing bucketing(profile, chosen, options);
  auto names = mapped<std::string>(bucketing.buckets(), [&](const Bucket& each) { return each.name; });
  const auto index = std::ranges::find(names, bucket) - names.begin();
  if (index == std::ssize(names)) throw InputError(unknownName(chosen.name + " bucket", bucket, names));

  std::vector<Example> examples = allExamples(pairing, chosen, withShared);
  std::erase_if(examples, [&](const Example& example) { return bucketing.bucketOf(example.unit) != index; });
  return examples;
}

std::vector<Example> ExampleFilter::apply(const Pairing& pairing, const std::vector<Example>& examples) const {
  const Profile& profile = *pairing.profile;
  const std::string wanted = foldCase(text);
  const auto passes = [&](const Example& example) {
    if ((change && example.change != change) || (error && example.error != error)) return false;
    if (!label.empty() && pairing.labels[example.span.label] != label) return false;
    if (confusion && !shows(pairing, example, *confusion)) return false;
    const Range sentence = profile.text().tokensOf(profile.sentenceOf(example.unit.begin));
    return wanted.empty() ||
           foldCase(wordsAt(profile.corpus(), profile.text(), sentence)).find(wanted) != std::string::npos;
  };
  std::vector<Example> kept;
  std::ranges::copy_if(examples, std::back_inserter(kept), passes);
  return kept;
}

std::string wordsAt(const Corpus& corpus, const Text& text, Range tokens) {
  return text.joined(tokens, corpus.task == Task::Cws ? "" : " ");
}

}  // namespace tagscope
