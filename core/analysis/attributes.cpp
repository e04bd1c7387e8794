#include "analysis/attributes.h"

#include <algorithm>
#include <array>
#include <limits>

#include "base/errors.h"
#include "base/strings.h"

namespace tagscope {
namespace {

constexpr double kNone = std::numeric_limits<double>::infinity();
constexpr int kMentionReach = 9;

double spanConsistency(const Profile& profile, const Span& span) {
  return profile.trainingAt(span.begin).phraseConsistency(profile.wordsOf(span.tokens()), span.label);
}
double tokenConsistency(const Profile& profile, const Span& token) {
  return profile.trainingAt(token.begin).wordConsistency(profile.wordsOf(token.tokens())[0], token.label);
}
double spanFrequency(const Profile& profile, const Span& span) {
  return profile.trainingAt(span.begin).phraseFrequency(profile.wordsOf(span.tokens()));
}
double tokenFrequency(const Profile& profile, const Span& token) {
  return profile.trainingAt(token.begin).wordFrequency(profile.wordsOf(token.tokens())[0]);
}
double spanLength(const Profile&, const Span& span) { return span.size(); }
double spanLabel(const Profile&, const Span& span) { return span.label; }
double sentenceLength(const Profile& profile, const Span& span) { return profile.factsAt(span.begin).length; }
double spanDensity(const Profile& profile, const Span& span) { return profile.factsAt(span.begin).density; }
double unknownDensity(const Profile& profile, const Span& span) { return profile.factsAt(span.begin).unknownShare; }

double mentionDistance(const Profile& profile, const Span& span) {
  double nearest = kNone;
  for (const Range other : profile.otherMentions(span.tokens(), kMentionReach)) {
    nearest = std::min<double>(nearest, std::abs(profile.sentenceOf(other.begin) - profile.sentenceOf(span.begin)));
  }
  return nearest;
}

double gapToPreviousSpan(const Profile& profile, const Span& span) {
  double gap = kNone;
  for (const Span& other :
       spansWithin(profile.gold(), {profile.text().tokensOf(profile.sentenceOf(span.begin)).begin, span.begin})) {
    if (other.end <= span.begin) gap = std::min<double>(gap, span.begin - other.end);
  }
  return gap;
}

std::vector<Attribute> makeAttributes(Task task) {
  using enum Attribute::Scope;
  const Attribute tCon{"tCon", "token consistency", Token, tokenConsistency, true};
  const Attribute tFre{"tFre", "token frequency", Token, tokenFrequency, true};
  const Attribute sLen{"sLen", "sentence length", Sentence, sentenceLength};
  const Attribute dOov{"dOov", task == Task::Cws ? "unknown characters" : "unknown words", Sentence, unknownDensity,
                       true};
  const Attribute label{
      .name = "label", .meaning = "gold label", .value = spanLabel, .extra = true, .onRequest = true, .byLabel = true};
  const Attribute mDist{.name = "mDist",
                        .meaning = "sentences to a repeat",
                        .value = mentionDistance,
                        .extra = true,
                        .fixedBuckets = {{"0", 0}, {"1–2", 2}, {"3–9", kMentionReach}, {"far", kNone}}};
  const Attribute eGap{
      .name = "eGap",
      .meaning = "gap to the last span",
      .value = gapToPreviousSpan,
      .extra = true,
      .onRequest = true,
      .fixedBuckets = {{"0", 0}, {"1–2", 2}, {"3+", std::numeric_limits<double>::max()}, {"first", kNone}}};
  const Attribute sLen3{.name = "sLen3",
                        .meaning = "sentence length",
                        .scope = Sentence,
                        .value = sentenceLength,
                        .extra = true,
                        .onRequest = true,
                        .fixedBuckets = {{"<5", 4}, {"5–10", 10}, {">10", kNone}}};

  if (task == Task::Pos) return {tCon, tFre, sLen, dOov, label, mDist, sLen3};
  if (task == Task::Cws) {
    return {{"wCon", "word consistency", Span, spanConsistency, true},
            {"cCon", "character consistency", Token, tokenConsistency, true},
            {"wFre", "word frequency", Span, spanFrequency, true},
            {"cFre", "character frequency", Token, tokenFrequency, true},
            {"wLen", "word length", Span, spanLength},
            sLen,
            dOov,
            mDist,
            sLen3};
  }
  return {{"eCon", "label consistency", Span, spanConsistency, true},
          tCon,
          {"eFre", "span frequency", Span, spanFrequency, true},
          tFre,
          {"eLen", "span length", Span, spanLength},
          sLen,
          {"eDen", "span density", Sentence, spanDensity},
          dOov,
          label,
          mDist,
          eGap,
          sLen3};
}

}  // namespace

const std::vector<Attribute>& attributesOf(Task task) {
  static const std::array all{makeAttributes(Task::Ner), makeAttributes(Task::Chunk), makeAttributes(Task::Pos),
                              makeAttributes(Task::Cws)};
  return all[static_cast<std::size_t>(task)];
}

const Attribute* findAttribute(Task task, std::string_view name) {
  const std::vector<Attribute>& all = attributesOf(task);
  const auto found = std::ranges::find(all, name, &Attribute::name);
  return found == all.end() ? nullptr : &*found;
}

const Attribute& attributeNamed(Task task, std::string_view name) {
  if (const Attribute* attribute = findAttribute(task, name)) return *attribute;
  auto known = mapped<std::string>(attributesOf(task), [&](const Attribute& attribute) { return attribute.name; });
  throw InputError(unknownName(describe(task).name + " attribute", name, known));
}

}  // namespace tagscope
