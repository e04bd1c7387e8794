#pragma once

#include "corpus/alignment.h"
#include "corpus/io/answers/known_documents.h"
#include "corpus/io/tagged_rows.h"

namespace tagscope {

/// One or two say nothing about a file.
inline bool isMost(std::int64_t part, std::int64_t all) { return part > 2 && 2 * part > all; }

/// For a file that leaves out documents, or has them in another order. It pairs them by their ids or else by their
/// texts, and counts those that either side lacks. Nothing if a text differs. Throws an InputError if it leaves out
/// most of what has mentions. With `mayHaveMore`, any text that the corpus lacks is passed over.
std::optional<CharacterAlignment> pairDocuments(TaggedRows& rows, const KnownDocuments& corpus, const Tagging& gold,
                                                bool mayHaveMore);

/// Throws an InputError if most answers hold no list, or most mentions are not in the text.
void refuseIfMostlyFlawed(const TaggedRows& rows, std::size_t mentions);

}  // namespace tagscope
