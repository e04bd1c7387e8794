#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "corpus/corpus.h"

namespace tagscope {

/// How tags spell spans. Under `Plain` a tag is the label of its own token, as in POS.
enum class Scheme : std::uint8_t { Io, Iob1, Bio, Ioe1, Ioe, Bioes, Bilou, Bmes, Plain };

std::string nameOf(Scheme scheme);
Scheme parseScheme(std::string_view name);
std::vector<std::string> schemeNames();
/// The scheme in which Tagscope writes a task's tags.
Scheme writtenScheme(Task task);

/// The scheme of a model's own tags.
Scheme trainedScheme(Task task);

struct Tag {
  char mark = 'O';  ///< One of B, I, E, S, L, U, M and O.
  std::string_view label;

  bool opens() const { return mark == 'B' || mark == 'S' || mark == 'U'; }
  bool closes() const { return mark == 'E' || mark == 'L' || mark == 'S' || mark == 'U'; }
};

/// Reads "O", "B" and "B-label". Anything else is no span tag.
std::optional<Tag> parseTag(std::string_view tag);
bool schemeAllows(Scheme scheme, char mark);

/// True for the IO scheme without prefixes: "O" beside bare labels such as "PER".
bool hasBareLabels(const Vocabulary& tags);
Scheme detectScheme(const Text& text, const TagColumn& column);

struct DecodedTags {
  Tagging tagging;
  std::vector<int> invalid;  ///< The first token of each span that breaks the scheme's rules.
};

/// Invalid spans are read as conlleval reads them, or dropped if `strict`.
DecodedTags decodeTags(const Text& text, const TagColumn& column, Scheme scheme, bool strict = false);
/// No tag can spell a span that does not fit its tokens, so its label gets "(part)" after it. Of nested spans, it
/// spells the outer.
TagColumn encodeTags(const Text& text, const Tagging& tagging, Scheme scheme);
/// At least one, and the outermost first. Each fragment is a span of its own. `widens` gives all of them whole tokens.
std::vector<Tagging> layersOf(const Tagging& tagging, bool widens);
/// With bars between a token's tags, as in "I-ORG|B-LOC".
TagColumn encodeStacks(const Text& text, const std::vector<Tagging>& layers, Scheme scheme);

}  // namespace tagscope
