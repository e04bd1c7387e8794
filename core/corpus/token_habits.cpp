#include "corpus/token_habits.h"

#include <unicode/uchar.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <limits>

#include "base/strings.h"
#include "corpus/breaks.h"
#include "corpus/offsets.h"
#include "corpus/tokenising.h"

namespace tagscope {
namespace {

std::string withStraightQuotes(std::string_view text) {
  std::string straight(text);
  for (const auto& [curly, plain] :
       {std::pair<std::string_view, const char*>("’", "'"), {"‘", "'"}, {"“", "\""}, {"”", "\""}}) {
    for (std::size_t at = 0; (at = straight.find(curly, at)) != std::string::npos;)
      straight.replace(at, curly.size(), plain);
  }
  return straight;
}

std::string habitKeyOf(std::string_view token) { return lowerCase(withStraightQuotes(token)); }

struct WordPiece {
  Range bytes;
  std::string
      kind;  ///< "a" for letters, "x" for one letter, "0" for digits, or else the character, twice if it repeats.

  bool isWordy() const { return kind == "a" || kind == "x" || kind == "0"; }
};

/// By a known ending, or by three names between dots, as in "bbc.co.uk".
bool isHostOrFile(std::string_view name) {
  static const Vocabulary kEndings(
      {"com", "org", "net", "edu", "gov", "pdf", "doc", "xls", "txt", "htm", "html", "jpg"});
  if (name.find('.') == std::string_view::npos) return false;
  const std::vector<std::string_view> parts = splitAt(name, '.');
  const auto isName = [](std::string_view part) {
    return part.size() > 1 && std::islower(static_cast<unsigned char>(part[0])) != 0;
  };
  return kEndings.contains(parts.back()) || (parts.size() > 2 && std::ranges::all_of(parts, isName));
}

/// The bytes of a web or mail address or a file's name that starts here, without the punctuation after it, or 0.
std::size_t addressAt(std::string_view rest) {
  const auto isOfName = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '.' || c == '_' || c == '-' || c == '+';
  };
  constexpr std::size_t kLongestName = 64;
  const std::string_view head = rest.substr(0, kLongestName);
  const auto name = static_cast<std::size_t>(std::ranges::find_if_not(head, isOfName) - head.begin());
  std::size_t end = 0;
  if (rest.starts_with("http://") || rest.starts_with("https://") || rest.starts_with("ftp://") ||
      rest.starts_with("www.")) {
    end = std::min(rest.find_first_of("<>\""), rest.size());
  } else if (name + 1 < rest.size() && rest[name] == '@' &&
             std::isalpha(static_cast<unsigned char>(rest[name + 1])) != 0) {
    end = std::find_if_not(rest.begin() + name + 1, rest.end(), isOfName) - rest.begin();
  }
  const std::string_view bare = head.substr(0, head.find_last_not_of('.', name - 1) + 1);
  if (end == 0 && name > 0 && isHostOrFile(bare))
    end = name < rest.size() && rest[name] == '/' ? rest.size() : bare.size();
  return end == 0 ? 0 : rest.find_last_not_of(".,;:!?)]'", end - 1) + 1;
}

std::vector<WordPiece> piecesOfWord(std::string_view text, Range word) {
  text = text.substr(0, word.end);
  std::vector<WordPiece> pieces;
  int previous = 0;
  for (std::size_t at = word.begin; at < text.size();) {
    const auto begin = static_cast<int>(at);
    const int character = nextCodePoint(text, at);
    const std::string_view rest = text.substr(begin);
    const bool isLetter = u_isalpha(character), goesOn = !pieces.empty() && pieces.back().isWordy();
    const bool isNegation = (rest.starts_with("n't") || rest.starts_with("n’t") || rest.starts_with("N'T"));
    if (const std::size_t address = !goesOn && u_isalnum(character) ? addressAt(rest) : 0; address > 0) {
      at = begin + address;
      pieces.push_back({{begin, begin}, "address"});
    } else if (!pieces.empty() && ((U_GET_GC_MASK(character) & (U_GC_M_MASK | U_GC_CF_MASK)) != 0 ||
                                   previous == 0x200D || u_hasBinaryProperty(character, UCHAR_EMOJI_MODIFIER))) {
      // It belongs to the character before it.
    } else if (isLetter && goesOn && pieces.back().kind != "0" && !isNegation) {
      pieces.back().kind = "a";
    } else if (isLetter || u_isdigit(character)) {
      if (isLetter || !goesOn || pieces.back().kind != "0") pieces.push_back({{begin, begin}, isLetter ? "x" : "0"});
    } else if (const std::string own = withStraightQuotes(rest.substr(0, at - begin));
               character == previous && !pieces.empty()) {
      pieces.back().kind = own + own;
    } else {
      pieces.push_back({{begin, begin}, own});
    }
    pieces.back().bytes.end = static_cast<int>(at);
    previous = character;
  }
  return pieces;
}

/// A handle or a hashtag is one shape, whatever its name, and "a-a-a" is "a-a" with one repeat.
struct WordShape {
  std::string name;
  int repeats = 0;

  explicit WordShape(std::span<const WordPiece> pieces) {
    const auto isOfName = [](const WordPiece& piece) { return piece.isWordy() || piece.kind[0] == '_'; };
    if (pieces.size() > 1 && (pieces[0].kind == "@" || pieces[0].kind == "#") &&
        std::ranges::all_of(pieces.subspan(1), isOfName) && (pieces.size() > 2 || pieces[1].kind != "0")) {
      name = pieces[0].kind + "a";
      return;
    }
    for (std::size_t i = 0; i < pieces.size(); ++i) {
      if (i >= 2 && i + 1 < pieces.size() && pieces[i].kind == pieces[i - 2].kind &&
          pieces[i + 1].kind == pieces[i - 1].kind) {
        ++i;
        ++repeats;
      } else {
        name += pieces[i].kind;
      }
    }
  }
};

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

/// What Unicode's rules keep whole, such as 3.50 and can't, may be a token even if a small corpus has no such one.
bool isOneByUnicode(std::span<const WordPiece> pieces) {
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    if (pieces[i].isWordy()) continue;
    if (i == 0 || i + 1 == pieces.size() || !pieces[i + 1].isWordy()) return pieces.size() == 1;
    const bool inNumber = pieces[i - 1].kind == "0" && pieces[i + 1].kind == "0";
    if (pieces[i].kind != "_" && (inNumber ? pieces[i].kind != "." && pieces[i].kind != "," : pieces[i].kind != "'"))
      return false;
  }
  return true;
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

void learnClitics(const Text& text, const std::vector<std::string>& keys, WordCounts& whole, TokenHabits& habits) {
  const Vocabulary clitics({"nt", "s", "m", "ve", "ll", "re", "na", "ta", "not"});
  std::map<std::pair<std::string, std::string>, int> pairs;
  for (int i = 1; i < text.tokenCount() && whole["n't"] > 0; ++i) {
    if (clitics.contains(keys[text.typeOf(i)])) ++pairs[{keys[text.typeOf(i - 1)], keys[text.typeOf(i)]}];
  }
  for (const auto& [pair, count] : pairs) {
    const auto& [stem, clitic] = pair;
    if (count > 1 && count > whole[stem + clitic] && (clitic != "not" || stem == "can"))
      habits.clitics[stem + clitic] = clitic;
  }
}

std::vector<WordPiece> piecesOf(const std::string& key) { return piecesOfWord(key, {0, static_cast<int>(key.size())}); }

/// A corpus that cuts at hyphens may still keep "non-" and "e-" with whatever follows.
void learnPrefixes(const Text& text, const std::vector<std::string>& keys, const WordCounts& whole,
                   TokenHabits& habits) {
  WordCounts kept, cut;
  for (const auto& [key, count] : whole) kept[prefixKeyOf(key, piecesOf(key))] += count;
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
bool isLongAbbreviation(std::string_view word) { return word.size() > 2 && isAbbreviation(word); }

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
    const std::vector<WordPiece> pieces = piecesOf(key);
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
    for (const WordPiece& piece : piecesOf(key))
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

/// The log probability of the pieces as one token.
float weightOf(const TokenHabits& habits, std::string_view text, std::span<const WordPiece> group) {
  const auto lookUp = [](const TokenHabits::Weights& weights, std::string_view key, float otherwise) {
    const auto found = weights.find(key);
    return found == weights.end() ? otherwise : found->second;
  };
  constexpr float kNever = -std::numeric_limits<float>::infinity();
  const std::string_view token = partOf(text, {group.front().bytes.begin, group.back().bytes.end});
  const WordShape shape(group);
  if (habits.keepsAbbreviations && isLongAbbreviation(token)) return lookUp(habits.shapes, "a", habits.rarest);
  float weight = lookUp(habits.shapes, shape.name, isOneByUnicode(group) ? habits.rarest : kNever);
  // Each repeat is as unlikely as the first join, or a corpus that cuts "a-a" would keep "a-a-a".
  if (shape.repeats > 0 && weight > kNever)
    weight += static_cast<float>(shape.repeats) * std::min(0.0F, weight - lookUp(habits.shapes, group.front().kind, 0));
  if (group.size() == 1) return weight;
  const std::string key = habitKeyOf(token);
  return std::max({weight, lookUp(habits.words, key, kNever), lookUp(habits.words, prefixKeyOf(key, group), kNever)});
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
  return habits;
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TokenHabits, splitsCharacters, splitsIdeographs, curlsQuotes, keepsLines,
                                   keepsAbbreviations, rarest, shapes, words, clitics)

TokenHabits TokenHabits::fromJson(const nlohmann::json& json) { return json.get<TokenHabits>(); }
nlohmann::json TokenHabits::toJson() const { return *this; }

void TokenHabits::cut(std::string_view text, Range word, std::vector<Range>& tokens) const {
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
    for (std::size_t end = first + 1; end <= std::min(pieces.size(), first + kMostPieces); ++end)
      best[first] = std::max(
          best[first], {weightOf(*this, text, std::span(pieces).subspan(first, end - first)) + best[end].first, end});
    best[first].first -= costOfCut(pieces, first);
  }
  for (std::size_t first = 0; first < pieces.size(); first = best[first].second) {
    const Range token{pieces[first].bytes.begin, pieces[best[first].second - 1].bytes.end};
    const auto clitic = clitics.empty() ? clitics.end() : clitics.find(unitKeyOf(lowerCase(partOf(text, token))));
    const int length = clitic == clitics.end() ? 0 : static_cast<int>(clitic->second.size());
    // Lower case can have other bytes, and "ITS" is no "IT S".
    const std::string_view ending = partOf(text, {std::max(token.begin, token.end - length), token.end});
    const bool isUnit = length > 0 && clitic->first[0] == '0' && lowerCase(ending) == clitic->second;
    const int stem = isUnit || (length > 0 && ending == clitic->second) ? token.end - length : token.end;
    for (const Range part : {Range{token.begin, stem}, Range{stem, token.end}}) {
      if (part.size() > 0) tokens.push_back(part);
    }
  }
}

Text TokenHabits::respelt(const Text& text) const {
  Text copy = text;
  if (!curlsQuotes) copy.respell(withStraightQuotes);
  return copy;
}

}  // namespace tagscope
