#include "report/why_tables.h"

#include <algorithm>
#include <cmath>

#include "analysis/mention_index.h"
#include "base/strings.h"

namespace tagscope {
namespace {

std::string shareOf(int part, int whole) {
  return fmt::format("{} ({:.0f}%)", withCommas(part), whole == 0 ? 0 : 100.0 * part / whole);
}

}  // namespace

std::string placeOfHelper(const Explanation& explanation, int sentence) {
  return fmt::format("sentence {}, {} {}", sentence + 1, std::abs(sentence - explanation.sentence),
                     sentence < explanation.sentence ? "before" : "after");
}

std::string describe(const Profile& profile, const Explanation& explanation) {
  const std::string span = inQuotes(wordsAt(profile.corpus(), profile.text(), explanation.tokens)) +
                           (explanation.label.empty() ? "" : " as " + explanation.label);
  if (explanation.others.empty())
    return fmt::format("{} has the probability {}. The tagger reads its sentence alone, so no other has any effect.",
                       span, decimal(explanation.alone, 2));
  const std::string both = fmt::format("{} has the probability {} with its context, and {} alone.", span,
                                       decimal(explanation.withContext, 2), decimal(explanation.alone, 2));
  const std::vector<SentenceEffect> strongest = explanation.strongest(explanation.isRaised());
  if (strongest.empty()) return both + " No single sentence changes that much.";
  return fmt::format("{} It is {} most by {}.", both, explanation.isRaised() ? "helped" : "harmed",
                     placeOfHelper(explanation, strongest.front().sentence));
}

std::string labelCounts(const std::map<std::string, int>& labels) {
  std::multimap<int, std::string, std::greater<>> byCount;
  for (const auto& [label, count] : labels)
    byCount.emplace(count, label == "O" ? "no span" : label.empty() ? "a word" : label);
  std::vector<std::string> parts;
  for (const auto& [count, label] : byCount) parts.push_back(fmt::format("{} × {}", withCommas(count), label));
  return join(parts, ", ");
}

std::string describeInTrain(const std::map<std::string, int>& labels) {
  return labels.empty() ? "This string is not in train." : "In train: " + labelCounts(labels) + ".";
}

Table explanationTable(const ExplainedSpan& span) {
  const Profile& profile = *span.profile;
  const Explanation& explanation = span.explanation;
  using Entry = Table::Entry;
  Table table{fmt::format("The context of sentence {}", explanation.sentence + 1),
              {"Sentence", "Effect", "Without it", "With it only", "Text"}};
  std::vector<SentenceEffect> others = explanation.others;
  std::ranges::stable_sort(others, std::greater(),
                           [&](const SentenceEffect& other) { return std::abs(explanation.effectOf(other)); });
  for (const SentenceEffect& other : others) {
    table.rows.push_back({Entry::count(other.sentence + 1), Entry::gain(explanation.effectOf(other)),
                          Entry::number(other.without), Entry::number(other.only),
                          wordsAt(profile.corpus(), profile.text(), profile.text().tokensOf(other.sentence))});
  }
  table.note = describe(profile, explanation);
  return table;
}

std::string describe(const ExplainedGain& gain) {
  const ChangeSources &fixed = gain.fixed, &broken = gain.broken;
  if (fixed.total + broken.total == 0) return "The two systems are right about the same gold spans.";
  std::string text = fmt::format(
      "Of {} fixed and {} broken spans{}, context fixed {} and broke {}; the rest come out the same with their "
      "sentence alone.",
      withCommas(fixed.count), withCommas(broken.count),
      fixed.count + broken.count < fixed.total + broken.total
          ? fmt::format(" in a sample from {}", withCommas(fixed.total + broken.total))
          : "",
      shareOf(fixed.byContext, fixed.count), shareOf(broken.byContext, broken.count));
  if (fixed.byContext > 0) {
    text += fmt::format(
        " For {} of those fixes the strongest helper repeats a word of the span, and for {} it comes before it.",
        shareOf(fixed.sameWords, fixed.byContext), shareOf(fixed.before, fixed.byContext));
  }
  return text;
}

Table sourcesTable(const ExplainedGain& gain) {
  Table table{fmt::format("Where the changes of {} against {} come from, on {}", gain.candidate, gain.baseline,
                          gain.pairing->profile->corpus().name),
              {"Spans", "Fixed", "Broken"}};
  const auto add = [&](const std::string& name, const auto& of) {
    table.rows.push_back(
        {name, Table::Entry::count(std::invoke(of, gain.fixed)), Table::Entry::count(std::invoke(of, gain.broken))});
  };
  add("In all", &ChangeSources::total);
  add("Explained", &ChangeSources::count);
  add("Right with their sentence alone", &ChangeSources::rightAlone);
  add("Changed by context", &ChangeSources::byContext);
  for (std::size_t i = 0; i < ChangeSources::kDistanceNames.size(); ++i)
    add(fmt::format("Strongest sentence {} away", ChangeSources::kDistanceNames[i]),
        [i](const ChangeSources& sources) { return sources.byDistance[i]; });
  add("Strongest sentence before", &ChangeSources::before);
  add("Strongest sentence after", &ChangeSources::after);
  add("Strongest sentence repeats a word", &ChangeSources::sameWords);
  table.note = describe(gain);
  return table;
}

std::array<std::optional<Calibration>, 2> calibrationsOf(const Pairing& pairing) {
  return {calibrationOf(pairing.profile->gold(), pairing.baseline, pairing.baselineProbabilities),
          calibrationOf(pairing.profile->gold(), pairing.candidate, pairing.candidateProbabilities)};
}

Table calibrationTable(const Comparison& comparison) {
  using Entry = Table::Entry;
  Table table{"Calibration", {"Corpus", "System", "From", "To", "Spans", "Probability", "Right", "ECE"}};
  for (const CorpusComparison& row : comparison.corpora) {
    const auto sides = calibrationsOf(*row.pairing);
    for (std::size_t side = 0; side < sides.size(); ++side) {
      const Calibration calibration = sides[side].value_or(Calibration());
      for (int i = 0; i < Calibration::kBins; ++i) {
        const Calibration::Bin& bin = calibration.bins[i];
        if (bin.spans == 0) continue;
        table.rows.push_back({row.corpus().name, side == 0 ? comparison.baseline : comparison.candidate,
                              Entry::number(1.0 * i / Calibration::kBins, 1),
                              Entry::number((i + 1.0) / Calibration::kBins, 1), Entry::count(bin.spans),
                              Entry::number(bin.probability, 3), Entry::number(bin.right, 3),
                              Entry::number(calibration.error, 3)});
      }
    }
  }
  return table;
}

std::string goldAt(const Corpus& corpus, Range tokens) {
  std::vector<std::string> parts;
  for (const Span& span : overlapping(corpus.test.text, corpus.test.gold.spans, tokens)) {
    const std::string& label = corpus.test.gold.labels[span.label];
    parts.push_back(span.tokens() == tokens ? label
                                            : fmt::format("{}{}[{}]", label, label.empty() ? "" : " ",
                                                          wordsAt(corpus, corpus.test.text, span.tokens())));
  }
  return parts.empty() ? "O" : join(parts, ", ");
}

std::string describeCorrectedScores(const Review& review) {
  const auto parts = mapped<std::string>(review.scores, [](const Review::Scores& scores) {
    return fmt::format("{} from {} to {}", scores.system, decimal(scores.original, 2), decimal(scores.corrected, 2));
  });
  return fmt::format("With {}, the {} goes: {}.", counted(review.edits, "edit"), describe(review.corpus->task).score,
                     join(parts, "; "));
}

Table editsTable(const Corpus& corpus, const std::vector<GoldEdit>& edits) {
  Table table{"Edits of the gold of " + corpus.name, {"Edit", "Split", "Change", "Place", "Text", "Label"}};
  for (int number = 0; const GoldEdit& edit : edits) {
    ++number;
    const Text& text = corpus.split(edit.split).text;
    for (const Tagging* side : {&edit.change.removed, &edit.change.added}) {
      for (const Span& span : side->spans)
        table.rows.push_back({Table::Entry::count(number), nameOf(edit.split),
                              side == &edit.change.added ? "added" : "removed", placeText(text, span.tokens()),
                              wordsAt(corpus, text, span.tokens()), side->labels[span.label]});
    }
  }
  if (edits.empty()) table.note = "The gold is as it was read.";
  return table;
}

Table suspectsTable(const Review& review) {
  using Entry = Table::Entry;
  const Corpus& corpus = *review.corpus;
  const Text& text = corpus.test.text;
  Table table{"Suspect labels of " + corpus.name,
              {"Score", "Text", "Gold", "Suggested", "Kind", "Decision", "Sentence", "Start", "End"}};
  for (const Suspect& suspect : review.suspects) {
    const Range tokens = suspect.suggestion.tokens();
    const int sentence = text.sentenceOf(tokens.begin), first = text.tokensOf(sentence).begin;
    table.rows.push_back(
        {Entry::number(suspect.score), wordsAt(corpus, text, tokens), goldAt(corpus, tokens), suspect.suggestion.label,
         Suspect::kKindNames[static_cast<std::size_t>(suspect.kind)],
         suspect.decision == Decision::Open ? "" : kDecisionNames[static_cast<std::size_t>(suspect.decision)],
         Entry::count(sentence + 1), Entry::count(tokens.begin - first), Entry::count(tokens.end - first)});
  }
  table.note = fmt::format("Where {} against the test split's gold. Many are the taggers' own errors, so read each.",
                           review.runs == 1
                               ? listed(review.systems) + " goes"
                               : fmt::format("most of the {} runs of {} agree", review.runs, listed(review.systems)));
  return table;
}

std::map<std::string, int> labelsInTrain(const ExplainedSpan& span) {
  const Range tokens = span.explanation.tokens;
  return MentionIndex(span.profile->trainSplitAt(tokens.begin)).labelsOf(span.profile->text(), tokens);
}

}  // namespace tagscope
