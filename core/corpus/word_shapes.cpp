#include "corpus/word_shapes.h"

#include <unicode/uchar.h>

#include <algorithm>
#include <cctype>

#include "base/strings.h"
#include "corpus/breaks.h"
#include "corpus/offsets.h"

namespace tagscope {
namespace {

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

}  // namespace

std::string withStraightQuotes(std::string_view text) {
  std::string straight(text);
  for (const auto& [curly, plain] :
       {std::pair<std::string_view, const char*>("’", "'"), {"‘", "'"}, {"“", "\""}, {"”", "\""}}) {
    for (std::size_t at = 0; (at = straight.find(curly, at)) != std::string::npos;)
      straight.replace(at, curly.size(), plain);
  }
  return straight;
}

std::vector<WordPiece> piecesOfWord(std::string_view text, Range word) {
  text = text.substr(0, word.end);
  std::vector<WordPiece> pieces;
  int previous = 0;
  // The second stop of "Inc.." is the sentence's.
  const auto endsAbbreviation = [&](int byte, std::string_view rest) {
    return rest == "." && isAbbreviation(partOf(text, {word.begin, byte}));
  };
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
               character == previous && !pieces.empty() && !endsAbbreviation(begin, rest)) {
      pieces.back().kind = own + own;
    } else {
      pieces.push_back({{begin, begin}, own});
    }
    pieces.back().bytes.end = static_cast<int>(at);
    previous = character;
  }
  return pieces;
}

WordShape::WordShape(std::span<const WordPiece> pieces) {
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

}  // namespace tagscope
