#include "corpus/token_habits.h"

#include <unicode/uchar.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <limits>

#include "base/json.h"
#include "base/strings.h"
#include "corpus/breaks.h"
#include "corpus/offsets.h"
#include "corpus/tokenising.h"
#include "corpus/word_shapes.h"

namespace tagscope {
namespace {

std::string habitKeyOf(std::string_view token) { return lowerCase(withStraightQuotes(token)); }

/// Text from a PDF has "ﬁ" for "fi".
std::string withPlainLetters(std::string_view word) {
  constexpr int kFirstLigature = 0xFB00, kLastLigature = 0xFB06;
  if (std::ranges::all_of(word, [](unsigned char byte) { return byte < 0x80; })) return std::string(word);
  std::string plain;
  for (const std::string_view character : characters(word)) {
    const int code = firstCodePoint(character);
    plain += code >= kFirstLigature && code <= kLastLigature ? compatibilityForm(character) : std::string(character);
  }
  return composed(plain);
}

/// What "non-stop" and "non-profit" share: "non- ". No token has a blank, so this is no word's own key.
std::string prefixKeyOf(std::string_view key, std::span<const WordPiece> pieces) {
  const bool hasPrefix = pieces.size() == 3 && pieces[0].isWordy() && pieces[0].kind != "0" && pieces[1].kind == "-" &&
                         pieces[2].isWordy();
  return hasPrefix ? std::string(key.substr(0, key.find('-'))) + "- " : "";
}

/// What "5km" and "120km" share: "0km".
std::string unitKeyOf(std::string key) {
  const std::size_t unit = key.find_first_not_of("0123456789.,");
  const bool hasUnit =
      unit != std::string::npos && unit > 0 && std::isdigit(static_cast<unsigned char>(key[unit - 1])) != 0;
  return hasUnit ? key.replace(0, unit, "0") : key;
}

/// Corpora do not say where their text had no space, so these are fixed. A cut between a letter and a digit is rare,
/// and punctuation is seldom followed by a word at once.
float costOfCut(std::span<const WordPiece> pieces, std::size_t at) {
  constexpr float kBetweenLetterAndDigit = 6, kAfterInnerMark = 1;
  if (at == 0 || !pieces[at].isWordy()) return 0;
  if (!pieces[at - 1].isWordy()) return at > 1 ? kAfterInnerMark : 0;
  return (pieces[at - 1].kind == "0") != (pieces[at].kind == "0") ? kBetweenLetterAndDigit : 0;
}

bool hasNoSpaces(int character) {
  return isIdeograph(character) || u_getIntPropertyValue(character, UCHAR_LINE_BREAK) == U_LB_COMPLEX_CONTEXT;
}

using WordCounts = std::map<std::string, double, std::less<>>;

/// How often each of the words is found cut into two or three tokens.
WordCounts countsWhenCut(const Text& text, const std::vector<std::string>& keys, const WordCounts& words) {
  WordCounts counts;
  for (int i = 0; i < text.tokenCount(); ++i) {
    std::string joined = keys[text.typeOf(i)];
    for (int next = i + 1; next < std::min(i + 3, text.tokenCount()); ++next) {
      joined += keys[text.typeOf(next)];
      if (words.contains(joined)) ++counts[joined];
    }
  }
  return counts;
}

/// A word that the corpus has both whole and cut, such as "its".
struct SometimesCut {
  std::string clitic;
  double count = 0;  ///< When cut.
  double alike = 0;  ///< With or without an apostrophe.
  WordCounts nextWhenAlike;
  WordCounts nextWhenWhole;
};

/// The next word tells "its" from "it s", and is known best from "it 's".
void learnByNextWord(const Text& text, const std::vector<std::string>& keys, std::map<std::string, SometimesCut> words,
                     TokenHabits& habits) {
  constexpr double kLeastEvidence = 5;
  for (int i = 0; !words.empty() && i + 2 < text.tokenCount(); ++i) {
    const std::string &key = keys[text.typeOf(i)], &next = keys[text.typeOf(i + 1)];
    if (const auto whole = words.find(key); whole != words.end()) ++whole->second.nextWhenWhole[next];
    if (const auto cut = words.find(key + next.substr(next.starts_with('\'') ? 1 : 0)); cut != words.end()) {
      ++cut->second.alike;
      ++cut->second.nextWhenAlike[keys[text.typeOf(i + 2)]];
    }
  }
  for (auto& [key, word] : words) {
    for (const auto& [next, count] : word.nextWhenAlike) {
      if (count >= kLeastEvidence && count * word.count > word.nextWhenWhole[next] * word.alike)
        habits.clitics[fmt::format("{} {}", key, next)] = word.clitic;
    }
  }
}

void learnClitics(const Text& text, const std::vector<std::string>& keys, WordCounts& whole, TokenHabits& habits) {
  const Vocabulary clitics({"nt", "s", "m", "ve", "ll", "re", "na", "ta", "not"});
  std::map<std::pair<std::string, std::string>, double> pairs;
  for (int i = 1; i < text.tokenCount() && whole["n't"] > 0; ++i) {
    if (clitics.contains(keys[text.typeOf(i)])) ++pairs[{keys[text.typeOf(i - 1)], keys[text.typeOf(i)]}];
  }
  std::map<std::string, SometimesCut> undecided;
  for (const auto& [pair, count] : pairs) {
    const auto& [stem, clitic] = pair;
    if (count < 2 || !u_isalpha(firstCodePoint(stem)) || (clitic == "not" && stem != "can")) continue;
    if (count > whole[stem + clitic]) {
      habits.clitics[stem + clitic] = clitic;
    } else {
      undecided[stem + clitic] = {clitic, count};
    }
  }
  learnByNextWord(text, keys, std::move(undecided), habits);
}

/// A corpus that cuts at hyphens may still keep "non-" and "e-" with whatever follows.
void learnPrefixes(const Text& text, const std::vector<std::string>& keys, const WordCounts& whole,
                   TokenHabits& habits) {
  WordCounts kept, cut;
  for (const auto& [key, count] : whole) kept[prefixKeyOf(key, piecesOfWord(key))] += count;
  kept.erase("");
  for (int i = 1; i < text.tokenCount(); ++i) {
    if (text.token(i) == "-") ++cut[keys[text.typeOf(i - 1)] + "- "];
  }
  if (cut.empty()) return;
  for (const auto& [prefix, count] : kept) {
    if (count > 1 + cut[prefix]) habits.words[prefix] = static_cast<float>(std::log(count / (count + cut[prefix])));
  }
}

/// A short word after a number, such as "km", is cut off if the corpus mostly has it apart.
void learnUnits(const Text& text, const std::vector<std::string>& keys, TokenHabits& habits) {
  constexpr std::size_t kLongestUnit = 4;
  std::map<std::string, int> balances;
  for (int i = 0; i < text.tokenCount(); ++i) {
    const std::string& key = keys[text.typeOf(i)];
    if (u_isdigit(firstCodePoint(key))) {
      --balances[unitKeyOf(key)];
    } else if (i > 0 && key.size() <= kLongestUnit && u_isalpha(firstCodePoint(key)) &&
               parseNumber<double>(text.token(i - 1))) {
      ++balances["0" + key];
    }
  }
  for (const auto& [key, balance] : balances) {
    if (balance > 1) habits.clitics[key] = key.substr(1);
  }
}

/// A single letter and a full stop, as in "said I.", may just end a sentence.
bool isLongAbbreviation(std::string_view word) { return word.size() > 2 && isAbbreviationOrTitle(word); }

bool keepsMostAbbreviations(const Text& text) {
  int balance = 0;
  for (int i = 0; i < text.tokenCount(); ++i) {
    if (text.token(i) == "." && i > 0) balance -= isLongAbbreviation(text.token(i - 1) + ".") ? 1 : 0;
    if (text.token(i).ends_with('.')) balance += isLongAbbreviation(text.token(i)) ? 1 : 0;
  }
  return balance > 0;
}

void learnWeights(const Text& text, TokenHabits& habits) {
  const auto keys = mapped<std::string>(text.types().strings(), habitKeyOf);
  WordCounts whole, repeated, ofShape, ofPiece, ofKind;
  std::vector<int> ofType(keys.size());
  for (int i = 0; i < text.tokenCount(); ++i) ++ofType[text.typeOf(i)];
  for (std::size_t type = 0; type < keys.size(); ++type) whole[keys[type]] += ofType[type];
  learnPrefixes(text, keys, whole, habits);
  for (const auto& [key, count] : whole) {
    const std::vector<WordPiece> pieces = piecesOfWord(key);
    for (const WordPiece& piece : pieces) {
      ofPiece[std::string(partOf(key, piece.bytes))] += count;
      ofKind[piece.kind] += count;
    }
    // One that is frequent says more about itself than about its shape.
    const bool isOwn = pieces.size() > 1 && count > 1;
    if (pieces.size() > 1 && (count > 1 || !pieces[0].isWordy() || key == "n't")) repeated[key] = count;
    if (!habits.words.contains(prefixKeyOf(key, pieces))) ofShape[WordShape(pieces).name] += isOwn ? 1 : count;
  }
  const double total = text.tokenCount();
  WordCounts cut = countsWhenCut(text, keys, repeated);
  for (const auto& [key, count] : repeated) {
    double weight = std::log(count / total);
    // A shape's probability leaves out how its pieces are spelt, so this must too.
    for (const WordPiece& piece : piecesOfWord(key))
      weight -= std::log(ofPiece[std::string(partOf(key, piece.bytes))] / ofKind[piece.kind]);
    if (count > cut[key]) habits.words[key] = static_cast<float>(std::min(weight, 0.0));
  }
  for (const auto& [shape, count] : ofShape) {
    if (count > 0) habits.shapes[shape] = static_cast<float>(std::log(count / total));
  }
  habits.rarest = static_cast<float>(std::log(0.5 / total));
  learnClitics(text, keys, whole, habits);
  learnUnits(text, keys, habits);
}

bool hasScriptWithoutSpaces(std::string_view word) {
  for (std::size_t at = 0; at < word.size();) {
    const int character = nextCodePoint(word, at);
    if (character > 0x7F && hasNoSpaces(character)) return true;
  }
  return false;
}

/// The log probability of the pieces as one token. `wordFollows` if another word of their sentence comes next.
float weightOf(const TokenHabits& habits, std::string_view text, std::span<const WordPiece> group, bool wordFollows) {
  const auto lookUp = [](const TokenHabits::Weights& weights, std::string_view key, float otherwise) {
    const auto found = weights.find(key);
    return found == weights.end() ? otherwise : found->second;
  };
  constexpr float kNever = -std::numeric_limits<float>::infinity();
  const std::string_view token = partOf(text, {group.front().bytes.begin, group.back().bytes.end});
  const WordShape shape(group);
  const bool isInitial = wordFollows && shape.name == "x." && u_isupper(firstCodePoint(token)) && token != "I.";
  if (habits.keepsAbbreviations && (isInitial || isLongAbbreviation(token)))
    return lookUp(habits.shapes, "a", habits.rarest);
  // A small corpus may lack even the shapes that Unicode's rules keep whole.
  float weight = lookUp(habits.shapes, shape.name, isOneByUnicode(group) ? habits.rarest : kNever);
  // Each repeat is as unlikely as the first join, or a corpus that cuts "a-a" would keep "a-a-a".
  if (shape.repeats > 0 && weight > kNever)
    weight += static_cast<float>(shape.repeats) * std::min(0.0F, weight - lookUp(habits.shapes, group.front().kind, 0));
  if (group.size() == 1) return weight;
  const std::string key = habitKeyOf(token);
  return std::max({weight, lookUp(habits.words, key, kNever), lookUp(habits.words, prefixKeyOf(key, group), kNever)});
}

/// The bytes to cut off the end of a token.
int cliticOf(const TokenHabits& habits, std::string_view token, std::string_view next) {
  if (habits.clitics.empty()) return 0;
  const std::string key = unitKeyOf(lowerCase(token));
  auto found = habits.clitics.find(key);
  if (found == habits.clitics.end() && !next.empty())
    found = habits.clitics.find(key + " " + lowerCase(next.substr(0, next.find_first_of(".,;:!?"))));
  if (found == habits.clitics.end() || found->second.size() > token.size()) return 0;
  // Lower case can have other bytes, and "ITS" is no "IT S".
  const std::string_view ending = token.substr(token.size() - found->second.size());
  return (key[0] == '0' ? lowerCase(ending) : ending) == found->second ? static_cast<int>(ending.size()) : 0;
}

}  // namespace

TokenHabits TokenHabits::of(const Corpus& corpus) {
  if (corpus.task == Task::Cws) return {.splitsCharacters = true};
  const Text& text = (corpus.train.empty() ? corpus.test : corpus.train).text;
  int ideographWords = 0, longUnits = 0;
  for (int sentence = 0; sentence < text.sentenceCount(); ++sentence) {
    const Range tokens = text.tokensOf(sentence);
    bool hasInnerStop = false;
    for (int i = tokens.begin; i < tokens.end; ++i) {
      const std::string& token = text.token(i);
      ideographWords += hasNoSpaces(firstCodePoint(token)) && characters(token).size() > 1 ? 1 : 0;
      hasInnerStop = hasInnerStop ||
                     (i > tokens.begin + 1 && i + 3 < tokens.end && (token == "." || token == "!" || token == "?"));
    }
    longUnits += hasInnerStop ? 1 : 0;
  }
  const auto isCurly = [](const std::string& token) { return withStraightQuotes(token) != token; };
  TokenHabits habits{.splitsIdeographs = ideographWords * 20 < text.tokenCount(),
                     .curlsQuotes = std::ranges::any_of(text.types().strings(), isCurly),
                     .keepsLines = longUnits * 6 > text.sentenceCount(),
                     .keepsAbbreviations = keepsMostAbbreviations(text)};
  learnWeights(text, habits);
  habits.particles = particlesOf(corpus);
  habits.hasPlainLetters = std::ranges::all_of(text.types().strings(),
                                               [](const std::string& word) { return withPlainLetters(word) == word; });
  habits.spelling.add(text);
  return habits;
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Spelling, casedWords, withCapital, withSmallLetter, scripts)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TokenHabits, splitsCharacters, splitsIdeographs, curlsQuotes, keepsLines,
                                   keepsAbbreviations, rarest, shapes, words, clitics)

TokenHabits TokenHabits::fromJson(const nlohmann::json& json) {
  auto habits = json.get<TokenHabits>();
  habits.particles = json.value("particles", Particles());
  habits.hasPlainLetters = json.value("hasPlainLetters", true);
  habits.spelling = json.value("spelling", Spelling());
  return habits;
}
nlohmann::json TokenHabits::toJson() const {
  nlohmann::json json = *this;
  if (!particles.empty()) json["particles"] = particles;
  json.update({{"hasPlainLetters", hasPlainLetters}, {"spelling", spelling}});
  return json;
}

void TokenHabits::cut(std::string_view text, Range word, std::string_view next, std::vector<Range>& tokens) const {
  constexpr std::size_t kMostPieces = 16;
  const std::string_view spelt = partOf(text, word);
  if (shapes.empty() || splitsCharacters || hasScriptWithoutSpaces(spelt)) {
    // Invisible characters, which those rules skip, stay with a neighbour.
    tokens.push_back(word);
    const std::vector<Range> found = unicodeTokensIn(spelt, *this);
    for (std::size_t i = 1; i < found.size(); ++i)
      tokens.push_back({tokens.back().end = word.begin + found[i].begin, word.end});
    return;
  }

  const std::vector<WordPiece> pieces = piecesOfWord(text, word);
  // From the right: the best weight of the pieces from each on, and where their first token ends.
  std::vector<std::pair<float, std::size_t>> best(pieces.size() + 1);
  for (std::size_t first = pieces.size(); first-- > 0;) {
    best[first] = {-std::numeric_limits<float>::infinity(), first + 1};
    for (std::size_t end = first + 1; end <= std::min(pieces.size(), first + kMostPieces); ++end) {
      const bool wordFollows = end == pieces.size() && !next.empty();
      const float weight = weightOf(*this, text, std::span(pieces).subspan(first, end - first), wordFollows);
      best[first] = std::max(best[first], {weight + best[end].first, end});
    }
    best[first].first -= costOfCut(pieces, first);
  }
  for (std::size_t first = 0; first < pieces.size(); first = best[first].second) {
    const Range token{pieces[first].bytes.begin, pieces[best[first].second - 1].bytes.end};
    const int stem = token.end - cliticOf(*this, partOf(text, token), token.end == word.end ? next : "");
    for (const Range part : {Range{token.begin, stem}, Range{stem, token.end}}) {
      if (part.size() > 0) tokens.push_back(part);
    }
  }
}

Text TokenHabits::respelt(const Text& text) const {
  Text copy = text;
  if (!curlsQuotes) copy.respell(withStraightQuotes);
  if (hasPlainLetters) copy.respell(withPlainLetters);
  return copy;
}

}  // namespace tagscope
