#pragma once

// Tags in angle brackets. Corpora in SGML are rarely well-formed XML, so a stray "<" or "&" is text.

#include <functional>
#include <map>
#include <optional>

#include "corpus/io/format.h"

namespace tagscope {

struct MarkupTag {
  std::string name;
  std::map<std::string, std::string> attributes;  ///< With their names in lower case.
  bool opens = false;
  bool closes = false;  ///< <a/> does both, and a comment or a declaration neither.
};

/// Nothing unless the text is one whole tag.
std::optional<MarkupTag> parseMarkupTag(std::string_view text);
/// The vertical files of corpus managers have XML around their texts and sentences. Other tags mean nothing.
void takeStructure(const MarkupTag& tag, TaggedRows& rows);
/// Whether `takeStructure` has a use for it.
bool marksStructure(const MarkupTag& tag);

bool sampleHas(const LineSample& sample, std::string_view text);
bool startsWithMarkup(const LineSample& sample);

using TextTaker = std::function<void(std::string_view)>;
using TagTaker = std::function<void(const MarkupTag&)>;
/// Gives the rest of the file, in order. The text has its entities resolved, and "\n" for its line ends.
void scanMarkup(LineReader& reader, const TextTaker& takeText, const TagTaker& takeTag);
/// The same for a text at hand. A tag that it does not end goes on in the reader's next lines.
void scanMarkup(std::string text, const TextTaker& takeText, const TagTaker& takeTag, LineReader* reader = nullptr);

}  // namespace tagscope
